//! Breakpoints that do something other than stop each time: an editor's, and those that are written
//! in the source.

use std::str::FromStr;

use anyhow::{Context, Result};

use crate::debug::expr::Template;

pub enum Action {
    Stop,
    /// Prints, and runs on.
    Log(Template),
    /// Stops, as at a fault of the program's.
    Fail,
}

/// Which hits count, by their number from 1: `5` and later ones, `== 5`, `< 5`, `% 5` and so on.
#[derive(Clone, Copy)]
pub struct HitCount(fn(u64, u64) -> bool, u64);

impl FromStr for HitCount {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let digits = text.trim_start_matches(|first: char| !first.is_ascii_digit());
        let admits: Option<fn(u64, u64) -> bool> = match text[..text.len() - digits.len()].trim() {
            "" | ">=" => Some(|hits, number| hits >= number),
            "=" | "==" => Some(|hits, number| hits == number),
            ">" => Some(|hits, number| hits > number),
            "<" => Some(|hits, number| hits < number),
            "<=" => Some(|hits, number| hits <= number),
            "%" => Some(u64::is_multiple_of),
            _ => None,
        };
        let count = admits.zip(digits.trim_end().parse().ok());
        count.map(|(admits, number)| Self(admits, number)).with_context(|| {
            format!("`{text}` is no count of hits\nhelp: write `5`, `== 5`, `< 5` or `% 5`")
        })
    }
}

pub struct Trap {
    pub(super) action: Action,
    count: Option<HitCount>,
    hits: u64,
    /// Its breakpoints: a line in a macro has several.
    pub(super) numbers: Vec<u32>,
    pub(super) is_written_in_source: bool,
}

impl Trap {
    pub fn new(action: Action, count: Option<HitCount>) -> Self {
        Self { action, count, hits: 0, numbers: Vec::new(), is_written_in_source: false }
    }

    pub(super) fn written_in_source(action: Action) -> Self {
        Self { is_written_in_source: true, ..Self::new(action, None) }
    }

    /// Counts a hit, and gives whether it is one to act on.
    pub(super) fn count_hit(&mut self) -> bool {
        self.hits += 1;
        self.count.is_none_or(|HitCount(admits, number)| admits(self.hits, number))
    }
}
