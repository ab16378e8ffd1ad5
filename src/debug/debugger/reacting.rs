//! What the debugger does when a breakpoint is hit.

use super::stop_reason::StopReason;
use super::subject::Subject;
use super::traps::{Action, Trap};
use super::{Debugger, Tone};
use crate::debug::breakpoints::{Cause, Hit, Rule, Trigger};
use crate::debug::expr::Template;
use crate::debug::symbols::{Check, CheckKind, Names};
use crate::machine::Machine;

impl Debugger {
    /// Gives the numbers of its breakpoints.
    pub fn add_trap(&mut self, name: &str, rules: Vec<Rule>, trap: Trap) -> Vec<u32> {
        let numbers: Vec<_> =
            rules.into_iter().map(|rule| self.breakpoints.add_rule(name, rule)).collect();
        self.traps.push_mut(trap).numbers.clone_from(&numbers);
        numbers
    }

    pub fn remove_trap(&mut self, numbers: &[u32]) {
        self.breakpoints.remove_where(|breakpoint| numbers.contains(&breakpoint.number));
        self.traps.retain(|trap| trap.numbers != numbers);
    }

    /// From now on, the breakpoints, assertions and log points in the source work, and so does
    /// `ED FF`. Someone who only plays does not want them.
    pub fn attend(&mut self, subject: &mut Subject) {
        self.follow(subject);
        if !std::mem::replace(&mut self.is_attended, true) {
            self.breakpoints.add_unlisted("brk", Trigger::Brk.into());
            self.set_source_traps(subject.machine);
        }
    }

    /// Sets the source's traps afresh, for the build that there now is.
    pub(super) fn set_source_traps(&mut self, machine: &Machine) {
        for trap in Vec::from_iter(self.traps.extract_if(.., |trap| trap.is_written_in_source)) {
            self.remove_trap(&trap.numbers);
        }
        if !self.is_attended {
            return;
        }
        let symbols = self.symbols.clone();
        for Check { kind, line, written, rule, .. } in symbols.checks() {
            let name = line.as_ref().map_or(written.clone(), |line| format!("{line}: {written}"));
            let action = match kind {
                CheckKind::Breakpoint | CheckKind::Watch => Ok(Action::Stop),
                CheckKind::Assertion => Ok(Action::Fail),
                CheckKind::Log(text) => {
                    Template::parse(text, &symbols, &Default::default()).map(Action::Log)
                }
            };
            match action.and_then(|action| Ok((Rule::parse(rule, machine, &symbols)?, action))) {
                Ok((rule, action)) => {
                    _ = self.add_trap(&name, vec![rule], Trap::written_in_source(action))
                }
                Err(error) => self.say(Tone::Error, format!("{name}: {error:#}")),
            }
        }
    }

    /// Whether a search of the past should end at this hit.
    pub(super) fn stops_at(&self, hit: &Hit) -> bool {
        let trap = self.traps.iter().find(|trap| trap.numbers.contains(&hit.number));
        !trap.is_some_and(|trap| matches!(trap.action, Action::Log(_)))
    }

    /// Does what the hits of one instruction call for. Gives why to stop, if any calls for that.
    pub(super) fn react(&mut self, mut hits: Vec<Hit>, machine: &Machine) -> Option<StopReason> {
        hits.retain(|hit| {
            self.breakpoints.count(hit);
            let trap = self.traps.iter_mut().find(|trap| trap.numbers.contains(&hit.number));
            let Some(trap) = trap else { return true };
            let counts = trap.count_hit();
            let (Action::Log(template), true) = (&trap.action, counts) else { return counts };
            self.messages.push(match template.render(machine) {
                Ok(text) => (Tone::Output, text),
                Err(error) => (Tone::Error, format!("{error:#}")),
            });
            false
        });
        (!hits.is_empty()).then(|| self.announce(hits, machine))
    }

    /// Tells the user of the hits that the machine has stopped at.
    pub(super) fn announce(&mut self, hits: Vec<Hit>, machine: &Machine) -> StopReason {
        let (names, mut failure) = (Names::new(&self.symbols, machine), None);
        for hit in &hits {
            let breakpoint = self.breakpoints.iter().find(|known| known.number == hit.number);
            let Some(breakpoint) = breakpoint else { continue };
            let is_failure =
                |trap: &Trap| matches!(trap.action, Action::Fail) && trap.numbers == [hit.number];
            let fails = self.traps.iter().any(is_failure);
            let what = if fails {
                format!("{} does not hold", breakpoint.text)
            } else {
                breakpoint.to_string()
            };
            let message = match hit.cause {
                Cause::Arrived { .. } | Cause::Interrupt | Cause::Beam => what,
                _ => format!("{what}: {}", hit.cause.describe(&names)),
            };
            self.say(if fails { Tone::Error } else { Tone::Note }, &message);
            failure = failure.or(fails.then_some(message));
        }
        failure.map_or(StopReason::Breakpoint(hits), StopReason::Assertion)
    }
}
