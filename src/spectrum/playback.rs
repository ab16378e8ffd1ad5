//! RZX playback.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::Spectrum;
use super::memory::Memory;
use crate::media::Recording;

#[derive(Clone, Hash)]
pub struct Playback;

impl Playback {
    pub fn input(&mut self) -> u8 {
        0xFF
    }

    pub fn interrupt_accepted(&mut self) {}
}

impl<M: Memory> Spectrum<M> {
    pub(super) fn start_playback(&mut self, _: Arc<Recording>) -> Result<()> {
        bail!("recordings do not play yet")
    }

    pub(super) fn next_recorded_stretch(&self) -> Option<(u32, u32)> {
        None
    }

    pub(super) fn next_recorded_frame(&mut self) {}
}
