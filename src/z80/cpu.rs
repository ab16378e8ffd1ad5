//! The CPU between instructions: interrupts, `HALT`, and the loop that runs everything else.

use std::hash::{Hash, Hasher};

use super::alu::PARITY;
use super::bus::Bus;
use super::clock::Clock;
use super::core::Core;
use super::loops::Loops;
use super::probe::{Attached, Probe};
use super::sampling::Input;
use crate::common::{Deferral, Flow, Observer, Register, Registers};

const IM1_HANDLER: u16 = 0x0038;
const NMI_HANDLER: u16 = 0x0066;

#[derive(Clone, Debug)]
pub struct Cpu {
    pub registers: Registers,
    /// An NMI has been signalled and not yet accepted.
    pub nmi: bool,
    /// T-states to spend as if in a delay loop. An interrupt cancels the rest.
    pub stall: u32,
    /// Opcode fetches since power-on, wrapping.
    pub fetches: u32,
    pub(super) last_input: Input,
    loops: Loops,
}

impl Hash for Cpu {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.registers, self.nmi, self.stall, self.fetches, self.last_input).hash(hasher);
    }
}

impl Default for Cpu {
    /// The state at power-on.
    fn default() -> Self {
        let mut registers = Registers::default();
        registers.set(Register::Af, 0xFFFF);
        registers.sp = 0xFFFF;
        Self {
            registers,
            nmi: false,
            stall: 0,
            fetches: 0,
            last_input: Input::default(),
            loops: Loops::default(),
        }
    }
}

impl Cpu {
    /// The address after the last `IN A,(n)` or `IN r,(C)`.
    pub fn last_input_place(&self) -> u16 {
        self.last_input.after
    }

    /// The RESET pin, which leaves most registers alone.
    pub fn reset(&mut self) {
        let Registers { bytes, alternates, sp, .. } = self.registers;
        self.registers = Registers { bytes, alternates, sp, ..Registers::default() };
        (self.nmi, self.stall) = (false, 0);
    }

    /// Runs from `now` until the bus or the observer ends the run. Gives the time then, and whether
    /// it was the observer. The bus is made where the CPU runs, so that it can stay in registers.
    pub fn run_observed<B: Bus>(
        &mut self,
        wire: impl FnOnce() -> B,
        observer: Option<&mut (dyn Observer + '_)>,
        now: u32,
    ) -> (u32, bool) {
        match observer {
            None => (self.run_alone(wire, now), false),
            Some(observer) => self.run_attached(wire, observer, now),
        }
    }

    #[inline(never)]
    fn run_alone<B: Bus>(&mut self, wire: impl FnOnce() -> B, now: u32) -> u32 {
        self.run(&mut wire(), &mut (), now)
    }

    #[inline(never)]
    fn run_attached<B: Bus>(
        &mut self,
        wire: impl FnOnce() -> B,
        observer: &mut dyn Observer,
        now: u32,
    ) -> (u32, bool) {
        let (mut bus, focus) = (wire(), observer.focus());
        let mut probe = Attached::new(observer, focus.as_deref(), bus.origin(), bus.memory_map());
        (self.run(&mut bus, &mut probe, now), probe.stopped())
    }

    /// Each use is a copy of the whole CPU.
    #[inline(always)]
    pub fn run<B: Bus, P: Probe>(&mut self, bus: &mut B, probe: &mut P, now: u32) -> u32 {
        // A copy on the stack cannot alias the machine's memory.
        let mut registers = self.registers.clone();
        let (pc, r) = (registers.pc, registers.r);
        let clock = Clock::new(now, B::BEAT);
        let (last_input, loops) = (&mut self.last_input, &mut self.loops);
        loops.begin_run();
        let mut core = Core {
            regs: &mut registers,
            bus,
            probe,
            last_input,
            loops,
            clock,
            pc,
            fetches: self.fetches,
        };
        core.set_r(r);

        while !core.probe.stopped()
            && let Some(poll) = core.bus.poll(core.clock.now(), core.pc, core.next_refresh())
        {
            core.clock.set_deadline(poll.deadline);
            core.begin_step();
            let deferral = std::mem::take(&mut core.regs.deferral);
            let sampling = std::mem::take(&mut core.loops.repeated);
            let interrupt = poll.interrupt && core.regs.iff1;
            if deferral == Deferral::AfterPrefix {
                // Nothing comes between a prefix and what follows it.
            } else if std::mem::take(&mut self.nmi) {
                self.stall = 0;
                core.accept_nmi();
                continue;
            } else if interrupt && matches!(deferral, Deferral::None | Deferral::AfterIff2Read) {
                self.stall = 0;
                core.accept_interrupt(deferral);
                continue;
            } else if self.stall > 0 {
                let ticks = if interrupt { 1 } else { self.stall.min(core.clock.left()) };
                core.clock.pass(ticks);
                self.stall -= ticks;
                continue;
            } else if core.regs.halted {
                core.stay_halted();
                continue;
            } else if sampling {
                core.skip_sampling();
            }
            if interrupt || self.nmi || self.stall > 0 {
                core.poll_next();
            }
            core.run_to_deadline();
        }

        core.settle();
        let (now, waited, fetches) = (core.clock.now(), core.clock.waited, core.fetches);
        probe.tell(|probe| probe.end_run(waited));
        (self.registers, self.fetches) = (registers, fetches);
        now
    }
}

impl<B: Bus, P: Probe> Core<'_, B, P> {
    /// A halted Z80 keeps fetching from the address after the `HALT`, and ignores what it reads.
    #[inline(always)]
    fn stay_halted(&mut self) {
        self.fetch_in_place();
        if self.bus.may_skip(self.pc) {
            let passes = self.clock.left().div_ceil(4);
            self.clock.pass(passes * 4);
            self.fetches = self.fetches.wrapping_add(passes);
        }
        while self.clock.left() > 0 {
            self.fetch_in_place();
        }
        self.end_step(Flow::Halted);
    }

    #[inline(always)]
    fn accept_nmi(&mut self) {
        (self.regs.iff1, self.regs.halted, self.regs.q) = (false, false, 0);
        self.fetch_in_place();
        self.idle_after_fetch(1);
        self.push(self.pc);
        self.jump(NMI_HANDLER);
        self.end_step(Flow::Interrupt);
    }

    #[inline(always)]
    fn accept_interrupt(&mut self, deferral: Deferral) {
        if deferral == Deferral::AfterIff2Read {
            self.regs.set_byte(Registers::F, self.regs.flags() & !PARITY);
        }
        (self.regs.iff1, self.regs.iff2, self.regs.halted, self.regs.q) = (false, false, false, 0);
        self.fetches = self.fetches.wrapping_add(1);
        let data = self.bus.acknowledge(&mut self.clock);
        self.push(self.pc);
        let handler = match self.regs.im {
            // Mode 0 executes the byte. Nothing on these machines offers any opcode but an RST.
            0 => u16::from(data & 0x38),
            1 => IM1_HANDLER,
            _ => self.read_word(u16::from_le_bytes([data, self.regs.i])),
        };
        self.jump(handler);
        self.end_step(Flow::Interrupt);
    }
}
