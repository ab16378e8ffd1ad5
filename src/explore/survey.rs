//! Looks closely at a sample of the states that were kept: for flicker, for the busiest scene, and
//! for pictures of the different places.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::archive::{Cell, CellId};
use super::play::Play;
use super::player::{Player, State};
use crate::common::Picture;
use crate::debug::beam::{Analysis, Blame, Kind};
use crate::debug::profile::{Profile, Request};

/// Each state of the sample is watched for this long, with its keys still down.
pub const WATCHED_FRAMES: u64 = 60;
const FRAMES_SEARCHED_FOR_A_SAMPLE: u64 = 4000;
const SAMPLES: (u64, u64) = (8, 96);
/// Fewer passes than this are a change of scene, and no pace.
const LEAST_PASSES: u64 = 4;
const MOST_PICTURES_TRIED: usize = 400;
const MOST_PLACES: usize = 48;
/// Two pictures are of different places if this part of what either shows is different.
const DIFFERENT_SHARE: f64 = 0.35;

/// What one state goes on to do.
pub struct Scene {
    pub play: Play,
    /// The routines to blame for any flicker, with the frames that each spoils.
    pub flickers: Vec<(Option<Blame>, u64)>,
    /// The T-states of work in a pass of the main loop, and the passes in a second.
    pub pace: Option<(u64, f64)>,
}

pub struct Sight {
    pub picture: Picture,
    /// How long the play to it takes.
    pub frames: u64,
    pub tracked: Vec<i64>,
}

/// Up to `count` of the cells, evenly spread over the order in which they were found.
fn spread(cells: Vec<&Cell>, count: usize) -> Vec<&Cell> {
    let step = cells.len().div_ceil(count).max(1);
    cells.into_iter().step_by(step).collect()
}

pub fn scenes(player: &Player, cells: &[Cell], frames_searched: u64) -> Result<Vec<Scene>> {
    let count = (frames_searched / FRAMES_SEARCHED_FOR_A_SAMPLE).clamp(SAMPLES.0, SAMPLES.1);
    let watch = |player: &mut Player, cell: &Cell| -> Result<Option<Scene>> {
        // A scene that ends in a crash or a lost life is no typical one.
        if look_ahead(player, &cell.state, WATCHED_FRAMES)?.is_none() {
            return Ok(None);
        }
        player.return_to(&cell.state);
        let request = Request {
            frames: WATCHED_FRAMES,
            symbols: player.symbols,
            main_loop: None,
            baseline: None,
            command: &|_| String::new(),
        };
        let profile = Profile::run(&mut player.machine.clone(), &request)?;
        let analysis = Analysis::run(&mut player.machine.clone(), WATCHED_FRAMES, None)?;
        let flickers = analysis.findings.of_kind(Kind::Flicker);
        let passes = profile.main_loop.filter(|main_loop| main_loop.passes >= LEAST_PASSES);
        Ok(Some(Scene {
            play: cell.state.play.clone(),
            flickers: flickers.iter().map(|finding| (finding.blame, finding.frames_hit)).collect(),
            pace: passes.map(|main_loop| main_loop.busy_t.mean).zip(profile.updates_per_second),
        }))
    };
    // Where the player can be moved is in play, and no title or unpacking.
    let (on_map, others): (Vec<_>, _) =
        cells.iter().partition(|cell| matches!(cell.id, CellId::Tracked(..)));
    let sample =
        spread(if on_map.is_empty() { others } else { on_map }, count as usize).into_par_iter();
    sample.map_init(|| player.clone(), watch).filter_map(Result::transpose).collect()
}

/// The picture this many frames on from `state`, unless play ends sooner.
fn look_ahead<'a>(
    player: &'a mut Player,
    state: &Arc<State>,
    frames: u64,
) -> Result<Option<&'a Picture>> {
    player.return_to(state);
    for _ in 0..frames {
        if player.run_frame(player.machine.keys(), None)?.is_some() {
            return Ok(None);
        }
    }
    Ok(Some(player.machine.picture()))
}

/// A picture of each place that looks unlike those before it.
pub fn sights(player: &Player, cells: &[Cell]) -> Result<Vec<Sight>> {
    /// A new room is drawn by then.
    const SETTLING_FRAMES: u64 = 12;
    let (mut player, mut sights) = (player.clone(), Vec::<Sight>::new());
    for cell in
        spread(cells.iter().filter(|cell| !cell.id.is_late()).collect(), MOST_PICTURES_TRIED)
    {
        let Some(picture) = look_ahead(&mut player, &cell.state, SETTLING_FRAMES)? else {
            continue;
        };
        if sights.iter().all(|known| differ(&known.picture, picture)) {
            let tracked = if let CellId::Tracked(values, _) = &cell.id {
                values.to_vec()
            } else {
                Vec::new()
            };
            sights.push(Sight {
                picture: picture.clone(),
                frames: cell.state.play.frames(),
                tracked,
            });
        }
        if sights.len() == MOST_PLACES {
            break;
        }
    }
    Ok(sights)
}

/// It goes by edges, so that a change of colour or an empty background counts for nothing.
fn differ(one: &Picture, other: &Picture) -> bool {
    fn edges(picture: &Picture) -> impl Iterator<Item = bool> {
        picture.pixels.array_windows().map(|[left, right]| left != right)
    }
    let (either, one_only) =
        edges(one).zip(edges(other)).fold((0u32, 0u32), |(either, one_only), (a, b)| {
            (either + u32::from(a | b), one_only + u32::from(a ^ b))
        });
    f64::from(one_only) > f64::from(either) * DIFFERENT_SHARE
}
