//! What has become of a guest that did not do what was waited for.

use super::Session;
use crate::common::Family;
use crate::debug::debugger::Program;
use crate::debug::flow::jumps_to_itself;

/// Longer than any firmware takes from a reset to its greeting.
const START_UP_FRAMES: u32 = 150;

pub(super) fn describe(session: &Session) -> String {
    let (machine, registers) = (session.machine(), session.machine().registers());
    let program = Program::new(machine, session.symbols());
    let place = program.names().long(program.current_place());
    if registers.halted && !registers.iff1 {
        format!("the guest has crashed: it is halted with interrupts off, at {place}")
    } else if jumps_to_itself(machine, program.current_place()) && !registers.iff1 {
        format!("the guest is stuck in a jump to itself with interrupts off, at {place}")
    } else {
        in_firmware(session).unwrap_or_else(|| format!("the guest is still running, at {place}"))
    }
}

fn in_firmware(session: &Session) -> Option<String> {
    let machine = session.machine();
    let rows = rows_of(session);
    if is_greeting(&rows) || is_starting_up(session) {
        return Some(match session.has_program {
            true => "the guest has crashed: the machine has reset".into(),
            false => "the machine has only started up: it has reset, or has no program".into(),
        });
    }
    let report = match (machine.model().family(), &rows[..]) {
        (Family::Spectrum, [.., last]) if is_spectrum_report(last) => Some(last),
        (Family::Cpc, [.., report, last]) if last == "Ready" => Some(report),
        _ => None,
    };
    machine.in_basic().then(|| match report {
        Some(report) => format!("the guest is back in BASIC, with the report \"{report}\""),
        None => "the guest is back in BASIC".into(),
    })
}

fn rows_of(session: &Session) -> Vec<String> {
    session.text().iter().map(|row| row.trim().to_owned()).filter(|row| !row.is_empty()).collect()
}

/// Whether the picture is as the firmware leaves it when it starts.
fn is_greeting(rows: &[String]) -> bool {
    match rows {
        [.., last] if last.starts_with("© 198") => last.ends_with("Sinclair Research Ltd"),
        [first, .., basic, last] => {
            first.contains("Microcomputer") && basic.starts_with("BASIC 1.") && last == "Ready"
        }
        _ => false,
    }
}

/// The firmware starts up with interrupts off. Only running a copy on tells that from its other work.
fn is_starting_up(session: &Session) -> bool {
    let registers = session.machine().registers();
    if registers.iff1 || !session.machine().pc().bank.is_rom() {
        return false;
    }
    let mut later = session.clone();
    (0..START_UP_FRAMES).for_each(|_| later.machine_mut().run_frame());
    is_greeting(&rows_of(&later))
}

/// Such as `2 Variable not found, 10:1`.
fn is_spectrum_report(row: &str) -> bool {
    row.rsplit_once(':').is_some_and(|(_, statement)| statement.parse::<u8>().is_ok())
}
