//! Saving to a slot, restoring one, and going back to the play that a restore replaced.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::drive_activity::DriveActivity;
use super::{EarlierPlay, Player};
use crate::debug::timeline::Timeline;
use crate::files;
use crate::machine::{DriveControl, Event, Operator, TapeControl};
use crate::media::disc::Disc;
use crate::media::{Media, Opened, Tape};
use crate::setup::Options;
use crate::window::notices::Kind;
use crate::window::store::{DiscIn, Image, Inserted, Slot, Source, TapeIn, real_name};

/// Earlier play is kept for about as long as one timeline lasts, over this many restores at most.
const EARLIER_FRAMES: u64 = 30_000;
const EARLIER_PLAYS: usize = 100;

impl Player {
    pub fn save(&mut self, slot: Option<u8>) -> Result<()> {
        let number = slot.unwrap_or(self.game.slot);
        self.keep_saves();
        let snapshot = self.machine().snapshot();
        let extension = snapshot.best_extension();
        let (bytes, notes) = snapshot.encode(extension)?;
        let replaces = self.game.folder.slot(number).is_some();
        self.game.folder.save_slot(number, (extension, &bytes), &self.inserted())?;
        self.game.slot = number;
        let undo = if replaces { ". Shift+F3 has the old one." } else { "" };
        self.tell(Kind::Done, format!("Saved to slot {number}{undo}"));
        self.tell_notes(notes);
        Ok(())
    }

    fn inserted(&self) -> Inserted {
        let image = |path: Option<PathBuf>| match path.as_deref().map(real_name) {
            Some(path) if self.game.image.as_ref() == Some(&path) => Image::Game,
            Some(path) => Image::File(path.to_string_lossy().into_owned()),
            None => Image::Unknown,
        };
        let (machine, deck) = (self.machine(), self.machine().deck());
        Inserted {
            tape: deck.tape().map(|tape| TapeIn {
                image: image(self.file_of(tape)),
                place: deck.place(machine.now()),
            }),
            disc: self.disc().map(|disc| DiscIn {
                image: image(disc.image.clone()),
                is_protected: disc.is_protected,
            }),
        }
    }

    fn file_of(&self, tape: &Arc<Tape>) -> Option<PathBuf> {
        let known = self.game.tapes.iter().find(|(known, _)| Arc::ptr_eq(known, tape));
        // A tape's length depends on every bit of it, which is as good as comparing them.
        let is_alike =
            |media: &Media| matches!(media, Media::Tape(it) if it.seconds() == tape.seconds());
        known.map(|(_, path)| path.clone()).or_else(|| Some(self.read_by_script(is_alike)?.path))
    }

    pub fn restore(&mut self, slot: Option<u8>) -> Result<()> {
        let number = slot.unwrap_or(self.game.slot);
        let Some(slot) = self.game.folder.slot(number) else {
            let has_earlier = !self.game.folder.earlier_slots().is_empty();
            let earlier =
                if has_earlier { ", and Shift+F3 has those of earlier builds" } else { "" };
            bail!("slot {number} is empty\nhelp: F2 saves to it{earlier}");
        };
        self.restore_from(&slot)?;
        self.game.slot = number;
        Ok(())
    }

    /// Restores any save: a slot's own, one that was replaced, or an earlier build's.
    pub fn restore_from(&mut self, slot: &Slot) -> Result<()> {
        let (opened, Inserted { tape, disc }) = (files::open(&slot.snapshot)?, slot.inserted());
        let disc_drive = self.machine().config().disc_drive;
        let options = Options { model: None, disc_drive, ..self.options.clone() };
        let (mut machine, _) = Operator::loading(&opened.media, &options).context(opened.name)?;
        self.keep_everything();
        if let Some(TapeIn { image, place }) = tape
            && let Some(tape) = self.tape_for(&image)
        {
            machine.apply(Event::InsertTape(tape))?;
            machine.apply(Event::Tape(TapeControl::Resume(place)))?;
        }
        if let Some((DiscIn { image, is_protected }, drive)) = disc.zip(machine.drive())
            && let Some(disc) = self.disc_for(&image)
        {
            if let Some(kept) = self.autosave.discs.find_mut(&disc).filter(|_| drive.motor_is_on) {
                kept.put_at_risk();
            }
            machine.apply(Event::InsertDisc(disc))?;
            machine.apply(Event::Drive(DriveControl::Protect(is_protected)))?;
        }
        let timeline = Timeline::new(&mut machine);
        let earlier = self.change_to(EarlierPlay { machine, timeline, operator: None });
        self.remember(earlier);
        self.tell(Kind::Done, format!("Restored slot {}. F9 undoes that.", slot.number));
        Ok(())
    }

