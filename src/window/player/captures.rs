//! Screenshots, GIFs, sound recordings and recorded play.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::Player;
use super::play_recording::PlayRecording;
use crate::files::cannot_write;
use crate::script::capture::{Capture, Format};
use crate::script::{Beginning, Recorder, pictures};
use crate::window::notices::Kind;
use crate::window::user_dirs::{shown, unused_path};

impl Player {
    pub fn screenshot(&mut self) -> Result<()> {
        let path = unused_path(&self.dirs.captures, &self.game.name, "png")?;
        pictures::save(self.machine().picture(), &path)?;
        self.tell(Kind::Done, format!("Saved {}", shown(&path)));
        Ok(())
    }

    pub fn is_capturing(&self, format: Format) -> bool {
        self.captures.iter().any(|capture| capture.format() == format)
    }

    pub fn start_or_stop_capture(&mut self, format: Format) -> Result<()> {
        if let Some(place) = self.captures.iter().position(|capture| capture.format() == format) {
            let capture = self.captures.remove(place);
            let saved = format!("Saved {}", shown(capture.path()));
            return capture.finish().map(|()| self.tell(Kind::Done, saved));
        }
        let extension = if format == Format::Gif { "gif" } else { "wav" };
        let path = unused_path(&self.dirs.captures, &self.game.name, extension)?;
        self.captures.push(Capture::create_at_rate(
            &path,
            self.machine().picture(),
            self.sample_rate,
        )?);
        Ok(())
    }

    /// Starts to write a script that begins with `program` as it has just been loaded.
    pub(super) fn record_play(&mut self, path: &Path, program: Option<&Path>) -> Result<()> {
        let recorder =
            Recorder::new(path, &Beginning::new(program, &self.options, self.machine()))?;
        // Someone may have added their expectations to an earlier recording.
        if path.is_file() {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let spare =
                unused_path(&std::path::absolute(path)?.with_file_name(""), &name, "play.old")?;
            fs::copy(path, &spare).with_context(|| cannot_write(&spare))?;
            self.tell(Kind::Note, format!("The earlier script is kept as {}", shown(&spare)));
        }
        recorder.save(&[], self.machine())?;
        self.play_recording = Some(PlayRecording::new(recorder, path));
        Ok(())
    }

    pub fn is_recording_play(&self) -> bool {
        self.play_recording.is_some()
    }

    /// A script follows one machine, so it ends when that is replaced.
    pub(super) fn finish_play_recording(&mut self) {
        let Some(mut recording) = self.play_recording.take() else { return };
        let done = format!("Your play is recorded in {}", shown(&recording.path));
        let finished = recording.finish(&mut self.debug).map(|()| self.tell(Kind::Note, done));
        self.attempt(finished);
    }

    pub(super) fn frame_ended(&mut self) {
        if let Some(recording) = &mut self.play_recording {
            recording.recorder.frame_ended(self.debug.machine());
        }
        if let Err(error) = self.debug.session.capture_frame() {
            self.attempt(Err(error));
            let finished = self.debug.session.finish();
            self.attempt(finished);
        }
        for place in (0..self.captures.len()).rev() {
            if let Err(error) = self.captures[place].add_frame(self.debug.machine()) {
                self.attempt(Err(error));
                let finished = self.start_or_stop_capture(self.captures[place].format());
                self.attempt(finished);
            }
        }
    }

    /// Completes every file that follows this machine, and stops adding to them.
    pub(super) fn finish_captures(&mut self) {
        while let Some(capture) = self.captures.first() {
            let finished = self.start_or_stop_capture(capture.format());
            self.attempt(finished);
        }
        let finished = self.debug.session.finish();
        self.attempt(finished);
        self.finish_play_recording();
    }
}
