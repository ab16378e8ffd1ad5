//! Bringing firmware into the store, from the user's files or through pip, and writing it out.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::python;
use super::search::{Found, search};
use super::{Image, Status, Store, built_in};
use crate::files::write_with_folders;

/// Only a wheel is taken, since pip would run a source package's code to learn its version. The
/// folder is named, since pip's settings may name another.
const PIP_DOWNLOAD: [&str; 8] = [
    "-m",
    "pip",
    "download",
    "--no-deps",
    "--only-binary=:all:",
    "--dest=.",
    "--no-input",
    "--disable-pip-version-check",
];

const WITHOUT_PIP: &str = "`beamstep roms add PATH` takes the images from files of your own";

impl Store {
    /// The images that are missing or damaged.
    pub fn lacking(&self) -> Result<Vec<Image>> {
        let mut lacking = Vec::new();
        for image in Image::all() {
            if matches!(self.status(image)?, Status::Missing | Status::Damaged) {
                lacking.push(image);
            }
        }
        Ok(lacking)
    }

    /// Stores the firmware in a file, folder or zip, and tells what was there.
    pub fn add(&self, path: &Path) -> Result<Found> {
        let (found, place) = (search(path)?, path.display());
        match (&found.images[..], &found.halves[..]) {
            ([], []) => bail!(
                "{place}: no known firmware is here\n\
                 help: images are known by their SHA-256; use `--rom FILE` to run any other ROM"
            ),
            ([], [image, ..]) => bail!(
                "{place}: only one 16K half of the {} firmware is here\n\
                 help: put both halves in a folder, and add the folder",
                image.title
            ),
            _ => self.keep(&found).map(|()| found),
        }
    }

    /// Downloads and stores the images that are lacking, and returns them.
    pub fn fetch(&self) -> Result<Vec<Image>> {
        if self.lacking()?.is_empty() { Ok(Vec::new()) } else { self.fetch_with(&python::find()) }
    }

    pub fn fetch_with(&self, python: &OsStr) -> Result<Vec<Image>> {
        let lacking = self.lacking()?;
        let requirements: BTreeSet<_> = lacking.iter().filter_map(Image::pip_requirement).collect();
        for requirement in requirements {
            let folder = tempfile::tempdir().context("cannot make a folder to download to")?;
            download(python, requirement, folder.path())?;
            self.keep(&search(folder.path())?)?;
        }
        if let Some(image) = self.lacking()?.first() {
            bail!(
                "the download ({}) has no file with the SHA-256 of the {} firmware\n\
                 help: {WITHOUT_PIP}",
                image.origin,
                image.title
            );
        }
        Ok(lacking)
    }

    /// Writes each image that is at hand under Fuse's name and under MAME's, and returns them.
    pub fn export(&self, folder: &Path) -> Result<Vec<Image>> {
        let lacking = self.lacking()?;
        let images: Vec<_> = Image::all().filter(|image| !lacking.contains(image)).collect();
        let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
        for image in &images {
            let bytes = self.read(*image)?;
            for path in [image.name, image.mame_path].map(|name| folder.join(name)) {
                ensure!(
                    fs::read(&path).ok().is_none_or(|there| there == bytes),
                    "{} exists, and is not the {} firmware\nhelp: move it, or name another folder",
                    path.display(),
                    image.title
                );
                files.push((path, bytes.clone()));
            }
        }
        files.iter().try_for_each(|(path, bytes)| write_with_folders(path, bytes))?;
        Ok(images)
    }

    fn keep(&self, found: &Found) -> Result<()> {
        let mut images = found.images.iter().filter(|(image, _)| built_in(*image).is_none());
        images.try_for_each(|(image, bytes)| write_with_folders(&self.path(*image), bytes))
    }
}

fn download(python: &OsStr, requirement: &str, folder: &Path) -> Result<()> {
    // `python -m` looks for modules in the working folder, so that must not be the user's.
    let mut pip = Command::new(python);
    pip.args(PIP_DOWNLOAD).arg(requirement).current_dir(folder).stdin(Stdio::null());
    let output = match pip.output() {
        Ok(output) => output,
        Err(error) => bail!(
            "cannot run {}: {error}\nhelp: install Python 3 and pip; or {WITHOUT_PIP}",
            python.display()
        ),
    };
    ensure!(
        output.status.success(),
        "pip could not download {requirement}:\n{}\nhelp: {WITHOUT_PIP}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}
