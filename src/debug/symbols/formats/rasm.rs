//! rasm's .sym, and the labels and breakpoints of its snapshots and .rasm files.

use anyhow::{Result, bail};

use super::{Content, Format, Symbol, constant, unknown_kind};
use crate::machine::Machine;
use crate::media::CpcSymbols;

/// The first bank of the second 64K.
const EXPANSION: u8 = 4;

/// A line of a .sym, whose bank [`guess_banks`] has yet to correct.
pub fn symbol(name: &str, value: i64, bank: &str, kind: &str) -> Option<Symbol> {
    let bank = if bank.is_empty() { 0 } else { bank.strip_prefix('B')?.parse().ok()? };
    Some(match (kind, unknown_kind(name, value)) {
        ("" | "L", label) if label.is_label => Symbol { bank: Some(bank), ..label },
        _ => constant(name, value),
    })
}

/// A .sym numbers all of a BANKSET by its first bank, and code outside any bank as bank 0.
pub fn guess_banks(symbols: &mut [Symbol]) {
    // Bank 4 itself fills one 16K, and can only be paged in below $8000.
    let slots = || symbols.iter().filter(|symbol| symbol.bank == Some(EXPANSION)).map(slot);
    let is_bankset = slots().max() > Some(1) || slots().min() != slots().max();
    for symbol in symbols.iter_mut().filter(|symbol| symbol.bank == Some(EXPANSION)) {
        symbol.bank = Some(EXPANSION + if is_bankset { slot(symbol) } else { 0 });
        symbol.is_bank_guessed = true;
    }
    place_base_labels(symbols);
}

/// Fails if labels that were guessed to be in bank 4 are plainly a BANKSET's, and so in bank 5.
pub fn ensure_banks_are_plain<'a>(
    labels: impl Iterator<Item = &'a Symbol>,
    machine: &Machine,
) -> Result<()> {
    let expanded: Vec<_> = labels.filter(|label| label.bank >= Some(EXPANSION)).collect();
    let is_in_doubt = |label: &&Symbol| {
        label.is_bank_guessed && label.bank == Some(EXPANSION) && slot(label) == 1
    };
    let is_used = |bank| {
        machine.bank_offset(bank).is_some() && machine.bank(bank).iter().any(|&byte| byte != 0)
    };
    if let Some(first) = expanded.first()
        && expanded.iter().all(is_in_doubt)
        && !is_used(EXPANSION)
        && is_used(EXPANSION + 1)
    {
        bail!(
            "rasm's .sym has `{}` in bank 4, which is empty, as it does with all of a BANKSET\n\
             help: assemble with `-ss` or `-rasm`, which give each label's own bank",
            first.name
        );
    }
    Ok(())
}

/// Bank 0 stands for the whole base 64K, and that only matters to a program that has more.
fn place_base_labels(symbols: &mut [Symbol]) {
    let has_banks = symbols.iter().any(|symbol| symbol.bank >= Some(EXPANSION));
    for symbol in symbols.iter_mut().filter(|symbol| symbol.bank == Some(0)) {
        (symbol.bank, symbol.is_bank_guessed) = (has_banks.then(|| slot(symbol)), true);
    }
}

fn slot(symbol: &Symbol) -> u8 {
    (symbol.address() >> 14) as u8
}

/// A .rasm file, if that is what starts with this line.
pub fn remu(header: &str, text: &str) -> Option<Content> {
    let starts = ["label ", "romlabel ", "alias ", "brk ", "rombrk ", "comz ", "acebreak "];
    let is_remu = starts.iter().any(|start| header.starts_with(start)) && header.contains(';');
    let mut listed = CpcSymbols::default();
    listed.add_text(is_remu.then_some(text)?);
    (listed != CpcSymbols::default()).then(|| stored(&listed))
}

pub fn stored(listed: &CpcSymbols) -> Content {
    let labels =
        listed.labels.iter().map(|(name, address, bank)| Symbol::label(name, *address, *bank));
    let constants = listed.constants.iter().map(|(name, value)| Symbol::constant(name, *value));
    let mut symbols: Vec<_> = labels.chain(constants).collect();
    place_base_labels(&mut symbols);

    // A breakpoint's bank is as rough as a .sym's, but it is in the bank of the label before it.
    let place = |&(address, bank): &(u16, u8)| {
        let is_near = |symbol: &&Symbol| {
            let is_alike = |own: u8| {
                own == bank || bank % EXPANSION == 0 && own / EXPANSION == bank / EXPANSION
            };
            symbol.is_label
                && symbol.address() <= address
                && slot(symbol) == (address >> 14) as u8
                && symbol.bank.is_some_and(is_alike)
        };
        let best = |symbol: &&Symbol| (symbol.bank == Some(bank), symbol.address());
        let near = symbols.iter().filter(is_near).max_by_key(best);
        let bank = near.map_or((bank != 0).then_some(bank), |symbol| symbol.bank);
        Symbol::label("", address, bank).place()
    };
    let breakpoints = listed.breakpoints.iter().map(place).collect();
    Content { format: Format::Rasm, symbols, breakpoints, ..Content::default() }
}
