//! The observer that stops the CPU when a trigger fires. Conditions are tried afterwards.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Cause;
use super::arrival::arrives;
use super::condition::Sample;
use super::lingering::Lingering;
use super::rule::{Rule, Trigger};
use super::shadows::Shadows;
use crate::common::{
    Flow, Focus, Interests, Observer, Place, PortAccess, Read, Registers, Step, Ticks, Verdict,
    Write,
};
use crate::debug::flow::{routine_at, was_just_called};
use crate::debug::opcodes::RET;
use crate::machine::Machine;

/// The firmware has stacks of its own. Its pushes this close under a limit are on the program's.
const FIRMWARE_PUSH_BYTES: u16 = 0x100;

/// A rule that is in force.
#[derive(Clone)]
pub(super) struct Armed {
    pub number: u32,
    pub rule: Rule,
    /// Instructions that have turned out to lie in an excused routine.
    excused: FxHashSet<Place>,
    /// For a free condition.
    sample: Option<Sample>,
}

#[derive(Clone, Default)]
pub(super) struct BreakObserver {
    pub armed: Vec<Armed>,
    pub shadows: Shadows,
    /// What the triggers themselves need, and that with what the shadows need.
    fixed_focus: Option<Arc<Focus>>,
    focus: Option<Arc<Focus>>,
    /// The triggers that have fired, by their places in `armed`.
    causes: Vec<(usize, Cause)>,
    /// The instruction that may have changed a free condition.
    last_to_act: Option<Place>,
    lingering: Lingering,
    /// When the last run ended.
    time: Ticks,
}

impl BreakObserver {
    pub fn arm(&mut self, rules: impl Iterator<Item = (u32, Rule)>) {
        let arm =
            |(number, rule)| Armed { number, rule, excused: Default::default(), sample: None };
        self.armed = rules.map(arm).collect();
        let mut focus = Arc::<Focus>::default();
        for armed in &self.armed {
            let (start, length, interests) = match armed.rule.trigger {
                Trigger::Run(span) => (span.start.address, span.length, Interests::EVERY_STEP),
                Trigger::Read(span) => (span.start.address, span.length, Interests::READS),
                Trigger::Write(span) => (span.start.address, span.length, Interests::WRITES),
                Trigger::StackBelow(limit) => (0, limit.into(), Interests::PUSHES),
                _ => continue,
            };
            Arc::make_mut(&mut focus).add(start, length, interests);
        }
        (self.fixed_focus, self.focus) = (Some(focus.clone()), Some(focus));
        let has = |is_it: fn(&Trigger) -> bool| self.armed.iter().any(|it| is_it(&it.rule.trigger));
        self.shadows.require(
            has(|trigger| matches!(trigger, Trigger::WriteCode)),
            has(|trigger| matches!(trigger, Trigger::ReadUnset)),
        );
    }

    /// Call it before each run. What is true already does not set a free condition off.
    pub fn begin(&mut self, machine: &Machine) {
        let (Some(fixed), Some(focus)) = (&self.fixed_focus, &mut self.focus) else { return };
        self.shadows.refocus(machine, fixed, focus);
        if machine.now() != self.time {
            self.lingering = Lingering::default();
        }
        if fixed.at(machine.registers().pc).contains(Interests::EVERY_STEP) {
            self.lingering.begin(machine.registers());
        }
        for armed in &mut self.armed {
            if let Trigger::Becomes(condition, _) = &armed.rule.trigger {
                let sample = armed.sample.insert(Sample::take(condition, machine));
                for address in sample.addresses() {
                    Arc::make_mut(focus).add(address, 1, Interests::WRITES);
                }
            }
        }
    }

    /// Call it after each run. It gives what has fired, but for what is excused.
    pub fn end(&mut self, machine: &Machine) -> Vec<(usize, Cause)> {
        self.time = machine.now();
        for read in self.shadows.settle(machine) {
            self.fire(|trigger| matches!(trigger, Trigger::ReadUnset), Cause::Read(read));
        }
        if let Some(pc) = self.last_to_act.take() {
            for (index, Armed { rule, sample, .. }) in self.armed.iter().enumerate() {
                if let (Trigger::Becomes(condition, wanted), Some(before)) = (&rule.trigger, sample)
                {
                    self.causes.extend(match condition.holds(machine) {
                        Ok(holds) => (holds == *wanted && holds != before.holds)
                            .then_some((index, Cause::Changed(pc))),
                        Err(fault) => Some((index, Cause::Fault(fault.to_string()))),
                    });
                }
            }
        }
        let mut causes = std::mem::take(&mut self.causes);
        causes.retain(|(index, cause)| !self.is_excused(*index, cause, machine));
        causes
    }

