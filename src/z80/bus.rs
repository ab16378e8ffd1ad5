//! What the Z80 is wired to. Using the bus is what passes time.

use std::sync::OnceLock;

use super::clock::Clock;
use crate::common::{MemoryMap, Ticks};

/// An I/O cycle that does not wait.
pub const IO_TICKS: u32 = 4;

/// What the bus says between instructions.
#[derive(Clone, Copy, Debug)]
pub struct Poll {
    /// The level of INT, as the instruction that has just ended sampled it.
    pub interrupt: bool,
    /// When INT may next change, or the run must end. It is after now, and below 2^31.
    pub deadline: u32,
}

/// A promise that reading a port again gives `value`, and has no effect.
#[derive(Clone, Copy, Debug)]
pub struct Steady {
    pub value: u8,
    /// It holds for every I/O cycle that has ended by this time.
    pub until: u32,
    /// The address lines that must stay the same.
    pub decoded: u16,
}

/// A read of a port, this many T-states after the end of the read before it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    pub gap: u32,
    pub port: u16,
}

/// The reads in one pass of a loop.
#[derive(Clone, Copy, Debug, Default)]
pub struct Samples {
    pub other: Option<Sample>,
    pub last: Sample,
}

impl Samples {
    /// When a pass that starts `now` ends, where `io_end` is as [`Bus::io_end`].
    #[inline(always)]
    pub fn end(&self, now: u32, io_end: impl Fn(u32, u16) -> u32) -> u32 {
        let now = self.other.map_or(now, |other| io_end(now + other.gap, other.port));
        io_end(now + self.last.gap, self.last.port)
    }

    /// As [`Bus::sample_until`], where every pass takes as long as the first.
    #[inline(always)]
    pub fn evenly_until(
        &self,
        now: u32,
        until: u32,
        most: u32,
        io_end: impl Fn(u32, u16) -> u32,
    ) -> (u32, u32) {
        let period = self.end(now, io_end) - now;
        let passes = (until.saturating_sub(now) / period).min(most);
        (passes, now + passes * period)
    }
}

/// What a bus has worked out of one loop's passes: under which conditions, and a table.
pub type PassTimes = OnceLock<(u8, Vec<[i16; 32]>)>;

/// A machine as its CPU sees it. The memory cycles are on the hot path: inline them always.
///
/// `fetch`, `read` and `idle` change nothing but the clock, so the CPU may also call them on a
/// scratch clock to learn what a loop costs.
pub trait Bus {
    /// Fetches start only at multiples of this, which is a power of two.
    const BEAT: u32 = 1;

    /// An opcode fetch: 4 T-states, with `refresh` on the address lines for the last two.
    fn fetch(&mut self, clock: &mut Clock, address: u16, refresh: u16) -> u8;

    /// The fetch that starts an instruction is in two parts, for speed. This gives the opcode, and
    /// may do the waiting.
    #[inline(always)]
    fn await_opcode(&mut self, _clock: &mut Clock, address: u16) -> u8 {
        self.peek(address)
    }

    /// The rest of that fetch.
    #[inline(always)]
    fn take_opcode(&mut self, clock: &mut Clock, address: u16, refresh: u16) {
        self.fetch(clock, address, refresh);
    }

    /// A memory read: 3 T-states.
    fn read(&mut self, clock: &mut Clock, address: u16) -> u8;

    /// A memory write: 3 T-states.
    fn write(&mut self, clock: &mut Clock, address: u16, value: u8);

    /// Internal T-states, with `address` left on the address lines.
    fn idle(&mut self, clock: &mut Clock, address: u16, ticks: u32);

    /// A port read: 4 T-states.
    fn input(&mut self, clock: &mut Clock, port: u16) -> u8;

    /// A port write: 4 T-states.
    fn output(&mut self, clock: &mut Clock, port: u16, value: u8);

    /// An interrupt's acknowledge up to its first push: 7 T-states. Gives the byte on the data bus.
    fn acknowledge(&mut self, clock: &mut Clock) -> u8;

    /// Called between instructions: at the deadline, after `EI`, and at other times, so calling it
    /// must change nothing that shows. `None` ends the run. `refresh` is the next refresh address.
    fn poll(&mut self, now: u32, pc: u16, refresh: u16) -> Option<Poll>;

    /// The moment from which the clock counts.
    fn origin(&self) -> Ticks;

    /// What a read would give, with no time passing.
    fn peek(&self, address: u16) -> u8;

    /// The same for the whole 16K that `address` is in. Only a bus with [`Self::steady`] ports
    /// needs it.
    fn peek_slot(&self, _address: u16) -> &[u8] {
        &[]
    }

    /// The paging, which only an I/O cycle changes. It is asked only for an observer.
    fn memory_map(&self) -> MemoryMap {
        MemoryMap::default()
    }

    /// The place in RAM that a write to `address` would change, and the byte there now.
    fn write_target(&self, address: u16) -> Option<(u32, u8)>;

    /// Whether a waiting loop or `HALT` with cycles on `address` may be skipped: fast-forward is on,
    /// and a pass that starts where another has just ended always takes the same time.
    fn may_skip(&self, address: u16) -> bool;

    /// Asked of a port that has been read in this run, so that a loop that polls it can be skipped.
    fn steady(&self, _port: u16) -> Option<Steady> {
        None
    }

    /// When an I/O cycle on `port` that starts at `now` would end.
    fn io_end(&self, now: u32, port: u16) -> u32;

    /// How many passes of a loop, up to `most`, end by `until`, and when the last of them does.
    #[inline(always)]
    fn sample_until(
        &self,
        now: u32,
        samples: Samples,
        until: u32,
        most: u32,
        _: &PassTimes,
    ) -> (u32, u32) {
        samples.evenly_until(now, until, most, |now, port| self.io_end(now, port))
    }

    /// This many reads of a steady port were skipped.
    fn skipped_inputs(&mut self, _port: u16, _count: u32) {}
}
