//! How long the video circuits can be left alone while the CPU runs on.

use super::Video;
use crate::cpc::crtc::Rows;

const WORDS_PER_PAGE: u32 = 0x1000;

/// Promises that hold until the CRTC is written. Times are microseconds, and never too late.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// The first moment at which VSYNC could change, or the CRTC or the monitor start a frame.
    pub vertical_event: u64,
    /// A bit for each 16K page in which there could be a fetch before `vertical_event`.
    pub pages: u8,
    /// The order of those fetches, if it is known.
    rows: Option<Rows>,
    line_start: u64,
    line_length: u32,
}

impl Forecast {
    /// The first moment at which the byte at `offset` could be fetched.
    #[inline]
    pub fn first_fetch(&self, offset: u16) -> u64 {
        if self.pages >> (offset >> 14) & 1 == 0 {
            return self.vertical_event;
        }
        let Some(Rows { address, width, height, scanline }) = self.rows else { return 0 };
        let rows_ahead = u32::from(((offset >> 1).wrapping_sub(address) & 0x3FF) / width);
        let line_in_row = u32::from(offset >> 11 & 7);
        let lines_ahead = match rows_ahead {
            0 => line_in_row.wrapping_sub(scanline) & 7,
            _ => rows_ahead * height + line_in_row - scanline,
        };
        (self.line_start + u64::from(lines_ahead * self.line_length)).min(self.vertical_event)
    }
}

impl Video {
    pub fn forecast(&self) -> Forecast {
        let crtc = &self.crtc;
        let wait = crtc.time_to_vertical_event();
        let time_out = self.monitor.earliest_time_out().max(self.now + 1);
        let rows = crtc.rows();
        let pages = match rows {
            _ if !crtc.may_show_paper() => 0,
            Some(Rows { address, width, .. }) => {
                let registers = &crtc.registers;
                let rows_left = registers.rows_shown().wrapping_sub(crtc.counters.row + 1) & 0x7F;
                let words = (u32::from(rows_left) + 1) * u32::from(width);
                let page = |words: u32| (u32::from(address) + words) / WORDS_PER_PAGE;
                (page(0)..=page(words - 1)).fold(0, |pages, page| pages | 1 << (page % 4))
            }
            None => 0b1111,
        };
        Forecast {
            vertical_event: time_out.min(self.now + u64::from(wait)),
            pages,
            rows,
            line_start: self.now.saturating_sub(crtc.counters.column.into()),
            line_length: crtc.registers.line_length(),
        }
    }

    /// The first microsecond in which the gate array could ask for another interrupt, if VSYNC
    /// does not rise before.
    pub fn earliest_interrupt(&self) -> u64 {
        self.now + u64::from(self.crtc.time_to_hsync_ends(self.gate_array.hsyncs_to_interrupt()))
    }
}
