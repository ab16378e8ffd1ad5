//! What is on the circuit board, besides the CPU, and how its video circuits are kept up with it.

use std::hash::{Hash, Hasher};

use super::memory::{Memory, PAGE_BYTES};
use super::ppi::Ppi;
use super::schedule::{BLOCK_BYTES, INTERRUPT_SEEN_TICKS, Schedule};
use super::video::{Feed, TICKS_PER_MICROSECOND, Video};
use crate::chips::Ay;
use crate::chips::fdc::Fdc;
use crate::common::{Config, KeySet, Model, Stereo, Ticks};
use crate::hardware::{Absent, LastOutputs, Output};
use crate::media::Deck;

pub const IDLE_BUS: u8 = 0xFF;

/// The AY runs at 1 MHz.
const AY_DIVIDER: u32 = 4;

/// All that the CPU is wired to.
#[derive(Clone)]
#[repr(C)]
pub struct Board<M = Memory> {
    pub memory: M,
    pub video: Video,
    pub ppi: Ppi,
    pub ay: Ay,
    pub fdc: Option<Fdc>,
    pub deck: Deck,
    pub keys: KeySet,
    pub frame: u64,
    pub frame_start: Ticks,
    /// The rest is not state. This is when the keyboard was last read.
    pub keys_read_frame: Option<u64>,
    pub absent: Absent,
    pub schedule: Schedule,
    pub fast_forward: bool,
    /// By the high byte of the address.
    pub last_outputs: LastOutputs,
}

impl Hash for Board {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.memory, &self.video, self.ppi, &self.ay, &self.fdc, &self.deck).hash(hasher);
        (self.keys, self.frame, self.frame_start).hash(hasher);
    }
}

impl<M> Board<M> {
    /// A copy with something else for its memory.
    #[inline(always)]
    pub fn with_memory<Other>(&self, memory: Other) -> Board<Other> {
        let Self { ppi, keys, frame, frame_start, keys_read_frame, absent, fast_forward, .. } =
            *self;
        Board {
            memory,
            video: self.video.clone(),
            ppi,
            ay: self.ay.clone(),
            fdc: self.fdc.clone(),
            deck: self.deck.clone(),
            keys,
            frame,
            frame_start,
            keys_read_frame,
            absent,
            schedule: self.schedule.clone(),
            fast_forward,
            last_outputs: self.last_outputs.clone(),
        }
    }
}

impl Board {
    pub fn new(config: &Config, system: &[u8], disc_rom: Option<&[u8]>) -> Self {
        Self {
            memory: Memory::new(system, disc_rom, config.model == Model::Cpc6128),
            video: Video::new(config.crtc),
            ppi: Ppi::AT_RESET,
            ay: Ay::new(AY_DIVIDER, Stereo::Abc),
            fdc: disc_rom.map(|_| Fdc::new()),
            deck: Deck::new(config.model),
            keys: KeySet::NONE,
            frame: 0,
            frame_start: 0,
            keys_read_frame: None,
            absent: Absent::empty(),
            schedule: Schedule::default(),
            fast_forward: config.fast_forward,
            last_outputs: LastOutputs::NONE,
        }
    }

    pub fn ticks(&self, now: u32) -> Ticks {
        self.frame_start + Ticks::from(now)
    }

    pub fn microsecond(&self, now: u32) -> u64 {
        self.ticks(now) / TICKS_PER_MICROSECOND
    }

    /// A moment on the frame's clock, within its range.
    pub fn clock_time(&self, time: Ticks) -> u32 {
        u32::try_from(time.saturating_sub(self.frame_start)).unwrap_or(u32::MAX)
    }

    /// Brings the video circuits into the microsecond of `now`.
    pub fn catch_up(&mut self, now: u32, output: &mut Output) {
        let (target, fetches) = (self.microsecond(now), output.fetches.as_mut());
        let mut feed = Feed { ram: self.memory.video_ram(), fetches, shortcuts: self.fast_forward };
        self.video.catch_up(target, &mut feed);
    }

    /// Makes the schedule afresh. It goes on holding while the chips only count.
    pub fn look_ahead(&mut self) {
        self.schedule.vertical_event = self.video.next_vertical_event();
        let vertical_event = self.next_vertical_event();
        let interrupt = self.video.earliest_interrupt() * TICKS_PER_MICROSECOND;
        self.schedule.next_event = match self.video.gate_array.interrupt {
            _ if self.video.frame_has_ended() => 0,
            Some(_) => vertical_event,
            None => vertical_event.min(self.clock_time(interrupt + INTERRUPT_SEEN_TICKS)),
        };
        self.schedule.forecast = None;
    }

    pub fn next_event(&self) -> u32 {
        self.schedule.next_event
    }

    /// VSYNC stays as it is until then.
    pub fn next_vertical_event(&self) -> u32 {
        self.clock_time(self.schedule.vertical_event * TICKS_PER_MICROSECOND)
    }

    #[inline(never)]
    pub fn refresh(&mut self, now: u32, output: &mut Output) {
        self.catch_up(now, output);
        self.look_ahead();
    }

    /// Lets the beam fetch the old value, if it may have got to this byte.
    #[inline(never)]
    #[cold]
    pub fn before_screen_write(&mut self, now: u32, offset: u16, output: &mut Output) {
        if !self.fast_forward {
            return self.refresh(now, output);
        }
        let (microsecond, block) = (self.microsecond(now), usize::from(offset) / BLOCK_BYTES);
        let page = offset / PAGE_BYTES as u16;
        let is_asked = std::mem::replace(&mut self.schedule.asked_pages[usize::from(page)], true);
        if !is_asked && !self.video.crtc.may_ever_show(page) {
            return self.schedule.hide_page(page);
        }
        let forecast = self.schedule.forecast.get_or_insert_with(|| self.video.forecast());
        let block_fetch = forecast.first_fetch((block * BLOCK_BYTES) as u16, BLOCK_BYTES as u16);
        if microsecond <= block_fetch {
            self.schedule.safe_until[block] =
                self.clock_time((block_fetch + 1) * TICKS_PER_MICROSECOND);
        } else if microsecond > forecast.first_fetch(offset & !1, 2) {
            self.refresh(now, output);
        }
    }
}
