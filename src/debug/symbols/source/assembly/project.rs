//! The assembly files of a project, and which of them include which.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Cursor, unquoted, without_comment};
use crate::debug::symbols::source::SourceFile;
use crate::debug::symbols::source::locator::Locator;

const EXTENSIONS: [&str; 9] = ["asm", "s", "z80s", "a80", "z8a", "zsm", "sz80", "z80", "inc"];
/// Ten times the sources of the largest games.
const MOST_BYTES: usize = 32 << 20;

/// How assemblers ask for another source file.
const INCLUDES: [&str; 2] = ["include", "read"];

pub struct Project {
    files: Vec<Arc<SourceFile>>,
    /// By the including file and the name that it gives.
    includes: FxHashMap<(Arc<SourceFile>, String), Arc<SourceFile>>,
}

impl Project {
    pub fn gather(locator: &mut Locator) -> Self {
        let paths: Vec<_> =
            locator.listing().iter().filter(|path| is_source(path)).cloned().collect();
        let mut pending: Vec<_> = paths.iter().rev().map(|path| locator.file_at(path)).collect();
        let mut project = Self { files: Vec::new(), includes: FxHashMap::default() };
        let (mut seen, mut bytes) = (FxHashSet::default(), 0);
        while let Some(file) = pending.pop().filter(|_| bytes < MOST_BYTES) {
            if !seen.insert(file.clone()) {
                continue;
            }
            bytes += file.text().len();
            for name in included_names(file.text()) {
                if let Some(path) = find_included(&file, &name.replace('\\', "/"), locator) {
                    let included = locator.file_at(&path);
                    project.includes.insert((file.clone(), name.into()), included.clone());
                    pending.push(included);
                }
            }
            project.files.push(file);
        }
        project
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(Arc::as_ref)
    }

    /// The files that no other includes.
    pub fn roots(&self) -> Vec<Arc<SourceFile>> {
        let others = self.includes.iter().filter(|((by, _), file)| by != *file);
        let included: FxHashSet<_> = others.map(|(_, file)| file).collect();
        self.files.iter().filter(|file| !included.contains(file)).cloned().collect()
    }

    pub fn included(&self, by: &Arc<SourceFile>, operand: &str) -> Option<Arc<SourceFile>> {
        self.includes.get(&(by.clone(), unquoted(operand).into())).cloned()
    }
}

fn is_source(path: &Path) -> bool {
    // A `.z80` is as often a snapshot, whose header has zeros.
    let is_text = || {
        let mut start = [b' '; 64];
        File::open(path).and_then(|mut file| file.read(&mut start)).is_ok() && !start.contains(&0)
    };
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && path.is_file()
        && is_text()
}

fn included_names(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        // It may follow a label.
        let mut cursor = Cursor(line.trim_start_matches(['#', ' ', '\t']));
        let is_include = |word: &str| {
            INCLUDES.iter().any(|it| word.trim_start_matches('.').eq_ignore_ascii_case(it))
        };
        let first = cursor.word();
        cursor.colons();
        let follows = is_include(first) || is_include(cursor.word());
        follows.then(|| unquoted(Cursor(without_comment(cursor.0).0).operands()))
    })
}

/// The assembler's `-I` is not known, but a shared folder is most often beside the project's own.
fn find_included(by: &SourceFile, name: &str, locator: &Locator) -> Option<PathBuf> {
    let beside = by.path.as_deref().and_then(Path::parent).map(|folder| folder.join(name));
    let found = beside.filter(|path| path.is_file());
    found.or_else(|| locator.find(name)).or_else(|| locator.find_in_siblings(name))
}
