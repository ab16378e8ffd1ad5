//! The ports. Each device looks at only a few address lines:
//!
//! | Device | Usual port | Decoded |
//! |---|---|---|
//! | ULA | FE | A0 low |
//! | Kempston | 1F | A7, A6 and A5 low |
//! | 128K paging | 7FFD | A15 and A1 low |
//! | AY register, and read | FFFD | A15 and A14 high, A1 low |
//! | AY write | BFFD | A15 high, A14 and A1 low |

use super::board::{Board, IDLE_BUS};
use super::keyboard::Matrix;
use super::memory::{Memory, SECOND_SCREEN, TOP_BANK};
use super::ula::{BORDER, EAR, MIC, SPEAKER};
use crate::audio::{Mixer, Source};
use crate::common::{Joystick, KeySet, Ticks};
use crate::hardware::Absent;
use crate::z80::{self, Cpu, IO_TICKS, Steady};

/// Bits 5 and 7 of the ULA's port always read high.
const UNUSED_BITS: u8 = 0xA0;

const KEMPSTON_LINES: u16 = 0x00E0;
const AY_PORT: u16 = 0xFFFD;
pub const AY_VOLUMES: [u8; 3] = [8, 9, 10];
const PAGING_PORT: u16 = 0x7FFD;

/// The mixer's level by SPEAKER and MIC, in proportion to the voltages that Pera Putnik measured
/// on an issue 3's pin 28: 0.34, 0.66, 3.56 and 3.70.
const BEEPER_LEVELS: [i32; 4] = [0, 760, 7_670, 8_000];
const TAPE_LEVEL: i32 = 1_000;

/// A loader samples EAR about a thousand times a frame; a game reads its keys a few times.
const LISTENING_READS: u32 = 64;

#[inline(always)]
pub fn is_ula(port: u16) -> bool {
    port & 1 == 0
}

/// What a 128K has at a port, besides the ULA.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Latch {
    Paging,
    AyValue,
    AyRegister,
}

impl Latch {
    #[inline(always)]
    pub fn at(port: u16) -> Option<Self> {
        match port & 0xC002 {
            0x0000 | 0x4000 => Some(Self::Paging),
            0x8000 => Some(Self::AyValue),
            0xC000 => Some(Self::AyRegister),
            _ => None,
        }
    }
}

/// One number for all the addresses of a port. The 128K's take even numbers, which the ULA
/// leaves free.
#[inline(always)]
fn port_number(port: u16) -> u8 {
    Latch::at(port).map_or(port as u8, |latch| latch as u8 * 2)
}

impl<M: Memory> Board<M> {
    /// The latches answer for themselves, since a snapshot sets them too.
    pub fn last_output(&self, port: u16) -> Option<u8> {
        if is_ula(port) {
            return Some(self.ula.port_fe);
        }
        let latched = self.memory.paging().filter(|_| Latch::at(port) == Some(Latch::Paging));
        self.last_outputs.get(port_number(port)).or(latched)
    }

    /// When an I/O cycle that is due at `now` ends. The ULA holds up its own port once, and takes
    /// any port that looks like contended memory for just that.
    #[inline(always)]
    pub fn io_end(&self, now: u32, port: u16) -> u32 {
        let start = now as usize;
        let wait = match (self.memory.is_contended(port), is_ula(port)) {
            (false, false) => 0,
            (false, true) => self.waits.of_cycle(start + 1),
            (true, false) => self.waits.of_idle(start, IO_TICKS),
            (true, true) => self.waits.of_idle(start, 2),
        };
        now + wait + IO_TICKS
    }

    /// Gives the time when the cycle ends, and the value.
    #[inline(never)]
    pub fn input(&mut self, now: u32, port: u16, mixer: &mut Mixer) -> (u32, u8) {
        let end = self.io_end(now, port);
        if let Some(playback) = &mut self.playback {
            return (end, playback.input().unwrap_or(IDLE_BUS));
        }
        let sampled = end - 1;
        if !is_ula(port) {
            return (end, self.input_elsewhere(sampled, port));
        }
        self.ula_reads += 1;
        self.advance_deck(sampled, mixer);
        (end, self.read_ula(port))
    }

    #[inline(always)]
    fn read_ula(&self, port: u16) -> u8 {
        let ear = self.deck.level() != (self.ula.port_fe & self.ear_feedback != 0);
        self.matrix.read((port >> 8) as u8) | UNUSED_BITS | if ear { EAR } else { 0 }
    }

    #[inline(always)]
    fn read_kempston(&self, port: u16) -> Option<u8> {
        self.kempston.filter(|_| port & KEMPSTON_LINES == 0)
    }

    fn input_elsewhere(&mut self, now: u32, port: u16) -> u8 {
        if let Some(kempston) = self.read_kempston(port) {
            return kempston;
        }
        if let Some(ay) = self.ay.as_ref().filter(|_| Latch::at(port) == Some(Latch::AyRegister)) {
            return ay.read(IDLE_BUS);
        }
        if port == AY_PORT {
            self.absent |= Absent::AY;
        }
        let value = self.floating_bus(now);
        // The paging latch does not tell a read from a write.
        if Latch::at(port) == Some(Latch::Paging) {
            self.page(now, value);
        }
        value
    }

