//! A CPC with no firmware, whose CPU waits in a `HALT` until it is given an instruction.

use beamstep::common::{Config, CrtcType, Model, Picture, Register, Ticks};
use beamstep::cpc::Cpc;
use beamstep::hardware::{Hardware, Output};

pub const ALL_TYPES: [CrtcType; 3] = [CrtcType::Zero, CrtcType::One, CrtcType::Two];
/// R0 to R13 as the firmware sets them.
pub const STANDARD_CRTC: [u8; 14] = [63, 40, 46, 0x8E, 38, 0, 25, 30, 0, 7, 0, 0, 0x30, 0];
pub const FRAME_LINES: u32 = 312;
/// The line, counted from VSYNC, on which the CRTC's frame and the paper begin.
pub const PAPER_LINE: u32 = 72;
pub const PAPER_X: usize = 64;
pub const PAPER_Y: usize = 36;
pub const SCREEN: u16 = 0xC000;

pub const GATE_ARRAY: u16 = 0x7F00;
pub const PORT_B: u16 = 0xF500;
pub const BORDER: u8 = 16;
/// With both ROMs off.
pub const MODE_0: u8 = 0x8C;
pub const BLACK: u8 = 0x14;

/// What each ROM is filled with.
pub const LOWER_ROM: u8 = 0x10;
pub const BASIC_ROM: u8 = 0x20;
pub const DISC_ROM: u8 = 0x70;

pub const CODE: u16 = 0x8000;
const STACK: u16 = 0xBF00;
const HALT: u8 = 0x76;
pub const OUT_C_A: [u8; 2] = [0xED, 0x79];
pub const IN_A_C: [u8; 2] = [0xED, 0x78];
pub const OUTI: [u8; 2] = [0xED, 0xA3];

#[derive(Clone)]
pub struct Rig {
    pub cpc: Cpc,
    pub output: Output,
}

impl Rig {
    pub fn new(crtc: CrtcType) -> Self {
        let mut config = Config::new(Model::Cpc464);
        config.crtc = crtc;
        Self::with(config)
    }

    /// A steady standard picture in mode 1, in which pen N has colour N and the border colour 16.
    pub fn with(config: Config) -> Self {
        let system = [[LOWER_ROM; 0x4000], [BASIC_ROM; 0x4000]].concat();
        let disc_rom = (config.model == Model::Cpc6128).then_some(&[DISC_ROM; 0x4000][..]);
        let cpc = Cpc::new(config, &system, disc_rom);
        let output = Output::new(cpc.spec(), config.model.clock_hz());
        let mut rig = Self { cpc, output };
        rig.set(Register::Sp, STACK);
        rig.out(GATE_ARRAY, MODE_0 + 1);
        rig.out(0xF700, 0x82);
        for (register, &value) in STANDARD_CRTC.iter().enumerate().rev() {
            rig.write_crtc(register as u8, value);
        }
        (0..=BORDER).for_each(|pen| rig.ink(pen, pen));
        rig.frames(5);
        rig
    }

    pub fn set(&mut self, register: Register, value: u16) {
        self.cpc.cpu_mut().registers.set(register, value);
    }

    pub fn get(&self, register: Register) -> u16 {
        self.cpc.cpu().registers.get(register)
    }

    pub fn poke(&mut self, address: u16, bytes: &[u8]) {
        for (address, &byte) in (address..=u16::MAX).zip(bytes) {
            let place = self.cpc.memory_map().write_place(address);
            let bank = self.cpc.bank_offset(place.bank.ram().unwrap()).unwrap();
            let offset = bank + u32::from(place.address % 0x4000);
            self.cpc.set_ram(offset, byte, &mut self.output);
        }
    }

    pub fn jump(&mut self, address: u16) {
        self.cpc.cpu_mut().registers.halted = false;
        self.set(Register::Pc, address);
    }

    /// The microsecond in which the next instruction starts.
    pub fn microsecond(&self) -> u64 {
        self.cpc.now().div_ceil(4)
    }

