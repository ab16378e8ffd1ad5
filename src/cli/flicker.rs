//! `beamstep flicker`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use super::terminal::{Terminal, say, say_json};
use crate::common::Place;
use crate::debug::beam::{Analysis, Cures, Kind, Report};
use crate::debug::symbols::Names;
use crate::files::write_with_folders;
use crate::script::{MOST_FRAMES, Run, Start, shell};

const EXAMPLES: &str = "\
Examples:
  beamstep flicker game.tap -e 'press space'
  beamstep flicker game.tap -e 'press space' -e 'hold p' --frames 1000 --report flicker.html
  beamstep flicker game.cdt -e 'wait pc main_loop' --sync main_loop --json

The exit status is 1 if there is flicker, or if nothing was drawn. Tearing and blinking are
reported, and leave it at 0.";

/// Say whether a game flickers, which routine is late, and what patch cures it
#[derive(clap::Args)]
#[command(after_help = shell::examples(EXAMPLES))]
pub struct Flicker {
    /// Frames to analyse, after the file and the lines
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..=MOST_FRAMES))]
    frames: u64,
    /// The address at which the picture is finished, if the program's waits do not show it
    #[arg(long, value_name = "EXPR")]
    sync: Option<String>,
    /// Give the findings alone, and do not spend time on trying patches
    #[arg(long)]
    no_cure: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Write a page with the wrong pixels and the race against the beam
    #[arg(long, value_name = "F.html", value_parser = super::output_file(&["html", "htm"]))]
    report: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
}

pub fn run(
    Flicker { frames, sync, no_cure, json, report: page, start }: Flicker,
) -> Result<ExitCode> {
    let mut terminal = Terminal::beside_data(json);
    let mut session = start.open(&mut terminal)?;
    let place = |text: String| session.expr(&text)?.place(session.machine());
    let sync = sync.map(place).transpose().context("`--sync`")?;
    let analysis = Analysis::run(&mut Run::new(&mut session, &mut terminal), frames, sync)?;
    session.finish()?;
    terminal.close()?;
    if let Some(Place { address, .. }) = sync.filter(|_| !analysis.has_idled) {
        anyhow::bail!(
            "the PC never got to `--sync` (${address:04X}) in the frames analysed\n\
             help: name an instruction of the main loop, and start the game with `-e` lines"
        );
    }

    let (names, cures) = (
        Names::new(session.symbols(), session.machine()),
        if no_cure { None } else { Cures::find(&analysis) },
    );
    let replay = |frames| {
        let mut start = start.clone();
        start.lines.push(format!("wait {frames}"));
        start.command_line() + " --debug"
    };
    let report =
        Report { analysis: &analysis, names: &names, cures: cures.as_ref(), replay: &replay };
    if json { say_json(&report.json()) } else { say(&report.text(None)) }?;
    if let Some(path) = page {
        write_with_folders(&path, super::report::flicker(&report, &start).as_bytes())?;
    }
    let fails = analysis.findings.verdict() == Some(Kind::Flicker) || report.verdict().is_none();
    Ok(if fails { ExitCode::from(super::FAILED) } else { ExitCode::SUCCESS })
}
