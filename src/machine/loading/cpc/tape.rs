//! Loads a tape on a CPC.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::errors::check_screen;
use crate::common::Config;
use crate::machine::firmware::cpc::is_reading_tape;
use crate::machine::loading::LoadingFailed;
use crate::machine::loading::ahead::cpc_has_reset;
use crate::machine::loading::tape::TapeWatch;
use crate::machine::operator::{Chore, Operator, Pause, Progress};
use crate::machine::typing::Typist;
use crate::machine::{Event, Machine};
use crate::media::{DeckState, DeckStatus, Tape};

/// After the last edge, the firmware needs less than this to finish a block or to complain of it.
const LAST_BLOCK_FRAMES: u32 = 25;

/// Some dumps have pulses at the very limit of what their loader takes, so that chance decides.
const MOST_TRIES: u32 = 8;

pub fn load_tape(tape: &Arc<Tape>, config: Config) -> Operator {
    Operator::new(try_tape(tape, config, 1), Vec::new())
}

fn try_tape(tape: &Arc<Tape>, config: Config, tries: u32) -> Vec<Box<dyn Chore>> {
    // CTRL and the keypad's ENTER give the command in capitals, and some loaders decipher themselves
    // with it. The last ENTER answers "Press PLAY then any key".
    let command = if config.has_disc_drive() { "|TAPE\nRUN\"\n\n" } else { "RUN\"\n\n" };
    vec![
        Box::new(Event::InsertTape(Arc::clone(tape))),
        Box::new(Typist::new(command)),
        Box::new(Loader { tape: Arc::clone(tape), tries, watch: TapeWatch::default() }),
    ]
}

struct Loader {
    tape: Arc<Tape>,
    tries: u32,
    watch: TapeWatch,
}

impl Chore for Loader {
    /// The firmware goes on looking after a bad block, and may find a second copy. So that is no
    /// failure until the tape has ended.
    fn act(&mut self, machine: &mut Machine, notes: &mut Vec<String>) -> Result<Progress> {
        if !self.watch.is_over(machine) {
            return Ok(Progress::Waiting);
        }
        // A reset is what a protected loader does about a misread bit. In the last block, where the
        // firmware stops short of the tape's end, it is the program that has crashed.
        let DeckStatus { state, block, .. } = machine.deck().status();
        let has_more = self.tape.blocks().iter().skip(block + 1).any(|it| it.seconds() > 0.0);
        if state == DeckState::Waiting && has_more && cpc_has_reset(machine) {
            let block = block + 1;
            let what = format!("the loader reset the machine at block {block}");
            if self.tries == MOST_TRIES {
                bail!(LoadingFailed(format!("{what}, in the last of {MOST_TRIES} tries")));
            }
            notes.push(format!("{what}, so the tape is tried again from its start"));
            // Each try starts at another moment, or it would go the same way.
            let mut chores = try_tape(&self.tape, machine.config(), self.tries + 1);
            chores.insert(0, Box::new(Pause(self.tries)));
            return Ok(Progress::Then(chores));
        }
        // A copy runs on, so that loading still ends before the program starts.
        let mut later = machine.clone();
        for _ in 0..LAST_BLOCK_FRAMES {
            later.run_frame();
        }
        if !is_reading_tape(&later) {
            check_screen(&later)?;
        }
        Ok(Progress::Done)
    }
}
