//! All that the search has learnt, and how an episode adds to it.

use std::sync::Arc;

use anyhow::Result;

use super::archive::{Archive, CellId, Sighting};
use super::bearings::Bearings;
use super::listening::Listening;
use super::moves::{Moves, Style};
use super::plan::{Outcome, Plan};
use super::play::Play;
use super::player::{End, Player, State};
use super::reach::Reach;
use super::tracking::Tracking;
use super::variables::Variables;
use crate::common::KeySet;

/// Arrivals at a place count as alike within this long, and only so many such spans are told apart.
const LATENESS_FRAMES: u64 = 190;
const MOST_LATENESS: u64 = 4;

pub struct Knowledge {
    pub archive: Archive,
    pub moves: Moves,
    pub listening: Listening,
    pub variables: Variables,
    /// None where the author has said what to track.
    pub bearings: Option<Bearings>,
    pub tracking: Tracking,
    pub reach: Reach,
    /// The largest value of what is to be made largest, and the play to it.
    pub best: Option<(i64, Play)>,
    pub lowest_stack: u16,
    /// Whether it must find out for itself what to track or which keys to use.
    pub needs_probes: bool,
}

impl Knowledge {
    /// `player` is at `start`.
    pub fn new(player: &Player, start: Arc<State>, keys: &[KeySet]) -> Result<Self> {
        let bearings = player.aims.track.is_empty().then(Bearings::default);
        let needs_probes = bearings.is_some() || keys.is_empty();
        let mut known = Self {
            archive: Archive::default(),
            moves: Moves::new(keys, player.machine.spec().keyboard),
            listening: Listening::new(&player.machine, needs_probes),
            variables: Variables::default(),
            bearings,
            tracking: Tracking::default(),
            reach: Reach::default(),
            best: player.score()?.map(|score| (score, Play::default())),
            lowest_stack: u16::MAX,
            needs_probes,
        };
        let mut tracked = Vec::new();
        known.read_tracked(player, &mut tracked)?;
        let id = if tracked.is_empty() { CellId::Start } else { known.tracked_cell(&tracked, 0) };
        known.tracking.moved(&[], &tracked, true);
        known.archive.add(Sighting { id, state: Some(start), age: 0, is_risky: false });
        Ok(known)
    }

    /// The author's values, or else those of the bearings, which may be none.
    pub fn read_tracked(&self, player: &Player, values: &mut Vec<i64>) -> Result<()> {
        values.clear();
        let guessed = self.bearings.as_ref().and_then(|it| it.read(player.machine.ram()));
        values.extend(guessed.into_iter().flatten());
        for expr in &player.aims.track {
            values.push(expr.value(&player.machine)?);
        }
        Ok(())
    }

    pub fn best_score(&self) -> Option<i64> {
        self.best.as_ref().map(|&(score, _)| score)
    }

    /// The cell for these values, `age` frames into their stage. To come late is new only in a
    /// stage that has been well tried, where a way may open to one who waits.
    pub fn tracked_cell(&self, values: &[i64], age: u64) -> CellId {
        let early = CellId::Tracked(values.into(), 0);
        let known = self.archive.cell(&early).filter(|_| self.tracking.is_well_tried(values));
        match known.map(|cell| age.saturating_sub(cell.least_age) / LATENESS_FRAMES) {
            Some(lateness @ 1..=MOST_LATENESS) => CellId::Tracked(values.into(), lateness as u8),
            _ => early,
        }
    }

    /// Takes in an episode that began at `start`, but for the lines that it reached and how it ended.
    pub fn learn(&mut self, plan: &Plan, start: &Arc<State>, outcome: &mut Outcome) {
        outcome.heard.take().into_iter().for_each(|heard| self.listening.learn(heard));
        if !matches!(plan.style, Style::Tap(_)) {
            self.learn_of_source(plan.source, start, outcome);
        }
        let mut from = std::mem::take(&mut outcome.tracked);
        for sighting in outcome.sightings.drain(..) {
            let id = sighting.id.clone();
            if let (&CellId::Score(score), Some(state)) = (&id, &sighting.state)
                && Some(score) > self.best_score()
            {
                self.best = Some((score, state.play.clone()));
            }
            let is_new = self.archive.add(sighting) && !id.is_late();
            match id {
                CellId::Tracked(to, _) => {
                    self.tracking.moved(&from, &to, is_new);
                    from = to.into();
                }
                CellId::Value(offset, value) if is_new => self.variables.found_value(offset, value),
                CellId::Stack(depth) if is_new => self.lowest_stack = self.lowest_stack.min(depth),
                _ => {}
            }
        }
    }

    fn learn_of_source(&mut self, source: usize, start: &Arc<State>, outcome: &Outcome) {
        let source = &mut self.archive.cells[source];
        self.variables.learn_steps(&outcome.steps, outcome.frames.into());
        let end = start.play.frames() + u64::from(outcome.frames);
        self.variables.learn_changes(&outcome.changes, end);
        source.effort += u64::from(outcome.frames);
        match source.id {
            CellId::Tracked(ref values, _) => self.tracking.tried(values, outcome.frames.into()),
            CellId::Value(offset, _) => {
                self.variables.get_mut(offset).effort += u64::from(outcome.frames)
            }
            _ => {}
        }
        // The cell may have got another state since the round began.
        if Arc::ptr_eq(start, &source.state) {
            let has_died = outcome.is_fatal || matches!(outcome.end, Some((End::Alarm(_), _)));
            source.learn_fate(has_died.then_some(outcome.frames));
        }
    }

    /// `player` is left anywhere.
    pub fn end_round(&mut self, player: &mut Player) {
        self.variables.watch(self.listening.variables());
        let Some(known) = &mut self.bearings else { return };
        let bearings = known.reviewed(&self.variables);
        if bearings != *known {
            let before = std::mem::take(&mut self.tracking);
            self.archive.retrack(|cell| {
                let CellId::Tracked(old, _) = &cell.id else { return None };
                let new = bearings.read(player.ram_at(&cell.state))?;
                self.tracking.carry_over(&before, old, &new, cell.visits);
                Some(new.into())
            });
            *known = bearings;
        }
    }
}
