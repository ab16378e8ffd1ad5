//! Which line of which file each instruction came from.

mod assembly;
mod basic;
mod builder;
mod checks;
mod compiled;
mod dezog;
mod file;
mod locator;
mod sld;
mod span;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

pub use assembly::{Fit, Reference, Written, references};
pub use checks::checks;
pub use dezog::{Check, CheckKind};
pub use file::{Language, SourceFile, SourceLine};
pub use span::{Function, Span};

use super::build::Build;
use super::formats::Format;
use crate::common::{Bank, Place};
use crate::debug::hint::did_you_mean;
use builder::Builder;

pub const HOW_TO_GET_LINES: &str = "help: build with `--sld` (sjasmplus), `--debug` (sdcc) or \
    `-debug -m` (z88dk), or keep pasmo's or rasm's sources beside the symbol file";

/// Each file's line numbers in order, with the indices of the spans where they start.
type Starts = FxHashMap<Arc<SourceFile>, Vec<(u32, usize)>>;

#[derive(Default)]
pub struct Source {
    files: Vec<Arc<SourceFile>>,
    /// Both in order of bank and then of address.
    spans: Vec<Span>,
    functions: Vec<Function>,
    /// Both as they were read, with those of every overlay.
    unsorted: (Vec<Span>, Vec<Function>),
    /// What may be checks, in sources that were matched against the code.
    remarks: Vec<assembly::Remark>,
    starts: OnceLock<Starts>,
}

impl Source {
    pub(super) fn read(build: &Build) -> Self {
        let mut builder = Builder::default();
        for file in &build.files {
            builder.look_in(file.folder());
            match file.content.format {
                Format::Sld => sld::read(&file.content.text, &mut builder),
                Format::Cdb => compiled::read_cdb(&file.content.text, &mut builder),
                Format::Z88dk => compiled::read_z88dk(&file.content, &mut builder),
                Format::Zxbc => basic::read(file, &build.table, &mut builder),
                _ => {}
            }
        }
        let mut remarks = Vec::new();
        for file in build.files_without_lines() {
            builder.look_in(file.folder());
            remarks.extend(assembly::read(build, &file.path, &mut builder).0);
        }
        let Builder { spans, functions, .. } = builder;
        Self {
            remarks,
            unsorted: (spans.clone(), functions.clone()),
            ..Self::sorted(spans, functions)
        }
    }

    /// The parts that were each assembled in one go, upwards through one bank. Overlays share their
    /// places, but never a layer.
    pub fn layers(&self) -> Vec<Self> {
        let ((spans, functions), mut seen) = (&self.unsorted, FxHashSet::default());
        let is_new =
            |span: &&Span| seen.insert((span.place, span.line.clone(), span.definition.clone()));
        let spans: Vec<_> = spans.iter().filter(is_new).cloned().collect();
        let follows = |one: &Span, next: &Span| {
            one.place.bank == next.place.bank && one.place.address < next.place.address
        };
        let layer = |spans: &[Span]| {
            let is_own = |function: &&Function| {
                let at = spans.partition_point(|span| span.place.address < function.place.address);
                spans.get(at).is_some_and(|it| {
                    it.place == function.place && it.line.file == function.line.file
                })
            };
            Self::sorted(spans.to_vec(), functions.iter().filter(is_own).cloned().collect())
        };
        spans.chunk_by(follows).map(layer).collect()
    }

