//! Where on the map to play on from.
//!
//! The first tracked values, as far as they seldom change, are the stage that the game has got to:
//! its level, or the items taken. The rest are the place within that stage. Play goes mostly to
//! stages that lie many others from the start, while that yields, and there to seldom-seen places.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::archive::{Cell, CellId};
use super::weights::power;

/// A value that lasts this long on average belongs to the stage.
const STAGE_FRAMES: u64 = 150;
/// How much more a stage is played than the one that led to it, over at most so many stages.
const DEPTH_FAVOUR: f64 = 24.0;
const MOST_FAVOURED_STAGES: i32 = 3;
/// After this many tries with nothing new anywhere, half of that favour is gone.
const DROUGHT_TRIES: f64 = 25.0;
/// After this many tries that found nothing, and as many again for each place that it has, a stage
/// has lost over half of its weight.
const PATIENCE_TRIES: (f64, f64) = (1.6, 0.33);
/// What is left of those counts after a discovery.
const RELIEF: f64 = 0.45;
/// A try tells as much about a cell as this many visits.
const VISITS_FOR_A_TRY: f64 = 3.5;
/// A stage is well tried after this many.
const TRIES_FOR_A_PLACE: u32 = 5;
/// A stage with no more places may only have been glimpsed, while a level was being set up.
const GLIMPSED_PLACES: u32 = 12;
/// Of a cell that is come to late, beside the same place come to soonest.
const LATE_WEIGHT: f64 = 0.012;
/// Past this many, what is known of stages and places is learnt afresh.
const MOST_KNOWN: usize = 1 << 19;

#[derive(Clone, Copy, Default)]
struct Stage {
    /// How many stages led to it.
    depth: i32,
    places: u32,
    tries: u32,
    fruitless_tries: f64,
}

impl Stage {
    fn staleness(&self) -> f64 {
        let patience = PATIENCE_TRIES.0 + PATIENCE_TRIES.1 * f64::from(self.places);
        // One in which the player can hardly move is more likely a death than a hard room.
        power(
            1.0 + self.fruitless_tries / patience,
            if self.places > GLIMPSED_PLACES { 1.25 } else { 2.5 },
        )
    }
}

#[derive(Default)]
pub struct Tracking {
    /// How often each value has changed, in how many frames.
    changes: Vec<u64>,
    frames: u64,
    /// By the hash of the first so many values, for each number of them.
    stages: FxHashMap<u64, Stage>,
    deepest: i32,
    fruitless_tries: f64,
    /// Visits, by the hash of the last so many.
    places: FxHashMap<u64, u32>,
}

fn hash(values: &[i64]) -> u64 {
    FxBuildHasher.hash_one(values)
}

impl Tracking {
    /// Those of the values that make the stage: never the last, and always the first of several.
    pub fn stage_of<'a>(&self, values: &'a [i64]) -> &'a [i64] {
        let lasts = |&&changes: &&u64| changes * STAGE_FRAMES <= self.frames;
        let most = values.len().saturating_sub(1);
        &values[..self.changes.iter().take_while(lasts).count().clamp(most.min(1), most)]
    }

    fn stage(&self, stage: &[i64]) -> Option<Stage> {
        self.stages.get(&hash(stage)).copied()
    }

    pub fn is_well_tried(&self, values: &[i64]) -> bool {
        self.stage(self.stage_of(values))
            .is_some_and(|stage| stage.tries >= stage.places * TRIES_FOR_A_PLACE)
    }

    pub fn tried(&mut self, values: &[i64], frames: u64) {
        self.frames += frames;
        self.fruitless_tries += 1.0;
        for length in 0..values.len() {
            let stage = self.stages.entry(hash(&values[..length])).or_default();
            (stage.tries, stage.fruitless_tries) = (stage.tries + 1, stage.fruitless_tries + 1.0);
        }
        if self.stages.len() + self.places.len() > MOST_KNOWN {
            *self = Self::default();
        }
    }

    pub fn moved(&mut self, from: &[i64], to: &[i64], is_new: bool) {
        self.changes.resize(to.len(), 0);
        for length in 0..to.len() {
            self.changes[length] += u64::from(from.get(length).is_some_and(|&it| it != to[length]));
            *self.places.entry(hash(&to[length..])).or_default() += 1;
            if is_new {
                // Play that comes from off the map has found something that the map had not.
                let before = from.get(..length).and_then(|from| self.stage(from));
                let depth = before.map_or(self.deepest, |before| before.depth) + 1;
                let stage = self.stages.entry(hash(&to[..length])).or_default();
                if stage.places <= GLIMPSED_PLACES && from.get(..length) != Some(&to[..length]) {
                    stage.depth = depth.max(stage.depth);
                }
                (stage.places, stage.fruitless_tries) =
                    (stage.places + 1, stage.fruitless_tries * RELIEF);
                self.deepest = self.deepest.max(stage.depth);
            }
        }
        if is_new {
            self.fruitless_tries *= RELIEF;
        }
    }

    /// Takes on a cell whose stage and place were `old` in another tracking.
    pub fn carry_over(&mut self, other: &Self, old: &[i64], new: &[i64; 2], visits: u32) {
        let before = other.stage(other.stage_of(old)).unwrap_or_default();
        let stage = self.stages.entry(hash(&new[..1])).or_insert(Stage { places: 0, ..before });
        (stage.depth, stage.places) = (stage.depth.min(before.depth), stage.places + 1);
        self.deepest = self.deepest.max(stage.depth);
        *self.places.entry(hash(&new[1..])).or_default() += visits;
    }

    pub fn weights(&self, cells: &[Cell]) -> Vec<f64> {
        let mut totals = FxHashMap::<u64, f64>::default();
        let within = cells.iter().map(|cell| {
            let CellId::Tracked(values, _) = &cell.id else { return None };
            let (stage, place) = values.split_at(self.stage_of(values).len());
            let everywhere = f64::from(self.places.get(&hash(place)).copied().unwrap_or(0) + 1);
            let here = f64::from(1 + cell.visits) + VISITS_FOR_A_TRY * f64::from(cell.tries);
            let commonness = power(here, 2.75) * power(everywhere, 0.75);
            let worth = if cell.id.is_late() { LATE_WEIGHT } else { 1.0 };
            let weight = worth / (commonness * power(f64::from(1 + cell.deaths), 2.5));
            *totals.entry(hash(stage)).or_default() += weight;
            Some((hash(stage), weight))
        });
        let within: Vec<_> = within.collect();
        let stage = |key: &u64| self.stages.get(key).copied().unwrap_or_default();
        let deepest = totals.keys().map(|key| stage(key).depth).max().unwrap_or(0);
        let favour = 1.0 + (DEPTH_FAVOUR - 1.0) / (1.0 + self.fruitless_tries / DROUGHT_TRIES);
        for (key, total) in &mut totals {
            let behind = (deepest - stage(key).depth).min(MOST_FAVOURED_STAGES);
            *total *= power(favour, behind.into()) * stage(key).staleness();
        }
        within.into_iter().map(|it| it.map_or(0.0, |(key, weight)| weight / totals[&key])).collect()
    }
}
