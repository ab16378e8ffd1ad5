//! The mark of an older build: from some label on, the code means each label plus one distance.

use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::{Trace, Uses};

/// With more pairs of a label and a target than this, only those near each other are tried.
const MOST_PAIRS: usize = 20_000;
const NEAR_BYTES: u16 = 1024;
const MOST_DISTANCES: usize = 12;
/// How many of a moved stretch's labels the code is taken to mean.
const MEANT_SHARE: f64 = 0.7;
/// A match must be e to this power times as strong as the best that chance gives: 1,000 times.
const MARGIN: f64 = 7.0;
/// How many different sizes some data must have to show that it has moved.
const LEAST_GAPS: usize = 4;

#[derive(Debug)]
pub struct Shift {
    pub distance: i32,
    /// The labels that the code means only at that distance.
    pub moved: Vec<u16>,
}

struct Evidence<'a> {
    trace: &'a Trace,
    /// In order, as are those that the code never means and the targets that have none.
    labels: &'a [u16],
    loose: Vec<u16>,
    missed: Vec<u16>,
}

pub fn find(trace: &Trace, labels: &[u16]) -> Option<Shift> {
    let loose: Vec<_> =
        labels.iter().copied().filter(|&label| !trace.has(label, Uses::MEANT)).collect();
    // An operand that points into an instruction is how a program changes itself.
    let is_evidence = |&address: &u16| {
        labels.binary_search(&address).is_err()
            && (trace.has(address, Uses::TARGET) || !trace.has(address, Uses::CODE))
    };
    let missed = trace.meant().filter(is_evidence).collect();
    let evidence = Evidence { trace, labels, loose, missed };
    let (distances, trials) = evidence.likely_distances();
    distances.into_iter().find_map(|distance| {
        let (moved, strength) = evidence.best_stretch(distance);
        let is_plain = strength > (trials as f64).ln() + MARGIN
            && (evidence.is_out_of_step(&moved, distance) || evidence.is_of_data(&moved, distance))
            || evidence.explains_everything(&moved, distance);
        is_plain.then_some(Shift { distance, moved })
    })
}

