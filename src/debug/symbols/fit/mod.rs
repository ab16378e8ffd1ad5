//! Notices symbols that are from another build than the code, whatever the files' dates.
//!
//! Labels that the code merely never uses prove nothing: it may be packed, or not loaded yet, and a
//! file may name only a few things. So the code has to contradict them.

mod data;
mod foreign;
mod shift;
mod trace;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::build::Build;
use super::formats::rasm;
use super::names::usual_banks;
use super::source;
use super::symbol_file::SymbolFile;
use super::{Code, Symbol, Symbols};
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

    let build = Build { code: Some(Code::of(machine)), ..symbols.0.build.clone() };
    let mut references = FxHashMap::default();
    // Each file is tried alone, as a fresh one would cover for a stale one beside it.
    for file in files {
        let is_in_force =
            |label: &&Symbol| label.is_label && all.binary_search(&label.address()).is_ok();
        let own: Vec<_> = file.content.symbols.iter().filter(is_in_force).collect();
        let moved = match shift::find(&trace, &addresses(own.iter().copied())) {
            Some(shift::Shift { distance, moved }) => {
                let label = |&address: &u16| own.iter().copied().find(|it| it.address() == address);
                let there = |label: &Symbol| label.address().wrapping_add(distance as u16);
                moved.iter().filter_map(label).map(|label| (label, there(label))).collect()
            }
            None => {
                let read = || source::references(&build, file);
                data::moved(references.entry(file.folder()).or_insert_with(read), &trace, &own)
            }
        };
        if let Some(&(first, used)) = moved.first() {
            let (listed, distance) = (first.address(), used.wrapping_sub(first.address()));
            let others = match moved
                .iter()
                .filter(|(label, used)| used.wrapping_sub(label.address()) == distance)
                .count()
            {
                1 => String::new(),
                count => format!(
                    ", and {count} labels in all are {} bytes out",
                    (distance as i16).unsigned_abs()
                ),
            };
            return Some(format!(
                "{} does not fit the program: it has `{}` at ${listed:04X}, where the code uses ${used:04X}{others}",
                file.path.display(),
                first.name,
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
