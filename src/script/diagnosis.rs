//! What has become of a guest that did not do what was waited for.

use super::Session;
use crate::debug::expr::Scope;
use crate::signal::Family;

/// `JR` to itself.
const ENDLESS_LOOP: [u8; 2] = [0x18, 0xFE];
const JP: u8 = 0xC3;

/// Words that the firmware prints only when it starts.
const GREETINGS: [&str; 3] = ["Sinclair Research", "Tape Loader", "Locomotive Software"];

pub(super) fn describe(session: &Session) -> String {
    let machine = session.machine();
    let registers = machine.registers();
    let pc = registers.pc.wrapping_sub(registers.halted.into());
    let place = match session.symbols().describe(pc, machine.bank_at(pc)) {
        Some(name) => format!("${pc:04X} ({name})"),
        None => format!("${pc:04X}"),
    };
    let jumps_to_itself = machine.peek_word(pc).to_le_bytes() == ENDLESS_LOOP
        || machine.peek(pc) == JP && machine.peek_word(pc.wrapping_add(1)) == pc;
    if registers.halted && !registers.iff1 {
        format!("the guest has crashed: it is halted with interrupts off, at {place}")
    } else if jumps_to_itself && !registers.iff1 {
        format!("the guest is stuck in a jump to itself with interrupts off, at {place}")
    } else {
        in_firmware(session).unwrap_or_else(|| format!("the guest is still running, at {place}"))
    }
}

fn in_firmware(session: &Session) -> Option<String> {
    let machine = session.machine();
    let text = session.text();
    let mut rows = text.iter().map(|row| row.trim()).filter(|row| !row.is_empty());
    // A CPC's greeting stays up while commands are typed below it.
    let prompts = rows.clone().filter(|row| row.starts_with("Ready")).count();
    let is_greeting = rows.clone().any(|row| GREETINGS.iter().any(|words| row.contains(words)));
    let is_in_rom = machine.bank_at(machine.registers().pc).is_none();
    let is_in_basic = machine.hardware().in_basic();
    let report = match machine.model().family() {
        Family::Spectrum => rows.next_back().filter(|row| is_spectrum_report(row)),
        Family::Cpc => rows.rev().skip_while(|row| !row.starts_with("Ready")).nth(1),
    };
    let has_just_started = is_greeting && prompts <= 1 && (is_in_basic || is_in_rom);
    Some(match report {
        _ if has_just_started && session.has_program => {
            "the guest has crashed: the machine has reset, and shows its start-up screen".into()
        }
        _ if has_just_started => "the machine is at its start-up screen, with no program".into(),
        _ if !is_in_basic => return None,
        Some(report) => format!("the guest is back in BASIC, with the report \"{report}\""),
        None => "the guest is back in BASIC".into(),
    })
}

/// Such as `2 Variable not found, 10:1`.
fn is_spectrum_report(row: &str) -> bool {
    row.rsplit_once(':').is_some_and(|(_, statement)| statement.parse::<u8>().is_ok())
}
