//! The Z80 and its disassembler. It knows only its bus.
