//! The tool that charges each T-state to a chain of calls, or to waiting.

use std::sync::Arc;

use super::cells::Cells;
use super::hot::Instructions;
use super::passes::PassLog;
use super::scanlines::LineCounts;
use super::spread::Meter;
use super::tallies::{Period, Tallies};
use crate::common::{Flow, Focus, Interests, Place, Ticks, Verdict, Write};
use crate::debug::activity::{Activity, Progress, Tool};
use crate::debug::calls::{Calls, Path};
use crate::debug::main_loop::PassStarts;
use crate::machine::Machine;

/// T-states given to a path, and how many of them were contention or wait states.
struct Charge {
    path: Path,
    ticks: u32,
    waited: u32,
}

pub struct Profiler {
    pub tallies: Tallies,
    pub passes: PassLog,
    pub instructions: Instructions,
    /// Whether this frame is timed instruction by instruction, which is several times slower.
    pub times_instructions: bool,
    pub idle: Meter,
    pub idle_lines: LineCounts,
    pub cells: Cells,
    main_loop: Option<PassStarts>,
    /// The charges since the last settling, for when the last of them turn out to have been waiting.
    charges: Vec<Charge>,
    charged_to: Ticks,
    waited: u32,
    /// The scanline that `charged_to` is on, and when it ends.
    line: usize,
    line_end: Ticks,
    line_ticks: Ticks,
    frame_lines: usize,
}

impl Profiler {
    pub fn new(machine: &Machine, main_loop: Option<Place>) -> Self {
        let (spec, line) = (machine.spec(), machine.beam().line);
        Self {
            tallies: Tallies::default(),
            passes: PassLog::default(),
            instructions: Instructions::default(),
            times_instructions: false,
            idle: Meter::default(),
            idle_lines: LineCounts::default(),
            cells: Cells::new(machine),
            main_loop: main_loop.map(PassStarts::at),
            charges: Vec::new(),
            charged_to: machine.now(),
            waited: 0,
            line: line as usize,
            line_end: machine.frame_start() + Ticks::from((line + 1) * spec.line_ticks),
            line_ticks: spec.line_ticks.into(),
            frame_lines: (spec.frame_ticks / spec.line_ticks) as usize,
        }
    }

    /// Moves on to `end`, through the scanlines of `path`, or of waiting.
    #[inline]
    fn advance(&mut self, path: Option<Path>, end: Ticks) -> u32 {
        let lines = match path {
            Some(path) => &mut self.tallies.of(path).fresh.lines,
            None => &mut self.idle_lines.this_frame,
        };
        // A frame's last instruction may end in the next frame.
        let shown = |line: usize| line - usize::from(line == self.frame_lines);
        lines.insert(shown(self.line));
        while self.line_end < end {
            (self.line, self.line_end) = (self.line + 1, self.line_end + self.line_ticks);
            lines.insert(shown(self.line));
        }
        (end - std::mem::replace(&mut self.charged_to, end)) as u32
    }

    #[inline]
    fn charge(&mut self, path: Path, end: Ticks, calls: &Calls) {
        if end > self.charged_to {
            let ticks = self.advance(Some(path), end);
            let waited = self.waited.min(ticks);
            self.waited -= waited;
            let fresh = &mut self.tallies.of(path).fresh;
            (fresh.ticks, fresh.waited) = (fresh.ticks + ticks, fresh.waited + waited);
            self.tallies.add_to_calls(path, ticks.into(), calls);
            self.charges.push(Charge { path, ticks, waited });
        }
    }

