//! The ports. Each device looks at only a few address lines, so one access can reach several:
//!
//! | Device | Usual port | Decoded |
//! |---|---|---|
//! | Gate array | 7F00 | A15 low, A14 high |
//! | 6128's banking | 7F00 | A15 low |
//! | CRTC | BC00 to BF00 | A14 low; A9 and A8 choose |
//! | Upper ROM's number | DF00 | A13 low |
//! | PPI | F400 to F700 | A11 low; A9 and A8 choose |
//! | Disc motor | FA7E | A10, A8 and A7 low |
//! | Disc controller | FB7E, FB7F | A10 and A7 low, A8 high; A0 chooses |

use super::board::{Board, IDLE_BUS};
use super::gate_array::Command;
use super::keyboard::read_row;
use super::memory::Paging;
use super::ppi::{AyFunction, Port, Ppi};
use super::wait_states::io_cycle_end;
use crate::audio::{Mixer, Source};
use crate::chips::crtc::Arrival;
use crate::hardware::{Absent, Output};
use crate::z80::Steady;

const GATE_ARRAY: u16 = 0x7F;
const NOT_GATE_ARRAY: u16 = 0x8000;
const NOT_CRTC: u16 = 0x4000;
const NOT_ROM_NUMBER: u16 = 0x2000;
const NOT_PPI: u16 = 0x0800;
const NOT_DISC: u16 = 0x0480;
const DISC_CONTROLLER: u16 = 0x0100;

/// The lines that make a read one of the PPI's port A or B, and of nothing else.
const PPI_LINES: u16 = 0xCF00;
const PORT_A: u16 = 0xC400;
const PORT_B: u16 = 0xC500;

/// Port B: an Amstrad, for 50 Hz, with no printer ready.
const LINKS: u8 = 0x5E;
const VSYNC: u8 = 0x01;
const NO_EXPANSION: u8 = 0x20;
const TAPE_IN: u8 = 0x80;

const AY_KEYBOARD_REGISTER: u8 = 14;
const TAPE_LEVEL: i32 = 1_000;

fn function(port: u16) -> usize {
    usize::from(port >> 8 & 3)
}

fn ppi_port(port: u16) -> Port {
    match function(port) {
        0 => Port::A,
        1 => Port::B,
        2 => Port::C,
        _ => Port::Control,
    }
}

/// A write reaches its chip in the microsecond in which IORQ falls, a T-state into the cycle that
/// starts at `start`. A read is made in the cycle's last (Compendium 4.4.3).
fn write_time(start: u32) -> u32 {
    start + 1
}

impl Board {
    /// A read whose cycle starts at `start`.
    #[inline(never)]
    pub fn input(&mut self, start: u32, port: u16, output: &mut Output) -> u8 {
        let now = io_cycle_end(start);
        let mut value = IDLE_BUS;
        if port & NOT_PPI == 0 {
            value &= self.read_ppi(now, ppi_port(port), output);
        }
        let time = self.ticks(now);
        if port & (NOT_DISC | DISC_CONTROLLER) == DISC_CONTROLLER
            && let Some(fdc) = &mut self.fdc
        {
            value &= if port & 1 == 0 { fdc.read_status(time) } else { fdc.read_data(time) };
        }
        // Neither of these two can tell a read from a write, so they take whatever is on the bus.
        if port & NOT_CRTC == 0 {
            value &= self.access_crtc(start, port, value, output);
        } else if port & NOT_GATE_ARRAY == 0 {
            self.write_gate_array(start, value, output);
        }
        value
    }

    /// A write whose cycle starts at `start`.
    #[inline(never)]
    pub fn output(&mut self, start: u32, port: u16, value: u8, output: &mut Output) {
        let now = write_time(start);
        self.last_outputs.set((port >> 8) as u8, value);
        if port & NOT_CRTC == 0 {
            self.access_crtc(start, port, value, output);
        } else if port & NOT_GATE_ARRAY == 0 {
            self.write_gate_array(start, value, output);
        }
        if port & NOT_GATE_ARRAY == 0
            && let Command::Bank(banking) = Command::decode(value)
        {
            self.memory.set_paging(Paging { banking, ..self.memory.paging() });
            if self.memory.paging().banking != banking & 7 {
                self.absent |= Absent::paging(port >> 8 == GATE_ARRAY);
            }
        }
        if port & NOT_ROM_NUMBER == 0 {
            self.memory.set_paging(Paging { upper_rom: value, ..self.memory.paging() });
        }
        if port & NOT_PPI == 0 {
            self.change_ppi(now, |ppi| ppi.write(ppi_port(port), value), &mut output.mixer);
        }
        let time = self.ticks(now);
        if port & NOT_DISC == 0
            && let Some(fdc) = &mut self.fdc
        {
            match port & DISC_CONTROLLER {
                0 => fdc.set_motor(time, value & 1 != 0),
                _ => fdc.write_data(time, value),
            }
        }
    }

