//! A crash or a breach, explained.

use std::fmt;

use crate::common::{Place, Ticks};
use crate::debug::calls::{Calls, Entry, Frame};
use crate::debug::symbols::Names;
use crate::debug::timeline::Timeline;

/// Calls are followed for this long before the moment in question.
const LEAD_IN_FRAMES: u64 = 24;
const MOST_CALLS_TOLD: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AlarmKind {
    Crash,
    /// The guard with this place in their list.
    Guard(usize),
}

#[derive(Clone, Debug)]
pub struct Alarm {
    pub kind: AlarmKind,
    pub summary: String,
    pub details: Vec<String>,
    /// The instruction that is to blame.
    pub culprit: Option<Place>,
    /// Where a debugger should stand: just before a crash, and at a breach.
    pub moment: Ticks,
}

impl Alarm {
    pub fn is_same_fault(&self, other: &Self) -> bool {
        (self.kind, self.culprit) == (other.kind, other.culprit)
    }
}

impl fmt::Display for Alarm {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.summary)?;
        self.details.iter().try_for_each(|line| write!(formatter, "\n{line}"))
    }
}

/// The calls that were open at a moment on record, innermost first and a line each.
pub(super) fn calls_at(timeline: &Timeline, time: Ticks, names: &Names) -> Vec<String> {
    let mut copy = timeline.copy_before(timeline.frames_before(time, LEAD_IN_FRAMES));
    let mut calls = Calls::of(&copy);
    while copy.now() < time {
        timeline.replay(&mut copy, time, Some(&mut calls));
        calls.search_new_stacks(&copy);
    }
    let frames: Vec<_> = calls.task().frames.iter().rev().collect();
    let repeats =
        frames.chunk_by(|one, other| (one.routine, one.site) == (other.routine, other.site));
    let tell = |same: &[&Frame]| {
        let how = if same[0].entry == Entry::Call { "called from" } else { "which interrupted" };
        let times =
            if same.len() > 1 { format!(", {} times over", same.len()) } else { String::new() };
        format!(
            "    in {}, {how} {}{times}",
            names.short(same[0].routine),
            names.long(same[0].site)
        )
    };
    // How BASIC came to start the program is of no interest.
    let mut repeats: Vec<_> = repeats.collect();
    while repeats.pop_if(|same| copy.is_firmware(same[0].site)).is_some() {}
    repeats.into_iter().take(MOST_CALLS_TOLD).map(tell).collect()
}
