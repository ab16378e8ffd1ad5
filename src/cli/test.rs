//! `beamstep test`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::terminal::{output, say, tell};
use super::{FAILED, REFUSED, coverage};
use crate::files::OutFolder;
use crate::script::runner::{
    Outcome, Selection, Settings, Shard, Suite, discover, github, junit, page,
};
use crate::script::{SharedCoverage, Target, shell};
use crate::setup::Options;

const EXAMPLES: &str = "\
Examples:
  beamstep test                          Run every .play file below this folder
  beamstep test tests --filter walk      Only those with `walk` in their names
  beamstep test tests --update           Write the expected pictures
  beamstep test --on zx48 --on 'zx128 --timing late'
  beamstep test --coverage lcov.info
  beamstep test --junit junit.xml --shard 2/4";

/// Run every .play script under some paths, as tests
#[derive(clap::Args)]
#[command(after_help = shell::examples(EXAMPLES))]
pub struct Test {
    /// Scripts, or folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose paths hold this text, or any of these texts
    #[arg(short, long = "filter", value_name = "TEXT")]
    filters: Vec<String>,
    /// Run each test on this machine, whatever its `machine` lines say; any number of times
    #[arg(long, value_name = "MACHINE [OPTIONS]")]
    on: Vec<String>,
    /// Write the expected pictures that are missing or different
    #[arg(long)]
    update: bool,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = super::output_file(&["xml"]))]
    junit: Option<PathBuf>,
    /// Write which source lines, functions and branches ran, as LCOV, and print a summary
    #[arg(long, value_name = "FILE", value_parser = super::output_file(&["info", "lcov"]))]
    coverage: Option<PathBuf>,
    /// How many tests to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// Run the Ith of N equal shares of the tests, counting from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Where the pictures of failures and their report page go [default: beamstep-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Name the tests without running them
    #[arg(long)]
    list: bool,
    #[command(flatten)]
    options: Options,
}

pub fn run(arguments: Test) -> Result<ExitCode> {
    let Some(junit) = arguments.junit.as_ref().filter(|_| !arguments.list) else {
        return run_tests(&arguments);
    };
    if junit.is_file() {
        junit::write_error(junit, "the run did not finish")?;
    }
    // The error in hand says more than one from writing it down would.
    run_tests(&arguments)
        .inspect_err(|error| drop(junit::write_error(junit, &format!("{error:#}"))))
}

/// After a command line that could not be parsed, replaces any results that it names.
pub fn write_usage_error(words: &[OsString], error: &clap::Error) {
    let named = words.array_windows().filter_map(|[before, word]| match before == "--junit" {
        true => Some(PathBuf::from(word)),
        false => word.to_str()?.strip_prefix("--junit=").map(PathBuf::from),
    });
    for path in named.filter(|path| junit::is_results(path)) {
        drop(junit::write_error(&path, &error.to_string()));
    }
}

impl Test {
    /// One for each machine. The first of several keeps the expected pictures that they share.
    fn settings(&self, coverage: &SharedCoverage) -> Result<Vec<Settings>> {
        let settings = |place: usize| {
            let on = self.on.get(place);
            let target = |on: &String| on.parse::<Target>().with_context(|| format!("`--on {on}`"));
            Ok(Settings {
                options: self.options.clone(),
                on: on.map(target).transpose()?,
                update: self.update,
                keeps_pictures_apart: place > 0 || self.on.len() == 1,
                out: OutFolder::new(self.out.clone()),
                coverage: self.coverage.is_some().then(|| coverage.clone()),
            })
        };
        (0..self.on.len().max(1)).map(settings).collect()
    }
}

