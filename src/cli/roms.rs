//! `beamstep roms`, and the offer to fetch firmware that a command turns out to need.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueHint;

use super::terminal::{say, tell};
use crate::script::cause_of;
use crate::setup::roms::{Image, MissingFirmware, Status, Store};

const ACKNOWLEDGEMENT: &str = "Amstrad have kindly given their permission for the redistribution \
                               of their copyrighted material\nbut retain that copyright.";

/// List, fetch, add or export firmware
///
/// The Spectrum's ROMs are built in. The CPC's are kept in your data folder, or in the folder that
/// BEAMSTEP_ROMS names.
#[derive(clap::Args)]
#[command(after_help = ACKNOWLEDGEMENT)]
pub struct Roms {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show which images are there, and where
    List,
    /// Download the missing images through pip
    Fetch,
    /// Take images, whole or in 16K halves, from your own files
    Add {
        /// A file, a folder or a zip
        #[arg(value_hint = ValueHint::AnyPath)]
        path: PathBuf,
    },
    /// Write the images out under the names that Fuse and MAME look for
    Export {
        /// Fuse's working folder, and MAME's ROM path
        #[arg(value_hint = ValueHint::DirPath)]
        dir: PathBuf,
    },
}

pub fn run(arguments: Roms) -> Result<ExitCode> {
    let store = Store::of_user()?;
    match arguments.action {
        Action::List => list(&store, Image::all())?,
        Action::Fetch => match &fetch(&store)?[..] {
            [] => say(&format!("every image is already in {}", store.folder().display()))?,
            fetched => list(&store, fetched.iter().copied())?,
        },
        Action::Add { path } => {
            let found = store.add(&path)?;
            list(&store, found.images.iter().map(|&(image, _)| image))?;
            for image in found.halves {
                tell("note", &format!("only one half of {} is there", image.name));
            }
        }
        Action::Export { dir } => {
            for image in store.export(&dir)? {
                let [fuse, mame] = [image.name, image.mame_path].map(|name| dir.join(name));
                say(&format!("{}\n{}", fuse.display(), mame.display()))?;
            }
        }
    }
    let lacking: Vec<_> = store.lacking()?.iter().map(|image| image.name).collect();
    if !lacking.is_empty() {
        tell("note", &format!("`beamstep roms fetch` downloads {}", lacking.join(", ")));
    }
    Ok(ExitCode::SUCCESS)
}

/// If `error` is for want of firmware and a person is there to ask, offers to fetch it. Tells
/// whether it has been fetched, so that the command can be tried again.
pub fn offer_to_fetch(error: &anyhow::Error) -> Result<bool> {
    let can_ask = io::stdin().is_terminal() && io::stderr().is_terminal();
    if !can_ask || !cause_of(error).is::<MissingFirmware>() {
        return Ok(false);
    }
    let question = "The CPC's firmware is not installed. Download it now with pip (9 MB)? [y/N] ";
    io::stderr().write_all(question.as_bytes())?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    let agreed = matches!(&*answer.trim().to_lowercase(), "y" | "yes");
    if agreed {
        fetch(&Store::of_user()?)?;
    }
    Ok(agreed)
}

fn fetch(store: &Store) -> Result<Vec<Image>> {
    if let Some(requirement) = store.lacking()?.iter().find_map(Image::pip_requirement) {
        tell("note", &format!("downloading {requirement} with pip\n{ACKNOWLEDGEMENT}"));
    }
    store.fetch()
}

fn list(store: &Store, mut images: impl Iterator<Item = Image>) -> Result<()> {
    images.try_for_each(|image| {
        let path = store.path(image);
        let place = match store.status(image)? {
            Status::BuiltIn => "built in".into(),
            Status::Stored => path.display().to_string(),
            Status::Damaged => format!("damaged: {}", path.display()),
            Status::Missing => format!("missing from {}", store.folder().display()),
        };
        say(&format!("{:<12} {:<25} {}K  {place}", image.name, image.title, image.size / 1024))
    })
}
