//! Times commands by their CPU time, which other work on the host hardly changes.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

pub fn beamstep(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_beamstep"));
    command.args(arguments);
    command
}

/// Runs the command in `folder`, and gives the CPU seconds that it took.
pub fn time(command: Command, folder: &Path) -> Result<f64> {
    time_to_status(command, folder, 0)
}

pub fn time_to_status(mut command: Command, folder: &Path, status: i32) -> Result<f64> {
    let microseconds = || {
        getrusage(UsageWho::RUSAGE_CHILDREN)
            .map(|usage| (usage.user_time() + usage.system_time()).num_microseconds())
    };
    let before = microseconds()?;
    let output = command.current_dir(folder).stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run {command:?}"))?;
    ensure!(
        output.status.code() == Some(status),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((microseconds()? - before) as f64 / 1e6)
}
