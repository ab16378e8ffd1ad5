//! Finds the instruction at which a program that went on to crash left its own code.
//!
//! Healthy programs also return to addresses that they pushed, jump through registers and rewrite
//! themselves. Such a step is a suspect only until the program shows that it has survived it.

use rustc_hash::FxHashMap;

use crate::common::{
    Flow, Interests, Observer, Place, RAM_PLACES, Registers, Step, Verdict, Write,
};
use crate::debug::calls::Calls;
use crate::debug::symbols::Symbols;
use crate::machine::Machine;

/// After this many instructions that have run before, the program is back on its feet.
const FAMILIAR_STEPS: u32 = 200;
/// Nobody writes this many `NOP`s into code that then runs for the first time, and on into a crash.
const BLANK_BYTES: u16 = 8;
const NOP: u8 = 0x00;
const NMI_HANDLER: u16 = 0x0066;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// By the word at this place on the stack, which no open call left there.
    StrayReturn(Place),
    /// Into empty memory, or through a register or a vector to code that has never run.
    StrayJump,
    /// The instruction is not the one that was there when it last ran.
    Rewritten,
    /// By a jump, a call or a return that was sound in itself.
    IntoFirmware,
    /// It never left: this is its last instruction.
    Stayed,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Departure {
    pub step: Step,
    pub way: Way,
}

pub(super) struct DepartureFinder {
    calls: Calls,
    symbols: Symbols,
    /// A copy of the machine, for what does not change, and RAM as it now is.
    machine: Machine,
    ram: Vec<u8>,
    /// The first byte of each instruction that has run, as it then was.
    has_run_as: Vec<Option<u8>>,
    is_firmware: FxHashMap<Place, bool>,
    /// The return addresses of the open calls as they were pushed, by their places on the stack.
    returns: FxHashMap<u16, u16>,
    suspect: Option<Departure>,
    familiar_steps: u32,
    calls_since_suspect: u32,
    last_own_step: Option<Step>,
}

impl DepartureFinder {
    pub fn new(machine: &Machine, symbols: &Symbols) -> Self {
        let mut finder = Self {
            calls: Calls::of(machine),
            symbols: symbols.clone(),
            machine: machine.clone(),
            ram: vec![0; RAM_PLACES],
            has_run_as: vec![None; RAM_PLACES],
            is_firmware: FxHashMap::default(),
            returns: FxHashMap::default(),
            suspect: None,
            familiar_steps: 0,
            calls_since_suspect: 0,
            last_own_step: None,
        };
        finder.look_at(machine);
        finder
    }

    /// Call it between runs, since an event may have changed memory.
    pub fn look_at(&mut self, machine: &Machine) {
        for bank in machine.memory_map().banks() {
            let (start, bytes) = (Place::in_bank(bank, 0), machine.bank(bank));
            self.ram[start.ram_index().unwrap_or_default()..][..bytes.len()].copy_from_slice(bytes);
        }
        // The firmware puts its code back in RAM as it starts up, which is too late to count.
        if machine.mishap().is_none() {
            self.machine.return_to_copy(machine);
            self.is_firmware.clear();
        }
    }

    /// None if none of the program's own code ran.
    pub fn departure(&self) -> Option<Departure> {
        self.suspect.or(self.last_own_step.map(|step| {
            let has_left = self.machine.is_firmware(step.next);
            Departure { step, way: if has_left { Way::IntoFirmware } else { Way::Stayed } }
        }))
    }

    fn byte(&self, place: Place) -> Option<u8> {
        place.ram_index().map(|index| self.ram[index])
    }

    fn has_run(&self, place: Place) -> bool {
        place.ram_index().is_some_and(|index| self.has_run_as[index].is_some())
    }

    fn is_known(&self, place: Place) -> bool {
        self.has_run(place) || !place.bank.is_rom() && self.symbols.at(place).is_some()
    }

    fn is_own(&mut self, place: Place) -> bool {
        !place.bank.is_rom()
            && (self.has_run(place)
                || !*self
                    .is_firmware
                    .entry(place)
                    .or_insert_with(|| self.machine.is_firmware(place)))
    }

    /// What is odd about a step of the program's own, if anything.
    fn oddity(&mut self, step: &Step, registers: &Registers, ran_as: Option<u8>) -> Option<Way> {
        let (next, slot) = (step.next, registers.sp.wrapping_sub(2));
        if ran_as.is_some_and(|byte| Some(byte) != self.byte(step.pc)) {
            return Some(Way::Rewritten);
        }
        let is_known = self.is_known(next);
        let is_blank = !self.has_run(next)
            && (0..BLANK_BYTES).all(|distance| self.byte(next.after(distance)) == Some(NOP));
        match step.flow {
            Flow::Return => {
                let opened = self.calls.task().frames.iter().find(|frame| frame.slot == slot);
                let expected = self.returns.remove(&slot).or(opened.map(|frame| frame.returns_to));
                let is_stray = expected != Some(next.address) && (!is_known || is_blank);
                is_stray.then(|| Way::StrayReturn(self.machine.place_at(slot)))
            }
            Flow::ComputedJump if !is_known => Some(Way::StrayJump),
            _ => is_blank.then_some(Way::StrayJump),
        }
    }

    fn follow_own(&mut self, step: &Step, registers: &Registers) {
        let Some(index) = step.pc.ram_index() else { return };
        let ran_as = self.has_run_as[index].replace(self.ram[index]);
        let is_handler = self.calls.task().is_in_handler();
        let is_waiting = step.flow == Flow::Halted && step.pc == step.next;
        let oddity = if is_waiting { None } else { self.oddity(step, registers, ran_as) };
        // A sound handler goes on running while the program under it is lost.
        let is_sign_of_life = !is_handler && oddity.is_none() && self.ram[index] != NOP;
        if self.suspect.is_some() && is_sign_of_life {
            self.familiar_steps += u32::from(ran_as.is_some());
            self.calls_since_suspect +=
                u32::from(step.flow == Flow::Call && self.is_own(step.next));
            let has_come_back = step.flow == Flow::Return && self.calls_since_suspect > 0;
            if has_come_back || self.familiar_steps >= FAMILIAR_STEPS {
                self.suspect = None;
            }
        }
        if let Some(way) = oddity.filter(|_| self.suspect.is_none()) {
            self.suspect = Some(Departure { step: *step, way });
            (self.familiar_steps, self.calls_since_suspect) = (0, 0);
        }
        let ends_handler = is_handler && step.flow == Flow::Return;
        if !is_waiting
            && !ends_handler
            && (!is_handler || !self.is_own(step.next) || registers.halted)
        {
            self.last_own_step = Some(*step);
        }
    }
}

impl Observer for DepartureFinder {
    fn interests(&self) -> Interests {
        Interests::EVERY_STEP | Interests::WRITES
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        if step.flow == Flow::Interrupt {
            let is_wild =
                registers.im == 2 && step.next.address != NMI_HANDLER && !self.is_known(step.next);
            if is_wild && self.suspect.is_none() {
                self.suspect = Some(Departure { step: *step, way: Way::StrayJump });
                (self.familiar_steps, self.calls_since_suspect) = (0, 0);
            }
        } else if self.is_own(step.pc) {
            self.follow_own(step, registers);
        }
        self.calls.step(step, registers);
        if matches!(step.flow, Flow::Call | Flow::Interrupt)
            && let Some(frame) = self.calls.task().frames.last()
        {
            self.returns.insert(frame.slot, frame.returns_to);
        }
        Verdict::Continue
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        if let Some(index) = write.place.ram_index() {
            self.ram[index] = write.new;
        }
        Verdict::Continue
    }
}
