//! What a CPC's firmware is doing, read from its stack and its variables.
//!
//! The addresses are those of the ROMs in every language: version 1 with BASIC 1.0 on the 464,
//! and version 3 with BASIC 1.1 on the 6128.

use std::ops::RangeInclusive;

use crate::common::{Bank, Key, KeySet, Model, Rom};
use crate::machine::Machine;
use crate::machine::text::{Font, Reader};

/// The first word that BASIC pushes.
const BOTTOM_OF_STACK: u16 = 0xBFFE;
/// Both the firmware's stacks are above this.
const FIRMWARE_RAM: u16 = 0xB100;
/// The operand of the interrupt's jump.
const INTERRUPT_VECTOR: u16 = 0x0039;

/// While the firmware prints its greeting, the third word on its stack points into this code. The
/// first is the address of the program to start, and there is none.
const STARTING: RangeInclusive<u16> = 0x0640..=0x0680;
/// BASIC has printed a report by this many frames after it stopped.
const REPORT_FRAMES: u32 = 25;

/// A game may read its keys only every few frames.
const SCAN_GAP_FRAMES: u64 = 8;

/// What each key types: alone, with SHIFT and with CTRL. The cursor keys come first in any language.
const KEYS: usize = 80;
const KEY_TABLES_START: [u8; 3] = [0xF0, 0xF3, 0xF1];
/// The joystick, which types too, has the last row.
const JOYSTICK_KEYS: usize = 8;

struct Addresses {
    /// In the lower ROM.
    key_tables: usize,
    /// Where BASIC's main loop gets a line back from the editor.
    after_editor: u16,
    interrupt_handler: u16,
    /// One more than the keys that the key buffer can still take.
    key_buffer_room: u16,
    /// Where BASIC gets back the line with a syntax error, which it offers for editing.
    after_editing_error: u16,
    /// BASIC's ERR, and the line in which that happened.
    error: u16,
    error_line: u16,
    /// The address of the running line's number, or 0.
    running_line: u16,
}

fn addresses(machine: &Machine) -> Addresses {
    match machine.model() {
        Model::Cpc6128 => Addresses {
            key_tables: 0x1EEF,
            after_editor: 0xC0B2,
            interrupt_handler: 0xB941,
            key_buffer_room: 0xB686,
            after_editing_error: 0xC056,
            error: 0xAD90,
            error_line: 0xAD8C,
            running_line: 0xAE1D,
        },
        _ => Addresses {
            key_tables: 0x1D69,
            after_editor: 0xC0B3,
            interrupt_handler: 0xB939,
            key_buffer_room: 0xB53C,
            after_editing_error: 0xC062,
            error: 0xADAA,
            error_line: 0xADA6,
            running_line: 0xAE36,
        },
    }
}

/// The firmware keeps its variables in the first 64K, under any ROM.
fn ram_word(machine: &Machine, address: u16) -> u16 {
    let ram = machine.ram();
    u16::from_le_bytes([address, address + 1].map(|address| ram[usize::from(address)]))
}

pub fn firmware_is_running(machine: &Machine) -> bool {
    ram_word(machine, INTERRUPT_VECTOR) == addresses(machine).interrupt_handler
}

fn bottom_of_stack(machine: &Machine) -> Option<u16> {
    let is_in_use = (FIRMWARE_RAM..=BOTTOM_OF_STACK).contains(&machine.registers().sp);
    is_in_use.then(|| ram_word(machine, BOTTOM_OF_STACK))
}

pub fn is_at_prompt(machine: &Machine) -> bool {
    bottom_of_stack(machine) == Some(addresses(machine).after_editor)
}

pub fn is_greeting(machine: &Machine) -> bool {
    bottom_of_stack(machine) == Some(0)
        && STARTING.contains(&ram_word(machine, BOTTOM_OF_STACK - 4))
        && machine.is_firmware(machine.pc())
}

pub fn has_stopped_on_error(machine: &Machine) -> bool {
    let Addresses { after_editing_error, error, error_line, .. } = addresses(machine);
    let has_error = is_at_prompt(machine) && ram_word(machine, error) as u8 != 0;
    (has_error || bottom_of_stack(machine) == Some(after_editing_error))
        && ram_word(machine, error_line) != 0
        && machine.is_firmware(machine.pc())
}

pub fn running_line(machine: &Machine) -> Option<u16> {
    let line = ram_word(machine, addresses(machine).running_line);
    (line != 0).then(|| ram_word(machine, line))
}

/// Such as `Line does not exist in 20`. A program may have trapped its error and then ended, and
/// only the picture tells.
pub fn error_report(machine: &Machine) -> Option<String> {
    let mut later = machine.clone();
    (0..REPORT_FRAMES).for_each(|_| later.run_frame());
    let rows = Reader::new(&later, &[Font::of_firmware(&later)]).read(later.picture()).lines();
    let rows: Vec<_> = rows.iter().map(|row| row.trim()).filter(|row| !row.is_empty()).collect();
    let is_report = |row: &&str| {
        let parts = row.rsplit_once("in ");
        parts.is_some_and(|(_, line)| line.parse::<u16>().is_ok()) && !row.starts_with("Break")
    };
    match rows.iter().copied().rfind(is_report) {
        Some(report) => Some(report.into()),
        None if rows.contains(&"Ready") => None,
        None => Some(format!("error {}", ram_word(machine, addresses(machine).error) as u8)),
    }
}

/// A 464's firmware does not scan the keyboard until 256 interrupts after it starts, which is
/// some 15 frames after `Ready`. A 6128's scans at once, but BASIC then empties the buffer.
pub fn takes_a_key(machine: &Machine) -> bool {
    let (frame, read) = (machine.beam().frame, machine.hardware.keys_read_frame());
    let scanning = read.is_some_and(|read| frame - read <= SCAN_GAP_FRAMES);
    let buffer_is_full = ram_word(machine, addresses(machine).key_buffer_room) as u8 == 1;
    let busy = !machine.start_up.is_over() || buffer_is_full;
    scanning && !(firmware_is_running(machine) && busy)
}

/// The cassette manager runs in the lower ROM, with the motor on and interrupts off.
pub fn is_reading_tape(machine: &Machine) -> bool {
    machine.is_listening()
        && machine.pc().bank == Bank::Rom(Rom::CpcLower)
        && !machine.registers().iff1
}

/// The chord for a printable character, by the ROM's own tables: a French one's are AZERTY.
pub fn chord(machine: &Machine, character: char) -> Option<KeySet> {
    let code = u8::try_from(character).ok().filter(u8::is_ascii_graphic)?;
    let tables = &machine.hardware.rom(Rom::CpcLower)?[addresses(machine).key_tables..];
    let tables = tables.starts_with(&KEY_TABLES_START).then_some(tables)?.chunks(KEYS);
    tables.zip(["", "shift", "ctrl"]).find_map(|(table, modifier)| {
        let key = table[..KEYS - JOYSTICK_KEYS].iter().position(|&typed| typed == code)?;
        Some(machine.spec().keyboard.key(modifier).into_iter().chain([Key(key as u8)]).collect())
    })
}
