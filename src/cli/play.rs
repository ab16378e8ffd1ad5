//! `beamstep FILE`: the window.

use std::process::ExitCode;

use anyhow::Result;

use super::terminal::Terminal;
pub use crate::window::Launch as Play;

pub fn run(play: Play) -> Result<ExitCode> {
    let mut terminal = Terminal::new();
    crate::window::run(&play, &mut terminal)?;
    terminal.close().map(|()| ExitCode::SUCCESS)
}
