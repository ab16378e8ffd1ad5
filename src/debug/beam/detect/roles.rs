//! Tells the code that erases from the code that draws.
//!
//! A byte that keeps changing between two values does not say which of them is the sprite. Two
//! things do. An eraser leaves the plain values that fill or tile the screen, and a drawer covers
//! them. On a busier background, an eraser's work is still what gets undone at once, or what
//! puts back the values that a moving sprite had covered.

use rustc_hash::FxHashMap;

use crate::common::{Place, Plane, Ticks};
use crate::debug::beam::marks::Writer;
use crate::debug::beam::thresholds::{
    BRIEF_TICKS, HABIT_CHANGES, MOVING_EVIDENCE_SHARE, PASSING_RATIO, PLAIN_EVIDENCE_SHARE,
    PLAIN_SHARE, ROLE_MAJORITY, TILE_RARITY, TILE_SHARE, UNDOING_EVIDENCE_SHARE,
};
use crate::debug::beam::trace::changes::{Change, Changes, Id};
use crate::debug::beam::trace::scan::Scan;
use crate::debug::calls::{Calls, Path};

/// A survey looks at one byte in this many. It shares no factor with common tile sizes.
const SURVEY_STRIDE: usize = 7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Unknown,
    Eraser,
    Drawer,
}

/// Counts of some code's changes. In each pair, the first speaks for an eraser.
#[derive(Clone, Copy, Default)]
struct Tally {
    all: u32,
    /// To a plain value, and from one.
    plain: [u32; 2],
    /// Undone at once, and undoing.
    undoing: [u32; 2],
    /// Putting back what was covered on new ground, and covering that.
    moving: [u32; 2],
}

impl Tally {
    #[inline]
    fn add(&mut self, more: &Self) {
        let fading = u32::from(self.all >= HABIT_CHANGES);
        let add = |one: u32, other: u32| (one >> fading) + other;
        self.all = add(self.all, more.all);
        self.plain = [0, 1].map(|side| add(self.plain[side], more.plain[side]));
        self.undoing = [0, 1].map(|side| add(self.undoing[side], more.undoing[side]));
        self.moving = [0, 1].map(|side| add(self.moving[side], more.moving[side]));
    }

    fn role(&self) -> Option<Role> {
        self.role_by_values()
            .or_else(|| self.majority(self.undoing, UNDOING_EVIDENCE_SHARE))
            .or_else(|| self.majority(self.moving, MOVING_EVIDENCE_SHARE))
    }

    fn role_by_values(&self) -> Option<Role> {
        self.majority(self.plain, PLAIN_EVIDENCE_SHARE)
    }

    fn majority(&self, [erasing, drawing]: [u32; 2], share: u32) -> Option<Role> {
        let wins = |votes: u32, against: u32| {
            votes >= self.all / share && votes >= (against + 1) * ROLE_MAJORITY
        };
        let eraser = wins(erasing, drawing).then_some(Role::Eraser);
        eraser.or(wins(drawing, erasing).then_some(Role::Drawer))
    }
}

/// What is known of one chain of calls.
#[derive(Clone, Copy, Default)]
struct Habits {
    tally: Tally,
    /// This frame's part, not yet in the tally.
    fresh: Tally,
    is_listed: bool,
    role: Option<Role>,
    /// The first changes of its last two runs, and the time of its last change.
    runs: [Id; 2],
    latest: Ticks,
}

#[derive(Clone)]
pub struct Roles {
    /// By plane, pixels first, and value: how common it is, and what it counts as plainer than.
    commonness: [[(u32, u32); 256]; 2],
    written: [[u32; 256]; 2],
    by_path: Vec<Habits>,
    by_routine: FxHashMap<Place, Tally>,
    /// For code that both erases and draws, with different instructions.
    by_instruction: FxHashMap<Place, Tally>,
    active: Vec<Path>,
}

impl Roles {
    pub fn new() -> Self {
        let (by_path, by_routine, by_instruction, active) = Default::default();
        let (commonness, written) = ([[(0, 0); 256]; 2], [[0; 256]; 2]);
        Self { commonness, written, by_path, by_routine, by_instruction, active }
    }

    /// Finds the values that fill the screen now, or have lately been written all over it.
    pub fn survey(&mut self, scan: &Scan, ram: &[u8]) {
        let mut counts = [[0u32; 256]; 2];
        for (number, fetch) in scan.fetches.iter().enumerate() {
            let counts = &mut counts[usize::from(fetch.plane == Plane::Attribute)];
            let bytes = ram[fetch.offset as usize..][..fetch.length.into()].iter();
            let sample = bytes.skip(number % SURVEY_STRIDE).step_by(SURVEY_STRIDE);
            sample.for_each(|&value| counts[usize::from(value)] += SURVEY_STRIDE as u32);
        }
        for (plane, counts) in counts.iter().enumerate() {
            let fetched: u32 = counts.iter().sum();
            let bytes = if plane == 0 { fetched } else { fetched / 8 };
            let written = std::mem::replace(&mut self.written[plane], [0; 256]);
            self.commonness[plane] = std::array::from_fn(|value| match counts[value] {
                count if value == 0 || count * PLAIN_SHARE > fetched || written[value] > bytes => {
                    (u32::MAX, u32::MAX)
                }
                count if count * TILE_SHARE > fetched => (count, count / TILE_RARITY),
                count => (count, 0),
            });
        }
    }

