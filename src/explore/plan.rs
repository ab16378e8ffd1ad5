//! What an episode is to play, and what comes of it.

use super::archive::Sighting;
use super::listening::Heard;
use super::moves::Style;
use super::play::{Hold, Play};
use super::player::End;
use super::reach::Trips;
use super::variables::{Change, Steps};

pub struct Plan {
    /// The cell to start from, by its index in the archive.
    pub source: usize,
    pub seed: u64,
    pub style: Style,
    /// It ends after this many frames with nothing new, and after this many in any case.
    pub patience: u32,
    pub most_frames: u32,
    pub listens: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub frames: u32,
    /// At the start.
    pub tracked: Vec<i64>,
    pub sightings: Vec<Sighting>,
    pub holds: Vec<Hold>,
    pub heard: Option<Heard>,
    /// For each watched variable.
    pub steps: Vec<Steps>,
    pub changes: Vec<Change>,
    /// The watched variables after a tap that play went on from.
    pub after_tap: Option<Vec<u8>>,
    pub trips: Trips,
    pub end: Option<(End, Play)>,
    /// Whether a life was lost, or what is to be avoided came about, in the last frame.
    pub is_fatal: bool,
}
