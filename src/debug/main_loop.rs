//! Finds where a program's main loop comes round.
//!
//! Each instruction that runs once in a pass runs the same number of times, at even intervals.
//! Animations and inner loops make such groups too, at a fraction or a multiple of the rate. The
//! main loop's group is the largest of those that reach the outermost routine, unless that routine
//! is BASIC's interpreter or comes round more often than the screen can show.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::activity::{Activity, Progress, Tool, Tracked};
use super::tally::ByPlace;
use crate::common::{Bank, Flow, Focus, Interests, Place, Registers, Rom, Step, Ticks, Verdict};
use crate::machine::Machine;

/// A loop that comes round this often only waits, or is an inner one.
const MOST_PASSES_A_FRAME: u64 = 2;
const SLOWEST_PASS_FRAMES: u64 = 50;
/// A game whose own handlers take this part of the time may have its main loop in them.
const BUSY_HANDLERS_PERCENT: u64 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MainLoop {
    /// An instruction that runs once in each pass: the top of the loop, if a jump shows that.
    pub place: Place,
    /// The mean length of a usual pass.
    pub pass_ticks: Ticks,
}

impl MainLoop {
    /// Enough for five of the slowest passes.
    pub const USUAL_FRAMES: u64 = 5 * SLOWEST_PASS_FRAMES;

    /// Watches a copy of the machine for this many frames.
    pub fn find(machine: &Machine, frames: u64) -> Option<Self> {
        let mut copy = machine.clone();
        copy.mixer_mut().set_on(false);
        let most_runs = (MOST_PASSES_A_FRAME * frames) as usize;
        let census = Census { most_runs, was_halted: copy.registers().halted, ..Census::default() };
        let mut tracked = Tracked { activity: Activity::of(&copy, None), tool: census };
        for _ in 0..frames {
            copy.run(Ticks::MAX, Some(&mut tracked));
            tracked.follow_frame(&copy);
        }
        let (census, all_ticks) = (tracked.tool, copy.now() - machine.now());
        let frame_ticks = Ticks::from(machine.spec().frame_ticks);
        let steady = census.sites.iter().filter_map(|(&(place, is_in_handler), site)| {
            let pass_ticks = site.steady_interval(frame_ticks, all_ticks)?;
            Some(Candidate { found: Self { place, pass_ticks }, is_in_handler, site })
        });
        let steady: Vec<_> = steady.filter(|it| it.site.times.len() <= most_runs).collect();
        let among = |is_meant: fn(&Candidate) -> bool| -> Vec<_> {
            steady.iter().filter(|it| is_meant(it)).collect()
        };
        let own = among(|it| !it.is_in_handler && !it.found.place.bank.is_rom());
        let own_depth = own.iter().map(|it| it.site.depth).min();
        if own_depth.is_some_and(|depth| !census.is_interpreting_above(depth)) {
            return census.choose(&own, frame_ticks);
        }
        let handlers = among(|it| it.is_in_handler && !it.found.place.bank.is_rom());
        let handlers_work = census.handler_ticks * 100 >= all_ticks * BUSY_HANDLERS_PERCENT;
        let all = among(|it| !it.is_in_handler);
        let in_handlers = || census.choose(&handlers, frame_ticks).filter(|_| handlers_work);
        census.largest(&all, |_| true).map(|(found, _)| found).or_else(in_handlers)
    }
}

struct Candidate<'a> {
    found: MainLoop,
    is_in_handler: bool,
    site: &'a Site,
}

/// What is known of one instruction.
#[derive(Default)]
struct Site {
    /// When it ran, unless that was too often.
    times: Vec<Ticks>,
    /// The fewest calls that were open at it, and on which stack.
    depth: usize,
    task: u16,
    /// The longest jump back to it.
    loop_bytes: u16,
}

impl Site {
    /// The mean of the intervals that are like the median, if most are. A lost life or a new
    /// room may break the rhythm.
    fn steady_interval(&self, frame_ticks: Ticks, all_ticks: Ticks) -> Option<Ticks> {
        let mut intervals: Vec<_> =
            self.times.array_windows().map(|[at, next]| next - at).collect();
        intervals.sort_unstable();
        let (count, median) = (intervals.len(), *intervals.get(intervals.len() / 2)?);
        intervals.retain(|&interval| 2 * interval.max(median) <= 5 * interval.min(median));
        let steady_ticks: Ticks = intervals.iter().sum();
        let is_steady = intervals.len() >= 3
            && 4 * intervals.len() >= 3 * count
            && 3 * steady_ticks >= all_ticks;
        let rates =
            frame_ticks * 11 / (10 * MOST_PASSES_A_FRAME)..=frame_ticks * SLOWEST_PASS_FRAMES;
        (is_steady && rates.contains(&median)).then(|| steady_ticks / intervals.len() as Ticks)
    }
}

#[derive(Default)]
struct Census {
    /// By their places, and whether they ran in an interrupt's handler.
    sites: ByPlace<bool, Site>,
    most_runs: usize,
    is_in_handler: bool,
    handler_ticks: Ticks,
    /// How long each task has waited.
    idle_ticks: FxHashMap<u16, Ticks>,
    was_halted: bool,
}

