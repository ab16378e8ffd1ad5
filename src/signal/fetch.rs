//! What the beam read from memory, and when.

use super::Ticks;

/// How a byte of video memory becomes pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// Eight Spectrum pixels, each ink or paper.
    Bitmap,
    /// The ink and paper of eight Spectrum pixels.
    Attribute,
    /// CPC pixels in this mode, 0 to 3. `pens` holds each pen's index in the picture's palette.
    Packed { mode: u8, pens: [u8; 16] },
}

/// Consecutive bytes that the beam read for one scanline. Each covers eight pixels of the picture.
///
/// On a Spectrum, a line's `Bitmap` fetch is followed at once by its `Attribute` fetch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fetch {
    /// The first byte shows a write whose [`Write::time`](super::Write::time) is no later than this.
    pub time: Ticks,
    /// Bytes are read in pairs, two T-states apart, and a pair starts every this many T-states.
    pub pair_ticks: u8,
    /// The first byte's place in RAM, as in [`Write::offset`](super::Write::offset).
    pub offset: u32,
    pub length: u16,
    /// The first byte's place in the picture, in pixels and scanlines. It may lie outside.
    pub x: i16,
    pub y: i16,
    pub plane: Plane,
}

impl Fetch {
    /// When the byte at `index` was read.
    pub fn time_of(&self, index: u32) -> Ticks {
        self.time + Ticks::from(index / 2 * u32::from(self.pair_ticks) + index % 2 * 2)
    }
}
