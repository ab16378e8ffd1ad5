//! A line of the picture as the gate array sent it: small enough to keep and to compare.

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

pub type Scanlines = Box<[Scanline; HEIGHT]>;

pub fn dark_scanlines() -> Scanlines {
    Box::new([Scanline::DARK; HEIGHT])
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scanline {
    /// For the first and the second byte of a character: a bit for each column where it is paper.
    pub paper: [u64; 2],
    /// The look at the left edge.
    pub look: Look,
    /// How many pixels of the first column lie left of the picture.
    pub shift: u8,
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
        (self.paper, self.bytes, self.look, self.shift) = ([0; _], [0; _], *look, shift);
        self.changes.clear();
    }

    /// Becomes a copy of `other` without allocating again.
    pub fn copy_from(&mut self, other: &Self) {
        self.clear(&other.look, other.shift);
        (self.paper, self.bytes) = (other.paper, other.bytes);
        self.changes.extend(&other.changes);
    }

    /// Puts characters from `column` on. Those beyond the picture are lost.
    #[inline]
    pub fn put(&mut self, column: usize, bytes: &[u8], shown: Shown) {
        let Some(room) = self.bytes.get_mut(column * 2..) else { return };
        let length = bytes.len().min(room.len());
        room[..length].copy_from_slice(&bytes[..length]);
        let columns = ((1 << (length / 2)) - 1) << column;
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
