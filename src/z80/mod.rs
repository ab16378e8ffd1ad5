//! The Zilog NMOS Z80 and its disassembler. It knows only its bus.
//!
//! Checked against the SingleStepTests and Fuse vectors, and by Patrik Rak's z80test.

mod alu;
mod block;
mod bus;
mod core;
mod cpu;
pub mod disassemble;
mod execute;
mod operations;
mod prefixed;
mod probe;
mod waiting;

pub use bus::{Bus, Clock, Poll, Steady};
pub use cpu::Cpu;
pub use probe::{Attached, Probe};
pub use waiting::acts_on_input_bit;
