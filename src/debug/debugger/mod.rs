//! The debugger, with no display: it moves a machine along its timeline, and knows what there is to
//! show about the moment that it has reached.
//!
//! Nothing is logged while a game is played. Every answer comes from replaying the record, and those
//! that may take long are worked out a slice at a time by [`Debugger::work`].

mod changes;
mod command;
mod entry;
mod frame_trace;
mod graphics;
mod history;
mod lanes;
mod line_steps;
mod listing;
mod memory_search;
mod moving;
mod pixel_history;
mod program;
mod reacting;
mod reading;
mod stacks;
mod stop_reason;
mod stopwatch;
mod subject;
mod traps;

use std::ops::Range;

use anyhow::{Result, ensure};

pub use self::changes::Changes;
pub use self::command::{Command, Effect, Lens, Target, VERBS, Verb};
pub use self::entry::first_instruction;
pub use self::frame_trace::FrameTrace;
use self::frame_trace::ReplayPoints;
pub use self::graphics::{Format, Layout, Shape};
use self::history::Search;
pub use self::lanes::{Lane, Occupant};
pub use self::line_steps::LineStep;
pub use self::listing::{Line, Listing, Row};
pub use self::memory_search::Finds;
pub use self::pixel_history::{PixelHistory, Source};
pub use self::program::Program;
pub use self::reading::{Reading, decimal_and_hex};
pub use self::stacks::{Call, TaskStack};
pub use self::stop_reason::StopReason;
pub use self::stopwatch::Cost;
pub use self::subject::{OVERSHOOT_TICKS, Subject, frame_in_view, is_between_frames};
pub use self::traps::{Action, Trap};
use super::breakpoints::Breakpoints;
use super::symbols::Symbols;
pub use super::timeline::PastWrite;
use super::verdict_cache::VerdictCache;
use super::watchdog::Alarm;
use crate::common::{Observer, Ticks};
use crate::machine::Event;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// A line that was run.
    Echo,
    Output,
    Note,
    Error,
}

#[derive(Default)]
pub struct Debugger {
    pub breakpoints: Breakpoints,
    /// What the user has yet to be told.
    pub messages: Vec<(Tone, String)>,
    /// The expressions that the user keeps in view.
    pub watches: Vec<String>,
    /// The names that the breakpoints were looked up in.
    symbols: Symbols,
    traps: Vec<Trap>,
    /// Whether anyone is debugging, as opposed to only playing.
    is_attended: bool,
    /// The last crash or breach, while it is on record.
    alarm: Option<Alarm>,
    finds: Finds,
    /// What ends the run that is under way.
    arrival: Option<Box<dyn Observer>>,
    /// When that run began, if it is a step by a line.
    line_step_start: Option<Ticks>,
    /// When each such step began and ended, so that a step back can undo one over a return.
    line_steps: Vec<Range<Ticks>>,
    search: Option<Search>,
    stop: Option<StopReason>,
    verdicts: VerdictCache,
    replay_points: ReplayPoints,
    trace: Option<FrameTrace>,
    tasks: Option<Vec<TaskStack>>,
    pixel_history: Option<PixelHistory>,
    changes: Changes,
}

