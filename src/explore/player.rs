//! Plays a game on from a kept state, a frame at a time, under the author's guards and aims.

use anyhow::Result;

use super::play::Play;
use crate::common::{KeySet, Observer, Ticks};
use crate::debug::expr::Expr;
use crate::debug::symbols::Symbols;
use crate::debug::timeline::Timeline;
use crate::debug::watchdog::{Alarm, Watchdog};
use crate::machine::{Checkpoint, Machine};

/// What steers the search.
#[derive(Clone, Default)]
pub struct Aims {
    /// A state is new if these values are. Earlier ones matter more.
    pub track: Vec<Expr>,
    pub avoid: Option<Expr>,
    pub until: Option<Expr>,
    pub maximize: Option<Expr>,
}

/// A moment to play on from.
pub struct State {
    checkpoint: Checkpoint,
    watchdog: Watchdog,
    pub play: Play,
}

/// Why play can go no further.
#[derive(Clone)]
pub enum End {
    Alarm(Alarm),
    Avoided,
    Goal,
}

#[derive(Clone)]
pub struct Player<'a> {
    pub machine: Machine,
    timeline: Timeline,
    watchdog: Watchdog,
    /// The state that it last returned to.
    origin: Option<Checkpoint>,
    pub symbols: &'a Symbols,
    pub aims: &'a Aims,
}

impl<'a> Player<'a> {
    pub fn new(
        machine: &Machine,
        watchdog: &Watchdog,
        symbols: &'a Symbols,
        aims: &'a Aims,
    ) -> Self {
        let mut machine = machine.clone();
        machine.mixer_mut().set_on(false);
        let timeline = Timeline::sparse(&mut machine);
        Self { machine, timeline, watchdog: watchdog.clone(), origin: None, symbols, aims }
    }

    /// The present, to which `play` has led.
    pub fn keep(&self, play: Play) -> State {
        let checkpoint = self.machine.checkpoint(self.origin.as_ref());
        State { checkpoint, watchdog: self.watchdog.clone(), play }
    }

    pub fn return_to(&mut self, state: &State) {
        self.machine.return_to(&state.checkpoint);
        self.origin = Some(state.checkpoint.clone());
        self.timeline.restart(&mut self.machine);
        self.watchdog.clone_from(&state.watchdog);
    }

    /// Leaves the player fit only to return to a state.
    pub fn ram_at(&mut self, state: &State) -> &[u8] {
        self.machine.return_to(&state.checkpoint);
        self.machine.ram()
    }

    /// Runs a frame with these keys down. The observer must never ask to stop.
    pub fn run_frame(
        &mut self,
        keys: KeySet,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Option<End>> {
        let Self { machine, timeline, watchdog, symbols, aims, .. } = self;
        machine.set_keys(keys);
        let (_, alarm) = watchdog.run(machine, timeline, symbols, Ticks::MAX, observer)?;
        let holds = |aim: &Option<Expr>| aim.as_ref().map_or(Ok(false), |aim| aim.holds(machine));
        Ok(match alarm {
            Some(alarm) => Some(End::Alarm(alarm)),
            None if holds(&aims.avoid)? => Some(End::Avoided),
            None => holds(&aims.until)?.then_some(End::Goal),
        })
    }

    /// The value that is to be made largest.
    pub fn score(&self) -> Result<Option<i64>> {
        self.aims.maximize.as_ref().map(|score| score.value(&self.machine)).transpose()
    }
}