impl Census {
    /// Whether BASIC keeps running with fewer calls open than this.
    fn is_interpreting_above(&self, depth: usize) -> bool {
        self.sites.iter().any(|(&(place, is_in_handler), site)| {
            let is_basic = matches!(place.bank, Bank::Rom(Rom::Basic48 | Rom::CpcBasic));
            is_basic && !is_in_handler && site.depth < depth && site.times.len() > 2
        })
    }

    fn choose(&self, candidates: &[&Candidate], frame_ticks: Ticks) -> Option<MainLoop> {
        let depth = candidates.iter().map(|it| it.site.depth).min()?;
        let (outermost, size) = self.largest(candidates, |it| it.site.depth == depth)?;
        // A loop that outruns the screen only shares out the work of the game's true steps.
        let can_be_shown = |found: MainLoop| 20 * found.pass_ticks >= 19 * frame_ticks;
        let slower = self.largest(candidates, |it| can_be_shown(it.found));
        let slower =
            slower.filter(|&(_, its_size)| !can_be_shown(outermost) && 2 * its_size >= size);
        Some(slower.map_or(outermost, |(found, _)| found))
    }

    /// The head and the size of the largest group that has an eligible member.
    fn largest(
        &self,
        candidates: &[&Candidate],
        is_eligible: impl Fn(&Candidate) -> bool,
    ) -> Option<(MainLoop, usize)> {
        let runs = |it: &Candidate| it.site.times.len();
        let mut counts: Vec<_> = candidates.iter().map(|it| runs(it)).collect();
        counts.sort_unstable();
        // The watch begins and ends within a pass, so a group's counts may differ by one.
        let size = |runs: usize| {
            counts.partition_point(|&count| count <= runs + 1)
                - counts.partition_point(|&count| count < runs - 1)
        };
        let eligible = candidates.iter().filter(|it| is_eligible(it));
        let passes =
            eligible.clone().map(|it| runs(it)).max_by_key(|&it| (size(it), Reverse(it)))?;
        let head = eligible.filter(|it| runs(it).abs_diff(passes) <= 1).max_by_key(|it| {
            // Of several tasks, the one that waits for the frame runs the others.
            let (Site { depth, task, loop_bytes, .. }, place) = (it.site, it.found.place);
            let idle_ticks = self.idle_ticks.get(task);
            (!place.bank.is_rom(), Reverse(depth), idle_ticks, loop_bytes, Reverse(place))
        });
        Some((head?.found, size(passes)))
    }
}

impl Tool for Census {
    fn interests(&self) -> Interests {
        Interests::EVERY_STEP
    }

    #[inline(always)]
    fn stepped(&mut self, progress: Progress, Activity { calls, .. }: &Activity) -> Verdict {
        let Progress { step, registers, path_before, depth_before, idled } = progress;
        let is_in_handler = self.is_in_handler;
        if calls.path() != path_before {
            self.is_in_handler = calls.task().is_in_handler();
        }
        if let Some(ticks) = idled {
            *self.idle_ticks.entry(calls.link(path_before).task).or_default() += ticks;
        }
        if std::mem::replace(&mut self.was_halted, registers.halted) || step.flow == Flow::Interrupt
        {
            return Verdict::Continue;
        }
        if is_in_handler && !step.pc.bank.is_rom() {
            self.handler_ticks += step.end - step.start;
        }
        let site = self.sites.entry(step.pc, is_in_handler);
        if site.times.len() > self.most_runs {
            return Verdict::Continue;
        } else if site.times.is_empty() || depth_before < site.depth {
            (site.depth, site.task) = (depth_before, calls.link(path_before).task);
        }
        site.times.push(step.start);
        if step.flow == Flow::Jump && step.next.address < step.pc.address {
            let top = self.sites.entry(step.next, is_in_handler);
            top.loop_bytes = top.loop_bytes.max(step.pc.address - step.next.address);
        }
        Verdict::Continue
    }
}

/// Tells when a pass begins. It needs every interrupt, and the steps of its [`Self::focus`].
#[derive(Clone)]
pub struct PassStarts {
    pub place: Place,
    focus: Arc<Focus>,
    arrived: Option<Ticks>,
    /// An interrupt came just after an arrival, so its return is no new one.
    is_put_off: bool,
}

impl PassStarts {
    pub fn at(place: Place) -> Self {
        Self { place, focus: Focus::on_arrival(place.address), arrived: None, is_put_off: false }
    }

    pub fn focus(&self) -> Arc<Focus> {
        self.focus.clone()
    }

    /// Whether a pass begins as this step ends.
    #[inline(always)]
    pub fn follows(&mut self, step: &Step, registers: &Registers) -> bool {
        if step.flow == Flow::Interrupt && self.place.admits(step.pc) {
            self.is_put_off = self.arrived == Some(step.start);
        }
        if !self.place.admits(step.next) || registers.halted {
            return false;
        }
        self.arrived = Some(step.end);
        let is_repeat = step.pc == step.next && step.flow == Flow::Straight;
        !std::mem::take(&mut self.is_put_off) && !is_repeat
    }
}
