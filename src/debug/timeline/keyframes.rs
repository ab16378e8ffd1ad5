//! The copies of a machine's state from which replays start, and which of them are worth keeping.

use crate::common::Ticks;
use crate::machine::{Checkpoint, Machine};

/// A jump replays up to this many frames.
const LASTING_EVERY_FRAMES: Ticks = 150;
/// Over ten and a half minutes. A CPC's keyframe, the largest, takes up to 230 KB.
const LASTING_KEPT: usize = 212;
/// Keyframes left by a replay make the next steps back shorter.
pub const NEARBY_EVERY_FRAMES: Ticks = 8;
const NEARBY_KEPT: usize = 24;
const SPARSE_KEPT: usize = 6;

#[derive(Clone)]
pub(super) struct Keyframe {
    pub checkpoint: Checkpoint,
    /// How many of the timeline's events it has had.
    pub events: usize,
}

impl Keyframe {
    pub fn time(&self) -> Ticks {
        self.checkpoint.now
    }
}

/// Both lists are in order of time.
#[derive(Clone)]
pub(super) struct Keyframes {
    /// If not, only a few are kept, ever further apart into the past.
    pub is_dense: bool,
    lasting: Vec<Keyframe>,
    nearby: Vec<Keyframe>,
    frame_ticks: Ticks,
}

impl Keyframes {
    pub fn new(frame_ticks: u32) -> Self {
        Self {
            is_dense: false,
            lasting: Vec::new(),
            nearby: Vec::new(),
            frame_ticks: frame_ticks.into(),
        }
    }

    /// Leaves a lasting keyframe, if none is near.
    pub fn pass(&mut self, machine: &Machine, events: usize) {
        fill_gap(&mut self.lasting, machine, events, LASTING_EVERY_FRAMES * self.frame_ticks);
        if !self.is_dense && self.lasting.len() > SPARSE_KEPT {
            // The one goes that leaves the smallest gap for its age.
            let time = |index: usize| self.lasting[index].time();
            let loss = |&index: &usize| {
                let earlier = index.checked_sub(1).map_or(0, time);
                (time(index + 1) - earlier) * 16 / (time(SPARSE_KEPT) - time(index))
            };
            self.lasting.remove((0..SPARSE_KEPT - 1).min_by_key(loss).unwrap_or_default());
        }
    }

    /// Leaves a keyframe that lasts only while the machine stays close by.
    pub fn pass_slowly(&mut self, machine: &Machine, events: usize) {
        fill_gap(&mut self.nearby, machine, events, NEARBY_EVERY_FRAMES * self.frame_ticks);
        if self.nearby.len() > NEARBY_KEPT {
            let distance = |index: &usize| self.nearby[*index].time().abs_diff(machine.now());
            let farthest = std::cmp::max_by_key(0, NEARBY_KEPT, distance);
            self.nearby.remove(farthest);
        }
    }

    /// The latest keyframe whose state passes a test that all earlier ones pass too.
    pub fn last_where(&self, is_early: impl Fn(&Checkpoint) -> bool) -> Option<&Keyframe> {
        let last = |keyframes: &'_ [Keyframe]| {
            keyframes.partition_point(|keyframe| is_early(&keyframe.checkpoint))
        };
        let candidates =
            [&self.lasting, &self.nearby].map(|keyframes| keyframes[..last(keyframes)].last());
        candidates.into_iter().flatten().max_by_key(|keyframe| keyframe.time())
    }

    /// When there are too many keyframes, the frame of the oldest, up to which the record should go.
    pub fn new_first_frame(&self) -> Option<u64> {
        let oldest = self.lasting.first().filter(|_| self.lasting.len() > LASTING_KEPT)?;
        Some(oldest.checkpoint.beam.frame)
    }

    pub fn forget_after(&mut self, time: Ticks) {
        for keyframes in [&mut self.lasting, &mut self.nearby] {
            keyframes.retain(|keyframe| keyframe.time() <= time);
        }
    }

    /// The timeline has gained this many events before its first.
    pub fn count_earlier_events(&mut self, events: usize) {
        let all = self.lasting.iter_mut().chain(&mut self.nearby);
        all.for_each(|keyframe| keyframe.events += events);
    }

    /// The timeline has dropped its first `events` events, which were those up to `time`.
    pub fn forget_up_to(&mut self, time: Ticks, events: usize) {
        for keyframes in [&mut self.lasting, &mut self.nearby] {
            keyframes.retain(|keyframe| keyframe.time() > time);
            keyframes.iter_mut().for_each(|keyframe| keyframe.events -= events);
        }
    }
}

fn fill_gap(keyframes: &mut Vec<Keyframe>, machine: &Machine, events: usize, spacing: Ticks) {
    let now = machine.now();
    let place = keyframes.partition_point(|keyframe| keyframe.time() <= now);
    let is_covered =
        keyframes[..place].last().is_some_and(|keyframe| now - keyframe.time() < spacing);
    let is_crowded =
        keyframes.get(place).is_some_and(|keyframe| keyframe.time() - now < spacing / 2);
    if !is_covered && !is_crowded {
        let like = keyframes.get(place.saturating_sub(1)).map(|keyframe| &keyframe.checkpoint);
        keyframes.insert(place, Keyframe { checkpoint: machine.checkpoint(like), events });
    }
}
