//! How the 6845 counts lines and rows. Each type's own ways are in its file.

use super::state::{ADDRESS_MASK, Counters, Crtc};
use crate::common::CrtcType;

impl Crtc {
    /// C9 = R9, as this type compares them (19.8).
    #[inline]
    pub(super) fn is_last_scanline(&self) -> bool {
        let (scanline, last) = (self.counters.scanline, self.registers.last_scanline());
        let interlaced = self.registers.interlaced_video();
        match self.kind {
            _ if !interlaced && !self.frame.interlaced_line => scanline == last,
            CrtcType::Zero => {
                let parity = if interlaced { (last ^ self.type_0_parity()) & 1 } else { 0 };
                self.addressed_scanline() == (last + parity) & 0x1F
            }
            CrtcType::One if interlaced => (scanline + (!last & 1)) & 0x1E == last & 0x1E,
            CrtcType::One | CrtcType::Two => scanline == last,
        }
    }

    #[inline]
    pub(super) fn is_last_line(&self) -> bool {
        self.counters.row == self.registers.last_row() && self.is_last_scanline()
    }

    /// The row-address pins.
    #[inline]
    pub(super) fn addressed_scanline(&self) -> u8 {
        let scanline = self.counters.scanline;
        match self.kind {
            _ if !self.frame.interlaced_line => scanline,
            CrtcType::Zero => (scanline << 1 | self.type_0_parity()) & 0x1F,
            CrtcType::One => scanline,
            CrtcType::Two => {
                let half_row = self.registers.last_scanline() / 2 + 1;
                (scanline % half_row) << 1 | u8::from(self.frame.odd)
            }
        }
    }

    #[inline]
    pub(super) fn first_line_is_contested(&self) -> bool {
        self.registers.rows_shown() == 0 && self.is_first_line()
    }

    #[inline]
    pub(super) fn is_first_line(&self) -> bool {
        self.counters.row == 0 && self.counters.scanline == 0
    }

    /// C0 = R1, at `address`: the border starts, and the row's last line notes the next row's start.
    #[inline]
    pub(super) fn end_paper(&mut self, address: u16) {
        self.past_last_column = true;
        self.past_last_row |= self.kind != CrtcType::One && self.first_line_is_contested();
        let row_ends = match self.kind {
            CrtcType::Zero => self.is_last_scanline(),
            CrtcType::One => self.type_1_sees_row_end(),
            // It has no other way to take R12 and R13 (17.4.3).
            CrtcType::Two if self.frame.extra_line || self.type_2_counted_out() => {
                self.row_address = self.registers.start_address();
                return;
            }
            CrtcType::Two => {
                let half_way = self.counters.scanline == self.registers.last_scanline() / 2;
                self.is_last_scanline() || self.frame.interlaced_line && half_way
            }
        };
        if row_ends {
            self.row_address = address & ADDRESS_MASK;
            self.frame.reloads_start = false;
        }
    }

    /// C0 has gone back to 0.
    #[inline(always)]
    pub(super) fn start_line(&mut self, was_in_hsync: bool) {
        let row = self.counters.row;
        let decisions = std::mem::take(&mut self.frame.decisions);
        let frozen = self.kind == CrtcType::Zero && decisions == 1;
        let frame_ends = match self.kind {
            CrtcType::Zero if frozen => self.stall_type_0_line(),
            CrtcType::Zero => self.count_type_0_line(decisions),
            CrtcType::One => self.count_type_1_line(),
            CrtcType::Two => self.count_type_2_line(),
        };
        self.frame.frozen = frozen;
        if frame_ends {
            self.start_frame();
        }
        self.frame.interlaced_line = self.registers.interlaced_video();
        if self.kind != CrtcType::One || row != self.counters.row {
            self.compare_rows_shown();
        }
        self.begin_paper();
        if self.kind == CrtcType::Two {
            self.find_type_2_last_line();
        }
        self.frame.long_vsync_ended = false;
        if !frozen {
            self.count_vsync();
        }
        self.frame.vsync_spent &= row == self.counters.row;
        let allowed = self.kind != CrtcType::Zero || decisions == 3;
        self.compare_vsync_row(allowed, was_in_hsync, 0);
    }

    #[inline]
    fn begin_paper(&mut self) {
        // Type 2 does not lift the border during HSYNC (15.5).
        self.past_last_column &= self.kind == CrtcType::Two && self.hsync();
        if self.kind == CrtcType::One {
            let Counters { row, adjustment, .. } = self.counters;
            let adjusting_first_row = adjustment.is_some() && self.frame.adjusts_first_row;
            self.frame.reloads_start |= row == 0 || row == 1 && adjusting_first_row;
            self.frame.began_past_last_row = self.past_last_row;
        }
        self.address = self.next_line_address();
    }

