//! How long the video circuits can be left alone while the CPU runs on.

use super::circuits::Video;
use crate::chips::crtc::{Rows, WORDS_PER_PAGE, words_to_page};

/// The address's low bits count through this many characters, and its next choose no memory.
const WORDS_PER_LAP: u16 = 0x400;

/// Promises that hold until the CRTC is written. Times are microseconds, and never too late.
#[derive(Clone, Copy, Debug)]
pub struct Forecast {
    vertical_event: u64,
    /// What is fetched before then.
    paper: Paper,
    line_start: u64,
    line_length: u32,
}

#[derive(Clone, Copy, Debug)]
enum Paper {
    None,
    Rows(Rows),
    /// Any order at all, but the address only ever counts on from one of these, a word a microsecond.
    Onward {
        addresses: [u16; 3],
        now: u64,
    },
}

/// How far an address must count, at least, to reach any of these bytes.
#[inline]
fn words_between(address: u16, offset: u16, bytes: u16) -> u32 {
    let words_ahead = (offset / 2).wrapping_sub(address) % WORDS_PER_LAP;
    if address / WORDS_PER_PAGE != offset >> 14 {
        words_to_page(address, offset >> 14)
    } else if words_ahead + bytes / 2 > WORDS_PER_LAP {
        0
    } else {
        words_ahead.into()
    }
}

impl Forecast {
    /// The first moment at which any of these bytes could be fetched. They are whole characters
    /// within one 2K.
    #[inline]
    pub fn first_fetch(&self, offset: u16, bytes: u16) -> u64 {
        let Rows { address, width, height, scanline, count } = match self.paper {
            Paper::None => return self.vertical_event,
            Paper::Rows(rows) => rows,
            Paper::Onward { addresses, now } => {
                let times =
                    addresses.map(|address| now + u64::from(words_between(address, offset, bytes)));
                return times.into_iter().fold(self.vertical_event, u64::min);
            }
        };
        let page_of = |words: u32| (u32::from(address) + words) / u32::from(WORDS_PER_PAGE);
        let pages_ahead = u32::from(offset >> 14).wrapping_sub(page_of(0)) % 4;
        if page_of(0) + pages_ahead > page_of(count * u32::from(width) - 1) {
            return self.vertical_event;
        }
        let words_ahead = (offset / 2).wrapping_sub(address) % WORDS_PER_LAP;
        let holds_row_start = words_ahead + bytes / 2 > WORDS_PER_LAP;
        let rows_ahead = if holds_row_start { 0 } else { u32::from(words_ahead / width) };
        let line_in_row = u32::from(offset >> 11 & 7);
        let in_later_row = rows_ahead.max(1) * height + line_in_row - scanline;
        let lines_ahead = match rows_ahead {
            0 => in_later_row.min(line_in_row.wrapping_sub(scanline) & 7),
            _ if rows_ahead < count => in_later_row,
            _ => return self.vertical_event,
        };
        (self.line_start + u64::from(lines_ahead * self.line_length)).min(self.vertical_event)
    }
}

impl Video {
    /// The first moment at which VSYNC could change, or the CRTC or the monitor start a frame.
    #[inline]
    pub fn next_vertical_event(&self) -> u64 {
        let time_out = self.monitor.earliest_time_out().max(self.now + 1);
        time_out.min(self.now + u64::from(self.crtc.time_to_vertical_event()))
    }

    #[inline]
    pub fn forecast(&self) -> Forecast {
        let crtc = &self.crtc;
        let onward = || Paper::Onward { addresses: crtc.addresses_held(), now: self.now };
        Forecast {
            vertical_event: self.next_vertical_event(),
            paper: match crtc.may_show_paper() {
                true => crtc.rows().map_or_else(onward, Paper::Rows),
                false => Paper::None,
            },
            line_start: self.now.saturating_sub(crtc.counters.column.into()),
            line_length: crtc.registers.line_length(),
        }
    }

    /// The first microsecond in which the gate array could ask for another interrupt, if VSYNC
    /// does not rise before.
    #[inline]
    pub fn earliest_interrupt(&self) -> u64 {
        self.earliest_hsync_end(self.gate_array.hsyncs_to_interrupt())
    }

    /// The first microsecond in which this many more HSYNCs could have ended.
    #[inline]
    pub fn earliest_hsync_end(&self, count: u32) -> u64 {
        self.now + u64::from(self.crtc.time_to_hsync_ends(count))
    }
}