    /// Where two spans start at one place, the later one that was added stays.
    fn sorted(mut spans: Vec<Span>, mut functions: Vec<Function>) -> Self {
        spans.reverse();
        spans.sort_by_key(|span| (span.place.bank, span.place.address));
        spans.dedup_by_key(|span| span.place);
        for index in 1..spans.len() {
            let (next, span) = (spans[index].place, &mut spans[index - 1]);
            if next.bank == span.place.bank {
                span.length = span.length.min(next.address - span.place.address);
            }
        }
        functions.sort_by_key(|function| (function.place.bank, function.place.address));
        functions.dedup_by_key(|function| function.place);

        let lines = spans.iter().flat_map(|span| span.definition.iter().chain([&span.line]));
        let files: FxHashSet<_> = lines.map(|line| &line.file).collect();
        let mut files: Vec<_> = files.into_iter().cloned().collect();
        files.sort_by(|one, other| (&one.name, &one.path).cmp(&(&other.name, &other.path)));
        Self { files, spans, functions, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.spans.is_empty()
    }

    /// The files that have code.
    pub fn files(&self) -> &[Arc<SourceFile>] {
        &self.files
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    /// The file that an editor means by a whole path, or a user by the end of one.
    pub fn file(&self, path: &Path) -> Result<&Arc<SourceFile>> {
        let whole = file::whole_path(path).filter(|_| path.is_absolute());
        if let Some(file) = self.files.iter().find(|file| whole.is_some() && file.path == whole) {
            return Ok(file);
        }
        let mut meant = self.files.iter().filter(|file| file.is_called(path));
        match (meant.next(), meant.next()) {
            (Some(file), None) => Ok(file),
            (Some(one), Some(other)) => bail!(
                "`{}` could be {} or {}\nhelp: give its folder too",
                path.display(),
                one.name,
                other.name
            ),
            _ if self.is_empty() => bail!(
                "no source lines are known, so `{}` has no address\n{HOW_TO_GET_LINES}",
                path.display()
            ),
            _ => {
                let names = self.files.iter().map(|file| &*file.name);
                let hint = did_you_mean(&path.to_string_lossy(), names);
                let hint = hint.map_or(String::new(), |hint| format!("\nhelp: {hint}"));
                bail!("none of the program's code is known to come from `{}`{hint}", path.display())
            }
        }
    }

    /// The span that holds the byte at `place`.
    pub fn span_at(&self, place: Place) -> Option<&Span> {
        holding(&self.spans, place, |span| (span.place, span.length))
            .map(|index| &self.spans[index])
    }

    /// The line that the instruction at `place` came from.
    pub fn line_at(&self, place: Place) -> Option<&SourceLine> {
        self.span_at(place).map(|span| &span.line)
    }

    pub fn function_at(&self, place: Place) -> Option<&Function> {
        let index = holding(&self.functions, place, |function| (function.place, function.length));
        index.map(|index| &self.functions[index])
    }

    /// Whether `place` is the first instruction of a stretch from one line: where a step by lines ends.
    pub fn starts_line(&self, place: Place) -> bool {
        holding(&self.spans, place, |span| (span.place, span.length)).is_some_and(|index| {
            self.spans[index].place.address == place.address
                && self.starts_anew(index, |span| Some(&span.line))
        })
    }

    fn starts_anew(&self, index: usize, line: impl Fn(&Span) -> Option<&SourceLine>) -> bool {
        let (span, before) = (&self.spans[index], self.spans[..index].last());
        before.is_none_or(|before| {
            line(before) != line(span)
                || before.line != span.line
                || before.place.after(before.length) != span.place
        })
    }

    /// The first line from `number` on that has code, and each place where it starts. A line in a
    /// macro has a place for each use, and a line of C has one for each function.
    pub fn places(&self, file: &Arc<SourceFile>, number: u32) -> Option<(SourceLine, Vec<Place>)> {
        let starts = self.starts.get_or_init(|| self.index_starts()).get(file)?;
        let later = &starts[starts.partition_point(|&(known, _)| known < number)..];
        let number = later.first()?.0;
        let own = later.iter().take_while(|&&(known, _)| known == number);
        let mut places: Vec<_> = own.map(|&(_, index)| self.spans[index].place).collect();
        if file.language != Language::Assembly {
            places.dedup_by_key(|place| self.function_at(*place).map(|function| function.place));
        }
        Some((SourceLine { file: file.clone(), number }, places))
    }

    /// What `game.c:42` stands for in an expression.
    pub fn place_of(&self, path: &str, number: u32) -> Result<Place> {
        let file = self.file(Path::new(path))?;
        let (line, places) = (self.places(file, number))
            .with_context(|| format!("{} has no code at or after line {number}", file.name))?;
        match places[..] {
            [place] => Ok(place),
            _ => bail!(
                "the code of {line} is in {} places, such as ${:04X} and ${:04X}\n\
                 help: name the line that uses it, or give an address",
                places.len(),
                places[0].address,
                places[1].address
            ),
        }
    }

    fn index_starts(&self) -> Starts {
        let roles: [fn(&Span) -> Option<&SourceLine>; 2] =
            [|span| Some(&span.line), |span| span.definition.as_ref()];
        let mut starts = FxHashMap::<_, Vec<_>>::default();
        for (index, span) in self.spans.iter().enumerate() {
            for role in roles.into_iter().filter(|&role| self.starts_anew(index, role)) {
                if let Some(SourceLine { file, number }) = role(span) {
                    starts.entry(file.clone()).or_default().push((*number, index));
                }
            }
        }
        for lines in starts.values_mut() {
            lines.sort_unstable();
            lines.dedup();
        }
        starts
    }
}

/// The index of the stretch that holds `place`, among some that are sorted by bank and address.
fn holding<Stretch>(
    stretches: &[Stretch],
    place: Place,
    extent: impl Fn(&Stretch) -> (Place, u16),
) -> Option<usize> {
    let in_bank = |bank: Bank| {
        let is_not_above = |stretch: &Stretch| {
            let (start, _) = extent(stretch);
            (start.bank, start.address) <= (bank, place.address)
        };
        let index = stretches.partition_point(is_not_above).checked_sub(1)?;
        let (start, length) = extent(&stretches[index]);
        (start.bank == bank && place.address - start.address < length).then_some(index)
    };
    match place.bank {
        Bank::Rom(rom) if rom.lies_over_ram() => None,
        Bank::Any | Bank::AnyRam => in_bank(Bank::AnyRam)
            .or_else(|| (0..super::symbol::BANKS).map(Bank::Ram).find_map(in_bank)),
        bank => in_bank(bank).or_else(|| in_bank(Bank::AnyRam)),
    }
}
