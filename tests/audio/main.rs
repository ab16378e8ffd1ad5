//! Sound.

mod ay;
