//! The search, a round at a time. A round's episodes are planned before any runs, and are taken in
//! in that order, so the number of threads makes no difference.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use rayon::prelude::*;

use super::episode;
use super::knowledge::Knowledge;
use super::moves::Style;
use super::plan::{Outcome, Plan};
use super::planning::{Planner, ROUND_EPISODES};
use super::play::Play;
use super::player::{End, Player, State};
use super::priority;
use super::probing::Probe;
use crate::common::KeySet;
use crate::debug::watchdog::{Alarm, AlarmKind};

/// The kept states are counted against this, however long the search, as if they shared nothing.
const STATE_MEMORY_BYTES: usize = 1 << 30;
/// A state's size beyond its RAM, with ROMs, chips and the maps that some guards keep.
const STATE_OVERHEAD_BYTES: usize = 128 << 10;
const GUARD_OVERHEAD_BYTES: usize = 384 << 10;
/// More threads than a round has episodes would have nothing to do.
pub const MOST_JOBS: usize = ROUND_EPISODES.1 as usize;
const MOST_ALARMS_OF_A_KIND: usize = 8;
const GROWTH_POINTS: usize = 256;

/// The search so far.
#[derive(Clone, Copy, Debug)]
pub struct Growth {
    pub frames: u64,
    pub states: u64,
    pub instructions: usize,
}

pub struct Search<'a> {
    pub start: Arc<State>,
    pub known: Knowledge,
    pub frames: u64,
    pub growth: Vec<Growth>,
    /// The quickest play to each different fault.
    pub alarms: Vec<(Alarm, Play)>,
    pub goal: Option<Play>,
    /// Players that no thread is using.
    players: Mutex<Vec<Player<'a>>>,
    /// One to copy, and to use between rounds.
    model: Player<'a>,
    most_states: usize,
    planner: Planner,
}

impl<'a> Search<'a> {
    pub fn new(player: Player<'a>, keys: &[KeySet], has_guards: bool, seed: u64) -> Result<Self> {
        let start = Arc::new(player.keep(Play::default()));
        let known = Knowledge::new(&player, start.clone(), keys)?;
        let guards = if has_guards { GUARD_OVERHEAD_BYTES } else { 0 };
        let state_bytes = player.machine.ram().len() + STATE_OVERHEAD_BYTES + guards;
        Ok(Self {
            start,
            known,
            frames: 0,
            growth: Vec::new(),
            alarms: Vec::new(),
            goal: None,
            players: Mutex::default(),
            model: player,
            most_states: STATE_MEMORY_BYTES / state_bytes,
            planner: Planner::new(seed),
        })
    }

    /// Plays one round, of no more than `frames` in all.
    pub fn play_round(&mut self, frames: u64) -> Result<()> {
        let plans = self.planner.plan(&mut self.known, self.frames, frames);
        let play = |plan: &Plan| {
            let spare = self.players.lock().expect("no episode panics").pop();
            let mut player = spare.unwrap_or_else(|| self.model.clone());
            let outcome = episode::play(&mut player, &self.known, plan);
            self.players.lock().expect("no episode panics").push(player);
            // A cell may get another state as the outcomes are taken in.
            Ok((self.known.archive.cells[plan.source].state.clone(), outcome?))
        };
        let outcomes: Vec<Result<_>> = plans.par_iter().with_max_len(1).map(play).collect();
        let is_probe = matches!(plans[0].style, Style::Tap(_));
        let mut probe = is_probe.then(|| Probe::new(plans[0].source, &self.known, &mut self.model));
        for (plan, outcome) in plans.iter().zip(outcomes) {
            let (start, mut outcome) = outcome?;
            if let (Some(probe), Style::Tap(tap)) = (&mut probe, plan.style) {
                probe.taps.extend(outcome.after_tap.take().map(|after| (tap.keys, after)));
            }
            self.take_in(plan, &start, outcome);
        }
        probe.into_iter().for_each(|probe| probe.teach(&mut self.known));
        self.known.end_round(&mut self.model);
        while self.known.archive.states() > self.most_states {
            let weights = priority::weights(&self.known);
            self.known.archive.trim(&weights, weights.len() * 7 / 8);
        }
        self.note_growth();
        Ok(())
    }

    fn take_in(&mut self, plan: &Plan, start: &Arc<State>, mut outcome: Outcome) {
        self.frames += u64::from(outcome.frames);
        self.known.reach.learn(&outcome.trips, start, &outcome.holds, &mut self.model);
        self.known.learn(plan, start, &mut outcome);
        match outcome.end {
            Some((End::Alarm(alarm), play)) => self.note_alarm(alarm, play),
            Some((End::Goal, play))
                if self.goal.as_ref().is_none_or(|it| play.frames() < it.frames()) =>
            {
                self.goal = Some(play);
            }
            _ => {}
        }
    }

    fn note_alarm(&mut self, alarm: Alarm, play: Play) {
        let of_kind =
            |kind: AlarmKind| self.alarms.iter().filter(|(it, _)| it.kind == kind).count();
        let has_room = of_kind(alarm.kind) < MOST_ALARMS_OF_A_KIND;
        match self.alarms.iter_mut().find(|(known, _)| known.is_same_fault(&alarm)) {
            Some(known) if play.frames() < known.1.frames() => *known = (alarm, play),
            None if has_room => self.alarms.push((alarm, play)),
            _ => {}
        }
    }

    pub fn present(&self) -> Growth {
        let Knowledge { archive, listening, .. } = &self.known;
        Growth { frames: self.frames, states: archive.found, instructions: listening.code.len() }
    }

    fn note_growth(&mut self) {
        let last = self.growth.last().map_or(0, |last| last.frames);
        if self.frames - last >= self.frames / GROWTH_POINTS as u64 {
            self.growth.push(self.present());
        }
    }
}
