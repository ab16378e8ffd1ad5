//! The CPC's board, checked against the Compendium's figures. Only `firmware` needs a ROM.

#[path = "../common/mod.rs"]
mod common;
mod crtc;
mod instruction_times;
mod interrupts;
mod loading;
mod picture;
mod ports;
mod random_programs;
mod rig;
mod sound;
