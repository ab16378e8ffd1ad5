//! Runs a copy of the CPU on a bus that changes nothing, to see what some code would do.

use crate::common::{BANK_BYTES, Registers, Ticks};
use crate::z80::bus::{Bus, IO_TICKS, Poll};
use crate::z80::clock::Clock;
use crate::z80::cpu::Cpu;

/// How far a loop's code may lie from its `IN`.
const REACH_BYTES: u16 = 32;

/// The code around an `IN`.
pub struct Window<'a> {
    pub start: u16,
    pub bytes: &'a [u8],
}

impl<'a> Window<'a> {
    /// `slot` is the 16K that `address` is in.
    pub fn around(address: u16, slot: &'a [u8]) -> Self {
        let place = address % BANK_BYTES;
        let (first, end) = (place.saturating_sub(REACH_BYTES), BANK_BYTES.min(place + REACH_BYTES));
        Self { start: address - place + first, bytes: &slot[first.into()..end.into()] }
    }

    pub fn get(&self, address: u16) -> Option<u8> {
        self.bytes.get(usize::from(address.wrapping_sub(self.start))).copied()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cycle {
    Fetch(u16),
    Read(u16),
    Idle(u32),
    /// Not the one that ends a pass.
    Input(u16),
}

pub struct DryRun<'a> {
    pub cpu: Cpu,
    pub bus: DryBus<'a>,
}

pub struct DryBus<'a> {
    memory: &'a dyn Fn(u16) -> u8,
    pub port_value: u8,
    /// The last port read.
    pub port: Option<u16>,
    /// Every cycle so far but writes and I/O.
    pub cycles: Vec<Cycle>,
    pub ticks: u32,
}

impl<'a> DryRun<'a> {
    /// Every port will read as `port_value`.
    pub fn new(registers: Registers, memory: &'a dyn Fn(u16) -> u8, port_value: u8) -> Self {
        let mut cpu = Cpu::default();
        cpu.registers = registers;
        Self {
            cpu,
            bus: DryBus {
                memory,
                port_value,
                port: None,
                cycles: Vec::with_capacity(32),
                ticks: 0,
            },
        }
    }

    #[inline(never)]
    pub fn step(&mut self) {
        self.bus.ticks += self.cpu.run(&mut self.bus, &mut (), 0);
    }
}

/// Whether the code after the last `IN` goes one way or another by this bit of what it read,
/// whatever the bits of the keys are.
pub fn acts_on_input_bit(cpu: &Cpu, memory: &dyn Fn(u16) -> u8, bit: u8) -> bool {
    const INSTRUCTIONS: usize = 24;
    /// Bit 0 stays high, since loaders take it for BREAK.
    const OTHER_BITS: [u8; 2] = [0xFF, 0xE1];
    let registers = Registers {
        pc: cpu.last_input.after.wrapping_sub(2),
        halted: false,
        ..cpu.registers.clone()
    };
    OTHER_BITS.into_iter().all(|value| {
        let mut runs =
            [value, value ^ bit].map(|value| DryRun::new(registers.clone(), memory, value));
        (0..INSTRUCTIONS).any(|_| {
            runs.iter_mut().for_each(DryRun::step);
            runs[0].cpu.registers.pc != runs[1].cpu.registers.pc
        })
    })
}

impl DryBus<'_> {
    #[inline(never)]
    fn note(&mut self, cycle: Cycle) -> u8 {
        self.cycles.push(cycle);
        match cycle {
            Cycle::Fetch(address) | Cycle::Read(address) => (self.memory)(address),
            Cycle::Idle(_) | Cycle::Input(_) => 0,
        }
    }
}

impl Bus for DryBus<'_> {
    fn fetch(&mut self, clock: &mut Clock, address: u16, _: u16) -> u8 {
        clock.pass(4);
        self.note(Cycle::Fetch(address))
    }

    fn read(&mut self, clock: &mut Clock, address: u16) -> u8 {
        clock.pass(3);
        self.note(Cycle::Read(address))
    }

    fn write(&mut self, clock: &mut Clock, _: u16, _: u8) {
        clock.pass(3);
    }

    fn idle(&mut self, clock: &mut Clock, _: u16, ticks: u32) {
        clock.pass(ticks);
        self.note(Cycle::Idle(ticks));
    }

    fn input(&mut self, clock: &mut Clock, port: u16) -> u8 {
        clock.pass(IO_TICKS);
        self.port = Some(port);
        self.port_value
    }

    fn output(&mut self, clock: &mut Clock, _: u16, _: u8) {
        clock.pass(IO_TICKS);
    }

    fn acknowledge(&mut self, _: &mut Clock) -> u8 {
        unreachable!("a dry run has no interrupts")
    }

    fn poll(&mut self, now: u32, _: u16, _: u16) -> Option<Poll> {
        (now == 0).then_some(Poll { interrupt: false, deadline: 1 })
    }

    fn origin(&self) -> Ticks {
        0
    }

    fn peek(&self, address: u16) -> u8 {
        (self.memory)(address)
    }

    fn write_target(&self, _: u16) -> Option<(u32, u8)> {
        None
    }

    fn may_skip(&self, _: u16) -> bool {
        false
    }

    fn io_end(&self, now: u32, _: u16) -> u32 {
        now + IO_TICKS
    }
}
