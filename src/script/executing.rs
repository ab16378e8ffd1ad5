//! Running lines on a session.

use std::path::Path;

use anyhow::Result;

use super::cursor::{Cursor, Step};
use super::{Host, Line, Origin, Run, Script, Session};
use crate::files::interruption;

impl Session {
    /// Runs one line. An error does not say which line met it.
    pub fn execute(&mut self, line: &Line, host: &mut dyn Host) -> Result<()> {
        interruption::check()?;
        if line.block.is_some() {
            return self.run_script(&Script { lines: vec![line.clone()] }, host);
        }
        let action = line.statement(&self.variables)?.action;
        let mut run = Run::new(self, host);
        let ran = action(&mut run);
        run.warn_of_small_machine();
        self.record();
        // An analysis that was cut short has not shown what the line asks.
        interruption::check().and(ran)
    }

    /// Parses and runs a line that the user typed.
    pub fn execute_text(&mut self, text: &str, host: &mut dyn Host) -> Result<()> {
        self.run_script(&Script::parse(text, Origin::default())?, host)
    }

    /// Runs lines up to the first error, which is a [`LineError`](super::LineError).
    pub fn run_script(&mut self, script: &Script, host: &mut dyn Host) -> Result<()> {
        let mut cursor = Cursor::new(&script.lines);
        while let Some(step) = cursor.next(self)? {
            self.take(&step, host).map_err(|cause| cursor.blame(cause))?;
        }
        Ok(())
    }

    /// Does what `load` does.
    pub fn load(&mut self, path: &Path, host: &mut dyn Host) -> Result<()> {
        Run::new(self, host).load(path)
    }

    pub(super) fn take(&mut self, step: &Step, host: &mut dyn Host) -> Result<()> {
        match *step {
            Step::Run(line) => self.execute(line, host)?,
            Step::Bind(name, value) => self.variables.set(name, value),
        }
        Ok(())
    }
}
