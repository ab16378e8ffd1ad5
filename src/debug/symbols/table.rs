//! The symbols of one or more files, by name and by address.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::shared::{Key, Shared, key_of};
use super::symbol::{Symbol, composed};
use super::symbol_file::SymbolFile;
use crate::common::{BANK_BYTES, Bank, Place};

static TABLES: Shared<Table> = Shared::new();

/// Words that mark where something stops, which is often where a routine starts.
const END_WORDS: [&str; 7] = ["end", "ends", "tail", "top", "last", "fin", "stop"];

/// A linker's map can give one local name thousands of meanings.
const MOST_COMPARED: usize = 16;

#[derive(Default)]
pub struct Table {
    key: Key,
    symbols: Vec<Symbol>,
    /// Indices of `symbols`, by the name as [`loosely`] spells it.
    by_name: FxHashMap<String, Vec<usize>>,
    /// The labels' indices in order of address, with the best name for an address last.
    by_address: Vec<usize>,
}

pub enum Found<'a> {
    None,
    One(&'a Symbol),
    /// Two of the meanings that a name could have.
    Two(&'a Symbol, &'a Symbol),
}

/// A table, and the files that its numbers stand for.
type Numbered<'a> = (&'a Table, &'a [SymbolFile]);

impl Table {
    /// Files that agree on a name pool what they know of it. Where they differ, both meanings stay.
    pub fn merging(files: &[SymbolFile]) -> Arc<Self> {
        let key = key_of(files.iter().map(|file| file.content.key).collect::<Vec<_>>());
        TABLES.get(key, || {
            let mut table = Self { key, ..Self::default() };
            for (number, file) in (0..).zip(files) {
                for symbol in &file.content.symbols {
                    table.add(Symbol { file: number, ..symbol.clone() });
                }
            }
            table.sorted()
        })
    }

    /// The symbols of `newer`, and those of `older` that it does not contradict, numbered by `files`.
    pub fn overriding(older: Numbered, newer: Numbered, files: &[SymbolFile]) -> Arc<Self> {
        let numbers = |own: &[SymbolFile]| -> Vec<u16> {
            let number = |file| files.iter().position(|known| known == file).unwrap_or(0) as u16;
            own.iter().map(number).collect()
        };
        let (old_numbers, new_numbers) = (numbers(older.1), numbers(newer.1));
        let key = key_of((older.0.key, &old_numbers, newer.0.key, &new_numbers));
        TABLES.get(key, || {
            let mut table = Self { key, ..Self::default() };
            let renumbered = |symbol: &Symbol, numbers: &[u16]| Symbol {
                file: numbers[usize::from(symbol.file)],
                ..symbol.clone()
            };
            for symbol in &newer.0.symbols {
                table.add(renumbered(symbol, &new_numbers));
            }
            for symbol in &older.0.symbols {
                let mut rivals = newer.0.like(&symbol.name).filter(|new| new.name == symbol.name);
                if rivals.all(|new| agree(new, symbol)) {
                    table.add(renumbered(symbol, &old_numbers));
                }
            }
            table.sorted()
        })
    }

    fn add(&mut self, new: Symbol) {
        let alike = self.by_name.entry(loosely(&new.name)).or_default();
        let mut earliest = alike.iter().take(MOST_COMPARED).copied();
        let is_same = |&index: &usize| {
            self.symbols[index].name == new.name && agree(&self.symbols[index], &new)
        };
        let Some(index) = earliest.find(is_same) else {
            alike.push(self.symbols.len());
            return self.symbols.push(new);
        };
        let known = &mut self.symbols[index];
        if new.bank.is_some() && (known.bank.is_none() || known.is_bank_guessed) {
            *known = new;
        } else if known.bank.is_none() {
            // Some formats list constants as if they were labels.
            known.is_label &= new.is_label;
        }
    }

