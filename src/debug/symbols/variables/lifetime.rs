//! Where in its function a local is really in the place that sdcc names for it.
//!
//! sdcc gives one place for each, but not for how long. It drops assignments that nothing reads,
//! keeps some values elsewhere, and lends the place to other things. So a value is believed only if
//! a line that assigns the variable left it there, a line that reads the variable goes on to use
//! it, and nothing has come between on any way through the code.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::body::Body;
use super::effects::Slot;
use super::mentions::Mentions;

/// A bit for each of the first stretches that assign the variable. Later ones are not believed.
type Origins = u128;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    /// This byte of the variable, as one of these stretches left it.
    Byte(usize, Origins),
    /// Written by the line that is assigning the variable.
    Fresh,
}

/// A slot that is not listed holds something else.
type Contents = FxHashMap<Slot, Content>;

pub struct Lifetime<'a> {
    pub body: &'a Body,
    /// Its bytes, lowest first.
    pub home: &'a [Slot],
    /// If it is a parameter: where it is on entry.
    pub passed: &'a [Slot],
    /// The line of each of the body's stretches, counted from the function's first.
    pub lines: &'a [usize],
    pub texts: &'a [String],
    /// What each of those lines says of it.
    pub mentions: &'a [Mentions],
}

struct Findings {
    before: BTreeMap<u16, Contents>,
    /// For each byte, the origins whose value is used as the variable.
    used: Vec<Origins>,
    /// The lines that write to its home.
    storing: FxHashSet<usize>,
    /// The lines that have any code.
    coded: FxHashSet<usize>,
}

impl Lifetime<'_> {
    /// The addresses at which its home can be believed.
    pub fn addresses(&self) -> FxHashSet<u16> {
        let Findings { before, used, .. } = self.follow();
        let is_there = |contents: &Contents| {
            self.home.iter().enumerate().all(|(index, slot)| {
                matches!(contents.get(slot), Some(&Content::Byte(own, origins))
                    if own == index && origins & !used[index] == 0)
            })
        };
        before.into_iter().filter(|(_, contents)| is_there(contents)).map(|(at, _)| at).collect()
    }

    fn follow(&self) -> Findings {
        let steps = &self.body.steps;
        let stores = steps
            .values()
            .filter(|it| it.effects.writes.iter().any(|(to, _)| self.home.contains(to)));
        let mut found = Findings {
            before: BTreeMap::new(),
            used: vec![0; self.home.len()],
            coded: steps.values().map(|step| self.lines[step.stretch]).collect(),
            storing: stores.map(|step| self.lines[step.stretch]).collect(),
        };
        let Some(first) = steps.get(&self.body.start) else { return found };
        let mut entry: Contents = self
            .passed
            .iter()
            .enumerate()
            .map(|(index, &slot)| (slot, Content::Byte(index, 0)))
            .collect();
        self.pass(&mut entry, 0, first.stretch, &found);
        found.before.insert(self.body.start, entry);

        let mut pending = BTreeSet::from([self.body.start]);
        while let Some(address) = pending.pop_first() {
            let (step, mut contents) = (&steps[&address], found.before[&address].clone());
            let line = self.lines[step.stretch];
            if self.is_read_in(line) {
                for slot in &step.effects.reads {
                    if let Some(&Content::Byte(index, origins)) = contents.get(slot) {
                        found.used[index] |= origins;
                    }
                }
            }
            let before = &found.before[&address];
            // What the line goes on to use was only a step on the way to the value.
            if self.mentions[line].contains(Mentions::SETS) {
                contents
                    .retain(|slot, it| *it != Content::Fresh || !step.effects.reads.contains(slot));
            }
            let is_assigning = self.is_assigned_in(line) && !step.effects.is_shuffle;
            for (to, from) in &step.effects.writes {
                let copied = from.and_then(|from| before.get(&from).copied());
                match copied.or(is_assigning.then_some(Content::Fresh)) {
                    Some(content) => contents.insert(*to, content),
                    None => contents.remove(to),
                };
            }
            for &next in &step.next {
                let mut contents = contents.clone();
                self.pass(&mut contents, step.stretch, steps[&next].stretch, &found);
                if let Some(earlier) = found.before.get(&next) {
                    contents = met(earlier, &contents);
                }
                if found.before.get(&next) != Some(&contents) {
                    found.before.insert(next, contents);
                    pending.insert(next);
                }
            }
        }
        found
    }

    fn is_assigned_in(&self, line: usize) -> bool {
        self.mentions[line].contains(Mentions::ASSIGNS)
    }

    /// A statement may go on over the lines after it.
    fn is_read_in(&self, line: usize) -> bool {
        let goes_on = |it: &usize| !self.texts[it - 1].contains([';', '{', '}']);
        let rest = (line + 1..self.texts.len()).take_while(goes_on);
        rest.chain([line]).any(|it| self.mentions[it].contains(Mentions::READS))
    }

    /// The line that closes the innermost block that is open at the end of `line`.
    fn end_of_block(&self, line: usize) -> usize {
        let mut depth = 0;
        let closes = |it: &usize| {
            let count = |brace| self.texts[*it].matches(brace).count() as isize;
            depth += count('{') - count('}');
            depth < 0
        };
        (line + 1..self.texts.len()).find(closes).unwrap_or(self.texts.len())
    }

    /// Goes from one stretch to another.
    fn pass(&self, contents: &mut Contents, from: usize, to: usize, found: &Findings) {
        let (line, next) = (self.lines[from], self.lines[to]);
        if line == next {
            return;
        }
        if self.is_assigned_in(line) {
            *contents = self.assigned(contents, from, found).unwrap_or_default();
        }
        // Going back, it may first pass the rest of a loop's body.
        let end = match next > line {
            true => next,
            false => {
                let furthest = self.lines[..=from].iter().max().copied().unwrap_or(line);
                let past = self.end_of_block(next);
                (furthest + 1..past).find(|it| found.coded.contains(it)).unwrap_or(past)
            }
        };
        if (line + 1..end).any(|it| self.is_assigned_in(it) && !found.coded.contains(&it)) {
            contents.clear();
        }
    }

    /// What is left at the end of a line that assigns the variable, at least on some way through it.
    fn assigned(&self, contents: &Contents, stretch: usize, found: &Findings) -> Option<Contents> {
        let line = self.lines[stretch];
        if !found.storing.contains(&line) {
            return None;
        }
        let rank = self.lines[..stretch].iter().filter(|&&it| self.is_assigned_in(it)).count();
        let origin = Origins::checked_shl(1, rank as u32)?;
        let byte = |(index, &slot): (usize, &Slot)| match *contents.get(&slot)? {
            Content::Byte(own, origins) => {
                (own == index).then_some((slot, Content::Byte(index, origins | origin)))
            }
            Content::Fresh => Some((slot, Content::Byte(index, origin))),
        };
        self.home.iter().enumerate().map(byte).collect()
    }
}

/// What is so on both of two ways to a place.
fn met(one: &Contents, other: &Contents) -> Contents {
    let both = one.iter().filter_map(|(slot, content)| {
        let met = match (*content, *other.get(slot)?) {
            (Content::Byte(index, origins), Content::Byte(same, more)) => {
                (index == same).then_some(Content::Byte(index, origins | more))?
            }
            _ => Content::Fresh,
        };
        Some((*slot, met))
    });
    both.collect()
}
