//! Lines from zxbc, whose map has only each function, each label and each numbered line.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::compiled::{Mark, Marks};
use super::{Language, SourceLine};
use crate::debug::symbols::Symbol;
use crate::debug::symbols::symbol_file::SymbolFile;
use crate::debug::symbols::table::Table;

/// After a function's name, this marks its `END SUB`.
const LEAVE: &str = "__leave";

pub fn read(map: &SymbolFile, table: &Table, builder: &mut Builder) {
    let locator = builder.locator();
    let has_extension = |path: &&_| Language::of(path) == Language::Basic;
    let sources: Vec<_> =
        locator.listing().iter().map(|it| it.as_path()).filter(has_extension).collect();
    let namesake = sources.iter().find(|path| path.file_stem() == map.path.file_stem());
    let main: Option<&Path> = namesake.or(sources.first().filter(|_| sources.len() == 1)).copied();
    let Some(main) = main.map(Path::to_owned) else { return };

    let label = |name: &str| {
        let name = format!("_{name}");
        table.like(&name).find(|symbol| symbol.is_label && symbol.name.eq_ignore_ascii_case(&name))
    };
    let (mut marks, mut marked) = (Marks::default(), FxHashSet::default());
    let (mut pending, mut seen) = (vec![locator.file_at(&main)], FxHashSet::default());
    while let Some(file) = pending.pop() {
        let mut function: Option<&Symbol> = None;
        for (number, text) in (1..).zip(file.text().lines()) {
            let mut mark = |symbol: Option<&Symbol>| {
                let Some(symbol) = symbol else { return };
                marks.add_line(
                    symbol.place(),
                    Some(SourceLine { file: file.clone(), number }),
                    false,
                );
                marked.insert(symbol.value);
            };
            let mut words: Vec<_> =
                text.split([' ', '\t', '(', '"']).filter(|it| !it.is_empty()).take(4).collect();
            if let Some(line_number) = words.first().and_then(|word| word.parse::<u32>().ok()) {
                mark(label(&line_number.to_string()));
                words.remove(0);
            }
            let is = |index: usize, known: &[&str]| {
                words
                    .get(index)
                    .is_some_and(|word| known.iter().any(|it| word.eq_ignore_ascii_case(it)))
            };
            if is(0, &["sub", "function"]) {
                let name = words.get(1 + usize::from(is(1, &["fastcall", "stdcall"])));
                function = name.and_then(|name| label(name.trim_end_matches('$')));
                mark(function);
                if let Some(symbol) = function {
                    marks.add(symbol.place(), Mark::Function(&symbol.name[1..]));
                }
            } else if is(0, &["end"]) && is(1, &["sub", "function"]) {
                mark(
                    function
                        .take()
                        .and_then(|symbol| label(&format!("{}{LEAVE}", &symbol.name[1..]))),
                );
            } else if is(0, &["#include"]) {
                let path = text.split('"').nth(1).and_then(|name| locator.find(name));
                pending.extend(
                    path.map(|path| locator.file_at(&path)).filter(|it| seen.insert(it.clone())),
                );
            } else if let Some((name, _)) = words.first().and_then(|word| word.split_once(':')) {
                mark(label(name));
            }
        }
    }
    // The library's routines and the strings come after the program's own code.
    let mut has_left = false;
    for symbol in table.labels() {
        if (has_left
            || symbol.name.starts_with("core.")
            || !symbol.is_generated() && symbol.name.starts_with('_'))
            && !marked.contains(&symbol.value)
        {
            marks.add(symbol.place(), Mark::End);
        }
        has_left = symbol.name.ends_with(LEAVE);
    }
    marks.give_to(builder);
}