impl Evidence<'_> {
    /// The commonest distances from a loose label to a missed target, and how many pairs there are.
    fn likely_distances(&self) -> (Vec<i32>, usize) {
        let reach =
            if self.loose.len() * self.missed.len() > MOST_PAIRS { NEAR_BYTES } else { u16::MAX };
        let (mut votes, mut pairs) = (FxHashMap::<i32, u32>::default(), 1);
        for &label in &self.loose {
            for &target in
                self.missed_between(label.saturating_sub(reach), label.saturating_add(reach))
            {
                *votes.entry(i32::from(target) - i32::from(label)).or_default() += 1;
                pairs += 1;
            }
        }
        let mut distances: Vec<_> = votes.into_iter().collect();
        let rank = |&(distance, votes): &(i32, u32)| (!votes, distance.abs(), distance);
        if distances.len() > MOST_DISTANCES {
            distances.select_nth_unstable_by_key(MOST_DISTANCES, rank);
            distances.truncate(MOST_DISTANCES);
        }
        distances.sort_unstable_by_key(rank);
        (distances.into_iter().map(|(distance, _)| distance).collect(), pairs)
    }

    fn missed_between(&self, first: u16, last: u16) -> &[u16] {
        let from = &self.missed[self.missed.partition_point(|&target| target < first)..];
        &from[..from.partition_point(|&target| target <= last)]
    }

    /// The run of labels that gains most by moving, and the logarithm of how much likelier that
    /// makes what is seen.
    fn best_stretch(&self, distance: i32) -> (Vec<u16>, f64) {
        let (mut best, mut best_strength) = (0..0, 0.0);
        let (mut moved, mut start, mut strength) = (Vec::new(), 0, 0.0);
        for &label in self.labels {
            let there = label.wrapping_add(distance as u16);
            let [is_meant, is_meant_there] =
                [label, there].map(|it| self.trace.has(it, Uses::MEANT));
            strength += match (is_meant, is_meant_there) {
                (true, true) => 0.0,
                (true, false) => -3.0,
                (false, true) => {
                    moved.push(label);
                    (MEANT_SHARE / self.crowding(there)).ln()
                }
                (false, false) if self.trace.has(there, Uses::CODE) => (1.0 - MEANT_SHARE).ln(),
                (false, false) => -0.3,
            };
            if strength > best_strength {
                (best, best_strength) = (start..moved.len(), strength);
            } else if strength <= 0.0 {
                (start, strength) = (moved.len(), 0.0);
            }
        }
        (moved[best].to_vec(), best_strength)
    }

    /// The share of the addresses round this one that the code means.
    fn crowding(&self, address: u16) -> f64 {
        let around = address.saturating_sub(32)..address.saturating_add(32);
        around.filter(|&near| self.trace.has(near, Uses::MEANT)).count().max(3) as f64 / 64.0
    }

    /// Tables, unrolled loops and second entries match at a distance too. But their labels split
    /// no instructions, and are evenly spaced or else start something.
    fn is_out_of_step(&self, moved: &[u16], distance: i32) -> bool {
        let is_of_code =
            |label: &u16| self.trace.has(label.wrapping_add(distance as u16), Uses::TARGET);
        let moved: Vec<_> = moved.iter().copied().filter(is_of_code).collect();
        let splitting = moved.iter().filter(|&&label| self.trace.is_split(label)).count();
        let midway =
            moved.iter().filter(|&&label| self.trace.has(label, Uses::FALLEN_INTO)).count();
        let gaps: FxHashSet<_> = moved.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let is_plenty = |count: usize, share| count >= 2 && count * share >= moved.len();
        is_plenty(splitting, 10) || is_plenty(midway.min(gaps.len()), 3)
    }

    /// Like fields of records match at a distance too, but are evenly spaced. So do the operands of
    /// labelled instructions, in code that was not followed.
    fn is_of_data(&self, moved: &[u16], distance: i32) -> bool {
        let is_data = |&&label: &&u16| {
            !self.trace.has(label.wrapping_add(distance as u16), Uses::CODE)
                && !(1..self.trace.length_at(label).into()).contains(&distance)
        };
        let moved: Vec<_> = moved.iter().filter(is_data).collect();
        let gaps: FxHashSet<_> = moved.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.len() >= LEAST_GAPS
    }

    /// A small program gives too little for statistics, but there the move leaves nothing over.
    fn explains_everything(&self, moved: &[u16], distance: i32) -> bool {
        let (trace, there) = (self.trace, |label: &u16| label.wrapping_add(distance as u16));
        let Some(first) = moved.first() else { return false };
        let later = &self.labels[self.labels.partition_point(|label| label < first)..];
        let all_land = |uses: Uses, least: usize| {
            let is_explained = |target: &u16| later.iter().any(|label| there(label) == *target);
            let missed: Vec<_> = self.missed.iter().filter(|&&it| trace.has(it, uses)).collect();
            missed.len() >= least && missed.into_iter().all(is_explained)
        };
        let astray = moved.iter().filter(|&&label| trace.has(label, Uses::CODE)).count();
        let accounted = self.labels.len() - self.loose.len() + moved.len();
        // Dead code and a `jr $+3` can pair up by chance, but then the labels round them have not moved.
        let passed = self.labels.partition_point(|&label| label < there(first).min(*first));
        let part = self.labels[passed..]
            .chunk_by(|one, next| next - one <= NEAR_BYTES)
            .next()
            .unwrap_or_default();
        let has_stayed =
            |label: &u16| trace.has(*label, Uses::MEANT) && !trace.has(there(label), Uses::MEANT);
        moved.len() >= 2
            && !part.iter().any(has_stayed)
            && 2 * accounted >= self.labels.len()
            && (all_land(Uses::TARGET, 1)
                || all_land(Uses::CALLED, 2)
                || astray >= 2 && all_land(Uses::TARGET, 0))
    }
}
