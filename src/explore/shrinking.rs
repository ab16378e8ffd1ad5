//! Makes a play as short and as plain as it can be, and still lead to the same end.

use anyhow::Result;

use super::play::{Hold, Play, frames_of, merged};
use super::player::{End, Player, State};
use crate::common::KeySet;
use crate::files::interruption;

/// The most frames that are run to shrink one play, unless it is so long that a few trials take more.
const BUDGET_FRAMES: u64 = 150_000;
const LEAST_TRIALS: u64 = 20;
/// A changed play may take this much longer to get there.
const GRACE_FRAMES: u32 = 16;

struct Shrinker<'a, 'b> {
    player: Player<'b>,
    /// Whether a frame, which may have ended play, is the one that is wanted.
    is_there: &'a dyn Fn(&Player, Option<&End>) -> Result<bool>,
    holds: Vec<Hold>,
    frames_left: u64,
}

/// The shortest play that was found from `start` to where `play` leads.
pub fn shrink(
    player: &Player,
    start: &State,
    play: &Play,
    is_there: &dyn Fn(&Player, Option<&End>) -> Result<bool>,
) -> Result<Vec<Hold>> {
    let frames_left = BUDGET_FRAMES.max(LEAST_TRIALS * play.frames());
    let mut shrinker =
        Shrinker { player: player.clone(), is_there, holds: play.holds(), frames_left };
    loop {
        let before = size(&shrinker.holds);
        let mut length = shrinker.holds.len().next_power_of_two();
        while length > 0 {
            shrinker.sweep(start, length, |_| vec![Vec::new()])?;
            shrinker.sweep(start, length, |run| {
                vec![vec![Hold { keys: KeySet::NONE, frames: frames_of(run) as u32 }]]
            })?;
            length /= 2;
        }
        shrinker.sweep(start, 1, |run| {
            let keys = run[0].keys.iter().map(|key| Hold { keys: key.into(), ..run[0] });
            let shorter =
                [run[0].frames / 2, run[0].frames - 1].map(|frames| Hold { frames, ..run[0] });
            keys.chain(shorter).map(|hold| vec![hold]).collect()
        })?;
        if size(&shrinker.holds) == before {
            return Ok(shrinker.holds);
        }
    }
}

/// Fewer key presses count for more than fewer frames.
fn size(holds: &[Hold]) -> (u32, u64) {
    (holds.iter().map(|hold| hold.keys.0.count_ones()).sum(), frames_of(holds))
}

impl Shrinker<'_, '_> {
    /// Tries what `variants` offers in place of each run of `length` holds, from the first to the last.
    fn sweep(
        &mut self,
        start: &State,
        length: usize,
        variants: impl Fn(&[Hold]) -> Vec<Vec<Hold>>,
    ) -> Result<()> {
        self.player.return_to(start);
        let (mut here, mut done) = (self.player.keep(Play::default()), 0);
        while done < self.holds.len() && self.frames_left > 0 && !interruption::is_requested() {
            let end = (done + length).min(self.holds.len());
            let (rest, mut better) = (&self.holds[done..], None);
            let (run, after) = (rest[..end - done].to_vec(), rest[end - done..].to_vec());
            let to_beat = size(rest);
            for variant in variants(&run).into_iter().filter(|variant| *variant != run) {
                better = self
                    .try_from(&here, &[variant, after.clone()].concat())?
                    .filter(|it| size(it) < to_beat);
                if better.is_some() {
                    break;
                }
            }
            match better {
                Some(rest) => drop(self.holds.splice(done.., rest)),
                None => {
                    self.run_from(&here, &run)?;
                    (here, done) = (self.player.keep(Play::default()), end);
                }
            }
        }
        self.holds = merged(self.holds.drain(..));
        Ok(())
    }

    fn try_from(&mut self, state: &State, holds: &[Hold]) -> Result<Option<Vec<Hold>>> {
        let keys = holds.last().map_or(KeySet::NONE, |last| last.keys);
        self.run_from(state, &merged([holds, &[Hold { keys, frames: GRACE_FRAMES }]].concat()))
    }

    /// Plays the holds, and gives as much of them as it took to get there, if they do.
    fn run_from(&mut self, state: &State, holds: &[Hold]) -> Result<Option<Vec<Hold>>> {
        self.player.return_to(state);
        for (index, &hold) in holds.iter().enumerate() {
            for frames in 1..=hold.frames {
                self.frames_left = self.frames_left.saturating_sub(1);
                let end = self.player.run_frame(hold.keys, None)?;
                if (self.is_there)(&self.player, end.as_ref())? {
                    return Ok(Some([&holds[..index], &[Hold { frames, ..hold }]].concat()));
                } else if end.is_some() {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }
}
