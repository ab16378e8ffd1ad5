//! Notices symbols that are from another build than the code, whatever the files' dates.
//!
//! Labels that the code merely never uses prove nothing: it may be packed, or not loaded yet, and a
//! file may name only a few things. So the code has to contradict them.

mod foreign;
mod shift;
mod trace;

use anyhow::{Result, bail};

use super::formats::rasm;
use super::names::usual_banks;
use super::symbol_file::SymbolFile;
use super::{Symbol, Symbols};
use crate::common::Bank;
use crate::machine::Machine;
use trace::Trace;

/// Labels further apart than this are in separate parts of a program.
const GAP_BYTES: u16 = 0x400;
/// Below this, a symbol is a restart or a count.
const LOWEST_LABEL: u16 = 0x40;
/// How long a program is given to unpack itself before its symbols are refused, in how many looks.
const GRACE_FRAMES: u32 = 250;
const LOOKS: u32 = 10;

/// Fails if any of `files`, which are among those of `symbols`, plainly does not belong to the
/// program in `machine`.
pub fn check(symbols: &Symbols, files: &[SymbolFile], machine: &Machine) -> Result<()> {
    rasm::ensure_banks_are_plain(symbols.table().labels(), machine)?;
    let mut starts = Trace::live_addresses(machine);
    let Some(misfit) = misfit(symbols, files, machine, &starts) else { return Ok(()) };
    let mut later = machine.clone();
    for _ in 0..LOOKS {
        (0..GRACE_FRAMES / LOOKS).for_each(|_| later.run_frame());
        starts.extend(Trace::live_addresses(&later));
        if self::misfit(symbols, files, &later, &starts).is_none() {
            return Ok(());
        }
    }
    bail!("{misfit}\nhelp: it is from another build; write it again with the program, or delete it")
}

fn misfit(
    symbols: &Symbols,
    files: &[SymbolFile],
    machine: &Machine,
    live: &[u16],
) -> Option<String> {
    let map = machine.memory_map();
    let usual = usual_banks(machine.model().family());
    // A label with no bank may well be for the one that has been paged out.
    let is_shown = |label: &Symbol| {
        let actual = map.write_place(label.address()).bank;
        let meant = label.bank.map_or(usual[usize::from(label.address() >> 14)], Bank::Ram);
        !actual.is_rom() && actual == meant && label.address() >= LOWEST_LABEL
    };
    let labels: Vec<_> = symbols.table().labels().filter(|label| is_shown(label)).collect();
    let all = addresses(labels.iter().copied());
    if all.len() < 2 {
        return None;
    }
    // Whatever has moved since, each part still starts where it did.
    let parts = all.chunk_by(|one, next| next - one <= GAP_BYTES).filter(|part| part.len() > 1);
    let starts: Vec<_> = parts.map(|part| part[0]).chain(live.iter().copied()).collect();
    let trace = Trace::new(machine, &starts);

    // Each file is tried alone, as a fresh one would cover for a stale one beside it.
    for file in files {
        let is_in_force =
            |label: &&Symbol| label.is_label && all.binary_search(&label.address()).is_ok();
        let own = addresses(file.content.symbols.iter().filter(is_in_force));
        if let Some(shift::Shift { distance, moved }) = shift::find(&trace, &own) {
            let first = file.content.symbols.iter().find(|label| label.address() == moved[0])?;
            return Some(format!(
                "{} does not fit the program: it has `{}` at ${:04X}, where the code uses ${:04X}, \
                 and {} labels in all are {} bytes out",
                file.path.display(),
                first.name,
                moved[0],
                moved[0].wrapping_add(distance as u16),
                moved.len(),
                distance.abs()
            ));
        }
    }
    let foreign::Stretch { first, last, missed, hits } = foreign::find(&trace, &all)?;
    Some(format!(
        "{} does not fit the program: from ${first:04X} to ${last:04X} the code calls {missed} \
         routines that have no label, and only {hits} of its calls and jumps meet one",
        files.iter().max_by_key(|file| file.content.symbols.len())?.path.display()
    ))
}

fn addresses<'a>(labels: impl Iterator<Item = &'a Symbol>) -> Vec<u16> {
    let mut addresses: Vec<_> = labels.map(Symbol::address).collect();
    addresses.sort_unstable();
    addresses.dedup();
    addresses
}
