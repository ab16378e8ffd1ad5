//! The text of one picture.

use super::glyph::{Glyph, Spot};
use crate::hardware::Area;

/// Rows of glyphs, from the top.
pub struct Page<'a> {
    paper: Area,
    rows: Vec<Row<'a>>,
    pub(super) glyphs: Vec<(Spot, &'a Glyph)>,
}

struct Row<'a> {
    y: usize,
    /// From the paper's left edge, with none for a space or anything that is not text.
    cells: Vec<Option<&'a Glyph>>,
}

impl<'a> Page<'a> {
    pub(super) fn new(paper: Area, mut found: Vec<(Spot, &'a Glyph)>) -> Self {
        found.sort_by_key(|(spot, _)| (spot.y, spot.x));
        let row = |level: &[(Spot, &'a Glyph)]| {
            let mut cells = Vec::new();
            let mut end = paper.x;
            for &(spot, glyph) in level {
                let (gap, width) = (spot.x.saturating_sub(end), spot.width());
                cells.resize(cells.len() + (gap + width * 3 / 4) / width, None);
                cells.push(Some(glyph));
                end = spot.x + width;
            }
            Row { y: level[0].0.y, cells }
        };
        let rows = found.chunk_by(|a, b| a.0.y == b.0.y).map(row).collect();
        Self { paper, rows, glyphs: found }
    }

    /// A line for each row of the paper, blank or not, and for any text above, below or between.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let mut grid_rows = (self.paper.y..self.paper.y + self.paper.height).step_by(8).peekable();
        for row in &self.rows {
            while grid_rows.next_if(|&y| y + 4 < row.y).is_some() {
                lines.push(String::new());
            }
            grid_rows.next_if(|&y| y < row.y + 4);
            lines.push(
                row.cells
                    .iter()
                    .map(|cell| cell.map_or(' ', |glyph| glyph.characters[0]))
                    .collect(),
            );
        }
        lines.extend(grid_rows.map(|_| String::new()));
        lines
    }

    /// A run of spaces matches any run of spaces, and `\n` goes on to the next row with text.
    pub fn contains(&self, text: &str) -> bool {
        let wanted: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let are_in = |rows: &[Row]| rows.iter().zip(&wanted).all(|(row, line)| row.contains(line));
        wanted.is_empty() || self.rows.windows(wanted.len()).any(are_in)
    }
}

impl Row<'_> {
    fn contains(&self, text: &str) -> bool {
        let mut wanted: Vec<_> = text.chars().collect();
        wanted.dedup_by(|a, b| a.is_whitespace() && b.is_whitespace());
        let mut cells = [&[None], &self.cells[..], &[None]].concat();
        cells.dedup_by(|a, b| a.is_none() && b.is_none());
        let is_same = |(cell, character): (&Option<&Glyph>, &char)| match cell {
            Some(glyph) => glyph.characters.contains(character),
            None => character.is_whitespace(),
        };
        cells.windows(wanted.len()).any(|cells| cells.iter().zip(&wanted).all(is_same))
    }
}
