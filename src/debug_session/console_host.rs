//! The host of script lines that run under the debugger.

use anyhow::Result;

use crate::debug::debugger::{Debugger, Tone};
use crate::machine::Machine;
use crate::script::Host;

/// It copies what they say to the console.
pub struct ConsoleHost<'a> {
    debugger: &'a mut Debugger,
    host: &'a mut dyn Host,
}

impl<'a> ConsoleHost<'a> {
    pub fn new(debugger: &'a mut Debugger, host: &'a mut dyn Host) -> Self {
        Self { debugger, host }
    }
}

impl Host for ConsoleHost<'_> {
    fn print(&mut self, line: &str) {
        self.debugger.say(Tone::Output, line);
        self.host.print(line);
    }

    fn note(&mut self, note: &str) {
        self.debugger.say(Tone::Note, note);
        self.host.note(note);
    }

    fn frame(&mut self, machine: &mut Machine, generation: u64) -> Result<()> {
        self.host.frame(machine, generation)
    }

    fn replacing(&mut self, machine: &mut Machine) -> Result<()> {
        self.host.replacing(machine)
    }
}
