//! Counts by file, line, function and branch.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::ops::Add;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Recorder;
use super::counts::Counts;
use crate::common::Place;
use crate::debug::symbols::{Code, Language, SourceLine, Span, Symbols};
use crate::z80::disassemble::Instruction;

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
    pub(super) fn add(&mut self, recorder: &Recorder, symbols: &Symbols, code: &Code) {
        let (counts, source) = (Counts::of(recorder), symbols.source());
        let runs = |place| counts.runs(code.fit(place));
        let instructions: Vec<_> =
            source.spans().iter().map(|span| instructions(span, code)).collect();
        let mut lines = FxHashMap::<&SourceLine, u64>::default();
        let mut branches = FxHashMap::<&SourceLine, u32>::default();
        for (span, own) in source.spans().iter().zip(&instructions) {
            let total = lines.entry(&span.line).or_default();
            // A line of C can be entered in its middle, and goes round as often as its loop does.
            *total = match span.line.file.language {
                Language::Assembly if source.starts_line(span.place) => *total + runs(span.place),
                Language::Assembly => *total,
                _ => own.iter().map(|(place, _)| runs(*place)).fold(*total, u64::max),
            };
            if let Some(definition) = &span.definition {
                *lines.entry(definition).or_default() += runs(span.place);
            }
            for (place, _) in own.iter().filter(|(_, instruction)| is_branch(instruction)) {
                let (order, taken) =
                    (branches.entry(&span.line).or_default(), counts.jumps(code.fit(*place)));
                if let Some(file) = self.file_of(&span.line) {
                    file.add_branch(
                        (span.line.number, *order),
                        [taken, runs(*place).saturating_sub(taken)],
                    );
                }
                *order += 1;
            }
        }
        for (line, count) in lines {
            if let Some(file) = self.file_of(line) {
                *file.lines.entry(line.number).or_default() += count;
            }
        }
        let compiled = source.functions().iter().map(|it| (&*it.name, it.place, &it.line));
        for (name, place, line) in compiled.chain(routines(symbols, &instructions)) {
            if let Some(file) = self.file_of(line) {
                file.add_function(name.into(), (line.number, runs(place)));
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

pub(super) fn transfers(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic, "jp" | "jr" | "djnz" | "call" | "rst" | "ret" | "reti" | "retn")
}

fn is_branch(instruction: &Instruction) -> bool {
    matches!(
        (instruction.mnemonic, instruction.operands.len()),
        ("jp" | "jr" | "call", 2) | ("ret" | "djnz", 1)
    )
}

fn falls_through(instruction: &Instruction) -> bool {
    !transfers(instruction) || is_branch(instruction) || instruction.is_call()
}

/// A span's instructions. Data may follow a jump, so after one they go on only where another leads.
fn instructions(span: &Span, code: &Code) -> Vec<(Place, Instruction)> {
    let (mut found, mut next) = (Vec::<(Place, Instruction)>::new(), Some(0));
    while let Some(distance) = next.filter(|&distance| distance < span.length) {
        let place = span.place.after(distance);
        let instruction = code.instruction(place);
        let (goes_on, length) = (falls_through(&instruction), instruction.bytes.len() as u16);
        found.push((place, instruction));
        let jumps =
            found.iter().filter(|(_, it)| transfers(it)).filter_map(|(_, it)| it.reference());
        let later =
            jumps.map(|target| target.wrapping_sub(span.place.address)).filter(|&it| it > distance);
        next = if goes_on { distance.checked_add(length) } else { later.min() };
    }
    found
}

/// The labels of an assembly source that are called, or that only a jump from afar can reach.
fn routines<'a>(
    symbols: &'a Symbols,
    instructions: &[Vec<(Place, Instruction)>],
) -> Vec<(&'a str, Place, &'a SourceLine)> {
    let targets = |mnemonics: &[&str]| -> FxHashSet<_> {
        let all = instructions.iter().flatten().map(|(_, instruction)| instruction);
        all.filter(|it| mnemonics.contains(&it.mnemonic))
            .filter_map(Instruction::reference)
            .collect()
    };
    let (called, nearby) = (targets(&["call"]), targets(&["jr", "djnz"]));
    let spans = symbols.source().spans().iter().enumerate();
    let routine = |(index, span): (usize, &'a Span)| {
        let before = index.checked_sub(1).and_then(|before| instructions[before].last());
        let is_fallen_into =
            before.is_some_and(|(_, it)| falls_through(it) && it.next() == span.place.address);
        let is_entry = called.contains(&span.place.address)
            || !is_fallen_into && !nearby.contains(&span.place.address);
        let label = symbols.at(span.place).filter(|label| is_entry && !label.is_generated())?;
        Some((&*label.name, span.place, &span.line))
    };
    let has_no_function = |(_, span): &(usize, &Span)| {
        span.line.file.language != Language::Basic
            && symbols.source().function_at(span.place).is_none()
    };
    spans.filter(has_no_function).filter_map(routine).collect()
}
