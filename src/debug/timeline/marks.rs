//! The copies of a machine's state from which replays start, and which of them are worth keeping.

use crate::hardware::Hardware;
use crate::machine::{Checkpoint, Machine};
use crate::signal::Ticks;

/// A jump replays up to this many frames.
const LASTING_EVERY_FRAMES: Ticks = 150;
/// Over ten and a half minutes. A CPC's mark, the largest, takes about 230 KB.
const LASTING_KEPT: usize = 212;
/// Marks left by a replay make the next steps back shorter.
pub const NEARBY_EVERY_FRAMES: Ticks = 8;
const NEARBY_KEPT: usize = 24;

pub(super) struct Mark {
    pub checkpoint: Checkpoint,
    /// How many of the timeline's events it has had.
    pub events: usize,
}

impl Mark {
    pub fn time(&self) -> Ticks {
        self.checkpoint.hardware().now()
    }
}

/// Both lists are in order of time.
pub(super) struct Marks {
    lasting: Vec<Mark>,
    nearby: Vec<Mark>,
    frame_ticks: Ticks,
}

impl Marks {
    pub fn new(frame_ticks: u32) -> Self {
        Self { lasting: Vec::new(), nearby: Vec::new(), frame_ticks: frame_ticks.into() }
    }

    /// Leaves a lasting mark, if none is near.
    pub fn pass(&mut self, machine: &Machine, events: usize) {
        fill_gap(&mut self.lasting, machine, events, LASTING_EVERY_FRAMES * self.frame_ticks);
    }

    /// Leaves a mark that lasts only while the machine stays close by.
    pub fn pass_slowly(&mut self, machine: &Machine, events: usize) {
        fill_gap(&mut self.nearby, machine, events, NEARBY_EVERY_FRAMES * self.frame_ticks);
        if self.nearby.len() > NEARBY_KEPT {
            let distance = |index: &usize| self.nearby[*index].time().abs_diff(machine.now());
            let farthest = std::cmp::max_by_key(0, NEARBY_KEPT, distance);
            self.nearby.remove(farthest);
        }
    }

    /// The latest mark whose state passes a test that all earlier ones pass too.
    pub fn last_where(&self, is_early: impl Fn(&dyn Hardware) -> bool) -> Option<&Mark> {
        let last =
            |marks: &'_ [Mark]| marks.partition_point(|mark| is_early(mark.checkpoint.hardware()));
        let candidates = [&self.lasting, &self.nearby].map(|marks| marks[..last(marks)].last());
        candidates.into_iter().flatten().max_by_key(|mark| mark.time())
    }

    /// When there are too many marks, the frame of the oldest, up to which the record should go.
    pub fn new_first_frame(&self) -> Option<u64> {
        let oldest = self.lasting.first().filter(|_| self.lasting.len() > LASTING_KEPT)?;
        Some(oldest.checkpoint.hardware().beam().frame)
    }

    pub fn forget_after(&mut self, time: Ticks) {
        for marks in [&mut self.lasting, &mut self.nearby] {
            marks.retain(|mark| mark.time() <= time);
        }
    }

    /// The timeline has dropped its first `events` events, which were those up to `time`.
    pub fn forget_up_to(&mut self, time: Ticks, events: usize) {
        for marks in [&mut self.lasting, &mut self.nearby] {
            marks.retain(|mark| mark.time() > time);
            marks.iter_mut().for_each(|mark| mark.events -= events);
        }
    }
}

fn fill_gap(marks: &mut Vec<Mark>, machine: &Machine, events: usize, spacing: Ticks) {
    let now = machine.now();
    let place = marks.partition_point(|mark| mark.time() <= now);
    let is_covered = marks[..place].last().is_some_and(|mark| now - mark.time() < spacing);
    let is_crowded = marks.get(place).is_some_and(|mark| mark.time() - now < spacing / 2);
    if !is_covered && !is_crowded {
        marks.insert(place, Mark { checkpoint: machine.checkpoint(), events });
    }
}
