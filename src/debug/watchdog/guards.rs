//! What must never happen, and what must always hold.

use anyhow::Result;

use super::alarm::{Alarm, AlarmKind, calls_at};
use super::pace::Pace;
use crate::common::{Observer, Place, Ticks};
use crate::debug::breakpoints::{Breakpoint, Breakpoints, Cause, Hit, Rule, Trigger};
use crate::debug::expr::Expr;
use crate::debug::flow::jumps_to_itself;
use crate::debug::symbols::{Names, Symbols};
use crate::debug::timeline::Timeline;
use crate::debug::verdict_cache::VerdictCache;
use crate::machine::{Machine, Stop};

pub enum Guard {
    Never(Rule),
    /// As `Never`, for an assertion in the source.
    Written(Rule),
    /// It holds at the end of every frame.
    Always(Expr),
    /// No more than this many frames end between two arrivals of the PC there.
    Reaches(Place, u64),
}

#[derive(Clone)]
enum Watch {
    /// The number of its breakpoint.
    Never(u32),
    Written(u32),
    Always(Expr),
    Reaches(u32, Pace),
}

#[derive(Clone, Default)]
pub struct Guards {
    /// Each with its name, such as the line that set it.
    list: Vec<(String, Watch)>,
    breakpoints: Breakpoints,
    verdicts: VerdictCache,
    /// Where the last run ended.
    time: Option<Ticks>,
}

