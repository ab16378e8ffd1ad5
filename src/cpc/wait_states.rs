//! When the CPU's bus cycles can start.
//!
//! The gate array lets the Z80 through on one T-state in four, whatever is being accessed. So each
//! bus cycle is held until its own WAIT sample falls there, and internal T-states only add up
//! (Compendium 4.4.4).

use crate::z80::IO_TICKS;

/// A memory cycle starts on the beat. An I/O cycle samples WAIT a T-state later, so it starts sooner.
const IO_LEAD_TICKS: u32 = 1;

/// An acknowledge samples it later still. So an interrupt costs a microsecond less after an
/// instruction that ends in the first half of one, such as `INC HL`.
pub const ACKNOWLEDGE_LEAD_TICKS: u32 = 2;

#[inline(always)]
pub fn io_cycle_end(now: u32) -> u32 {
    (now + IO_LEAD_TICKS).next_multiple_of(4) - IO_LEAD_TICKS + IO_TICKS
}
