//! What the ULA reads from the screen, and when.
//!
//! The frame's picture is latched rather than drawn as time passes: the screen is copied just ahead
//! of the paper, and a write also changes the copy wherever the beam has yet to fetch. The times
//! are Ivan Kosarev's, which his `screen_timing` tapes check.
//!
//! "Paper time" counts from the frame's first wait state. The ULA reads cells 2n and 2n+1 of line
//! y, bitmap and attribute, in the six T-states from `y * line + n * 8`, while the CPU is held off.

use std::hash::{Hash, Hasher};

use super::contention::PAPER_LINES;
use super::memory::{Memory, SCREEN_BYTES, Screen};

/// The bits of port FE.
pub const BORDER: u8 = 0x07;
pub const MIC: u8 = 0x08;
pub const SPEAKER: u8 = 0x10;
pub const EAR: u8 = 0x40;

pub const COLUMNS: usize = 32;
pub const LINES: usize = PAPER_LINES as usize;
const BITMAP_BYTES: usize = COLUMNS * LINES;
pub const PAIR_TICKS: usize = 8;

/// One scanline's bytes, as the beam fetched them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Line {
    pub bitmap: [u8; COLUMNS],
    pub attributes: [u8; COLUMNS],
}

#[derive(Clone)]
pub struct Ula {
    pub port_fe: u8,
    /// Past `latched`, they hold whatever the painter gave back.
    pub lines: Box<[Line; LINES]>,
    /// For each cell, a bit for each of its lines whose new attribute has yet to be carried to
    /// the lines below. Multicolour runs faster for making those stores only once.
    recoloured: [[u8; COLUMNS]; LINES / 8],
    /// Whether there are any. There are none between runs.
    is_recoloured: bool,
    /// How many of `lines` have been copied in this frame.
    pub latched: usize,
    /// When `follow_beam` next has work to do.
    pub due: u32,
    /// The border's colours in this frame, each with the paper time at which it was written.
    pub borders: Vec<(i32, u8)>,
    /// The screens shown in this frame: the paper time from which each was, and its place in RAM.
    pub screens: Vec<(i32, usize)>,
}

impl Hash for Ula {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { port_fe, lines, latched, due, borders, screens, .. } = self;
        (port_fe, &lines[..*latched], due, borders, screens).hash(hasher);
    }
}

impl Default for Ula {
    fn default() -> Self {
        Self {
            port_fe: 0,
            lines: Box::new([Line::default(); LINES]),
            recoloured: Default::default(),
            is_recoloured: false,
            latched: 0,
            due: 0,
            borders: vec![(i32::MIN, 0)],
            screens: Vec::new(),
        }
    }
}

/// A line's bitmap in the screen: its third, then its line within a cell, then its row.
pub const fn bitmap_offset(y: usize) -> usize {
    (y & 0xC0 | (y & 7) << 3 | y >> 3 & 7) * COLUMNS
}

pub const fn attribute_offset(y: usize) -> usize {
    BITMAP_BYTES + y / 8 * COLUMNS
}

#[inline(always)]
pub fn fetch_time<M: Memory>(y: usize, column: usize) -> i32 {
    (y * M::FRAME.line_ticks as usize + column / 2 * PAIR_TICKS) as i32
}

/// The first column of line `y` that shows a flip at paper time `time`. The second cell of a pair
/// is addressed two T-states after the first.
pub fn first_flipped<M: Memory>(y: usize, time: i32) -> usize {
    let since = time.saturating_sub(fetch_time::<M>(y, 0));
    let begun = |delay: i32| since.saturating_sub(delay).div_euclid(PAIR_TICKS as i32) + 1;
    (begun(0) + begun(2)).clamp(0, COLUMNS as i32) as usize
}

impl Line {
    #[inline(always)]
    fn copy_from(&mut self, screen: &Screen, y: usize, column: usize) {
        self.bitmap[column..].copy_from_slice(&screen[bitmap_offset(y)..][column..COLUMNS]);
        self.attributes[column..].copy_from_slice(&screen[attribute_offset(y)..][column..COLUMNS]);
    }
}

#[inline(never)]
fn carry_down(lines: &mut [Line; 8], recoloured: [u8; COLUMNS]) {
    for y in 1..8 {
        let (above, bit) = (lines[y - 1].attributes, 1 << y);
        for (column, own) in lines[y].attributes.iter_mut().enumerate() {
            let is_carried =
                (recoloured[column] & (bit - 1) != 0) & (recoloured[column] & bit == 0);
            *own = std::hint::select_unpredictable(is_carried, above[column], *own);
        }
    }
}

impl Ula {
    pub fn begin_frame<M: Memory>(&mut self, memory: &M) {
        self.latched = 0;
        self.borders.clear();
        self.border_changed(i32::MIN);
        self.screens.clear();
        self.screens.push((i32::MIN, memory.screen_offset()));
    }

    pub fn latch_up_to(&mut self, end: usize, screen: &Screen) {
        self.carry_attributes_down();
        if (self.latched, end) == (0, LINES) {
            // By rows of cells, the compiler works out every address.
            for (row, lines) in self.lines.as_chunks_mut::<8>().0.iter_mut().enumerate() {
                (0..8).for_each(|y| lines[y].copy_from(screen, row * 8 + y, 0));
            }
        } else {
            (self.latched..end.min(LINES)).for_each(|y| self.lines[y].copy_from(screen, y, 0));
        }
        self.latched = end.clamp(self.latched, LINES);
    }

    #[inline(always)]
    pub fn border_changed(&mut self, time: i32) {
        self.borders.push((time, self.port_fe & BORDER));
    }

    /// A write cycle that starts at paper time `time` has changed the byte at `offset` from the
    /// start of the screen, which may lie outside it.
    #[inline(always)]
    pub fn screen_written<M: Memory>(&mut self, time: i32, offset: usize, value: u8) {
        let column = offset % COLUMNS;
        if offset < BITMAP_BYTES {
            // Swapping the two fields of the address is its own inverse.
            let y = bitmap_offset(offset / COLUMNS) / COLUMNS;
            if time < fetch_time::<M>(y, column) {
                self.lines[y].bitmap[column] = value;
            }
        } else if offset < SCREEN_BYTES {
            let (row, line_ticks) = ((offset - BITMAP_BYTES) / COLUMNS, M::FRAME.line_ticks);
            let since = time - fetch_time::<M>(row * 8, column) + line_ticks as i32;
            let fetched = (since.max(0) as u32 / line_ticks) as usize;
            if fetched < 8 {
                self.lines.as_chunks_mut::<8>().0[row][fetched].attributes[column] = value;
                self.recoloured[row][column] |= 1 << fetched;
                self.is_recoloured = true;
            }
        }
    }

    /// Makes the attributes in `lines` whole.
    #[inline]
    pub fn carry_attributes_down(&mut self) {
        if std::mem::take(&mut self.is_recoloured) {
            let rows = self.lines.as_chunks_mut().0.iter_mut().zip(&mut self.recoloured);
            for (lines, cells) in rows.filter(|(_, cells)| **cells != [0; COLUMNS]) {
                carry_down(lines, std::mem::take(cells));
            }
        }
    }

    pub fn screen_flipped<M: Memory>(&mut self, time: i32, memory: &M) {
        self.carry_attributes_down();
        self.screens.push((time, memory.screen_offset()));
        let y = time.max(0) as usize / M::FRAME.line_ticks as usize;
        if y < self.latched {
            self.lines[y].copy_from(memory.screen(), y, first_flipped::<M>(y, time));
            self.latched = y + 1;
        }
    }
}
