//! Signs that a program has lost the machine to the firmware, or stopped it for good.

use std::ops::RangeInclusive;

use super::{cpc, spectrum};
use crate::common::{BANK_BYTES, Bank, Family, Place, Rom, Write};
use crate::machine::Machine;

/// Each shows for at least a frame, so a look after every frame misses none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mishap {
    /// The firmware is starting up.
    Reset,
    /// The Z80 has halted with interrupts off.
    Halted,
    /// BASIC has stopped with an error.
    Error,
}

/// The loops in which a Spectrum's firmware tests and clears RAM.
const RAM_TEST_48: RangeInclusive<u16> = 0x11DA..=0x11EE;
const RAM_TEST_128: RangeInclusive<u16> = 0x00C7..=0x00EA;
/// Where in bank 5 a Spectrum's system variables are. Many are meant to start as zero.
const SYSTEM_VARIABLES: RangeInclusive<u16> = 0x1C00..=0x1CB5;
/// The `LDIR` with which a CPC's BASIC clears its RAM, in versions 1.0 and 1.1.
const RAM_CLEAR_CPC: [u16; 2] = [0xC14D, 0xC154];

/// Whether a write only clears RAM for the firmware, and so gives the byte no meaning.
#[inline]
pub fn is_clearing(write: &Write) -> bool {
    let is_variable = || {
        write.place.bank == Bank::Ram(5)
            && SYSTEM_VARIABLES.contains(&(write.place.address % BANK_BYTES))
    };
    is_ram_test(write.pc) && !is_variable()
}

#[inline]
fn is_ram_test(place: Place) -> bool {
    match place.bank {
        Bank::Rom(Rom::Basic48) => RAM_TEST_48.contains(&place.address),
        Bank::Rom(Rom::Editor128) => RAM_TEST_128.contains(&place.address),
        Bank::Rom(Rom::CpcBasic) => RAM_CLEAR_CPC.contains(&place.address),
        _ => false,
    }
}

impl Machine {
    pub fn mishap(&self) -> Option<Mishap> {
        let (registers, pc) = (self.registers(), self.pc());
        if registers.halted && !registers.iff1 {
            return Some(Mishap::Halted);
        }
        let (is_greeting, has_error) = match self.model().family() {
            Family::Spectrum => (is_ram_test(pc), spectrum::is_reporting_error(self)),
            Family::Cpc => (cpc::is_greeting(self), cpc::has_stopped_on_error(self)),
        };
        // A `HALT` at $FFFF waits with the PC at 0.
        let is_at_reset = pc.address < 8 && pc.bank.is_rom() && !registers.halted;
        (is_at_reset || is_greeting).then_some(Mishap::Reset).or(has_error.then_some(Mishap::Error))
    }

    /// After a [`Mishap::Error`], what BASIC says, and whether that was in a line of the program.
    pub fn error_report(&self) -> Option<(String, bool)> {
        match self.model().family() {
            Family::Spectrum => spectrum::error_report(self),
            Family::Cpc => cpc::error_report(self).map(|report| (report, true)),
        }
    }

    /// The line of a BASIC program that is running, if one seems to be.
    pub fn basic_line(&self) -> Option<u16> {
        match self.model().family() {
            Family::Spectrum => spectrum::running_line(self),
            Family::Cpc => cpc::running_line(self),
        }
    }

    /// Whether it has run nothing, and has no snapshot.
    pub fn is_just_switched_on(&self) -> bool {
        let is_blank = |bank| self.bank(bank).iter().all(|&byte| byte == 0);
        self.now() == 0 && self.opcode_fetches() == 0 && self.memory_map().banks().all(is_blank)
    }
}
