//! Notices a text of which the fonts have read only some glyphs.

use rustc_hash::FxHashMap;

use super::glyph::{Glyph, Spot};
use crate::common::Picture;

const CELL: usize = 8;

/// Characters that games draw with one glyph.
const TWINS: [[char; 2]; 2] = [['O', '0'], ['I', '1']];

/// The top left of a place where half of `line` has been read, and each of its other
/// characters is a twin or has not been.
pub(super) fn find(
    picture: &Picture,
    read: &[(Spot, &Glyph)],
    line: &str,
) -> Option<(usize, usize)> {
    let line: Vec<_> = line.chars().collect();
    let glyphs: FxHashMap<_, _> = read.iter().map(|(spot, it)| ((spot.x, spot.y), it)).collect();
    let has_ink = |Spot { x, y, scale }: Spot| {
        let rows = (y..y + CELL).filter_map(|y| picture.line(y).get(x..x + CELL * scale));
        rows.flatten().any(|&pixel| pixel != picture.line(y)[x])
    };
    let could_start = |start: &Spot| {
        let (mut read, mut unsure) = (0, 0);
        for (index, &character) in line.iter().enumerate() {
            let spot = Spot { x: start.x + index * start.width(), ..*start };
            let are_twins =
                |own: &char| TWINS.iter().any(|it| it.contains(own) && it.contains(&character));
            match glyphs.get(&(spot.x, spot.y)).map(|glyph| &glyph.characters) {
                None if character.is_whitespace() => {}
                Some(own) if own.contains(&character) => read += 1,
                Some(own) if own.iter().any(are_twins) => unsure += 1,
                None if has_ink(spot) => unsure += 1,
                _ => return false,
            }
        }
        (1..=read).contains(&unsure)
    };
    let mut starts = read.iter().flat_map(|(spot, glyph)| {
        let places = (0..line.len()).filter(|&index| glyph.characters.contains(&line[index]));
        places.filter_map(|index| {
            Some(Spot { x: spot.x.checked_sub(index * spot.width())?, ..*spot })
        })
    });
    starts.find(could_start).map(|start| (start.x, start.y))
}
