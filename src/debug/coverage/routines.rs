//! A program's functions, which in assembly are some of its labels.

use rustc_hash::FxHashSet;

use super::counts::Counts;
use super::decoding::{falls_through, transfers};
use super::ownership::Layer;
use crate::debug::symbols::{Language, SourceLine, Span, Symbol, Symbols};
use crate::z80::disassemble::Instruction;

/// Each with how often it was entered. A label is one if it is called, or if only a jump from afar
/// can reach it.
pub fn routines<'a>(
    symbols: &'a Symbols,
    layers: &'a [Layer],
    counts: &[Counts],
) -> Vec<(&'a str, &'a SourceLine, u64)> {
    let targets = |mnemonics: &[&str]| -> FxHashSet<_> {
        let all = counts.iter().flat_map(|counts| &counts.instructions).flatten();
        all.filter(|it| mnemonics.contains(&it.mnemonic))
            .filter_map(Instruction::reference)
            .collect()
    };
    let (called, nearby) = (targets(&["call"]), targets(&["jr", "djnz"]));
    let mut found = Vec::new();
    for (layer @ Layer { source, .. }, counts) in layers.iter().zip(counts) {
        let mut starts: Vec<_> =
            source.functions().iter().map(|it| (it.place.address, &*it.name, &it.line)).collect();
        for (index, span) in source.spans().iter().enumerate() {
            let (Span { place, line, .. }, before) = (span, index.checked_sub(1));
            let last = before.and_then(|before| counts.instructions[before].last());
            let is_fallen_into =
                last.is_some_and(|it| falls_through(it) && it.next() == place.address);
            let is_entry = called.contains(&place.address)
                || !is_fallen_into && !nearby.contains(&place.address);
            if !is_entry
                || line.file.language == Language::Basic
                || source.function_at(*place).is_some()
            {
                continue;
            }
            let is_overlaid =
                || layers.iter().filter(|it| it.source.span_at(*place).is_some()).count() > 1;
            let earlier = before.map(|before| &source.spans()[before].line);
            let mut labels =
                symbols.at_or_below(*place).take_while(|it| it.address() == place.address);
            let label = labels.find(|label| !is_overlaid() || is_defined_for(label, line, earlier));
            let label = label.filter(|label| !label.is_generated());
            starts.extend(label.map(|label| (place.address, &*label.name, line)));
        }
        starts.sort_by_key(|&(address, ..)| address);
        for (index, &(address, name, line)) in starts.iter().enumerate() {
            let end = starts.get(index + 1).map_or(usize::MAX, |next| next.0.into());
            let own = counts.instructions[layer.among(&(address.into()..end))].iter().flatten();
            let loops =
                own.filter(|it| transfers(it) && !it.is_call() && it.reference() == Some(address));
            let (runs, repeats) =
                (counts.runs(address), loops.map(|it| counts.jumps(it.address)).sum());
            found.push((name, line, runs.saturating_sub(repeats).max(runs.min(1))));
        }
    }
    found
}

/// Whether the label is written on `line`, or between it and the `earlier` one that has code.
fn is_defined_for(label: &Symbol, line: &SourceLine, earlier: Option<&SourceLine>) -> bool {
    let name = label.name.rsplit('.').next().unwrap_or_default();
    let past = earlier.filter(|it| it.file == line.file).map_or(0, |it| it.number);
    let texts = line.file.lines().iter().take(line.number as usize).skip(past as usize).rev();
    // Above the first line of an overlay stands another's code.
    let mut own =
        texts.take_while(|text| !["org", "disp", "phase"].iter().any(|word| starts(text, word)));
    own.any(|text| starts(text, name))
}

fn starts(text: &str, word: &str) -> bool {
    let mut words = text.trim_start_matches([' ', '\t', '.']).split([' ', '\t', ':']);
    words.next().is_some_and(|first| first.eq_ignore_ascii_case(word))
}
