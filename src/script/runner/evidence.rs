//! What is kept of a test that went wrong.

use std::fmt;
use std::fs;
use std::path::PathBuf;

use super::discovery::Test;
use super::settings::Settings;
use crate::files::interruption::Interrupted;
use crate::media::printable;
use crate::script::{Failure, LineError, Session, Start, alarm_of, cause_of, is_failure, pictures};

const ROLES: [&str; 3] = ["expected", "actual", "difference"];

#[derive(Debug, Default)]
pub struct Problem {
    /// Whether the guest is to blame, rather than the script or a file.
    pub is_failure: bool,
    /// The user stopped the run before this test had ended.
    pub is_interrupted: bool,
    /// The file, which may be one that the test includes, and the line in it.
    pub line: Option<(PathBuf, usize)>,
    /// With the file and the line, and safe to print.
    pub message: String,
    pub frame: Option<u64>,
    /// The rows of the picture that have text.
    pub text: Vec<String>,
    /// The files left in the output folder, each with what it shows.
    pub pictures: Vec<(&'static str, PathBuf)>,
    /// Opens the window at that moment.
    pub command: Option<String>,
}

/// The machine where a line went wrong.
pub(super) struct Scene {
    frame: u64,
    text: Vec<String>,
    png: Vec<u8>,
}

impl Scene {
    pub fn of(session: &Session) -> Self {
        let text = session.text().into_iter().filter(|row| !row.is_empty()).collect();
        Self {
            frame: session.machine().beam().frame,
            text,
            png: pictures::encode(session.machine().picture()),
        }
    }
}

impl Problem {
    pub(super) fn of_mistake(error: &anyhow::Error) -> Self {
        let lines: Vec<_> =
            format!("{error:#}").lines().map(|line| printable(line).to_string()).collect();
        let line = error
            .downcast_ref::<LineError>()
            .and_then(|located| Some((located.origin.file()?.into(), located.number)));
        Self {
            is_failure: is_failure(error),
            is_interrupted: cause_of(error).is::<Interrupted>(),
            line,
            message: lines.join("\n"),
            ..Self::default()
        }
    }

    pub(super) fn at_line(
        error: LineError,
        scene: &Scene,
        test: &Test,
        writes: bool,
        settings: &Settings,
    ) -> Self {
        let (cause, number) = (error.cause.clone(), error.outermost_number);
        let mut problem = Self { frame: Some(scene.frame), ..Self::of_mistake(&error.into()) };
        if !problem.is_failure {
            return problem;
        }
        problem.text.clone_from(&scene.text);
        let alarm = alarm_of(&cause);
        let at = alarm.map(|alarm| format!(" --at {}", alarm.moment)).unwrap_or_default();
        problem.command = window_command(test, writes, number, settings).map(|it| it + &at);
        let mismatch =
            cause.downcast_ref::<Failure>().and_then(|failure| failure.mismatch.as_ref());
        let (expected, difference) = mismatch
            .map_or((None, None), |found| (found.expected.as_ref(), found.difference.as_ref()));
        for (role, png) in ROLES.into_iter().zip([expected, Some(&scene.png), difference]) {
            match png.map(|png| settings.out.write(&picture_name(test, role), png)) {
                Some(Ok(path)) => problem.pictures.push((role, path)),
                Some(Err(error)) => {
                    problem.message += &format!("\n{}", printable(&format!("{error:#}")))
                }
                None => {}
            }
        }
        problem
    }

    /// The message's first line.
    pub fn summary(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }
}

/// Everything, for a terminal or a log.
impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.message)?;
        if let Some(frame) = self.frame {
            write!(formatter, "\nat frame {frame}")?;
        }
        if self.is_failure {
            formatter.write_str(if self.text.is_empty() {
                ", with no text on the picture"
            } else {
                ", the picture reads:"
            })?;
        }
        self.text.iter().try_for_each(|row| write!(formatter, "\n      | {row}"))?;
        for (role, path) in &self.pictures {
            write!(formatter, "\n{role:>10}: {}", printable(&path.to_string_lossy()))?;
        }
        self.command.iter().try_for_each(|command| {
            write!(formatter, "\nto open the window at that frame:\n    {command}")
        })
    }
}

/// Tests in different folders may have one name, so a hash of the whole name goes with it.
fn picture_name(test: &Test, role: &str) -> String {
    const MOST_CHARACTERS: usize = 48;
    let stem = test.path.file_stem().unwrap_or_default().to_string_lossy();
    let plain = stem
        .chars()
        .take(MOST_CHARACTERS)
        .map(|character| if character.is_alphanumeric() { character } else { '_' });
    let hash = xxhash_rust::xxh3::xxh3_64(test.name.as_bytes()) as u32;
    format!("{}-{hash:08x}-{role}.png", plain.collect::<String>())
}

/// Those of an earlier run would pass for this one's.
pub(super) fn remove_pictures(test: &Test, settings: &Settings) {
    for role in ROLES {
        let _ = fs::remove_file(settings.out.path().join(picture_name(test, role)));
    }
}

/// None if the path has characters that could not be shown.
fn window_command(test: &Test, writes: bool, line: usize, settings: &Settings) -> Option<String> {
    let (file, out) = (Some(test.path.clone()), writes.then(|| settings.out.path().into()));
    let start = Start { file, to_line: Some(line), out, ..settings.start() };
    let command = start.command_line_with(&["--debug"]);
    (test.path.to_str().is_some() && printable(&command) == command).then_some(command)
}
