//! Reasons to stop: a place in the code, an access, a condition, an interrupt, the beam, or flicker.
//! The debugger's breakpoints and a script's `never` lines are both these.

mod arrival;
mod cause;
mod condition;
mod lingering;
mod observer;
mod rule;
mod shadows;
mod syntax;

use std::fmt;

use anyhow::{Context, Result};

pub use self::arrival::{Arrival, POPPED_BYTES, arrives};
pub use self::cause::Cause;
use self::observer::{Armed, BreakObserver};
pub use self::rule::{Rule, Span, Trigger};
pub use self::syntax::{BREAK_FORMS, BREAK_WORDS, Syntax};
use super::symbols::Symbols;
use super::timeline::Timeline;
use super::verdict_cache::VerdictCache;
use crate::common::{Beam, Observer, Pair, Place, Ticks};
use crate::machine::{Machine, Stop};

#[derive(Clone)]
pub struct Breakpoint {
    /// It stays the same while the breakpoint lasts.
    pub number: u32,
    /// As the user wrote it, or what to call one that was given as a [`Rule`].
    pub text: String,
    pub enabled: bool,
    pub hits: u64,
    /// Whether its names are looked up again in a rebuilt program.
    is_typed: bool,
    rule: Result<Rule, String>,
}

impl Breakpoint {
    /// Why it does nothing in the program as it now is.
    pub fn fault(&self) -> Option<&str> {
        self.rule.as_ref().err().map(String::as_str)
    }

