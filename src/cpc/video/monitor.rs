//! The monitor: two oscillators that run by themselves and are pulled into step by the syncs.
//!
//! Where the picture lies follows sections 14.3, 15.1 and 16.1 of the Compendium. How quickly the
//! oscillators lock, and within what range, is a plausible choice and not a measurement.
//!
//! Times are in microseconds, or in pixels of 1/16 us. A character's pixels carry the time of its
//! fetch, although the gate array sends them a microsecond later.

use std::hash::{Hash, Hasher};

use super::scanline::{HEIGHT, PIXELS_PER_CHARACTER, Scanline, Scanlines, dark_scanlines};
use crate::cpc::gate_array::{Look, RESYNC_HSYNCS};

pub const PIXELS_PER_MICROSECOND: u64 = PIXELS_PER_CHARACTER as u64;
pub const LINE_MICROSECONDS: u64 = 64;
const LINE_PIXELS: u64 = LINE_MICROSECONDS * PIXELS_PER_MICROSECOND;
/// From the middle of a sync pulse to the picture's left edge.
const SYNC_TO_PICTURE_PIXELS: u64 = 10 * PIXELS_PER_MICROSECOND;
/// Each pulse takes away this fraction of the phase error, within the limit.
const PULL_DIVISOR: u64 = 4;
const PULL_LIMIT_MICROSECONDS: u64 = 2;

pub const FIRST_VISIBLE_LINE: u16 = 36;
/// A VSYNC before this line is ignored, unless the last frame timed out.
const EARLIEST_VSYNC_LINE: u16 = 240;
const TIME_OUT_LINES: u16 = 352;
/// The lines that the beam takes to fly back, during which no VSYNC starts another frame.
const FLYBACK_LINES: u16 = 8;

#[derive(Clone, Debug)]
pub struct Monitor {
    /// When this line and the next reach the picture's left edge, in pixels.
    left: u64,
    next_left: u64,
    /// Lines since the frame's start.
    line: u16,
    timed_out: bool,
    /// Only a frame's first vertical sync sets the line, or a stream of them would never let it end.
    has_flown_back: bool,
    /// When a frame ended that nobody has taken yet.
    pub frame_end: Option<u64>,
    /// The frame in progress. Below the beam they hold whatever the painter gave back.
    pub scanlines: Scanlines,
}

impl Hash for Monitor {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Self { left, next_left, line, timed_out, has_flown_back, frame_end, scanlines } = self;
        (left, next_left, line, timed_out, has_flown_back, frame_end).hash(hasher);
        scanlines[..self.lines_swept()].hash(hasher);
    }
}

impl Default for Monitor {
    fn default() -> Self {
        Self {
            left: 0,
            next_left: LINE_PIXELS,
            line: 0,
            timed_out: true,
            has_flown_back: false,
            frame_end: None,
            scanlines: dark_scanlines(),
        }
    }
}

impl Monitor {
    /// Where the beam is in the picture at this pixel's time.
    #[inline]
    pub fn place(&self, pixel: u64) -> (i64, i64) {
        let y = i64::from(self.line) - i64::from(FIRST_VISIBLE_LINE);
        (pixel.wrapping_sub(self.left) as i64, y)
    }

    /// The line under the beam, if it is in the picture.
    #[inline]
    pub fn scanline(&mut self) -> Option<&mut Scanline> {
        self.scanlines.get_mut(usize::from(self.line.wrapping_sub(FIRST_VISIBLE_LINE)))
    }

    /// The current line's column that is fetched in microsecond `now`.
    #[inline]
    pub fn column(&self, now: u64) -> usize {
        (now - self.left / PIXELS_PER_MICROSECOND) as usize
    }

    /// The microsecond of the next line's first column.
    #[inline]
    pub fn next_line(&self) -> u64 {
        self.next_left / PIXELS_PER_MICROSECOND
    }

    #[inline(always)]
    pub fn start_line(&mut self, look: &Look) {
        self.left = self.next_left;
        self.next_left += LINE_PIXELS;
        self.line += 1;
        let shift = (self.left % PIXELS_PER_MICROSECOND) as u8;
        if let Some(scanline) = self.scanline() {
            scanline.clear(look, shift);
        } else if self.line == TIME_OUT_LINES {
            self.end_frame(self.left / PIXELS_PER_MICROSECOND, true);
        }
    }

