//! What an assembler or compiler has said about a program: its names, its source lines, its C
//! variables and the checks that are written in its source.

mod build;
mod code;
mod files;
mod firmware;
mod fit;
mod formats;
mod names;
mod shared;
mod source;
mod symbol;
mod symbol_file;
mod table;
mod variables;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};

pub use code::Code;
pub use files::{Adopted, SymbolFiles};
pub use names::Names;
pub use source::{
    Check, CheckKind, Fit, Function, HOW_TO_GET_LINES, Language, Source, SourceFile, SourceLine,
    Span, Written,
};
pub use symbol::Symbol;
pub use variables::{CValue, CVariables, StackFrame};

use crate::common::{Bank, Place};
use crate::debug::hint::did_you_mean;
use build::Build;
use symbol_file::SymbolFile;
use table::{Found, Table};

/// All that is known of a program. Clones share it, and only the names are read before they are
/// asked for.
#[derive(Clone, Default)]
pub struct Symbols(Arc<Knowledge>);

#[derive(Default)]
struct Knowledge {
    build: Build,
    source: OnceLock<Source>,
    checks: OnceLock<Vec<Check>>,
    variables: OnceLock<CVariables>,
}

impl fmt::Debug for Symbols {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.files().iter().map(|file| &file.path)).finish()
    }
}

impl Symbols {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::of_files(vec![SymbolFile::read(path)?]))
    }

    fn of(build: Build) -> Self {
        Self(Arc::new(Knowledge { build, ..Knowledge::default() }))
    }

    /// From the files of one build, none of which outranks another.
    fn of_files(files: Vec<SymbolFile>) -> Self {
        Self::of(Build { table: Table::merging(&files), files, code: None })
    }

    /// These symbols and `newer`, which win where both have a name.
    pub fn with(&self, newer: &Self) -> Self {
        let (old, new) = (self.files(), newer.files());
        if new.is_empty() || old.ends_with(new) {
            return self.clone();
        }
        if old.iter().all(|file| new.contains(file)) {
            return newer.clone();
        }
        let kept = old.iter().filter(|file| !new.contains(file));
        let files: Vec<_> = kept.chain(new).cloned().collect();
        let table = Table::overriding((self.table(), old), (newer.table(), new), &files);
        Self::of(Build { files, table, code: None })
    }

    fn with_code(&self, code: Option<Code>) -> Self {
        Self::of(Build { code, ..self.0.build.clone() })
    }

    fn files(&self) -> &[SymbolFile] {
        &self.0.build.files
    }

    fn table(&self) -> &Table {
        &self.0.build.table
    }

    pub fn len(&self) -> usize {
        self.table().symbols().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether it has come from any file, even one with lines and no names.
    pub fn has_files(&self) -> bool {
        !self.files().is_empty()
    }

    /// Whether both are of one build, however its files' paths were spelt.
    pub fn has_files_of(&self, other: &Self) -> bool {
        let identity = |file: &SymbolFile| (file.content.key, file.path.canonicalize().ok());
        self.is_copy_of(other)
            || self.files().iter().map(identity).eq(other.files().iter().map(identity))
    }

    /// Memory as the program's loading left it, once that is over.
    pub fn code(&self) -> Option<&Code> {
        self.0.build.code.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Symbol> {
        self.table().symbols().iter()
    }

    /// Which line each instruction came from.
    pub fn source(&self) -> &Source {
        self.0.source.get_or_init(|| Source::read(&self.0.build))
    }

    /// What each line of assembly says that its code is. The sources are read anew each time.
    pub fn written(&self) -> Written {
        Written::read(&self.0.build)
    }

    /// The breakpoints, assertions, watched bytes and log points that are written in the source.
    pub fn checks(&self) -> &[Check] {
        self.0.checks.get_or_init(|| source::checks(&self.0.build, &|| self.source()))
    }

    /// C's variables, by name and type.
    pub fn c_variables(&self) -> &CVariables {
        self.0.variables.get_or_init(|| CVariables::read(&self.0.build, &|| self.source()))
    }

    /// Whether `name` is a symbol, even if one that [`Self::find`] refuses.
    pub fn has(&self, name: &str) -> bool {
        !matches!(self.table().find(name), Found::None)
    }

    /// The symbol that a user means by `name`: the one so spelt, or else the one with C's leading
    /// underscore, or else one in another letter case.
    pub fn find(&self, name: &str) -> Result<&Symbol> {
        match self.table().find(name) {
            Found::One(symbol) if symbol.is_in_missing_bank() => bail!(
                "`{name}` is in bank {}, and the machines' banks end at 7\n\
                 help: memory expansions are not emulated; its address alone is ${:04X}",
                symbol.bank.unwrap_or_default(),
                symbol.address()
            ),
            Found::One(symbol) => Ok(symbol),
            Found::Two(one, other) if one.name == other.name && one.file != other.file => {
                let [first, second] = [one, other].map(|symbol| self.path_of(symbol).display());
                bail!(
                    "`{name}` is {} in {first}, but {} in {second}\n\
                     help: one of them is from another build; write it again, or delete it",
                    one.meaning(),
                    other.meaning()
                )
            }
            Found::Two(one, other) => bail!(
                "`{name}` could be `{}` ({}) or `{}` ({})\n\
                 help: spell it as the symbol file does, or give the address",
                one.name,
                one.meaning(),
                other.name,
                other.meaning()
            ),
            Found::None if self.is_empty() => bail!(
                "unknown name `{name}`\nhelp: no symbols are loaded; put the assembler's symbol \
                 file beside the program under the same stem, or name it with `symbols FILE`"
            ),
            Found::None => {
                let hint = did_you_mean(name, self.iter().map(|symbol| &*symbol.name));
                let hint = hint
                    .unwrap_or_else(|| format!("none of the {} symbols is like it", self.len()));
                bail!("unknown name `{name}`\nhelp: {hint}")
            }
        }
    }

    /// What `name` stands for in an expression: a symbol or, failing that, one of the firmware's
    /// entry points.
    pub fn meaning(&self, name: &str) -> Result<(i64, Bank)> {
        match firmware::find(name).filter(|_| !self.has(name)) {
            Some(Place { address, bank }) => Ok((address.into(), bank)),
            None => self.find(name).map(|symbol| (symbol.value, symbol.place().bank)),
        }
    }

    fn path_of(&self, symbol: &Symbol) -> &Path {
        &self.files()[usize::from(symbol.file)].path
    }

    /// The labels at or below `place`, nearest first, but for those in another bank of its 16K.
    pub fn at_or_below(&self, place: Place) -> impl Iterator<Item = &Symbol> {
        self.table().at_or_below(place)
    }

    /// The nearest label at or below `place`, and how far below it is.
    pub fn nearest(&self, place: Place) -> Option<(&Symbol, u16)> {
        let symbol = self.at_or_below(place).next()?;
        Some((symbol, place.address - symbol.address()))
    }

    /// The label at exactly `place`.
    pub fn at(&self, place: Place) -> Option<&Symbol> {
        self.nearest(place).filter(|&(_, distance)| distance == 0).map(|(symbol, _)| symbol)
    }
}
