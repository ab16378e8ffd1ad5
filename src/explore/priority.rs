//! How much each cell deserves to be played on from.

use super::archive::{Cell, CellId};
use super::episode::PATIENCE_FRAMES;
use super::knowledge::Knowledge;
use super::weights::{power, shares};

/// How the frames are shared among the kinds of cell that there are.
const MAP_SHARE: f64 = 0.7;
const NOVELTY_SHARE: f64 = 0.3;
const SCORE_SHARE: f64 = 0.4;
/// Of new code, the deepest stack, and each variable's frontier. Its others share a weight of one.
const FRONTIER_WEIGHT: f64 = 4.0;
/// So that no clock takes all, half of that is gone once a variable has had this many frames.
const FRONTIER_FRAMES: f64 = 2000.0;

/// How likely each cell is to be played on from.
pub fn weights(known: &Knowledge) -> Vec<f64> {
    let cells = &known.archive.cells;
    let kinds = [
        (MAP_SHARE, known.tracking.weights(cells)),
        (NOVELTY_SHARE, cells.iter().map(|cell| novelty(known, cell)).collect()),
        (SCORE_SHARE, score_weights(cells)),
    ];
    let mut all = vec![0.0; cells.len()];
    for (share, weights) in kinds {
        let own = cells.iter().zip(&weights).filter(|&(_, &weight)| weight > 0.0);
        let (frames, tries) = own
            .fold((u64::from(PATIENCE_FRAMES), 1), |(frames, tries), (cell, _)| {
                (frames + cell.effort, tries + cell.tries)
            });
        let share = share * f64::from(tries) / frames as f64;
        all.iter_mut().zip(shares(&weights)).for_each(|(all, weight)| *all += share * weight);
    }
    all
}

/// Favours the code and the values that are seldom seen and seldom tried.
fn novelty(known: &Knowledge, cell: &Cell) -> f64 {
    let worth = match cell.id {
        CellId::Value(offset, value) => match known.variables.get(offset) {
            Some(variable) if variable.frontier().any(|it| it == value) => {
                FRONTIER_WEIGHT / (1.0 + variable.effort as f64 / FRONTIER_FRAMES)
            }
            Some(variable) => 1.0 / f64::from(variable.values.max(1)),
            None => 0.01,
        },
        CellId::Stack(depth) if depth > known.lowest_stack => return 0.0,
        CellId::Start | CellId::Code(_) | CellId::Stack(_) => FRONTIER_WEIGHT,
        CellId::Tracked(..) | CellId::Score(_) => return 0.0,
    };
    worth / power(f64::from(1 + cell.visits + cell.tries) * f64::from(1 + cell.deaths), 2.0)
}

/// Favours the best scores, until they have been well tried.
fn score_weights(cells: &[Cell]) -> Vec<f64> {
    let score_of =
        |cell: &Cell| if let CellId::Score(score) = cell.id { Some(score) } else { None };
    let mut scores: Vec<_> = cells.iter().filter_map(score_of).collect();
    scores.sort_unstable();
    let weigh = |cell: &Cell| {
        score_of(cell).map_or(0.0, |score| {
            let rank = scores.len() - scores.partition_point(|&other| other < score);
            1.0 / power(rank as f64 * f64::from(1 + cell.tries) * f64::from(1 + cell.deaths), 2.0)
        })
    };
    cells.iter().map(weigh).collect()
}
