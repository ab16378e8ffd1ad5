//! Notices a text in any font of fixed width on a plain background, however its letters look.
//!
//! Such a row is a cipher of the text: cells that are blank at its spaces, alike where it repeats a
//! character, and otherwise different.

use std::ops::RangeInclusive;

use super::unread::Unread;

/// In scanlines.
const HEIGHTS: RangeInclusive<usize> = 5..=32;
/// A cell's width in per cent of the row's height, in the machine's usual pixels.
const WIDTH_PERCENTS: RangeInclusive<usize> = 40..=260;
const NARROWEST_CELL: usize = 4;
/// Letters that may fill little of a cell's width.
const NARROW: &str = "Iijlt1";
/// A small font draws some letters alike, but no more than one in this many.
const LETTERS_PER_TWIN: usize = 5;

/// A place where the text might be. Each cell ends with a column of background.
#[derive(Clone, Copy)]
struct Row {
    left: usize,
    top: usize,
    pitch: usize,
    height: usize,
    background: u8,
}

pub(super) struct Cipher<'a> {
    line: Vec<char>,
    picture: &'a Unread,
    /// For each pixel, how many from it rightward have its shade.
    runs: Vec<u16>,
}

impl<'a> Cipher<'a> {
    pub fn new(line: &str, picture: &'a Unread) -> Self {
        let stretches = picture.shades.chunks(picture.width).flat_map(|line| line.chunk_by(u8::eq));
        let runs = stretches.flat_map(|run| (1..=run.len() as u16).rev()).collect();
        Self { line: line.chars().collect(), picture, runs }
    }

    /// The top left of such a row. `scale` is how wide a pixel of text usually is.
    pub fn find(&self, scale: usize) -> Option<(usize, usize)> {
        let lines = self.picture.shades.len() / self.picture.width;
        let mut corners =
            (1..lines).flat_map(|top| (1..self.picture.width).map(move |left| (left, top)));
        corners.find(|&(left, top)| self.rows_at(left, top, scale).any(|row| self.fits(row)))
    }

    /// The rows from this corner that have background above, below and to the left, and ink on
    /// their first and last scanlines.
    #[inline]
    fn rows_at(&self, left: usize, top: usize, scale: usize) -> impl Iterator<Item = Row> {
        let beside = move |y: usize| y * self.picture.width + left - 1;
        let background = self.picture.shades[beside(top - 1)];
        // The widest cells that would find nothing but background on a scanline.
        let clear = move |y: usize| usize::from(self.runs[beside(y)] - 1) / self.line.len();
        let (first, above) = (clear(top), clear(top - 1));
        let margin = (top..=top + HEIGHTS.end()).take_while(|&y| {
            first < above && self.picture.shades.get(beside(y)) == Some(&background)
        });
        (*HEIGHTS.start()..margin.count()).flat_map(move |height| {
            let [least, most] = [WIDTH_PERCENTS.start(), WIDTH_PERCENTS.end()]
                .map(|percent| height * scale * percent / 100);
            let least = least.max(NARROWEST_CELL).max(first.max(clear(top + height - 1)) + 1);
            let pitches = least..=most.min(above).min(clear(top + height));
            pitches.map(move |pitch| Row { left, top, pitch, height, background })
        })
    }

    /// A bit for each scanline of the row on which this column has ink.
    #[inline]
    fn column(&self, row: Row, x: usize) -> u32 {
        let is_ink = |y: usize| {
            self.picture.shades[(row.top + y) * self.picture.width + x] != row.background
        };
        (0..row.height).fold(0, |bits, y| bits | u32::from(is_ink(y)) << y)
    }

    fn fits(&self, row: Row) -> bool {
        if (1..=self.line.len()).any(|cell| self.column(row, row.left + cell * row.pitch - 1) != 0)
        {
            return false;
        }
        let mut letters: Vec<(char, Vec<u32>)> = Vec::new();
        let (mut twins, mut count, mut read) = (0, 0, 0);
        for (&character, left) in self.line.iter().zip((row.left..).step_by(row.pitch)) {
            let columns = (left..left + row.pitch).map(|x| self.column(row, x));
            let mut ink = Vec::from_iter(columns.skip_while(|&column| column == 0));
            while ink.pop_if(|column| *column == 0).is_some() {}
            if !could_be(character, &ink, row) {
                return false;
            } else if ink.is_empty() {
                continue;
            }
            count += 1;
            read += usize::from(self.has_read_ink(row, left));
            match letters.iter().find(|(known, _)| *known == character) {
                Some((_, known)) if *known != ink => return false,
                Some(_) => {}
                None => {
                    twins += usize::from(letters.iter().any(|(_, known)| *known == ink));
                    letters.push((character, ink));
                }
            }
        }
        twins <= letters.len() / LETTERS_PER_TWIN && 2 * read < count
    }

    /// Whether any of the ink in the cell at `left` belongs to a glyph that has been read.
    fn has_read_ink(&self, row: Row, left: usize) -> bool {
        let starts = (row.top..row.top + row.height).map(|y| y * self.picture.width + left);
        let mut pixels = starts.flat_map(|start| start..start + row.pitch);
        pixels.any(|at| self.picture.is_read[at] && self.picture.shades[at] != row.background)
    }
}

/// Whether these columns have the size of this character, and are not mostly blank.
fn could_be(character: char, ink: &[u32], row: Row) -> bool {
    if ink.is_empty() || !character.is_alphanumeric() {
        return ink.is_empty() == character.is_whitespace();
    }
    let lines = ink.iter().fold(0, |all, column| all | column);
    let height = (lines.ilog2() + 1 - lines.trailing_zeros()) as usize;
    let least_percent = if character.is_lowercase() { 40 } else { 60 };
    100 * height >= least_percent * row.height
        && (NARROW.contains(character) || 5 * ink.len() >= 2 * row.pitch)
        && 3 * ink.iter().filter(|&&column| column == 0).count() <= ink.len()
}
