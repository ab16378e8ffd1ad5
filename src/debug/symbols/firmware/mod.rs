//! The firmware's documented entry points. The 48K's go by the names of Logan and O'Hara's
//! disassembly, and the CPC's by those of Amstrad's firmware guide, with `_` between the words.

use std::ops::Range;
use std::sync::LazyLock;

use crate::common::{Bank, Family, Model, Place, Rom};
use crate::machine::Machine;

/// Rows of an address in hex, a length and a name, in order of address.
const TABLES: [(&str, Home); 5] = [
    (include_str!("basic48.txt"), Home::Rom(Rom::Basic48)),
    (include_str!("editor128.txt"), Home::Rom(Rom::Editor128)),
    (include_str!("paging128.txt"), Home::Ram(Family::Spectrum)),
    (include_str!("cpc_restarts.txt"), Home::Rom(Rom::CpcLower)),
    (include_str!("cpc_jumpblocks.txt"), Home::Ram(Family::Cpc)),
];

/// Three of the CPC's entries that nothing patches, each of which is `RST 8`.
const LOW_JUMPS: ([u16; 3], u8) = ([0xBB00, 0xBBFF, 0xBD19], 0xCF);

/// From here on, the CPC's restarts in RAM are a program's to change.
const USER_RESTART: u16 = 0x30;
/// A 464 has its arithmetic where later models have these entries.
const LATER_ENTRIES: Range<u16> = 0xBD3A..0xBDCD;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Rom(Rom),
    /// Where the firmware of this family copies it, until a program takes the room.
    Ram(Family),
}

struct Entry {
    place: Place,
    length: u16,
    name: &'static str,
    home: Home,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |row: &'static str, home| {
        let mut words = row.split_whitespace();
        let address = u16::from_str_radix(words.next()?, 16).ok()?;
        let bank = match home {
            // The firmware copies these to the RAM below, so they serve whatever is paged in.
            Home::Rom(Rom::CpcLower) => Bank::Any,
            Home::Rom(rom) => Bank::Rom(rom),
            Home::Ram(_) => Bank::AnyRam,
        };
        let (length, name) = (words.next()?.parse().ok()?, words.next()?);
        Some(Entry { place: Place { address, bank }, length, name, home })
    };
    TABLES
        .iter()
        .flat_map(|&(rows, home)| rows.lines().filter_map(move |row| entry(row, home)))
        .collect()
});

/// The entry point of this name. One that is a single word must be in capitals, or a program
/// that has lost its symbols would find its `start` and its `beep` in the ROM.
pub fn find(name: &str) -> Option<Place> {
    let is_meant = |entry: &&Entry| {
        entry.name == name || name.contains('_') && entry.name.eq_ignore_ascii_case(name)
    };
    ENTRIES.iter().find(is_meant).map(|entry| entry.place)
}

/// The machine's model, if its firmware still has its routines in RAM.
pub fn in_ram(machine: &Machine) -> Option<Model> {
    let byte = |address| machine.byte_at(Place { address, bank: Bank::AnyRam });
    let is_there = match machine.model().family() {
        Family::Spectrum => machine.has_rom_switching(),
        Family::Cpc => LOW_JUMPS.0.into_iter().all(|address| byte(address) == LOW_JUMPS.1),
    };
    is_there.then_some(machine.model())
}

/// The routine that holds `place`, and how far into it that is.
pub fn holding(place: Place, in_ram: Option<Model>) -> Option<(&'static str, u16)> {
    let is_fitted =
        |model: &Model| *model != Model::Cpc464 || !LATER_ENTRIES.contains(&place.address);
    let in_ram = in_ram.filter(is_fitted).map(Model::family);
    ENTRIES.iter().find_map(|entry| {
        let distance = place.address.wrapping_sub(entry.place.address);
        let is_there = match (entry.home, place.bank) {
            (Home::Rom(rom), Bank::Rom(actual)) => rom == actual,
            (Home::Rom(Rom::CpcLower), _) => {
                in_ram == Some(Family::Cpc) && place.address < USER_RESTART
            }
            (Home::Ram(family), Bank::Ram(_) | Bank::AnyRam | Bank::Any) => in_ram == Some(family),
            _ => false,
        };
        (distance < entry.length && is_there).then_some((entry.name, distance))
    })
}
