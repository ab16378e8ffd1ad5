//! What a machine makes. None of it is part of the machine's state.

use super::{Canvas, Spec};
use crate::audio::Mixer;
use crate::common::Fetch;

#[derive(Clone)]
pub struct Output {
    pub canvas: Canvas,
    pub mixer: Mixer,
    /// When it is `Some`, the machine appends what the beam reads, in order of time. A frame's
    /// fetches are all there when it ends.
    pub fetches: Option<Vec<Fetch>>,
}

impl Output {
    pub fn new(spec: &Spec, clock_hz: u32) -> Self {
        let canvas = Canvas::new(spec.blank_picture());
        Self { canvas, mixer: Mixer::new(clock_hz), fetches: None }
    }
}
