//! The states that are kept: one for each cell, which is whatever makes a state new.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::player::State;

/// Cells that have lost their states are still known not to be new, up to this many.
const MOST_REMEMBERED: usize = 1 << 19;
/// A state takes another's place if it was reached this much sooner.
const SOONER_FRAMES: u64 = 15;
/// Once that has been tried twice, one that was reached up to this much later will do.
const STALE_TRIES: u32 = 2;
const LATER_FRAMES: u64 = 240;
const DOOMED_DEATHS: u32 = 3;
const MOST_DEATHS: u32 = 30;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CellId {
    Start,
    /// The tracked values, and how late they were come to: the enemies are elsewhere by then.
    Tracked(Box<[i64]>, u8),
    /// Code that ran for the first time, by the key of a place in it.
    Code(u32),
    /// A byte of RAM, by its offset, with a value.
    Value(u32, u8),
    /// A depth of the stack, which was then the greatest.
    Stack(u16),
    /// A value of what is to be made largest, which was then the best.
    Score(i64),
}

impl CellId {
    pub fn is_late(&self) -> bool {
        matches!(self, Self::Tracked(_, 1..))
    }
}

/// Play has come into a cell.
pub struct Sighting {
    pub id: CellId,
    /// If the archive may want it.
    pub state: Option<Arc<State>>,
    /// For how many frames play had been in its stage.
    pub age: u64,
    /// Whether what was to be avoided came soon after.
    pub is_risky: bool,
}

pub struct Cell {
    pub id: CellId,
    pub state: Arc<State>,
    /// Of this state, and the least of any that it has had.
    pub age: u64,
    pub least_age: u64,
    /// How often play has come into it, and has started from it, and how often it has been probed.
    pub visits: u32,
    pub tries: u32,
    pub probes: usize,
    /// The frames that its tries have taken.
    pub effort: u64,
    /// How surely play from this state ends in what is to be avoided, and after how many frames it
    /// last did.
    pub deaths: u32,
    last_death: Option<u32>,
    /// The tries that it had had when it got this state.
    tries_before: u32,
}

impl Cell {
    fn is_bettered_by(&self, frames: u64) -> bool {
        let own = self.state.play.frames();
        // Another way here may leave the player a few pixels further on.
        let is_stale = self.tries - self.tries_before >= STALE_TRIES && frames < own + LATER_FRAMES;
        frames + SOONER_FRAMES <= own || is_stale || self.deaths >= DOOMED_DEATHS
    }

    /// Takes in a try from this cell, which may have ended in death after some frames.
    pub fn learn_fate(&mut self, death: Option<u32>) {
        // A death that comes at the same moment whatever is played was past helping.
        self.deaths = match (death, std::mem::replace(&mut self.last_death, death)) {
            (None, _) => 0,
            (_, last) if last == death => (self.deaths + DOOMED_DEATHS).min(MOST_DEATHS),
            _ => self.deaths.max(1),
        };
    }
}

#[derive(Default)]
pub struct Archive {
    pub cells: Vec<Cell>,
    /// Each known cell's index in `cells`, if it still has one.
    indices: FxHashMap<CellId, Option<usize>>,
    /// How many cells have ever been found.
    pub found: u64,
}

impl Archive {
    pub fn is_new(&self, id: &CellId) -> bool {
        !self.indices.contains_key(id)
    }

    pub fn index_of(&self, id: &CellId) -> Option<usize> {
        *self.indices.get(id)?
    }

    pub fn cell(&self, id: &CellId) -> Option<&Cell> {
        Some(&self.cells[self.index_of(id)?])
    }

    /// Whether a state that took `frames` to reach would take the place of the one that a cell has.
    pub fn would_replace(&self, id: &CellId, frames: u64) -> bool {
        self.cell(id).is_some_and(|cell| cell.is_bettered_by(frames))
    }

    /// Takes a sighting in, and gives whether its cell is new.
    pub fn add(&mut self, Sighting { id, state, age, is_risky }: Sighting) -> bool {
        match (self.indices.get(&id), state) {
            (Some(&Some(index)), state) => {
                let cell = &mut self.cells[index];
                cell.visits += 1;
                let is_better = |state: &Arc<State>| cell.is_bettered_by(state.play.frames());
                if let Some(state) =
                    state.filter(is_better).filter(|_| !is_risky || cell.deaths >= DOOMED_DEATHS)
                {
                    (cell.state, cell.deaths) = (state, is_risky.into());
                    (cell.age, cell.least_age) = (age, cell.least_age.min(age));
                    (cell.last_death, cell.tries_before) = (None, cell.tries);
                }
                false
            }
            (None, Some(state)) => {
                self.indices.insert(id.clone(), Some(self.cells.len()));
                self.cells.push(Cell {
                    id,
                    state,
                    age,
                    least_age: age,
                    visits: 0,
                    tries: 0,
                    probes: 0,
                    effort: 0,
                    deaths: is_risky.into(),
                    last_death: None,
                    tries_before: 0,
                });
                self.found += 1;
                true
            }
            _ => false,
        }
    }

    /// Counts a probe of a cell's state, and gives how many it had had.
    pub fn note_probe(&mut self, index: usize) -> usize {
        let (state, probes) = (self.cells[index].state.clone(), self.cells[index].probes);
        let sharers = self.cells.iter_mut().filter(|cell| Arc::ptr_eq(&cell.state, &state));
        sharers.for_each(|cell| cell.probes = probes + 1);
        probes
    }

    /// Cells that were found in one frame share theirs.
    pub fn states(&self) -> usize {
        self.cells.chunk_by(|one, next| Arc::ptr_eq(&one.state, &next.state)).count()
    }

    /// Drops the states of the lightest cells, to leave `count`.
    pub fn trim(&mut self, weights: &[f64], count: usize) {
        let mut order: Vec<_> = (0..self.cells.len()).collect();
        order.sort_by(|&one, &other| weights[other].total_cmp(&weights[one]));
        let mut is_kept = vec![false; order.len()];
        order[..count].iter().for_each(|&index| is_kept[index] = true);
        let mut is_kept = is_kept.into_iter();
        for dropped in self.cells.extract_if(.., |_| is_kept.next() == Some(false)) {
            self.indices.insert(dropped.id, None);
        }
        if self.indices.len() > MOST_REMEMBERED {
            self.indices.clear();
        }
        self.reindex();
    }

    /// Gives each tracked cell other values, or drops it. Of those that become one, the first stays.
    pub fn retrack(&mut self, mut values_of: impl FnMut(&Cell) -> Option<Box<[i64]>>) {
        self.indices.retain(|id, _| !matches!(id, CellId::Tracked(..)));
        self.cells.retain_mut(|cell| {
            let CellId::Tracked(_, lateness) = cell.id else { return true };
            let Some(values) = values_of(cell) else { return false };
            cell.id = CellId::Tracked(values, lateness);
            self.indices.insert(cell.id.clone(), None).is_none()
        });
        self.reindex();
    }

    fn reindex(&mut self) {
        let indices = (0..).zip(&self.cells).map(|(index, cell)| (cell.id.clone(), Some(index)));
        self.indices.extend(indices);
    }
}
