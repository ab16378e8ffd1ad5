//! `beamstep explore`.

use std::io::{self, IsTerminal};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::builder::Resettable;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::terminal::{Terminal, say, say_json};
use crate::debug::coverage::Report;
use crate::debug::figures::{counted, grouped};
use crate::explore::{self, Aims, Exploration, Finding, Kind, Settings};
use crate::files::{OutFolder, write_with_folders};
use crate::script::{Session, Start, chord, shell};

const EXAMPLES: &str = "\
Examples:
  beamstep explore game.tap -e 'never write code' --report explore.html
  beamstep explore start.play --keys 'o p space' --track 'byte(room)' --track 'word(position)' \\
      --avoid 'byte(lives) < 3' --until 'byte(room) == 1'";

/// Play a game by itself, and write a script for each crash, breach or goal that it finds
///
/// It starts where FILE and the -e lines leave the machine, with their guards in force.
#[derive(clap::Args)]
#[command(after_help = shell::examples(EXAMPLES))]
#[command(mut_arg("out", |out| out.help("The folder for the findings' scripts [default: beamstep-out]").requires(Resettable::<clap::Id>::Reset)))]
pub struct Explore {
    /// The keys to play with, alone and in pairs [default: the joystick and the usual game keys]
    #[arg(long, value_name = "K K ...")]
    keys: Option<String>,
    /// A state is new if these values are, taken together; earlier ones matter more
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    track: Vec<String>,
    /// Drop the states in which this holds, such as a lost life
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    avoid: Option<String>,
    /// The goal: reaching it ends the search, and not reaching it is a failure
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    until: Option<String>,
    /// Look for the play that makes this largest
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    maximize: Option<String>,
    /// How many frames to search, over all jobs
    #[arg(long, value_name = "N", default_value_t = 500_000, value_parser = clap::value_parser!(u64).range(1..))]
    frames: u64,
    /// Another seed gives another search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads to use, which changes no finding [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Write a page with the findings, the places reached and the growth over time
    #[arg(long, value_name = "F.html", value_parser = super::output_file(&["html", "htm"]))]
    report: Option<PathBuf>,
    /// Write which lines and functions it ran, as an LCOV file
    #[arg(long, value_name = "FILE", value_parser = super::output_file(&["info", "lcov"]))]
    coverage: Option<PathBuf>,
    #[command(flatten)]
    start: Start,
}

impl Explore {
    fn settings(&self, session: &Session) -> Result<Settings> {
        let parse = |option: &str, text: &String| {
            session.expr(text).with_context(|| format!("`--{option}`"))
        };
        let one = |option, text: &Option<String>| {
            text.as_ref().map(|text| parse(option, text)).transpose()
        };
        let names = self
            .keys
            .iter()
            .flat_map(|keys| keys.split([' ', ',']))
            .filter(|name| !name.is_empty());
        let keys = names.map(|name| chord(session.machine().spec().keyboard, name));
        let keys: Vec<_> = keys.collect::<Result<_>>().context("`--keys`")?;
        ensure!(self.keys.is_none() || !keys.is_empty(), "`--keys` names no key");
        let aims = Aims {
            track: self.track.iter().map(|text| parse("track", text)).collect::<Result<_>>()?,
            avoid: one("avoid", &self.avoid)?,
            until: one("until", &self.until)?,
            maximize: one("maximize", &self.maximize)?,
        };
        Ok(Settings { aims, keys, frames: self.frames, seed: self.seed })
    }
}

