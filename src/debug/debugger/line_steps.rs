//! Steps by lines of source. Code that has no lines, and interrupts, are passed through.

use rustc_hash::FxHashMap;

use super::program::Program;
use crate::common::{Flow, Interests, Observer, Place, Register, Registers, Step, Ticks, Verdict};
use crate::debug::breakpoints::{Arrival, POPPED_BYTES, arrives};
use crate::debug::symbols::{SourceLine, Symbols};
use crate::debug::timeline::Timeline;

/// How far back a step looks for the start of a line, in turn. A longer call is stepped back into.
const LOOK_BACK_FRAMES: [u64; 5] = [1, 8, 64, 512, 4096];
/// A routine may return past this many bytes of data that follow its call.
const INLINE_BYTES: u16 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStep {
    /// To the next line that runs, or to the next pass of a loop on this one.
    Into,
    /// To the next line, once any calls have returned.
    Over,
    /// To where a step over would have come from.
    Back,
}

/// Where a call or an interrupt that has just been made will return to.
fn return_address(step: &Step) -> u16 {
    let is_restart = step.next.address & !0x38 == 0;
    let length = match step.flow {
        Flow::Interrupt => 0,
        _ if is_restart => 1,
        _ => 3,
    };
    step.pc.address.wrapping_add(length)
}

/// The observer that ends a step forward.
pub struct NextLine {
    symbols: Symbols,
    line: SourceLine,
    start: Place,
    enters: bool,
    was_halted: bool,
    /// B as the last step left it, which tells a `DJNZ` to itself from an endless loop.
    counter: u16,
    /// The end of the call or the interrupt that is being passed through.
    passing: Option<Arrival>,
}

impl NextLine {
    /// None where the CPU is in no line.
    pub fn new(program: Program, enters: bool) -> Option<Self> {
        let (start, registers) = (program.current_place(), program.machine.registers());
        Some(Self {
            symbols: program.symbols.clone(),
            line: program.current_line()?.clone(),
            start,
            enters,
            was_halted: registers.halted,
            counter: registers.get(Register::B),
            passing: None,
        })
    }

    /// What to wait for, if this step has gone into something that is to be passed through.
    fn detour(&self, step: &Step, registers: &Registers) -> Option<Arrival> {
        let has_line = |place| self.symbols.source().line_at(place).is_some();
        let (back, sp) = (return_address(step), registers.sp.wrapping_add(2));
        match step.flow {
            // The handler is all that there is to step into from a `HALT`.
            Flow::Interrupt if !(self.enters && self.was_halted) => Some(Arrival::after(back, sp)),
            Flow::Call if !self.enters && has_line(step.pc) => {
                Some(Arrival::of_call(step.pc.address, back, sp))
            }
            _ => None,
        }
    }
}

impl Observer for NextLine {
    fn interests(&self) -> Interests {
        Interests::EVERY_STEP
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        self.passing = match self.passing.take() {
            Some(mut end) => (end.stepped(step, registers) == Verdict::Continue).then_some(end),
            None => self.detour(step, registers),
        };
        self.was_halted = registers.halted;
        let counter = std::mem::replace(&mut self.counter, registers.get(Register::B));
        if self.passing.is_some() || !arrives(step, registers) {
            return Verdict::Continue;
        }
        let has_jumped = step.flow == Flow::Jump;
        let is_stuck = has_jumped && step.pc == step.next && counter == self.counter;
        let comes_round = has_jumped && self.enters && step.next == self.start;
        let line = self.symbols.source().line_at(step.next);
        Verdict::stop_if(is_stuck || comes_round || line.is_some_and(|line| *line != self.line))
    }
}

/// The last two lines that a routine has run, without what they called.
#[derive(Clone, Copy)]
struct Trail<'a> {
    line: Option<&'a SourceLine>,
    /// When each began, unless that was before the replay did.
    start: Option<Ticks>,
    previous_start: Option<Ticks>,
}

struct Tracker<'a> {
    program: Program<'a>,
    trail: Trail<'a>,
    /// Each open call's return address and its caller's trail, by its place on the stack.
    callers: FxHashMap<u16, (u16, Trail<'a>)>,
    /// Whether there will be no longer replay, so that any answer is better than none.
    is_last_try: bool,
}

impl<'a> Tracker<'a> {
    fn line_at(&self, place: Place) -> Option<&'a SourceLine> {
        self.program.symbols.source().line_at(place)
    }

    fn may_have_returned(&mut self, to: Place, sp: u16) {
        let is_meant = |popped: u16, back: u16| {
            back == to.address || popped == 0 && to.address.wrapping_sub(back) < INLINE_BYTES
        };
        let slots = (0..=POPPED_BYTES).map(|popped| (popped, sp.wrapping_sub(2 + popped)));
        let slot = slots
            .filter(|(popped, slot)| {
                self.callers.get(slot).is_some_and(|it| is_meant(*popped, it.0))
            })
            .map(|(_, slot)| slot)
            .next();
        let site = to.after(3_u16.wrapping_neg());
        if let Some((_, trail)) = slot.and_then(|slot| self.callers.remove(&slot)) {
            self.trail = trail;
        } else if !self.is_last_try
            && self.program.through(to).instruction(site.address).mnemonic == "call"
        {
            self.trail = Trail { line: self.line_at(site), start: None, previous_start: None };
        }
    }
}

impl Observer for Tracker<'_> {
    fn interests(&self) -> Interests {
        Interests::EVERY_STEP
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        match step.flow {
            Flow::Call | Flow::Interrupt => {
                self.callers.insert(registers.sp, (return_address(step), self.trail));
            }
            Flow::Return | Flow::ComputedJump => self.may_have_returned(step.next, registers.sp),
            _ => {}
        }
        let line = self.line_at(step.next).filter(|_| !registers.halted);
        if line.is_some() && line != self.trail.line {
            self.trail = Trail { line, start: Some(step.end), previous_start: self.trail.start };
        }
        Verdict::Continue
    }
}

/// The moment that a step back leads to: the start of this line, or else of the one before.
pub fn previous_line(program: Program, timeline: &Timeline) -> Ticks {
    let (now, earliest) = (program.machine.now(), timeline.times().0);
    let look = |frames: u64| {
        let from = timeline.frames_before(now, frames).max(earliest);
        let is_last_try = from == earliest || LOOK_BACK_FRAMES.last() == Some(&frames);
        let mut copy = timeline.copy_at(from);
        let start = is_last_try.then_some(from);
        let line =
            program.symbols.source().line_at(Program::new(&copy, program.symbols).current_place());
        let trail = Trail { line, start, previous_start: start };
        let mut tracker = Tracker { program, trail, callers: FxHashMap::default(), is_last_try };
        timeline.replay_to(&mut copy, now, &mut tracker);
        let Trail { start, previous_start, .. } = tracker.trail;
        if start == Some(now) { previous_start } else { start }
    };
    LOOK_BACK_FRAMES.into_iter().find_map(look).unwrap_or(earliest)
}
