//! All that the search has learnt, and how an episode adds to it.

use std::sync::Arc;

use anyhow::Result;

use super::archive::{Archive, CellId, Sighting};
use super::bearings::Bearings;
use super::episode::{Outcome, Plan};
use super::listening::Listening;
use super::moves::{Moves, Style};
use super::player::{End, Player, State};
use super::probing::{self, Tap};
use super::tracking::Tracking;
use super::variables::{Variable, Variables};
use crate::common::KeySet;

/// Arrivals at a place count as alike within this long, and only so many such spans are told apart.
const LATENESS_FRAMES: u64 = 190;
const MOST_LATENESS: u64 = 4;

pub struct Knowledge {
    pub archive: Archive,
    pub moves: Moves,
    pub listening: Listening,
    pub variables: Variables,
    pub bearings: Bearings,
    pub tracking: Tracking,
    pub best_score: Option<i64>,
    pub lowest_stack: u16,
    /// Whether it must find out for itself what to track or which keys to use.
    pub needs_probes: bool,
}

impl Knowledge {
    /// `player` is at `start`.
    pub fn new(player: &Player, start: Arc<State>, keys: &[KeySet]) -> Result<Self> {
        let needs_probes = player.aims.track.is_empty() || keys.is_empty();
        let mut known = Self {
            archive: Archive::default(),
            moves: Moves::new(keys, player.machine.spec().keyboard),
            listening: Listening::new(&player.machine, needs_probes),
            variables: Variables::default(),
            bearings: Bearings::default(),
            tracking: Tracking::default(),
            best_score: player.score()?,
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
        values.extend(self.bearings.read(player.machine.ram()).into_iter().flatten());
        for expr in &player.aims.track {
            values.push(expr.value(&player.machine)?);
        }
        Ok(())
    }

    pub fn read_variables(&self, player: &Player) -> Vec<u8> {
        let ram = player.machine.ram();
        self.variables.watched.iter().map(|&(offset, _)| ram[offset as usize]).collect()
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

    /// Takes in all but what was heard and how play ended. It began at `start`.
    pub fn learn(&mut self, plan: &Plan, start: &Arc<State>, outcome: &mut Outcome) {
        if !matches!(plan.style, Style::Tap(_)) {
            self.learn_of_source(plan.source, start, outcome);
        }
        let mut from = std::mem::take(&mut outcome.tracked);
        for sighting in outcome.sightings.drain(..) {
            let id = sighting.id.clone();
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

    /// How many values the variable of a cell has taken.
    pub fn values_beside(&self, cell: usize) -> Option<u32> {
        let CellId::Value(offset, _) = self.archive.cells[cell].id else { return None };
        Some(self.variables.get(offset)?.values)
    }

    /// Takes in a probe from a cell, after its episodes. Before them, there were `values` beside it.
    pub fn learn_probe(&mut self, source: usize, values: Option<u32>, taps: &[Tap]) {
        self.moves.learn_answers(&probing::answered_keys(taps, &mut self.variables));
        if let CellId::Value(offset, _) = self.archive.cells[source].id {
            let Variable { streak, values: now, .. } = self.variables.get_mut(offset);
            *streak = if Some(*now) > values { *streak + 1 } else { *streak / 2 };
        }
    }

    /// `player` is left anywhere.
    pub fn end_round(&mut self, player: &mut Player) {
        self.variables.watch(self.listening.variables());
        if !player.aims.track.is_empty() {
            return;
        }
        let bearings = self.bearings.reviewed(&self.variables);
        if bearings != self.bearings {
            let before = std::mem::take(&mut self.tracking);
            self.archive.retrack(|cell| {
                let CellId::Tracked(old, _) = &cell.id else { return None };
                let new = bearings.read(player.ram_at(&cell.state))?;
                self.tracking.carry_over(&before, old, &new, cell.visits);
                Some(new.into())
            });
            self.bearings = bearings;
        }
    }
}