impl Debugger {
    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        self.messages.push((tone, text.into()));
    }

    pub fn is_attended(&self) -> bool {
        self.is_attended
    }

    pub fn alarm(&self) -> Option<&Alarm> {
        self.alarm.as_ref()
    }

    pub fn finds(&self) -> &Finds {
        &self.finds
    }

    pub fn verdicts(&self) -> &VerdictCache {
        &self.verdicts
    }

    pub fn trace(&self) -> Option<&FrameTrace> {
        self.trace.as_ref()
    }

    /// From the highest stack down.
    pub fn tasks(&self) -> &[TaskStack] {
        self.tasks.as_deref().unwrap_or_default()
    }

    pub fn pixel_history(&self) -> Option<&PixelHistory> {
        self.pixel_history.as_ref()
    }

    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// Whether [`Self::work`] is looking for a moment to go to.
    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Whether a run is making for a place, as after a step over or out.
    pub fn has_destination(&self) -> bool {
        self.arrival.is_some()
    }

    /// Why the last command, run or search has left the machine standing, once.
    pub fn take_stop(&mut self) -> Option<StopReason> {
        self.stop.take()
    }

    /// Gives up any search, and any run to a place.
    pub fn cancel(&mut self) {
        (self.arrival, self.line_step_start, self.search) = (None, None, None);
    }

    pub fn execute(&mut self, command: Command, subject: &mut Subject) -> Result<Effect> {
        self.follow(subject);
        match command {
            Command::Go(target) => return self.go(target, subject),
            Command::Show(lens, place) => return Ok(Effect::Show(lens, place)),
            Command::Inspect(x, y) => {
                let trace = self.refresh(subject);
                self.pixel_history = Some(PixelHistory::new(trace, subject.machine, (x, y)));
            }
            Command::Break(text) => self.add_breakpoint(&text, subject)?,
            Command::ToggleBreak(place) => {
                let program = subject.program().through(place);
                let there = program.breakpoint_at(place.address, &self.breakpoints);
                match there.map(|breakpoint| breakpoint.number) {
                    Some(number) => self.breakpoints.remove_where(|known| known.number == number),
                    None => self.add_breakpoint(&program.expression(place.address), subject)?,
                }
            }
            Command::ListBreaks => {
                let lines: Vec<_> = self.breakpoints.listed().map(ToString::to_string).collect();
                let text =
                    if lines.is_empty() { "no breakpoints".into() } else { lines.join("\n") };
                self.say(Tone::Output, text);
            }
            Command::Enable(number, enabled) => self.breakpoints.get_mut(number)?.enabled = enabled,
            Command::Delete(None) => self.breakpoints.remove_where(|_| true),
            Command::Delete(Some(number)) => {
                self.breakpoints.get_mut(number)?;
                self.breakpoints.remove_where(|known| known.number == number);
            }
            Command::Poke(place, value) => {
                subject.machine.apply(Event::Poke(place, [value].into()))?;
            }
            Command::Watch(text) => {
                self.say(Tone::Output, format!("watch {}, {text}", self.watches.len() + 1));
                self.watches.push(text);
            }
            Command::Unwatch(None) => self.watches.clear(),
            Command::Unwatch(Some(number)) => {
                ensure!((1..=self.watches.len()).contains(&number), "there is no watch {number}");
                self.watches.remove(number - 1);
            }
            Command::Find(bytes) => {
                return Ok(self.show_finds(Finds::anywhere(&bytes, subject.program()), subject));
            }
            Command::Narrow(bytes) => {
                let finds = std::mem::take(&mut self.finds).narrowed(&bytes, subject.program());
                return Ok(self.show_finds(finds, subject));
            }
        }
        Ok(Effect::Nothing)
    }

    fn show_finds(&mut self, finds: Finds, subject: &Subject) -> Effect {
        self.say(Tone::Output, finds.summary(subject.program()));
        self.finds = finds;
        self.finds.places.first().map_or(Effect::Nothing, |&place| Effect::Show(Lens::Bytes, place))
    }

    fn add_breakpoint(&mut self, text: &str, subject: &Subject) -> Result<()> {
        let added = self.breakpoints.add(text, subject.machine, &subject.symbols)?.to_string();
        if let Err(error) = self.breakpoints.prepare(subject.machine, subject.timeline) {
            self.breakpoints.remove_where(|known| known.text == text.trim());
            return Err(error);
        }
        self.say(Tone::Output, added);
        Ok(())
    }

    /// Brings what is shown up to date.
    pub fn look(&mut self, subject: &mut Subject) {
        self.follow(subject);
        self.refresh(subject);
    }

    /// As [`Self::work`], but only what is of use with no panel on show: a search, and getting
    /// ready for steps back.
    pub fn work_unseen(&mut self, subject: &mut Subject, has_time: impl Fn() -> bool) -> bool {
        self.follow(subject);
        while let Some(search) = self.search.take() {
            self.search = self.pursue(search, subject);
            if !has_time() {
                return true;
            }
        }
        self.stop.is_some() || subject.timeline.prepare_steps_back()
    }

    /// Brings what is shown up to date, and goes on with longer jobs for as long as it `has_time`.
    /// Gives whether there is more to do.
    pub fn work(&mut self, subject: &mut Subject, has_time: impl Fn() -> bool) -> bool {
        self.look(subject);
        while self.work_a_little(subject) {
            if !has_time() {
                return true;
            }
        }
        false
    }

    fn work_a_little(&mut self, subject: &mut Subject) -> bool {
        if let Some(search) = self.search.take() {
            self.search = self.pursue(search, subject);
            self.refresh(subject);
            return true;
        }
        let (frame, timeline) = (subject.frame_in_view(), &mut *subject.timeline);
        self.verdicts.attend_to(timeline, frame)
            || self
                .pixel_history
                .as_mut()
                .is_some_and(|pixel_history| pixel_history.search(timeline))
            || timeline.prepare_steps_back()
            || self.verdicts.fill_in(timeline, frame)
    }

    /// Forgets whatever a new future, a new machine or new symbols have made untrue.
    pub fn follow(&mut self, subject: &mut Subject) {
        subject.timeline.record(subject.machine);
        let earliest = subject.timeline.times().0;
        if let Some(time) = subject.timeline.take_rewrite() {
            self.verdicts.forget_from(time);
            self.replay_points.forget_from(time);
            self.pixel_history.take_if(|pixel_history| time < pixel_history.asked_at || time == 0);
            (self.trace, self.search) = (None, None);
            self.line_steps.retain(|step| step.end <= time);
            self.alarm.take_if(|alarm| time < alarm.moment || time == 0);
        }
        self.verdicts.forget_before(subject.timeline.frames().0, earliest);
        self.replay_points.forget_before(earliest);
        if !self.symbols.is_copy_of(&subject.symbols) {
            (self.symbols, self.tasks) = (subject.symbols.clone(), None);
            self.breakpoints.resolve(subject.machine, &self.symbols);
            self.set_source_traps(subject.machine);
            let faulty = self.breakpoints.iter().filter(|known| known.fault().is_some());
            self.messages.extend(faulty.map(|known| (Tone::Error, known.to_string())));
        }
    }

    /// Traces the frame in view, and finds the calls that are open at the present moment.
    fn refresh(&mut self, subject: &Subject) -> &FrameTrace {
        let frame = subject.frame_in_view();
        self.trace.take_if(|trace| trace.chart.frame != frame);
        if self.changes.look_at(subject.machine) || self.trace.is_none() {
            self.tasks = None;
        }
        let trace = self.trace.get_or_insert_with(|| self.replay_points.trace(subject, frame));
        self.tasks.get_or_insert_with(|| stacks::of(&trace.calls_now(subject), subject.program()));
        trace
    }
}
