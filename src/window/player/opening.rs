//! Opening files, and putting tapes and discs in.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::cheats::Cheat;
use super::drive_activity::DriveActivity;
use super::{Errand, Game, Player};
use crate::common::{CrtcType, Model};
use crate::debug::debugger::StopReason;
use crate::files;
use crate::machine::{DriveControl, Event, Machine, Operator};
use crate::media::{Media, Opened};
use crate::script::{Host, Run, Start, is_script};
use crate::setup::Options;
use crate::window::Launch;
use crate::window::notices::Kind;
use crate::window::store::Source;
use crate::window::user_dirs::file_name;

impl Player {
    /// Does what the command line asks. A plain file is left to load in view.
    pub fn launch(&mut self, launch: &Launch, host: &mut dyn Host) -> Result<()> {
        let Launch { start, record, debug, watch, .. } = launch;
        let program = start.file.as_deref().filter(|path| !is_script(path));
        start.typed_lines()?;
        ensure!(
            record.is_none() || program == start.file.as_deref(),
            "`--record` cannot go on from a script"
        );
        if *debug || *watch {
            self.debug.attend();
        }
        if *watch {
            self.debug.watch(start, !debug);
        }
        if let Some(path) = program {
            let source = if record.is_some() { Source::Image } else { Source::Folder };
            self.load(path, files::open(path)?, &self.options.clone(), source)?;
        }
        let rest =
            Start { file: start.file.clone().filter(|_| program.is_none()), ..start.clone() };
        let has_more = rest.file.is_some()
            || !rest.lines.is_empty()
            || rest.to_line.is_some()
            || rest.at.is_some();
        if has_more || *debug || *watch || record.is_some() {
            if let Some((operator, _)) = self.operator.take() {
                Run::new(&mut self.debug.session, host)
                    .attend(operator)
                    .with_context(|| self.game.name.clone())?;
            }
            program.map(|path| self.debug.session.loaded(path)).transpose()?;
            if let Some(path) = record {
                self.record_play(path, program)?;
            }
            let generation = self.debug.generation();
            self.run_lines(&rest, host)?;
            if rest.file.is_some() || self.debug.generation() != generation {
                self.start_afresh(rest.file.as_deref());
            }
            self.keys.meet(self.debug.machine(), self.machine().now() == 0 && program.is_none());
        }
        if *debug && !self.is_paused() {
            self.debug.stop(StopReason::Entry);
        }
        Ok(())
    }

    /// Starts a file on a fresh machine. If that fails, the old one goes on.
    pub fn open(&mut self, path: &Path, host: &mut dyn Host) -> Result<()> {
        if is_script(path) {
            let start = Start {
                file: Some(path.into()),
                machine: self.options.clone(),
                ..Start::default()
            };
            return self.debug.prepare(&start, host).map(|fresh| self.adopt(fresh, Some(path)));
        }
        let opened = files::open(path)?;
        let options = self.options_for(&opened.media);
        self.load(path, opened, &options, Source::Folder)
    }

    /// The machine was chosen for another file, so it holds only where it suits this one.
    fn options_for(&self, media: &Media) -> Options {
        let current = self.options.model.unwrap_or(self.machine().model());
        let suits = media.model().is_none_or(|wanted| match media {
            Media::Snapshot(_) | Media::Recording(_) => wanted == current,
            _ => wanted.family() == current.family(),
        });
        let options = self.options.clone();
        if suits { options } else { Options { model: None, rom: None, ..options } }
    }

    fn load(
        &mut self,
        path: &Path,
        mut opened: Opened,
        options: &Options,
        source: Source,
    ) -> Result<()> {
        if let Media::Cheats(_) = opened.media {
            self.game.cheats = Cheat::all_in(opened.media);
            self.tell(Kind::Note, "Its cheats are in the menu, under Pokes and cheats.");
            return Ok(());
        }
        let mut game = Game::of_file(path, Some(&opened), &self.dirs);
        self.keep_saves();
        self.autosave.discs.open(&mut opened, source, &self.dirs.games());
        let Opened { name, media, notes, path: image, .. } = opened;
        let loading = if self.real_time_tape { Operator::loading_once } else { Operator::loading };
        let (machine, operator) = loading(&media, options).context(name)?;
        self.close();
        let unread = self.debug.session.adopt_symbols(path, Some(&media), true);
        self.debug.session.replace_machine(machine);
        self.tell_notes([notes, unread].concat());
        let errand = if let Media::Tape(tape) = media {
            game.tapes.push((tape, image));
            Errand::StartingTape
        } else {
            Errand::Starting
        };
        self.begin(game, Some((operator, errand)));
        // The list is a convenience, and no reason to trouble someone whose home is read-only.
        self.dirs.remember(path).ok();
        Ok(())
    }

