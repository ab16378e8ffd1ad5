//! Whoever runs lines, and hears what they say.

use anyhow::Result;

use crate::machine::Machine;

/// A command, the window or a test.
pub trait Host {
    /// A line of `print` output.
    fn print(&mut self, line: &str);

    /// Something that the user should know.
    fn note(&mut self, note: &str);

    /// Called after each frame that a line runs. An error cancels the line.
    ///
    /// `generation` is what [`Session::generation`](super::Session::generation) would give.
    fn frame(&mut self, _machine: &mut Machine, _generation: u64) -> Result<()> {
        Ok(())
    }

    /// Called before a line throws this machine away for a fresh one. An error cancels the line.
    fn replacing(&mut self, _machine: &mut Machine) -> Result<()> {
        Ok(())
    }
}

/// A host that keeps what it is told.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub printed: Vec<String>,
    pub notes: Vec<String>,
}

impl Host for Transcript {
    fn print(&mut self, line: &str) {
        self.printed.push(line.into());
    }

    fn note(&mut self, note: &str) {
        self.notes.push(note.into());
    }
}
