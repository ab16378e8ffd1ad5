//! A probe taps each key in turn from one state, to see which keys the game answers, and with what.

use std::collections::BTreeMap;

use super::archive::CellId;
use super::knowledge::Knowledge;
use super::player::Player;
use super::variables::{Variable, Variables};
use crate::common::KeySet;

/// A game answers fewer keys than this in any one way, or it answers any key.
const MANY_KEYS: usize = 12;

pub struct Probe {
    /// The watched variables at the start, and after the tap of each key. One tap is of no key.
    before: Vec<u8>,
    pub taps: Vec<(KeySet, Vec<u8>)>,
    /// If it starts from a variable's value: that variable, and how many values it had taken.
    lead: Option<(u32, Option<u32>)>,
}

impl Probe {
    /// For the cell with this index, before any of its episodes is taken in. `player` is left anywhere.
    pub fn new(source: usize, known: &Knowledge, player: &mut Player) -> Self {
        let cell = &known.archive.cells[source];
        let lead = match cell.id {
            CellId::Value(offset, _) => {
                Some((offset, known.variables.get(offset).map(|it| it.values)))
            }
            _ => None,
        };
        Self { before: known.variables.read(player.ram_at(&cell.state)), taps: Vec::new(), lead }
    }

    /// Call it once its episodes have been taken in.
    pub fn teach(self, known: &mut Knowledge) {
        known.moves.learn_answers(&self.answered_keys(&mut known.variables));
        if let Some((offset, before)) = self.lead {
            let Variable { streak, values, .. } = known.variables.get_mut(offset);
            *streak = if Some(*values) > before { *streak + 1 } else { *streak / 2 };
        }
    }

    /// Tells each variable which keys moved it, and gives the first key to have had each different
    /// effect.
    fn answered_keys(&self, variables: &mut Variables) -> Vec<KeySet> {
        let Self { before, taps, .. } = self;
        let Some((_, idle)) = taps.iter().find(|(key, _)| key.is_empty()) else {
            return Vec::new();
        };
        let mut effects = vec![Vec::new(); taps.len()];
        for (index, (offset, _)) in variables.watched.clone().into_iter().enumerate() {
            // What only stops changing has been paused, and not steered.
            let moves = |after: &[u8]| ![idle[index], before[index]].contains(&after[index]);
            let movers: Vec<_> = taps.iter().enumerate().filter(|(_, tap)| moves(&tap.1)).collect();
            if !(1..MANY_KEYS).contains(&movers.len()) {
                continue;
            }
            let variable = variables.get_mut(offset);
            variable.probes += 1;
            for (number, (key, after)) in movers {
                *variable.keys.entry(*key).or_default() += 1;
                effects[number].push((offset, after[index]));
            }
        }
        let mut firsts = BTreeMap::new();
        for (&(key, _), effect) in taps.iter().zip(effects).filter(|(_, it)| !it.is_empty()) {
            firsts.entry(effect).or_insert(key);
        }
        firsts.into_values().collect()
    }
}
