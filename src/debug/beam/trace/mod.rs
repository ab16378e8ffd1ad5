//! What happened, with no opinion on it: the program's stores and waits, and the beam's fetches.

pub mod changes;
pub mod chart;
pub mod laps;
pub mod pixels;
pub mod scan;
pub mod screens;
pub mod waits;
