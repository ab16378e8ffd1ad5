//! GitHub Actions, which takes commands from a job's output.

use std::env;
use std::path::{MAIN_SEPARATOR, PathBuf};

use super::discovery::Test;
use super::evidence::Problem;
use crate::media::printable;

pub fn is_running() -> bool {
    env::var_os("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// The command that marks the line in a pull request.
pub fn annotation(test: &Test, problem: &Problem) -> String {
    let (path, line) = problem.line.clone().unwrap_or_else(|| (test.path.clone(), 1));
    let in_repository = || {
        let root = PathBuf::from(env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(path.canonicalize().ok()?.strip_prefix(root).ok()?.to_string_lossy().into_owned())
    };
    let file = in_repository().unwrap_or_else(|| path.display().to_string());
    let file = file.replace(MAIN_SEPARATOR, "/");
    let file = escaped(&printable(&file)).replace(':', "%3A").replace(',', "%2C");
    format!("::error file={file},line={line},title=beamstep::{}", escaped(&problem.to_string()))
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// A line from a file or a guest, changed just enough not to be taken for a command.
pub fn defused(line: &str) -> String {
    let margin = if line.trim_start().starts_with("::") { "| " } else { "" };
    format!("{margin}{}", line.replace("##[", "## ["))
}
