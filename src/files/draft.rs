//! A file that is being written, and takes its name only when it is whole.

use std::collections::BTreeSet;
use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempPath;

use crate::media::shown;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;
const PREFIX: &str = ".beamstep-";
const SUFFIX: &str = ".draft";
/// Far longer than a writer takes between making a draft and locking it.
const LOCKING_TIME: Duration = Duration::from_secs(60);
const RENAMING_TRIES: u32 = 5;
const RENAMING_PAUSE: Duration = Duration::from_millis(20);

/// Errors do not name the file.
pub struct Draft {
    pub file: File,
    /// Its name for now, and the one to come. None for a device or a pipe.
    names: Option<(TempPath, PathBuf)>,
    replaces: bool,
}

impl Draft {
    /// A link is followed, and a device or pipe is written to.
    pub fn create(path: &Path) -> Result<Self> {
        let old = fs::metadata(path).ok();
        ensure!(!path.is_dir(), "it is a folder");
        let links = chain_of_links(path)?;
        // A name for an open descriptor, such as /dev/stdout, may lead to a file that is being filled.
        let is_descriptor =
            links.iter().any(|link| link.starts_with("/proc") || link.starts_with("/dev/fd"));
        if is_descriptor || old.as_ref().is_some_and(|old| !old.is_file()) {
            let file = File::options().append(true).open(path)?;
            return Ok(Self { file, names: None, replaces: false });
        }
        ensure!(old.as_ref().is_none_or(|old| !old.permissions().readonly()), "it is read-only");
        let draft = Self::in_place_of(&links[links.len() - 1])?;
        if let Some(old) = &old {
            // Some file systems have no permissions to keep.
            let _ = draft.file.set_permissions(old.permissions());
        }
        Ok(Self { replaces: old.is_some(), ..draft })
    }

    /// A draft that will replace whatever has this name, and never what that leads to.
    pub(super) fn in_place_of(path: &Path) -> Result<Self> {
        let folder = path.parent().unwrap_or(Path::new(""));
        ensure!(folder.join(".").is_dir(), "there is no folder {}", shown(folder));
        clear_abandoned_drafts(folder);
        // Made by `File`, it has the permissions of any new file, and errors do not name it.
        let mut builder = tempfile::Builder::new();
        let made =
            builder.prefix(PREFIX).suffix(SUFFIX).make_in(folder, |name| File::create_new(name))?;
        let (file, name) = made.into_parts();
        // Where there are no locks, nothing is cleared either.
        let _ = file.lock();
        Ok(Self { file, names: Some((name, path.into())), replaces: false })
    }

    pub fn commit(self) -> Result<()> {
        // Waiting for the disk is slow, and only a file that is replaced has anything to lose.
        if self.replaces {
            self.file.sync_data()?;
        }
        let Some((name, target)) = &self.names else { return Ok(()) };
        match fs::rename(name, target) {
            Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => {
                Ok(self.replace_while_read(name, target)?)
            }
            renamed => Ok(renamed?),
        }
    }

    /// Windows renames nothing over a file that is open. A scanner soon lets go; a viewer may not,
    /// and then the file can only be written in place.
    fn replace_while_read(&self, name: &Path, target: &Path) -> io::Result<()> {
        for _ in 0..RENAMING_TRIES {
            std::thread::sleep(RENAMING_PAUSE);
            if fs::rename(name, target).is_ok() {
                return Ok(());
            }
        }
        // Only the handle that holds the lock may read the draft.
        let (mut draft, mut file) = (&self.file, File::options().write(true).open(target)?);
        draft.rewind()?;
        let length = io::copy(&mut draft, &mut file)?;
        file.set_len(length)
    }
}

/// The path, then each place that it leads to. The last need not exist.
fn chain_of_links(path: &Path) -> Result<Vec<PathBuf>> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain: Vec<_> =
        std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS + 1).collect();
    ensure!(chain.len() <= MAX_LINKS, "its links go round in circles");
    Ok(chain)
}

/// Removes what killed runs have left in a folder, the first time that this one writes there.
fn clear_abandoned_drafts(folder: &Path) {
    static CLEARED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if CLEARED.lock().is_ok_and(|mut cleared| cleared.insert(folder.into())) {
        for entry in fs::read_dir(folder.join(".")).into_iter().flatten().flatten() {
            if is_abandoned(&entry).unwrap_or(false) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// A writer locks its draft before the first byte, and the lock dies with it.
fn is_abandoned(entry: &DirEntry) -> io::Result<bool> {
    let name = entry.file_name();
    if !name.to_str().is_some_and(|name| name.starts_with(PREFIX) && name.ends_with(SUFFIX)) {
        return Ok(false);
    }
    let found = entry.metadata()?;
    let was_locked =
        found.len() > 0 || found.modified()?.elapsed().is_ok_and(|age| age > LOCKING_TIME);
    Ok(found.is_file() && was_locked && File::open(entry.path())?.try_lock_shared().is_ok())
}
