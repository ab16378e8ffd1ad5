//! Where a program can safely be patched: which instructions can be hooked, and which memory is spare.

use rustc_hash::FxHashMap;

use super::patch::{HOOK_BYTES, Hook, Wait, callee};
use crate::common::{
    BANK_BYTES, Bank, Family, Flow, Interests, Observer, Place, RAM_PLACES, Read, Registers, Step,
    Ticks, Verdict, Write,
};
use crate::debug::flow::instruction_at;
use crate::machine::Machine;
use crate::z80::disassemble::{LONGEST_INSTRUCTION, Operand};

/// The program is watched for this long after the frames that are tried, for what it uses later.
pub const LOOK_AHEAD_FRAMES: u64 = 1000;
/// No wait is of use at an instruction that runs more often than this in a frame.
const MOST_VISITS_A_FRAME: u64 = 6;
/// A routine that only waits is no longer than this, in instructions.
const LONGEST_WAIT: usize = 12;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    struct Use: u8 {
        const CODE = 1;
        const DATA = 2;
        const SCREEN = 4;
        /// An instruction here ran with interrupts off, or with SP perhaps not at a stack.
        const MASKED = 8;
        const NO_STACK = 16;
    }
}

#[derive(Clone, Copy, Default)]
struct Byte {
    uses: Use,
    /// How often an instruction began here in the frames that are tried, and at which address.
    visits: u32,
    address: u16,
}

/// What is known of a [`Hook`].
#[derive(Clone, Copy)]
pub struct Site {
    pub visits: u32,
    /// The way to wait that works there.
    pub wait: Wait,
    pub is_call: bool,
}

pub type Sites = FxHashMap<Hook, Site>;

pub struct Survey {
    pub sites: Sites,
    /// The start of as many spare bytes as were asked for.
    pub spare: Option<Place>,
}

impl Survey {
    pub fn of(origin: &Machine, frames: u64, spare_bytes: u16) -> Self {
        let mut watcher = Watcher {
            bytes: vec![Byte::default(); RAM_PLACES],
            banks: origin.memory_map().reads.map(Some),
            state: Use::empty(),
            is_counting: true,
        };
        let mut machine = origin.clone();
        machine.trace_fetches(true);
        for frame in 0..frames + LOOK_AHEAD_FRAMES {
            watcher.is_counting = frame < frames;
            machine.run(Ticks::MAX, Some(&mut watcher));
            watcher.end_frame(&mut machine);
        }
        Self { sites: watcher.sites(origin, frames), spare: watcher.spare(origin, spare_bytes) }
    }
}

/// Whether a routine does nothing but wait: up to its `RET`, it stores, outputs and calls nothing.
pub fn only_waits(machine: &Machine, mut place: Place) -> bool {
    for _ in 0..LONGEST_WAIT {
        let instruction = instruction_at(machine, place);
        let to_register =
            |it: &Operand| matches!(it, Operand::Name(name) if !name.starts_with('('));
        match instruction.mnemonic {
            "ret" if instruction.operands.is_empty() => return true,
            "ld" | "in" if instruction.operands.first().is_some_and(to_register) => {}
            "halt" | "jr" | "rra" | "rrca" | "and" | "bit" | "push" | "pop" | "nop" => {}
            _ => return false,
        }
        place = place.after(instruction.bytes.len() as u16);
    }
    false
}

/// Where the short loop that holds `place` comes round to.
pub fn head_of_wait(machine: &Machine, place: Place) -> Option<Place> {
    let at = |address| instruction_at(machine, Place { address, ..place });
    let ahead = std::iter::successors(Some(at(place.address)), |it| Some(at(it.next())));
    let jumps = ahead.take(LONGEST_WAIT).filter(|it| matches!(it.mnemonic, "jr" | "jp"));
    let address = jumps.filter_map(|it| it.reference()).find(|&it| it <= place.address)?;
    Some(Place { address, ..place })
}

struct Watcher {
    /// By bank, and place in it.
    bytes: Vec<Byte>,
    /// What each 16K holds, for as long as it has held nothing else.
    banks: [Option<Bank>; 4],
    /// What the next instruction runs under.
    state: Use,
    is_counting: bool,
}

impl Watcher {
    #[inline]
    fn touch(&mut self, place: Place, uses: Use) -> Option<&mut Byte> {
        self.banks[usize::from(place.address / BANK_BYTES)].take_if(|bank| *bank != place.bank);
        let byte = &mut self.bytes[place.ram_index()?];
        byte.uses |= uses;
        Some(byte)
    }

