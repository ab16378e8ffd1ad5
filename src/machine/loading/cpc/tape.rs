//! Loads a tape on a CPC.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::firmware_message;
use crate::machine::loading::LoadingFailed;
use crate::machine::loading::tape::TapeWatch;
use crate::machine::operator::{Chore, Operator, Progress};
use crate::machine::typing::Typist;
use crate::machine::{Event, Machine};
use crate::media::{DeckState, Tape};
use crate::signal::Config;

/// After the last edge, the firmware needs less than this to finish a block or to complain of it.
const LAST_BLOCK_FRAMES: u32 = 25;

/// What the firmware prints when a block is bad, and when one has been missed.
const ERRORS: [&str; 2] = ["Read error", "Rewind tape"];

pub fn load_tape(tape: &Arc<Tape>, config: Config) -> Operator {
    // The last ENTER answers "Press PLAY then any key".
    let command = if config.has_disc_drive() { "|tape\nrun\"\n\n" } else { "run\"\n\n" };
    let chores: Vec<Box<dyn Chore>> = vec![
        Box::new(Event::InsertTape(Arc::clone(tape))),
        Box::new(Typist::new(command)),
        Box::new(Loader::default()),
    ];
    Operator::new(chores, Vec::new())
}

#[derive(Default)]
struct Loader {
    watch: TapeWatch,
}

impl Chore for Loader {
    /// The firmware goes on looking after an error, and may find a second copy of the block. So it
    /// has failed only if it is still looking when the tape ends.
    fn act(&mut self, machine: &mut Machine, notes: &mut Vec<String>) -> Result<Progress> {
        if !self.watch.is_over(machine) {
            return Ok(Progress::Waiting);
        }
        // A copy runs on, so that loading still ends before the program starts.
        let mut later = machine.clone();
        for _ in 0..LAST_BLOCK_FRAMES {
            if !firmware_is_reading(&later) {
                return Ok(Progress::Done);
            }
            later.run_frame();
        }
        if later.hardware().deck().status().state != DeckState::Ended {
            return Ok(Progress::Done);
        }
        if let Some(message) = firmware_message(&later, &ERRORS) {
            bail!(LoadingFailed(format!("the firmware reports \"{message}\"")));
        }
        notes.push("the tape has ended, and the firmware is still looking for a block".into());
        Ok(Progress::Done)
    }
}

fn firmware_is_reading(machine: &Machine) -> bool {
    machine.hardware().is_listening() && machine.hardware().bank_at(0).is_none()
}