    #[inline]
    pub(super) fn next_line_address(&self) -> u16 {
        if self.frame.reloads_start { self.registers.start_address() } else { self.row_address }
    }

    #[inline]
    pub(super) fn count_scanline(&mut self) {
        let Counters { scanline, row, .. } = self.counters;
        let row_ends = self.is_last_scanline();
        let row_counts = std::mem::take(&mut self.frame.row_due) || row_ends;
        self.counters.row = (row + u8::from(row_counts)) & 0x7F;
        self.counters.scanline = if row_ends { 0 } else { (scanline + 1) & 0x1F };
    }

    pub(super) fn adds_line(&mut self, regardless: bool) -> bool {
        let even = if self.kind == CrtcType::One { !self.frame.odd } else { self.frame.next_odd };
        self.frame.extra_line = regardless || even && self.registers.interlaced_sync();
        self.frame.extra_line
    }

    #[inline]
    pub(super) fn row_height(&self) -> u32 {
        u32::from(self.registers.last_scanline()) + 1
    }

    /// Passes over whole lines on which the chip only counts.
    #[inline(always)]
    pub(super) fn skip_lines(&mut self, lines: u32) {
        let (scanlines, height) = (u32::from(self.counters.scanline) + lines, self.row_height());
        let rows = (scanlines / height) as u8;
        self.counters.scanline = (scanlines % height) as u8;
        self.counters.vsync =
            self.counters.vsync.map(|count| count.wrapping_add(lines as u8) & 0x0F);
        if rows > 0 {
            let words = u16::from(rows) * u16::from(self.registers.columns_shown());
            self.counters.row += rows;
            self.address = (self.address + words) & ADDRESS_MASK;
            (self.row_address, self.frame.reloads_start) = (self.address, false);
            self.frame.odd_scanlines ^=
                self.kind == CrtcType::One && u32::from(rows) & height & 1 != 0;
        }
        if self.kind == CrtcType::Two {
            self.frame.was_last_line = false;
            self.find_type_2_last_line();
        }
    }

    fn start_frame(&mut self) {
        self.rewind_rows();
        self.counters.adjustment = None;
        (self.frame.last_line, self.frame.extra_line, self.frame.row_due) = (false, false, false);
        if self.kind == CrtcType::Zero {
            self.row_address = self.registers.start_address();
        }
    }

    pub(super) fn rewind_rows(&mut self) {
        let type_1 = self.kind == CrtcType::One;
        self.frame.odd = if type_1 { !self.frame.odd } else { self.frame.next_odd };
        self.frame.odd_scanlines = self.frame.odd;
        self.frame.parity_hides_row_end = false;
        self.past_last_row = false;
        self.counters.row = 0;
        self.counters.scanline =
            u8::from(type_1 && self.frame.odd && self.registers.interlaced_video());
    }

    /// C4 = R6 brings the border until the next frame (18.2).
    #[inline]
    pub(super) fn compare_rows_shown(&mut self) {
        if self.counters.row == self.registers.rows_shown() {
            self.past_last_row |= self.kind == CrtcType::One || !self.is_first_line();
            self.frame.next_odd = !self.frame.odd;
        }
    }

    /// R4 or R9 has been written.
    pub(super) fn height_changed(&mut self, row_was_ending: bool, is_r4: bool) {
        let column = self.counters.column;
        match self.kind {
            // C4's fate was read a moment before C9's (10.3.1.2).
            CrtcType::Zero if column == self.registers.last_column() && column >= 2 => {
                self.frame.row_due = row_was_ending && !is_r4;
            }
            CrtcType::Two if column == 0 && is_r4 => self.find_type_2_last_line(),
            CrtcType::Two if !self.frame.last_line_locked && !self.hsync() => {
                self.frame.last_line |= self.is_last_line();
            }
            _ => {}
        }
    }

    /// Sets the flip-flops as an undisturbed frame would have left them.
    pub(super) fn resume_frame(&mut self) {
        let Counters { column, row, scanline, vsync, .. } = self.counters;
        self.frame.last_line = self.is_last_line();
        self.frame.reloads_start = self.kind == CrtcType::One && row == 0;
        self.frame.vsync_spent =
            row == self.registers.vsync_row() && (vsync.is_some() || scanline > 0);
        if self.kind == CrtcType::Zero {
            (0..column.min(3)).for_each(|column| self.decide_type_0_line(column));
        }
    }
}
