//! Holds a program to its frame rate, and says where the time went when it falls behind.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::alarm::calls_at;
use crate::common::{Place, Ticks, Verdict};
use crate::debug::activity::{Activity, Progress, Tool, Tracked};
use crate::debug::calls::Path;
use crate::debug::figures::{counted, grouped};
use crate::debug::symbols::Names;
use crate::debug::timeline::Timeline;
use crate::machine::Machine;

/// The calls that are open when a pass begins are learnt over this many frames before it.
const LEAD_IN_FRAMES: u64 = 8;
/// A routine is blamed only if it has slowed by this part of a frame. In a hang, none may have.
const NOTABLE_PART_OF_FRAME: Ticks = 16;

#[derive(Clone, Debug)]
pub(super) struct Pace {
    place: Place,
    /// The most frames that may end between two arrivals.
    most_frames: u64,
    /// The last two arrivals, or else when the guard was set: the time and the frame.
    arrivals: [(Ticks, u64); 2],
    has_arrived: bool,
}

impl Pace {
    pub fn new(place: Place, most_frames: u64, machine: &Machine) -> Self {
        let arrivals = [(machine.now(), machine.beam().frame); 2];
        Self { place, most_frames, arrivals, has_arrived: false }
    }

    pub fn arrive(&mut self, machine: &Machine) {
        self.arrivals = [self.arrivals[1], (machine.now(), machine.beam().frame)];
        self.has_arrived = true;
    }

    /// Counts afresh, for a machine that has been moved to another time or is known to be behind.
    pub fn resume(&mut self, machine: &Machine) {
        *self = Self {
            has_arrived: self.has_arrived,
            ..Self::new(self.place, self.most_frames, machine)
        };
    }

    /// Whether too many frames have ended since the last arrival.
    pub fn is_overdue(&self, machine: &Machine) -> bool {
        machine.beam().frame - self.arrivals[1].1 > self.most_frames
    }

    /// What happened, and the routine that is most to blame.
    pub fn explain(
        &self,
        machine: &Machine,
        timeline: &Timeline,
        names: &Names,
    ) -> (Vec<String>, Option<Place>) {
        let [(earlier, _), (since, frame)] = self.arrivals;
        let ended = counted(machine.beam().frame - frame, "frame");
        let last = if self.has_arrived { "it last got there" } else { "that line" };
        let mut lines = vec![format!(
            "the PC did not reach `{}` in the {ended} since {last}, in frame {frame}",
            names.short(self.place)
        )];
        let mut growth = growth(timeline, [earlier, since, machine.now()]);
        let least = Ticks::from(machine.spec().frame_ticks) / NOTABLE_PART_OF_FRAME;
        growth.retain(|_, &mut [before, after]| after >= before + least);
        let worst = growth
            .into_iter()
            .max_by_key(|&(routine, [before, after])| (after - before, Reverse(routine)));
        lines.extend(worst.map(|(routine, [before, after])| {
            let usual = match earlier < since {
                true => format!(", against {} in the pass before", grouped(before)),
                false => String::new(),
            };
            format!(
                "{} has taken {} T-states since then{usual}",
                names.long(routine),
                grouped(after)
            )
        }));
        lines.push(format!("the program is now at {}", names.long(machine.pc())));
        lines.extend(calls_at(timeline, machine.now(), names));
        (lines, worst.map(|(routine, _)| routine))
    }
}

/// Each routine's own time, but for waiting, between the first two `times` and between the last two.
fn growth(timeline: &Timeline, times: [Ticks; 3]) -> FxHashMap<Place, [Ticks; 2]> {
    let mut copy = timeline.copy_at(timeline.frames_before(times[0], LEAD_IN_FRAMES));
    let tool = OwnTimes { since: copy.now(), ticks: FxHashMap::default() };
    let mut watch = Tracked { activity: Activity::of(&copy, None), tool };
    let mut routines = FxHashMap::<_, [Ticks; 2]>::default();
    for (index, time) in times.into_iter().enumerate() {
        timeline.replay_to(&mut copy, time, &mut watch);
        for (path, ticks) in watch.tool.ticks.drain().filter(|_| index > 0) {
            let routine = watch.activity.calls.link(path).routine;
            routines.entry(routine).or_default()[index - 1] += ticks;
        }
    }
    routines
}

struct OwnTimes {
    since: Ticks,
    ticks: FxHashMap<Path, Ticks>,
}

impl Tool for OwnTimes {
    fn stepped(&mut self, progress: Progress, _: &Activity) -> Verdict {
        let passed = progress.step.end - std::mem::replace(&mut self.since, progress.step.end);
        let ticks = self.ticks.entry(progress.path_before).or_default();
        *ticks = (*ticks + passed).saturating_sub(progress.idled.unwrap_or(0));
        Verdict::Continue
    }
}
