//! The few opcodes that the tools look for, or write, as bytes.

pub const NOP: u8 = 0x00;
pub const JR: u8 = 0x18;
pub const JP: u8 = 0xC3;
pub const RET: u8 = 0xC9;
pub const CALL: u8 = 0xCD;