fn run_tests(arguments: &Test) -> Result<ExitCode> {
    let (started, covered) = (Instant::now(), SharedCoverage::default());
    let settings = arguments.settings(&covered)?;
    let Selection { tests, left_out } =
        discover(&arguments.paths, &arguments.filters, arguments.shard)?;
    if arguments.list {
        for Settings { on, .. } in &settings {
            tests.iter().try_for_each(|test| say(&test.on(on.as_ref()).name))?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let (count, left_out) = (tests.len() * settings.len(), left_out * settings.len());
    let jobs = arguments.jobs.map_or(0, |jobs| usize::from(jobs.get()).min(count.max(1)));
    rayon::ThreadPoolBuilder::new().num_threads(jobs).build_global()?;
    let suites = settings.into_iter().map(|settings| Suite::read(&tests, settings));
    let suites = suites.collect::<Result<Vec<_>>>()?;
    let mut told = BTreeSet::new();
    let mistakes = suites.iter().flat_map(Suite::mistakes).map(|mistake| format!("{mistake:#}"));
    mistakes.filter(|mistake| told.insert(mistake.clone())).for_each(|it| tell("error", &it));

    say(&format!("running {count} {}", if count == 1 { "test" } else { "tests" }))?;
    let outcomes = run_in_order(&suites, count)?;
    let duration = started.elapsed();
    let problems: Vec<_> = outcomes
        .iter()
        .filter_map(|outcome| Some((&outcome.test, outcome.problem.as_ref()?)))
        .collect();
    let (stopped, problems): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|(_, problem)| problem.is_interrupted);
    if !problems.is_empty() {
        say("\nfailures:")?;
    }
    for (test, problem) in &problems {
        say(&format!("\n---- {} ----\n{problem}", test.name))?;
        if github::is_running() {
            output(format!("{}\n", github::annotation(test, problem)).as_bytes())?;
        }
    }
    let (failed, seconds) = (problems.len(), duration.as_secs_f64());
    let not_run =
        if stopped.is_empty() { String::new() } else { format!("{} interrupted; ", stopped.len()) };
    let summary = format!(
        "\ntest result: {}. {} passed; {failed} failed; {not_run}{left_out} filtered out; finished in {seconds:.2}s\n",
        verdict(failed + stopped.len() == 0),
        count - failed - stopped.len()
    );
    output(summary.as_bytes())?;

    arguments.junit.as_ref().map(|path| junit::write(path, &outcomes, duration)).transpose()?;
    if let Some(path) = &arguments.coverage {
        let covered = std::mem::take(&mut *covered.lock().expect("no test panics"));
        coverage::write(path, &covered.into_report())?;
    }
    if let Some(page) = page::write(&OutFolder::new(arguments.out.clone()), &outcomes)? {
        tell("note", &format!("{} shows the failures with their pictures", page.display()));
    }
    let status =
        problems.iter().map(|(_, problem)| if problem.is_failure { FAILED } else { REFUSED });
    Ok(status.max().map_or(ExitCode::SUCCESS, ExitCode::from))
}

/// Prints each outcome as soon as those before it are known, so that the log is the same each time.
fn run_in_order(suites: &[Suite], count: usize) -> Result<Vec<Outcome>> {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} tests, {eta} to go")?;
    let progress =
        ProgressBar::new(count as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    progress.tick();
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        // One machine after another, since a test writes the same files on each.
        scope.spawn(move || {
            for (turn, suite) in suites.iter().enumerate() {
                let first = turn * suite.test_count();
                suite.run(&|place, outcome| drop(sender.send((first + place, outcome))));
            }
        });
        let (mut outcomes, mut early) = (Vec::new(), BTreeMap::new());
        for (place, outcome) in receiver {
            progress.inc(1);
            early.insert(place, outcome);
            while let Some(outcome) = early.remove(&outcomes.len()) {
                progress.suspend(|| print_outcome(&outcome))?;
                outcomes.push(outcome);
            }
        }
        Ok(outcomes)
    })
}

fn print_outcome(Outcome { test, transcript, problem, .. }: &Outcome) -> Result<()> {
    if problem.as_ref().is_some_and(|problem| problem.is_interrupted) {
        return Ok(());
    }
    let name = github::defused(&test.name);
    output(format!("test {name} ... {}\n", verdict(problem.is_none())).as_bytes())?;
    transcript.notes.iter().for_each(|note| tell("note", &format!("{}: {note}", test.name)));
    transcript.printed.iter().try_for_each(|line| say(line))
}

fn verdict(has_passed: bool) -> String {
    let (word, colour) =
        if has_passed { ("ok", AnsiColor::Green) } else { ("FAILED", AnsiColor::Red) };
    let is_coloured = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let style = if is_coloured { colour.on_default() } else { Style::new() };
    format!("{style}{word}{style:#}")
}
