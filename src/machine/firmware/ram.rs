//! What the firmware keeps in RAM.

use std::ops::RangeInclusive;

use super::cpc;
use super::spectrum_places::SWITCHING_ROMS;
use crate::common::{Bank, Model, Place};
use crate::machine::Machine;

/// A 48K's printer buffer, where a 128K has its routines and more variables.
const WORKSPACE_128: RangeInclusive<u16> = 0x5B00..=0x5BFF;
/// How the first of those routines starts: `PUSH AF`, `PUSH BC`, `LD BC,$7FFD`.
const SWAP_ROMS: [u8; 5] = [0xF5, 0xC5, 0x01, 0xFD, 0x7F];

/// A CPC's firmware copies its restarts and its jumpblocks to RAM.
const CPC_RESTARTS: RangeInclusive<u16> = 0x0000..=0x003F;
const CPC_JUMPBLOCKS: RangeInclusive<u16> = 0xB800..=0xBFFF;
/// BASIC and the disc ROM have a little code among their variables, below the jumpblocks.
const CPC_WORKSPACE: RangeInclusive<u16> = 0xA700..=0xBFFF;
/// What the reset's restart starts with: `LD BC,&7F89`.
const CPC_RESET: [u8; 3] = [0x01, 0x89, 0x7F];

/// Whether a CPC's firmware has its own code at this address, for as long as it runs.
pub fn is_cpc_firmware_ram(address: u16) -> bool {
    CPC_RESTARTS.contains(&address) || CPC_JUMPBLOCKS.contains(&address)
}

/// Whether the firmware, BASIC or the disc ROM may run code at this address while a program loads.
pub fn is_workspace(model: Model, address: u16) -> bool {
    match model {
        Model::Zx48 => false,
        Model::Zx128 => WORKSPACE_128.contains(&address),
        Model::Cpc464 | Model::Cpc6128 => {
            CPC_RESTARTS.contains(&address) || CPC_WORKSPACE.contains(&address)
        }
    }
}

impl Machine {
    /// Whether the code at `place` is the firmware's: in a ROM, or copied to RAM and still there.
    pub fn is_firmware(&self, place: Place) -> bool {
        place.bank.is_rom()
            || match (self.model(), place.address) {
                (Model::Zx48, _) => false,
                (Model::Zx128, address) => {
                    SWITCHING_ROMS.contains(&address) && self.has_rom_switching()
                }
                (_, 0..8) => self.ram_holds(0, &CPC_RESET),
                (_, address) => is_cpc_firmware_ram(address) && cpc::firmware_is_running(self),
            }
    }

    /// Whether a 128K's routines that switch ROMs are in RAM.
    pub fn has_rom_switching(&self) -> bool {
        self.ram_holds(*WORKSPACE_128.start(), &SWAP_ROMS)
    }

    fn ram_holds(&self, address: u16, bytes: &[u8]) -> bool {
        let start = Place { address, bank: Bank::AnyRam };
        (0..).zip(bytes).all(|(distance, &byte)| self.byte_at(start.after(distance)) == byte)
    }
}