    fn end_frame(&mut self, machine: &mut Machine) {
        let map = machine.memory_map();
        let mut banks = [0; RAM_PLACES / BANK_BYTES as usize];
        for bank in map.banks() {
            let start = machine.bank_offset(bank).unwrap_or(0);
            banks[(start / u32::from(BANK_BYTES)) as usize] = bank;
        }
        for fetch in machine.take_fetches() {
            let bank = banks[(fetch.offset / u32::from(BANK_BYTES)) as usize];
            let first = Place::in_bank(bank, fetch.offset as u16).ram_index().unwrap_or(0);
            let bytes = self.bytes[first..].iter_mut().take(fetch.length.into());
            bytes.for_each(|byte| byte.uses |= Use::SCREEN);
        }
        let registers = machine.registers();
        if registers.im == 2 {
            let table = u16::from(registers.i) << 8;
            for distance in 0..=0x100 {
                self.touch(map.read_place(table.wrapping_add(distance)), Use::DATA);
            }
        }
    }

    fn uses(&self, place: Place) -> Use {
        place.ram_index().map_or(Use::all(), |index| self.bytes[index].uses)
    }

    fn sites(&self, origin: &Machine, frames: u64) -> Sites {
        let mut sites = Sites::default();
        let is_rare =
            |byte: &Byte| (1..=frames * MOST_VISITS_A_FRAME).contains(&byte.visits.into());
        let wait_at = |place: Place| match origin.model().family() {
            Family::Cpc => Wait::Vsync,
            Family::Spectrum if self.uses(place).contains(Use::MASKED) => Wait::PaperEnd,
            Family::Spectrum => Wait::Interrupt,
        };
        // From the top down, so that the instruction after a call is known by then.
        for (index, byte) in self.bytes.iter().enumerate().rev().filter(|(_, it)| is_rare(it)) {
            let place = Place::in_bank((index / usize::from(BANK_BYTES)) as u8, byte.address);
            let instruction = instruction_at(origin, place);
            let (length, is_call) = (instruction.bytes.len() as u16, instruction.is_call());
            let (next, visits) = (place.after(length), byte.visits);
            // Code that is read or written may be changing itself, or not be there yet.
            let is_data = |distance| self.uses(place.after(distance)).contains(Use::DATA);
            if usize::from(length) < HOOK_BYTES
                || next.bank != place.bank
                || (0..length).any(is_data)
                || byte.uses.contains(Use::NO_STACK)
                || origin.is_firmware(place)
            {
                continue;
            }
            sites.insert(Hook::before(place), Site { visits, wait: wait_at(place), is_call });
            let is_covered =
                sites.get(&Hook::before(next)).is_some_and(|it| it.visits <= visits + 1);
            if callee(&instruction).is_some() && !is_covered && self.uses(next).contains(Use::CODE)
            {
                let site = Site { visits, wait: wait_at(next), is_call };
                sites.insert(Hook { place, is_after: true }, site);
            }
        }
        sites
    }

    /// The middle of the best stretch that is always paged in and never touched. One that holds a
    /// single value is more surely unused, and a screen's bank may be contended or wiped.
    fn spare(&self, origin: &Machine, length: u16) -> Option<Place> {
        let mut stretches = Vec::new();
        for (slot, bank) in self.banks.iter().enumerate() {
            let Some(bank) = bank.and_then(Bank::ram) else { continue };
            let place = |within| Place::in_bank(bank, slot as u16 * BANK_BYTES + within);
            let places: Vec<_> = (0..BANK_BYTES).map(place).collect();
            let has_screen = places.iter().any(|&place| self.uses(place).contains(Use::SCREEN));
            let is_free = |place: &Place| {
                let mut opcodes = (1..LONGEST_INSTRUCTION).map(u16::wrapping_neg);
                self.uses(*place).is_empty()
                    && !opcodes.any(|back| self.uses(place.after(back)).contains(Use::CODE))
            };
            for free in places.split(|place| !is_free(place)) {
                let filled = free.chunk_by(|a, b| origin.byte_at(*a) == origin.byte_at(*b));
                for (is_filler, stretch) in filled.map(|it| (true, it)).chain([(false, free)]) {
                    if let Some(slack) = stretch.len().checked_sub(length.into()) {
                        stretches.push((is_filler, !has_screen, slack, stretch[slack / 2]));
                    }
                }
            }
        }
        stretches.into_iter().max().map(|(.., place)| place)
    }
}

impl Observer for Watcher {
    fn interests(&self) -> Interests {
        Interests::EVERY_STEP | Interests::READS | Interests::WRITES
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        if matches!(step.flow, Flow::Call | Flow::Return) {
            self.state.remove(Use::NO_STACK);
        }
        let is_counted = self.is_counting && !matches!(step.flow, Flow::Interrupt | Flow::Halted);
        if let Some(byte) = self.touch(step.pc, self.state | Use::CODE) {
            (byte.visits, byte.address) = (byte.visits + u32::from(is_counted), step.pc.address);
        }
        self.state.set(Use::MASKED, !registers.iff1);
        if step.flow == Flow::StackLoad {
            self.state.insert(Use::NO_STACK);
        }
        Verdict::Continue
    }

    fn read(&mut self, read: &Read) -> Verdict {
        self.touch(read.place, Use::DATA);
        Verdict::Continue
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        self.touch(write.place, Use::DATA);
        Verdict::Continue
    }
}
