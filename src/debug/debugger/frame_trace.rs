//! One frame run again under close watch: its race chart, its calls and the picture before it.

use super::subject::Subject;
use crate::common::{Picture, Ticks};
use crate::debug::beam::{Chart, Charter};
use crate::debug::calls::Calls;
use crate::debug::timeline::Timeline;
use crate::machine::Machine;

/// Calls are followed for this long before a frame, by when each cooperative task has had turns.
const LEAD_IN_FRAMES: u64 = 24;
/// Further than this, starting again from the timeline's own copy is quicker.
const LONGEST_ROLL_FRAMES: u64 = 100;
const POINT_EVERY_FRAMES: u64 = 8;
const POINTS_KEPT: usize = 8;

/// A copy of the machine at the start of a frame, with the calls that are open then.
#[derive(Clone)]
struct ReplayPoint {
    copy: Machine,
    calls: Calls,
}

impl ReplayPoint {
    fn frame(&self) -> u64 {
        self.copy.beam().frame
    }

    /// Runs until `time` or the end of the frame.
    fn run(&mut self, timeline: &Timeline, time: Ticks) {
        timeline.replay(&mut self.copy, time, Some(&mut self.calls));
        self.calls.search_new_stacks(&self.copy);
    }
}

/// The replay points lately passed, which make a step in either direction cheap.
#[derive(Default)]
pub(super) struct ReplayPoints(Vec<ReplayPoint>);

impl ReplayPoints {
    pub fn forget_from(&mut self, time: Ticks) {
        self.0.retain(|point| point.copy.now() < time);
    }

    pub fn forget_before(&mut self, time: Ticks) {
        self.0.retain(|point| point.copy.now() >= time);
    }

    pub fn trace(&mut self, subject: &Subject, frame: u64) -> FrameTrace {
        let start = self.point_at(subject, frame);
        let mut copy = start.copy.clone();
        let mut charter = Charter::new(&mut copy, start.calls.clone());
        subject.timeline.replay(&mut copy, Ticks::MAX, Some(&mut charter));
        FrameTrace { chart: charter.end_frame(&mut copy), calls: charter.calls().clone(), start }
    }

    fn point_at(&mut self, Subject { machine, timeline, .. }: &Subject, frame: u64) -> ReplayPoint {
        let earlier = self
            .0
            .iter()
            .filter(|known| (known.frame()..known.frame() + LONGEST_ROLL_FRAMES).contains(&frame));
        let (mut point, trusted_from) = match earlier.max_by_key(|known| known.frame()) {
            Some(known) => (known.clone(), 0),
            None => {
                let lead_in = 2 * LEAD_IN_FRAMES * Ticks::from(machine.spec().frame_ticks);
                let copy = timeline.copy_before(machine.now().saturating_sub(lead_in));
                let trusted_from = copy.beam().frame + LEAD_IN_FRAMES;
                (ReplayPoint { calls: Calls::of(&copy), copy }, trusted_from)
            }
        };
        while point.frame() < frame {
            point.run(timeline, Ticks::MAX);
            if point.frame() >= trusted_from && point.frame().is_multiple_of(POINT_EVERY_FRAMES) {
                self.0.push(point.clone());
            }
        }
        self.0.sort_by_key(|known| known.frame().abs_diff(frame));
        self.0.truncate(POINTS_KEPT);
        point
    }
}

pub struct FrameTrace {
    pub chart: Chart,
    /// What the chart's paths refer to.
    pub calls: Calls,
    start: ReplayPoint,
}

impl FrameTrace {
    /// The whole frame before this one.
    pub fn picture_before(&self) -> &Picture {
        self.start.copy.picture()
    }

    /// The scanline that the beam is on at a time in this frame.
    pub fn line_at(&self, time: Ticks) -> u64 {
        time.saturating_sub(self.chart.start) / Ticks::from(self.start.copy.spec().line_ticks)
    }

    pub(super) fn calls_now(&self, subject: &Subject) -> Calls {
        let (mut point, now) = (self.start.clone(), subject.machine.now());
        while point.copy.now() < now {
            point.run(subject.timeline, now);
        }
        point.calls
    }

    /// When the beam gets to a place in the picture. A CPC's program moves the picture about, so
    /// this goes by where the beam really is in the middle of the frame.
    pub(super) fn time_of_pixel(&self, timeline: &Timeline, (x, y): (usize, usize)) -> Ticks {
        let mut copy = self.start.copy.clone();
        let middle = self.chart.start.midpoint(self.chart.end);
        if copy.now() < middle {
            timeline.replay(&mut copy, middle, None);
        }
        let (spec, (_, (beam_x, beam_y))) = (copy.spec(), copy.picture_so_far());
        let down = (y as i64 - i64::from(beam_y)) * i64::from(spec.line_ticks);
        let across = (x as i64 - i64::from(beam_x)) / spec.pixels_per_tick as i64;
        copy.now().saturating_add_signed(down + across)
    }
}
