//! The ULA against the board's clock: latching ahead of the beam, and what its reads look like from
//! outside, as the floating bus, snow and a list of fetches.

use super::board::{Board, IDLE_BUS};
use super::contention::PAPER_LINES;
use super::memory::Memory;
use super::render::PAPER;
use super::ula::{
    COLUMNS, LINES, PAIR_TICKS, attribute_offset, bitmap_offset, fetch_time, first_flipped,
};
use crate::common::{Fetch, Plane, Ticks};

/// FLASH swaps ink and paper for this many frames in twice as many.
const FLASH_FRAMES: u64 = 16;
/// The first byte of a pair of cells is on the bus this long after their paper time.
const FIRST_READ_TICKS: u32 = 3;

/// A program that flips screens under the beam may do so on every line, so only this many lines
/// are copied at a time once it has.
const LINES_AFTER_FLIP: usize = 8;

impl<M: Memory> Board<M> {
    #[inline(always)]
    pub fn paper_time(&self, now: u32) -> i32 {
        now as i32 - (M::FRAME.first_wait + self.lateness) as i32
    }

    /// Keeps the latch a line ahead of the beam, which is more than any instruction takes. Above
    /// and below the paper, it lets the CPU treat all RAM alike.
    #[inline(never)]
    pub fn follow_beam(&mut self, now: u32) {
        let line_ticks = M::FRAME.line_ticks;
        let line_above = M::FRAME.first_wait + self.lateness - line_ticks;
        let lines_needed = now.checked_sub(line_above).map_or(0, |t| t / line_ticks + 1) as usize;
        if self.ula.latched < lines_needed {
            let end = if self.ula.latched == 0 { LINES } else { lines_needed + LINES_AFTER_FLIP };
            self.ula.latch_up_to(end, self.memory.screen());
        }
        let below_paper = line_above + (PAPER_LINES + 1) * line_ticks;
        self.memory.share((line_above..below_paper).contains(&now));
        self.ula.due = match self.ula.latched {
            LINES if now >= below_paper => u32::MAX,
            LINES => below_paper,
            latched => line_above + latched as u32 * line_ticks,
        };
    }

    pub fn flash_inverted(&self) -> bool {
        self.frame / FLASH_FRAMES % 2 == 1
    }

    /// The line and column of the pair of cells that the ULA is busy with, and how many T-states
    /// ago it began to read their four bytes.
    fn reading(&self, now: u32) -> Option<(usize, usize, usize)> {
        let (y, along) = M::FRAME.fetching(now.wrapping_sub(self.lateness + FIRST_READ_TICKS))?;
        Some((y as usize, along as usize / PAIR_TICKS * 2, along as usize % PAIR_TICKS))
    }

    /// What a port with no device on it reads: whatever the ULA is fetching.
    pub fn floating_bus(&self, now: u32) -> u8 {
        match self.reading(now) {
            Some((y, column, read @ (0 | 2))) => {
                self.memory.screen()[bitmap_offset(y) + column + read / 2]
            }
            Some((y, column, read @ (1 | 3))) => {
                self.memory.screen()[attribute_offset(y) + column + read / 2]
            }
            _ => IDLE_BUS,
        }
    }

    /// Snow: a refresh of contended memory disturbs a read that it overlaps. The first cell comes
    /// from an address whose low bits are R, or the second cell repeats the first. Only the first
    /// fetch of the instruction that starts `now` counts. Gives the time to be asked again.
    #[cold]
    pub fn snow(&mut self, now: u32, r: u8) -> u32 {
        const LAST_FETCH_TICK: u32 = 3;
        self.ula.carry_attributes_down();
        match self.reading(now + LAST_FETCH_TICK) {
            Some((y, column, 0)) => {
                let disturbed =
                    |offset: usize| self.memory.screen()[offset & !0x7F | usize::from(r & 0x7F)];
                self.ula.lines[y].bitmap[column] = disturbed(bitmap_offset(y));
                self.ula.lines[y].attributes[column] = disturbed(attribute_offset(y));
            }
            Some((y, column, 2)) => {
                let line = &mut self.ula.lines[y];
                line.bitmap[column + 1] = line.bitmap[column];
                line.attributes[column + 1] = line.attributes[column];
            }
            _ => {}
        }
        now + 1
    }

    /// Lists what the beam read in the frame that is ending.
    pub fn trace_fetches(&self, fetches: &mut Vec<Fetch>) {
        // A write that starts just before a cell's paper time ends this long after it.
        const WRITE_END_TICKS: i32 = 2;
        const SECOND_CELL_TICKS: Ticks = 2;
        let origin = self.frame_start + Ticks::from(M::FRAME.first_wait + self.lateness);
        let pair = |y: usize, column: usize, end: usize, screen: usize| {
            let fetch = |plane, offset: usize| Fetch {
                time: origin
                    + (fetch_time::<M>(y, column) + WRITE_END_TICKS) as Ticks
                    + column as Ticks % 2 * SECOND_CELL_TICKS,
                pair_ticks: PAIR_TICKS as u8,
                offset: (screen + offset + column) as u32,
                length: (end - column) as u16,
                x: (PAPER.x + column * 8) as i16,
                y: (PAPER.y + y) as i16,
                plane,
            };
            [fetch(Plane::Bitmap, bitmap_offset(y)), fetch(Plane::Attribute, attribute_offset(y))]
        };
        let mut screens = self.ula.screens.as_slice();
        if let &[(_, screen)] = screens {
            return fetches.extend((0..LINES).flat_map(|y| pair(y, 0, COLUMNS, screen)));
        }
        for y in 0..LINES {
            let mut column = 0;
            while let [(_, screen), later @ ..] = screens
                && column < COLUMNS
            {
                let end = later.first().map_or(COLUMNS, |&(time, _)| first_flipped::<M>(y, time));
                // A fetch is timed from the start of a pair, so a second cell is listed by itself.
                if column % 2 == 1 && end > column {
                    fetches.extend(pair(y, column, column + 1, *screen));
                    column += 1;
                }
                if end > column {
                    fetches.extend(pair(y, column, end, *screen));
                }
                column = column.max(end);
                if end < COLUMNS {
                    screens = later;
                }
            }
        }
    }
}
