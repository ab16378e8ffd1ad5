//! `beamstep completions` and `beamstep man`, both generated from `--help`.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap_complete::Shell;

use super::command;
use super::terminal::output;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  beamstep completions bash > ~/.local/share/bash-completion/completions/beamstep
  beamstep completions fish > ~/.config/fish/completions/beamstep.fish")]
pub struct Completions {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(Completions { shell }: Completions) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command(), "beamstep", &mut script);
    output(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  beamstep man | man -l -
  beamstep man ~/.local/share/man/man1")]
pub struct Man {
    /// Where to write beamstep.1, beamstep-run.1 and the rest
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn man(Man { folder }: Man) -> Result<ExitCode> {
    if let Some(folder) = folder {
        let written =
            fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command(), &folder));
        written.with_context(|| format!("cannot write to {}", folder.display()))?;
    } else {
        let mut page = Vec::new();
        clap_mangen::Man::new(command()).render(&mut page)?;
        output(&page)?;
    }
    Ok(ExitCode::SUCCESS)
}
