//! Runs tests as a tree: lines that several start with run once, and the session is copied where
//! they part.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::clashes;
use super::discovery::Test;
use super::evidence::{self, Problem, Scene};
use super::settings::Settings;
use crate::script::args::Use;
use crate::script::check::{Checker, Footprint};
use crate::script::commands::Purpose;
use crate::script::covering::Covering;
use crate::script::cursor::{Cursor, Step};
use crate::script::pictures::Updates;
use crate::script::source::ScriptReader;
use crate::script::{Line, Script, Session, Transcript};

#[derive(Debug)]
pub struct Outcome {
    pub test: Test,
    /// Lines that it shares with other tests count in full.
    pub duration: Duration,
    pub transcript: Transcript,
    pub problem: Option<Problem>,
}

/// Tests that have been read and checked.
pub struct Suite {
    settings: Settings,
    start: Session,
    tests: Vec<(Test, Result<(Script, Footprint)>)>,
}

/// A test with its place in the suite, and how far it has got.
struct Member<'a> {
    place: usize,
    test: &'a Test,
    writes: bool,
    cursor: Cursor<'a>,
}

/// Tests that do the same next.
struct Part<'a> {
    step: Step<'a>,
    members: Vec<Member<'a>>,
}

/// What a group of tests has done so far.
#[derive(Clone)]
struct Progress {
    session: Session,
    transcript: Transcript,
    duration: Duration,
    /// False while its lines have only set things up.
    has_tested: bool,
    /// Whether no time has passed since a guard was set.
    has_idle_guard: bool,
}

type Report<'a> = &'a (dyn Fn(usize, Outcome) + Sync);

impl Suite {
    pub fn read(tests: &[Test], settings: Settings) -> Result<Self> {
        let mut start = settings.start().session()?;
        // Each test has a command of its own.
        start.command_line = None;
        let updates = || Arc::new(Updates::new(settings.keeps_pictures_apart));
        start.updates = settings.update.then(updates);
        start.covering = settings.coverage.clone().map(Covering::new);
        let (reader, checker) =
            (ScriptReader::new(Some(settings.out.path())), Checker::new(&start));
        let read = |test: &Test| {
            let test = test.on(settings.on.as_ref());
            evidence::remove_pictures(&test, &settings);
            let script = reader.read(&test.path);
            let checked = script.and_then(|it| checker.check(&[&it]).map(|files| (it, files)));
            (test, checked)
        };
        let mut tests: Vec<_> = tests.par_iter().map(read).collect();
        let footprints = tests.iter().map(|(test, checked)| {
            (test.name.as_str(), checked.as_ref().ok().map(|(_, footprint)| footprint))
        });
        let clashes = clashes::find(&footprints.collect::<Vec<_>>());
        for ((_, checked), clash) in tests.iter_mut().zip(clashes) {
            if let Some(clash) = clash {
                *checked = Err(clash);
            }
        }
        Ok(Self { settings, start, tests })
    }

    pub fn test_count(&self) -> usize {
        self.tests.len()
    }

    /// What is wrong with the scripts that cannot be run.
    pub fn mistakes(&self) -> impl Iterator<Item = &anyhow::Error> {
        self.tests.iter().filter_map(|(_, checked)| checked.as_ref().err())
    }

    /// Gives each test's place and outcome to `report`, as it ends and on any thread.
    pub fn run(&self, report: Report) {
        let (session, transcript) = (self.start.clone(), Transcript::default());
        let start = Progress {
            session,
            transcript,
            duration: Duration::ZERO,
            has_tested: false,
            has_idle_guard: false,
        };
        let mut group = Vec::new();
        for (place, (test, checked)) in self.tests.iter().enumerate() {
            match checked {
                Ok((script, footprint)) => {
                    let (writes, cursor) =
                        (!footprint.writes.is_empty(), Cursor::new(&script.lines));
                    group.push(Member { place, test, writes, cursor });
                }
                Err(error) => report(place, start.outcome(test, Some(Problem::of_mistake(error)))),
            }
        }
        rayon::scope(|scope| self.branch(scope, start, group, report));
    }

