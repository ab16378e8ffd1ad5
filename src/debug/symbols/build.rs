//! One build of a program: what its lines, its checks and its C variables are all read from.

use std::sync::Arc;

use super::code::Code;
use super::formats::Format;
use super::symbol_file::SymbolFile;
use super::table::Table;

#[derive(Clone, Default)]
pub struct Build {
    /// In the order of the table's file numbers.
    pub files: Vec<SymbolFile>,
    pub table: Arc<Table>,
    /// Memory as the program's loading left it, once that is over.
    pub code: Option<Code>,
}

impl Build {
    /// One symbol file from each folder whose assembly sources have to be matched against the code.
    pub fn files_without_lines(&self) -> impl Iterator<Item = &SymbolFile> {
        let is_needed = |&(index, file): &(usize, &SymbolFile)| {
            let is_alongside = |other: &SymbolFile| other.folder() == file.folder();
            let has_own_way =
                |other: &SymbolFile| matches!(other.content.format, Format::Sld | Format::Zxbc);
            !self.files[..index].iter().any(is_alongside)
                && !self.files.iter().any(|other| is_alongside(other) && has_own_way(other))
        };
        self.files.iter().enumerate().filter(is_needed).map(|(_, file)| file)
    }
}
