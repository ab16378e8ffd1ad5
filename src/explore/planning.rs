//! Plans a round: a probe of one cell, or episodes from several.

use fastrand::Rng;

use super::archive::CellId;
use super::episode::PATIENCE_FRAMES;
use super::knowledge::Knowledge;
use super::moves::Style;
use super::plan::Plan;
use super::play::Hold;
use super::priority::weights;
use super::weights::pick;
use crate::common::KeySet;

/// Rounds grow from the first size to the second as the search ages, to keep many cores busy.
pub const ROUND_EPISODES: (u64, u64) = (16, 64);
const FRAMES_FOR_AN_EPISODE_MORE: u64 = 50_000;
/// A cell that has yielded nothing may be at a long wait, so each try from it is longer.
const LONGER_FRAMES_A_TRY: u32 = 3;
/// At first everything is new, and short rounds learn from it sooner.
const LONGEST_EPISODE_FRAMES: (u64, u64) = (60, 2000);
const FRAMES_FOR_A_FRAME_MORE: u64 = 24;
const STYLES: [Style; 4] = [Style::Wander, Style::Wander, Style::Lean, Style::Drum];
/// A place on the map gets this many tries at random first.
const TRIES_BEFORE_STYLES: u32 = 64;
/// A cell is probed with taps this long, and then with longer ones, for a game that is slower.
const TAP_FRAMES: [u32; 2] = [6, 14];
/// Leads may have about this share of the frames, and twice that while they keep yielding.
const LEAD_SHARE: f64 = 0.25;
/// Probes that only learn the keys get ever less, and have had a tenth by this frame.
const KEY_LEARNING_FRAMES: u64 = 200_000;
/// A variable with more values than this counts no stages.
const MOST_STAGES: u32 = 40;
/// Every episode is listened to while new code turns up, and then fewer, down to one in this many.
const MOST_EPISODES_FOR_A_LISTEN: u64 = 12;

pub struct Planner {
    random: Rng,
    rounds: u64,
    /// The frames that have gone to probes of leads, and to others.
    lead_frames: u64,
    key_frames: u64,
    /// How many instructions were known, and since which round.
    code: (usize, u64),
}

impl Planner {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Rng::with_seed(seed),
            rounds: 0,
            lead_frames: 0,
            key_frames: 0,
            code: (0, 0),
        }
    }

    /// The next round, of at most `frames_left` after `frames`. It is a probe, or else all play.
    pub fn plan(&mut self, known: &mut Knowledge, frames: u64, frames_left: u64) -> Vec<Plan> {
        let weights = weights(known);
        if let Some(taps) = self.probe(known, &weights, frames, frames_left) {
            return taps;
        }
        self.rounds += 1;
        if known.listening.code.len() > self.code.0 {
            self.code = (known.listening.code.len(), self.rounds);
        }
        let count = (ROUND_EPISODES.0 + frames / FRAMES_FOR_AN_EPISODE_MORE).min(ROUND_EPISODES.1);
        let count = count.min(frames_left.div_ceil(PATIENCE_FRAMES.into()));
        let longest = (frames / FRAMES_FOR_A_FRAME_MORE)
            .clamp(LONGEST_EPISODE_FRAMES.0, LONGEST_EPISODE_FRAMES.1);
        let plan = |_| {
            let source = pick(&weights, &mut self.random);
            let cell = &mut known.archive.cells[source];
            cell.tries += 1;
            let patience = PATIENCE_FRAMES + LONGER_FRAMES_A_TRY * (cell.tries - 1);
            let (style, patience) = match cell.id {
                CellId::Tracked(..) if cell.tries < TRIES_BEFORE_STYLES => (Style::Roam, patience),
                // Every second try is twice as long, every fourth four times, and so on.
                _ => (
                    STYLES[self.random.usize(..STYLES.len())],
                    patience.max(PATIENCE_FRAMES << cell.tries.trailing_zeros().min(4)),
                ),
            };
            Plan {
                source,
                seed: self.random.u64(..),
                style,
                patience,
                most_frames: (frames_left / count).min(longest) as u32,
                listens: self.listens(),
            }
        };
        (0..count).map(plan).collect()
    }

    fn listens(&mut self) -> bool {
        self.random.u64(..(1 + self.rounds - self.code.1).min(MOST_EPISODES_FOR_A_LISTEN)) == 0
    }

    /// A tap of each key from one cell, if that is due.
    fn probe(
        &mut self,
        known: &mut Knowledge,
        weights: &[f64],
        frames: u64,
        frames_left: u64,
    ) -> Option<Vec<Plan>> {
        let keys: Vec<_> = known.moves.single_keys().chain([KeySet::NONE]).collect();
        let cost = |tap: u32| keys.len() as u64 * u64::from(3 * tap);
        if !known.needs_probes || frames_left < cost(TAP_FRAMES[1]) {
            return None;
        }
        let (leads, promises): (Vec<_>, Vec<_>) = leads(known).unzip();
        let promise = promises.iter().copied().fold(0.0, f64::max);
        let lead_share = LEAD_SHARE * promise.sqrt().min(2.0);
        let (source, frames) = if (self.lead_frames as f64) < frames as f64 * lead_share {
            let source = leads[pick(&promises, &mut self.random)];
            let tap = TAP_FRAMES[known.archive.note_probe(source)];
            self.lead_frames += cost(tap);
            (source, tap)
        } else if (self.key_frames * 10).pow(2) / KEY_LEARNING_FRAMES < frames {
            let tap = TAP_FRAMES[self.random.usize(..TAP_FRAMES.len())];
            self.key_frames += cost(tap);
            (pick(weights, &mut self.random), tap)
        } else {
            return None;
        };
        let listens = self.listens();
        let plan = |keys| Plan {
            source,
            seed: 0,
            style: Style::Tap(Hold { keys, frames }),
            patience: 3 * frames,
            most_frames: 3 * frames,
            listens,
        };
        Some(keys.into_iter().map(plan).collect())
    }
}

/// The cells that are worth a probe, with their weights: the frontier of each variable that keys
/// move and that seldom changes, as a lock's stage or a menu's line does.
fn leads(known: &Knowledge) -> impl Iterator<Item = (usize, f64)> {
    let most_probes = known.variables.iter().map(|(_, it)| it.probes).max().unwrap_or(0);
    let steered = known
        .variables
        .iter()
        .filter(|(_, it)| it.probes > 0 && it.values <= MOST_STAGES && !it.origin.is_firmwares);
    let frontiers =
        steered.flat_map(|(offset, it)| it.frontier().map(move |value| (offset, it, value)));
    frontiers.filter_map(move |(offset, variable, value)| {
        let index = known.archive.index_of(&CellId::Value(offset, value))?;
        let probes = known.archive.cells[index].probes;
        let rarity = if variable.is_slow() { 0.5 } else { 0.1 };
        let promise = rarity * f64::from(variable.probes) / f64::from(most_probes)
            + f64::from(variable.streak);
        let weight = promise / f64::from(1 << (2 * probes));
        (probes < TAP_FRAMES.len()).then_some((index, weight))
    })
}