    /// Takes a group on for as long as its tests agree, and then hands its parts to other threads.
    fn branch<'s>(
        &'s self,
        scope: &rayon::Scope<'s>,
        mut progress: Progress,
        group: Vec<Member<'s>>,
        report: Report<'s>,
    ) {
        let mut parts = progress.part(group, report);
        while parts.len() == 1
            && let Some(part) = parts.pop()
            && self.step(&mut progress, &part, report)
        {
            parts = progress.part(part.members, report);
        }
        let shared = Arc::new(progress);
        // A thread takes its newest job first.
        while let Some(part) = parts.pop() {
            let shared = shared.clone();
            scope.spawn(move |scope| {
                let mut progress = Arc::unwrap_or_clone(shared);
                if self.step(&mut progress, &part, report) {
                    self.branch(scope, progress, part.members, report);
                }
            });
        }
    }

    /// Gives whether the step went well.
    fn step(&self, progress: &mut Progress, part: &Part, report: Report) -> bool {
        let Progress { session, transcript, duration, has_tested, has_idle_guard } = progress;
        let (started, before) = (Instant::now(), (session.generation(), session.machine().now()));
        let ran = session.take(&part.step, transcript);
        *duration += started.elapsed();
        let has_run = session.generation() == before.0 && session.machine().now() != before.1;
        let purpose = purpose(&part.step, session);
        *has_tested |= has_run || purpose == Purpose::Tests;
        *has_idle_guard = *has_idle_guard && !has_run || purpose == Purpose::Guards;
        let Err(cause) = ran.map_err(Arc::new) else { return true };
        let scene = Scene::of(&progress.session);
        for Member { place, test, writes, cursor } in &part.members {
            let error = cursor.blame(cause.clone());
            let problem = Problem::at_line(error, &scene, test, *writes, &self.settings);
            report(*place, progress.outcome(test, Some(problem)));
        }
        false
    }
}

impl Progress {
    /// Ends one of the group's tests.
    fn outcome(&self, test: &Test, problem: Option<Problem>) -> Outcome {
        if let Some(covering) = self.session.covering.clone() {
            covering.hand_in(self.session.symbols(), self.session.machine());
        }
        Outcome {
            test: test.clone(),
            duration: self.duration,
            transcript: self.transcript.clone(),
            problem,
        }
    }

    /// Splits a group by what its tests do next, keeping their order, and reports those that end.
    fn part<'a>(&mut self, group: Vec<Member<'a>>, report: Report) -> Vec<Part<'a>> {
        let (mut parts, mut places) = (Vec::<Part>::new(), FxHashMap::default());
        let is_alone = group.len() == 1;
        // Tests that are in one included file need not each ask what its line means.
        let mut last: Option<(&Line, usize)> = None;
        for mut member in group {
            let step = match member.cursor.next(&self.session) {
                Ok(Some(step)) => step,
                ended => {
                    let ended = ended.map_err(Into::into).and_then(|_| self.finish(member.test));
                    let problem = ended.err().map(|error| Problem::of_mistake(&error));
                    report(member.place, self.outcome(member.test, problem));
                    continue;
                }
            };
            let place = match (&step, last) {
                _ if is_alone => 0,
                (&Step::Run(line), Some((same, place))) if std::ptr::eq(line, same) => place,
                _ => meaning(&step, &self.session).map_or(parts.len(), |meaning| {
                    let place = *places.entry(meaning).or_insert(parts.len());
                    last = if let Step::Run(line) = step { Some((line, place)) } else { None };
                    place
                }),
            };
            match parts.get_mut(place) {
                Some(part) => part.members.push(member),
                None => parts.push(Part { step, members: vec![member] }),
            }
        }
        parts
    }

    fn finish(&mut self, test: &Test) -> Result<()> {
        self.session.finish()?;
        ensure!(
            !self.has_idle_guard,
            "{}: no time passes after the last guard, so it guards nothing\n\
             help: a guard holds from its own line on, so put it before the lines that play",
            test.path.display()
        );
        self.has_tested.then_some(()).ok_or_else(|| {
            anyhow!(
                "{}: the script tests nothing, since it runs no program and expects nothing\n\
                 help: give lines that are only for `include` a name that ends in .inc",
                test.path.display()
            )
        })
    }
}

/// A line that writes a file has something to show, whatever its command.
fn purpose(step: &Step, session: &Session) -> Purpose {
    let Step::Run(line) = step else { return Purpose::SetsUp };
    line.statement(&session.variables).map_or(Purpose::SetsUp, |statement| {
        if statement.writes() { Purpose::Tests } else { statement.command.purpose }
    })
}

/// Equal for steps that do the same to a session. None for a line that writes, which is never shared.
fn meaning(step: &Step, session: &Session) -> Option<String> {
    let line = match step {
        Step::Bind(name, value) => return Some(format!("{name} {value:?}")),
        Step::Run(line) => line,
    };
    let statement = line.statement(&session.variables).ok().filter(|it| !it.writes())?;
    Some(match &statement.uses[..] {
        [file @ (Use::Loads { .. } | Use::ReadsSymbols(_))] => format!("{:?}", file.settled()),
        uses => format!("{} {uses:?}", line.text()),
    })
}
