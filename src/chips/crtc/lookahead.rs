//! What the 6845 is sure to do, or not to do, for as long as nobody writes to it.
//!
//! Times are microseconds from the start of the current character, and are never too late.

use super::horizontal::offset_of;
use super::state::{ADDRESS_MASK, Counters, Crtc};
use crate::common::CrtcType;

pub const WORDS_PER_PAGE: u16 = 0x1000;

/// How far an address must count to reach the start of this 16K of RAM.
#[inline]
pub fn words_to_page(address: u16, page: u16) -> u32 {
    ((page * WORDS_PER_PAGE).wrapping_sub(address) & ADDRESS_MASK).into()
}

/// The shape of a line that has paper, then border, and one whole HSYNC.
#[derive(Clone, Copy, Debug)]
pub struct PlainLine {
    pub length: u32,
    pub paper: u32,
    pub hsync_start: u32,
    pub hsync_end: u32,
}

/// Paper that is being fetched in order, a row after another.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rows {
    /// The address of this row's first character.
    pub address: u16,
    /// Characters in a row. It is never 0.
    pub width: u16,
    /// Lines in a row.
    pub height: u32,
    pub scanline: u32,
    /// Rows until the border, this one included.
    pub count: u32,
}

impl Crtc {
    /// The shape of every line that starts outside HSYNC, if the registers make it a plain one.
    #[inline]
    pub fn plain_line(&self) -> Option<PlainLine> {
        let registers = &self.registers;
        let hsync_start = u32::from(registers.hsync_column());
        let line = PlainLine {
            length: registers.line_length(),
            paper: registers.columns_shown().into(),
            hsync_start,
            hsync_end: hsync_start + u32::from(registers.hsync_width()),
        };
        let in_order = line.paper + 2 <= line.length
            && line.paper.max(2) <= line.hsync_start
            && line.hsync_start < line.hsync_end
            && line.hsync_end <= line.length;
        let undisturbed = self.skew() == 0 && registers.rows_shown() != 0;
        (in_order && undisturbed && !registers.interlaced_sync()).then_some(line)
    }

    /// Whether a plain line starts now.
    #[inline]
    pub fn is_at_line_start(&self) -> bool {
        let Counters { column, hsync, .. } = self.counters;
        column == 0 && hsync.is_none() && !self.past_last_column && !self.frame.half_line_vsync
    }

    /// Whether the plain line that starts now has paper, and that paper does not wrap in memory.
    #[inline]
    pub fn plain_paper(&self, line: &PlainLine) -> Option<bool> {
        let has_paper = !self.past_last_row && line.paper > 0;
        (!has_paper || line.paper <= self.words_to_wrap()).then_some(has_paper)
    }

    /// How many plain lines, from the one that starts now, differ only in where their paper lies.
    /// Only the last may end with an event.
    #[inline]
    pub fn lines_alike(&self, paper: u32) -> u32 {
        let Counters { row, scanline, vsync, .. } = self.counters;
        let registers = &self.registers;
        if !self.counts_plainly() || self.address != self.next_line_address() {
            return 1;
        }
        let rows_before = |event: u8| event.wrapping_sub(row + 1) & 0x7F;
        let rows = rows_before(registers.rows_shown())
            .min(rows_before(registers.vsync_row()))
            .min(rows_before(registers.last_row() + 1))
            .min(rows_before(0));
        let mut rows = if self.frame.parity_hides_row_end { 0 } else { u32::from(rows) };
        if (rows + 1) * paper > self.words_to_wrap() {
            rows = self.words_to_wrap() / paper - 1;
        }
        let lines = (rows + 1) * self.row_height() - u32::from(scanline);
        vsync.map_or(lines, |count| lines.min(self.vsync_lines_left(count)))
    }

    /// Where in RAM the paper of each of those lines starts.
    #[inline(always)]
    pub fn line_offsets(&self) -> impl FnMut() -> u16 + use<> {
        let (mut address, mut scanline) = (self.address, self.addressed_scanline());
        let (width, last) = (self.registers.columns_shown(), self.registers.last_scanline());
        move || {
            let offset = offset_of(address, scanline);
            (address, scanline) = match scanline == last {
                true => (address + u16::from(width), 0),
                false => (address, scanline + 1),
            };
            offset
        }
    }

    /// Runs this many of the lines that are alike.
    #[inline(always)]
    pub fn run_plain_lines(&mut self, line: &PlainLine, lines: u32) {
        if lines > 1 {
            self.skip_lines(lines - 1);
        }
        self.recently_shown = 0;
        self.count_columns(line.length);
        self.end_hsync();
        self.start_line(line.hsync_end == line.length);
    }

    /// The time to the next line's start.
    #[inline]
    pub fn line_left(&self) -> u32 {
        u32::from(self.registers.last_column().wrapping_sub(self.counters.column)) + 1
    }