    /// A9 alone says which way the data goes. Gives what the chip drives onto the bus.
    fn access_crtc(&mut self, start: u32, port: u16, value: u8, output: &mut Output) -> u8 {
        match function(port) {
            0 => self.video.crtc.select(value),
            1 if self.video.crtc.is_changed_by(value) => {
                let arrival = if start % 4 == 3 { Arrival::Early } else { Arrival::Late };
                let sooner = self.video.crtc.takes_write_sooner(arrival);
                self.catch_up(if sooner { start } else { write_time(start) }, output);
                self.video.write_crtc(value, arrival);
                self.schedule.forget_fetch_times();
                self.look_ahead();
            }
            1 => {}
            2 => {
                self.refresh(io_cycle_end(start), output);
                return self.video.crtc.status().unwrap_or(IDLE_BUS);
            }
            _ => return self.video.crtc.read(),
        }
        IDLE_BUS
    }

    fn write_gate_array(&mut self, start: u32, value: u8, output: &mut Output) {
        let gate_array = &mut self.video.gate_array;
        match Command::decode(value) {
            Command::SelectPen(pen) => gate_array.selected_pen = pen,
            Command::SetColour(colour) => {
                self.video.set_colour(self.microsecond(write_time(start)), colour);
                // A traced fetch has one set of pens.
                if !self.fast_forward || output.fetches.is_some() {
                    self.catch_up(write_time(start), output);
                }
            }
            Command::Configure { mode, roms, restart_counter } => {
                if mode != gate_array.next_mode {
                    self.catch_up(write_time(start), output);
                    self.video.gate_array.next_mode = mode;
                }
                // The counter is held at 0 for as long as the cycle lasts (27.2).
                if restart_counter {
                    self.catch_up(io_cycle_end(start), output);
                    self.video.gate_array.restart_counter();
                    self.look_ahead();
                }
                self.memory.set_paging(Paging { roms, ..self.memory.paging() });
            }
            Command::Bank(_) => {}
        }
    }

    #[inline]
    fn read_ppi(&mut self, now: u32, port: Port, output: &mut Output) -> u8 {
        match self.ppi.driven(port) {
            Some(value) => value,
            None if port == Port::A => {
                if self.ppi.outputs().ay_function() == AyFunction::Read
                    && self.ay.selected() == AY_KEYBOARD_REGISTER
                {
                    self.keys_read_frame = Some(self.frame);
                }
                self.port_a_pins()
            }
            None => {
                if now >= self.next_vertical_event() {
                    self.refresh(now, output);
                }
                self.advance_deck(now, &mut output.mixer);
                self.port_b_pins()
            }
        }
    }

    /// The tape is heard upside down, so that a block starts with a rise, as the loaders that time
    /// whole waves from one need. With the motor off there is nothing to hear.
    pub fn port_b_pins(&self) -> u8 {
        let bit = |on: bool, bit: u8| if on { bit } else { 0 };
        LINKS
            | bit(self.video.crtc.vsync() || self.video.crtc.vsync_lingers(), VSYNC)
            | bit(self.fdc.is_none(), NO_EXPANSION)
            | bit(self.ppi.outputs().motor_is_on() && !self.deck.level(), TAPE_IN)
    }

    fn port_a_pins(&self) -> u8 {
        if self.ppi.outputs().ay_function() != AyFunction::Read {
            return IDLE_BUS;
        }
        self.ay.read(read_row(self.keys, self.ppi.outputs().keyboard_row()))
    }

    /// Acts on those of the PPI's outputs that change.
    #[inline]
    pub fn change_ppi(&mut self, now: u32, change: impl FnOnce(&mut Ppi), mixer: &mut Mixer) {
        let before = self.ppi.outputs();
        change(&mut self.ppi);
        let after = self.ppi.outputs();
        match after.ay_function() {
            function if function == before.ay_function() => {}
            AyFunction::Select(register) => self.ay.select(register),
            AyFunction::Write(value) => self.ay.write(now, value, mixer),
            AyFunction::Idle | AyFunction::Read => {}
        }
        if after.motor_is_on() != before.motor_is_on() {
            self.advance_deck(now, mixer);
            self.deck.set_motor(self.ticks(now), after.motor_is_on());
        }
        if after.motor_is_on() && after.tape_level() != before.tape_level() {
            self.deck.record(self.ticks(now), after.tape_level());
        }
    }

    #[inline]
    pub fn advance_deck(&mut self, now: u32, mixer: &mut Mixer) {
        let frame_start = self.frame_start;
        self.deck.advance(self.ticks(now), |time, high| {
            let level = if high { TAPE_LEVEL } else { 0 };
            mixer.set_level(time.saturating_sub(frame_start) as u32, Source::Tape, [level; 2]);
        });
    }

    /// Keys change only between runs. Port B stays the same until VSYNC changes or the tape has its
    /// next edge.
    #[inline(always)]
    pub fn steady(&self, port: u16) -> Option<Steady> {
        let (pins, change) = match port & PPI_LINES {
            PORT_A => (self.port_a_pins(), u32::MAX),
            PORT_B => {
                let next_edge = self.clock_time(self.deck.next_edge());
                (self.port_b_pins(), self.next_vertical_event().min(next_edge))
            }
            _ => return None,
        };
        let value = self.ppi.driven(ppi_port(port)).unwrap_or(pins);
        Some(Steady { value, until: change.saturating_sub(1), decoded: PPI_LINES })
    }
}
