//! Runs the program again with a patch in it, to see what it really does.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::patch::Patch;
use super::survey::LOOK_AHEAD_FRAMES;
use crate::common::{Focus, Place, Ticks, Verdict};
use crate::debug::activity::{Activity, Progress, Tool};
use crate::debug::beam::detect::analyser::{Analyser, LAG_FRAMES};
use crate::debug::beam::findings::{Finding, Findings};
use crate::debug::beam::marks::Kind;
use crate::debug::main_loop::PassStarts;
use crate::machine::Machine;

/// A patch that first runs this soon is not blamed for the frames up to then.
const SETTLING_FRAMES: u64 = 2;

pub struct Trial<'a> {
    pub origin: &'a Machine,
    pub sync: Option<Place>,
    pub frames: u64,
    /// An instruction that runs once in each pass of the main loop, or else on the way to the drawing.
    pub landmark: Place,
}

#[derive(Clone)]
pub struct Outcome {
    pub frames_flickered: u64,
    /// Summed over the findings.
    pub frames_blinked: u64,
    /// How many times the main loop came round, and the last frame in which it did.
    pub updates: u64,
    pub last_update: u64,
    settled: u64,
    flickers: Vec<Flicker>,
}

#[derive(Clone)]
struct Flicker {
    routines: FxHashSet<u16>,
    frames_hit: u64,
    frames: Vec<u64>,
}

impl Outcome {
    fn flickers_of(&self, finding: Option<&Finding>) -> impl Iterator<Item = &Flicker> {
        self.flickers.iter().filter(move |flicker| {
            let is_shared = |routine: &Place| flicker.routines.contains(&routine.address);
            finding.is_none_or(|finding| finding.routines.iter().any(is_shared))
        })
    }

    /// How many frames one finding hit, or any did.
    pub fn bad_frames(&self, finding: Option<&Finding>) -> u64 {
        let hit = self.flickers_of(finding).map(|flicker| flicker.frames_hit);
        hit.sum::<u64>().min(self.frames_flickered)
    }

    /// Whether none did, but for any update that was under way when the patch went in.
    pub fn is_rid_of(&self, finding: Option<&Finding>) -> bool {
        let is_early = |frame: &u64| *frame < self.settled;
        self.flickers_of(finding).all(|flicker| flicker.frames.iter().all(is_early))
    }
}

impl Trial<'_> {
    /// Whether the machine resets, halts for good or reports an error, in the trial or long after.
    pub fn crashes(&self, patch: &Patch) -> bool {
        let mut machine = patch.applied_to(self.origin);
        (0..self.frames + LOOK_AHEAD_FRAMES).any(|_| {
            machine.run_frame();
            machine.mishap().is_some()
        })
    }

    pub fn run(&self, patch: &Patch) -> Outcome {
        let mut machine = patch.applied_to(self.origin);
        let starts = PassStarts::at(self.landmark);
        let counter = Counter { starts, stub: patch.spare, updates: 0, has_run: false };
        let mut findings = Findings::new(&machine);
        let mut analyser = Analyser::beside(counter, &mut machine, self.sync);
        let (mut updates, mut last_update, mut first_frame) = (0, 0, 0);
        for frame in 0..self.frames + LAG_FRAMES {
            machine.run(Ticks::MAX, Some(&mut analyser));
            let counter = &analyser.tool.1;
            if frame < self.frames && counter.updates > updates {
                (updates, last_update) = (counter.updates, frame);
            }
            first_frame += u64::from(!counter.has_run);
            if let Some(judged) = analyser.end_frame(&mut machine) {
                findings.add(&judged, analyser.calls());
            }
        }
        let flicker = |finding: &Finding| Flicker {
            routines: finding.routines.iter().map(|&it| patch.unpatched(it, self.origin)).collect(),
            frames_hit: finding.frames_hit,
            frames: finding.frames.clone(),
        };
        Outcome {
            frames_flickered: findings.frames_flickered(),
            frames_blinked: findings.of_kind(Kind::Blink).iter().map(|it| it.frames_hit).sum(),
            updates,
            last_update,
            settled: if first_frame <= SETTLING_FRAMES { first_frame + 1 } else { 0 },
            flickers: findings.of_kind(Kind::Flicker).into_iter().map(flicker).collect(),
        }
    }
}

struct Counter {
    starts: PassStarts,
    stub: Place,
    updates: u64,
    has_run: bool,
}

impl Tool for Counter {
    fn focus(&self) -> Option<Arc<Focus>> {
        Some(self.starts.focus())
    }

    #[inline]
    fn stepped(&mut self, Progress { step, registers, .. }: Progress, _: &Activity) -> Verdict {
        self.updates += u64::from(self.starts.follows(step, registers));
        self.has_run |= step.next == self.stub;
        Verdict::Continue
    }
}
