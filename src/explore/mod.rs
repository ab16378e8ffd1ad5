//! Plays a game by itself, and hands back what it finds as scripts.
//!
//! It keeps a state for each new thing that it sees, goes back to seldom-tried ones, and plays on
//! from them at random: the method of Go-Explore (Ecoffet and others, 2021).

mod archive;
mod bearings;
mod episode;
mod findings;
mod knowledge;
mod listening;
mod lookout;
mod moves;
mod plan;
mod planning;
mod play;
mod player;
mod priority;
mod probing;
mod reach;
mod search;
mod shrinking;
mod survey;
mod tracking;
mod variables;
mod weights;

use anyhow::{Result, ensure};

pub use self::findings::{Finding, Kind};
pub use self::player::Aims;
use self::player::Player;
use self::reach::Reach;
use self::search::Search;
pub use self::search::{Growth, MOST_JOBS};
pub use self::survey::Sight;
use crate::common::KeySet;
use crate::debug::coverage::Report;
use crate::files::interruption;
use crate::script::Session;

pub struct Settings {
    pub aims: Aims,
    /// What to play with, alone and in pairs. If there are none, it is the usual keys.
    pub keys: Vec<KeySet>,
    /// The most to search, over all threads.
    pub frames: u64,
    pub seed: u64,
}

pub struct Exploration {
    /// The last is where the search ended.
    pub growth: Vec<Growth>,
    pub findings: Vec<Finding>,
    pub sights: Vec<Sight>,
    /// Which lines and functions ran in any of the play, if the session keeps a record of that.
    pub coverage: Option<Report>,
}

impl Exploration {
    pub fn end(&self) -> Growth {
        *self.growth.last().expect("the end is always there")
    }
}

/// Searches from where `session` stands, on rayon's threads, until the goal is reached, the frames
/// run out or the user interrupts. `progress` is told the growth and the number of faults so far.
pub fn explore(
    session: &Session,
    settings: &Settings,
    mut progress: impl FnMut(Growth, usize),
) -> Result<Exploration> {
    let Settings { aims, keys, frames, seed } = settings;
    let player = Player::new(session.machine(), session.watchdog(), session.symbols(), aims);
    if let Some(avoid) = &aims.avoid {
        ensure!(
            !avoid.holds(session.machine())?,
            "`{avoid}`, which is to be avoided, holds at the start"
        );
    }
    let mut search =
        Search::new(player.clone(), keys, !session.watchdog().guards.is_empty(), *seed)?;
    if session.is_covering() {
        search.known.reach = Reach::new(session.symbols(), session.machine());
    }
    while search.frames < *frames && search.goal.is_none() && !interruption::is_requested() {
        search.play_round(frames - search.frames)?;
        progress(search.present(), search.alarms.len());
    }
    // What has been found must still be tried out and written.
    interruption::postpone();
    let findings = findings::of(&search, &player, session)?;
    let sights = survey::sights(&player, &search.known.archive.cells)?;
    let coverage = session.coverage(&search.known.reach.recorder).map(Report::without_counts);
    let end = search.present();
    Ok(Exploration {
        growth: search.growth.into_iter().chain([end]).collect(),
        findings,
        sights,
        coverage,
    })
}
