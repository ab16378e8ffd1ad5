//! Lines: those typed in the console, and those that the session starts with.

use anyhow::{Result, anyhow, bail};

use super::DebugSession;
use super::console_host::ConsoleHost;
use super::words::{is_command, phrases};
use crate::debug::debugger::{Command, Debugger, Effect, StopReason, Tone};
use crate::debug::hint::did_you_mean;
use crate::debug::watchdog::Alarm;
use crate::script::{Failure, Host, Line, LineError, Session, Start, alarm_of, is_failure};

impl DebugSession {
    /// Runs a line of the console: one of the debugger's commands, or any script line.
    ///
    /// A script line runs to its end. If it passed a breakpoint, the machine then goes back there,
    /// and the rest of the line is the recorded future.
    pub fn enter_line(&mut self, line: &str, host: &mut dyn Host) -> Result<Effect> {
        if let Some(command) = Command::parse(line, self.program()) {
            return self.command(command?);
        }
        let Some(line) = Line::parse(line).map_err(|error| misspelt(line, error))? else {
            return Ok(Effect::Nothing);
        };
        self.take_over_checks();
        let (generation, before, pc) =
            (self.session.generation(), self.machine().now(), self.machine().pc());
        let ran = self.in_console(host, |session, host| session.execute(&line, host));
        let is_replaced = self.session.generation() != generation;
        if is_replaced {
            self.failed_line = None;
        }
        let alarm = ran.as_ref().err().and_then(alarm_of);
        if is_replaced || alarm.is_some() || self.machine().now() != before {
            if self.is_paused {
                self.stop(StopReason::Step);
            }
            alarm.inspect(|alarm| self.raise(alarm));
            let from = if is_replaced { 0 } else { before };
            let has_jumped = is_replaced || self.timeline().copy_at(from).pc() != pc;
            self.debug(|debugger, subject| debugger.stop_at_first_hit(subject, from, has_jumped));
        }
        if let Some(alarm) = alarm {
            bail!("the line was cut short: {}", alarm.summary);
        }
        ran.map(|()| Effect::Nothing)
    }

    /// Runs a script and `-e` lines. One that fails stops the session, and is no error.
    pub fn run_lines(&mut self, start: &Start, host: &mut dyn Host) -> Result<()> {
        match self.in_console(host, |session, host| start.run(session, host)) {
            Err(error) if is_failure(&error) => self.fail(&error),
            ran => ran?,
        }
        Ok(())
    }

    /// An error if the script or the `-e` lines failed when they last ran.
    pub fn verdict(&self) -> Result<()> {
        self.failed_line
            .as_ref()
            .map_or(Ok(()), |line| Err(Failure::error(format!("{line} failed"))))
    }

    /// Forgets a failure that belonged to the machine before this one.
    pub fn forget_failure(&mut self) {
        self.failed_line = None;
    }

    pub(super) fn fail(&mut self, error: &anyhow::Error) {
        let line = error.downcast_ref::<LineError>();
        self.failed_line = Some(line.map_or("the script".into(), LineError::place));
        if let Some(alarm) = alarm_of(error) {
            return self.raise(alarm);
        }
        let message = format!("{error:#}");
        self.debugger.say(Tone::Error, &message);
        self.stop(StopReason::ScriptFailed(message));
    }

    fn raise(&mut self, alarm: &Alarm) {
        // Catching up with a new record would forget the alarm.
        self.debug(Debugger::follow);
        let reason = self.debugger.raise(alarm.clone());
        self.stop(reason);
    }

    fn in_console(
        &mut self,
        host: &mut dyn Host,
        run: impl FnOnce(&mut Session, &mut ConsoleHost) -> Result<()>,
    ) -> Result<()> {
        self.record();
        let host = &mut ConsoleHost::new(&mut self.debugger, host);
        let ran = run(&mut self.session, host);
        self.record();
        ran
    }
}

/// The error for a line that is no script line, which may have been meant for the debugger.
fn misspelt(line: &str, error: anyhow::Error) -> anyhow::Error {
    let word = line.split_whitespace().next().unwrap_or_default().to_lowercase();
    if is_command(line) {
        return error
            .downcast::<LineError>()
            .map_or_else(|error| error, |line| anyhow!("{:#}", line.cause));
    }
    let hint = did_you_mean(&word, phrases());
    anyhow!(
        "unknown command `{word}`\nhelp: {}",
        hint.unwrap_or("`help` lists the commands".into())
    )
}
