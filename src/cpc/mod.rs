//! The Amstrad CPC.

pub mod fdc;
