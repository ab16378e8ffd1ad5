//! Knows when a tape has done loading, on any machine.

use crate::machine::Machine;
use crate::media::DeckState;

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
        let status = hardware.deck().status();
        let has_stopped = !matches!(status.state, DeckState::Moving | DeckState::Waiting);
        has_stopped || status.jumped_back || self.deaf_frames >= DEAF_FRAMES
    }
}
