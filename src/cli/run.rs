//! `beamstep run`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::terminal::Terminal;
use crate::script::{self, MOST_FRAMES, Script, Start, shell};

const EXAMPLES: &str = "\
Examples:
  beamstep run game.tap --frames 200 --screenshot title.png
  beamstep run game.dsk -e 'wait text \"PRESS FIRE\"' -e 'press joy.fire' -e 'print text'
  beamstep run game.sna --symbols game.sym -e 'wait pc main_loop' -e 'print byte(lives)'
  beamstep run walk.play -e 'print state'";

/// Run a program or a script with no window
///
/// It loads FILE, runs the -e lines, runs --frames, and then writes the files that are asked for.
/// An RZX recording plays to its end.
#[derive(clap::Args)]
#[command(after_help = format!("{}\n\n{}", shell::examples(EXAMPLES), script_reference()))]
pub struct Run {
    /// Frames to run after the file and the lines
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MOST_FRAMES))]
    frames: Option<u64>,
    /// Save the last whole frame
    #[arg(long, value_name = "F.png")]
    screenshot: Option<PathBuf>,
    /// Keep what the guest saved to tape
    #[arg(long, value_name = "FILE")]
    save_tape: Option<PathBuf>,
    /// Keep the disc as the guest left it
    #[arg(long, value_name = "F.dsk")]
    save_disc: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
}

fn script_reference() -> String {
    let usages: String =
        script::COMMANDS.iter().map(|command| format!("\n  {}", command.usage())).collect();
    format!("Script lines:{usages}")
}

pub fn run(arguments: Run) -> Result<ExitCode> {
    let Run { frames, screenshot, save_tape, save_disc, start } = arguments;
    let mut last_lines = Script::default();
    for (command, path) in
        [("screenshot", screenshot), ("save tape", save_tape), ("save disc", save_disc)]
    {
        last_lines
            .lines
            .extend(path.map(|path| script::Line::with_file(command, &path)).transpose()?);
    }

    let mut terminal = Terminal::new();
    let mut session = start.open(&mut terminal)?;
    let mut run = script::Run::new(&mut session, &mut terminal);
    match frames {
        Some(frames) => run.pass_frames(frames)?,
        None => run.finish_playback()?,
    }
    run.warn_of_small_machine();
    last_lines.lines.iter().try_for_each(|line| session.execute(line, &mut terminal))?;
    session.finish()?;
    terminal.close()?;
    Ok(ExitCode::SUCCESS)
}
