//! What the guest saves, on tape or on disc. The user's own files are never written to.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::Player;
use crate::media::disc::Disc;
use crate::media::{self, Media, Opened, write_with_folders};
use crate::signal::Ticks;
use crate::window::notices::Kind;
use crate::window::shelf::{shown, unused_path};

/// The guest counts as saving for this many frames after its last bit.
const SAVING_FRAMES: Ticks = 5;

/// What has been written out for this machine so far.
#[derive(Default)]
pub struct Keeper {
    tape_file: Option<PathBuf>,
    /// When the guest saved the last bit that is in that file.
    tape_time: Option<Ticks>,
    pub(super) disc: Option<KeptDisc>,
    /// The last failure, which is tried again each second and told only once.
    failure: Option<String>,
}

pub struct KeptDisc {
    /// Where its changes go.
    file: PathBuf,
    /// The disc as that file has it, or as it came.
    pub(super) disc: Disc,
    is_announced: bool,
}

impl Keeper {
    /// The machine is in its past, so what it saves next must not replace what it saved before.
    pub(super) fn start_another_tape(&mut self) {
        self.tape_file = None;
    }
}

const CHANGED_DISC: &str = "changed.dsk";

impl Player {
    pub fn is_saving_tape(&self) -> bool {
        let (machine, deck) = (self.machine(), self.machine().hardware().deck());
        let lately = SAVING_FRAMES * Ticks::from(machine.spec().frame_ticks);
        deck.last_saved().is_some_and(|time| time + lately >= machine.now())
    }

    /// The tapes that this game has saved, the latest first.
    pub fn saved_tapes(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.game.folder).into_iter().flatten().flatten();
        let entries =
            entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"saved-"));
        let mut tapes: Vec<_> = entries.map(|entry| entry.path()).collect();
        tapes.sort_by(|one, other| other.cmp(one));
        tapes
    }

    /// Finds where a disc's changes go. If it `takes_copy`, the disc becomes what was left there.
    pub(super) fn disc_to_keep(
        &mut self,
        opened: &mut Opened,
        takes_copy: bool,
    ) -> Result<Option<KeptDisc>> {
        let Media::Disc(disc) = &mut opened.media else { return Ok(None) };
        self.keep_saves();
        let name =
            std::path::Path::new(&opened.name).file_stem().unwrap_or_default().to_string_lossy();
        let folder = self.shelf.folder_for(&name, &disc.to_bytes()?);
        let mut file = folder.join(CHANGED_DISC);
        if file.exists() && !takes_copy {
            file = unused_path(&folder, "changed", "dsk")?;
        } else if file.exists() {
            if let Media::Disc(copy) = media::open(&file)?.media {
                *disc = copy;
            }
            opened.notes.push(format!("The disc is as you left it, from {}", shown(&file)));
        }
        Ok(Some(KeptDisc { file, disc: disc.clone(), is_announced: false }))
    }

    /// Writes out what the guest has finished saving. Call it now and then.
    pub fn keep_saves(&mut self) {
        let tape = if self.is_saving_tape() { Ok(()) } else { self.keep_tape() };
        let kept = tape.and(self.keep_disc()).and(self.keep_transcript());
        let failure = kept.as_ref().err().map(ToString::to_string);
        if std::mem::replace(&mut self.keeper.failure, failure.clone()) != failure {
            self.attempt(kept);
        }
    }

    pub(super) fn keep_everything(&mut self) {
        let kept = [self.keep_tape(), self.keep_disc()];
        kept.into_iter().for_each(|kept| self.attempt(kept));
    }

    fn keep_tape(&mut self) -> Result<()> {
        let deck = self.session.machine().hardware().deck();
        let time = deck.last_saved();
        if time == self.keeper.tape_time || self.timeline.is_replaying() {
            return Ok(());
        }
        let Some(tape) = deck.saved() else { return Ok(()) };
        let extension = tape.best_extension();
        let file = match self
            .keeper
            .tape_file
            .clone()
            .filter(|file| file.extension() == Some(extension.as_ref()))
        {
            Some(file) => file,
            None => unused_path(&self.game.folder, "saved", extension)?,
        };
        write_with_folders(&file, &tape.encode(extension)?)?;
        self.shelf.remember(&file).ok();
        self.tell(Kind::Note, format!("The tape is saved as {}", shown(&file)));
        (self.keeper.tape_file, self.keeper.tape_time) = (Some(file), time);
        Ok(())
    }

    fn keep_disc(&mut self) -> Result<()> {
        let changed = self.machine().hardware().changed_disc();
        let Some(disc) = changed.filter(|_| !self.timeline.is_replaying()) else { return Ok(()) };
        let kept = match &mut self.keeper.disc {
            Some(kept) if kept.disc == disc => return Ok(()),
            Some(kept) => kept,
            // A script's line put this one in.
            None => {
                let file = unused_path(&self.game.folder, "changed", "dsk")?;
                self.keeper.disc.insert(KeptDisc { file, disc: disc.clone(), is_announced: false })
            }
        };
        write_with_folders(&kept.file, &disc.to_bytes()?)?;
        kept.disc = disc;
        if !std::mem::replace(&mut kept.is_announced, true) {
            let note = format!("The disc's changes are kept in {}", shown(&kept.file));
            self.tell(Kind::Note, note);
        }
        Ok(())
    }
}
