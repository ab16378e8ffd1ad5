//! The guest's keys and joysticks.

use std::ops::BitOr;

/// A switch on the guest. Numbers below 96 are places in the machine's own keyboard matrix; the
/// joysticks have the same numbers on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u8);

impl Key {
    /// Up, down, left, right, fire and second fire, for each of the two joysticks.
    pub const JOYSTICKS: [[Key; 6]; 2] = [
        [Key(96), Key(97), Key(98), Key(99), Key(100), Key(101)],
        [Key(104), Key(105), Key(106), Key(107), Key(108), Key(109)],
    ];

    const JOYSTICK_NAMES: [[&str; 6]; 2] = [
        ["joy.up", "joy.down", "joy.left", "joy.right", "joy.fire", "joy.fire2"],
        ["joy2.up", "joy2.down", "joy2.left", "joy2.right", "joy2.fire", "joy2.fire2"],
    ];
}

/// The keys that are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeySet(pub u128);

impl KeySet {
    pub const NONE: Self = Self(0);

    pub fn contains(self, key: Key) -> bool {
        self.0 >> key.0 & 1 != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn without(self, keys: Self) -> Self {
        Self(self.0 & !keys.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Key> {
        (0..128).map(Key).filter(move |&key| self.contains(key))
    }

    /// One joystick's switches, a bit each, in the order of [`Key::JOYSTICKS`].
    pub fn joystick(self, index: usize) -> u8 {
        (self.0 >> Key::JOYSTICKS[index][0].0) as u8 & 0x3F
    }
}

impl From<Key> for KeySet {
    fn from(key: Key) -> Self {
        Self(1 << key.0)
    }
}

impl<Keys: Into<KeySet>> BitOr<Keys> for KeySet {
    type Output = Self;

    fn bitor(self, keys: Keys) -> Self {
        Self(self.0 | keys.into().0)
    }
}

impl FromIterator<Key> for KeySet {
    fn from_iter<Keys: IntoIterator<Item = Key>>(keys: Keys) -> Self {
        keys.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}

/// What a family's keys are called, and which of them type a character.
#[derive(Debug)]
pub struct Keyboard {
    /// The lower-case name of each place in the matrix, or "" where it has no key.
    pub matrix: &'static [&'static str],
    /// Other names that people use, each with the name in `matrix` that it means.
    pub aliases: &'static [(&'static str, &'static str)],
    /// The chords to press, one after another, for the firmware to read this character.
    pub strokes: fn(char) -> Option<Vec<KeySet>>,
}

impl Keyboard {
    /// Every key and joystick switch, with its name.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, Key)> + use<> {
        let matrix = self.matrix.iter().copied().zip((0..).map(Key));
        let names = Key::JOYSTICK_NAMES.into_iter().flatten();
        let joysticks = names.zip(Key::JOYSTICKS.into_iter().flatten());
        matrix.filter(|(name, _)| !name.is_empty()).chain(joysticks)
    }

    /// The key of this name or alias, in any letter case.
    pub fn key(&self, name: &str) -> Option<Key> {
        let alias = self.aliases.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name));
        let name = alias.map_or(name, |&(_, meant)| meant);
        self.keys().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, key)| key)
    }

    /// The keys of a chord such as `caps+1`.
    pub fn chord(&self, names: &str) -> Option<KeySet> {
        names.split('+').map(|name| self.key(name)).collect()
    }

    pub fn name(&self, key: Key) -> Option<&'static str> {
        self.keys().find(|&(_, known)| known == key).map(|(name, _)| name)
    }
}
