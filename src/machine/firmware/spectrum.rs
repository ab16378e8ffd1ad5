//! What a Spectrum's firmware is doing, read from its stack and system variables.
//!
//! The labels are those of Logan and O'Hara's disassembly of the 48K ROM.

use std::ops::RangeInclusive;

use super::spectrum_places::is_128k_firmware;
use crate::common::{Bank, KeySet, Model, Rom};
use crate::machine::Machine;
use crate::media::basic::sinclair::spelt_length;
use crate::spectrum::keyboard::typed_legends;

const ERR_NR: u16 = 0x5C3A;
const FLAGS: u16 = 0x5C3B;
const TV_FLAG: u16 = 0x5C3C;
const ERR_SP: u16 = 0x5C3D;
const PPC: u16 = 0x5C45;
const SUBPPC: u16 = 0x5C47;
const E_LINE: u16 = 0x5C59;
const K_CUR: u16 = 0x5C5B;
const FLAGX: u16 = 0x5C71;

/// Bits of FLAGS, TV_FLAG and FLAGX.
const LETTER_MODE: u8 = 0x08;
const NEW_KEY: u8 = 0x20;
const LINE_TO_PRINT: u8 = 0x08;
const IN_INPUT: u8 = 0x20;

/// WAIT-KEY1's loop, and where its call returns.
const WAIT_KEY: RangeInclusive<u16> = 0x15DE..=0x15E5;
const WAIT_KEY_RETURN: u16 = 0x15E1;
/// The editor's error handler, which ERR_SP points at while it runs.
const ED_ERROR: u16 = 0x107F;
/// After the HALTs of PAUSE, and of MAIN-4, which goes on to print a report.
const PAUSING: u16 = 0x1F3E;
const REPORTING: u16 = 0x1304;
/// The 128K editor's loops, in its own ROM: while it shows a report, and at other times.
const WAIT_KEY_128: [RangeInclusive<u16>; 2] = [0x25E3..=0x25E6, 0x3683..=0x3686];

/// After the HALT of the 128K's own report routine.
const REPORTING_128: u16 = 0x032D;
/// MAIN-4 to MAIN-9, from which the calls that print a report are made.
const PRINTING_REPORT: RangeInclusive<u16> = REPORTING..=0x1386;
/// The reports' words, each ending in a character with bit 7 set.
const REPORTS: u16 = 0x1392;
const REPORT_CODES: &str = "0123456789ABCDEFGHIJKLMNOPQR";
/// The reports for a program that ended, or that the user stopped.
const NO_ERRORS: &str = "09DHL";
/// PPC for a command that was typed.
const NO_LINE: u16 = 0xFFFE;
/// "R Tape loading error", less one.
const TAPE_ERROR: u8 = 0x1A;
const REM: u8 = 0xEA;

/// Whether the firmware is about to print "R Tape loading error". It halts first, so this shows at
/// the end of one frame.
pub fn reported_loading_error(machine: &Machine) -> bool {
    let registers = machine.registers();
    let reporting = registers.halted && [REPORTING, REPORTING_128].contains(&registers.pc);
    reporting && machine.peek(ERR_NR) == TAPE_ERROR
}

/// The report that the firmware is about to print, or is printing, by its number.
fn report_number(machine: &Machine) -> Option<usize> {
    let (registers, pc) = (machine.registers(), machine.pc());
    let is_reporting = match pc.bank {
        Bank::Rom(Rom::Editor128) => registers.halted && pc.address == REPORTING_128,
        Bank::Rom(_) => {
            let stack = machine.peek_word(ERR_SP);
            let is_printing = stack.wrapping_sub(registers.sp) < 64
                && PRINTING_REPORT.contains(&machine.peek_word(stack));
            is_printing || PRINTING_REPORT.contains(&pc.address)
        }
        _ => false,
    };
    is_reporting.then(|| machine.peek(ERR_NR).wrapping_add(1).into())
}