    /// How long it will be at least until `count` more HSYNCs have ended.
    #[inline]
    pub fn time_to_hsync_ends(&self, count: u32) -> u32 {
        let Counters { column, hsync, .. } = self.counters;
        let registers = &self.registers;
        let starts = count - u32::from(hsync.is_some());
        if let (0, Some(counted)) = (starts, hsync) {
            return self.hsync_left(counted);
        }
        let start = registers.hsync_column();
        let in_this_line = u32::from(start.wrapping_sub(column));
        let first_start = if (1..self.line_left()).contains(&in_this_line) {
            in_this_line
        } else if start <= registers.last_column() && self.has_hsync() {
            self.line_left() + u32::from(start)
        } else {
            return u32::MAX;
        };
        first_start + (starts - 1) * registers.line_length() + self.hsync_left(0)
    }

    /// How long it will be at least until VSYNC changes or a frame starts.
    #[inline]
    pub fn time_to_vertical_event(&self) -> u32 {
        let Counters { row, scanline, vsync, .. } = self.counters;
        let registers = &self.registers;
        if self.frame.half_line_vsync || self.vsync_lingers() {
            return 1;
        }
        let vsync_waits = row == registers.vsync_row() && !self.frame.vsync_spent;
        let block_lifts = row != registers.vsync_row() && self.frame.vsync_spent;
        if vsync_waits || block_lifts || !self.counts_plainly() {
            return self.line_left();
        }
        let rows_to_vsync = registers.vsync_row().wrapping_sub(row + 1) & 0x7F;
        let rows_to_frame = registers.last_row().wrapping_sub(row) & 0x7F;
        let rows = u32::from(rows_to_vsync.min(rows_to_frame));
        let last_scanline = u32::from(registers.last_scanline());
        let lines = last_scanline - u32::from(scanline) + rows * (last_scanline + 1);
        let lines = vsync.map_or(lines, |count| lines.min(self.vsync_lines_left(count) - 1));
        self.line_left() + lines * registers.line_length()
    }

    /// Whether C9 and C4 will count as the data sheet says until the frame's last line.
    #[inline]
    fn counts_plainly(&self) -> bool {
        let (frame, registers) = (&self.frame, &self.registers);
        let special_line = frame.last_line || frame.extra_line || frame.row_due;
        let interlaced = frame.interlaced_line || registers.interlaced_video();
        !(special_line || interlaced)
            && self.counters.adjustment.is_none()
            && self.counters.scanline <= registers.last_scanline()
            && self.counters.column <= registers.last_column()
            && registers.last_column() >= 2
    }

    /// Whether there can be any paper before the next vertical event.
    #[inline]
    pub fn may_show_paper(&self) -> bool {
        !self.past_last_row || self.recently_shown != 0
    }

    /// Whether there can ever be paper in this 16K of RAM.
    #[inline]
    pub fn may_ever_show(&self, page: u16) -> bool {
        let (registers, row) = (&self.registers, self.counters.row);
        let rows_shown = registers.rows_shown();
        let is_bounded = self.plain_line().is_some()
            && self.counts_plainly()
            && row.max(rows_shown) <= registers.last_row()
            && (self.past_last_row || row < rows_shown);
        // This line may have missed R1, if that has just been written.
        let words =
            u32::from(registers.columns_shown()) * (u32::from(rows_shown) + 1) + self.line_left();
        let reaches = |address: u16| {
            address / WORDS_PER_PAGE == page || words_to_page(address, page) <= words
        };
        !is_bounded || self.addresses_held().into_iter().any(reaches)
    }

    /// Every address from which it could go on counting.
    #[inline]
    pub fn addresses_held(&self) -> [u16; 3] {
        [self.address, self.row_address, self.registers.start_address()]
    }

    /// How paper will be fetched until the next vertical event, if it is row by row.
    #[inline]
    pub fn rows(&self) -> Option<Rows> {
        let Counters { column, scanline, row, .. } = self.counters;
        let registers = &self.registers;
        let width = u16::from(registers.columns_shown());
        let address = self.address.wrapping_sub(column.into()) & ADDRESS_MASK;
        let row_is_noted = self.is_last_scanline() && column > registers.columns_shown();
        let expected = if row_is_noted { (address + width) & ADDRESS_MASK } else { address };
        // Type 1 also takes R12 and R13 when C4 overflows to 0.
        let overflows = self.kind == CrtcType::One && row > registers.last_row();
        let reloads = overflows || self.frame.parity_hides_row_end;
        let in_order = self.counts_plainly()
            && (1..=registers.last_column().into()).contains(&width)
            && self.next_line_address() == expected
            && (self.past_last_column || column <= registers.columns_shown())
            && self.skew() == 0
            && !reloads;
        let height = self.row_height();
        let count = u32::from(registers.rows_shown().wrapping_sub(row + 1) & 0x7F) + 1;
        in_order.then_some(Rows { address, width, height, scanline: scanline.into(), count })
    }
}