    /// Starts the game again on another model, or shows that model's BASIC.
    pub fn switch_to(&mut self, model: Model) -> Result<()> {
        self.start_again(Options { model: Some(model), rom: None, ..self.options.clone() })
    }

    /// Likewise, with another make of CRTC.
    pub fn switch_crtc(&mut self, crtc: CrtcType) -> Result<()> {
        let model = Some(self.machine().model());
        self.start_again(Options { model, crtc: Some(crtc), ..self.options.clone() })
    }

    fn start_again(&mut self, options: Options) -> Result<()> {
        let machine = Machine::new(&options)?;
        let model = machine.model();
        let same_family = model.family() == self.machine().model().family();
        match self.game.path.clone().filter(|path| same_family && !is_script(path)) {
            Some(path) => self.load(&path, files::open(&path)?, &options, Source::Folder)?,
            None => {
                self.close();
                self.debug.session.replace_machine(machine);
                self.begin(Game::basic(model, &self.dirs), None);
            }
        }
        self.options = options;
        Ok(())
    }

    /// Takes up a machine that script lines have put in the session. `path` is the file that the
    /// user named, if there is one.
    pub(super) fn start_afresh(&mut self, path: Option<&Path>) {
        let loaded = self.debug.session.beginning().file();
        let inserted = || path.and_then(|_| self.read_by_script(|_| true));
        let image = loaded.and_then(|path| files::open(path).ok()).or_else(inserted);
        let game = match path.or(loaded) {
            Some(path) => Game::of_file(path, image.as_ref(), &self.dirs),
            None => Game::basic(self.machine().model(), &self.dirs),
        };
        self.take_up(game, None);
    }

    fn begin(&mut self, game: Game, operator: Option<(Operator, Errand)>) {
        self.debug.forget_failure();
        self.debug.resume();
        self.take_up(game, operator);
    }

    fn take_up(&mut self, game: Game, operator: Option<(Operator, Errand)>) {
        self.keys.meet(self.debug.machine(), game.path.is_none());
        (self.game, self.operator, self.deaf_frames) = (game, operator, u32::MAX);
        (self.prepared_frame, self.drive_activity) = (None, DriveActivity::of(self.machine()));
        self.earlier_plays.clear();
        self.autosave.tapes.start_afresh();
        self.autosave.discs.start_afresh();
        self.watch_saves();
    }

    /// Puts a tape or a disc in, and leaves the program running.
    pub fn insert(&mut self, path: &Path) -> Result<()> {
        let mut opened = files::open(path)?;
        self.keep_saves();
        let source = if self.is_recording_play() { Source::Image } else { Source::Window };
        self.autosave.discs.open(&mut opened, source, &self.dirs.games());
        let event = Event::inserting(&opened.media).with_context(|| opened.name.clone())?;
        self.apply(event.clone()).context(opened.name)?;
        if let Event::InsertTape(tape) = &event {
            self.game.tapes.push((tape.clone(), opened.path));
        } else if self.disc().is_some_and(|disc| disc.is_protected) {
            self.apply(Event::Drive(DriveControl::Protect(true)))?;
        }
        if let Some(recording) = &mut self.play_recording {
            recording.recorder.name_insertion(&event, path);
        }
        self.tell(Kind::Done, format!("Inserted {}", file_name(path)));
        self.tell_notes(opened.notes);
        Ok(())
    }

    /// Writes out all that belongs to this machine, before it is replaced or the window closes.
    pub fn close(&mut self) {
        self.keep_everything();
        self.finish_captures();
    }
}