    fn sorted(mut self) -> Self {
        let names_a_place = |symbol: &Symbol| symbol.is_label && !symbol.is_in_missing_bank();
        let mut labels: Vec<_> =
            (0..self.symbols.len()).filter(|&index| names_a_place(&self.symbols[index])).collect();
        labels.sort_by_key(|&index| self.symbols[index].value);
        let is_tied =
            |&one: &usize, &other: &usize| self.symbols[one].value == self.symbols[other].value;
        for rivals in labels.chunk_by_mut(is_tied).filter(|rivals| rivals.len() > 1) {
            rivals.sort_by_cached_key(|&index| (self.merit(&self.symbols[index]), Reverse(index)));
        }
        self.by_address = labels;
        self
    }

    /// Of several labels at one address, the greatest is the routine's own name.
    fn merit(&self, symbol: &Symbol) -> impl Ord + use<> {
        let name = symbol.name.to_lowercase();
        let rest_of = |word: &str| {
            let rest = name.strip_suffix(word).or(name.strip_prefix(word))?;
            Some((
                rest.trim_matches(['_', '.']),
                rest.starts_with('_') || rest.ends_with(['_', '.']),
            ))
        };
        let ends = || END_WORDS.into_iter().filter_map(rest_of);
        let ends_a_neighbour =
            ends().any(|(rest, _)| self.like(rest).any(|start| start.value < symbol.value));
        (
            !symbol.is_generated(),
            !ends_a_neighbour,
            !ends().any(|(_, is_own_word)| is_own_word),
            symbol.bank.is_some(),
            !name.starts_with("__"),
            Reverse(name.matches(['.', '@', '$']).count()),
        )
    }

    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The labels, in order of address.
    pub fn labels(&self) -> impl Iterator<Item = &Symbol> {
        self.by_address.iter().map(|&index| &self.symbols[index])
    }

    /// The symbols that are spelt so, but for letter case and leading underscores.
    pub fn like(&self, name: &str) -> impl Iterator<Item = &Symbol> + use<'_> {
        let indices = self.by_name.get(&loosely(name)).map_or(&[][..], Vec::as_slice);
        indices.iter().map(|&index| &self.symbols[index])
    }

    pub fn find(&self, name: &str) -> Found<'_> {
        let name = composed(name);
        let lower_case = name.to_lowercase();
        let spellings: [&dyn Fn(&str) -> bool; 4] = [
            &|known| known == name,
            &|known| known.strip_prefix('_') == Some(&name),
            &|known| known.to_lowercase() == lower_case,
            &|known| known.to_lowercase().strip_prefix('_') == Some(&lower_case),
        ];
        for is_meant in spellings {
            let mut meant = self.like(&name).filter(|symbol| is_meant(&symbol.name));
            let Some(first) = meant.next() else { continue };
            return match meant.find(|other| (other.value, other.bank) != (first.value, first.bank))
            {
                Some(other) => Found::Two(first, other),
                None => Found::One(first),
            };
        }
        Found::None
    }

    pub fn at_or_below(&self, place: Place) -> impl Iterator<Item = &Symbol> {
        let Self { symbols, by_address, .. } = self;
        let end = by_address.partition_point(|&index| symbols[index].address() <= place.address);
        by_address[..end].iter().rev().map(|&index| &symbols[index]).filter(move |symbol| {
            let is_same_slot = (symbol.address() ^ place.address) < BANK_BYTES;
            let is_open = matches!(place.bank, Bank::Any | Bank::AnyRam);
            symbol.bank.is_none() || symbol.bank == place.bank.ram() || is_open || !is_same_slot
        })
    }
}

fn agree(one: &Symbol, other: &Symbol) -> bool {
    let stated_bank = |symbol: &Symbol| symbol.bank.filter(|_| !symbol.is_bank_guessed);
    let banks = stated_bank(one).zip(stated_bank(other));
    one.value == other.value && banks.is_none_or(|(one, other)| one == other)
}

fn loosely(name: &str) -> String {
    name.trim_start_matches('_').to_lowercase()
}
