//! Sound.

#[path = "../common/mod.rs"]
mod common;

mod ay;
