//! The disc drive: what is in it, and what a person can do to it.

use std::path::Path;

use anyhow::{Context, Result};

use super::Player;
use crate::files::{self, write_with_folders};
use crate::machine::{DriveControl, Event};
use crate::media::disc::Disc;
use crate::media::{Media, Opened};
use crate::window::notices::Kind;
use crate::window::store::{GameFolder, KeptDisc, Key};
use crate::window::user_dirs::shown;

impl Player {
    pub fn is_using_disc(&self) -> bool {
        self.drive_activity.is_at_work()
    }

    pub fn disc(&self) -> Option<&KeptDisc> {
        self.autosave.discs.in_drive(self.machine())
    }

    /// Starts to look after a disc that a script's line has put in.
    pub(super) fn meet_disc(&mut self) {
        let Some(disc) = self.machine().inserted_disc().filter(|_| self.disc().is_none()) else {
            return;
        };
        let opened = self.read_by_script(|media| matches!(media, Media::Disc(it) if *it == disc));
        let find = |opened| GameFolder::find(&self.dirs.games(), &Key::of_image(opened));
        let folder = opened.as_ref().map_or_else(|| self.game.folder.clone(), find);
        let image = opened.as_ref().map(|opened| opened.path.as_path());
        self.autosave.discs.add(KeptDisc::new(&disc, image, folder));
    }

    /// The last file that script lines have read whose content passes a test.
    pub(super) fn read_by_script(&self, fits: impl Fn(&Media) -> bool) -> Option<Opened> {
        let opened = self.debug.session.files().iter().rev().filter_map(|it| files::open(it).ok());
        opened.into_iter().find(|opened| fits(&opened.media))
    }

    pub fn work_drive(&mut self, control: DriveControl) -> Result<()> {
        self.watch_saves();
        self.apply(Event::Drive(control))?;
        self.keep_saves();
        let done = match control {
            DriveControl::Eject => "Ejected the disc",
            DriveControl::Protect(true) => "The disc is write-protected",
            DriveControl::Protect(false) => "The disc can be written to",
        };
        self.tell(Kind::Done, done);
        Ok(())
    }

    /// Makes an empty disc in the game's folder, and puts it in.
    pub fn insert_blank_disc(&mut self) -> Result<()> {
        let path = self.game.folder.add_file("blank", "dsk", &Disc::blank().to_bytes()?)?;
        self.insert(&path)
    }

    /// Writes the disc, as the drive has it, to a file of the user's.
    pub fn export_disc(&mut self, path: &Path) -> Result<()> {
        let disc = self.machine().changed_disc().or_else(|| self.machine().inserted_disc());
        write_with_folders(path, &disc.context("there is no disc in the drive")?.to_bytes()?)?;
        self.tell(Kind::Done, format!("Saved {}", shown(path)));
        Ok(())
    }
}
