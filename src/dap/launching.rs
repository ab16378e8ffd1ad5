//! Starting the program, starting it again, and ending it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::arguments::{Launch, Restart};
use super::{Adapter, Phase};
use crate::common::Model;
use crate::debug_session::{DebugSession, Remote};
use crate::machine::Machine;
use crate::script::{Host, Start};

/// Loading that has run for this long is given up if the editor leaves.
const LAUNCH_GRACE: Duration = Duration::from_secs(60);

/// The host of script lines. What they say reaches the editor through the session's console.
pub struct LineHost {
    wants_stop: Arc<AtomicBool>,
    /// A client may send its requests all at once, so none cuts a line short before this.
    not_before: Instant,
}

impl Host for LineHost {
    fn print(&mut self, _: &str) {}

    fn note(&mut self, _: &str) {}

    fn frame(&mut self, _: &mut Machine, _: u64) -> Result<()> {
        let is_stopped =
            self.wants_stop.load(Ordering::Relaxed) && Instant::now() > self.not_before;
        ensure!(!is_stopped, "stopped");
        Ok(())
    }
}

impl Launch {
    fn start(&self) -> Result<Start> {
        let mut start = Start {
            file: Some(self.program.clone()),
            lines: self.script.clone(),
            symbols: self.symbols.clone(),
            ..Start::default()
        };
        if let Some(name) = &self.machine {
            let model = Model::from_str(name, true).map_err(|_| {
                anyhow!("there is no machine `{name}`\nhelp: write zx48, zx128, cpc464 or cpc6128")
            });
            start.machine.model = Some(model?);
        }
        Ok(start)
    }
}

impl Adapter {
    pub(super) fn host(&self, grace: Duration) -> LineHost {
        LineHost {
            wants_stop: Arc::clone(&self.inbox.wants_stop),
            not_before: Instant::now() + grace,
        }
    }

    pub(super) fn launch(&mut self, launch: Launch, debug: &mut DebugSession) -> Result<Value> {
        ensure!(self.launch.is_none(), "a program is launched already\nhelp: use `restart`");
        self.load(launch, debug)
    }

    /// If the new files cannot be loaded, the old machine goes on.
    pub(super) fn restart(&mut self, restart: Restart, debug: &mut DebugSession) -> Result<Value> {
        let launch = restart.arguments.or_else(|| self.launch.clone());
        self.load(launch.context("no program has been launched")?, debug)
    }

    fn load(&mut self, mut launch: Launch, debug: &mut DebugSession) -> Result<Value> {
        if let Some(folder) = launch.cwd.take() {
            let folder = self.first_folder.join(folder);
            std::env::set_current_dir(&folder)
                .with_context(|| format!("cannot work in {}", folder.display()))?;
        }
        debug.launch(&launch.start()?, &mut self.host(LAUNCH_GRACE))?;
        if !launch.no_debug {
            debug.attend();
        }
        (self.launch, self.phase, self.shown_stop) = (Some(launch), Phase::Preparing, None);
        self.begin(debug);
        Ok(json!({}))
    }

    pub(super) fn finish_configuring(&mut self, debug: &mut DebugSession) -> Result<Value> {
        self.is_configured = true;
        self.begin(debug);
        Ok(json!({}))
    }

    fn begin(&mut self, debug: &mut DebugSession) {
        self.follow_rebuild(debug);
        if let (Some(launch), Phase::Preparing, true) =
            (&self.launch, self.phase, self.is_configured)
        {
            debug.begin(launch.stop_on_entry);
            self.phase = Phase::Live;
        }
    }

    /// Tells the editor that the program is over, as when its window has been closed.
    pub fn terminate(&mut self) {
        if !self.is_done() {
            self.phase = Phase::Terminated;
            self.pending_events.push(("terminated", json!({})));
        }
    }
}