pub fn run(arguments: Explore) -> Result<ExitCode> {
    let jobs = arguments.jobs.map_or(0, |jobs| usize::from(jobs.get()).min(explore::MOST_JOBS));
    rayon::ThreadPoolBuilder::new().num_threads(jobs).build_global()?;
    let (start, mut terminal) = (&arguments.start, Terminal::new());
    ensure!(
        start.file.is_some() || !start.lines.is_empty(),
        "there is nothing to explore\nhelp: name a game, or a script that starts one"
    );
    let mut session = start.session()?;
    if arguments.coverage.is_some() || arguments.report.is_some() {
        session.cover();
    }
    start.run(&mut session, &mut terminal)?;
    session.finish()?;
    terminal.close()?;
    let (settings, out) = (arguments.settings(&session)?, OutFolder::new(start.out.clone()));
    let opening = start.opening_lines(&session, &out.path().join("finding.play"))?;

    let (bar, started) = (progress_bar(settings.frames), Instant::now());
    let exploration = explore::explore(&session, &settings, |growth, faults| {
        bar.set_position(growth.frames);
        bar.set_message(format!(
            "{}, {}",
            counted(growth.states, "state"),
            counted(faults as u64, "fault")
        ));
    })?;
    drop(bar);
    let seconds = started.elapsed().as_secs_f64();
    let scripts = write_scripts(&exploration.findings, &opening, settings.seed, &out)?;

    let has = |kind| exploration.findings.iter().any(|finding| finding.kind == kind);
    let missed = settings.aims.until.as_ref().filter(|_| !has(Kind::Goal));
    let missed = missed.map(|goal| format!("`{goal}` never came true"));
    match arguments.json {
        true => say_json(&to_json(&exploration, &scripts, settings.seed, seconds)),
        false => say(&to_text(&exploration, &scripts, missed.as_deref(), seconds)),
    }?;
    if let (Some(path), Some(coverage)) = (&arguments.coverage, &exploration.coverage) {
        super::coverage::save(path, coverage)?;
    }
    if let Some(path) = &arguments.report {
        let page =
            super::report::explore(&exploration, &scripts, &settings, session.machine(), start);
        write_with_folders(path, page.as_bytes())?;
    }
    let has_failed = has(Kind::Crash) || has(Kind::Guard) || missed.is_some();
    Ok(if has_failed { ExitCode::from(super::FAILED) } else { ExitCode::SUCCESS })
}

fn progress_bar(frames: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{bar:30} {human_pos} frames, {msg}").expect("it is sound");
    let bar =
        if io::stderr().is_terminal() { ProgressBar::new(frames) } else { ProgressBar::hidden() };
    bar.with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The seed is in each name, so that the runs of a CI matrix can be gathered in one folder.
fn write_scripts(
    findings: &[Finding],
    opening: &[String],
    seed: u64,
    out: &OutFolder,
) -> Result<Vec<PathBuf>> {
    let kinds = findings.chunk_by(|one, other| one.kind == other.kind);
    let write = |(number, finding): (u32, &Finding)| {
        let about =
            [&finding.summary].into_iter().chain(&finding.details).map(|line| format!("# {line}"));
        let lines = about.chain(opening.iter().chain(&finding.lines).cloned());
        let name = format!("{}-{seed}-{number}.play", finding.kind.name());
        out.write(&name, lines.map(|line| line + "\n").collect::<String>().as_bytes())
    };
    kinds.flat_map(|kind| (1..).zip(kind)).map(write).collect()
}

fn to_text(
    exploration: &Exploration,
    scripts: &[PathBuf],
    missed: Option<&str>,
    seconds: f64,
) -> String {
    let mut lines = Vec::new();
    for (finding, script) in exploration.findings.iter().zip(scripts) {
        lines.push(format!("{}: {}", finding.kind.name(), finding.summary));
        lines.extend(finding.details.iter().map(|line| format!("  {line}")));
        lines.push(format!("  {}\n", finding.command(script)));
    }
    let end = exploration.end();
    lines.push(format!(
        "{} in {seconds:.1} s: {}, {}, {} instructions run",
        counted(end.frames, "frame"),
        counted(end.states, "state"),
        counted(exploration.sights.len() as u64, "place"),
        grouped(end.instructions as u64),
    ));
    if let Some([source_lines, routines, _]) = exploration.coverage.as_ref().map(Report::total)
        && source_lines.found > 0
    {
        lines.push(format!("reached: lines {source_lines}, routines {routines}"));
    }
    lines.extend(missed.map(String::from));
    lines.join("\n")
}

fn to_json(
    exploration: &Exploration,
    scripts: &[PathBuf],
    seed: u64,
    seconds: f64,
) -> serde_json::Value {
    let finding = |(finding, script): (&Finding, &PathBuf)| {
        json!({
            "kind": finding.kind,
            "script": script.to_string_lossy(),
            "summary": finding.summary,
            "details": finding.details,
            "frames": finding.frames,
            "command": finding.command(script),
        })
    };
    let routine = |(name, file, line)| json!({ "name": name, "file": file, "line": line });
    let unreached =
        exploration.coverage.as_ref().map(|it| it.unreached().map(routine).collect::<Vec<_>>());
    let end = exploration.end();
    json!({
        "seed": seed,
        "frames": end.frames,
        "seconds": seconds,
        "states": end.states,
        "places": exploration.sights.len(),
        "instructions": end.instructions,
        "unreached": unreached,
        "findings": exploration.findings.iter().zip(scripts).map(finding).collect::<Vec<_>>(),
    })
}
