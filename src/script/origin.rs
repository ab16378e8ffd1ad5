//! Where lines come from, which decides what their paths mean and where they may write.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use unicode_normalization::UnicodeNormalization;

use crate::files::split_member;
use crate::media::{printable, shown};

/// A script file, or by default the user's own typing.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    file: Option<PathBuf>,
    /// Where a script file may write besides its own folder.
    out: Option<PathBuf>,
}

impl Origin {
    pub fn script(file: &Path, out: Option<&Path>) -> Self {
        Self { file: Some(file.into()), out: out.map(Into::into) }
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub(super) fn out(&self) -> Option<PathBuf> {
        self.out.clone()
    }

    /// `FILE:LINE`, or the line itself where it has no file.
    pub(super) fn place(&self, number: usize, text: &str) -> String {
        match self.file() {
            Some(file) => format!("{}:{number}", shown(file)),
            None => format!("`{}`", excerpt(text)),
        }
    }

    fn folder(&self) -> &Path {
        self.file().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// A script file must also spell a path as Linux needs it, or it would pass here and fail in CI.
    pub(super) fn resolve(&self, path: &str) -> Result<PathBuf> {
        let whole = self.folder().join(path);
        if self.file.is_some() && Path::new(path).is_relative() {
            let parts = split_member(&whole).0.ancestors().take_while(|&it| it != self.folder());
            if let Some(name) = parts.into_iter().find_map(true_case) {
                bail!(
                    "{path}: the name on the disk is `{name}`, and Linux minds the letter case\n\
                     help: write it so, or rename the file"
                );
            }
        }
        Ok(whole)
    }

    /// A script may come from anyone, so it is kept to its own folder. Typed lines are not.
    pub(super) fn permit_writing(&self, path: &Path) -> Result<()> {
        if self.file.is_none() {
            return Ok(());
        }
        let target = real_path(path)?;
        for folder in [Some(self.folder()), self.out.as_deref()].into_iter().flatten() {
            if target.starts_with(real_path(folder)?) {
                return Ok(());
            }
        }
        bail!(
            "{} is outside the script's folder\n\
             help: a script writes only below its own folder or `--out`",
            path.display()
        )
    }
}

/// The name that a file really has, if a file system that ignores letter case has found it by another.
fn true_case(path: &Path) -> Option<String> {
    let name = |path: &Path| Some(path.file_name()?.to_str()?.nfc().collect::<String>());
    let (written, real) = (name(path)?, name(&dunce::canonicalize(path).ok()?)?);
    let differs_in_case = real != written && real.to_lowercase() == written.to_lowercase();
    (differs_in_case && !path.is_symlink()).then_some(real)
}

/// As much of a line as a message shows.
pub(super) fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 160;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text),
    }
}

/// One name for a file, whichever way to its folder was taken: from the working folder if it lies
/// below that. A link to the file itself stays, since what lies beside the link counts.
pub(super) fn settled(path: &Path) -> PathBuf {
    let whole = || Some(real_path(path.parent()?).ok()?.join(path.file_name()?));
    let Some(whole) = whole() else { return path.into() };
    let within = |here| whole.strip_prefix(here).ok().map(PathBuf::from);
    real_path(Path::new("")).ok().and_then(within).unwrap_or(whole)
}

/// Where a path leads, through links and `..`, even if its last parts have yet to be made.
pub(super) fn real_path(path: &Path) -> Result<PathBuf> {
    let name = || path.display().to_string();
    let whole = std::path::absolute(Path::new(".").join(path)).with_context(name)?;
    let existing =
        whole.ancestors().find(|part| part.symlink_metadata().is_ok()).with_context(name)?;
    let rest = whole.strip_prefix(existing)?;
    if rest.components().any(|part| part == Component::ParentDir) {
        bail!("{}: `..` follows a folder that does not exist", name());
    }
    Ok(dunce::canonicalize(existing)
        .with_context(name)?
        .components()
        .chain(rest.components())
        .collect())
}

/// A file named `.play` is a script, and no other file is.
pub fn is_script(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("play"))
}
