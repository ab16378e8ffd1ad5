//! The Sinclair ZX Spectrum 48K and 128K: one machine, with its memory as a type parameter.

mod beam;
mod board;
mod bus;
mod chips;
mod computer;
mod contention;
mod interrupt;
pub mod keyboard;
mod memory;
mod playback;
mod ports;
mod render;
mod rzx;
mod sampling;
mod snapshot;
mod ula;

pub use memory::{SECOND_SCREEN, TOP_BANK};
pub use ports::{AY_VOLUMES, Latch};

use crate::common::{Config, Ticks};
use crate::hardware::Output;
use crate::z80::Cpu;
use board::Board;
use memory::{Flat, Memory, Paged};
use render::Painter;

pub type Spectrum48 = Spectrum<Flat>;
pub type Spectrum128 = Spectrum<Paged>;

#[derive(Clone)]
#[repr(C)]
pub struct Spectrum<M> {
    board: Board<M>,
    cpu: Cpu,
    /// T-states since the interrupt.
    now: u32,
    config: Config,
}

impl<M: Memory> Spectrum<M> {
    pub fn new(config: Config, rom: &[u8]) -> Self {
        Self { board: Board::new(&config, rom), cpu: Cpu::default(), now: 0, config }
    }

    /// Ends the frame `length` T-states after its start.
    fn end_frame(&mut self, length: u32, output: &mut Output) {
        let board = &mut self.board;
        board.ula.latch_up_to(ula::LINES, board.memory.screen());
        let flash_inverted = board.flash_inverted();
        output.canvas.next_frame(Painter::<M>::default).take_frame(&mut board.ula, flash_inverted);
        if let Some(fetches) = &mut output.fetches {
            board.trace_fetches(fetches);
        }
        board.ula.begin_frame(&board.memory);

        board.judge_listening(&self.cpu, self.now);
        if let Some(ay) = &mut board.ay {
            ay.end_frame(length, &mut output.mixer);
        }
        output.mixer.end_frame(length);

        board.frame += 1;
        board.frame_start += Ticks::from(length);
        self.now -= length;
        board.follow_beam(self.now);
    }
}
