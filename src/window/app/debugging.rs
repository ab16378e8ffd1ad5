//! The window with the debugger in it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::App;
use super::drawing::MENU_SHADE;
use super::running::Motion;
use crate::debug::debugger::Tone;
use crate::machine::Machine;
use crate::script;
use crate::window::chrome::help::Help;
use crate::window::debugger_ui::scale_for;
use crate::window::event::{HostEvent, HostKey};
use crate::window::host::Host;
use crate::window::ui::{Rect, Surface, theme};

/// How long the debugger's longer jobs have at a time, beside a game and with none running.
const SLICE_IN_PLAY: Duration = Duration::from_millis(4);
const SLICE_AT_REST: Duration = Duration::from_millis(15);
/// How often a script line that runs for long looks for the Escape key.
const LISTENING_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_REMOTE_WAIT: Duration = Duration::from_millis(10);
/// Requests that keep coming leave the window a turn this often.
const LONGEST_REMOTE_TURN: Duration = Duration::from_millis(30);

/// The host of a line that runs while the window is open, and that Escape can stop.
struct Listener<'a> {
    terminal: &'a mut dyn script::Host,
    host: &'a mut Host,
    /// Any other events wait here.
    backlog: &'a mut VecDeque<HostEvent>,
    is_closing: &'a mut bool,
    listened: Instant,
}

impl script::Host for Listener<'_> {
    fn print(&mut self, line: &str) {
        self.terminal.print(line);
    }

    fn note(&mut self, note: &str) {
        self.terminal.note(note);
    }

    fn frame(&mut self, _: &mut Machine, _: u64) -> Result<()> {
        if self.listened.elapsed() >= LISTENING_INTERVAL {
            let news = self.host.wait(Duration::ZERO);
            let is_escape = |event: &HostEvent| {
                matches!(event, HostEvent::KeyDown { key: HostKey::Escape, .. })
            };
            self.backlog.extend(news.events);
            let is_stopped = self.backlog.iter().any(is_escape);
            self.listened = Instant::now();
            *self.is_closing |= news.closed;
            ensure!(!is_stopped && !*self.is_closing, "stopped");
        }
        Ok(())
    }
}

impl App<'_> {
    pub(super) fn show_debugger(&mut self, is_shown: bool) {
        if is_shown {
            self.player.debug.attend();
        }
        self.workbench.is_shown = is_shown;
        self.canvas.is_stale = true;
    }

    /// Gives whether the debugger took the event.
    pub(super) fn offer_to_debugger(&mut self, event: &HostEvent) -> bool {
        let is_on_help = |at| self.help.is_some() && self.canvas.help_panel.contains(at);
        if !self.workbench.is_shown
            || matches!(*event, HostEvent::MouseDown { at, .. } if is_on_help(at))
        {
            return false;
        }
        let Self { workbench, player, terminal, host, backlog, is_closing, .. } = self;
        let mut listener =
            Listener { terminal: *terminal, host, backlog, is_closing, listened: Instant::now() };
        let is_taken = workbench.handle(event, player, &mut listener);
        self.canvas.is_stale |= is_taken;
        is_taken
    }

    /// The debugger's turn in each pass of the window's loop.
    pub(super) fn attend_to_debugger(&mut self) {
        let Self { player, terminal, host, backlog, is_closing, .. } = self;
        let mut listener =
            Listener { terminal: *terminal, host, backlog, is_closing, listened: Instant::now() };
        self.canvas.is_stale |= player.check_watch(Instant::now(), &mut listener);
        // An editor shows its own stops.
        if self.remote.is_none() {
            if self.player.wants_debugger() {
                self.show_debugger(true);
            }
            self.player.debug.take_stop();
        }
        let had_work = std::mem::take(&mut self.debugger_has_work);
        if !self.workbench.is_shown {
            if self.motion() == Motion::Stopped && !self.canvas.is_stale {
                let started = Instant::now();
                self.debugger_has_work =
                    self.player.debug.work_unseen(|| started.elapsed() < SLICE_AT_REST);
                self.canvas.has_new_picture |= had_work;
            }
            return;
        }
        self.workbench.follow_drag(&mut self.player);
        // What the user has just asked for is shown before anything is done for later.
        let slice = match self.motion() {
            Motion::Stopped if self.canvas.is_stale => Duration::ZERO,
            Motion::Stopped => SLICE_AT_REST,
            _ => SLICE_IN_PLAY,
        };
        let started = Instant::now();
        self.debugger_has_work = self.player.debug.work(|| started.elapsed() < slice);
        self.canvas.is_stale |= had_work && self.motion() == Motion::Stopped;
    }

    pub(super) fn pass_on_messages(&mut self) {
        for (tone, text) in &self.player.debug.debugger.messages {
            if *tone == Tone::Error {
                self.terminal.note(text);
            }
            self.workbench.console.say(*tone, text);
            self.canvas.is_stale |= self.workbench.is_shown;
        }
        if let Some(remote) = &mut self.remote {
            remote.report(&mut self.player.debug);
        }
        self.player.debug.debugger.messages.clear();
    }

    /// Gives an editor the time that the window would have waited, and gives what is left of that.
    /// The desktop cannot wake it, so it waits only a little at a time.
    pub(super) fn attend_to_remote(&mut self, time: Duration) -> Duration {
        let Some(remote) = &mut self.remote else { return time };
        let started = Instant::now();
        let mut patience = time.min(LONGEST_REMOTE_WAIT);
        while started.elapsed() <= LONGEST_REMOTE_TURN && remote.wait(patience) {
            let before = (self.player.machine().now(), self.player.is_paused());
            self.player.lend(|debug| remote.obey(debug));
            remote.report(&mut self.player.debug);
            let has_moved = (self.player.machine().now(), self.player.is_paused()) != before;
            self.canvas.is_stale |= has_moved || self.workbench.is_shown;
            self.canvas.has_new_picture |= has_moved;
            patience = Duration::ZERO;
        }
        self.is_closing |= remote.is_done();
        Duration::ZERO
    }

    pub(super) fn draw_debugger(&mut self) -> Vec<Rect> {
        if !self.canvas.is_stale && !self.canvas.has_new_picture {
            return Vec::new();
        }
        let (canvas, machine) = (&mut self.canvas, self.player.machine());
        canvas.scale = scale_for(canvas.size);
        canvas.start_afresh();
        let mut surface = Surface::new(&mut canvas.pixels, canvas.size.0 as usize, canvas.scale);
        let mut room = surface.bounds();
        self.workbench.draw(surface.clipped(room), &self.player);
        if let Some(menu) = self.menus.last_mut() {
            surface.tint(room, theme::BACKGROUND, MENU_SHADE);
            menu.draw(&mut surface, room);
        } else if let Some(help) = &mut self.help {
            let (family, keys) = (machine.model().family(), machine.keys());
            canvas.help_panel = room.cut_bottom(Help::height(family));
            let keyboard = (family, machine.spec().keyboard);
            help.draw(&mut surface, canvas.help_panel, keyboard, keys, &mut canvas.hotspots[1]);
        }
        vec![canvas.whole()]
    }
}
