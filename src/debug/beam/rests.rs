//! When the program last waited, and when it next will.

use std::collections::VecDeque;

use crate::debug::idle::{Idle, Rest};
use crate::signal::Ticks;

/// Work between two rests is one update if it takes no more frames than this.
pub const LONGEST_UPDATE_FRAMES: u64 = 8;

#[derive(Clone)]
pub struct Rests {
    known: VecDeque<Rest>,
    /// The number of the oldest, as [`Idle::rests`] counts.
    first: u32,
    frame_ticks: Ticks,
}

impl Rests {
    /// The start counts as a rest, since a frame usually starts at the end of one.
    pub fn new(start: Ticks, frame_ticks: Ticks) -> Self {
        Self { known: [Rest { start, end: start, pc: 0 }].into(), first: 0, frame_ticks }
    }

    /// Takes in the rest that is going on.
    #[inline]
    pub fn follow(&mut self, idle: &Idle) {
        match self.known.get_mut(idle.rests().wrapping_sub(self.first) as usize) {
            Some(rest) => *rest = idle.latest(),
            None => self.known.push_back(idle.latest()),
        }
    }

    /// Whether the work that follows this many rests is one update, which soon ends in another.
    #[inline]
    pub fn is_synced(&self, rests: u32) -> bool {
        let index = rests.wrapping_sub(self.first) as usize;
        let around = self.known.get(index).zip(self.known.get(index + 1));
        around.is_some_and(|(before, after)| {
            after.start - before.end <= LONGEST_UPDATE_FRAMES * self.frame_ticks
        })
    }

    pub fn next_after(&self, time: Ticks) -> Option<Ticks> {
        let index = self.known.partition_point(|rest| rest.start < time);
        self.known.get(index).map(|rest| rest.start)
    }

    pub fn forget_before(&mut self, time: Ticks) {
        let count = self.known.partition_point(|rest| rest.end < time).saturating_sub(1);
        self.known.drain(..count);
        self.first = self.first.wrapping_add(count as u32);
    }
}
