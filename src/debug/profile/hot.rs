//! Time by instruction.

use rustc_hash::FxHashMap;

use crate::common::{Flow, Place, Ticks};
use crate::debug::activity::Progress;
use crate::debug::calls::Path;
use crate::debug::tally::update;

#[derive(Default)]
pub struct Instructions {
    pub ticks: FxHashMap<(Path, Place), u64>,
    /// The latest steps, each with its end, for when they turn out to have been waiting.
    recent: Vec<(Path, Place, Ticks, u32)>,
}

impl Instructions {
    /// It needs every step of a frame.
    pub fn step(&mut self, Progress { step, path_before, idled, .. }: Progress) {
        match idled {
            Some(ticks) => {
                while self.recent.pop_if(|(_, _, end, _)| *end > step.end - ticks).is_some() {}
            }
            None if step.flow == Flow::Interrupt => {}
            None => {
                self.recent.push((path_before, step.pc, step.end, (step.end - step.start) as u32))
            }
        }
    }

    pub fn end_frame(&mut self) {
        for (path, place, _, ticks) in self.recent.drain(..) {
            update(&mut self.ticks, (path, place), |sum| *sum += u64::from(ticks));
        }
    }
}
