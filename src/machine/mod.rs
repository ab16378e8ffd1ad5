//! The one face that everything above sees.

mod checkpoint;
mod devices;
mod drive;
mod event;
mod firmware;
mod loading;
mod memory;
mod models;
mod operator;
pub mod text;
mod typing;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

pub use checkpoint::Checkpoint;
pub use drive::{DriveControl, DriveStatus};
pub use event::{Event, TapeControl};
pub use firmware::{Mishap, is_clearing, is_cpc_firmware_ram, is_workspace};
pub use loading::LoadingFailed;
pub use models::{Roms, Setup};
pub use operator::Operator;
#[cfg(feature = "window")]
pub(crate) use typing::GAP_BEFORE_SAME_KEY_FRAMES;

pub use crate::hardware::{Absent, Area, Chip, PlaybackStatus, Spec, Stop};
pub use crate::spectrum::keyboard::{LEGENDS, Legends};

use crate::audio::Mixer;
use crate::common::{
    Beam, Config, Family, Fetch, Model, Observer, Picture, Registers, Ticks, with_either,
};
use crate::hardware::{Hardware, Output};
use crate::media::Snapshot;
use firmware::start_up::StartUp;
use loading::paging::PagingWatch;

/// An emulated computer, with the picture and sound that it makes.
///
/// It changes only by running and through [`Machine::apply`], so a copy of its state and the events
/// since then give any later state exactly.
#[derive(Clone)]
pub struct Machine {
    hardware: Box<dyn Hardware>,
    start_up: StartUp,
    output: Output,
    /// While a load is finding out whether the program uses this model.
    paging_watch: Option<PagingWatch>,
    journal: Option<Vec<(Ticks, Event)>>,
    /// Shared by a machine and its copies.
    identity: Arc<()>,
}

impl Machine {
    /// Switches on the machine that `setup` describes: a 48K Spectrum if it names no model.
    pub fn new(setup: &dyn Setup) -> Result<Self> {
        Self::build(setup.config(Config::new(Model::Zx48)), setup)
    }

    fn build(config: Config, setup: &dyn Setup) -> Result<Self> {
        let hardware = models::build(config, setup)?;
        let output = Output::new(hardware.spec(), config.model.clock_hz());
        let start_up = StartUp::at_reset(config.model);
        Ok(Self {
            hardware,
            start_up,
            output,
            paging_watch: None,
            journal: None,
            identity: Arc::default(),
        })
    }

    /// Takes on a snapshot's state, before it has run.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.start_up = StartUp::default();
        self.hardware.restore(snapshot)
    }

    pub fn config(&self) -> Config {
        self.hardware.config()
    }

    pub fn model(&self) -> Model {
        self.hardware.config().model
    }

    pub fn spec(&self) -> &'static Spec {
        self.hardware.spec()
    }

    pub fn now(&self) -> Ticks {
        self.hardware.now()
    }

    pub fn beam(&self) -> Beam {
        self.hardware.beam()
    }

    /// When the current frame began.
    pub fn frame_start(&self) -> Ticks {
        self.now().saturating_sub(self.beam().t.into())
    }

    pub fn registers(&self) -> &Registers {
        &self.hardware.cpu().registers
    }

    /// Runs until `until`, the end of a frame or the observer's stop, whichever is first.
    pub fn run(&mut self, until: Ticks, observer: Option<&mut dyn Observer>) -> Stop {
        let (hardware, output) = (&mut self.hardware, &mut self.output);
        let watch = self.paging_watch.as_mut();
        let stop = with_either(watch, observer, |observer| hardware.run(until, output, observer));
        if stop.frame_ended && !self.start_up.is_over() {
            self.start_up = self.start_up.after_frame(self.in_basic());
        }
        stop
    }

    /// Runs to the end of the current frame.
    pub fn run_frame(&mut self) {
        self.run(Ticks::MAX, None);
    }

    /// Runs to the end of the first instruction that reaches `until`.
    pub fn run_until(&mut self, until: Ticks) {
        while self.now() < until {
            self.run(until, None);
        }
    }

    /// The last whole frame, as the beam drew it. Only a frame that is asked for is ever painted.
    pub fn picture(&self) -> &Picture {
        self.output.canvas.picture()
    }

    /// The scanlines in which the picture may differ from the last that was asked for before it.
    pub fn redrawn_lines(&self) -> Range<usize> {
        self.output.canvas.redrawn_lines()
    }

    /// The frame in progress over the last whole one, and the beam's place in it.
    pub fn picture_so_far(&self) -> (Picture, (i32, i32)) {
        let mut picture = self.picture().clone();
        let beam = self.hardware.draw_to_now(&mut picture);
        (picture, beam)
    }

    /// The last whole frame, with a CPC's mode 2 in line with its other modes.
    pub fn aligned_picture(&self) -> Picture {
        self.output.canvas.aligned_picture()
    }

    /// Video memory as it stands.
    pub fn memory_picture(&self) -> Picture {
        let mut picture = self.spec().blank_picture();
        self.hardware.draw_memory(&mut picture);
        picture
    }

    /// The last whole frame's sound. The mixer starts off.
    pub fn mixer(&self) -> &Mixer {
        &self.output.mixer
    }

    pub fn mixer_mut(&mut self) -> &mut Mixer {
        &mut self.output.mixer
    }

    /// Starts or stops collecting what the beam reads.
    pub fn trace_fetches(&mut self, on: bool) {
        self.output.fetches = on.then(|| self.output.fetches.take().unwrap_or_default());
    }

    /// Hands over the fetches collected so far. Call it after each frame while tracing.
    pub fn take_fetches(&mut self) -> Vec<Fetch> {
        let fetches = self.output.fetches.as_mut();
        fetches.map(|fetches| fetches.split_off(0)).unwrap_or_default()
    }

    /// Starts or stops keeping the events that are applied.
    pub fn keep_journal(&mut self, on: bool) {
        self.journal = on.then(|| self.journal.take().unwrap_or_default());
    }

    /// Hands over the events applied since the last call, each with its time.
    pub fn take_journal(&mut self) -> Vec<(Ticks, Event)> {
        self.journal.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Keeps a journal and makes sound if `other` does.
    pub fn take_settings_from(&mut self, other: &Self) {
        self.keep_journal(other.journal.is_some());
        self.mixer_mut().set_on(other.mixer().is_on());
    }

    /// Goes back to a copy of this machine, picture and all.
    pub fn return_to_copy(&mut self, copy: &Self) {
        (self.hardware, self.start_up) = (copy.hardware.clone(), copy.start_up);
        self.output.canvas = copy.output.canvas.clone();
    }

    /// Whether both go back to the same switching on.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.identity, &other.identity)
    }

    /// A hash of the whole state. Two machines with the same hash have the same future.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        self.hardware.hash_state(&mut hasher);
        if self.model().family() == Family::Cpc {
            // These decide when typing may start.
            (self.start_up, self.hardware.keys_read_frame()).hash(&mut hasher);
        }
        hasher.finish()
    }
}
