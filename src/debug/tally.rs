//! Counting in a map at every step of the CPU.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// As `entry(key).or_default()`, but quicker for a key that is there.
#[inline(always)]
pub fn update<K: Eq + Hash, V: Default, T>(
    map: &mut FxHashMap<K, V>,
    key: K,
    change: impl FnOnce(&mut V) -> T,
) -> T {
    match map.get_mut(&key) {
        Some(value) => change(value),
        None => change(map.entry(key).or_default()),
    }
}
