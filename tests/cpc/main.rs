//! The CPC's board, checked against the Compendium's figures. Only `firmware` needs a ROM.

mod crtc;
mod instruction_times;
mod interrupts;
mod picture;
mod ports;
mod random_programs;
mod rig;
