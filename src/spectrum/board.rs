//! What is on the circuit board, besides the CPU.

use super::contention::Waits;
use super::interrupt::Interrupt;
use super::keyboard::Matrix;
use super::memory::{BASIC_ROM, Memory};
use super::rzx::Playback;
use super::ula::{MIC, SPEAKER, Ula};
use crate::chips::Ay;
use crate::common::{Config, Issue, KeySet, Model, Ticks, Timing};
use crate::hardware::{Absent, LastOutputs, PlaybackStatus};
use crate::media::Deck;

/// Nothing drives the data bus while an interrupt is acknowledged.
pub const IDLE_BUS: u8 = 0xFF;

/// The AY runs at half the CPU's clock.
const AY_DIVIDER: u32 = 2;

/// All that the CPU is wired to. Memory comes first, so that one host register points at both.
#[derive(Clone, Hash)]
#[repr(C)]
pub struct Board<M> {
    pub memory: M,
    pub ula: Ula,
    /// 1 with late timing: how much later than the tables everything follows the interrupt.
    pub lateness: u32,
    pub waits: Waits,
    pub interrupt: Interrupt,
    pub frame: u64,
    pub frame_start: Ticks,
    pub keys: KeySet,
    pub matrix: Matrix,
    /// The bits of port FE that make EAR read high with no tape.
    pub ear_feedback: u8,
    /// The port's value, if the interface is fitted.
    pub kempston: Option<u8>,
    pub ay: Option<Ay>,
    pub deck: Deck,
    /// Reads of the ULA's port in this frame.
    pub ula_reads: u32,
    /// Where the program samples EAR, while it listens.
    pub listening_at: Option<u16>,
    pub absent: Absent,
    pub playback: Option<Playback>,
    pub playback_status: Option<PlaybackStatus>,
    pub last_outputs: LastOutputs,
}

impl<M> Board<M> {
    /// A copy with something else for its memory.
    #[inline(always)]
    pub fn with_memory<Other>(&self, memory: Other) -> Board<Other> {
        let Self { lateness, waits, frame, frame_start, keys, ear_feedback, kempston, .. } = *self;
        let Self { matrix, ula_reads, listening_at, absent, playback_status, .. } = *self;
        Board {
            memory,
            ula: self.ula.clone(),
            lateness,
            waits,
            interrupt: self.interrupt.clone(),
            frame,
            frame_start,
            keys,
            matrix,
            ear_feedback,
            kempston,
            ay: self.ay.clone(),
            deck: self.deck.clone(),
            ula_reads,
            listening_at,
            absent,
            playback: self.playback.clone(),
            playback_status,
            last_outputs: self.last_outputs.clone(),
        }
    }
}

impl<M: Memory> Board<M> {
    pub fn new(config: &Config, rom: &[u8]) -> Self {
        let lateness = u32::from(config.timing == Timing::Late);
        let mut board = Self {
            memory: M::new(rom),
            ula: Ula::default(),
            lateness,
            waits: Waits::new(M::WAITS, M::FRAME, lateness),
            interrupt: Interrupt::new(M::FRAME, config),
            frame: 0,
            frame_start: 0,
            keys: KeySet::NONE,
            matrix: Matrix::default(),
            ear_feedback: ear_feedback(config),
            kempston: None,
            ay: (config.ay || config.model == Model::Zx128)
                .then(|| Ay::new(AY_DIVIDER, config.stereo)),
            deck: Deck::new(config.model),
            ula_reads: 0,
            listening_at: None,
            absent: Absent::empty(),
            playback: None,
            playback_status: None,
            last_outputs: LastOutputs::NONE,
        };
        if config.usr0 {
            board.memory.set_paging(BASIC_ROM);
        }
        board.ula.begin_frame(&board.memory);
        board.follow_beam(0);
        board.set_keys(KeySet::NONE, config.joystick);
        board
    }
}

fn ear_feedback(config: &Config) -> u8 {
    if config.model == Model::Zx48 && config.issue == Issue::Two { SPEAKER | MIC } else { SPEAKER }
}
