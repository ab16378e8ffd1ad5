//! A picture in which to look for writing that no font has read.

use super::glyph::{Glyph, Spot};
use crate::common::Picture;

pub(super) struct Unread {
    pub width: usize,
    /// For each pixel: an index that is equal for equal colours, and whether it is in a glyph that
    /// has been read.
    pub shades: Vec<u8>,
    pub is_read: Vec<bool>,
}

impl Unread {
    pub fn new(picture: &Picture, shades: &[u8; 256], read: &[(Spot, &Glyph)]) -> Self {
        let shades = Vec::from_iter(picture.pixels.iter().map(|&it| shades[usize::from(it)]));
        let mut is_read = vec![false; shades.len()];
        for row in read.iter().flat_map(|(spot, _)| spot.rows(picture.width)) {
            is_read[row].fill(true);
        }
        Self { width: picture.width, shades, is_read }
    }
}
