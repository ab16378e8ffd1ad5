//! One file's symbols, read once however many tests use it.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::formats::{self, Content, Format};
use super::shared::{Shared, key_of};
use crate::files::read_text;
use crate::media::{Media, Snapshot};

static CONTENTS: Shared<Content> = Shared::new();

/// A symbol file, or a snapshot with symbols in it.
#[derive(Clone)]
pub struct SymbolFile {
    pub path: Arc<Path>,
    pub content: Arc<Content>,
}

impl PartialEq for SymbolFile {
    fn eq(&self, other: &Self) -> bool {
        self.content.key == other.content.key && self.path == other.path
    }
}

impl SymbolFile {
    pub fn read(path: &Path) -> Result<Self> {
        let file = Self::in_any_format(path)?;
        ensure!(
            !matches!(file.content.format, Format::Unknown | Format::SdasListing),
            "{}: this is not a symbol file\nhelp: those of pasmo, sjasmplus (.sym, .sld), \
             z88dk (.map), sdcc (.noi, .cdb, .map), zxbc (--mmap) and rasm (.sym, .rasm) can be read",
            path.display()
        );
        Ok(file)
    }

    pub fn in_any_format(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        let key = key_of(&text);
        let content = CONTENTS.get(key, || Content { key, ..formats::parse(text) });
        Ok(Self { path: path.into(), content })
    }

    pub fn inside(program: &Path, media: &Media) -> Option<Self> {
        let Media::Snapshot(Snapshot::Cpc(snapshot)) = media else { return None };
        let key = key_of(&snapshot.symbols);
        let content =
            CONTENTS.get(key, || Content { key, ..formats::rasm::stored(&snapshot.symbols) });
        let has_any = !content.symbols.is_empty() || !content.breakpoints.is_empty();
        has_any.then(|| Self { path: program.into(), content })
    }

    /// Where its sources are looked for.
    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }
}
