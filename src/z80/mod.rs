//! The Zilog NMOS Z80 and its disassembler. It knows only its bus.
//!
//! Checked against the SingleStepTests and Fuse vectors, and by Patrik Rak's z80test.

mod alu;
mod block;
mod bus;
mod clock;
mod core;
mod cpu;
pub mod disassemble;
mod execute;
mod fast_forward;
mod loops;
mod operations;
mod prefixed;
mod probe;
mod sampling;

pub use bus::{Bus, IO_TICKS, PassTimes, Poll, Samples, Steady};
pub use clock::Clock;
pub use cpu::Cpu;
pub use fast_forward::acts_on_input_bit;
