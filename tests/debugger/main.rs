//! Rewind, breakpoints, the disassembler and the debugger.

#[path = "../common/mod.rs"]
mod common;
mod disassembler;
mod rig;
mod timeline;
