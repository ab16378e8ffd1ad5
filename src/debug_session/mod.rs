//! A program under the debugger, with no window: it runs, pauses, steps, takes the console's lines
//! and starts again after a rebuild. The window draws it, and an editor drives it.
//!
//! It keeps no clock. Its owner calls [`DebugSession::run_frame`] while it is not paused, and
//! [`DebugSession::work`] when there is time to spare.

mod console;
mod console_host;
mod file_watch;
mod launching;
mod remote;
mod restarting;
mod words;

use anyhow::Result;

use self::file_watch::Watch;
pub use self::remote::Remote;
pub use self::restarting::Fresh;
pub use self::words::{completions, help, is_command};
use crate::debug::debugger::{Command, Debugger, Effect, Program, Reading, StopReason, Subject};
use crate::debug::symbols::StackFrame;
use crate::debug::timeline::Timeline;
use crate::machine::{Machine, Stop};
use crate::script::Session;

/// A run to a place that ends within this many frames is not shown. A longer one plays on.
const INSTANT_FRAMES: u32 = 50;

pub struct DebugSession {
    pub session: Session,
    pub debugger: Debugger,
    is_paused: bool,
    /// Why it last stopped, until someone asks.
    new_stop: Option<StopReason>,
    frames_since_command: u32,
    /// What the script sessions before this one add to [`Self::generation`].
    past_generations: u64,
    /// Whether it was launched with a script or lines, and not only a program.
    has_run_lines: bool,
    watch: Option<Watch>,
    /// Where the script or the lines that it started with failed.
    failed_line: Option<String>,
}

impl DebugSession {
    /// Starts to record the session's machine, which is taken to be running.
    pub fn new(mut session: Session) -> Self {
        session.timeline_mut().keep_densely();
        Self {
            session,
            debugger: Debugger::default(),
            is_paused: false,
            new_stop: None,
            frames_since_command: 0,
            past_generations: 0,
            has_run_lines: false,
            watch: None,
            failed_line: None,
        }
    }

    pub fn machine(&self) -> &Machine {
        self.session.machine()
    }

    pub fn machine_mut(&mut self) -> &mut Machine {
        self.session.machine_mut()
    }

    pub fn timeline(&self) -> &Timeline {
        self.session.timeline()
    }

    pub fn program(&self) -> Program<'_> {
        Program::new(self.machine(), self.session.symbols())
    }

    /// What a watch or a hover shows for `text` in `frame`.
    pub fn read(&self, text: &str, frame: StackFrame) -> Result<Reading> {
        Reading::of(text, frame, self.program(), self.session.variables())
    }

    /// How many times the machine has been replaced.
    pub fn generation(&self) -> u64 {
        self.past_generations + self.session.generation()
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Why it has stopped, if that is still news.
    pub fn new_stop(&self) -> Option<&StopReason> {
        self.new_stop.as_ref()
    }

    pub fn take_stop(&mut self) -> Option<StopReason> {
        self.new_stop.take()
    }

    pub fn stop(&mut self, reason: StopReason) {
        self.debugger.cancel();
        (self.is_paused, self.new_stop) = (true, Some(reason));
    }

    pub fn resume(&mut self) {
        self.debugger.cancel();
        (self.is_paused, self.new_stop) = (false, None);
    }

    /// Whether a step is under way whose frames should be run at once, so that it feels like one.
    pub fn is_in_short_step(&self) -> bool {
        self.debugger.has_destination() && self.frames_since_command < INSTANT_FRAMES
    }

    pub fn command(&mut self, command: impl Into<Command>) -> Result<Effect> {
        let command = command.into();
        let effect = self.debug(|debugger, subject| debugger.execute(command, subject))?;
        match effect {
            Effect::Pause => self.is_paused = true,
            Effect::Run => {
                (self.is_paused, self.new_stop, self.frames_since_command) = (false, None, 0);
            }
            Effect::Nothing | Effect::Show(..) => {}
        }
        Ok(effect)
    }

    /// Runs to the end of the frame, unless something stops it sooner.
    pub fn run_frame(&mut self) -> Stop {
        self.frames_since_command = self.frames_since_command.saturating_add(1);
        self.take_over_checks();
        self.debug(Debugger::run_frame)
    }

    /// As [`Debugger::work`].
    pub fn work(&mut self, has_time: impl Fn() -> bool) -> bool {
        self.debug(|debugger, subject| debugger.work(subject, has_time))
    }

    /// As [`Debugger::work_unseen`].
    pub fn work_unseen(&mut self, has_time: impl Fn() -> bool) -> bool {
        self.debug(|debugger, subject| debugger.work_unseen(subject, has_time))
    }

    /// As [`Debugger::look`].
    pub fn look(&mut self) {
        self.debug(Debugger::look);
    }

    /// As [`Debugger::attend`].
    pub fn attend(&mut self) {
        self.debug(Debugger::attend);
    }

    /// Takes in whatever has been done to the machine directly.
    pub fn record(&mut self) {
        self.session.record();
    }

    /// Goes on with another machine and its past, and gives back the present ones.
    pub fn swap(&mut self, machine: Machine, mut timeline: Timeline) -> (Machine, Timeline) {
        self.record();
        let mut present = self.machine().clone();
        let past = std::mem::replace(self.session.timeline_mut(), Timeline::new(&mut present));
        self.session.replace_machine(machine);
        timeline.rewrite_all();
        *self.session.timeline_mut() = timeline;
        (present, past)
    }

    /// Goes back some frames, or as far as is on record. It stays paused or running, as it was.
    pub fn rewind(&mut self, frames: u64) {
        let frame = self.machine().beam().frame.saturating_sub(frames);
        let Subject { machine, timeline, .. } = self.session.subject();
        timeline.go_to_frame(machine, frame);
        if self.is_paused {
            self.stop(StopReason::Step);
        }
    }

    /// The checks in the source are guards only for the lines that the session starts with, which
    /// must fail as they do in a test.
    fn take_over_checks(&mut self) {
        if self.debugger.is_attended() {
            self.session.leave_checks_to_debugger();
        }
    }

    fn debug<T>(&mut self, job: impl FnOnce(&mut Debugger, &mut Subject) -> T) -> T {
        let outcome = job(&mut self.debugger, &mut self.session.subject());
        if let Some(reason) = self.debugger.take_stop() {
            self.stop(reason);
        }
        outcome
    }
}