    fn is_excused(&mut self, index: usize, cause: &Cause, machine: &Machine) -> bool {
        let (Armed { rule, excused, .. }, Some(pc)) = (&mut self.armed[index], cause.culprit())
        else {
            return false;
        };
        let is_named = rule.excused.iter().any(|&entry| routine_at(machine, entry).contains(&pc));
        if is_named {
            excused.insert(pc);
        }
        match (&rule.trigger, cause) {
            (Trigger::WriteCode, Cause::Wrote(write)) => {
                // The firmware may load the next part of a program over this one, and a routine
                // that is to run only once puts a `RET` at its own entry.
                let is_meant = is_named
                    || !write.is_push && machine.is_firmware(pc)
                    || write.new == RET && was_just_called(machine, write.place);
                if is_meant {
                    self.shadows.forget_opcode(write.place);
                }
                is_meant
            }
            (&Trigger::StackBelow(limit), Cause::Wrote(write)) => {
                is_named
                    || machine.is_firmware(pc) && limit - write.place.address > FIRMWARE_PUSH_BYTES
            }
            _ => is_named,
        }
    }

    #[inline]
    fn fire(&mut self, fires: impl Fn(&Trigger) -> bool, cause: Cause) -> Verdict {
        for (index, armed) in self.armed.iter().enumerate() {
            if fires(&armed.rule.trigger)
                && cause.culprit().is_none_or(|pc| !armed.excused.contains(&pc))
            {
                self.causes.push((index, cause.clone()));
            }
        }
        Verdict::stop_if(!self.causes.is_empty())
    }

    /// Stops to try the free conditions, if the instruction at `pc` may have changed one.
    #[inline]
    fn reconsider(&mut self, pc: Place, is_touched: impl Fn(&Trigger, &Sample) -> bool) -> Verdict {
        let is_due = self.armed.iter().any(|armed| {
            armed.sample.as_ref().is_some_and(|sample| is_touched(&armed.rule.trigger, sample))
        });
        if is_due {
            self.last_to_act = Some(pc);
        }
        Verdict::stop_if(is_due)
    }
}

impl Observer for BreakObserver {
    fn interests(&self) -> Interests {
        let needs = self.armed.iter().map(|armed| match armed.rule.trigger {
            // The reads of a waiting loop are heard only if the loop is not skipped.
            Trigger::In(_) => Interests::PORTS | Interests::STRAIGHT,
            Trigger::Out(_) => Interests::PORTS,
            Trigger::Interrupt => Interests::CALLS,
            Trigger::Brk => Interests::TRAPS,
            _ => armed.sample.as_ref().map_or(Interests::empty(), Sample::interests),
        });
        needs.collect::<Interests>() | self.shadows.interests() | self.lingering.interests()
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        self.focus.clone()
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        let Step { pc, next, flow, .. } = *step;
        let mut verdict = self.shadows.stepped(step);
        let mut is_back = false;
        if !self.lingering.is_over() {
            is_back = self.lingering.is_back(step, registers);
            // The next run will not need to hear of every call.
            verdict = verdict | Verdict::stop_if(self.lingering.is_over());
        }
        if self.fixed_focus.as_ref().is_some_and(|focus| !focus.at(next.address).is_empty())
            && !is_back
            && arrives(step, registers)
        {
            let is_there =
                |trigger: &Trigger| matches!(trigger, Trigger::Run(span) if span.contains(next));
            verdict = verdict | self.fire(is_there, Cause::Arrived { from: pc, to: next });
        }
        verdict
            | match flow {
                Flow::Interrupt => {
                    self.fire(|trigger| matches!(trigger, Trigger::Interrupt), Cause::Interrupt)
                }
                Flow::Trap => self.fire(|trigger| matches!(trigger, Trigger::Brk), Cause::Brk(pc)),
                _ => Verdict::Continue,
            }
            | self.reconsider(pc, |trigger, sample| {
                matches!(trigger, Trigger::Becomes(it, _) if sample.may_differ(it, registers))
            })
    }

    fn read(&mut self, read: &Read) -> Verdict {
        let is_misuse = self.shadows.is_misuse(read);
        let fires = |trigger: &Trigger| match trigger {
            Trigger::Read(span) => span.contains(read.place),
            Trigger::ReadUnset => is_misuse == Some(true),
            _ => false,
        };
        self.fire(fires, Cause::Read(*read)) | Verdict::stop_if(is_misuse.is_none())
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        let Write { pc, place, is_push, .. } = *write;
        let changes_code = self.shadows.wrote(write);
        let fires = |trigger: &Trigger| match *trigger {
            Trigger::Write(span) => span.contains(place),
            Trigger::StackBelow(limit) => is_push && place.address < limit,
            Trigger::WriteCode => changes_code,
            _ => false,
        };
        let verdict = self.fire(fires, Cause::Wrote(*write));
        if changes_code && verdict == Verdict::Continue {
            self.shadows.forget_opcode(place);
        }
        verdict | self.reconsider(pc, |_, sample| sample.addresses().any(|it| it == place.address))
    }

    fn port_read(&mut self, access: &PortAccess) -> Verdict {
        let fires = |it: &Trigger| matches!(it, Trigger::In(ports) if ports.contains(access.port));
        self.fire(fires, Cause::PortRead(*access))
    }

    fn port_written(&mut self, access: &PortAccess) -> Verdict {
        let fires = |it: &Trigger| matches!(it, Trigger::Out(ports) if ports.contains(access.port));
        // It may have changed the paging, or a chip's register.
        self.fire(fires, Cause::PortWritten(*access)) | self.reconsider(access.pc, |_, _| true)
    }
}