    /// Starts several lines in turn, none of which times out. `next_paper` gives each one's characters.
    #[inline(always)]
    pub fn start_lines<'a>(
        &mut self,
        count: u32,
        look: &Look,
        column: usize,
        mut next_paper: impl FnMut() -> &'a [u8],
    ) {
        let first = usize::from(self.line + 1).wrapping_sub(FIRST_VISIBLE_LINE.into());
        self.next_left += u64::from(count) * LINE_PIXELS;
        (self.left, self.line) = (self.next_left - LINE_PIXELS, self.line + count as u16);
        let shift = (self.left % PIXELS_PER_MICROSECOND) as u8;
        for place in 0..count as usize {
            let paper = next_paper();
            if let Some(scanline) = self.scanlines.get_mut(first.wrapping_add(place)) {
                scanline.start(look, shift, column, paper);
            }
        }
    }

    /// Whether a pulse that is centred on this pixel is just where this line expects it.
    #[inline(always)]
    pub fn is_in_step(&self, centre: u64) -> bool {
        self.next_left == centre + SYNC_TO_PICTURE_PIXELS
            && self.next_left == self.left + LINE_PIXELS
    }

    #[inline(always)]
    pub fn lines_to_time_out(&self) -> u32 {
        (TIME_OUT_LINES - self.line).into()
    }

    /// A horizontal sync pulse that is centred on this pixel has ended in microsecond `now`.
    #[inline]
    pub fn pull(&mut self, centre: u64, now: u64) {
        let lateness = (centre + SYNC_TO_PICTURE_PIXELS).wrapping_sub(self.next_left) % LINE_PIXELS;
        if lateness == 0 {
            return;
        }
        let pulled = if lateness < LINE_PIXELS / 2 {
            self.next_left + lateness.div_ceil(PULL_DIVISOR)
        } else {
            self.next_left - (LINE_PIXELS - lateness).div_ceil(PULL_DIVISOR)
        };
        let (unpulled, limit) =
            (self.left + LINE_PIXELS, PULL_LIMIT_MICROSECONDS * PIXELS_PER_MICROSECOND);
        let soonest = (now + 1) * PIXELS_PER_MICROSECOND;
        self.next_left = pulled.clamp(unpulled - limit, unpulled + limit).max(soonest);
    }

    /// The CRTC's VSYNC has risen.
    pub fn start_vsync(&mut self, now: u64) {
        if self.line >= if self.timed_out { FLYBACK_LINES } else { EARLIEST_VSYNC_LINE } {
            self.end_frame(now, false);
        }
    }

    /// The gate array starts the monitor's own vertical sync at the end of an HSYNC, so it is the
    /// line that starts nearest to that which has a fixed number.
    pub fn start_flyback(&mut self, now: u64) {
        if self.line < FLYBACK_LINES && !std::mem::replace(&mut self.has_flown_back, true) {
            let next_is_nearer = self.next_line() - now < LINE_MICROSECONDS / 2;
            self.line = u16::from(RESYNC_HSYNCS) - u16::from(next_is_nearer);
        }
    }

    /// How many of the picture's lines the beam has begun.
    pub fn lines_swept(&self) -> usize {
        usize::from((self.line + 1).saturating_sub(FIRST_VISIBLE_LINE)).min(HEIGHT)
    }

    #[cold]
    fn end_frame(&mut self, now: u64, timed_out: bool) {
        let swept = self.lines_swept();
        self.scanlines.iter_mut().skip(swept).for_each(|line| line.clear(&Look::DARK, 0));
        (self.line, self.timed_out, self.frame_end) = (0, timed_out, Some(now));
        self.has_flown_back = false;
    }

    /// The frame cannot time out before this microsecond.
    #[inline]
    pub fn earliest_time_out(&self) -> u64 {
        let shortest_line = LINE_MICROSECONDS - PULL_LIMIT_MICROSECONDS;
        let lines = u64::from(self.lines_to_time_out());
        self.left / PIXELS_PER_MICROSECOND + lines * shortest_line
    }

    /// Takes on the oscillators of a monitor that is `lead` microseconds ahead, and its picture.
    pub fn follow(&mut self, other: Self, lead: u64) {
        *self = other;
        self.left -= lead * PIXELS_PER_MICROSECOND;
        self.next_left -= lead * PIXELS_PER_MICROSECOND;
        self.frame_end = None;
    }
}
