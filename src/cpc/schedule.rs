//! What the board knows of the video circuits' future, so that it can leave them alone.

use super::memory::PAGE_BYTES;
use super::video::Forecast;
use crate::common::Ticks;

/// INT falls in the middle of its microsecond, and an instruction samples it a T-state before its
/// end (27.7.2).
pub const INTERRUPT_SEEN_TICKS: Ticks = 3;

/// How far the CPU can run before the video circuits need attention, in T-states of the frame.
#[derive(Clone)]
pub struct Schedule {
    /// It is made when a write first needs it.
    pub forecast: Option<Forecast>,
    /// In microseconds since power-on.
    pub vertical_event: u64,
    /// When an interrupt, VSYNC or the frame's end could come.
    pub next_event: u32,
    /// For each block of memory: a write before this is sure to be ahead of the beam. Each is
    /// worked out when a write first needs it.
    pub safe_until: [u32; BLOCKS],
    /// The 16K pages that have any such time.
    pub asked_pages: [bool; VIDEO_PAGES],
}

pub const BLOCK_BYTES: usize = 0x100;
/// Enough for any place in memory, so that an index needs no check.
const BLOCKS: usize = 0x400;
const PAGE_BLOCKS: usize = PAGE_BYTES / BLOCK_BYTES;
const VIDEO_PAGES: usize = 4;
const NEVER_FETCHED: u32 = u32::MAX;

impl Default for Schedule {
    fn default() -> Self {
        let safe_until =
            std::array::from_fn(
                |block| if block < VIDEO_PAGES * PAGE_BLOCKS { 0 } else { NEVER_FETCHED },
            );
        Self {
            forecast: None,
            vertical_event: 0,
            next_event: 0,
            safe_until,
            asked_pages: [false; _],
        }
    }
}

impl Schedule {
    /// The beam will not read this page until the CRTC is written.
    pub fn hide_page(&mut self, page: u16) {
        self.safe_until.as_chunks_mut::<PAGE_BLOCKS>().0[usize::from(page)].fill(NEVER_FETCHED);
    }

    /// For when the CRTC has been written.
    pub fn forget_fetch_times(&mut self) {
        self.forget_pages(|_| true);
    }

    /// For when the frame's clock has gone back.
    pub fn begin_frame(&mut self) {
        self.forget_pages(|time| time != NEVER_FETCHED);
    }

    fn forget_pages(&mut self, is_stale: impl Fn(u32) -> bool) {
        let pages = self.safe_until.as_chunks_mut::<PAGE_BLOCKS>().0;
        for (times, is_asked) in pages.iter_mut().zip(&mut self.asked_pages) {
            if *is_asked && is_stale(times[0]) {
                (*times, *is_asked) = ([0; _], false);
            }
        }
    }
}
