//! The Debug Adapter Protocol, by which an editor drives a debug session.

mod arguments;
mod breakpoints;
mod by_value;
mod dialect;
mod dispatch;
mod editor_breakpoints;
mod evaluating;
mod launching;
mod memory;
mod rows;
mod running;
mod stack;
mod variables;
mod wire;

use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::Value;

use self::arguments::Launch;
use self::dialect::Dialect;
use self::editor_breakpoints::EditorBreakpoints;
use self::rows::Handles;
use self::wire::{Inbox, Outbox};
use crate::debug::debugger::StopReason;
use crate::debug_session::{DebugSession, Remote};

/// With no window, a game runs flat out for this long, and then at about its own speed, so that a
/// forgotten session does not hold a core.
const LONGEST_SPRINT: Duration = Duration::from_secs(20);
const FRAME_TIME: Duration = Duration::from_millis(20);
/// How long a search of the record goes on between two looks for a request.
const SEARCH_SLICE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    /// Until both `launch` and `configurationDone` have come.
    Preparing,
    Live,
    Terminated,
    Disconnected,
}

pub struct Adapter {
    inbox: Inbox,
    outbox: Outbox,
    dialect: Dialect,
    phase: Phase,
    launch: Option<Launch>,
    is_configured: bool,
    /// The working folder that the adapter started in.
    first_folder: PathBuf,
    /// Events that follow the response to the request in hand.
    pending_events: Vec<(&'static str, Value)>,
    breakpoints: EditorBreakpoints,
    handles: Handles,
    /// The stop that the editor was last told of, unless it believes that the program runs.
    shown_stop: Option<StopReason>,
}

impl Adapter {
    pub fn new(input: impl Read + Send + 'static, output: impl Write + 'static) -> Self {
        Self {
            inbox: Inbox::new(input),
            outbox: Outbox::new(output),
            dialect: Dialect::default(),
            phase: Phase::Preparing,
            launch: None,
            is_configured: false,
            first_folder: std::env::current_dir().unwrap_or_default(),
            pending_events: Vec::new(),
            breakpoints: EditorBreakpoints::default(),
            handles: Handles::default(),
            shown_stop: None,
        }
    }

    /// Answers requests until the program has started. Gives whether it is to have a window.
    pub fn prepare(&mut self, debug: &mut DebugSession) -> bool {
        while self.phase == Phase::Preparing && !self.has_left() {
            self.take_turn(debug, Duration::MAX);
        }
        !self.is_done() && self.launch.as_ref().is_some_and(|launch| launch.window != Some(false))
    }

    /// Answers requests and runs the machine, with no window, until the editor leaves.
    pub fn serve(&mut self, debug: &mut DebugSession) {
        let mut rested = Instant::now();
        while !self.has_left() {
            if self.phase == Phase::Live && !debug.is_paused() {
                let is_tired = rested.elapsed() > LONGEST_SPRINT;
                debug.run_frame();
                self.take_turn(debug, if is_tired { FRAME_TIME } else { Duration::ZERO });
                continue;
            }
            let started = Instant::now();
            let is_busy = self.phase == Phase::Live
                && !self.wait(Duration::ZERO)
                && debug.work_unseen(|| started.elapsed() < SEARCH_SLICE);
            self.take_turn(debug, if is_busy { Duration::ZERO } else { Duration::MAX });
            rested = Instant::now();
        }
    }

    fn take_turn(&mut self, debug: &mut DebugSession, patience: Duration) {
        self.report(debug);
        if self.wait(patience) {
            self.obey(debug);
            while debug.is_in_short_step() {
                debug.run_frame();
            }
            self.report(debug);
        }
    }

    fn has_left(&self) -> bool {
        self.phase == Phase::Disconnected || self.inbox.is_closed() || self.outbox.is_broken()
    }
}

impl Remote for Adapter {
    fn wait(&mut self, patience: Duration) -> bool {
        !self.has_left() && self.inbox.wait(patience)
    }

    fn obey(&mut self, debug: &mut DebugSession) {
        let Some(request) = self.inbox.take() else { return };
        let outcome =
            request.arguments.and_then(|given| self.dispatch(&request.command, given, debug));
        self.outbox.respond(request.seq, &request.command, outcome);
    }

    fn report(&mut self, debug: &mut DebugSession) {
        self.report_messages(debug);
        self.follow_rebuild(debug);
        for (event, body) in self.pending_events.drain(..) {
            self.outbox.event(event, body);
        }
        if self.phase == Phase::Live {
            self.report_motion(debug);
        }
    }

    fn is_done(&self) -> bool {
        self.has_left() || self.phase == Phase::Terminated
    }
}
