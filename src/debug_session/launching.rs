//! Starting a program for an editor, whose breakpoints come after the loading but must catch the
//! program's first instruction.

use anyhow::Result;

use super::DebugSession;
use crate::common::Ticks;
use crate::debug::debugger::{StopReason, Subject, Target, first_instruction};
use crate::script::{Host, Start, is_script};

/// The firmware starts a program within this many frames of loading it, unless it is in BASIC.
const LONGEST_START_FRAMES: Ticks = 500;

impl DebugSession {
    /// Runs `start` on a fresh machine, with all that the program has done on record. If a file is
    /// at fault, the old machine goes on.
    pub fn launch(&mut self, start: &Start, host: &mut dyn Host) -> Result<()> {
        let mut session = start.session()?;
        session.leave_checks_to_debugger();
        let fresh = self.prepare_in(session, start, host)?;
        self.adopt(fresh);
        self.has_run_lines =
            !start.lines.is_empty() || start.file.as_deref().is_some_and(is_script);
        let Subject { timeline, symbols, .. } = self.session.subject();
        let loading = timeline.loading();
        if let Some(entry) = loading.and_then(|it| first_instruction(it, &symbols, it.times().1)) {
            timeline.start_within_loading(entry);
        }
        Ok(())
    }

    /// Once the breakpoints are set: goes back to the first that the launch has passed, or else
    /// waits at the program's start or runs on.
    pub fn begin(&mut self, waits: bool) {
        let entry = (waits && !self.is_paused).then(|| self.entry());
        if let Some(entry) = entry {
            self.command(Target::Time(entry)).expect("any time can be gone to");
        }
        self.debug(|debugger, subject| debugger.stop_at_first_hit(subject, 0, true));
        if entry == Some(self.machine().now()) {
            self.stop(StopReason::Entry);
        }
        // Otherwise the first step would pay for keyframes, the source's lines and the open calls.
        self.session.timeline_mut().prepare_steps_back();
        self.look();
    }

    /// The program's first instruction, unless the lines that it started with have gone further.
    fn entry(&self) -> Ticks {
        let now = self.machine().now();
        let end = now + LONGEST_START_FRAMES * Ticks::from(self.machine().spec().frame_ticks);
        let first = first_instruction(self.timeline(), self.session.symbols(), end).unwrap_or(now);
        if self.has_run_lines { first.max(now) } else { first }
    }
}