    pub fn run_until(&mut self, until: Ticks) {
        while self.cpc.now() < until {
            self.cpc.run(until, &mut self.output, None);
        }
    }

    /// Runs one instruction or interrupt entry, and gives its microseconds.
    pub fn step(&mut self) -> u64 {
        let start = self.microsecond();
        self.run_until(self.cpc.now() + 1);
        self.microsecond() - start
    }

    /// Runs this instruction, and gives its microseconds.
    pub fn execute(&mut self, instruction: &[u8]) -> u64 {
        self.poke(CODE, &[instruction, &[HALT]].concat());
        self.jump(CODE);
        let microseconds = self.step();
        self.cpc.cpu_mut().registers.halted = true;
        microseconds
    }

    /// The write lands in the instruction's third microsecond.
    pub fn out(&mut self, port: u16, value: u8) {
        self.set(Register::Bc, port);
        self.set(Register::A, value.into());
        self.execute(&OUT_C_A);
    }

    /// The write lands in the instruction's fifth microsecond.
    pub fn outi(&mut self, port: u16, value: u8) {
        self.poke(CODE + 16, &[value]);
        self.set(Register::Hl, CODE + 16);
        self.set(Register::Bc, port.wrapping_add(0x100));
        self.execute(&OUTI);
    }

    /// The read is made in the instruction's fourth microsecond.
    pub fn input(&mut self, port: u16) -> u8 {
        self.set(Register::Bc, port);
        self.execute(&IN_A_C);
        self.get(Register::A) as u8
    }

    pub fn ink(&mut self, pen: u8, colour: u8) {
        self.out(GATE_ARRAY, pen);
        self.out(GATE_ARRAY, 0x40 | colour);
    }

    pub fn write_crtc(&mut self, register: u8, value: u8) {
        self.out(0xBC00, register);
        self.out(0xBD00, value);
    }

    /// Makes the write land on this line since VSYNC, in this one of its 64 microseconds.
    pub fn write_crtc_at(&mut self, (line, column): (u32, u32), register: u8, value: u8) {
        self.go_before(6, line, column);
        self.write_crtc(register, value);
    }

    pub fn go_to(&mut self, line: u32, column: u32) {
        self.go_before(0, line, column);
    }

    /// Waits until `lead` microseconds before a place in the current frame.
    pub fn go_before(&mut self, lead: u32, line: u32, column: u32) {
        let target = Ticks::from(line * 64 + column - lead) * 4 + self.frame_start();
        assert!(target >= self.cpc.now(), "the beam has passed line {line}, column {column}");
        self.run_until(target);
    }

    pub fn frame_start(&self) -> Ticks {
        self.cpc.now() - Ticks::from(self.cpc.beam().t)
    }

    /// The line and the microsecond within it at which the next instruction starts.
    pub fn place(&self) -> (u32, u32) {
        let microsecond = self.cpc.beam().t.div_ceil(4);
        (microsecond / 64, microsecond % 64)
    }

    /// Runs until this many frames have ended, and gives the last one's microseconds.
    pub fn frames(&mut self, count: u32) -> u64 {
        let mut length = 0;
        for _ in 0..count {
            let start = self.frame_start();
            assert!(self.cpc.run(Ticks::MAX, &mut self.output, None).frame_ended);
            length = (self.frame_start() - start) / 4;
        }
        length
    }

    /// The lines of the current frame, which must be whole ones.
    pub fn lines_in_frame(&mut self) -> u32 {
        let microseconds = self.frames(1);
        assert_eq!(microseconds % 64, 0);
        microseconds as u32 / 64
    }

    pub fn vsync_at(&self, line: u32, column: u32) -> bool {
        let mut rig = self.clone();
        rig.go_before(3, line, column);
        rig.input(PORT_B) & 1 != 0
    }

    /// A line of the last picture, numbered from the paper's top.
    pub fn paper_line(&self, y: usize) -> &[u8] {
        self.picture().line(PAPER_Y + y)
    }

    pub fn picture(&self) -> &Picture {
        self.output.canvas.picture()
    }
}
