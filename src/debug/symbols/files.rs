//! Where symbols come from: files that the user names, files beside a program, and snapshots.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::formats::Format;
use super::symbol_file::SymbolFile;
use super::{Code, Symbols, fit};
use crate::machine::Machine;
use crate::media::Media;

const EXTENSIONS: [&str; 8] = ["sld", "sld.txt", "rasm", "noi", "cdb", "map", "mmap", "sym"];
/// Where CPCtelera builds, below the folder of the tape or disc.
const BUILD_FOLDER: &str = "obj";

/// What lay beside a program.
#[derive(Default)]
pub struct Adopted {
    /// The files that had symbols.
    pub files: Vec<PathBuf>,
    /// A word on each that could not be read.
    pub notes: Vec<String>,
}

/// The symbols in force.
#[derive(Clone, Default)]
pub struct SymbolFiles {
    /// From files that the user named. These outlast a program, and win over its own.
    named: Symbols,
    /// From the programs that are loaded.
    found: Symbols,
    all: Symbols,
    /// The files that have not met a program yet. Later code may well be another part of it.
    untried: Vec<SymbolFile>,
}

impl SymbolFiles {
    pub fn all(&self) -> &Symbols {
        &self.all
    }

    /// Reads a file that the user named, and the .cdb that sdcc wrote with it.
    pub fn read(&mut self, path: &Path) -> Result<()> {
        let mut files = vec![SymbolFile::read(path)?];
        if matches!(files[0].content.format, Format::Noi | Format::SdccMap) {
            files.extend(SymbolFile::read(&path.with_extension("cdb")).ok());
        }
        self.add_untried(&files);
        self.named = self.named.with(&Symbols::of_files(files));
        self.all = self.found.with(&self.named).with_code(self.all.code().cloned());
        Ok(())
    }

    /// Takes on the symbols inside and beside a program. With `afresh`, those of earlier programs go.
    pub fn adopt(&mut self, program: &Path, media: Option<&Media>, afresh: bool) -> Adopted {
        let mut adopted = Adopted::default();
        let mut files = Vec::from_iter(media.and_then(|media| SymbolFile::inside(program, media)));
        for path in beside(program) {
            match SymbolFile::in_any_format(&path) {
                Ok(file) if file.content.format == Format::Unknown => adopted.notes.push(format!(
                    "{} is in no known format of symbol file, so it is left out",
                    path.display()
                )),
                Ok(file) => {
                    files.push(file);
                    adopted.files.push(path);
                }
                Err(error) => adopted.notes.push(format!("{error:#}, so it is left out")),
            }
        }
        let own = Symbols::of_files(without_lesser_twins(files));
        self.add_untried(own.files());
        self.found = if afresh { own } else { self.found.with(&own) };
        let code = self.all.code().cloned().filter(|_| !afresh);
        self.all = self.found.with(&self.named).with_code(code);
        adopted
    }

    /// Says that the program is now in this machine's memory, where its source is matched against
    /// it. Symbols that plainly do not fit it are a mistake.
    pub fn loaded(&mut self, machine: &Machine) -> Result<()> {
        if self.all.has_files() {
            self.all = self.all.with_code(Some(Code::of(machine)));
        }
        let mut untried = std::mem::take(&mut self.untried);
        untried.retain(|file| self.all.files().contains(file));
        if untried.is_empty() { Ok(()) } else { fit::check(&self.all, &untried, machine) }
    }

    fn add_untried(&mut self, files: &[SymbolFile]) {
        self.untried.retain(|file| !files.contains(file));
        self.untried.extend_from_slice(files);
    }
}

/// An assembler's own list is from before linking, and sdcc's .map cuts long names short.
fn without_lesser_twins(mut files: Vec<SymbolFile>) -> Vec<SymbolFile> {
    let has_noi = files.iter().any(|file| file.content.format == Format::Noi);
    let has_map = files.iter().any(|file| has_extension(&file.path, "map"));
    files.retain(|file| match file.content.format {
        Format::SdasListing => false,
        Format::SdccMap => !has_noi,
        Format::Z88dk => !(has_map && has_extension(&file.path, "sym")),
        _ => true,
    });
    files
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The files of the longest stem that has any, so that `game.cdt.sym` can serve `game.cdt` while
/// `game.sym` serves `game.tap`.
fn beside(program: &Path) -> Vec<PathBuf> {
    let stem = program.with_extension("");
    let is_packed = has_extension(program, "gz") || has_extension(program, "zip");
    let inner_stem = is_packed.then(|| stem.with_extension(""));
    let built = stem.file_name().map(|name| stem.with_file_name(BUILD_FOLDER).join(name));
    let files_of = |stem: PathBuf| -> Vec<_> {
        let file = |extension: &str| {
            let spellings = [extension.into(), extension.to_ascii_uppercase()];
            spellings
                .map(|spelling| stem.with_added_extension(spelling))
                .into_iter()
                .find(|path| path.is_file())
        };
        EXTENSIONS.into_iter().filter_map(file).collect()
    };
    let stems = [program.into(), stem].into_iter().chain(inner_stem).chain(built);
    stems.map(files_of).find(|files| !files.is_empty()).unwrap_or_default()
}
