//! Keeping what the guest saves, whatever then happens to the machine.

use anyhow::{Context, Result, anyhow};

use super::{Autosave, Player};
use crate::common::Ticks;
use crate::window::notices::Kind;
use crate::window::user_dirs::shown;

/// The guest counts as saving for this many frames after its last bit.
const SAVING_FRAMES: Ticks = 5;

impl Player {
    pub fn is_saving_tape(&self) -> bool {
        let (machine, deck) = (self.machine(), self.machine().deck());
        let lately = SAVING_FRAMES * Ticks::from(machine.spec().frame_ticks);
        deck.last_saved().is_some_and(|time| time + lately >= machine.now())
    }

    /// Takes what the guest has saved out of the machine's state, where a rewind would undo it.
    pub(super) fn watch_saves(&mut self) {
        self.meet_disc();
        let is_replaying = self.debug.timeline().is_replaying();
        let note = self.autosave.discs.watch(self.debug.machine(), is_replaying);
        self.tell_notes(Vec::from_iter(note));
        if !self.is_saving_tape() {
            self.watch_tape();
        }
    }

    fn watch_tape(&mut self) {
        if !self.debug.timeline().is_replaying() {
            let watched = self.autosave.tapes.watch(self.debug.machine().deck(), &self.game.folder);
            self.attempt(watched);
        }
    }

    /// Writes out what the guest has finished saving. Call it now and then.
    pub fn keep_saves(&mut self) {
        self.watch_saves();
        let recorded = self.play_recording.as_mut().map(|it| it.update(&mut self.debug));
        let kept = self.write_saves().and(recorded.unwrap_or(Ok(())));
        let failure = kept.as_ref().err().map(ToString::to_string);
        if std::mem::replace(&mut self.autosave.failure, failure.clone()) != failure {
            self.attempt(kept);
        }
    }

    /// As [`Self::keep_saves`], for a machine that is about to go: half a block is better than none.
    pub(super) fn keep_everything(&mut self) {
        self.watch_tape();
        self.keep_saves();
    }

    fn write_saves(&mut self) -> Result<()> {
        let (mut tapes, mut notes) = (Vec::new(), Vec::new());
        let written =
            self.autosave.tapes.write(&mut tapes).and(self.autosave.discs.write(&mut notes));
        for tape in tapes {
            self.dirs.remember(&tape).ok();
            notes.push(format!("The tape is saved as {}", shown(&tape)));
        }
        self.tell_notes(notes);
        written.map_err(|error| {
            anyhow!("{error:#}\nhelp: what was saved is held, and is written as soon as it can be")
        })
    }

    /// Before the window closes, puts any saves that could not be written in a temporary folder.
    /// It fails if they are still only in memory.
    pub fn rescue_saves(&mut self) -> Result<()> {
        self.keep_everything();
        let Autosave { tapes, discs, .. } = &mut self.autosave;
        if !tapes.has_unwritten() && !discs.has_unwritten() {
            return Ok(());
        }
        let mut rescue = || {
            let folder = tempfile::Builder::new().prefix("beamstep-saves-").tempdir()?.keep();
            let rescued = tapes.rescue(&folder).and(discs.rescue(&folder));
            // This removes it only if nothing reached it.
            std::fs::remove_dir(&folder).ok();
            rescued.map(|()| folder)
        };
        let folder = rescue().context("what the machine saved cannot be written anywhere")?;
        let folder = shown(&folder);
        self.tell(
            Kind::Error,
            format!("the game's folder cannot be written, so its saves are in {folder}"),
        );
        Ok(())
    }
}