    /// Gives the time when the cycle ends.
    #[inline(never)]
    pub fn output(&mut self, now: u32, port: u16, value: u8, mixer: &mut Mixer) -> u32 {
        let end = self.io_end(now, port);
        if is_ula(port) {
            // The ULA takes the byte once it has let the CPU go on.
            self.write_ula(end - IO_TICKS, value, mixer);
        } else {
            self.last_outputs.set(port_number(port), value);
        }
        let Some(latch) = Latch::at(port) else { return end };
        if latch == Latch::Paging {
            // The latch closes on the cycle's last T-state, as Rak's `ptime` shows.
            self.page(end - 1, value);
            if self.memory.paging().is_none() && value & (TOP_BANK | SECOND_SCREEN) != 0 {
                self.absent |= Absent::paging(port == PAGING_PORT);
            }
        } else if let Some(ay) = &mut self.ay {
            match latch {
                Latch::AyRegister => ay.select(value),
                _ => ay.write(end, value, mixer),
            }
        } else {
            self.write_to_absent_ay(latch, value);
        }
        end
    }

    /// Many a game silences the AY without looking for one, so only a volume counts.
    #[inline]
    fn write_to_absent_ay(&mut self, latch: Latch, value: u8) {
        if latch == Latch::AyRegister {
            self.absent.set(Absent::AY_VOLUME_SELECTED, AY_VOLUMES.contains(&value));
        } else if value != 0 && self.absent.contains(Absent::AY_VOLUME_SELECTED) {
            self.absent |= Absent::AY;
        }
    }

    #[inline(always)]
    fn write_ula(&mut self, now: u32, value: u8, mixer: &mut Mixer) {
        let changed = self.ula.port_fe ^ value;
        self.ula.port_fe = value;
        if changed & BORDER != 0 {
            self.ula.border_changed(self.paper_time(now));
        }
        if changed & (SPEAKER | MIC) != 0 {
            self.sound_beeper(now, mixer);
        }
        if changed & MIC != 0 {
            self.deck.record(self.frame_start + Ticks::from(now), value & MIC != 0);
        }
    }

    #[inline(always)]
    pub fn sound_beeper(&self, now: u32, mixer: &mut Mixer) {
        mixer.set_level(
            now,
            Source::Beeper,
            [BEEPER_LEVELS[usize::from(self.ula.port_fe >> 3 & 3)]; 2],
        );
    }

    fn page(&mut self, now: u32, value: u8) {
        if !self.memory.is_locked() {
            self.set_paging(now, value);
        }
    }

    pub fn set_paging(&mut self, now: u32, value: u8) {
        let shown = self.memory.screen_offset();
        self.memory.set_paging(value);
        if self.memory.screen_offset() != shown {
            self.ula.screen_flipped(self.paper_time(now), &self.memory);
            self.follow_beam(now);
        }
    }

    #[inline(always)]
    pub fn advance_deck(&mut self, now: u32, mixer: &mut Mixer) {
        let frame_start = self.frame_start;
        self.deck.advance(frame_start + Ticks::from(now), |time, high| {
            let level = if high { TAPE_LEVEL } else { 0 };
            mixer.set_level(time.saturating_sub(frame_start) as u32, Source::Tape, [level; 2]);
        });
    }

    /// Keys change only between runs, so the ULA's port stays the same until the tape's next edge.
    #[inline(always)]
    pub fn steady(&self, port: u16) -> Option<Steady> {
        if self.playback.is_some() {
            return None;
        }
        let next_edge = self.deck.next_edge().saturating_sub(self.frame_start);
        let (value, until, decoded) = match is_ula(port) {
            true => (self.read_ula(port), u32::try_from(next_edge).unwrap_or(u32::MAX), 0),
            false => (self.read_kempston(port)?, u32::MAX, KEMPSTON_LINES),
        };
        Some(Steady { value, until, decoded: decoded | 0xFF01 })
    }

    /// A program listens when it reads the ULA's port often, and acts on EAR rather than the keys.
    pub fn judge_listening(&mut self, cpu: &Cpu, now: u32) {
        let often = std::mem::take(&mut self.ula_reads) >= LISTENING_READS;
        let place = Some(cpu.last_input_place()).filter(|_| often && self.deck.tape().is_some());
        let same_loop = place == self.listening_at;
        self.listening_at = place.filter(|_| {
            same_loop || z80::acts_on_input_bit(cpu, &|address| self.memory.read(address), EAR)
        });
        self.deck.set_listening(self.frame_start + Ticks::from(now), self.listening_at.is_some());
    }

    pub fn set_keys(&mut self, keys: KeySet, joystick: Joystick) {
        self.keys = keys;
        self.matrix = Matrix::new(keys, joystick);
        // Right, left, down, up and the two fires, from bit 0.
        let switches = keys.joystick(0);
        self.kempston = (joystick == Joystick::Kempston)
            .then_some(switches.reverse_bits() >> 4 | switches & 0x30);
    }
}
