//! The results as JUnit XML, which CI services display.

use std::path::{MAIN_SEPARATOR, Path};
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::execution::Outcome;
use crate::files::{read_limited, write_with_folders};
use crate::media::{printable, shown};

const SUITE: &str = "beamstep";

pub fn write(path: &Path, outcomes: &[Outcome], duration: Duration) -> Result<()> {
    write_cases(path, outcomes.iter().map(test_case), duration)
}

/// Says that the run as a whole went wrong, where an earlier run's results would pass for its own.
pub fn write_error(path: &Path, message: &str) -> Result<()> {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(printable(message));
    write_cases(path, [TestCase::new("beamstep test", status)], Duration::ZERO)
}

/// Whether the file holds an earlier run's results.
pub fn is_results(path: &Path) -> bool {
    let start = format!("<testsuites name=\"{SUITE}\"");
    path.is_file()
        && read_limited(path).is_ok_and(|xml| String::from_utf8_lossy(&xml).contains(&start))
}

fn write_cases(
    path: &Path,
    cases: impl IntoIterator<Item = TestCase>,
    duration: Duration,
) -> Result<()> {
    let mut suite = TestSuite::new(SUITE);
    suite.set_time(duration).add_test_cases(cases);
    let mut report = Report::new(SUITE);
    report.set_time(duration).add_test_suite(suite);
    // XML has no way to write these two, and the library lets them through.
    let xml = report.to_string()?.replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}");
    write_with_folders(path, xml.as_bytes())
}

fn test_case(outcome: &Outcome) -> TestCase {
    let status = outcome.problem.as_ref().map_or(TestCaseStatus::success(), |problem| {
        let kind = if problem.is_failure { NonSuccessKind::Failure } else { NonSuccessKind::Error };
        let mut status = TestCaseStatus::non_success(kind);
        status.set_message(problem.summary()).set_description(problem.to_string());
        status
    });
    let mut case = TestCase::new(outcome.test.name.as_str(), status);
    case.set_classname(SUITE).set_time(outcome.duration);
    case.extra.insert("file".into(), shown(&outcome.test.path).replace(MAIN_SEPARATOR, "/").into());

    // GitLab and Jenkins show the picture that such a line names.
    let pictures = outcome.problem.iter().flat_map(|problem| problem.pictures.last());
    let attachments = pictures.map(|(_, path)| format!("[[ATTACHMENT|{}]]", path.display()));
    let printed: Vec<_> = outcome.transcript.printed.iter().cloned().chain(attachments).collect();
    if !printed.is_empty() {
        case.set_system_out(printed.join("\n"));
    }
    if !outcome.transcript.notes.is_empty() {
        case.set_system_err(outcome.transcript.notes.join("\n"));
    }
    case
}