pub fn is_reporting_error(machine: &Machine) -> bool {
    let code = |number: usize| REPORT_CODES.get(number..=number);
    report_number(machine).is_some_and(|it| code(it).is_none_or(|code| !NO_ERRORS.contains(code)))
}

pub fn running_line(machine: &Machine) -> Option<u16> {
    Some(machine.peek_word(PPC)).filter(|&line| line != NO_LINE)
}

/// Such as `2 Variable not found, 10:1`, and whether that is a line of the program.
pub fn error_report(machine: &Machine) -> Option<(String, bool)> {
    let number = report_number(machine).filter(|_| is_reporting_error(machine))?;
    let rom = &machine.hardware.rom(Rom::Basic48)?[usize::from(REPORTS)..];
    let words = rom.split_inclusive(|byte| byte & 0x80 != 0).nth(number).unwrap_or_default();
    let report = match REPORT_CODES.get(number..=number) {
        Some(code) => {
            let words: String = words.iter().map(|byte| char::from(byte & 0x7F)).collect();
            format!("{code} {words}")
        }
        None => format!("error {number}"),
    };
    let line = running_line(machine);
    Some((format!("{report}, {}:{}", line.unwrap_or(0), machine.peek(SUBPPC)), line.is_some()))
}

fn has_basic_rom_in(machine: &Machine) -> bool {
    machine.place_at(0).bank == Bank::Rom(Rom::Basic48)
}

pub fn waits_for_key(machine: &Machine) -> bool {
    let (pc, sp) = (machine.registers().pc, machine.registers().sp);
    if !has_basic_rom_in(machine) {
        return WAIT_KEY_128.iter().any(|waiting| waiting.contains(&pc));
    }
    let called =
        (0..4).any(|depth| machine.peek_word(sp.wrapping_add(depth * 2)) == WAIT_KEY_RETURN);
    let looping = WAIT_KEY.contains(&pc) || called && machine.pc().bank.is_rom();
    looping && machine.peek(TV_FLAG) & LINE_TO_PRINT == 0
}

fn edits_48k_line(machine: &Machine) -> bool {
    let editing =
        has_basic_rom_in(machine) && machine.peek_word(machine.peek_word(ERR_SP)) == ED_ERROR;
    editing && machine.peek(FLAGX) & IN_INPUT == 0
}

pub fn is_at_prompt(machine: &Machine) -> bool {
    waits_for_key(machine) && (edits_48k_line(machine) || !has_basic_rom_in(machine))
}

pub fn takes_a_key(machine: &Machine) -> bool {
    let pc = machine.pc();
    let is_128k_s_own = machine.model() == Model::Zx128 && is_128k_firmware(pc);
    let own_code = !pc.bank.is_rom() && !is_128k_s_own;
    own_code
        || has_basic_rom_in(machine) && pc.address == PAUSING
        || waits_for_key(machine) && machine.peek(FLAGS) & NEW_KEY == 0
}

/// The 48K editor takes a keyword only from its key. If `text` starts with one that is spelt
/// out, where it can be typed, gives its chords and its length with the spaces around it.
pub fn keyword_strokes(machine: &Machine, text: &str) -> Option<(Vec<KeySet>, usize)> {
    if !edits_48k_line(machine) {
        return None;
    }
    let line: Vec<u8> = (machine.peek_word(E_LINE)..machine.peek_word(K_CUR))
        .map(|address| machine.peek(address))
        .collect();
    let quoted = line.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
    let mid_word =
        line.last().is_some_and(u8::is_ascii_alphabetic) && text.starts_with(char::is_alphanumeric);
    if quoted || mid_word || line.contains(&REM) {
        return None;
    }
    let k_mode = machine.peek(FLAGS) & LETTER_MODE == 0;
    let keywords =
        typed_legends().filter(|&(legend, _, needs_k)| legend.len() > 1 && (k_mode || !needs_k));
    let spelt =
        keywords.filter_map(|(legend, chords, _)| Some((chords, spelt_length(legend, text)?)));
    spelt.max_by_key(|&(_, length)| length)
}
