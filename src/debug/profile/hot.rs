//! Time by instruction.

use super::tallies::Tallies;
use crate::common::{Flow, Place, Ticks};
use crate::debug::activity::Progress;
use crate::debug::calls::Path;
use crate::debug::tally::ByPlace;

#[derive(Default)]
pub struct Instructions {
    /// By instruction and routine.
    pub ticks: ByPlace<usize, u64>,
    /// The latest steps, each with its end, for when they turn out to have been waiting.
    recent: Vec<(Path, Place, Ticks, u32)>,
}

impl Instructions {
    /// It needs every step of a frame.
    #[inline]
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

    /// `tallies` have been settled.
    pub fn end_frame(&mut self, tallies: &Tallies) {
        for (path, place, _, ticks) in self.recent.drain(..) {
            if let Some(routine) = tallies.paths.get(path.index()).and_then(|tally| tally.routine) {
                *self.ticks.entry(place, routine) += u64::from(ticks);
            }
        }
    }
}
