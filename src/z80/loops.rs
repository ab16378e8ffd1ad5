//! The loops that fast-forward has studied, and how much more study it can afford.

use std::sync::Arc;

use super::sampling::{Input, Sampling};

/// The sampling loops met so far. It is a cache, and no part of the state.
#[derive(Clone, Debug)]
pub struct Loops {
    pub known: Vec<Arc<Sampling>>,
    /// The last two that were used, by their places. A loader's take turns with the tape's level.
    pub recent: [usize; 2],
    /// In passes: skipping earns it, and studying a loop spends it, so that a program whose loops
    /// never repay their study is not slowed.
    pub credit: u32,
    /// Loops that may yet turn out to be of no use in this run.
    pub patience: u8,
    /// The last instruction read the same value in the same place as one of the two `IN`s before.
    pub repeated: bool,
    /// The `IN` before the last, if this run made both.
    pub earlier: Option<Input>,
    pub has_read: bool,
}

const MAX_KNOWN: usize = 32;
pub const STUDY_COST: u32 = 4_000;
const MAX_CREDIT: u32 = STUDY_COST * MAX_KNOWN as u32;
const CREDIT_PER_RUN: u32 = 20;
const PATIENCE: u8 = 8;

impl Default for Loops {
    fn default() -> Self {
        Self {
            known: Vec::new(),
            recent: [0; 2],
            credit: MAX_CREDIT,
            patience: 0,
            repeated: false,
            earlier: None,
            has_read: false,
        }
    }
}

impl Loops {
    #[inline(always)]
    pub fn begin_run(&mut self) {
        self.earn(CREDIT_PER_RUN);
        (self.patience, self.repeated, self.earlier, self.has_read) =
            (PATIENCE, false, None, false);
    }

    #[inline(always)]
    pub fn earn(&mut self, passes: u32) {
        self.credit = (self.credit + passes).min(MAX_CREDIT);
    }

    #[cold]
    pub fn learn(&mut self, sampling: Sampling) {
        self.credit -= if sampling.counter.is_some() { STUDY_COST } else { STUDY_COST / 50 };
        self.known.truncate(MAX_KNOWN - 1);
        self.known.insert(0, Arc::new(sampling));
    }
}
