//! A line of the picture as the gate array sent it: small enough to keep and to compare.

use std::ops::Range;

use crate::chips::crtc::Shown;
use crate::cpc::gate_array::{Edit, Look};

pub const WIDTH: usize = 768;
pub const HEIGHT: usize = 272;
pub const PIXELS_PER_CHARACTER: usize = 16;
/// One more than fits, since the picture's edge can fall within a character.
pub const COLUMNS: usize = WIDTH / PIXELS_PER_CHARACTER + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub x: u16,
    pub edit: Edit,
}

/// One for each line of the picture.
pub type Scanlines = Vec<Scanline>;

pub fn dark_scanlines() -> Scanlines {
    vec![Scanline::DARK; HEIGHT]
}

#[derive(Clone, Debug, Hash)]
pub struct Scanline {
    /// For the first and the second byte of a character: a bit for each column where it is paper.
    pub paper: [u64; 2],
    /// The look at the left edge.
    pub look: Look,
    /// How many pixels of the first column lie left of the picture.
    pub shift: u8,
    /// Outside the paper they are 0.
    pub bytes: [u8; COLUMNS * 2],
    /// From left to right.
    pub changes: Vec<Change>,
}

impl Scanline {
    pub const DARK: Self = Self {
        paper: [0; 2],
        look: Look::DARK,
        shift: 0,
        bytes: [0; COLUMNS * 2],
        changes: Vec::new(),
    };

    /// Starts the line again as border.
    #[inline]
    pub fn clear(&mut self, look: &Look, shift: u8) {
        self.start(look, shift, 0, &[]);
    }

    /// Starts the line again, with these whole characters from `column` on.
    #[inline(always)]
    pub fn start(&mut self, look: &Look, shift: u8, column: usize, bytes: &[u8]) {
        self.look = *look;
        self.shift = shift;
        self.changes.clear();
        let (places, columns) = Self::room(column, bytes.len());
        if std::mem::replace(&mut self.paper, [columns; 2]) != [columns; 2] {
            self.bytes = [0; _];
        }
        if columns != 0 {
            self.bytes[places.clone()].copy_from_slice(&bytes[..places.len()]);
        }
    }

    /// Where bytes that start in `column` go, as places and as a bit for each column. Those beyond
    /// the picture are lost.
    #[inline(always)]
    fn room(column: usize, bytes: usize) -> (Range<usize>, u64) {
        let (first, end) = (column.min(COLUMNS), (column + bytes / 2).min(COLUMNS));
        (first * 2..end * 2, (1 << end) - (1 << first))
    }

    #[inline(always)]
    pub fn is_like(&self, other: &Self) -> bool {
        self.paper == other.paper
            && self.look == other.look
            && self.shift == other.shift
            && self.changes == other.changes
            && (self.paper == [0; 2] || self.bytes == other.bytes)
    }

    /// Becomes a copy of `other` without allocating again.
    pub fn copy_from(&mut self, other: &Self) {
        (self.paper, self.bytes) = (other.paper, other.bytes);
        (self.look, self.shift) = (other.look, other.shift);
        self.changes.clone_from(&other.changes);
    }

    /// Puts characters from `column` on.
    #[inline]
    pub fn put(&mut self, column: usize, bytes: &[u8], shown: Shown) {
        let (places, columns) = Self::room(column, bytes.len());
        self.bytes[places.clone()].copy_from_slice(&bytes[..places.len()]);
        self.paper[0] |= columns * u64::from(shown & 1);
        self.paper[1] |= columns * u64::from(shown >> 1);
    }

    #[inline]
    pub fn change(&mut self, x: i64, edit: Edit) {
        if x <= 0 {
            self.look.apply(edit);
        } else if x < WIDTH as i64 {
            self.changes.push(Change { x: x as u16, edit });
        }
    }
}
