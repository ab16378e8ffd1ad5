//! Knows when a tape has done loading, on any machine.

use crate::machine::Machine;

/// A program that has not listened for this many frames has all that it wants for now.
const DEAF_FRAMES: u32 = 500;

#[derive(Default)]
pub struct TapeWatch {
    deaf_frames: u32,
}

impl TapeWatch {
    /// Call it once a frame.
    pub fn is_over(&mut self, machine: &Machine) -> bool {
        let hardware = machine.hardware();
        self.deaf_frames = if hardware.is_listening() { 0 } else { self.deaf_frames + 1 };
        hardware.deck().next_edge() == u64::MAX || self.deaf_frames >= DEAF_FRAMES
    }
}
