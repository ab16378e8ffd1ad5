//! The command line. Each command is a file with its arguments and a `run`, and two lines here.

mod bench;
mod completions;
mod coverage;
mod dap;
mod explore;
mod flicker;
mod info;
#[cfg_attr(not(feature = "window"), path = "no_window.rs")]
mod play;
mod profile;
mod report;
mod roms;
mod run;
mod terminal;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};

use crate::files::interruption::{self, Interrupted};
use crate::script::shell;

/// The program is at fault: it crashed or flickered, or failed an expectation, a guard or a wait.
const FAILED: u8 = 1;
/// Bad usage, a bad file or a missing ROM.
const REFUSED: u8 = 2;

const EXAMPLES: &str = "\
Examples:
  beamstep game.tap                      Play it in a window
  beamstep game.tap --debug              Open it paused, in the debugger
  beamstep game.tap --record walk.play   Write what you do as a script
  beamstep run game.cdt --frames 200 --screenshot title.png
  beamstep test tests/ --junit junit.xml
  beamstep flicker game.tap -e 'press space' --report flicker.html

Exit status:
  0  All is well
  1  The program crashed or flickered, or failed an expectation, a guard or a wait
  2  Bad usage, a bad file or a missing ROM";

/// A cycle-accurate ZX Spectrum and Amstrad CPC emulator that tests games and says why they flicker
#[derive(Parser)]
#[command(name = "beamstep", version, args_conflicts_with_subcommands = true)]
#[command(after_help = shell::examples(EXAMPLES), max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Play,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Test(test::Test),
    Flicker(flicker::Flicker),
    Profile(profile::Profiling),
    Dap(dap::Dap),
    Explore(explore::Explore),
    Bench(bench::Bench),
    Info(info::Info),
    Roms(roms::Roms),
    Completions(completions::Completions),
    Man(completions::Man),
}

impl Command {
    /// Whether it has files to finish after Ctrl-C, and watches for that. The rest just die.
    fn ends_gracefully(&self) -> bool {
        matches!(
            self,
            Self::Run(_) | Self::Test(_) | Self::Flicker(_) | Self::Profile(_) | Self::Explore(_)
        )
    }

    fn run(self) -> Result<ExitCode> {
        match self {
            Self::Run(arguments) => run::run(arguments),
            Self::Test(arguments) => test::run(arguments),
            Self::Flicker(arguments) => flicker::run(arguments),
            Self::Profile(arguments) => profile::run(arguments),
            Self::Dap(arguments) => dap::run(arguments),
            Self::Explore(arguments) => explore::run(arguments),
            Self::Bench(arguments) => bench::run(arguments),
            Self::Info(arguments) => info::run(arguments),
            Self::Roms(arguments) => roms::run(arguments),
            Self::Completions(arguments) => completions::run(arguments),
            Self::Man(arguments) => completions::man(arguments),
        }
    }
}

/// Parses the name of a file to write. A slip such as `--report game.tap` must not destroy the game.
fn output_file(extensions: &'static [&str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let is_fit = path.extension().is_none_or(|found| {
            extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
        });
        ensure!(is_fit || !path.is_file(), "it exists, and is not a .{} file", extensions[0]);
        Ok(path)
    })
}

/// The whole command line's grammar.
pub fn command() -> clap::Command {
    Cli::command()
}

fn obey() -> Result<ExitCode> {
    let words = Vec::from_iter(std::env::args_os());
    let Cli { command, play } = Cli::try_parse_from(&words).unwrap_or_else(|error| {
        if error.use_stderr() {
            test::write_usage_error(&words, &error);
        }
        error.exit()
    });
    match command {
        Some(command) if command.ends_gracefully() => {
            interruption::catch();
            let status = command.run();
            if interruption::is_requested() {
                let why = status.as_ref().err().map(|error| format!("{error:#}"));
                terminal::tell("error", &why.unwrap_or(Interrupted.to_string()));
                interruption::obey();
            }
            status
        }
        Some(command) => command.run(),
        None => play::run(play),
    }
}

pub fn main() -> ExitCode {
    let ran =
        obey().or_else(|error| if roms::offer_to_fetch(&error)? { obey() } else { Err(error) });
    ran.unwrap_or_else(|error| {
        terminal::tell("error", &format!("{error:#}"));
        ExitCode::from(if crate::script::is_failure(&error) { FAILED } else { REFUSED })
    })
}
