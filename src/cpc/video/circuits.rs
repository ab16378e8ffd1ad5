//! Runs the video circuits in spans, from one change on a pin to the next.
//!
//! Time here is in microseconds. Every character before `now` has been fetched, so a write to RAM
//! during a microsecond is seen by that microsecond's own character (Compendium 8).

use std::collections::VecDeque;

use super::monitor::{Monitor, PIXELS_PER_MICROSECOND};
use super::scanline::{HEIGHT, Scanline};
use crate::chips::crtc::{Arrival, Crtc, Shown};
use crate::common::{CrtcType, Fetch, Plane, Ticks};
use crate::cpc::gate_array::{Edit, GateArray, RESYNC_HSYNCS};

pub const TICKS_PER_MICROSECOND: Ticks = 4;
/// A memory write ends this far into its microsecond.
const WRITE_END_TICKS: Ticks = 3;

/// The gate array passes on the part of HSYNC between these times as the monitor's pulse, and
/// takes a new mode as that ends (9.3, 14.3).
pub const PULSE_START_MICROSECONDS: u64 = 2;
pub const PULSE_END_MICROSECONDS: u64 = 6;

/// Pixels leave a microsecond after their fetch, so what happens in a microsecond shows within the
/// character before: a new colour from its second byte, and a sync a little sooner (9.2, 14.6).
const WRITE_LEAD_PIXELS: u64 = 8;
const SYNC_LEAD_PIXELS: u64 = 12;

/// In pixels.
#[inline(always)]
pub fn pulse_centre(start: u64, end: u64) -> u64 {
    (start + end) * PIXELS_PER_MICROSECOND / 2
}

/// The 64K that the gate array can see.
pub type VideoRam = [u8; 0x10000];

/// What the video circuits read, and who is told.
pub struct Feed<'a> {
    pub ram: &'a VideoRam,
    pub fetches: Option<&'a mut Vec<Fetch>>,
    /// Whether plain lines may be run whole. It makes no difference but to speed.
    pub shortcuts: bool,
}

