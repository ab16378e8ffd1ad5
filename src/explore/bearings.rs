//! With no hints, works out what an author would have said to track and to avoid.
//!
//! The player's place is the two variables that the keys move a little at a time, both ways. The
//! stage is the variables that seldom change and that play changes, such as the room or the score.
//! One of those that counts down may be energy, and is left out. If the player leaps each time that
//! it does, it counts lives.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::variables::{Steps, Variable, Variables};

/// A coordinate has moved each way this often, and over this many values.
const LEAST_STEPS: u64 = 8;
const LEAST_VALUES: u32 = 6;
/// The longer side of the map is cut into at least this many cells, and fewer than twice that.
const LEAST_CELLS: u8 = 16;
/// A coordinate gives way only to one that is this much more likely, as each change has its cost.
const INCUMBENCY: u64 = 2;
/// A variable that goes back to its old value this often is a passing state, such as a jump,
/// unless it is the room.
const RETURN_FRAMES: u64 = 4000;
/// One that changes by the clock this much of the time is a timer.
const CHANGES_FOR_A_TICK: u64 = 8;
const LEAST_EVIDENCE: u64 = 3;
const MOST_LIVES: u8 = 9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bearings {
    /// Offsets in RAM, each with the size of its cells.
    coordinates: Vec<(u32, u8)>,
    stage: Vec<u32>,
    /// An offset in RAM, with its value while none has been lost.
    lives: Option<(u32, u8)>,
}

impl Bearings {
    /// The player's cell on the map.
    pub fn place(&self, ram: &[u8]) -> i64 {
        let cells = self.coordinates.iter().map(|&(offset, size)| ram[offset as usize] / size);
        cells.fold(0, |all, cell| all << 8 | i64::from(cell))
    }

    /// The stage and the place, if a place is known and no life has been lost.
    pub fn read(&self, ram: &[u8]) -> Option<[i64; 2]> {
        let mut stage = FxHasher::default();
        self.stage.iter().for_each(|&offset| ram[offset as usize].hash(&mut stage));
        let is_unhurt = self.lives.is_none_or(|(offset, full)| ram[offset as usize] >= full);
        (is_unhurt && !self.coordinates.is_empty())
            .then(|| [stage.finish() as i64, self.place(ram)])
    }

    pub fn is_coordinate(&self, offset: u32) -> bool {
        self.coordinates.iter().any(|&(known, _)| known == offset)
    }

    /// The bearings by all that is now known.
    pub fn reviewed(&self, variables: &Variables) -> Self {
        let coordinates = self.likeliest_coordinates(variables);
        if coordinates.is_empty() {
            return Self::default();
        }
        let span = |(_, it): &(u32, &Variable)| it.range.map_or(0, |(least, most)| most - least);
        let size =
            1 << (coordinates.iter().map(span).max().unwrap_or(0) / LEAST_CELLS).max(1).ilog2();
        let cell = |&(offset, it): &(u32, &Variable)| (offset, if has_rows(it) { 1 } else { size });
        let stage = variables.iter().filter(|(_, it)| is_lasting(it) && !counts_down(it));
        let lives = variables.iter().filter(|(_, it)| counts_lives(it));
        Self {
            coordinates: coordinates.iter().map(cell).collect(),
            stage: stage.map(|(offset, _)| offset).collect(),
            lives: lives.max_by_key(|(_, it)| it.falls).map(|(offset, it)| (offset, it.full)),
        }
    }

    fn likeliest_coordinates<'a>(&self, variables: &'a Variables) -> Vec<(u32, &'a Variable)> {
        let likelihood = |&(offset, it): &(u32, &Variable)| {
            u64::from(it.probes * it.values)
                * if self.is_coordinate(offset) { INCUMBENCY } else { 1 }
        };
        let all: Vec<_> = variables.iter().filter(|(_, it)| may_be_coordinate(it)).collect();
        let Some(first) = all.iter().copied().max_by_key(likelihood) else { return Vec::new() };
        // Copies of the first answer to the same keys. Its partner is seldom far from it.
        let others = all.into_iter().filter(|(_, it)| it.usual_keys() != first.1.usual_keys());
        let nearness =
            |other: &(u32, _)| (likelihood(other) << 16) / u64::from(other.0.abs_diff(first.0));
        let mut both: Vec<_> = [first].into_iter().chain(others.max_by_key(nearness)).collect();
        both.sort_by_key(|&(offset, _)| offset);
        both
    }
}

fn may_be_coordinate(variable: &Variable) -> bool {
    let Steps { up, down, leaps, .. } = variable.steps;
    let goes_both_ways = up.min(down) >= LEAST_STEPS && up.max(down) < up.min(down) * 8;
    let is_smooth = leaps * 8 < variable.steps.all();
    variable.probes > 0 && variable.values >= LEAST_VALUES && goes_both_ways && is_smooth
}

fn has_rows(variable: &Variable) -> bool {
    variable.steps.rows * 8 > variable.steps.all()
}

fn is_lasting(variable: &Variable) -> bool {
    let (changes, returns) = (variable.steps.all(), variable.steps.returns);
    let is_passing = returns >= LEAST_EVIDENCE
        && returns * RETURN_FRAMES > variable.frames
        && !variable.moves_the_player();
    let is_timer =
        variable.ticks >= LEAST_EVIDENCE && variable.ticks * CHANGES_FOR_A_TICK > changes;
    let is_sudden = changes > 0 && variable.bursts * 4 <= changes;
    is_sudden && variable.is_slow() && !variable.origin.is_firmwares && !is_passing && !is_timer
}

fn counts_down(variable: &Variable) -> bool {
    variable.full > 1 && variable.falls > variable.rises * 4
}

fn counts_lives(variable: &Variable) -> bool {
    let is_used_up = counts_down(variable) && variable.falls >= LEAST_EVIDENCE;
    is_used_up && variable.is_slow() && variable.full <= MOST_LIVES && variable.moves_the_player()
}
