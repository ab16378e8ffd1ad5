//! What every machine has in common: the contract between a circuit board and the layers above.

mod canvas;
mod chip;
mod image;
mod in_place;
mod last_outputs;
mod output;

use std::hash::Hasher;
use std::sync::Arc;

use anyhow::{Result, bail};

pub use canvas::{Canvas, Renderer};
pub use chip::{Chip, on_or_off};
pub use image::Image;
pub use in_place::InPlace;
pub use last_outputs::LastOutputs;
pub use output::Output;

use crate::chips::Ay;
use crate::chips::fdc::Fdc;
use crate::common::{
    Beam, Config, KeySet, Keyboard, MemoryMap, Observer, Picture, Rgb, Rom, Ticks,
};
use crate::media::{Deck, Recording, Snapshot};
use crate::z80::Cpu;

/// A rectangle of the picture, in its pixels and scanlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

/// A model's fixed facts. A CPC's frame, line and paper are those of the firmware's settings.
#[derive(Debug)]
pub struct Spec {
    pub frame_ticks: u32,
    pub line_ticks: u32,
    pub picture_width: usize,
    pub picture_height: usize,
    pub line_repeat: usize,
    pub palette: &'static [Rgb],
    /// The same indices on the maker's monochrome monitor, if it sold one.
    pub monochrome_palette: Option<&'static [Rgb]>,
    pub paper: Area,
    /// When the beam would be at the picture's top left, in T-states from the frame's start.
    pub picture_start: i32,
    pub pixels_per_tick: usize,
    /// How many pixels of the picture a pixel of text can cover in each mode, the usual one first.
    pub glyph_scales: &'static [usize],
    /// How many pixels left of the paper's edge the mode with a scale of 1 starts.
    pub finest_lead: usize,
    pub keyboard: &'static Keyboard,
}

impl Spec {
    pub fn blank_picture(&self) -> Picture {
        Picture::new(self.picture_width, self.picture_height, self.line_repeat, self.palette)
    }
}

/// Why a run ended. If neither is set, its time was up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stop {
    /// A frame ended, and the [`Output`] has its picture and sound.
    pub frame_ended: bool,
    /// The observer asked to stop.
    pub observed: bool,
}

/// An RZX recording's progress. Once it is over, the machine runs on by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlaybackStatus {
    Playing {
        frame: u32,
        frames: u32,
    },
    Ended {
        frames: u32,
    },
    /// In this frame the program read its ports `read` times, and the recording has `recorded`.
    LostStep {
        frame: u32,
        read: u32,
        recorded: u32,
    },
}

bitflags::bitflags! {
    /// What a program has reached for, and this machine lacks.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Absent: u8 {
        /// It has paged through the usual port.
        const MEMORY = 1;
        /// It has written to another port that would page, perhaps by accident.
        const STRAY_PAGING = 2;
        /// It has turned an AY's volume up, or read a register back to find one.
        const AY = 4;
        const AY_VOLUME_SELECTED = 8;
    }
}

impl Absent {
    pub fn paging(is_usual_port: bool) -> Self {
        if is_usual_port { Self::MEMORY } else { Self::STRAY_PAGING }
    }
}

/// A machine's whole state, as plain data that does no I/O and reads no clock.
///
/// The state after a run depends only on the time reached: not on how the run was sliced, on what
/// the [`Output`] collects, on an observer, or on fast-forward.
pub trait Hardware: Send + Sync {
    fn spec(&self) -> &'static Spec;

    fn config(&self) -> Config;

    /// Runs to the end of the first instruction that reaches `until`, ends a frame, or makes the
    /// observer stop. The deck has been advanced to then.
    fn run(
        &mut self,
        until: Ticks,
        output: &mut Output,
        observer: Option<&mut dyn Observer>,
    ) -> Stop;

    fn now(&self) -> Ticks;

    fn beam(&self) -> Beam;

    fn cpu(&self) -> &Cpu;

    fn cpu_mut(&mut self) -> &mut Cpu;

    /// What the CPU would read, with no side effect.
    fn peek(&self, address: u16) -> u8;

    fn memory_map(&self) -> MemoryMap;

    fn rom(&self, rom: Rom) -> Option<&[u8]>;

    /// Where a bank starts in [`Self::ram`], if the machine has it.
    fn bank_offset(&self, bank: u8) -> Option<u32>;

    /// All of RAM, indexed by the offsets of writes and fetches.
    fn ram(&self) -> &[u8];

    /// Changes a byte of RAM now. The beam shows it as it would a write by the CPU.
    fn set_ram(&mut self, offset: u32, value: u8, output: &mut Output);

    fn keys(&self) -> KeySet;

    fn set_keys(&mut self, keys: KeySet);

    /// The reset button. Time keeps counting, and tapes and discs stay in.
    fn reset(&mut self, output: &mut Output);

    fn deck(&self) -> &Deck;

    fn deck_mut(&mut self) -> &mut Deck;

    /// Whether the program is listening to the tape.
    fn is_listening(&self) -> bool;

    /// The disc controller, on a board that has one.
    fn fdc(&self) -> Option<&Fdc> {
        None
    }

    fn fdc_mut(&mut self) -> Option<&mut Fdc> {
        None
    }

    /// Takes on a snapshot's state. It is called on a machine that has not yet run.
    fn restore(&mut self, snapshot: &Snapshot) -> Result<()>;

    fn snapshot(&self) -> Snapshot;

    /// Draws the frame in progress over `picture`, which holds the last whole frame, and gives the
    /// beam's place in it. That may lie outside the picture.
    fn draw_to_now(&self, picture: &mut Picture) -> (i32, i32);

    /// Draws video memory as it stands, as if the beam passed in no time.
    fn draw_memory(&self, picture: &mut Picture);

    fn chips(&self) -> Vec<Chip>;

    fn ay(&self) -> Option<&Ay>;

    fn last_output(&self, port: u16) -> Option<u8>;

    /// The frame in which the keyboard was last read, on a board that keeps track.
    fn keys_read_frame(&self) -> Option<u64> {
        None
    }

    fn absent_hardware(&self) -> Absent;

    /// Takes the recording's first snapshot, and from then on its input.
    fn play_recording(&mut self, _recording: Arc<Recording>) -> Result<()> {
        bail!("the {} cannot play an RZX recording", self.config().model.title())
    }

    /// How a recording is getting on, or how it ended.
    fn playback(&self) -> Option<PlaybackStatus> {
        None
    }

    /// Feeds all of the state to `hasher`, but for `Config::fast_forward` and any cache.
    fn hash_state(&self, hasher: &mut dyn Hasher);

    fn duplicate(&self) -> Box<dyn Hardware>;

    /// The state in two parts: all its memory, ROMs too, and the rest.
    fn take_apart(&self) -> (&[u8], Chassis);
}

/// A board's state without its memory. Given that, it makes the board again.
pub type Chassis = Arc<dyn Fn(&Image) -> Box<dyn Hardware> + Send + Sync>;

impl Clone for Box<dyn Hardware> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}
