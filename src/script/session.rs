//! A machine, and all that lines have told it so far.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::capture::Captures;
use super::covering::Covering;
use super::pictures::Updates;
use super::recorder::Beginning;
use crate::common::Place;
use crate::debug::coverage::{Recorder, Report};
use crate::debug::debugger::Subject;
use crate::debug::expr::{Expr, Template, Variables};
use crate::debug::symbols::{Adopted, SymbolFiles, Symbols};
use crate::debug::timeline::Timeline;
use crate::debug::watchdog::Watchdog;
use crate::machine::text::Font;
use crate::machine::{Machine, Mishap};
use crate::media::Media;
use crate::setup::Options;

/// What lines act on. A clone goes its own way, and records no sound or GIF that was under way.
#[derive(Clone)]
pub struct Session {
    pub(super) machine: Machine,
    pub(super) timeline: Timeline,
    pub(super) watchdog: Watchdog,
    /// Whether the checks in the source become guards.
    pub(super) guards_source: bool,
    /// The command that runs the same lines in the window, where one does.
    pub(super) command_line: Option<Arc<str>>,
    pub(super) generation: u64,
    /// What the command line chose, and that with the last `machine` line over it.
    pub(super) given_options: Options,
    pub(super) options: Options,
    /// What `--on` chose, which wins over both.
    pub(super) imposed_options: Options,
    pub(super) symbols: SymbolFiles,
    /// Where each `font` line pointed, and what was there then.
    pub(super) fonts: Vec<(Place, Font)>,
    pub(super) variables: Variables,
    /// Whether a program has been put in since the machine was last started on purpose.
    pub(super) has_program: bool,
    /// Whether the user has been told that the program wants a larger model.
    pub(super) has_warned: bool,
    pub(super) beginning: Beginning,
    pub(super) files: Vec<PathBuf>,
    pub(super) captures: Captures,
    pub(super) covering: Option<Covering>,
    /// Present when `expect screen` is to write what it finds.
    pub(super) updates: Option<Arc<Updates>>,
}

impl Session {
    /// Switches on the machine that `options` describe.
    pub fn new(options: &Options) -> Result<Self> {
        Ok(Self::around(Machine::new(options)?, options))
    }

    /// A session for a machine that exists. `options` apply to those that later lines make.
    pub fn around(mut machine: Machine, options: &Options) -> Self {
        Self {
            beginning: Beginning::new(None, options, &machine),
            timeline: Timeline::sparse(&mut machine),
            watchdog: Watchdog::default(),
            guards_source: true,
            command_line: None,
            machine,
            generation: 0,
            given_options: options.clone(),
            options: options.clone(),
            imposed_options: Options::default(),
            symbols: SymbolFiles::default(),
            fonts: Vec::new(),
            variables: Variables::default(),
            has_program: false,
            has_warned: false,
            files: Vec::new(),
            captures: Captures::default(),
            covering: None,
            updates: None,
        }
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    pub fn machine_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }

    /// The record of the machine's life, from the end of its program's loading.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn timeline_mut(&mut self) -> &mut Timeline {
        &mut self.timeline
    }

    /// Starts to record which code runs.
    pub fn cover(&mut self) {
        self.covering = Some(Covering::new(Default::default()));
    }

    pub fn is_covering(&self) -> bool {
        self.covering.is_some()
    }

    /// What has run since [`Self::cover`], with what `later` has recorded on copies of the machine.
    pub fn coverage(&self, later: &Recorder) -> Option<Report> {
        Some(self.covering.clone()?.report(later, self.symbols(), &self.machine))
    }

    pub fn watchdog(&self) -> &Watchdog {
        &self.watchdog
    }

    /// From now on the checks in the source are no guards, since a debugger has them as breakpoints.
    pub fn leave_checks_to_debugger(&mut self) {
        self.guards_source = false;
        self.watchdog.guards.remove_written();
    }

    /// Takes in whatever has been done to the machine directly.
    pub fn record(&mut self) {
        self.timeline.record(&mut self.machine);
    }

    /// The machine with its record and its guards, for whoever runs it without lines.
    pub fn subject(&mut self) -> Subject<'_> {
        let symbols = self.symbols().clone();
        let Self { machine, timeline, watchdog, .. } = self;
        Subject { machine, timeline, watchdog, symbols }
    }

    /// How many times the machine has been replaced. Its time starts again with each.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// Puts a fresh machine in, which keeps a journal and makes sound if the old one did.
    pub fn replace_machine(&mut self, mut machine: Machine) {
        machine.take_settings_from(&self.machine);
        if let Some(covering) = &mut self.covering {
            covering.leave(self.symbols.all(), &self.machine);
        }
        self.beginning = Beginning::new(None, &self.options, &machine);
        self.machine = machine;
        self.timeline.restart(&mut self.machine);
        self.watchdog.forget_program();
        self.generation += 1;
        self.fonts.clear();
        self.has_program = false;
    }

    /// How the machine came to be. The rest of its history is in its journal.
    pub fn beginning(&self) -> &Beginning {
        &self.beginning
    }

    /// Says that the machine has just finished loading this file, as `load` would have left it.
    pub fn loaded(&mut self, path: &Path) -> Result<()> {
        self.beginning = Beginning::new(Some(path), &self.options, &self.machine);
        self.has_program = true;
        self.timeline.end_loading(&mut self.machine);
        self.watch_program();
        self.symbols.loaded(&self.machine)
    }

    /// From now on the program can crash, unless it is only the halt behind a picture.
    pub fn watch_program(&mut self) {
        if self.machine.mishap() != Some(Mishap::Halted) {
            self.watchdog.watch_program(&self.machine);
        }
    }

    /// Takes on the symbols inside and beside a program. With `afresh`, those of earlier ones go.
    /// It gives a note for each file there that cannot be read.
    pub fn adopt_symbols(
        &mut self,
        program: &Path,
        media: Option<&Media>,
        afresh: bool,
    ) -> Vec<String> {
        self.remember_file(program);
        let Adopted { files, notes } = self.symbols.adopt(program, media, afresh);
        files.iter().for_each(|file| self.remember_file(file));
        notes
    }

    /// What the next `load` will build its machine with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn symbols(&self) -> &Symbols {
        self.symbols.all()
    }

    /// Reads a symbol file, whose names stay through later loads.
    pub fn read_symbols(&mut self, path: &Path) -> Result<()> {
        self.remember_file(path);
        self.symbols.read(path)?;
        if self.has_program { self.symbols.loaded(&self.machine) } else { Ok(()) }
    }

    /// Every program and symbol file that has been read, for watching.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(super) fn remember_file(&mut self, path: &Path) {
        if !self.files.iter().any(|known| known == path) {
            self.files.push(path.into());
        }
    }

    /// What lines have remembered.
    pub fn variables(&self) -> &Variables {
        &self.variables
    }

    /// Parses an expression with this session's names.
    pub fn expr(&self, text: &str) -> Result<Expr> {
        Expr::parse_with(text, self.symbols(), &self.variables)
    }

    pub fn template(&self, text: &str) -> Result<Template> {
        Template::parse(text, self.symbols(), &self.variables)
    }

    /// Gives the last frame to any `record` line in force. Lines do this for the frames that they
    /// run, and whoever runs the machine directly does it for theirs.
    pub fn capture_frame(&mut self) -> Result<()> {
        self.captures.add_frame(&self.machine)
    }

    /// Completes the files of any `record` lines.
    pub fn finish(&mut self) -> Result<()> {
        self.captures.finish()
    }
}