    /// The slot's tape, or else the one that is in.
    fn tape_for(&mut self, image: &Image) -> Option<Arc<Tape>> {
        let named = self.path_of(image).and_then(|path| {
            let known = self.game.tapes.iter().rfind(|(_, known)| real_name(known) == path);
            known.map(|(tape, _)| tape.clone()).or_else(|| {
                let Media::Tape(tape) = self.reopen(&path)?.media else { return None };
                self.game.tapes.push((tape.clone(), path));
                Some(tape)
            })
        });
        // The game's own tape is not in the deck until the machine has started.
        let first = || self.game.tapes.first().map(|(tape, _)| tape.clone());
        named.or_else(|| self.machine().deck().tape().cloned()).or_else(first)
    }

    /// The slot's disc with all that has been saved to it since, or else the one that is in.
    fn disc_for(&mut self, image: &Image) -> Option<Disc> {
        if let Some(path) = self.path_of(image) {
            if let Some(kept) = self.autosave.discs.last_from(&path) {
                return Some(kept.take_out());
            }
            if let Some(mut opened) = self.reopen(&path) {
                self.autosave.discs.open(&mut opened, Source::Window, &self.dirs.games());
                if let Media::Disc(disc) = opened.media {
                    return Some(disc);
                }
            }
        }
        let (inserted, discs) = (self.debug.machine().inserted_disc(), &mut self.autosave.discs);
        let kept = match inserted {
            Some(inserted) => discs.find_mut(&inserted),
            None => discs.last_from(self.game.image.as_ref()?),
        };
        Some(kept?.take_out())
    }

    /// Where a slot's image is now. One that was beside the game has moved with it.
    fn path_of(&self, image: &Image) -> Option<PathBuf> {
        let path = match image {
            Image::Game => return self.game.image.clone(),
            Image::File(path) => Path::new(path),
            Image::Unknown => return None,
        };
        let name = |path: &Path| Some(path.file_name()?.to_str()?.rsplit(':').next()?.to_owned());
        let side = self.game.sides.iter().find(|side| name(side) == name(path)).cloned();
        let is_gone = !files::split_member(path).0.exists();
        let beside = self.game.image.as_ref().zip(path.file_name()).filter(|_| is_gone);
        let beside = beside.map(|(game, name)| game.with_file_name(name)).filter(|it| it.exists());
        Some(real_name(side.or(beside).as_deref().unwrap_or(path)))
    }

    fn reopen(&mut self, path: &Path) -> Option<Opened> {
        let opened = files::open(path);
        let explain = |error| format!("The slot's own tape or disc is not in: {error:#}");
        opened.map_err(|error| self.tell(Kind::Note, explain(error))).ok()
    }

    /// Goes on with another machine, and gives back the present one.
    fn change_to(
        &mut self,
        EarlierPlay { machine, timeline, operator }: EarlierPlay,
    ) -> EarlierPlay {
        self.finish_play_recording();
        let (machine, timeline) = self.debug.swap(machine, timeline);
        self.keys.meet(self.debug.machine(), false);
        (self.prepared_frame, self.drive_activity) = (None, DriveActivity::of(self.machine()));
        self.autosave.discs.jump();
        self.watch_saves();
        EarlierPlay { machine, timeline, operator: std::mem::replace(&mut self.operator, operator) }
    }

    fn remember(&mut self, play: EarlierPlay) {
        let frames = |play: &EarlierPlay| play.timeline.frames().1 - play.timeline.frames().0;
        self.earlier_plays.push(play);
        while self.earlier_plays.len() > EARLIER_PLAYS
            || self.earlier_plays[1..].iter().map(frames).sum::<u64>() > EARLIER_FRAMES
        {
            self.earlier_plays.remove(0);
        }
    }

    pub fn can_undo_restore(&self) -> bool {
        !self.earlier_plays.is_empty()
    }

    /// Goes back to the moment before the last restore.
    pub fn undo_restore(&mut self) {
        if let Some(play) = self.earlier_plays.pop() {
            self.keep_everything();
            self.change_to(play);
            self.tell(Kind::Done, "Back to before the restore");
        }
    }

    /// Goes back some frames. From a restore's first moment, it goes on into the play before it.
    pub fn rewind(&mut self, frames: u64) {
        self.debug.record();
        self.watch_saves();
        if self.machine().now() <= self.debug.timeline().times().0 {
            self.undo_restore();
        }
        self.debug.rewind(frames);
        self.drive_activity = DriveActivity::of(self.machine());
        self.watch_saves();
    }
}
