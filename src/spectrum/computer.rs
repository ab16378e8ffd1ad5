//! The Spectrum as the layers above see it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::bus::Wiring;
use super::memory::Memory;
use super::ula::LINES;
use super::{Spectrum, render};
use crate::chips::Ay;
use crate::common::{BANK_BYTES, Beam, Config, KeySet, MemoryMap, Observer, Picture, Rom, Ticks};
use crate::hardware::{Absent, Chassis, Chip, Hardware, Image, Output, PlaybackStatus, Spec, Stop};
use crate::media::{Deck, Recording, Snapshot};
use crate::z80::Cpu;

impl<M: Memory> Spectrum<M> {
    /// Gives whether the observer ended the run.
    fn run_cpu(
        &mut self,
        limit: u32,
        interrupt_end: u32,
        output: &mut Output,
        observer: Option<&mut (dyn Observer + '_)>,
    ) -> bool {
        let (board, mixer, fast_forward) =
            (&mut self.board, &mut output.mixer, self.config.fast_forward);
        let observed;
        (self.now, observed) = self.cpu.run_observed(
            || Wiring::new(board, mixer, limit, interrupt_end, fast_forward),
            observer,
            self.now,
        );
        self.board.keep_up(self.now, self.cpu.registers.pc, self.cpu.registers.r);
        self.board.ula.carry_attributes_down();
        observed
    }
}

impl<M: Memory> Hardware for Spectrum<M> {
    fn spec(&self) -> &'static Spec {
        const { &render::spec(M::FRAME) }
    }

    fn config(&self) -> Config {
        self.config
    }

    fn run(
        &mut self,
        until: Ticks,
        output: &mut Output,
        mut observer: Option<&mut dyn Observer>,
    ) -> Stop {
        let limit = u32::try_from(until.saturating_sub(self.board.frame_start)).unwrap_or(u32::MAX);
        // The mixer may have been off, or have heard another state.
        self.board.sound_beeper(self.now, &mut output.mixer);
        let mut observed = false;
        let frame_length = if self.board.playback.is_some() {
            while let Some((step, interrupt_end)) = self.next_recorded_stretch()
                && self.now < limit
                && !observed
            {
                let observer = observer.as_deref_mut();
                observed = self.run_cpu(limit.min(step), interrupt_end, output, observer);
            }
            self.next_recorded_stretch().is_none().then_some(self.now)
        } else {
            let (limit, interrupt_end) = (limit.min(M::FRAME.ticks()), self.board.interrupt.end);
            observed = self.run_cpu(limit, interrupt_end, output, observer);
            (self.now >= M::FRAME.ticks()).then_some(M::FRAME.ticks())
        };
        self.board.advance_deck(self.now, &mut output.mixer);
        if let Some(length) = frame_length {
            self.end_frame(length, output);
            self.next_recorded_frame();
        }
        Stop { frame_ended: frame_length.is_some(), observed }
    }

    fn now(&self) -> Ticks {
        self.board.frame_start + Ticks::from(self.now)
    }

    fn beam(&self) -> Beam {
        Beam { frame: self.board.frame, line: self.now / M::FRAME.line_ticks, t: self.now }
    }

    fn cpu(&self) -> &Cpu {
        &self.cpu
    }

    fn cpu_mut(&mut self) -> &mut Cpu {
        &mut self.cpu
    }

    fn peek(&self, address: u16) -> u8 {
        self.board.memory.read(address)
    }

    fn memory_map(&self) -> MemoryMap {
        self.board.memory.map()
    }

    fn rom(&self, rom: Rom) -> Option<&[u8]> {
        self.board.memory.rom(rom)
    }

    fn bank_offset(&self, bank: u8) -> Option<u32> {
        self.board.memory.bank_offset(bank).map(|offset| offset as u32)
    }

    fn ram(&self) -> &[u8] {
        self.board.memory.ram()
    }

    fn set_ram(&mut self, offset: u32, value: u8, _: &mut Output) {
        self.board.store(self.now, offset as usize, value);
        self.board.ula.carry_attributes_down();
    }

    fn keys(&self) -> KeySet {
        self.board.keys
    }

    fn set_keys(&mut self, keys: KeySet) {
        self.board.set_keys(keys, self.config.joystick);
    }

    fn reset(&mut self, output: &mut Output) {
        self.cpu.reset();
        (self.board.playback, self.board.playback_status) = (None, None);
        self.board.set_paging(self.now, 0);
        if let Some(ay) = &mut self.board.ay {
            ay.reset(self.now, &mut output.mixer);
        }
    }

    fn deck(&self) -> &Deck {
        &self.board.deck
    }

    fn deck_mut(&mut self) -> &mut Deck {
        &mut self.board.deck
    }

    fn is_listening(&self) -> bool {
        self.board.listening_at.is_some()
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let Snapshot::Spectrum(snapshot) = snapshot else {
            bail!("this is a CPC's snapshot, which the {} cannot run", self.config.model.title());
        };
        self.restore_snapshot(snapshot)
    }

    fn snapshot(&self) -> Snapshot {
        self.take_snapshot()
    }

    fn draw_to_now(&self, picture: &mut Picture) -> (i32, i32) {
        let frame = render::draw_afresh::<M>(self.board.ula.clone(), self.board.flash_inverted());
        let (x, y) = render::beam_place(M::FRAME, self.board.paper_time(self.now));
        let width = picture.width as i32;
        let drawn = (y * width + x.min(width)).clamp(0, frame.pixels.len() as i32) as usize;
        picture.pixels[..drawn].copy_from_slice(&frame.pixels[..drawn]);
        (x, y)
    }

    fn draw_memory(&self, picture: &mut Picture) {
        let mut ula = self.board.ula.clone();
        ula.begin_frame(&self.board.memory);
        ula.latch_up_to(LINES, self.board.memory.screen());
        *picture = render::draw_afresh::<M>(ula, self.board.flash_inverted());
    }

    fn ay(&self) -> Option<&Ay> {
        self.board.ay.as_ref()
    }

    fn last_output(&self, port: u16) -> Option<u8> {
        self.board.last_output(port)
    }

    fn chips(&self) -> Vec<Chip> {
        self.list_chips()
    }

    fn absent_hardware(&self) -> Absent {
        self.board.absent
    }

    fn play_recording(&mut self, recording: Arc<Recording>) -> Result<()> {
        self.start_playback(recording)
    }

    fn playback(&self) -> Option<PlaybackStatus> {
        self.board.playback_status
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (&self.cpu, self.now, &self.board).hash(&mut hasher);
    }

    fn duplicate(&self) -> Box<dyn Hardware> {
        Box::new(self.clone())
    }

    fn take_apart(&self) -> (&[u8], Chassis) {
        let (cpu, now, config) = (self.cpu.clone(), self.now, self.config);
        let (memory, bare) = (&self.board.memory, self.board.with_memory(()));
        let (paging, is_shared) = (memory.paging(), memory.is_contended(BANK_BYTES));
        let assemble = move |image: &Image| -> Box<dyn Hardware> {
            let board = bare.with_memory(M::blank());
            let mut spectrum = Box::new(Self { board, cpu: cpu.clone(), now, config });
            let memory = &mut spectrum.board.memory;
            image.copy_to(memory.bytes_mut());
            memory.set_paging(paging.unwrap_or_default());
            memory.share(is_shared);
            spectrum
        };
        (memory.bytes(), Arc::new(assemble))
    }
}
