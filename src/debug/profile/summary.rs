//! Runs the profiler, and names what it has counted.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::comparison::Baseline;
use super::passes::{Pass, Work};
use super::profiler::Profiler;
use super::results::{Costs, Difference, HotLine, Passes, Profile, Routine, Share, SlowPass, Task};
use super::spread::{Meter, mean};
use super::tallies::{Period, RoutineTally, Usage};
use crate::common::{Place, Ticks};
use crate::debug::activity::{Activity, Tracked};
use crate::debug::beam::Runner;
use crate::debug::calls::{self, Calls, Entry};
use crate::debug::figures::ratio;
use crate::debug::main_loop::MainLoop;
use crate::debug::symbols::{Names, Symbols};
use crate::files::interruption;
use crate::machine::Machine;
use crate::z80::disassemble::disassemble;

/// In a longer profile, this many frames are picked to be timed instruction by instruction.
const DETAILED_FRAMES: u64 = 500;
const HOT_LINES: usize = 20;
const DIFFERENCES: usize = 5;

pub struct Request<'a> {
    /// At least one.
    pub frames: u64,
    pub symbols: &'a Symbols,
    /// Where the user says that each pass begins.
    pub main_loop: Option<Place>,
    pub baseline: Option<&'a Baseline>,
    /// The command that opens the debugger at a moment.
    pub command: &'a dyn Fn(Ticks) -> String,
}

impl Profile {
    pub fn run(runner: &mut dyn Runner, request: &Request) -> Result<Self> {
        // Part of a frame would pass for each routine's least.
        if runner.machine_mut().beam().line > 0 {
            runner.run_frame(None)?;
        }
        let (machine, frames) = (runner.machine_mut(), request.frames);
        let found =
            || MainLoop::find(machine, frames.min(MainLoop::USUAL_FRAMES)).map(|it| it.place);
        let (start, main_loop) = (machine.now(), request.main_loop.or_else(found));
        let tool = Profiler::new(machine, main_loop);
        let mut tracked = Tracked { activity: Activity::of(machine, None), tool };
        let mut frames_run = 0;
        interruption::forgive((0..frames).try_for_each(|frame| {
            tracked.tool.times_instructions = is_detailed(frame, frames);
            let ran = runner.run_frame(Some(&mut tracked));
            let machine = runner.machine_mut();
            tracked.tool.end_frame(machine, &tracked.activity);
            tracked.follow_frame(machine);
            frames_run += 1;
            ran
        }))?;
        let request = &Request { frames: frames_run, ..*request };
        let machine = runner.machine_mut();
        machine.trace_fetches(false);
        let summary = Summary {
            profiler: &tracked.tool,
            calls: &tracked.activity.calls,
            names: Names::new(request.symbols, machine),
            passes: tracked.tool.passes.lengths.periods,
            machine,
            request,
        };
        let mut profile = summary.profile(main_loop, machine.now() - start);
        profile.comparison = request.baseline.map(|baseline| baseline.compare(&profile));
        Ok(profile)
    }

    /// A line for each chain of routines with its T-states, as flame-graph tools read them.
    pub fn folded(&self) -> String {
        let line = |(stack, ticks): (&Vec<String>, &u64)| {
            let names: Vec<_> = stack.iter().map(|name| name.replace(';', "_")).collect();
            format!("{} {ticks}", names.join(";"))
        };
        self.stacks.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}

/// Multiples of the golden ratio are spread evenly, and keep in step with no loop.
fn is_detailed(frame: u64, frames: u64) -> bool {
    const GOLDEN_FRACTION: u32 = 0x9E37_79B9;
    u64::from((frame as u32).wrapping_mul(GOLDEN_FRACTION)) * frames < DETAILED_FRAMES << 32
}

struct Summary<'a> {
    profiler: &'a Profiler,
    calls: &'a Calls,
    machine: &'a Machine,
    names: Names,
    request: &'a Request<'a>,
    passes: u64,
}