    /// Time that turns out to be idle takes its share of the waits with it.
    fn charge_idle(&mut self, path: Path, start: Ticks, end: Ticks, calls: &Calls) {
        let share = |waited: u32, part: Ticks, whole: Ticks| {
            (u64::from(waited) * part).div_ceil(whole) as u32
        };
        if start > self.charged_to {
            self.waited = share(self.waited, start - self.charged_to, end - self.charged_to);
            self.charge(path, start, calls);
        }
        let mut owed = (self.charged_to - start) as u32;
        while owed > 0
            && let Some(Charge { path, ticks, waited }) = self.charges.pop()
        {
            let (fresh, refund) = (&mut self.tallies.of(path).fresh, ticks.min(owed));
            fresh.ticks -= refund;
            fresh.waited -= share(waited, refund.into(), ticks.into());
            self.tallies.add_to_calls(path, -i64::from(refund), calls);
            self.idle.current += u64::from(refund);
            owed -= refund;
        }
        self.charges.clear();
        self.waited = 0;
        self.idle.current += u64::from(self.advance(None, end));
    }

    fn settle(&mut self, calls: &Calls) {
        self.charges.clear();
        self.tallies.settle(calls);
    }

    pub fn end_frame(&mut self, machine: &mut Machine, Activity { calls, idle }: &Activity) {
        let (now, path) = (machine.now(), calls.path());
        match idle.is_idle(now) {
            true => self.charge_idle(path, self.charged_to, now, calls),
            false => self.charge(path, now, calls),
        }
        self.settle(calls);
        (self.line, self.line_end) = (0, machine.frame_start() + self.line_ticks);
        self.tallies.end_period(Period::Frame, true);
        self.idle.end_period();
        self.idle_lines.end_frame();
        self.instructions.end_frame(&self.tallies);
        self.cells.end_frame(machine);
    }

    #[inline(never)]
    fn begin_pass(&mut self, now: Ticks, calls: &Calls) {
        self.charge(calls.path(), now, calls);
        self.settle(calls);
        let idle = self.idle.sum + self.idle.current;
        self.passes.begin_pass(now, self.idle.periods, idle, &mut self.tallies);
    }

    /// Takes in a step that may change whose time it is.
    #[inline(never)]
    fn follow(&mut self, progress: Progress, calls: &Calls) {
        let Progress { step, path_before: path, depth_before: depth, idled, .. } = progress;
        let next = calls.path();
        if let Some(ticks) = idled {
            self.charge_idle(path, step.end - ticks, step.end, calls);
        } else if step.flow == Flow::Interrupt {
            self.charge(path, step.start, calls);
            self.tallies.count_call(next);
        } else {
            // A trampoline passes its call, and its time, to where it jumps.
            let is_passed_on = step.flow != Flow::Call
                && depth == calls.task().frames.len()
                && calls.link(path).caller == calls.link(next).caller;
            if is_passed_on {
                let trampoline = &mut self.tallies.of(path).fresh;
                trampoline.calls = trampoline.calls.saturating_sub(1);
            } else {
                self.charge(path, step.end, calls);
            }
            if step.flow == Flow::Call || is_passed_on {
                self.tallies.count_call(next);
            }
        }
    }
}

impl Tool for Profiler {
    fn interests(&self) -> Interests {
        if self.times_instructions { Interests::EVERY_STEP } else { Interests::empty() }
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        self.main_loop.as_ref().map(PassStarts::focus)
    }

    #[inline(always)]
    fn stepped(&mut self, progress: Progress, Activity { calls, .. }: &Activity) -> Verdict {
        let Progress { step, registers, path_before, idled, .. } = progress;
        self.waited += step.waited;
        if idled.is_some() || step.flow == Flow::Interrupt || calls.path() != path_before {
            self.follow(progress, calls);
        }
        if self.times_instructions {
            self.instructions.step(progress);
        }
        if self.main_loop.as_mut().is_some_and(|starts| starts.follows(step, registers)) {
            self.begin_pass(step.end, calls);
        }
        Verdict::Continue
    }

    fn run_ended(&mut self, waited: u32) {
        self.waited += waited;
    }

    #[inline]
    fn wrote(&mut self, write: &Write, _: &Activity) -> Verdict {
        self.cells.wrote(write);
        Verdict::Continue
    }
}
