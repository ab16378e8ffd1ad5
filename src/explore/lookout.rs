//! Looks at each frame of an episode for the cells that it has come into.

use anyhow::Result;

use super::archive::CellId;
use super::bearings::Bearings;
use super::knowledge::Knowledge;
use super::player::Player;
use super::variables::{Change, Steps};
use crate::common::Place;

/// Of the variables that take a new value in one frame, so many get its state.
const MOST_VALUES_A_FRAME: usize = 3;
/// Visits to a value are counted up to here, past which it is plainly common.
const COMMON_VISITS: u32 = 64;
/// A stack that is this much deeper than ever may be leaking.
const STACK_STEP_BYTES: u16 = 32;
/// A player who stands still comes ever later to that place, which is looked at this often.
const STANDING_FRAMES: u64 = 64;
/// It bounds the memory of a round.
const MOST_CHANGES: usize = 256;

pub struct Lookout<'a> {
    known: &'a Knowledge,
    /// As the last frame left them, and as they were before it.
    pub tracked: Vec<i64>,
    last_tracked: Vec<i64>,
    /// For how many frames play has been in its stage.
    pub age: u64,
    /// Of each watched variable: its values at the start and now, and its steps.
    values: Vec<(u8, u8)>,
    pub steps: Vec<Steps>,
    pub changes: Vec<Change>,
    best_score: Option<i64>,
    lowest_stack: u16,
}

impl<'a> Lookout<'a> {
    pub fn new(known: &'a Knowledge, player: &Player, age: u64) -> Result<Self> {
        let (values, mut tracked) = (known.variables.read(player.machine.ram()), Vec::new());
        known.read_tracked(player, &mut tracked)?;
        Ok(Self {
            known,
            last_tracked: tracked.clone(),
            tracked,
            age,
            steps: vec![Steps::default(); values.len()],
            values: values.into_iter().map(|value| (value, value)).collect(),
            changes: Vec::new(),
            best_score: known.best_score(),
            lowest_stack: known.lowest_stack,
        })
    }

    pub fn has_moved(&self) -> bool {
        self.tracked != self.last_tracked
    }

    /// After a frame, which is this far into the play and ran this `code` that may be new.
    pub fn cells_entered(
        &mut self,
        player: &Player,
        frame: u64,
        code: &[Place],
    ) -> Result<Vec<CellId>> {
        let mut entered = Vec::new();
        if let Some(bearings) = &self.known.bearings {
            let new = code.iter().filter(|place| !self.known.listening.code.contains(place));
            entered.extend(new.min().map(|place| CellId::Code(place.key())));
            entered.extend(self.changed_values(bearings, player.machine.ram(), frame));
            let stack = player.machine.registers().sp.wrapping_sub(1) / STACK_STEP_BYTES;
            if stack < self.lowest_stack {
                self.lowest_stack = stack;
                entered.push(CellId::Stack(stack));
            }
        }
        entered.extend(self.place_entered(player)?);
        let score = player.score()?;
        if score > self.best_score {
            self.best_score = score;
            entered.extend(score.map(CellId::Score));
        }
        Ok(entered)
    }

    fn place_entered(&mut self, player: &Player) -> Result<Option<CellId>> {
        std::mem::swap(&mut self.tracked, &mut self.last_tracked);
        self.known.read_tracked(player, &mut self.tracked)?;
        self.age += 1;
        if !self.has_moved() && !self.age.is_multiple_of(STANDING_FRAMES) || self.tracked.is_empty()
        {
            return Ok(None);
        }
        let tracking = &self.known.tracking;
        if tracking.stage_of(&self.tracked) != tracking.stage_of(&self.last_tracked) {
            self.age = 0;
            // Between levels, a guess at the stage takes many values in which nobody can move.
            if self.known.bearings.is_some() {
                return Ok(None);
            }
        }
        let cell = self.known.tracked_cell(&self.tracked, self.age);
        Ok(Some(cell).filter(|cell| self.has_moved() || cell.is_late()))
    }

    /// The values that variables have just taken, but for common ones. Of those that are new, only
    /// a few are given: those of the variables with the fewest.
    fn changed_values(&mut self, bearings: &Bearings, ram: &[u8], frame: u64) -> Vec<CellId> {
        let (known, mut rare, mut new) = (self.known, Vec::new(), Vec::new());
        let watched = known.variables.watched.iter().zip(&mut self.values).zip(&mut self.steps);
        for ((&(offset, is_slow), (first, last)), steps) in watched {
            let (from, to) = (*last, ram[offset as usize]);
            if from == to {
                continue;
            }
            *last = to;
            let is_leap = steps.count(*first, from, to) && bearings.is_coordinate(offset);
            if (is_slow || is_leap) && self.changes.len() < MOST_CHANGES {
                let place = bearings.place(ram);
                self.changes.push(Change { offset, from, to, frame, place, is_leap });
            }
            let id = CellId::Value(offset, to);
            match known.archive.cell(&id) {
                Some(cell) if cell.visits < COMMON_VISITS => rare.push(id),
                None if known.archive.is_new(&id) => {
                    new.push((known.variables.get(offset).map(|it| it.values), id));
                }
                _ => {}
            }
        }
        new.sort_by_key(|&(values, _)| values);
        rare.extend(new.into_iter().take(MOST_VALUES_A_FRAME).map(|(_, id)| id));
        rare
    }
}
