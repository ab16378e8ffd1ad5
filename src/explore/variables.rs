//! How each of the game's variables behaves: its values, its steps, and what moves it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::common::KeySet;

const SMALL_STEP: u8 = 8;
/// What a step up or down adds to an address in a map that is as wide as the screen.
const ROW_STEPS: std::ops::RangeInclusive<u8> = 31..=33;
/// Changes this close in time belong together: a pass of the main loop may span frames.
const SAME_MOMENT_FRAMES: u64 = 2;
const BURST_FRAMES: u64 = 10;
/// A player is put back at the start within this long of losing a life.
const RESPAWN_FRAMES: u64 = 64;
/// A slow variable keeps a value for this long, on average.
const SLOW_FRAMES: u64 = 150;

/// How often a variable has changed in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steps {
    pub up: u64,
    pub down: u64,
    pub rows: u64,
    pub leaps: u64,
    /// Of all those, the changes back to its value at the start of the episode.
    pub returns: u64,
}

impl Steps {
    /// Gives whether it is a leap.
    pub fn count(&mut self, first: u8, from: u8, to: u8) -> bool {
        let leaps = self.leaps;
        let (up, down) = (to.wrapping_sub(from), from.wrapping_sub(to));
        *match up.min(down) {
            size if ROW_STEPS.contains(&size) => &mut self.rows,
            size if size > SMALL_STEP => &mut self.leaps,
            size if size == up => &mut self.up,
            _ => &mut self.down,
        } += 1;
        self.returns += u64::from(to == first);
        self.leaps > leaps
    }

    fn add(&mut self, more: Self) {
        self.up += more.up;
        self.down += more.down;
        self.rows += more.rows;
        self.leaps += more.leaps;
        self.returns += more.returns;
    }

    pub fn all(self) -> u64 {
        self.up + self.down + self.rows + self.leaps
    }
}

/// A change of a slow variable, or a leap of the player.
#[derive(Clone, Copy, Debug)]
pub struct Change {
    pub offset: u32,
    pub from: u8,
    pub to: u8,
    /// After how many frames of play it came, and where the player then was.
    pub frame: u64,
    pub place: i64,
    pub is_leap: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// Its value when the search began.
    pub first: u8,
    /// Whether only code in ROM writes to it.
    pub is_firmwares: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub origin: Origin,
    /// How many values it has taken, the least and the greatest, and the last to be found.
    pub values: u32,
    pub range: Option<(u8, u8)>,
    pub newest: u8,
    pub steps: Steps,
    /// The frames in which its steps were counted.
    pub frames: u64,
    /// The frames that have been played on from its values.
    pub effort: u64,
    /// In how many probes a key has moved it, and in how many each key has.
    pub probes: u32,
    pub keys: FxHashMap<KeySet, u32>,
    /// How many probes in a row, each from its frontier, have found another value.
    pub streak: u32,
    /// How often it has changed at the same moment wherever the player had gone.
    pub ticks: u64,
    /// The last change to each value.
    last_changes: BTreeMap<u8, Change>,
    /// How often it has changed just after another change, as a floor does that crumbles.
    pub bursts: u64,
    /// How often it has gone up by one and down by one.
    pub rises: u64,
    pub falls: u64,
    /// How many of its changes were near a leap of the player, and how many were seen not to be.
    pub near_leaps: u64,
    pub far_from_leaps: u64,
    /// The most that it has fallen from.
    pub full: u8,
}

impl Variable {
    /// The values that are likeliest to lead on to others.
    pub fn frontier(&self) -> impl Iterator<Item = u8> + use<> {
        let (first, newest) = (self.origin.first, self.newest);
        let ends =
            self.range.into_iter().flat_map(<[u8; 2]>::from).filter(move |&end| end != newest);
        ends.chain([newest]).filter(move |&value| value != first)
    }

    pub fn usual_keys(&self) -> KeySet {
        let usual = self.keys.iter().filter(|&(_, &probes)| probes * 4 > self.probes);
        usual.fold(KeySet::NONE, |all, (&key, _)| all | key)
    }

    pub fn moves_the_player(&self) -> bool {
        self.near_leaps > self.far_from_leaps * 2
    }

    pub fn is_slow(&self) -> bool {
        self.steps.all() * SLOW_FRAMES <= self.frames.max(SLOW_FRAMES * SLOW_FRAMES)
    }
}

#[derive(Default)]
pub struct Variables {
    /// Offsets in RAM, in order, each with whether it is slow.
    pub watched: Vec<(u32, bool)>,
    all: BTreeMap<u32, Variable>,
}

impl Variables {
    pub fn watch(&mut self, origins: BTreeMap<u32, Origin>) {
        let watch = |(offset, origin)| {
            let variable = self.all.entry(offset).or_default();
            variable.origin = origin;
            (offset, variable.is_slow())
        };
        self.watched = origins.into_iter().map(watch).collect();
    }

    /// The values of those that are watched.
    pub fn read(&self, ram: &[u8]) -> Vec<u8> {
        self.watched.iter().map(|&(offset, _)| ram[offset as usize]).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Variable)> {
        self.watched.iter().map(|&(offset, _)| (offset, &self.all[&offset]))
    }

    /// Unless it has turned out to be part of a buffer.
    pub fn get(&self, offset: u32) -> Option<&Variable> {
        self.watched.binary_search_by_key(&offset, |&(offset, _)| offset).ok()?;
        self.all.get(&offset)
    }

    pub fn get_mut(&mut self, offset: u32) -> &mut Variable {
        self.all.entry(offset).or_default()
    }

    pub fn found_value(&mut self, offset: u32, value: u8) {
        let variable = self.get_mut(offset);
        let (least, greatest) = variable.range.unwrap_or((value, value));
        variable.range = Some((least.min(value), greatest.max(value)));
        variable.values += 1;
        if value != variable.origin.first {
            variable.newest = value;
        }
    }

    /// Takes in the steps of the watched variables over some frames.
    pub fn learn_steps(&mut self, steps: &[Steps], frames: u64) {
        for (&(offset, _), &steps) in self.watched.iter().zip(steps) {
            let variable = self.all.entry(offset).or_default();
            variable.steps.add(steps);
            variable.frames += frames;
        }
    }

    /// Takes in the changes of an episode that ended after so many frames of play.
    pub fn learn_changes(&mut self, changes: &[Change], end: u64) {
        let (leaps, changes): (Vec<&Change>, Vec<_>) = changes.iter().partition(|it| it.is_leap);
        let mut latest = FxHashMap::default();
        for change in changes {
            let is_within = |other: &Change, most| other.frame.abs_diff(change.frame) <= most;
            let variable = self.get_mut(change.offset);
            let last = variable.last_changes.insert(change.to, *change);
            let is_tick =
                |last: Change| is_within(&last, SAME_MOMENT_FRAMES) && last.place != change.place;
            variable.ticks += u64::from(last.is_some_and(is_tick));
            let previous = latest.insert(change.offset, change);
            variable.bursts += u64::from(previous.is_some_and(|it| is_within(it, BURST_FRAMES)));
            variable.rises += u64::from(change.from.checked_add(1) == Some(change.to));
            if change.from.checked_sub(1) == Some(change.to) {
                (variable.falls, variable.full) =
                    (variable.falls + 1, variable.full.max(change.from));
            }
            if leaps.iter().any(|leap| is_within(leap, RESPAWN_FRAMES)) {
                variable.near_leaps += 1;
            } else if end - change.frame >= RESPAWN_FRAMES {
                variable.far_from_leaps += 1;
            }
        }
    }
}
