//! What happens within a line, and what the 6845's pins show.

use super::state::{ADDRESS_MASK, Counters, Crtc};
use crate::common::CrtcType;

/// Which of a character's two bytes are paper: bit 0 for the first. The rest is border.
pub type Shown = u8;
pub const BOTH_BYTES: Shown = 0b11;
const FIRST_BYTE: Shown = 0b01;

/// How a CPC wires the address pins to its RAM (20.2).
#[inline(always)]
pub(super) fn offset_of(address: u16, scanline: u8) -> u16 {
    (address & 0x3000) << 2 | u16::from(scanline & 7) << 11 | (address & 0x3FF) << 1
}

impl Crtc {
    #[inline]
    pub fn hsync(&self) -> bool {
        self.counters.hsync.is_some()
    }

    #[inline]
    pub fn vsync(&self) -> bool {
        self.counters.vsync.is_some() && !self.frame.ghost_vsync
    }

    /// The PPI still sees type 0's longest VSYNC in the microsecond after it. Kevin Thacker's
    /// `cpctest` found so on a real machine, though Shaker counts a microsecond less.
    #[inline]
    pub fn vsync_lingers(&self) -> bool {
        self.frame.long_vsync_ended && self.counters.column == 0
    }

    /// The place in RAM of this character's first byte.
    #[inline]
    pub fn offset(&self) -> u16 {
        offset_of(self.address, self.addressed_scanline())
    }

    /// The display-enable pin during this character.
    #[inline]
    pub fn shown(&self) -> Shown {
        match self.skew() {
            0 => self.shown_undelayed(),
            1 => self.recently_shown & BOTH_BYTES,
            2 => self.recently_shown >> 2,
            _ => 0,
        }
    }

    #[inline]
    pub(super) fn skew(&self) -> u8 {
        if self.kind == CrtcType::Zero { self.registers.skew() } else { 0 }
    }

    /// Whether this line has paper at all (18.2).
    #[inline]
    fn line_has_paper(&self) -> bool {
        !self.past_last_row && (self.kind != CrtcType::One || self.registers.rows_shown() != 0)
    }

    #[inline]
    fn shown_undelayed(&self) -> Shown {
        let column = self.counters.column;
        if self.past_last_column
            || column == self.registers.columns_shown()
            || !self.line_has_paper()
        {
            return 0;
        }
        // The border flickers on for half a character at the end of a line that never met R1
        // (17.6.2), and all along a first line that R6 both starts and ends (18.3.2).
        let flickers = column == self.registers.last_column() || self.first_line_is_contested();
        if flickers && self.kind != CrtcType::One { FIRST_BYTE } else { BOTH_BYTES }
    }

    /// How many characters, from this one on, have the same pins and consecutive addresses.
    #[inline]
    pub fn span(&self) -> u32 {
        let Counters { column, hsync, .. } = self.counters;
        let registers = &self.registers;
        // To the start of the next character with this number.
        let until = |target: u8| u32::from(target.wrapping_sub(column).wrapping_sub(1)) + 1;
        let mut span = until(registers.last_column().wrapping_add(1)).min(until(0));
        span = span.min(match hsync {
            Some(count) => self.hsync_left(count),
            None => until(registers.hsync_column()),
        });
        if self.shown_undelayed() != 0 {
            span = span.min(until(registers.columns_shown()));
            span = span.min(until(registers.last_column())).min(self.words_to_wrap());
        }
        if self.frame.row_due {
            span = span.min(until(2));
        }
        if self.frame.half_line_vsync {
            span = span.min(until(registers.last_column() / 2));
        }
        if matches!(self.skew(), 1 | 2) { 1 } else { span }
    }

    /// Addresses wrap within 2K.
    #[inline]
    pub(super) fn words_to_wrap(&self) -> u32 {
        0x400 - u32::from(self.address & 0x3FF)
    }

    #[inline]
    pub(super) fn hsync_left(&self, count: u8) -> u32 {
        u32::from(self.registers.hsync_width().wrapping_sub(count + 1) & 0x0F) + 1
    }

    /// Moves on by `characters`, which is from 1 to [`Self::span`].
    #[inline]
    pub fn run(&mut self, characters: u32) {
        let shown = self.shown_undelayed();
        let before_last = if characters == 1 { self.recently_shown & BOTH_BYTES } else { shown };
        self.recently_shown = before_last << 2 | shown;

        let was_in_hsync = self.hsync();
        let line_ended = self.count_columns(characters);
        self.count_hsync(characters);
        if line_ended {
            self.start_line(was_in_hsync);
        }
        if self.counters.column == self.registers.last_column() / 2 {
            self.reach_half_line();
        }
    }

    /// Makes the comparisons of the characters that pass, and tells whether a line has ended.
    #[inline(always)]
    pub(super) fn count_columns(&mut self, characters: u32) -> bool {
        let first = self.counters.column;
        let distance = |column: u8| u32::from(column.wrapping_sub(first));
        if self.kind == CrtcType::Zero {
            for column in 0..3 {
                if distance(column) < characters {
                    self.decide_type_0_line(column);
                }
            }
        }
        let paper = distance(self.registers.columns_shown());
        if paper < characters {
            self.end_paper(self.address + paper as u16);
        }
        self.address = (self.address + characters as u16) & ADDRESS_MASK;
        let line_ends = distance(self.registers.last_column()) + 1 == characters;
        self.counters.column = if line_ends { 0 } else { first.wrapping_add(characters as u8) };
        line_ends
    }

    #[inline]
    fn count_hsync(&mut self, characters: u32) {
        let due = self.counters.column == self.registers.hsync_column();
        self.counters.hsync = match self.counters.hsync {
            None => (due && self.has_hsync()).then_some(0),
            Some(count) => {
                let count = (count + characters as u8) & 0x0F;
                // Only type 0 ends a pulse on the very character that would start one (15.3).
                let runs_on = due && self.kind != CrtcType::Zero;
                let ends = count == self.registers.hsync_width() && !runs_on;
                if ends {
                    self.end_hsync();
                }
                (!ends).then_some(count)
            }
        };
    }

    /// A width of 0 is 16 characters on type 2, and no pulse on the others (14.5).
    #[inline]
    pub(super) fn has_hsync(&self) -> bool {
        self.registers.hsync_width() != 0 || self.kind == CrtcType::Two
    }
}