impl Guards {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.list.iter().any(|(known, _)| known == name)
    }

    pub fn have_run(&self) -> bool {
        self.time.is_some()
    }

    /// Sets a guard from the machine's present on. A condition that is true already is a breach.
    pub fn add(
        &mut self,
        name: String,
        guard: Guard,
        machine: &Machine,
        timeline: &Timeline,
    ) -> Result<Option<Alarm>> {
        let is_broken = match &guard {
            Guard::Never(Rule { trigger: Trigger::Becomes(it, true), condition, .. }) => {
                let is_meant = condition.as_ref().map_or(Ok(true), |it| it.holds(machine))?;
                (is_meant && it.holds(machine)?).then(|| it.explain(machine))
            }
            _ => None,
        };
        let watch = match guard {
            Guard::Never(rule) => Watch::Never(self.breakpoints.add_rule(&name, rule)),
            Guard::Written(rule) => Watch::Written(self.breakpoints.add_rule(&name, rule)),
            Guard::Always(condition) => Watch::Always(condition),
            Guard::Reaches(place, frames) => {
                let number = self.breakpoints.add_rule(&name, Trigger::at(place).into());
                Watch::Reaches(number, Pace::new(place, frames, machine))
            }
        };
        self.list.push((name, watch));
        self.breakpoints.prepare(machine, timeline).inspect_err(|_| self.remove_last())?;
        let index = self.list.len() - 1;
        Ok(is_broken.map(|details| self.alarm(index, machine.beam().frame, details, None, machine)))
    }

    /// Lifts the source's own guards, for a debugger that deals with them itself.
    pub fn remove_written(&mut self) {
        for (_, watch) in self.list.extract_if(.., |(_, watch)| matches!(watch, Watch::Written(_)))
        {
            let is_it =
                |it: &Breakpoint| matches!(watch, Watch::Written(number) if it.number == number);
            self.breakpoints.remove_where(is_it);
        }
    }

    /// Lifts the guard that was set last.
    pub fn remove_last(&mut self) {
        if let Some((
            _,
            Watch::Never(number) | Watch::Written(number) | Watch::Reaches(number, _),
        )) = self.list.pop()
        {
            self.breakpoints.remove_where(|breakpoint| breakpoint.number == number);
        }
    }

    pub(super) fn run(
        &mut self,
        machine: &mut Machine,
        timeline: &mut Timeline,
        symbols: &Symbols,
        until: Ticks,
        mut observer: Option<&mut dyn Observer>,
    ) -> Result<(Stop, Option<Alarm>)> {
        if self.list.is_empty() {
            self.time = None;
            return Ok((timeline.run(machine, until, observer), None));
        }
        timeline.record(machine);
        self.breakpoints.prepare(machine, timeline)?;
        if self.time.is_some_and(|time| time != machine.now()) {
            self.verdicts = VerdictCache::default();
            for (_, watch) in &mut self.list {
                if let Watch::Reaches(_, pace) = watch {
                    pace.resume(machine);
                }
            }
        }
        loop {
            let beside = observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer);
            let (stop, mut hits) =
                self.breakpoints.run(machine, until, beside, |machine, until, all| {
                    timeline.run(machine, until, all)
                });
            self.time = Some(machine.now());
            if stop.frame_ended && self.breakpoints.wait_for_flicker() {
                // What was guessed of the future may have turned out otherwise.
                let events = timeline
                    .events_between(timeline.frames_before(machine.now(), 2), machine.now());
                events.last().inspect(|(time, _)| self.verdicts.forget_from(*time));
                hits.extend(self.breakpoints.flicker_hit(machine, timeline, &mut self.verdicts));
                self.verdicts.forget_before(machine.beam().frame - 1, 0);
            }
            let breach = self.judge(&hits, stop.frame_ended, machine, timeline, symbols)?;
            if breach.is_some() || stop != Stop::default() || machine.now() >= until {
                return Ok((stop, breach));
            }
        }
    }

    fn judge(
        &mut self,
        hits: &[Hit],
        frame_ended: bool,
        machine: &Machine,
        timeline: &Timeline,
        symbols: &Symbols,
    ) -> Result<Option<Alarm>> {
        let names = || Names::new(symbols, machine);
        let hit_of = |number: u32| hits.iter().find(|hit| hit.number == number);
        let frame = machine.beam().frame - u64::from(frame_ended);
        let mut first = None;
        for (index, (_, watch)) in self.list.iter_mut().enumerate() {
            let breach = match watch {
                Watch::Never(number) | Watch::Written(number) => {
                    hit_of(*number).map(|hit| blame(hit, timeline, &names()))
                }
                Watch::Always(condition) if frame_ended && !condition.holds(machine)? => {
                    let last_change = last_change(condition, machine, timeline);
                    let (lines, culprit) =
                        last_change.map(|hit| blame(&hit, timeline, &names())).unwrap_or_default();
                    Some(([condition.explain(machine), lines].concat(), culprit))
                }
                Watch::Always(_) => None,
                Watch::Reaches(number, pace) => {
                    let breach =
                        pace.is_overdue(machine).then(|| pace.explain(machine, timeline, &names()));
                    if breach.is_some() {
                        pace.resume(machine);
                    } else if hit_of(*number).is_some() && !jumps_to_itself(machine, machine.pc()) {
                        pace.arrive(machine);
                    }
                    breach
                }
            };
            first = first.or(breach.map(|breach| (index, breach)));
        }
        Ok(first.map(|(index, (lines, culprit))| self.alarm(index, frame, lines, culprit, machine)))
    }

    fn alarm(
        &self,
        index: usize,
        frame: u64,
        details: Vec<String>,
        culprit: Option<Place>,
        machine: &Machine,
    ) -> Alarm {
        let summary = format!("{} was breached in frame {frame}", self.list[index].0);
        Alarm { kind: AlarmKind::Guard(index), summary, details, culprit, moment: machine.now() }
    }
}

fn blame(hit: &Hit, timeline: &Timeline, names: &Names) -> (Vec<String>, Option<Place>) {
    let mut lines = vec![hit.cause.describe(names)];
    if hit.cause.culprit().is_some() {
        lines.extend(calls_at(timeline, hit.time, names));
    }
    (lines, hit.cause.culprit())
}

/// The instruction that last made `condition` false, in the frame that has just ended.
fn last_change(condition: &Expr, machine: &Machine, timeline: &Timeline) -> Option<Hit> {
    let (mut breakpoints, end) = (Breakpoints::default(), machine.now());
    breakpoints.add_rule("", Trigger::Becomes(condition.clone(), false).into());
    let mut copy = timeline.copy_at(timeline.frames_before(end, 2));
    breakpoints.prepare(&copy, timeline).ok()?;
    let mut last = None;
    while copy.now() < end {
        let (_, hits) = breakpoints.run(&mut copy, end, None, |copy, until, observer| {
            timeline.replay(copy, until, observer)
        });
        last = hits.into_iter().rfind(|hit| matches!(hit.cause, Cause::Changed(_))).or(last);
    }
    last
}
