//! Flat memory with no wait states, which lists every cycle.

use beamstep::common::Ticks;
use beamstep::z80::{Bus, Clock, Poll};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Fetch {
        refresh: u16,
    },
    Read,
    Write,
    /// One internal T-state.
    Idle,
    Input,
    Output,
}

#[derive(Clone, Copy, Debug)]
pub struct Cycle {
    pub start: u32,
    pub kind: Kind,
    pub address: u16,
    pub value: u8,
}

pub struct LoggingBus {
    pub memory: Vec<u8>,
    pub cycles: Vec<Cycle>,
    /// What every port reads. Without it, a port reads its address's high byte.
    pub port_value: Option<u8>,
    /// The run ends with the first instruction that reaches this time.
    pub until: u32,
}

impl LoggingBus {
    pub fn new(until: u32) -> Self {
        Self { memory: vec![0; 0x10000], cycles: Vec::new(), port_value: None, until }
    }

    fn log(&mut self, clock: &mut Clock, ticks: u32, kind: Kind, address: u16, value: u8) -> u8 {
        self.cycles.push(Cycle { start: clock.now(), kind, address, value });
        clock.pass(ticks);
        value
    }
}

impl Bus for LoggingBus {
    fn fetch(&mut self, clock: &mut Clock, address: u16, refresh: u16) -> u8 {
        self.log(clock, 4, Kind::Fetch { refresh }, address, self.peek(address))
    }

    fn read(&mut self, clock: &mut Clock, address: u16) -> u8 {
        self.log(clock, 3, Kind::Read, address, self.peek(address))
    }

    fn write(&mut self, clock: &mut Clock, address: u16, value: u8) {
        self.memory[usize::from(address)] = self.log(clock, 3, Kind::Write, address, value);
    }

    fn idle(&mut self, clock: &mut Clock, address: u16, ticks: u32) {
        for _ in 0..ticks {
            self.log(clock, 1, Kind::Idle, address, 0);
        }
    }

    fn input(&mut self, clock: &mut Clock, port: u16) -> u8 {
        self.log(clock, 4, Kind::Input, port, self.port_value.unwrap_or((port >> 8) as u8))
    }

    fn output(&mut self, clock: &mut Clock, port: u16, value: u8) {
        self.log(clock, 4, Kind::Output, port, value);
    }

    fn acknowledge(&mut self, _: &mut Clock) -> u8 {
        unreachable!("the suites have no interrupts")
    }

    fn poll(&mut self, now: u32, _: u16, _: u16) -> Option<Poll> {
        (now < self.until).then_some(Poll { interrupt: false, deadline: self.until })
    }

    fn origin(&self) -> Ticks {
        0
    }

    fn peek(&self, address: u16) -> u8 {
        self.memory[usize::from(address)]
    }

    fn write_target(&self, _: u16) -> Option<(u32, u8)> {
        None
    }

    fn may_skip(&self, _: u16) -> bool {
        false
    }

    fn io_end(&self, now: u32, _: u16) -> u32 {
        now + 4
    }
}

#[inline(never)]
pub fn run(cpu: &mut beamstep::z80::Cpu, bus: &mut LoggingBus) -> u32 {
    cpu.run(bus, &mut (), 0)
}
