//! Reading within limits, and writing all or nothing.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

use super::printable;

const MEGABYTE: u64 = 1 << 20;
/// The most that a file may hold, once unpacked.
pub const MAX_FILE_BYTES: u64 = 64 * MEGABYTE;
pub const MAX_WAV_BYTES: u64 = 512 * MEGABYTE;
/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// A path as messages show it.
pub fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// A whole file of at most 64 MB. Errors name it.
pub fn read_limited(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (file, length) = open_file(path)?;
        read_at_most(file, length, MAX_FILE_BYTES)
    };
    read().with_context(|| shown(path))
}

/// The file, and its length if it has one.
pub fn open_file(path: &Path) -> Result<(File, u64)> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    let file = File::open(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("there is no such file"),
        _ => error.into(),
    })?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// Everything in `source`, which claims to be `expected` bytes long, or 0 if it cannot say.
pub fn read_at_most(source: impl Read, expected: u64, limit: u64) -> Result<Vec<u8>> {
    let too_large = || anyhow!("it is larger than the limit of {} MB", limit / MEGABYTE);
    ensure!(expected <= limit, too_large());
    let mut bytes = Vec::with_capacity(expected as usize);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    Ok(bytes)
}

/// Unpacks a zlib stream that should hold no more than `limit` bytes.
pub fn inflate(packed: &[u8], limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut stream = flate2::read::ZlibDecoder::new(packed).take(limit + 1);
    stream.read_to_end(&mut bytes).context("its compressed data is damaged")?;
    ensure!(bytes.len() as u64 <= limit, "it unpacks to more than the limit of {limit} bytes");
    Ok(bytes)
}

/// Replaces the file, or leaves it as it was. A link is followed, and a device or pipe is written to.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let mut draft = Draft::create(path)?;
        draft.file.write_all(bytes)?;
        draft.commit()
    };
    write().with_context(|| cannot_write(path))
}

/// As [`write_atomically`], after making any folders that the path needs.
pub fn write_with_folders(path: &Path, bytes: &[u8]) -> Result<()> {
    make_folders_for(path).with_context(|| cannot_write(path))?;
    write_atomically(path, bytes)
}

pub fn make_folders_for(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", shown(path))
}

/// A file that is being written, and takes its name only when it is whole. Errors do not name it.
pub struct Draft {
    pub file: File,
    /// Its name for now, and the one to come. None for a device or a pipe.
    names: Option<(TempPath, PathBuf)>,
    replaces: bool,
}

impl Draft {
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

        let target = &links[links.len() - 1];
        let folder = target.parent().unwrap_or(Path::new(""));
        ensure!(folder.join(".").is_dir(), "there is no folder {}", shown(folder));
        // Made by `File`, it has the permissions of any new file, and errors do not name it.
        let mut builder = tempfile::Builder::new();
        let made = builder.prefix(".beamstep-").make_in(folder, |name| File::create_new(name))?;
        let (file, name) = made.into_parts();
        if let Some(old) = &old {
            // Some file systems have no permissions to keep.
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, names: Some((name, target.clone())), replaces: old.is_some() })
    }

    pub fn commit(self) -> Result<()> {
        // Waiting for the disk is slow, and only a file that is replaced has anything to lose.
        if self.replaces {
            self.file.sync_data()?;
        }
        Ok(self
            .names
            .map_or(Ok(()), |(name, target)| name.persist(target).map_err(io::Error::from))?)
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
