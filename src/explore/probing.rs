//! A probe taps each key in turn from one state, to see which keys the game answers, and with what.

use std::collections::BTreeMap;

use super::variables::Variables;
use crate::common::KeySet;

/// A game answers fewer keys than this in any one way, or it answers any key.
const MANY_KEYS: usize = 12;

/// The watched variables' values around one tap.
pub struct Tap {
    pub key: KeySet,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

/// Tells each variable which keys moved it, and gives the first key to have had each different
/// effect. One of the taps is of no key.
pub fn answered_keys(taps: &[Tap], variables: &mut Variables) -> Vec<KeySet> {
    let Some(idle) = taps.iter().find(|tap| tap.key.is_empty()) else { return Vec::new() };
    let mut effects = vec![Vec::new(); taps.len()];
    for (index, (offset, _)) in variables.watched.clone().into_iter().enumerate() {
        // What only stops changing has been paused, and not steered.
        let moves = |tap: &Tap| ![idle.after[index], tap.before[index]].contains(&tap.after[index]);
        let movers: Vec<_> = taps.iter().enumerate().filter(|(_, tap)| moves(tap)).collect();
        if !(1..MANY_KEYS).contains(&movers.len()) {
            continue;
        }
        let variable = variables.get_mut(offset);
        variable.probes += 1;
        for (number, tap) in movers {
            *variable.keys.entry(tap.key).or_default() += 1;
            effects[number].push((offset, tap.after[index]));
        }
    }
    let mut firsts = BTreeMap::new();
    for (tap, effect) in taps.iter().zip(effects).filter(|(_, effect)| !effect.is_empty()) {
        firsts.entry(effect).or_insert(tap.key);
    }
    firsts.into_values().collect()
}
