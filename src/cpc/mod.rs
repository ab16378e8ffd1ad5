//! The Amstrad CPC 464 and 6128: one board, with or without a second 64K and a disc drive.

mod board;
mod bus;
mod chips;
mod computer;
mod gate_array;
mod keyboard;
mod memory;
pub mod palette;
mod ports;
mod ppi;
mod schedule;
mod snapshot;
mod video;
mod wait_states;

pub use keyboard::KEYBOARD;

use crate::common::{Config, Ticks};
use crate::hardware::Output;
use crate::z80::Cpu;
use board::Board;
use video::{Painter, TICKS_PER_MICROSECOND};

#[derive(Clone)]
pub struct Cpc {
    cpu: Cpu,
    /// T-states since the frame's start.
    now: u32,
    config: Config,
    board: Box<Board>,
}

impl Cpc {
    /// `system` is the lower ROM and then BASIC. The disc ROM comes with a drive.
    pub fn new(config: Config, system: &[u8], disc_rom: Option<&[u8]>) -> Self {
        let board = Board::new(&config, system, disc_rom);
        Self { cpu: Cpu::default(), now: 0, config, board: Box::new(board) }
    }

    /// Ends the frame in microsecond `end`.
    fn end_frame(&mut self, end: u64, output: &mut Output) {
        let board = &mut self.board;
        let length = (end * TICKS_PER_MICROSECOND - board.frame_start) as u32;
        output.canvas.next_frame(Painter::default).take_frame(&mut board.video);
        board.ay.end_frame(length, &mut output.mixer);
        output.mixer.end_frame(length);
        board.frame += 1;
        board.frame_start += Ticks::from(length);
        board.schedule.begin_frame();
        self.now -= length;
    }
}
