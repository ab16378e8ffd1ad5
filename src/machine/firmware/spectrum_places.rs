//! Whose code is at a place in a Spectrum.

use std::ops::RangeInclusive;

use crate::common::{Bank, Place, Rom};

/// LD-BYTES, with its routines that find an edge.
const LOADING_BYTES: RangeInclusive<u16> = 0x0556..=0x0604;
/// The 128K's routines that switch ROMs, in a 48K's printer buffer.
pub const SWITCHING_ROMS: RangeInclusive<u16> = 0x5B00..=0x5B57;
/// The 128K's editor works in the bank that also holds the second screen.
pub const EDITOR_BANK: u8 = 7;
/// Where it copies the routines that read keywords from the other ROM.
const READING_KEYWORDS: RangeInclusive<u16> = 0xFCAE..=0xFD69;

pub fn is_tape_loader(place: Place) -> bool {
    place.bank == Bank::Rom(Rom::Basic48) && LOADING_BYTES.contains(&place.address)
}

/// Whether an instruction on a 128K is its editor's, or one of those that switch to it and back.
pub fn is_128k_firmware(place: Place) -> bool {
    place.bank == Bank::Rom(Rom::Editor128)
        || place.bank == Bank::Ram(EDITOR_BANK) && READING_KEYWORDS.contains(&place.address)
        || SWITCHING_ROMS.contains(&place.address)
}
