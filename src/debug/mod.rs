//! Symbols, expressions, breakpoints, rewind, the profile and the beam analysis.

pub mod activity;
pub mod beam;
pub mod breakpoints;
pub mod calls;
pub mod coverage;
pub mod debugger;
pub mod expr;
pub mod figures;
pub mod flow;
pub mod glitches;
pub mod hint;
pub mod idle;
pub mod main_loop;
mod opcodes;
pub mod profile;
pub mod scope;
mod shadow;
pub mod spelling;
pub mod symbols;
mod tally;
pub mod timeline;
pub mod verdict_cache;
pub mod watchdog;
