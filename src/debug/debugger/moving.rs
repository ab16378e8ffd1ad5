//! Going somewhere: by a step, by running until something stops it, or by searching the record.

use anyhow::{Context, Result, ensure};

use super::command::Target;
use super::history::{Replay, Search};
use super::line_steps::{LineStep, NextLine, previous_line};
use super::{Debugger, Effect, StopReason, Subject, Tone};
use crate::common::{Observer, Ticks};
use crate::debug::beam::Kind;
use crate::debug::breakpoints::Arrival;
use crate::debug::timeline::{Direction, Stride, Sweep};
use crate::debug::watchdog::Alarm;
use crate::machine::Stop;

impl Debugger {
    pub(super) fn go(&mut self, target: Target, subject: &mut Subject) -> Result<Effect> {
        self.cancel();
        let registers = subject.machine.registers().clone();
        match target {
            Target::Here => {}
            Target::Step(stride, direction) => {
                subject.timeline.step(subject.machine, stride, direction);
            }
            Target::Line(step) => return self.step_by_line(step, subject),
            Target::Over => {
                let instruction = subject.program().instruction(registers.pc);
                if registers.halted {
                    return Ok(self.run_to(Arrival::after(registers.pc, registers.sp)));
                } else if instruction.is_call() {
                    let arrival = Arrival::of_call(registers.pc, instruction.next(), registers.sp);
                    return Ok(self.run_to(arrival));
                } else if instruction.comes_back() {
                    return Ok(self.run_to(Arrival::after(instruction.next(), registers.sp)));
                }
                subject.timeline.step(subject.machine, Stride::Instruction, Direction::Forward);
            }
            Target::Out => {
                return self.way_out(subject).map(|arrival| self.run_to(arrival));
            }
            Target::Place(place) => return Ok(self.run_to(Arrival::anew(place, &registers))),
            Target::Hit(Direction::Forward) => return Ok(Effect::Run),
            Target::Hit(Direction::Back) => {
                let has_any = self.breakpoints.listed().any(|breakpoint| breakpoint.enabled);
                ensure!(has_any, "there is no breakpoint to go back to");
                self.search =
                    Some(Search::LastHit { sweep: Sweep(subject.machine.now()), settles: false });
            }
            Target::LastHitOrStart => {
                self.search =
                    Some(Search::LastHit { sweep: Sweep(subject.machine.now()), settles: true });
            }
            Target::Alarm => {
                let alarm = self.alarm.as_ref().context("no crash and no breach is on record")?;
                subject.timeline.go_to(subject.machine, alarm.moment);
            }
            Target::Flicker(direction) => {
                // From inside a frame, its own end is the next place to look.
                let frame = subject.machine.beam().frame;
                let has_ended = subject.frame_in_view() < frame;
                let from = if direction == Direction::Back && !has_ended {
                    frame
                } else {
                    frame.wrapping_sub(1)
                };
                self.search = Some(Search::Flicker(from, direction));
            }
            Target::Frame(frame) => {
                let (first, last) = subject.timeline.frames();
                ensure!(
                    (first..=last).contains(&frame),
                    "only frames {first} to {last} are on record"
                );
                subject.timeline.go_to_frame(subject.machine, frame);
            }
            Target::Time(time) => subject.timeline.reach(subject.machine, time),
            Target::Instruction(time) => {
                subject.timeline.reach(subject.machine, time);
                subject.timeline.step(subject.machine, Stride::Instruction, Direction::Back);
            }
            Target::Pixel(x, y) => {
                let time = self.refresh(subject).time_of_pixel(subject.timeline, (x, y));
                subject.timeline.reach(subject.machine, time);
            }
        }
        let reason = if target == Target::Here { StopReason::Pause } else { StopReason::Step };
        self.stop = self.search.is_none().then_some(reason);
        Ok(Effect::Pause)
    }

    fn way_out(&mut self, subject: &Subject) -> Result<Arrival> {
        let calls = self.refresh(subject).calls_now(subject);
        let seen = calls.task().frames.last().map(|it| (it.site.address, it.returns_to, it.slot));
        // A C function's caller is found even if its call was never seen.
        let found = || match &self.tasks().iter().find(|task| task.is_running)?.calls[..] {
            [own, caller, ..] => Some((
                caller.pc.address,
                subject.machine.peek_word(own.return_slot?),
                own.return_slot?,
            )),
            _ => None,
        };
        let (site, returns_to, slot) = seen.or_else(found).context("no call is open here")?;
        Ok(Arrival::of_call(site, returns_to, slot.wrapping_add(2)))
    }

    fn step_by_line(&mut self, step: LineStep, subject: &mut Subject) -> Result<Effect> {
        let (program, now) = (subject.program(), subject.machine.now());
        let instead = match (step, NextLine::new(program, step == LineStep::Into)) {
            (LineStep::Back, Some(_)) => {
                let undone = self.line_steps.pop_if(|last| last.end == now).map(|last| last.start);
                Target::Time(undone.unwrap_or_else(|| previous_line(program, subject.timeline)))
            }
            (_, Some(next_line)) => {
                self.line_step_start = Some(now);
                return Ok(self.run_to(next_line));
            }
            (LineStep::Back, None) => Target::Step(Stride::Instruction, Direction::Back),
            (LineStep::Into, None) => Target::Step(Stride::Instruction, Direction::Forward),
            (LineStep::Over, None) => Target::Over,
        };
        self.go(instead, subject)
    }

