//! The Amstrad CPC.