#[derive(Clone, Debug, Hash)]
pub struct Video {
    pub crtc: Crtc,
    pub gate_array: GateArray,
    pub(super) monitor: Monitor,
    pub(super) now: u64,
    /// When HSYNC rose, until the monitor's pulse has ended.
    pub(super) hsync_start: Option<u64>,
    /// A new colour changes no timing, so it can wait here until the beam is next caught up.
    pub(super) inkings: VecDeque<Inking>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Inking {
    pub time: u64,
    pen: u8,
    colour: u8,
}

impl Video {
    pub fn new(kind: CrtcType) -> Self {
        Self {
            crtc: Crtc::new(kind),
            gate_array: GateArray::default(),
            monitor: Monitor::default(),
            now: 0,
            hsync_start: None,
            inkings: VecDeque::new(),
        }
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// For a copy that is only kept. It cannot run until they are restored.
    pub fn drop_unswept_lines(&mut self) {
        self.monitor.scanlines = self.monitor.scanlines[..self.monitor.lines_swept()].to_vec();
    }

    pub fn restore_unswept_lines(&mut self) {
        self.monitor.scanlines.resize(HEIGHT, Scanline::DARK);
    }

    /// When the frame ended, if it has since the last call.
    pub fn take_frame_end(&mut self) -> Option<u64> {
        self.monitor.frame_end.take()
    }

    pub fn frame_has_ended(&self) -> bool {
        self.monitor.frame_end.is_some()
    }

    /// The beam's place in the picture. In the flyback it lies to the right of it.
    pub fn beam(&self) -> (i32, i32) {
        let (x, y) = self.monitor.place(self.now * PIXELS_PER_MICROSECOND);
        (x as i32, y as i32)
    }

    pub fn catch_up(&mut self, target: u64, feed: &mut Feed) {
        while self.now < target {
            if feed.shortcuts && self.crtc.is_at_line_start() {
                self.run_plain_lines(target, feed);
            }
            if self.now < target {
                self.run_span(target, feed);
            }
        }
        self.ink_before(self.now + 1);
    }

    /// Runs up to the next change on any pin.
    fn run_span(&mut self, target: u64, feed: &mut Feed) {
        let pulse_end = self.hsync_start.map_or(u64::MAX, |start| start + PULSE_END_MICROSECONDS);
        let end = (self.now + u64::from(self.crtc.span())).min(pulse_end).min(target);
        let characters = (end - self.now) as u32;
        let shown = self.crtc.shown();
        if shown != 0 {
            self.fetch(characters, shown, feed);
        }
        let syncs = (self.crtc.hsync(), self.crtc.vsync());
        self.crtc.run(characters);
        self.move_to(end);
        let pixel = self.sync_pixel();
        if end == pulse_end {
            self.end_pulse(pixel, 0);
        }
        self.follow_syncs(syncs, pixel, 0);
    }

    #[inline(always)]
    pub(super) fn move_to(&mut self, now: u64) {
        self.now = now;
        self.move_beam(now);
    }

    #[inline(always)]
    fn move_beam(&mut self, now: u64) {
        while self.monitor.next_line() <= now {
            self.start_monitor_line();
        }
        self.ink_before(now);
    }

    #[inline(always)]
    pub(super) fn start_monitor_line(&mut self) {
        self.ink_before(self.monitor.next_line());
        self.monitor.start_line(&self.gate_array.look);
    }

    #[inline(always)]
    pub(super) fn ink_before(&mut self, end: u64) {
        while let Some(Inking { time, pen, colour }) =
            self.inkings.pop_front_if(|inking| inking.time < end)
        {
            if colour != self.gate_array.look.pens[usize::from(pen)] {
                let pixel = (time * PIXELS_PER_MICROSECOND).wrapping_sub(WRITE_LEAD_PIXELS);
                self.edit(pixel, Edit::Pen { pen, colour });
            }
        }
    }

    /// Sends the monitor this many characters, from the current one on.
    #[inline(always)]
    pub(super) fn fetch(&mut self, characters: u32, shown: Shown, feed: &mut Feed) {
        let (mut now, mut offset) = (self.now, usize::from(self.crtc.offset()));
        let end = now + u64::from(characters);
        loop {
            let length = (end.min(self.monitor.next_line()) - now) as usize * 2;
            let column = self.monitor.column(now);
            if let Some(scanline) = self.monitor.scanline() {
                scanline.put(column, &feed.ram[offset..offset + length], shown);
            }
            if let Some(fetches) = &mut feed.fetches {
                fetches.push(self.describe_fetch(now, offset, length));
            }
            (now, offset) = (now + length as u64 / 2, offset + length);
            if now == end {
                return;
            }
            self.move_beam(now);
        }
    }

    #[cold]
    pub(super) fn describe_fetch(&self, now: u64, offset: usize, length: usize) -> Fetch {
        let look = &self.gate_array.look;
        let (x, y) = self.monitor.place(now * PIXELS_PER_MICROSECOND);
        Fetch {
            time: now * TICKS_PER_MICROSECOND + WRITE_END_TICKS,
            pair_ticks: TICKS_PER_MICROSECOND as u8,
            offset: offset as u32,
            length: length as u16,
            x: x as i16,
            y: y as i16,
            plane: Plane::Packed {
                mode: look.mode,
                pens: *look.pens.first_chunk().expect("the border comes last"),
            },
        }
    }

    #[inline(always)]
    fn pixel_before(&self, lead: u64) -> u64 {
        (self.now * PIXELS_PER_MICROSECOND).wrapping_sub(lead)
    }

    /// Where a sync's edge shows. Type 1's come a pixel later than the others'.
    #[inline(always)]
    pub(super) fn sync_pixel(&self) -> u64 {
        self.pixel_before(SYNC_LEAD_PIXELS - u64::from(self.crtc.kind == CrtcType::One))
    }

    #[inline(always)]
    fn edit(&mut self, pixel: u64, edit: Edit) {
        self.gate_array.look.apply(edit);
        let (x, _) = self.monitor.place(pixel);
        if let Some(scanline) = self.monitor.scanline() {
            scanline.change(x, edit);
        }
    }

    #[inline(always)]
    fn set_blanked(&mut self, pixel: u64, blanked: bool) {
        if blanked != self.gate_array.look.blanked {
            self.edit(pixel, Edit::Blanked(blanked));
        }
    }

    /// Acts on whichever of HSYNC and VSYNC is no longer as it was. The edge is `delay` pixels
    /// later than the clock would have made it.
    #[inline]
    fn follow_syncs(&mut self, (hsync, vsync): (bool, bool), pixel: u64, delay: u64) {
        if !hsync && self.crtc.hsync() {
            self.start_hsync(pixel);
        } else if hsync && !self.crtc.hsync() {
            self.end_pulse(pixel, delay);
            self.end_hsync(pixel);
        }
        if !vsync && self.crtc.vsync() {
            self.start_vsync(pixel);
        }
    }

    #[inline(always)]
    pub(super) fn start_hsync(&mut self, pixel: u64) {
        self.hsync_start = Some(self.now);
        self.set_blanked(pixel, true);
    }

    #[inline(always)]
    pub(super) fn end_pulse(&mut self, pixel: u64, delay: u64) {
        let Some(hsync_start) = self.hsync_start.take() else { return };
        let start = hsync_start + PULSE_START_MICROSECONDS;
        let mode = self.gate_array.next_mode;
        if self.now >= start && mode != self.gate_array.look.mode {
            self.edit(pixel, Edit::Mode(mode));
        }
        if self.now > start {
            self.monitor.pull(pulse_centre(start, self.now) + delay / 2, self.now);
        }
    }

    #[inline(always)]
    pub(super) fn end_hsync(&mut self, pixel: u64) {
        self.gate_array.end_hsync(self.now);
        if self.gate_array.vsync_hsyncs == Some(RESYNC_HSYNCS) {
            self.monitor.start_flyback(self.now);
        }
        self.set_blanked(pixel, self.gate_array.vsync_hsyncs.is_some());
    }

    pub(super) fn start_vsync(&mut self, pixel: u64) {
        self.gate_array.vsync_hsyncs = Some(0);
        self.set_blanked(pixel, true);
        self.monitor.start_vsync(self.now);
    }

    /// Writes the CRTC's selected register.
    pub fn write_crtc(&mut self, value: u8, arrival: Arrival) {
        let syncs = (self.crtc.hsync(), self.crtc.vsync());
        self.crtc.write(value);
        match arrival {
            Arrival::Early => self.follow_syncs(syncs, self.sync_pixel(), 0),
            Arrival::Late => {
                let delay = SYNC_LEAD_PIXELS - WRITE_LEAD_PIXELS;
                self.follow_syncs(syncs, self.pixel_before(WRITE_LEAD_PIXELS), delay);
            }
        }
    }

    /// Gives the selected pen a colour in a microsecond that the beam has not passed.
    #[inline]
    pub fn set_colour(&mut self, time: u64, colour: u8) {
        self.inkings.push_back(Inking { time, pen: self.gate_array.selected_pen, colour });
    }

    /// The reset line clears the chips' counters and the mode. The monitor runs on.
    pub fn reset(&mut self) {
        self.crtc = Crtc::resume(self.crtc.kind, self.crtc.registers, Default::default());
        self.hsync_start = None;
        self.gate_array.next_mode = 0;
        self.gate_array.restart_counter();
    }
}
