//! What an expression can look at.

use crate::hardware::{BANK_BYTES, Hardware};
use crate::machine::Machine;
use crate::signal::{Beam, Registers};

/// An address, and the bank that is meant there if that does not depend on the paging.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub address: u16,
    pub bank: Option<u8>,
}

impl Place {
    /// The place `distance` bytes on. Past the end of its bank, the paging decides.
    pub fn after(self, distance: u16) -> Self {
        let address = self.address.wrapping_add(distance);
        Self { address, bank: self.bank.filter(|_| (address ^ self.address) < BANK_BYTES) }
    }

    /// Whether the CPU would find this place at its address now. A machine that lacks the bank
    /// has only one thing to offer there.
    pub fn is_paged_in(self, hardware: &dyn Hardware) -> bool {
        let bank = self.bank.filter(|&bank| hardware.bank_offset(bank).is_some());
        bank.is_none() || bank == hardware.bank_at(self.address)
    }

    /// The byte there, with no side effect.
    pub fn read(self, hardware: &dyn Hardware) -> u8 {
        hardware.peek_in(self.bank, self.address)
    }
}

/// A machine, or as much of one as an observer has at hand.
pub trait Scope {
    fn registers(&self) -> &Registers;

    fn byte(&self, place: Place) -> u8;

    fn beam(&self) -> Beam;

    /// The bank of RAM that is paged in at `address`, or none for ROM.
    fn bank_at(&self, _address: u16) -> Option<u8> {
        None
    }
}

impl Scope for Machine {
    fn registers(&self) -> &Registers {
        Machine::registers(self)
    }

    fn byte(&self, place: Place) -> u8 {
        place.read(self.hardware())
    }

    fn beam(&self) -> Beam {
        Machine::beam(self)
    }

    fn bank_at(&self, address: u16) -> Option<u8> {
        self.hardware().bank_at(address)
    }
}

/// Registers, the beam and a memory reader that knows no banks.
impl<Peek: Fn(u16) -> u8> Scope for (&Registers, Beam, Peek) {
    fn registers(&self) -> &Registers {
        self.0
    }

    fn byte(&self, place: Place) -> u8 {
        self.2(place.address)
    }

    fn beam(&self) -> Beam {
        self.1
    }
}