    /// What one change seems to do, whoever made it.
    #[inline]
    pub fn by_values(&self, change: &Change) -> Role {
        let commonness = &self.commonness[usize::from(change.is_attribute)];
        let [old, new] = [change.old, change.new].map(|value| commonness[usize::from(value)]);
        match (old.0 < new.1, new.0 < old.1) {
            (true, _) => Role::Eraser,
            (_, true) => Role::Drawer,
            _ => Role::Unknown,
        }
    }

    #[inline]
    pub fn learn(&mut self, change: &Change, changes: &Changes) {
        self.written[usize::from(change.is_attribute)][usize::from(change.new)] += 1;
        let by_another = changes.before(change).filter(|last| last.writer != change.writer);
        let undone = by_another.filter(|last| {
            let life = change.time - last.time;
            (last.old, last.update) == (change.new, change.update)
                && life < BRIEF_TICKS
                && changes.before(last).is_none_or(|prior| {
                    prior.update != last.update || last.time - prior.time > life * PASSING_RATIO
                })
        });
        let role = self.by_values(change);
        let plain = [Role::Eraser, Role::Drawer].map(|side| u32::from(role == side));
        let undoing = [0, undone.is_some().into()];
        self.count(change.writer, Tally { all: 1, plain, undoing, ..Tally::default() });
        let habits = &mut self.by_path[change.writer.path.index()];
        if change.time > std::mem::replace(&mut habits.latest, change.time) + BRIEF_TICKS {
            habits.runs = [habits.runs[1], change.id];
        }
        if role == Role::Unknown
            && let Some(last) = by_another.filter(|last| last.old == change.new)
            && self.is_on_new_ground(last, changes)
        {
            self.count(change.writer, Tally { moving: [1, 0], ..Tally::default() });
            self.count(last.writer, Tally { moving: [0, 1], ..Tally::default() });
        }
        if let Some(last) = undone {
            self.count(last.writer, Tally { undoing: [1, 0], ..Tally::default() });
        }
        // What covered no plain value was still a drawing, if it is now erased to one.
        if role == Role::Eraser
            && let Some(last) = by_another
            && self.by_values(last) == Role::Unknown
        {
            self.count(last.writer, Tally { plain: [0, 1], ..Tally::default() });
        }
    }

    /// Whether its writer left the byte alone in the run before, and so did all others since.
    fn is_on_new_ground(&self, change: &Change, changes: &Changes) -> bool {
        let [earlier, latest] =
            self.by_path[change.writer.path.index()].runs.map(|id| changes.get(id));
        earlier.zip(latest).is_some_and(|(earlier, latest)| {
            latest.time <= change.time
                && changes.before(change).is_none_or(|it| it.time < earlier.time)
        })
    }

    /// Whether much of a routine's work is undone at once, as it is if it erases by XOR.
    pub fn is_often_undone(&self, routine: Place) -> bool {
        self.by_routine
            .get(&routine)
            .is_some_and(|it| it.undoing[0] * UNDOING_EVIDENCE_SHARE >= it.all)
    }

    /// Whether a change leaves one of the values that fill or tile the screen.
    pub fn leaves_plain(&self, change: &Change) -> bool {
        self.commonness[usize::from(change.is_attribute)][usize::from(change.new)].1 > 0
    }

    #[inline]
    fn count(&mut self, writer: Writer, evidence: Tally) {
        if writer.path.index() >= self.by_path.len() {
            self.by_path.resize(writer.path.index() + 1, Habits::default());
        }
        let habits = &mut self.by_path[writer.path.index()];
        if !std::mem::replace(&mut habits.is_listed, true) {
            self.active.push(writer.path);
        }
        habits.fresh.add(&evidence);
        if habits.role.is_none() {
            self.by_instruction.entry(writer.pc).or_default().add(&evidence);
        }
    }

    /// Decides the roles of the paths that wrote in this frame.
    pub fn end_frame(&mut self, calls: &Calls) {
        let routines = |path| calls.links(path).map(|link| link.routine);
        for &path in &self.active {
            let habits = &mut self.by_path[path.index()];
            let fresh = std::mem::take(&mut habits.fresh);
            habits.tally.add(&fresh);
            routines(path).for_each(|it| self.by_routine.entry(it).or_default().add(&fresh));
        }
        for path in self.active.drain(..) {
            let habits = &mut self.by_path[path.index()];
            // A rare path, such as one that spawns a sprite, ends in routines whose work is known.
            let tallies = routines(path).map(|routine| &self.by_routine[&routine]);
            let mut better_known = tallies.filter(|it| it.all > habits.tally.all * ROLE_MAJORITY);
            let role = habits.tally.role_by_values().or_else(|| better_known.find_map(Tally::role));
            habits.role = role.or_else(|| habits.tally.role());
            habits.is_listed = false;
        }
    }

    #[inline]
    pub fn of(&self, writer: Writer) -> Role {
        let by_instruction = || self.by_instruction.get(&writer.pc)?.role();
        self.by_path[writer.path.index()].role.or_else(by_instruction).unwrap_or_default()
    }
}
