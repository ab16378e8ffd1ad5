//! The ways in which a line goes wrong: the guest fails it, or it cannot be carried out.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

use super::origin::{Origin, excerpt};
use crate::debug::watchdog::Alarm;
use crate::machine::LoadingFailed;

/// The guest did not do what was expected of it, or a wait ran out.
#[derive(Debug)]
pub struct Failure {
    message: String,
    pub(crate) mismatch: Option<Mismatch>,
    alarm: Option<Alarm>,
}

/// The pictures that go with a failure, as PNGs. The actual one is the machine's.
#[derive(Debug, Default)]
pub struct Mismatch {
    pub expected: Option<Vec<u8>>,
    pub difference: Option<Vec<u8>>,
}

impl Failure {
    /// The first line of `message` says what failed, and any others give the evidence.
    pub fn error(message: impl Into<String>) -> anyhow::Error {
        Self { message: message.into(), mismatch: None, alarm: None }.into()
    }

    pub(super) fn of_pictures(message: String, mismatch: Mismatch) -> anyhow::Error {
        Self { message, mismatch: Some(mismatch), alarm: None }.into()
    }

    /// `command` runs the same lines in the window.
    pub(super) fn of_alarm(alarm: Alarm, command: Option<&str>) -> anyhow::Error {
        let advice = command.map(|command| {
            format!("\nto open the debugger there:\n    {command} --debug --at {}", alarm.moment)
        });
        let message = format!("{alarm}{}", advice.unwrap_or_default());
        Self { message, mismatch: None, alarm: Some(alarm) }.into()
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Error for Failure {}

/// The error without the line that met it.
pub fn cause_of(error: &anyhow::Error) -> &anyhow::Error {
    error.downcast_ref::<LineError>().map_or(error, |located| &located.cause)
}

/// The crash or the breach that an error tells of.
pub fn alarm_of(error: &anyhow::Error) -> Option<&Alarm> {
    cause_of(error).downcast_ref::<Failure>()?.alarm.as_ref()
}

/// Whether the guest is to blame for an error, rather than a script, a file or the host.
pub fn is_failure(error: &anyhow::Error) -> bool {
    let cause = cause_of(error);
    cause.is::<Failure>() || cause.is::<LoadingFailed>()
}

/// An error, with the line that met it.
#[derive(Debug)]
pub struct LineError {
    pub origin: Arc<Origin>,
    /// Counting from 1.
    pub number: usize,
    pub text: Arc<str>,
    pub cause: Arc<anyhow::Error>,
    /// The loops and includes that it lies in, from the innermost, in words.
    pub(super) trail: Vec<String>,
    /// The line that led to it, among the script's own and outside any loop.
    pub(super) outermost_number: usize,
}

impl LineError {
    /// `FILE:LINE`, or the line itself where it has no file.
    pub fn place(&self) -> String {
        self.origin.place(self.number, &self.text)
    }
}

impl fmt::Display for LineError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cause = format!("{:#}", self.cause);
        let mut lines = cause.lines();
        write!(formatter, "{}: {}", self.place(), lines.next().unwrap_or_default())?;
        if self.origin.file().is_some() {
            write!(formatter, "\n{:>5} | {}", self.number, excerpt(&self.text))?;
        }
        let trail = self.trail.iter().map(String::as_str);
        trail.chain(lines).try_for_each(|line| write!(formatter, "\n{line}"))
    }
}

impl Error for LineError {}