    fn run_to(&mut self, arrival: impl Observer + 'static) -> Effect {
        self.arrival = Some(Box::new(arrival));
        Effect::Run
    }

    /// Runs to the end of the frame, unless a breakpoint or the end of a command stops it sooner.
    pub fn run_frame(&mut self, subject: &mut Subject) -> Stop {
        self.search = None;
        self.follow(subject);
        loop {
            match self.run_on(subject) {
                Ok(stop) if stop == Stop::default() => {}
                Ok(stop) => return stop,
                Err(error) => {
                    self.say(Tone::Error, format!("{error:#}"));
                    self.stop = Some(StopReason::Pause);
                    return Stop { observed: true, frame_ended: false };
                }
            }
        }
    }

    /// Runs some way towards the end of the frame.
    fn run_on(&mut self, subject: &mut Subject) -> Result<Stop> {
        let Subject { machine, timeline, watchdog, symbols } = subject;
        let mut watched = Ok(None);
        self.breakpoints.prepare(machine, timeline)?;
        let arrival = self.arrival.as_mut().map(|arrival| &mut **arrival as &mut dyn Observer);
        let (stop, mut hits) =
            self.breakpoints.run(machine, Ticks::MAX, arrival, |machine, until, observer| {
                let ran = watchdog.run(machine, timeline, symbols, until, observer);
                let stop = ran.as_ref().map_or(Stop::default(), |(stop, _)| *stop);
                watched = ran.map(|(_, alarm)| alarm);
                stop
            });
        if stop.frame_ended {
            hits.extend(self.breakpoints.flicker_hit(machine, timeline, &mut self.verdicts));
        }
        let hit = self.react(hits, machine);
        let alarm = watched?.map(|alarm| self.raise(alarm));
        let Some(reason) = alarm.or(hit).or(stop.observed.then_some(StopReason::Arrival)) else {
            return Ok(stop);
        };
        self.line_steps.extend(self.line_step_start.take().map(|start| start..machine.now()));
        (self.arrival, self.stop) = (None, Some(reason));
        Ok(Stop { observed: true, ..stop })
    }

    /// Tells the user of a crash or a breach, and keeps it to go back to.
    pub fn raise(&mut self, alarm: Alarm) -> StopReason {
        self.say(Tone::Error, alarm.to_string());
        self.alarm = Some(alarm.clone());
        StopReason::Alarm(alarm)
    }

    /// Goes back to the first breakpoint that the machine has passed since `from`, if there is one,
    /// with the log points up to there. `has_jumped` is as for a [`Replay`].
    pub fn stop_at_first_hit(&mut self, subject: &mut Subject, from: Ticks, has_jumped: bool) {
        self.follow(subject);
        let Subject { machine, timeline, .. } = subject;
        if !self.breakpoints.any_active() {
            return;
        }
        let copy = timeline.copy_at(from);
        let mut replay = Replay::new(copy, machine.now(), &self.breakpoints, has_jumped);
        while let Some(hits) = replay.advance(timeline, &mut self.verdicts) {
            if let Some(reason) = self.react(hits, &replay.copy) {
                timeline.go_to(machine, replay.copy.now());
                (self.arrival, self.stop) = (None, Some(reason));
                return;
            }
        }
    }

    fn give_up(&mut self, why: impl Into<String>) {
        self.say(Tone::Note, why);
        self.stop = Some(StopReason::NotFound);
    }

    /// Searches a little further, and gives what is left to do.
    pub(super) fn pursue(&mut self, search: Search, subject: &mut Subject) -> Option<Search> {
        let Subject { machine, timeline, .. } = subject;
        match search {
            Search::LastHit { mut sweep, settles } => {
                let Some((copy, end)) = sweep.next_stretch(timeline) else {
                    if settles {
                        timeline.go_to(machine, 0);
                        self.stop = Some(StopReason::Entry);
                    } else {
                        self.give_up("no breakpoint was hit earlier in the record");
                    }
                    return None;
                };
                let mut replay = Replay::new(copy, end, &self.breakpoints, sweep.is_over(timeline));
                let mut last = Vec::new();
                while let Some(mut hits) = replay.advance(timeline, &mut self.verdicts) {
                    hits.retain(|hit| hit.time < machine.now() && self.stops_at(hit));
                    last = if hits.is_empty() { last } else { hits };
                }
                let Some(hit) = last.first() else {
                    return Some(Search::LastHit { sweep, settles });
                };
                timeline.go_to(machine, hit.time);
                last.iter().for_each(|hit| _ = self.breakpoints.count(hit));
                self.stop = Some(self.announce(last, machine));
            }
            Search::Flicker(mut passed, direction) => {
                let (first, last) = timeline.frames();
                let (step, side) = match direction {
                    Direction::Forward => (1, "later"),
                    Direction::Back => (-1, "earlier"),
                };
                loop {
                    let frame = passed.wrapping_add_signed(step);
                    if !(first..last).contains(&frame) {
                        self.give_up(format!("no {side} frame on record flickered"));
                        break;
                    }
                    match self.verdicts.verdict(frame) {
                        Some(Some(Kind::Flicker)) => {
                            self.stop = Some(StopReason::Step);
                            break timeline.go_to_frame(machine, frame + 1);
                        }
                        Some(_) => passed = frame,
                        None => {
                            self.verdicts.work_towards(timeline, frame, direction);
                            return Some(Search::Flicker(passed, direction));
                        }
                    }
                }
            }
        }
        None
    }
}