impl Summary<'_> {
    fn profile(&self, main_loop: Option<Place>, ticks: Ticks) -> Profile {
        let (Profiler { tallies, passes, idle, .. }, frames) = (self.profiler, self.request.frames);
        let details = tallies.calls_by_routine(self.calls).into_iter().zip(self.instructions());
        let mut routines: Vec<_> = (tallies.routines.iter().zip(details))
            .filter(|(tally, _)| tally.usage(Period::Frame).total.sum > 0)
            .map(|(tally, (call, instructions))| self.routine(tally, call, instructions))
            .collect();
        routines.sort_by_key(|it| Reverse((it.costs().total_t.mean, it.costs().own_t.mean)));
        let main_loop = main_loop.filter(|_| self.passes > 0);
        let redraws = self.profiler.cells.redraws();
        // A title's tune goes round too, but neither draws nor keeps to the frames.
        let updates = main_loop.filter(|place| {
            let waits = idle.sum * 100 > ticks && !place.bank.is_rom();
            waits || !redraws.cells.is_empty() || self.request.main_loop.is_some()
        });
        let clock_hz = u64::from(self.machine.model().clock_hz());
        Profile {
            machine: self.machine.model(),
            frames,
            frame_t: mean(ticks, frames),
            updates_per_second: updates.map(|_| ratio(self.passes * clock_hz, passes.lengths.sum)),
            main_loop: main_loop.map(|place| self.main_loop(place)),
            idle_t: idle.spread(frames),
            interrupts_t: tallies.interrupts.spread(frames),
            routines,
            tasks: self.calls.tasks().map(|task| self.task(task)).collect(),
            redraws,
            comparison: None,
            idle_lines: self.profiler.idle_lines.counts(),
            stacks: self.stacks(),
        }
    }

    fn name(&self, path: calls::Path) -> String {
        self.calls.routine_name(path, &self.names)
    }

    fn routine(
        &self,
        tally: &RoutineTally,
        call: Meter,
        instructions: BTreeMap<Place, u64>,
    ) -> Routine {
        let (pc, line_counts) = (self.calls.link(tally.path).routine, tally.lines.counts());
        let ran: Vec<_> = (0..line_counts.len()).filter(|&line| line_counts[line] > 0).collect();
        let runs = ran.chunk_by(|line, next| line + 1 == *next);
        let in_passes = Some(tally.usage(Period::Pass)).filter(|_| self.passes > 0);
        let (in_frames, frames) = (tally.usage(Period::Frame), self.request.frames);
        let (frame, pass) = (costs(in_frames, frames), in_passes.map(|it| costs(it, self.passes)));
        Routine {
            name: self.name(tally.path),
            pc: pc.address,
            symbol: self.names.symbol(pc).map(Into::into),
            source: self.names.line(pc).map(ToString::to_string),
            calls_per_frame: ratio(in_frames.calls.sum, frames),
            frame,
            calls_per_pass: in_passes.map(|usage| ratio(usage.calls.sum, self.passes)),
            pass,
            call_t: (call.periods > 0).then(|| call.spread(call.periods)),
            hot: self.hot_lines(instructions, pass.unwrap_or(frame).own_t.mean),
            lines: runs.map(|run| [run[0], run[run.len() - 1]]).collect(),
            line_counts,
        }
    }

    /// For each routine, the time of each of its instructions.
    fn instructions(&self) -> Vec<BTreeMap<Place, u64>> {
        let Profiler { tallies, instructions, .. } = self.profiler;
        let mut by_routine = vec![BTreeMap::new(); tallies.routines.len()];
        for (&(place, routine), &ticks) in instructions.ticks.iter() {
            by_routine[routine].insert(place, ticks);
        }
        by_routine
    }

    fn hot_lines(&self, instructions: BTreeMap<Place, u64>, own_ticks: u64) -> Vec<HotLine> {
        let all: u64 = instructions.values().sum();
        let mut lines = FxHashMap::default();
        for (place, ticks) in instructions {
            lines.entry(self.names.line(place).ok_or(place)).or_insert((place, 0)).1 += ticks;
        }
        let mut lines: Vec<_> = lines.into_values().collect();
        lines.sort_by_key(|&(place, ticks)| (Reverse(ticks), place));
        let hot_line = |&(place, ticks): &(Place, u64)| {
            let line = self.names.line(place);
            let byte = |at: u16| self.machine.byte_at(place.after(at.wrapping_sub(place.address)));
            let words = line.and_then(|line| line.text()).map(str::split_whitespace);
            HotLine {
                place: line.map_or_else(|| self.names.short(place), ToString::to_string),
                pc: place.address,
                text: words.map_or_else(
                    || disassemble(place.address, byte).to_string(),
                    |words| words.collect::<Vec<_>>().join(" "),
                ),
                share: ratio(ticks, all),
                mean_t: mean(own_ticks * ticks, all),
            }
        };
        lines.iter().take(HOT_LINES).map(hot_line).collect()
    }

    fn main_loop(&self, place: Place) -> Passes {
        let log = &self.profiler.passes;
        Passes {
            name: self.names.short(place),
            pc: place.address,
            source: self.names.line(place).map(ToString::to_string),
            passes: self.passes,
            length_t: log.lengths.spread(self.passes),
            busy_t: log.busy.spread(self.passes),
            slowest: log.slowest.iter().map(|(pass, work)| self.slow_pass(pass, work)).collect(),
            series: log.series.clone(),
            long_name: self.names.long(place),
        }
    }

    fn slow_pass(&self, pass: &Pass, work: &[Work]) -> SlowPass {
        let excess = pass.busy.saturating_sub(mean(self.profiler.passes.busy.sum, self.passes));
        let difference = |work: &Work| {
            let tally = &self.profiler.tallies.routines[work.routine];
            let usual = tally.usage(Period::Pass);
            let extra_t = work.total.saturating_sub(mean(usual.total.sum, self.passes));
            // What holds the whole loop explains nothing, unless it did the work itself.
            let holds_loop = usual.calls.sum == 0 && usual.own.sum * 2 < usual.total.sum;
            (extra_t > excess / 10 && !holds_loop).then(|| Difference {
                name: self.name(tally.path),
                extra_t,
                calls: work.calls,
                usual_calls: ratio(usual.calls.sum, self.passes),
            })
        };
        let mut differences: Vec<_> = work.iter().filter_map(difference).collect();
        differences.sort_by_key(|difference| Reverse(difference.extra_t));
        differences.truncate(DIFFERENCES);
        SlowPass {
            pass: pass.number,
            frame: pass.frame,
            at: pass.start,
            length_t: pass.length,
            busy_t: pass.busy,
            differences,
            command: (self.request.command)(pass.start),
        }
    }

    fn task(&self, task: &calls::Task) -> Task {
        let (calls, tallies, frames) = (self.calls, &self.profiler.tallies, self.request.frames);
        let mut shares = BTreeMap::<_, u64>::new();
        for tally in tallies.paths.iter().filter(|tally| tally.ticks > 0) {
            let outermost = calls.link(calls.outward(tally.path).last().unwrap_or(tally.path));
            if (outermost.entry, outermost.task) == (Entry::Root, task.number) {
                *shares.entry(self.name(tally.path)).or_default() += tally.ticks;
            }
        }
        let share = |(name, ticks): (String, u64)| Share { name, own_t: ticks.div_ceil(frames) };
        let mut routines: Vec<_> = shares.into_iter().map(share).collect();
        routines.sort_by_key(|share| Reverse(share.own_t));
        Task {
            name: self.name(task.root),
            stack: task.base,
            stack_bytes: task.base.wrapping_sub(task.low),
            turns_per_frame: ratio(task.turns, frames),
            total_t: tallies
                .tasks
                .get(&task.number)
                .map(|it| it.spread(frames))
                .unwrap_or_default(),
            routines,
        }
    }

    fn stacks(&self) -> BTreeMap<Vec<String>, u64> {
        let (Profiler { tallies, idle, .. }, mut stacks) = (self.profiler, BTreeMap::new());
        for tally in tallies.paths.iter().filter(|tally| tally.ticks > 0) {
            let mut stack: Vec<_> =
                self.calls.outward(tally.path).map(|it| self.name(it)).collect();
            stack.reverse();
            *stacks.entry(stack).or_default() += tally.ticks;
        }
        stacks.extend((idle.sum > 0).then(|| (vec!["(idle)".into()], idle.sum)));
        stacks
    }
}

fn costs(usage: &Usage, periods: u64) -> Costs {
    Costs {
        own_t: usage.own.spread(periods),
        total_t: usage.total.spread(periods),
        own_contention_t: mean(usage.own_waited.sum, periods),
        total_contention_t: mean(usage.total_waited.sum, periods),
    }
}