    pub fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref().ok()
    }

    /// The instruction that it stops at, if it is of that kind.
    pub fn place(&self) -> Option<Place> {
        match self.rule()?.trigger {
            Trigger::Run(Span { start, length: 1 }) => Some(start),
            _ => None,
        }
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "breakpoint {}, {}", self.number, self.text)?;
        match self.fault() {
            Some(fault) => write!(formatter, ": {}", fault.lines().next().unwrap_or_default()),
            None if self.enabled => Ok(()),
            None => formatter.write_str(" (off)"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Hit {
    /// The breakpoint's.
    pub number: u32,
    pub time: Ticks,
    pub cause: Cause,
}

#[derive(Clone, Default)]
pub struct Breakpoints {
    list: Vec<Breakpoint>,
    last_number: u32,
    observer: BreakObserver,
    /// Whether the list may have changed since the observer was armed.
    has_changed: bool,
}

impl Breakpoints {
    pub fn iter(&self) -> impl Iterator<Item = &Breakpoint> {
        self.list.iter()
    }

    /// Adds the breakpoint that `text` describes, unless it is there already.
    pub fn add(&mut self, text: &str, machine: &Machine, symbols: &Symbols) -> Result<&Breakpoint> {
        let (text, rule) = (text.trim(), Rule::parse(text, machine, symbols)?);
        let known = self.list.iter().find(|known| known.is_typed && known.text == text);
        let number = known.map(|known| known.number).unwrap_or_else(|| self.add_rule(text, rule));
        let breakpoint = self.get_mut(number)?;
        breakpoint.is_typed = true;
        Ok(breakpoint)
    }

    /// Adds a breakpoint that goes by `name`, and gives its number.
    pub fn add_rule(&mut self, name: &str, rule: Rule) -> u32 {
        (self.last_number, self.has_changed) = (self.last_number + 1, true);
        let (number, text) = (self.last_number, name.into());
        self.list.push(Breakpoint {
            number,
            text,
            enabled: true,
            hits: 0,
            is_typed: false,
            rule: Ok(rule),
        });
        number
    }

    /// Adds breakpoint 0, which [`Self::listed`] leaves out.
    pub fn add_unlisted(&mut self, name: &str, rule: Rule) {
        self.add_rule(name, rule);
        self.last_number -= 1;
        self.list.last_mut().into_iter().for_each(|added| added.number = 0);
    }

    /// Those that the user has asked for.
    pub fn listed(&self) -> impl Iterator<Item = &Breakpoint> {
        self.iter().filter(|breakpoint| breakpoint.number != 0)
    }

    pub fn get_mut(&mut self, number: u32) -> Result<&mut Breakpoint> {
        self.has_changed = true;
        let found = self.list.iter_mut().find(|known| known.number == number);
        found.with_context(|| format!("there is no breakpoint {number}"))
    }

    /// Counts a hit, and gives its breakpoint.
    pub fn count(&mut self, hit: &Hit) -> Option<&Breakpoint> {
        let breakpoint = self.list.iter_mut().find(|known| known.number == hit.number)?;
        breakpoint.hits += 1;
        Some(breakpoint)
    }

    pub fn remove_where(&mut self, is_unwanted: impl Fn(&Breakpoint) -> bool) {
        self.has_changed = true;
        self.list.retain(|known| !is_unwanted(known));
    }

    /// Looks every name up again. A breakpoint whose name has gone waits for it to come back.
    pub fn resolve(&mut self, machine: &Machine, symbols: &Symbols) {
        (self.observer, self.has_changed) = (BreakObserver::default(), true);
        for breakpoint in self.list.iter_mut().filter(|breakpoint| breakpoint.is_typed) {
            let rule = Rule::parse(&breakpoint.text, machine, symbols);
            breakpoint.rule = rule.map_err(|fault| fault.to_string());
        }
    }

    fn active(&self) -> impl Iterator<Item = (u32, &Rule)> {
        let enabled = self.list.iter().filter(|breakpoint| breakpoint.enabled);
        enabled.filter_map(|breakpoint| Some((breakpoint.number, breakpoint.rule()?)))
    }

    pub fn any_active(&self) -> bool {
        self.active().next().is_some()
    }

    fn on_flicker(&self) -> impl Iterator<Item = (u32, &Rule)> {
        self.active().filter(|(_, rule)| matches!(rule.trigger, Trigger::Flicker))
    }

    pub fn wait_for_flicker(&self) -> bool {
        self.on_flicker().next().is_some()
    }

    /// The hit for a machine that has just ended a frame, if that frame flickered.
    pub fn flicker_hit(
        &self,
        machine: &Machine,
        timeline: &Timeline,
        verdicts: &mut VerdictCache,
    ) -> Option<Hit> {
        let frame = machine.beam().frame.saturating_sub(1);
        let mut rules = self.on_flicker().filter(|_| verdicts.flickered(timeline, frame));
        rules.find_map(|(number, rule)| judge(number, rule, Cause::Flickered { frame }, machine))
    }

    /// The hits for a machine whose PC has been put where it is, by a snapshot or a line.
    pub fn hits_in_place(&self, machine: &Machine) -> Vec<Hit> {
        let pc = machine.pc();
        let is_here = |rule: &Rule| matches!(rule.trigger, Trigger::Run(span) if span.contains(pc));
        let here = self.active().filter(|(_, rule)| is_here(rule) && !machine.registers().halted);
        let cause = Cause::Arrived { from: pc, to: pc };
        here.filter_map(|(number, rule)| judge(number, rule, cause.clone(), machine)).collect()
    }

    /// Call it before [`Self::run`] whenever the list, the machine or its place on the record may
    /// have changed. It fails if a trigger needs more of the past than the record holds.
    pub fn prepare(&mut self, machine: &Machine, timeline: &Timeline) -> Result<()> {
        if std::mem::take(&mut self.has_changed) {
            let rules: Vec<_> =
                self.active().map(|(number, rule)| (number, rule.clone())).collect();
            self.observer.arm(rules.into_iter());
        }
        self.observer.shadows.catch_up(machine, timeline)
    }

    /// Has `run`, which stands for [`Machine::run`], go some way towards `until`: not past the end
    /// of a frame, a hit, or a stop by the observer `beside`. The stop is `observed` only for that.
    pub fn run(
        &mut self,
        machine: &mut Machine,
        until: Ticks,
        beside: Option<&mut dyn Observer>,
        run: impl FnOnce(&mut Machine, Ticks, Option<&mut dyn Observer>) -> Stop,
    ) -> (Stop, Vec<Hit>) {
        let observer = &mut self.observer;
        if observer.armed.is_empty() {
            return (run(machine, until, beside), Vec::new());
        }
        observer.begin(machine);
        let (started, before) = (machine.now(), machine.beam());
        let beam_stops = observer.armed.iter().filter_map(|armed| armed.rule.trigger.beam_t());
        let ahead = beam_stops.filter(|&t| t > before.t).map(|t| Ticks::from(t - before.t));
        let limit = ahead.min().map_or(until, |ahead| until.min(started + ahead));
        let stop = match beside {
            None => Stop { observed: false, ..run(machine, limit, Some(observer)) },
            Some(beside) => {
                let mut pair = Pair::new(&mut *observer, beside);
                let stop = run(machine, limit, Some(&mut pair));
                Stop { observed: pair.stops().1, ..stop }
            }
        };
        let mut causes = observer.end(machine);
        for (index, armed) in observer.armed.iter().enumerate() {
            let passed = |t| beam_passed(t, before, machine.now() - started, machine.beam());
            causes.extend(
                armed.rule.trigger.beam_t().is_some_and(passed).then_some((index, Cause::Beam)),
            );
        }
        let judged = causes.into_iter().filter_map(|(index, cause)| {
            let Armed { number, rule, .. } = &observer.armed[index];
            judge(*number, rule, cause, machine)
        });
        let mut hits: Vec<_> = judged.collect();
        // An instruction may touch a span twice.
        hits.sort_by_key(|hit| hit.number);
        hits.dedup_by_key(|hit| hit.number);
        (stop, hits)
    }
}

/// Whether a run of `ticks`, which ended at most one frame, took the beam past T-state `t`.
fn beam_passed(t: u32, before: Beam, ticks: Ticks, after: Beam) -> bool {
    if after.frame == before.frame {
        return before.t < t && t <= after.t;
    }
    let frame_length = Ticks::from(before.t) + ticks - Ticks::from(after.t);
    t <= after.t || before.t < t && Ticks::from(t) < frame_length
}

/// Tries the condition. One that cannot be worked out stops the run too, and says why.
fn judge(number: u32, rule: &Rule, cause: Cause, machine: &Machine) -> Option<Hit> {
    let cause = match rule.condition.as_ref().map(|condition| condition.holds(machine)) {
        Some(Ok(false)) => return None,
        Some(Err(fault)) => Cause::Fault(fault.to_string()),
        _ => cause,
    };
    Some(Hit { number, time: machine.now(), cause })
}
