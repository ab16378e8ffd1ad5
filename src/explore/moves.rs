//! Which keys to hold next, and for how long. The keys that the game answers are tried most.

use fastrand::Rng;

use super::play::Hold;
use super::weights::pick;
use crate::common::{KeySet, Keyboard};

/// What most games are played with, and how much more often each is tried than any other key.
#[rustfmt::skip]
const USUAL_CHORDS: [(&str, f64); 4] = [
    ("joy.left joy.right joy.fire joy.left+joy.fire joy.right+joy.fire o p space o+space p+space", 4.0),
    ("joy.up joy.down joy.left+joy.up joy.right+joy.up q a o+q p+q m enter", 2.0),
    ("joy.left+joy.down joy.right+joy.down o+a p+a o+m p+m z+space x+space z+enter x+enter", 1.0),
    ("left right up down left+space right+space left+up right+up copy shift", 1.0),
];
/// ESC, and CAPS SHIFT with SPACE, are left out: they would only break into BASIC.
const OTHER_KEYS: &str = "0123456789bcdefghijklnrstuvwxyz";
const OTHER_KEY_WEIGHT: f64 = 0.5;
/// Pairs that seldom do anything together, and how often they are let by.
const OPPOSITES: &str = "o+p q+a z+x left+right up+down joy.left+joy.right joy.up+joy.down";
const OPPOSITES_SHARE: f64 = 0.25;
/// How much of the time no key is down.
const RESTING_SHARE: f64 = 0.04;
/// Once probes have shown which keys the game answers, this share of play is with those.
const ANSWERED_SHARE: f64 = 0.85;
/// What is left of the answers to a key after another probe that had some.
const ANSWER_MEMORY: f64 = 0.75;

/// The shortest hold of each class. The longest is twice that.
const HOLD_FRAMES: [u32; 6] = [3, 5, 11, 22, 43, 86];
/// How often keys that have made a discovery stay down for another hold, and how often the next
/// keys join those that are down.
const PERSISTENCE: f64 = 0.4;
const JOINING: f64 = 0.1;
const MOST_KEYS_DOWN: u32 = 3;

/// How an episode is played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Keys at random.
    Wander,
    /// Keys at random, each for as long as it moves the player over the map.
    Roam,
    /// The same keys throughout, or none.
    Lean,
    /// The same keys, again and again.
    Drum,
    /// This, once, between two rests as long.
    Tap(Hold),
}

pub struct Moves {
    /// Each with its weight.
    chords: (Vec<KeySet>, Vec<f64>),
    /// Each key by itself, with how surely the game answers it.
    answers: (Vec<KeySet>, Vec<f64>),
    opposites: Vec<KeySet>,
}

impl Moves {
    /// `keys` alone and in pairs, or else the usual ones.
    pub fn new(keys: &[KeySet], keyboard: &Keyboard) -> Self {
        let named = |names: &str| keyboard.chord(names);
        let mut chords: Vec<_> = keys.iter().map(|&key| (key, 1.0)).collect();
        for (index, &one) in keys.iter().enumerate() {
            let weight = (2.0 / (keys.len() - 1) as f64).min(1.0);
            chords.extend(keys[..index].iter().map(|&other| (one | other, weight)));
        }
        if keys.is_empty() {
            let usual = USUAL_CHORDS.iter();
            let usual =
                usual.flat_map(|&(all, weight)| all.split(' ').map(move |one| (one, weight)));
            let others = (0..OTHER_KEYS.len()).map(|at| (&OTHER_KEYS[at..=at], OTHER_KEY_WEIGHT));
            let all = usual.chain(others);
            chords.extend(all.filter_map(|(names, weight)| Some((named(names)?, weight))));
        }
        let is_single = |chord: &KeySet| chord.0.count_ones() == 1 || keys.contains(chord);
        let singles = chords.iter().filter(|(chord, _)| is_single(chord));
        Self {
            answers: singles.map(|&(key, _)| (key, 0.0)).unzip(),
            chords: chords.into_iter().unzip(),
            opposites: OPPOSITES.split(' ').filter_map(named).collect(),
        }
    }

    fn chord(&self, random: &mut Rng) -> KeySet {
        loop {
            let chord = self.any_chord(random);
            if !self.opposites.contains(&chord) || random.f64() < OPPOSITES_SHARE {
                return chord;
            }
        }
    }

    fn any_chord(&self, random: &mut Rng) -> KeySet {
        let (keys, answers) = &self.answers;
        if random.f64() < RESTING_SHARE {
            KeySet::NONE
        } else if random.f64() < ANSWERED_SHARE && answers.iter().any(|&answer| answer > 0.0) {
            let (first, mut others) = (pick(answers, random), answers.clone());
            others[first] = 0.0;
            let has_second = random.bool() && others.iter().any(|&answer| answer > 0.0);
            keys[first] | keys[if has_second { pick(&others, random) } else { first }]
        } else {
            self.chords.0[pick(&self.chords.1, random)]
        }
    }

    /// What follows `last`, the holds so far, when `down` are down. `has_discovered` is of the last.
    pub fn next(
        &self,
        style: Style,
        last: &[Hold],
        down: KeySet,
        has_discovered: bool,
        random: &mut Rng,
    ) -> Option<Hold> {
        let lengths = match style {
            Style::Drum => &HOLD_FRAMES[..2],
            Style::Roam => &HOLD_FRAMES[1..],
            _ => &HOLD_FRAMES,
        };
        let shortest = lengths[random.usize(..lengths.len())];
        let frames = random.u32(shortest..2 * shortest);
        let fresh = self.chord(random);
        let keys = match (style, last) {
            (Style::Tap(tap), _) => {
                let rest = Hold { keys: KeySet::NONE, ..tap };
                return [rest, tap, rest].get(last.len()).copied();
            }
            (Style::Drum, [.., before, _]) => return Some(*before),
            (Style::Drum, [only]) => return Some(Hold { keys: KeySet::NONE, ..*only }),
            (Style::Lean, [_, ..]) => down,
            (Style::Lean, []) if random.bool() => down,
            _ if has_discovered && random.f64() < PERSISTENCE => down,
            (Style::Wander, _)
                if random.f64() < JOINING && (down | fresh).0.count_ones() <= MOST_KEYS_DOWN =>
            {
                down | fresh
            }
            _ => fresh,
        };
        Some(Hold { keys, frames })
    }

    /// Each key by itself, for trying them all in turn.
    pub fn single_keys(&self) -> impl Iterator<Item = KeySet> {
        self.answers.0.iter().copied()
    }

    /// Takes in the keys that a probe found answered.
    pub fn learn_answers(&mut self, keys: &[KeySet]) {
        let (all, answers) = &mut self.answers;
        for (key, answer) in all.iter().zip(answers).filter(|_| !keys.is_empty()) {
            *answer = *answer * ANSWER_MEMORY + f64::from(keys.contains(key));
        }
    }
}
