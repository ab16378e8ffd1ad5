//! The window: the machine at its true speed, with the host's keys, gamepads and sound.

pub mod action;
mod app;
mod chrome;
pub mod debugger_ui;
pub mod event;
pub mod host;
pub mod keys;
#[cfg(late_linking)]
mod late_linking;
pub mod notices;
pub mod pace;
pub mod player;
pub mod settings;
pub mod sound;
pub mod store;
mod stretch;
pub mod ui;
pub mod user_dirs;
pub mod view;

use std::path::PathBuf;

use clap::ValueHint;

pub use app::{run, run_for};

use crate::script::Start;

/// How the window is to start.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Launch {
    /// Open in the debugger, paused, after FILE and the -e lines
    #[arg(long)]
    pub debug: bool,
    /// Load FILE again whenever it or its symbols change
    #[arg(long, requires = "file")]
    pub watch: bool,
    /// Write what you do as a script that replays it exactly
    #[arg(long, value_name = "FILE.play", conflicts_with = "watch", value_hint = ValueHint::FilePath)]
    pub record: Option<PathBuf>,
    /// Load tapes and discs at their own speed, with the stripes and the noise
    #[arg(long)]
    pub real_time_tape: bool,
    #[command(flatten)]
    pub start: Start,
}
