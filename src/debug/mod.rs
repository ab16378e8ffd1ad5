//! Symbols, expressions, breakpoints, rewind, the profile and the beam analysis.

pub mod calls;
pub mod expr;
pub mod symbols;
