//! The shortcuts through ordinary lines. They leave exactly the state that spans would.

use super::circuits::{
    Feed, PULSE_END_MICROSECONDS, PULSE_START_MICROSECONDS, TICKS_PER_MICROSECOND, Video,
    pulse_centre,
};
use super::monitor::LINE_MICROSECONDS;
use crate::chips::crtc::{BOTH_BYTES, PlainLine};
use crate::common::Fetch;

/// A longer HSYNC reaches into the picture.
const LONGEST_HIDDEN_HSYNC: u32 = 14;

impl Video {
    /// Runs whole lines for as long as they are plain.
    pub(super) fn run_plain_lines(&mut self, target: u64, feed: &mut Feed) {
        let Some(line) = self.crtc.plain_line() else { return };
        while self.now + u64::from(line.length) <= target
            && let Some(has_paper) = self.crtc.plain_paper(&line)
        {
            let vsync = self.crtc.vsync();
            let lines =
                self.steady_lines(&line).min(((target - self.now) / LINE_MICROSECONDS) as u32);
            let paper = if has_paper { line.paper } else { 0 };
            let lines = lines.min(self.crtc.lines_alike(paper));
            if lines > 0 {
                self.sweep_steady_lines(paper, lines, feed);
            } else {
                self.sweep_line(&line, has_paper, feed);
            }
            self.crtc.run_plain_lines(&line, lines);
            if !vsync && self.crtc.vsync() {
                self.start_vsync(self.sync_pixel());
            }
        }
    }

    /// The steps that spans would take, without looking for each.
    fn sweep_line(&mut self, line: &PlainLine, has_paper: bool, feed: &mut Feed) {
        let start = self.now;
        let hsync_end = start + u64::from(line.hsync_end);
        if has_paper {
            self.fetch(line.paper, BOTH_BYTES, feed);
        }
        self.move_to(start + u64::from(line.hsync_start));
        self.start_hsync(self.sync_pixel());
        self.move_to(hsync_end.min(self.now + PULSE_END_MICROSECONDS));
        self.end_pulse(self.sync_pixel(), 0);
        self.move_to(hsync_end);
        self.end_hsync(self.sync_pixel());
        self.move_to(start + u64::from(line.length));
    }

    /// For how many lines HSYNC will do nothing but count: it is out of sight, the monitor is in
    /// step with it, and it brings no mode, interrupt or end to blanking.
    #[inline(always)]
    fn steady_lines(&self, line: &PlainLine) -> u32 {
        let (gate_array, width) = (&self.gate_array, line.hsync_end - line.hsync_start);
        let hsync_start = self.now + u64::from(line.hsync_start);
        let pulse_start = hsync_start + PULSE_START_MICROSECONDS;
        let pulse_end = hsync_start + PULSE_END_MICROSECONDS.min(width.into());
        let steady = u64::from(line.length) == LINE_MICROSECONDS
            && width <= LONGEST_HIDDEN_HSYNC
            && pulse_start < pulse_end
            && self.monitor.is_in_step(pulse_centre(pulse_start, pulse_end))
            && self.monitor.next_line() <= self.now + LINE_MICROSECONDS
            && gate_array.look.mode == gate_array.next_mode
            && gate_array.look.blanked == gate_array.vsync_hsyncs.is_some();
        if steady { gate_array.quiet_hsyncs().min(self.monitor.lines_to_time_out() - 1) } else { 0 }
    }

    #[inline(always)]
    fn sweep_steady_lines(&mut self, characters: u32, lines: u32, feed: &mut Feed) {
        if let Some(fetches) = feed.fetches.as_mut().filter(|_| characters > 0) {
            self.list_steady_fetches(characters, lines, fetches);
        }
        let (column, mut offsets) = (self.monitor.column(self.now), self.crtc.line_offsets());
        let mut next_paper = || &feed.ram[offsets().into()..][..characters as usize * 2];
        let first = next_paper();
        if characters > 0
            && let Some(scanline) = self.monitor.scanline()
        {
            scanline.put(column, first, BOTH_BYTES);
        }
        // The monitor's lines start a little before the CRTC's, and are alike up to a new colour.
        let mut line = 1;
        while line < lines {
            let start = self.monitor.next_line();
            self.ink_before(start);
            let alike = self
                .inkings
                .front()
                .map_or(u64::MAX, |inking| (inking.time - start) / LINE_MICROSECONDS + 1);
            let (count, look) = (alike.min((lines - line).into()) as u32, &self.gate_array.look);
            self.monitor.start_lines(count, look, column, &mut next_paper);
            line += count;
        }
        self.start_monitor_line();
        self.now += u64::from(lines) * LINE_MICROSECONDS;
        self.ink_before(self.now);
        self.gate_array.count_quiet_hsyncs(lines);
    }

    /// While fetches are listed, no colour waits to change among these lines.
    #[cold]
    fn list_steady_fetches(&self, characters: u32, lines: u32, fetches: &mut Vec<Fetch>) {
        let first = self.describe_fetch(self.now, 0, characters as usize * 2);
        let mut offsets = self.crtc.line_offsets();
        fetches.extend((0..lines).map(|line| Fetch {
            time: first.time + u64::from(line) * LINE_MICROSECONDS * TICKS_PER_MICROSECOND,
            offset: offsets().into(),
            y: first.y + line as i16,
            ..first
        }));
    }
}
