//! Searches of the record, and the breakpoints that a stretch of it passes.

use crate::common::{Register, Ticks};
use crate::debug::breakpoints::{Breakpoints, Hit};
use crate::debug::timeline::{Direction, Sweep, Timeline};
use crate::debug::verdict_cache::VerdictCache;
use crate::machine::{Event, Machine};

/// Longer than any frame, and so than any one run.
const LOOK_AHEAD_TICKS: Ticks = 1 << 18;

pub(super) enum Search {
    /// For the last hit. With none, it goes to the start of the record if it `settles`.
    LastHit { sweep: Sweep, settles: bool },
    /// For a frame that flickered, beyond this one.
    Flicker(u64, Direction),
}

/// The first moment from `first` to `last` at which a line sets the PC, which no observer hears.
pub fn next_jump(timeline: &Timeline, first: Ticks, last: Ticks) -> Option<Ticks> {
    let is_jump =
        |(_, event): &&(Ticks, Event)| matches!(event, Event::SetRegister(Register::Pc, _));
    timeline.events_between(first, last).iter().find(is_jump).map(|&(time, _)| time)
}

pub struct Replay {
    /// It stands at the hits that were last given.
    pub copy: Machine,
    end: Ticks,
    breakpoints: Breakpoints,
    /// Whether the PC has got to where it is by other means than an instruction.
    has_jumped: bool,
}

impl Replay {
    /// With `has_jumped`, a breakpoint on the very first instruction counts.
    pub fn new(copy: Machine, end: Ticks, breakpoints: &Breakpoints, has_jumped: bool) -> Self {
        Self { copy, end, breakpoints: breakpoints.clone(), has_jumped }
    }

    /// Goes a little further, and gives any hits there. There are none to give at the end.
    pub fn advance(
        &mut self,
        timeline: &Timeline,
        verdicts: &mut VerdictCache,
    ) -> Option<Vec<Hit>> {
        let Self { copy, breakpoints, end, has_jumped } = self;
        if std::mem::take(has_jumped) {
            return Some(breakpoints.hits_in_place(copy));
        }
        if copy.now() >= *end {
            return None;
        }
        breakpoints.prepare(copy, timeline).ok()?;
        let jump = next_jump(timeline, copy.now() + 1, (*end).min(copy.now() + LOOK_AHEAD_TICKS));
        let (stop, mut hits) =
            breakpoints.run(copy, jump.unwrap_or(*end), None, |copy, until, observer| {
                timeline.replay(copy, until, observer)
            });
        *has_jumped = jump == Some(copy.now());
        if stop.frame_ended {
            hits.extend(breakpoints.flicker_hit(copy, timeline, verdicts));
        }
        Some(hits)
    }
}
