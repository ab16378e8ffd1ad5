//! When the program's outermost loop came round. Nothing else shows the passes of one that never waits.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use crate::common::{Flow, Place, Step, Ticks};
use crate::debug::activity::Progress;
use crate::debug::beam::thresholds::{BRIEF_TICKS, LONGEST_UPDATE_FRAMES};

#[derive(Clone, Default)]
pub struct Laps {
    head: Place,
    /// Of the jump back to it: how many calls were open, and its length. The least is the outermost.
    rank: (usize, Reverse<u16>),
    latest: Ticks,
    /// A loop has ended if it does not come round within this.
    patience: Ticks,
    times: VecDeque<Ticks>,
}

impl Laps {
    pub fn new(frame_ticks: Ticks) -> Self {
        let patience = LONGEST_UPDATE_FRAMES * frame_ticks;
        Self { rank: (usize::MAX, Reverse(0)), patience, ..Self::default() }
    }

    #[inline(always)]
    pub fn follow(&mut self, Progress { step, depth_before, .. }: Progress) {
        if step.flow == Flow::Jump
            && step.next.address < step.pc.address
            && (depth_before <= self.rank.0 || step.end > self.latest + self.patience)
        {
            self.jumped_back(step, depth_before);
        }
    }

    fn jumped_back(&mut self, step: &Step, depth: usize) {
        let (rank, since) =
            ((depth, Reverse(step.pc.address - step.next.address)), step.end - self.latest);
        if step.next == self.head {
            self.times.extend((since >= BRIEF_TICKS).then_some(step.end));
        } else if rank >= self.rank && since <= self.patience {
            return;
        }
        (self.head, self.rank, self.latest) = (step.next, rank, step.end);
    }

    pub fn count(&self, time: Range<Ticks>) -> usize {
        let before = |end: Ticks| self.times.partition_point(|&lap| lap < end);
        before(time.end).saturating_sub(before(time.start))
    }

    pub fn forget_before(&mut self, time: Ticks) {
        while self.times.pop_front_if(|lap| *lap < time).is_some() {}
    }
}
