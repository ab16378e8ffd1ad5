//! Counts by file, line, function and branch.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::ops::Add;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::counts::Counts;
use super::decoding::is_branch;
use super::ownership::Layer;
use super::routines::routines;
use crate::debug::symbols::{Code, Language, SourceLine, Symbols};

/// Only the files that have been found are in it.
#[derive(Clone, Default)]
pub struct Report {
    pub(super) files: BTreeMap<OsString, FileReport>,
}

#[derive(Clone, Default)]
pub(super) struct FileReport {
    name: String,
    pub lines: BTreeMap<u32, u64>,
    /// Each one's line, and how often it was entered.
    pub functions: BTreeMap<String, (u32, u64)>,
    /// By line and by order in it: how often each was taken, and how often not.
    pub branches: BTreeMap<(u32, u32), [u64; 2]>,
}

/// How many of some things have run. It shows as `3 of 4 (75.0%)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    pub hit: usize,
    pub found: usize,
}

impl Report {
    pub(super) fn add(&mut self, blocks: &Blocks, symbols: &Symbols, code: &Code) {
        let layers = Layer::all_of(symbols, code);
        let counts = Counts::of(&layers, blocks, [code, symbols.code().unwrap_or(code)]);
        self.add_lines(&layers, &counts);
        for (name, line, runs) in routines(symbols, &layers, &counts) {
            if let Some(file) = self.file_of(line) {
                file.add_function(name.into(), (line.number, runs));
            }
        }
    }

    fn add_lines(&mut self, layers: &[Layer], counts: &[Counts]) {
        let mut lines = FxHashMap::<&SourceLine, u64>::default();
        let mut branches = FxHashMap::<&SourceLine, u32>::default();
        for (Layer { source, .. }, counts) in layers.iter().zip(counts) {
            for (span, own) in source.spans().iter().zip(&counts.instructions) {
                let (total, runs) =
                    (lines.entry(&span.line).or_default(), counts.runs(span.place.address));
                // A line of C can be entered in its middle, and goes round as often as its loop does.
                *total = match span.line.file.language {
                    Language::Assembly if source.starts_line(span.place) => *total + runs,
                    Language::Assembly => *total,
                    _ => own.iter().map(|it| counts.runs(it.address)).fold(*total, u64::max),
                };
                if let Some(definition) = &span.definition {
                    *lines.entry(definition).or_default() += runs;
                }
                for address in own.iter().filter(|it| is_branch(it)).map(|it| it.address) {
                    let (order, taken) =
                        (branches.entry(&span.line).or_default(), counts.jumps(address));
                    if let Some(file) = self.file_of(&span.line) {
                        let passed = counts.runs(address).saturating_sub(taken);
                        file.add_branch((span.line.number, *order), [taken, passed]);
                    }
                    *order += 1;
                }
            }
        }
        for (line, count) in lines {
            if let Some(file) = self.file_of(line) {
                *file.lines.entry(line.number).or_default() += count;
            }
        }
    }

    fn file_of(&mut self, line: &SourceLine) -> Option<&mut FileReport> {
        let blank = || FileReport { name: line.file.name.clone(), ..FileReport::default() };
        Some(self.files.entry(line.file.path.clone()?.into()).or_insert_with(blank))
    }

    pub(super) fn merge(&mut self, other: Self) {
        for (path, FileReport { name, lines, functions, branches }) in other.files {
            let file =
                self.files.entry(path).or_insert(FileReport { name, ..FileReport::default() });
            lines
                .into_iter()
                .for_each(|(number, count)| *file.lines.entry(number).or_default() += count);
            functions.into_iter().for_each(|(name, entry)| file.add_function(name, entry));
            branches.into_iter().for_each(|(key, counts)| file.add_branch(key, counts));
        }
    }

    /// Only whether each line and function ran, for a record that has left some runs out.
    pub fn without_counts(mut self) -> Self {
        for FileReport { lines, functions, branches, .. } in self.files.values_mut() {
            let counts = lines.values_mut().chain(functions.values_mut().map(|(_, count)| count));
            counts.for_each(|count| *count = (*count).min(1));
            branches.clear();
        }
        self
    }

    /// The functions that never ran, each with its file and line.
    pub fn unreached(&self) -> impl Iterator<Item = (&str, &str, u32)> {
        self.files.values().flat_map(|file| {
            let unreached = file.functions.iter().filter(|(_, (_, count))| *count == 0);
            unreached.map(|(name, &(line, _))| (&**name, &*file.name, line))
        })
    }

    /// The shares of lines, functions and branches over all files.
    pub fn total(&self) -> [Share; 3] {
        [0, 1, 2].map(|column| self.shares().fold(Share::default(), |sum, row| sum + row.1[column]))
    }

    /// Each file's shares of lines, functions and branches.
    pub fn shares(&self) -> impl Iterator<Item = (&Path, [Share; 3])> {
        self.files.iter().map(|(path, file)| (Path::new(path), file.shares()))
    }
}

impl FileReport {
    fn add_function(&mut self, name: String, (line, count): (u32, u64)) {
        self.functions.entry(name).or_insert((line, 0)).1 += count;
    }

    fn add_branch(&mut self, key: (u32, u32), [taken, passed]: [u64; 2]) {
        let known = self.branches.entry(key).or_default();
        *known = [known[0] + taken, known[1] + passed];
    }

    pub fn shares(&self) -> [Share; 3] {
        [
            Share::of(self.lines.values()),
            Share::of(self.functions.values().map(|(_, count)| count)),
            Share::of(self.branches.values().flatten()),
        ]
    }
}

impl Share {
    fn of<'a>(counts: impl Iterator<Item = &'a u64>) -> Self {
        counts.fold(Self::default(), |sum, &count| sum + Self { hit: (count > 0).into(), found: 1 })
    }
}

impl Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { hit: self.hit + other.hit, found: self.found + other.found }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded down, so that only all of them is 100%.
        formatter.pad(&match (1000 * self.hit).checked_div(self.found) {
            Some(tenths) => {
                format!("{} of {} ({}.{}%)", self.hit, self.found, tenths / 10, tenths % 10)
            }
            None => "none".into(),
        })
    }
}
