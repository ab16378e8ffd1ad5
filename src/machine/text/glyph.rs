//! Recognising one glyph, whatever its colours.

use std::ops::Range;

use super::font::Bitmap;
use crate::common::Picture;

/// Marks so plain that scenery is full of them.
const PLAIN_MARKS: &str = "_-.,'`|:;=!\"";

#[derive(Clone, Debug)]
pub(super) struct Glyph {
    pub bitmap: Bitmap,
    /// All that it stands for: a game's `O` is often its `0`.
    pub characters: Vec<char>,
    /// Where the colour changes along its rows. Byte `n` is for the boundary after column `n`, with
    /// a bit for each row.
    pub edges: u64,
    /// Whether it is believed on its own, off the machine's character grid.
    pub is_distinctive: bool,
}

/// Where a glyph may be: its top left, and how many pixels wide each of its own is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Spot {
    pub x: usize,
    pub y: usize,
    pub scale: usize,
}

impl Spot {
    pub fn width(self) -> usize {
        8 * self.scale
    }

    /// Its pixels' places in a picture of this width.
    pub fn rows(self, width: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        (self.y..self.y + 8).map(move |y| y * width + self.x..y * width + self.x + self.width())
    }
}

impl Glyph {
    pub fn new(character: char, bitmap: Bitmap) -> Self {
        let mut edges = 0;
        for (row, bits) in bitmap.into_iter().enumerate() {
            let changes = bits ^ bits << 1;
            for column in 0..7 {
                edges |= u64::from(changes >> (7 - column) & 1) << (8 * column + row);
            }
        }
        let is_distinctive = edges != 0 && !PLAIN_MARKS.contains(character);
        Self { bitmap, characters: vec![character], edges, is_distinctive }
    }

    /// Colours are ignored, so a glyph looks like its own inverse.
    pub fn looks_like(&self, other: &Self) -> bool {
        self.bitmap == other.bitmap || self.bitmap == other.bitmap.map(|row| !row)
    }

    pub fn also_stand_for(&mut self, character: char) {
        // Where a game's letter is also one of its digits or marks, the letter is the likelier.
        let is_likelier =
            character.is_ascii_uppercase() && !self.characters[0].is_ascii_uppercase();
        self.characters.insert(if is_likelier { 0 } else { self.characters.len() }, character);
    }

    /// Each row must have one ink and one paper. One of the two may change from row to row, as in
    /// shaded letters or over colour bars. `shades` gives equal indices for equal colours.
    pub fn is_at(&self, picture: &Picture, shades: &[u8; 256], spot: Spot) -> bool {
        if spot.x + spot.width() > picture.width {
            return false;
        }
        let mut first = [None; 2];
        let mut is_steady = [true; 2];
        for (row, bits) in self.bitmap.into_iter().enumerate() {
            let pixels = &picture.line(spot.y + row)[spot.x..][..spot.width()];
            let mut colours = [None; 2];
            for (column, run) in pixels.chunks_exact(spot.scale).enumerate() {
                let colour = &mut colours[usize::from(bits >> (7 - column) & 1)];
                let mut shades = run.iter().map(|&index| shades[usize::from(index)]);
                if shades.any(|shade| *colour.get_or_insert(shade) != shade) {
                    return false;
                }
            }
            if colours[0] == colours[1] {
                return false;
            }
            for (side, colour) in colours.into_iter().enumerate() {
                is_steady[side] &=
                    colour.is_none_or(|shade| *first[side].get_or_insert(shade) == shade);
            }
        }
        match self.is_distinctive {
            true => is_steady[0] || is_steady[1],
            false => is_steady[0] && is_steady[1] && first[0] != first[1],
        }
    }
}
