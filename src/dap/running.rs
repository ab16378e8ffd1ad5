//! Running and stepping, and telling the editor what comes of it.

use std::sync::atomic::Ordering;

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::arguments::Step;
use super::stack::RUNNING_THREAD;
use super::{Adapter, Phase};
use crate::debug::debugger::{LineStep, StopReason, Target, Tone};
use crate::debug::watchdog::AlarmKind;
use crate::debug_session::DebugSession;

/// What kind of exception a stop is, and its explanation.
fn exception(reason: &StopReason) -> Option<(&'static str, String)> {
    match reason {
        StopReason::Alarm(alarm) if alarm.kind == AlarmKind::Crash => {
            Some(("crash", alarm.to_string()))
        }
        StopReason::Alarm(alarm) => Some(("guard", alarm.to_string())),
        StopReason::Assertion(message) => Some(("assertion", message.clone())),
        StopReason::ScriptFailed(message) => Some(("script", message.clone())),
        _ => None,
    }
}

impl Adapter {
    pub(super) fn go(&mut self, target: Target, debug: &mut DebugSession) -> Result<Value> {
        ensure!(self.phase == Phase::Live, "the program waits for `configurationDone`");
        debug.command(target)?;
        self.shown_stop = None;
        Ok(json!({ "allThreadsContinued": true }))
    }

    pub(super) fn pause(&mut self, debug: &mut DebugSession) -> Result<Value> {
        self.inbox.wants_stop.store(false, Ordering::Relaxed);
        self.go(Target::Here, debug)
    }

    pub(super) fn step(
        &mut self,
        Step { granularity }: Step,
        by_line: LineStep,
        by_instruction: Target,
        debug: &mut DebugSession,
    ) -> Result<Value> {
        let is_fine = granularity.as_deref() == Some("instruction");
        self.go(if is_fine { by_instruction } else { Target::Line(by_line) }, debug)
    }

    pub(super) fn exception_info(&self) -> Result<Value> {
        let Some((kind, description)) = self.shown_stop.as_ref().and_then(exception) else {
            bail!("the program has not stopped at an exception");
        };
        Ok(json!({ "exceptionId": kind, "description": description, "breakMode": "always" }))
    }

    pub(super) fn report_messages(&mut self, debug: &mut DebugSession) {
        for (tone, text) in debug.debugger.messages.drain(..) {
            let category = match tone {
                Tone::Output => "stdout",
                Tone::Error => "stderr",
                Tone::Echo | Tone::Note => "console",
            };
            self.outbox.event("output", json!({ "category": category, "output": text + "\n" }));
        }
    }

    /// The window and the console can stop and start the program too.
    pub(super) fn report_motion(&mut self, debug: &mut DebugSession) {
        if let Some(reason) = debug.take_stop() {
            // The editor shows one line, and that should be the one to blame.
            if matches!(reason, StopReason::Alarm(_)) && debug.command(Target::Alarm).is_ok() {
                debug.take_stop();
            }
            self.handles.clear();
            self.outbox.event("stopped", self.stopped(&reason));
            self.shown_stop = Some(reason);
        } else if !debug.is_paused() && self.shown_stop.take().is_some() {
            let body = json!({ "threadId": RUNNING_THREAD, "allThreadsContinued": true });
            self.outbox.event("continued", body);
        }
    }

    fn stopped(&self, reason: &StopReason) -> Value {
        let hit: Vec<_> = self.breakpoints.hit_by(reason).collect();
        let exception = exception(reason).map(|(_, explanation)| explanation);
        let name = match reason {
            _ if exception.is_some() => "exception",
            StopReason::Breakpoint(_) => {
                hit.first().map_or("breakpoint", |breakpoint| breakpoint.stop_name())
            }
            StopReason::Entry => "entry",
            StopReason::Pause => "pause",
            _ => "step",
        };
        json!({
            "reason": name,
            "threadId": RUNNING_THREAD,
            "allThreadsStopped": true,
            "description": exception.as_ref().and_then(|explanation| explanation.lines().next()),
            "text": exception,
            "hitBreakpointIds": (!hit.is_empty()).then(|| Vec::from_iter(hit.iter().map(|it| it.id))),
        })
    }
}
