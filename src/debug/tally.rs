//! Counting in a map at every step of the CPU.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::common::Place;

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

/// A map from a place and a little more, which needs no hashing: few keys share an address.
pub struct ByPlace<More, Value> {
    /// For each address, the number of its latest entry, counting from 1.
    latest: Vec<u32>,
    /// Each with the number of the one before it at its address.
    entries: Vec<((Place, More), Value, u32)>,
}

impl<More, Value> Default for ByPlace<More, Value> {
    fn default() -> Self {
        Self { latest: vec![0; 0x1_0000], entries: Vec::new() }
    }
}

impl<More: Eq, Value: Default> ByPlace<More, Value> {
    #[inline(always)]
    pub fn entry(&mut self, place: Place, more: More) -> &mut Value {
        let (latest, key) = (&mut self.latest[usize::from(place.address)], (place, more));
        let mut number = *latest;
        while number > 0 && self.entries[number as usize - 1].0 != key {
            number = self.entries[number as usize - 1].2;
        }
        if number == 0 {
            std::hint::cold_path();
            self.entries.push((key, Value::default(), *latest));
            (*latest, number) = (self.entries.len() as u32, self.entries.len() as u32);
        }
        &mut self.entries[number as usize - 1].1
    }

    pub fn iter(&self) -> impl Iterator<Item = (&(Place, More), &Value)> {
        self.entries.iter().map(|(key, value, _)| (key, value))
    }
}
