//! The CPC as the layers above see it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anyhow::Result;

use super::bus::Wiring;
use super::memory::{Memory, PAGE_BYTES, Paging};
use super::ppi::Ppi;
use super::video::{FIRST_VISIBLE_LINE, HEIGHT, LINE_MICROSECONDS, TICKS_PER_MICROSECOND, WIDTH};
use super::{Cpc, KEYBOARD, palette};
use crate::chips::Ay;
use crate::chips::fdc::Fdc;
use crate::common::{
    Beam, Config, KeySet, MODE_2_LEAD_PIXELS, MemoryMap, Model, Observer, Picture, Rom, Ticks,
};
use crate::hardware::{Absent, Area, Chassis, Chip, Hardware, Image, Output, Spec, Stop};
use crate::media::{Deck, Snapshot};
use crate::z80::Cpu;

const LINE_TICKS: u32 = (LINE_MICROSECONDS * TICKS_PER_MICROSECOND) as u32;
const PIXELS_PER_TICK: usize = 4;
const PAPER: Area = Area { x: 64, y: 36, width: 640, height: 200 };

static SPEC: Spec = Spec {
    frame_ticks: 312 * LINE_TICKS,
    line_ticks: LINE_TICKS,
    picture_width: WIDTH,
    picture_height: HEIGHT,
    line_repeat: 2,
    palette: &palette::COLOUR,
    monochrome_palette: Some(&palette::GREEN),
    paper: PAPER,
    picture_start: (FIRST_VISIBLE_LINE as u32 * LINE_TICKS) as i32
        - (PAPER.x / PIXELS_PER_TICK) as i32,
    pixels_per_tick: PIXELS_PER_TICK,
    glyph_scales: &[2, 4, 1],
    finest_lead: MODE_2_LEAD_PIXELS,
    keyboard: &KEYBOARD,
};

impl Hardware for Cpc {
    fn spec(&self) -> &'static Spec {
        &SPEC
    }

    fn config(&self) -> Config {
        self.config
    }

    fn run(
        &mut self,
        until: Ticks,
        output: &mut Output,
        observer: Option<&mut dyn Observer>,
    ) -> Stop {
        self.board.look_ahead();
        let limit = self.board.clock_time(until);
        let observed;
        (self.now, observed) = self.cpu.run_observed(
            || Wiring::new(&mut self.board, output, limit),
            observer,
            self.now,
        );
        self.board.catch_up(self.now, output);
        self.board.advance_deck(self.now, &mut output.mixer);
        let frame_end = self.board.video.take_frame_end();
        if let Some(end) = frame_end {
            self.end_frame(end, output);
        }
        Stop { frame_ended: frame_end.is_some(), observed }
    }

    fn now(&self) -> Ticks {
        self.board.ticks(self.now)
    }

    fn beam(&self) -> Beam {
        Beam { frame: self.board.frame, line: self.now / LINE_TICKS, t: self.now }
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
        let offset = usize::from(bank) * PAGE_BYTES;
        (offset < self.ram().len()).then_some(offset as u32)
    }

    fn ram(&self) -> &[u8] {
        self.board.memory.ram()
    }

    /// Between runs the beam has been caught up, so it will see the new value from now on.
    fn set_ram(&mut self, offset: u32, value: u8, _: &mut Output) {
        if let Some(byte) = self.board.memory.ram_mut().get_mut(offset as usize) {
            *byte = value;
        }
    }

    fn keys(&self) -> KeySet {
        self.board.keys
    }

    fn set_keys(&mut self, keys: KeySet) {
        self.board.keys = keys;
    }

    fn reset(&mut self, output: &mut Output) {
        let (time, board) = (self.now(), &mut self.board);
        self.cpu.reset();
        board.memory.set_paging(Paging::AT_RESET);
        board.video.reset();
        board.schedule.forget_fetch_times();
        board.change_ppi(self.now, |ppi| *ppi = Ppi::AT_RESET, &mut output.mixer);
        board.ay.reset(self.now, &mut output.mixer);
        if let Some(fdc) = &mut board.fdc {
            fdc.reset(time);
        }
        board.keys_read_frame = None;
    }

    fn deck(&self) -> &Deck {
        &self.board.deck
    }

    fn deck_mut(&mut self) -> &mut Deck {
        &mut self.board.deck
    }

    fn is_listening(&self) -> bool {
        self.board.ppi.outputs().motor_is_on()
    }

    fn fdc(&self) -> Option<&Fdc> {
        self.board.fdc.as_ref()
    }

    fn fdc_mut(&mut self) -> Option<&mut Fdc> {
        self.board.fdc.as_mut()
    }

    fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.restore_snapshot(snapshot)
    }

    fn snapshot(&self) -> Snapshot {
        self.take_snapshot()
    }

    fn draw_to_now(&self, picture: &mut Picture) -> (i32, i32) {
        self.board.video.paint_so_far(picture);
        self.board.video.beam()
    }

    fn draw_memory(&self, picture: &mut Picture) {
        self.board.video.paint_still(self.board.memory.video_ram(), picture);
    }

    fn ay(&self) -> Option<&Ay> {
        Some(&self.board.ay)
    }

    fn last_output(&self, port: u16) -> Option<u8> {
        self.board.last_outputs.get((port >> 8) as u8)
    }

    fn chips(&self) -> Vec<Chip> {
        self.list_chips()
    }

    fn keys_read_frame(&self) -> Option<u64> {
        self.board.keys_read_frame
    }

    fn absent_hardware(&self) -> Absent {
        self.board.absent
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        (&self.cpu, self.now, &self.board).hash(&mut hasher);
    }

    fn duplicate(&self) -> Box<dyn Hardware> {
        Box::new(self.clone())
    }

    fn take_apart(&self) -> (&[u8], Chassis) {
        let (cpu, now, config) = (self.cpu.clone(), self.now, self.config);
        let mut bare = self.board.with_memory(self.board.memory.paging());
        bare.video.drop_unswept_lines();
        let assemble = move |image: &Image| -> Box<dyn Hardware> {
            let disc_rom = bare.fdc.as_ref().map(|_| &[][..]);
            let memory = Memory::new(&[], disc_rom, config.model == Model::Cpc6128);
            let mut board = Box::new(bare.with_memory(memory));
            image.copy_to(board.memory.bytes_mut());
            board.memory.set_paging(bare.memory);
            board.video.restore_unswept_lines();
            Box::new(Self { cpu: cpu.clone(), now, config, board })
        };
        (self.board.memory.bytes(), Arc::new(assemble))
    }
}
