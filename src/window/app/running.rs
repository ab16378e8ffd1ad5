//! Running the frames that are due.

use std::time::{Duration, Instant};

use super::App;
use crate::window::action::Action;
use crate::window::pace::Pacer;
use crate::window::sound::Advice;

/// How often a stopped window looks for what sends no event: a close button, a changed file.
const IDLE_WAIT: Duration = Duration::from_millis(100);
/// The longest that frames run on end, with no events read and nothing drawn.
const LONGEST_RUN: Duration = Duration::from_millis(30);
const FAST_FORWARD_FRAMES: u32 = 8;
const REWIND_FRAMES: u64 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Stopped,
    Playing,
    Rewinding,
    FastForward,
    /// As fast as the host can go.
    Hurrying,
}

impl App<'_> {
    pub(super) fn motion(&self) -> Motion {
        match &self.held {
            _ if !self.menus.is_empty() => Motion::Stopped,
            Some((_, Action::Rewind)) => Motion::Rewinding,
            None if self.player.is_paused() => Motion::Stopped,
            _ if self.player.is_hurrying() => Motion::Hurrying,
            Some(_) => Motion::FastForward,
            None => Motion::Playing,
        }
    }

    pub(super) fn time_to_wait(&self) -> Duration {
        match self.motion() {
            _ if self.canvas.is_stale || !self.backlog.is_empty() => Duration::ZERO,
            Motion::Stopped if self.debugger_has_work => Duration::ZERO,
            Motion::Stopped => IDLE_WAIT,
            Motion::Hurrying => Duration::ZERO,
            _ => self.pacer.time_to_wait(Instant::now()),
        }
    }

    pub(super) fn advance(&mut self) {
        let started = Instant::now();
        loop {
            let (motion, now) = (self.motion(), Instant::now());
            if motion != Motion::Playing {
                self.sound.rest();
            }
            if matches!(motion, Motion::Stopped | Motion::Hurrying) {
                self.pacer = Pacer::new(now);
            }
            let is_due = self.pacer.time_to_wait(now).is_zero();
            if motion == Motion::Stopped || !is_due || now - started > LONGEST_RUN {
                return;
            }
            let length = self.take_turn(motion);
            self.pacer.frame_ran(length, now);
        }
    }

    /// Moves the machine once, and gives the time until the next move.
    pub(super) fn take_turn(&mut self, motion: Motion) -> Duration {
        self.canvas.has_new_picture = true;
        let machine = self.player.machine();
        let (before, clock_hz) = (machine.now(), f64::from(machine.model().clock_hz()));
        let usual = f64::from(machine.spec().frame_ticks) / clock_hz;
        if motion == Motion::Rewinding {
            self.player.rewind(REWIND_FRAMES);
            return Duration::from_secs_f64(usual);
        }
        if !self.player.run_frame() {
            self.held = None;
            return Duration::ZERO;
        }
        // A CPC's frame is as long as its program makes it.
        let length = self.player.machine().now().saturating_sub(before) as f64 / clock_hz;
        let samples = self.player.machine().mixer().samples();
        Duration::from_secs_f64(match motion {
            Motion::Playing => match self.sound.play(samples, self.settings.gain()) {
                Advice::Stretch(stretch) => length * stretch,
                Advice::Restart => {
                    self.pacer = Pacer::new(Instant::now());
                    length
                }
            },
            Motion::FastForward => length / f64::from(FAST_FORWARD_FRAMES),
            _ => 0.0,
        })
    }
}
