//! `beamstep profile`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};

use super::terminal::{Terminal, say, say_json};
use crate::debug::hint::did_you_mean;
use crate::debug::profile::{Baseline, Profile, Request, Routine};
use crate::files::{read_text, write_with_folders};
use crate::script::{MOST_FRAMES, Run, Start, shell};

const EXAMPLES: &str = "\
Examples:
  beamstep profile game.tap -e 'press space'
  beamstep profile game.tap -e 'press space' -e 'hold p' --report profile.html
  beamstep profile walk.play --loop main_loop --hot draw_sprite
  beamstep profile walk.play --compare before.json
  beamstep profile game.cdt -e 'wait pc main_loop' --folded | flamegraph.pl > game.svg";

/// Show where a game's time goes: by pass of its main loop, routine, line, task and scanline
#[derive(clap::Args)]
#[command(after_help = shell::examples(EXAMPLES))]
pub struct Profiling {
    /// Frames to profile, after the file and the lines
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..=MOST_FRAMES))]
    frames: u64,
    /// An instruction that runs once in each pass of the main loop [default: it is found]
    #[arg(long = "loop", visible_alias = "main-loop", value_name = "EXPR")]
    main_loop: Option<String>,
    /// List the hot lines of this routine alone
    #[arg(long, value_name = "ROUTINE", conflicts_with_all = ["json", "folded"])]
    hot: Option<String>,
    /// Say what has become slower since the run that printed this JSON
    #[arg(long, value_name = "F.json", conflicts_with = "folded")]
    compare: Option<PathBuf>,
    /// Print the profile as JSON
    #[arg(long)]
    json: bool,
    /// Print folded stacks, for flame-graph tools
    #[arg(long, conflicts_with = "json")]
    folded: bool,
    /// Write a page with a chart of the passes, each routine's scanlines and the cells redrawn
    #[arg(long, value_name = "F.html", value_parser = super::output_file(&["html", "htm"]))]
    report: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
}

pub fn run(arguments: Profiling) -> Result<ExitCode> {
    let Profiling { frames, main_loop, hot, compare, json, folded, report, start } = arguments;
    let read =
        |path: PathBuf| Baseline::parse(&read_text(&path)?).context(path.display().to_string());
    let baseline = compare.map(read).transpose()?;
    let mut terminal = Terminal::beside_data(json || folded);
    let mut session = start.open(&mut terminal)?;
    let place = |text: String| session.expr(&text)?.place(session.machine());
    let request = Request {
        frames,
        symbols: &session.symbols().clone(),
        main_loop: main_loop.map(place).transpose().context("`--loop`")?,
        baseline: baseline.as_ref(),
        command: &|moment| format!("{} --debug --at {moment}", start.command_line()),
    };
    let profile = Profile::run(&mut Run::new(&mut session, &mut terminal), &request)?;
    session.finish()?;
    terminal.close()?;
    ensure!(
        request.main_loop.is_none() || profile.main_loop.is_some(),
        "the PC did not get to `--loop` twice in the frames profiled\n\
         help: name an instruction of the main loop, and start the game with `-e` lines"
    );
    let hot = hot.map(|name| routine_named(&profile, &name)).transpose()?;

    match (json, folded) {
        (true, _) => say_json(&profile),
        (_, true) => say(&profile.folded()),
        _ => say(&profile.text(hot)),
    }?;
    if let Some(path) = report {
        let page = super::report::profile(&profile, session.machine(), &start);
        write_with_folders(&path, page.as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// As with symbols, the letter case and C's underscore may be left to us.
fn routine_named<'a>(profile: &'a Profile, name: &str) -> Result<&'a Routine> {
    let loosely = |name: &str| name.trim_start_matches('_').to_lowercase();
    let alike = profile.routines.iter().filter(|routine| loosely(&routine.name) == loosely(name));
    alike.min_by_key(|routine| routine.name != name).ok_or_else(|| {
        let hint = did_you_mean(name, profile.routines.iter().map(|routine| &*routine.name));
        let hint = hint.unwrap_or("name it as the profile's table does".into());
        anyhow!("`--hot`: no routine `{name}` ran in the frames profiled\nhelp: {hint}")
    })
}
