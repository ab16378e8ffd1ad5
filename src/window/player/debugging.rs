//! The player's side of the debug session: what the host's keys, the game's folder and a recording
//! need when the debugger moves the machine or replaces it.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::Player;
use crate::debug::debugger::{Command, Effect, StopReason, Target};
use crate::debug::timeline::{Direction, Stride};
use crate::debug::watchdog::AlarmKind;
use crate::debug_session::{DebugSession, Fresh};
use crate::machine::Machine;
use crate::script::{Host, Start, is_script};
use crate::window::notices::Kind;

/// The host of lines that run in the window, where a recording follows one machine.
struct OneMachine<'a> {
    host: &'a mut dyn Host,
    is_recording: bool,
}

impl Host for OneMachine<'_> {
    fn print(&mut self, line: &str) {
        self.host.print(line);
    }

    fn note(&mut self, note: &str) {
        self.host.note(note);
    }

    fn frame(&mut self, machine: &mut Machine, generation: u64) -> Result<()> {
        self.host.frame(machine, generation)
    }

    fn replacing(&mut self, machine: &mut Machine) -> Result<()> {
        ensure!(
            !self.is_recording,
            "`--record` cannot follow a `load` or `machine` line\nhelp: give FILE and `--machine` instead"
        );
        self.host.replacing(machine)
    }
}

impl Player {
    pub fn is_paused(&self) -> bool {
        self.debug.is_paused()
    }

    /// Whether something has happened that is best seen in the debugger.
    pub fn wants_debugger(&self) -> bool {
        self.debug.new_stop().is_some_and(StopReason::calls_for_debugger)
    }

    pub fn set_paused(&mut self, paused: bool) {
        if paused {
            self.debug.stop(StopReason::Pause)
        } else {
            self.debug.resume()
        }
        self.catch_up();
    }

    /// Pauses, and takes one step.
    pub fn step(&mut self, stride: Stride, direction: Direction) {
        let stepped = self.command(Target::Step(stride, direction).into());
        self.attempt(stepped.map(drop));
    }

    pub fn command(&mut self, command: Command) -> Result<Effect> {
        if let Command::Go(Target::Step(_, Direction::Forward)) = command {
            self.set_paused(true);
            self.prepare_frame();
        }
        let effect = self.debug.command(command);
        self.catch_up();
        effect
    }

    /// As [`DebugSession::enter_line`].
    pub fn enter_line(&mut self, line: &str, host: &mut dyn Host) -> Result<Effect> {
        if let Some(command) = Command::parse(line, self.debug.program()) {
            return self.command(command?);
        }
        let host = &mut OneMachine { host, is_recording: self.is_recording_play() };
        self.lend(|debug| debug.enter_line(line, host))
    }

    /// Lets a job do as it likes with the session, even put another machine in it.
    pub fn lend<T>(&mut self, job: impl FnOnce(&mut DebugSession) -> T) -> T {
        self.keep_saves();
        let generation = self.debug.generation();
        let outcome = job(&mut self.debug);
        if self.debug.generation() != generation {
            self.start_afresh(None);
        }
        self.catch_up();
        outcome
    }

    fn catch_up(&mut self) {
        self.watch_saves();
        // Otherwise the next key of someone who is stepping briskly would go to the game.
        while self.debug.is_in_short_step() && self.run_frame() {}
        self.drop_keys_if_paused();
    }

    /// Many a game ends by resetting the machine, so someone who only plays gets a note of a crash.
    pub(super) fn plays_through_crash(&mut self) -> bool {
        let Some(StopReason::Alarm(alarm)) = self.debug.new_stop() else { return false };
        if alarm.kind != AlarmKind::Crash || self.debug.debugger.is_attended() {
            return false;
        }
        let note = format!("{}\nhelp: F12, F5 and Ctrl+K go back to it", alarm.summary);
        self.debug.resume();
        self.tell(Kind::Note, note);
        true
    }

    pub(super) fn drop_keys_if_paused(&mut self) {
        if self.is_paused() {
            self.keys.sequencer = Default::default();
        }
    }

    pub(super) fn run_lines(&mut self, start: &Start, host: &mut dyn Host) -> Result<()> {
        let is_recording = self.is_recording_play();
        self.debug.run_lines(start, &mut OneMachine { host, is_recording })
    }

    /// Whether the game in the window is the one that `--watch` named.
    pub fn is_watching(&self) -> bool {
        let file = |start: &Start| std::path::absolute(start.file.as_ref()?).ok();
        self.debug.watched().is_some_and(|start| file(start) == self.game.path)
    }

    /// Starts again if the watched files have changed and come to rest, and tells whether they had.
    /// If they cannot be loaded, the old machine goes on.
    pub fn check_watch(&mut self, now: Instant, host: &mut dyn Host) -> bool {
        let fresh = self.is_watching().then(|| self.debug.check_watch(now, host)).flatten();
        let Some((fresh, start)) = fresh.and_then(|it| Some((it, self.debug.watched()?.clone())))
        else {
            return false;
        };
        let reloaded = fresh.context("not reloaded").map(|fresh| {
            self.adopt(fresh, start.file.as_deref());
            let has_lines = !start.lines.is_empty() || start.file.as_deref().is_some_and(is_script);
            let has_passed = has_lines && self.debug.verdict().is_ok();
            let passed = if has_passed { ", and every line passed" } else { "" };
            self.tell(Kind::Note, format!("Reloaded {}{passed}", self.game.name));
        });
        self.attempt(reloaded);
        true
    }

    pub(super) fn adopt(&mut self, fresh: Fresh, file: Option<&Path>) {
        self.close();
        self.debug.adopt(fresh);
        self.start_afresh(file);
    }
}
