//! Tries the best plans, one on top of another, and keeps the best result for each finding.

use std::ops::Range;

use rayon::prelude::*;

use super::advice::{Advice, Adviser, Change};
use super::forecast::Clock;
use super::patch::{Patch, STUB_BYTES};
use super::plans::{DELAY_STEPS, GOOD_PACE, GOOD_REMAINDER, Plan, Planner, cost};
use super::recording::{Recording, Redraw};
use super::survey::Survey;
use super::trial::{Outcome, Trial};
use crate::common::Place;
use crate::debug::beam::analysis::Analysis;
use crate::debug::beam::detect::analyser::LAG_FRAMES;
use crate::debug::beam::findings::Finding;
use crate::debug::beam::marks::{Kind, Rule};
use crate::debug::figures::ratio;
use crate::debug::main_loop::MainLoop;

/// Trials last as long as the analysis did, but at least this long, and end so long after the
/// first flicker.
const TRIAL_FRAMES: Range<u64> = 100..1500;
const MOST_INSERTIONS: u16 = 3;
/// How many sites are forecast, and how many plans are tried: for all the flicker, and for each of
/// so many findings.
const SITES: usize = 12;
const PLANS: usize = 8;
const PLANS_A_FINDING: usize = 3;
const PLANNED_FINDINGS: usize = 4;
/// The delays, in steps from the best plan's, that are tried next. Forecasts are a little out.
const NUDGES: [i64; 6] = [-1, 1, -2, 2, -4, 4];
/// A patch is offered if it leaves no more than this part of the bad frames in each update, and
/// the frame rate within these bounds.
const USEFUL_REMAINDER: f64 = 0.67;
const USEFUL_PACE: Range<f64> = 0.45..1.25;
/// The patched game may blink by chance in one frame of so many, and its main loop may stop sooner
/// than it did by one part in so many.
const CHANCE_BLINK_SHARE: u64 = 8;
const STALL_SHARE: u64 = 4;
/// What each insertion after the first must gain, where the flicker as it is weighs 1.
const INSERTION_COST: f64 = 0.04;

/// A patch, and what came of it.
#[derive(Clone)]
pub struct Tried {
    pub patch: Patch,
    /// The script lines that apply it.
    pub lines: Vec<String>,
    pub frames: u64,
    /// Before and after.
    pub bad_frames: [u64; 2],
    pub updates_per_second: [f64; 2],
    pub keeps_pace: bool,
    pub is_partial: bool,
    /// For a single insertion that cures it all: from and to how many T-states into a frame it may
    /// end, and the program's own wait if it follows one.
    pub window: Option<Range<u32>>,
    pub after: Option<Place>,
    /// Whether it is only a wait, in a game that flips screens.
    pub follows_flip: bool,
}

#[derive(Clone, Default)]
pub struct Cure {
    pub tried: Option<Tried>,
    /// There is none if the patch cures it all.
    pub advice: Vec<Advice>,
    /// With no patch: how much too late something is redrawn under every delay, if that is why.
    pub excess_ticks: Option<u32>,
}

pub struct Cures {
    /// For all the flicker together.
    pub best: Cure,
    /// For each finding of flicker, the most visible first.
    pub each: Vec<Cure>,
}

impl Cures {
    /// None if there is no flicker.
    pub fn find(analysis: &Analysis) -> Option<Self> {
        let Analysis { origin, sync, findings: all, .. } = analysis;
        let findings = all.of_kind(Kind::Flicker);
        let first = findings.iter().map(|finding| finding.first_frame()).min()?;
        let frames = all.frames().clamp(TRIAL_FRAMES.start, first + TRIAL_FRAMES.end);
        let (survey, main_loop) = rayon::join(
            || Survey::of(origin, frames, MOST_INSERTIONS * STUB_BYTES),
            || MainLoop::find(origin, MainLoop::USUAL_FRAMES).map(|found| found.place),
        );
        let planner = |patch: &Patch| {
            let (mut machine, recorded) = (patch.applied_to(origin), frames.min(TRIAL_FRAMES.end));
            (recorded..frames).for_each(|_| machine.run_frame());
            let recording =
                Recording::of(machine, origin, recorded, *sync, &survey.sites, main_loop);
            let haste = recording.passes.len() as f64 / (recorded + LAG_FRAMES) as f64;
            Planner {
                origin,
                survey: &survey,
                clock: Clock::new(&recording, origin),
                recording,
                haste,
            }
        };
        let unpatched = Patch { spare: survey.spare.unwrap_or_default(), ..Patch::default() };
        let first = planner(&unpatched);
        let sites = first.recording.likely_sites(&first.recording.redraws, &survey.sites);
        let landmark = main_loop.or(sites.first().map(|site| site.place)).unwrap_or_default();
        let trial = Trial { origin, sync: *sync, frames, landmark };
        let mut search = Search {
            before: trial.run(&unpatched),
            trial,
            attempts: Vec::new(),
            sound: Vec::new(),
        };
        if survey.spare.is_some() {
            search.improve(&unpatched, &first, &findings);
            for insertions in 1..usize::from(MOST_INSERTIONS) {
                let Some(base) = search.promising(insertions) else { break };
                search.improve(&base, &planner(&base), &[]);
            }
        }
        for finding in [None].into_iter().chain(findings.iter().copied().map(Some)) {
            search.weed_out(finding, &unpatched);
        }
        let best = search.cure(None, &first, findings[0]);
        let each = findings.iter().map(|&finding| match findings.len() {
            1 => best.clone(),
            _ => search.cure(Some(finding), &first, finding),
        });
        Some(Self { each: each.collect(), best })
    }
}

#[derive(Clone)]
struct Attempt {
    patch: Patch,
    /// Its last insertion's.
    plan: Plan,
    outcome: Outcome,
}

struct Search<'a> {
    trial: Trial<'a>,
    before: Outcome,
    attempts: Vec<Attempt>,
    /// Those that have run on for long with no crash.
    sound: Vec<Patch>,
}

fn redraws_of(finding: Option<&Finding>, planner: &Planner) -> Vec<Redraw> {
    let is_its = |redraw: &&Redraw| {
        finding.is_none_or(|it| redraw.routines.iter().any(|routine| it.routines.contains(routine)))
    };
    planner.recording.redraws.iter().filter(is_its).cloned().collect()
}

impl Search<'_> {
    /// Tries what one more insertion could add to `base`.
    fn improve(&mut self, base: &Patch, planner: &Planner, findings: &[&Finding]) {
        let is_new = |plan: &Plan| {
            let mut taken = base.insertions.iter().map(|it| it.site.place).chain(base.removal);
            taken.all(|site| site != plan.site.place)
                && (plan.removal.is_none() || base.insertions.is_empty())
        };
        let plans_for = |finding, count| -> Vec<Plan> {
            let redraws = redraws_of(finding, planner);
            let before = planner.bad_frames(&redraws);
            let plans = planner.plans(&redraws, SITES).into_iter().filter(is_new);
            plans.filter(|plan| plan.bad_frames < before).take(count).collect()
        };
        let (first, plans) = (self.attempts.len(), plans_for(None, PLANS));
        self.attempt(base, planner, planner.wait_after_flip().into_iter().filter(is_new).collect());
        self.attempt(base, planner, plans.iter().take(1).cloned().collect());
        self.attempt(base, planner, plans);
        if let Some(Attempt { plan, .. }) = self.cheapest(self.attempts[first..].iter(), None) {
            let steps = NUDGES.iter().map(|nudge| plan.step + nudge);
            let steps = steps.filter(|step| (0..DELAY_STEPS).contains(step));
            let nudged = steps.map(|step| Plan { step, steps: step..=step, ..plan.clone() });
            self.attempt(base, planner, nudged.collect());
        }
        for &finding in findings.iter().take(PLANNED_FINDINGS).filter(|_| findings.len() > 1) {
            if !self.attempts.iter().any(|attempt| self.is_good(attempt, Some(finding))) {
                self.attempt(base, planner, plans_for(Some(finding), PLANS_A_FINDING));
            }
        }
    }

    /// Gives each plan a trial, unless nothing is left to gain.
    fn attempt(&mut self, base: &Patch, planner: &Planner, plans: Vec<Plan>) {
        let is_perfect = |it: &Attempt| {
            it.outcome.is_rid_of(None)
                && (self.keeps_pace(&it.outcome) || self.pace(&it.outcome) == 1.0)
        };
        if self.attempts.iter().any(is_perfect) {
            return;
        }
        let patched = |plan: Plan| {
            let insertions = [&base.insertions[..], &[planner.insertion(&plan)]].concat();
            (Patch { insertions, removal: base.removal.or(plan.removal), spare: base.spare }, plan)
        };
        let mut patches: Vec<_> = plans.into_iter().map(patched).collect();
        patches.retain(|(patch, _)| self.attempts.iter().all(|attempt| attempt.patch != *patch));
        let run = |(patch, plan)| Attempt { outcome: self.trial.run(&patch), patch, plan };
        self.attempts.par_extend(patches.into_par_iter().map(run));
    }

    /// More updates than frames are wasted, and no loss.
    fn pace(&self, outcome: &Outcome) -> f64 {
        let [before, after] = [&self.before, outcome].map(|it| it.updates.min(self.trial.frames));
        after as f64 / before.max(1) as f64
    }

    /// A delay may push the last update out of the frames that are counted, and lose a rare long one.
    fn keeps_pace(&self, outcome: &Outcome) -> bool {
        outcome.updates.abs_diff(self.before.updates) <= 1 + self.before.updates / 32
    }

    fn remainder(&self, attempt: &Attempt, finding: Option<&Finding>) -> f64 {
        attempt.outcome.bad_frames(finding) as f64 / self.before.bad_frames(finding).max(1) as f64
    }

    fn is_good(&self, attempt: &Attempt, finding: Option<&Finding>) -> bool {
        self.remainder(attempt, finding) <= GOOD_REMAINDER
            && self.pace(&attempt.outcome) >= GOOD_PACE
    }

    /// Of those that leave the game running and no worse off.
    fn cheapest<'a>(
        &self,
        attempts: impl Iterator<Item = &'a Attempt>,
        finding: Option<&Finding>,
    ) -> Option<&'a Attempt> {
        // A sprite that is left erased for longer may pass for one that blinks.
        let blinks = self.before.frames_blinked * 2 + self.trial.frames / CHANCE_BLINK_SHARE;
        let runs = |Attempt { outcome, .. }: &&Attempt| {
            USEFUL_PACE.contains(&self.pace(outcome))
                && outcome.frames_blinked <= blinks
                && outcome.last_update + self.trial.frames / STALL_SHARE >= self.before.last_update
                && (finding.is_none() || outcome.frames_flickered <= self.before.frames_flickered)
        };
        let cost = |attempt: &Attempt| {
            cost(self.remainder(attempt, finding), self.pace(&attempt.outcome))
                + attempt.plan.bother
                + INSERTION_COST * attempt.patch.insertions.len() as f64
        };
        attempts.filter(runs).min_by(|one, other| cost(one).total_cmp(&cost(other)))
    }

    fn useful(&self, finding: Option<&Finding>) -> Option<&Attempt> {
        let helps = |attempt: &&Attempt| {
            self.before.bad_frames(finding) > 0
                && self.remainder(attempt, finding)
                    <= USEFUL_REMAINDER * self.pace(&attempt.outcome)
        };
        self.cheapest(self.attempts.iter().filter(helps), finding)
    }

    /// Drops the best attempts for as long as they crash a game that would not have crashed.
    fn weed_out(&mut self, finding: Option<&Finding>, unpatched: &Patch) {
        while let Some(patch) = self.useful(finding).map(|attempt| attempt.patch.clone())
            && !self.sound.contains(&patch)
        {
            if self.trial.crashes(&patch) && !self.trial.crashes(unpatched) {
                self.attempts.retain(|attempt| attempt.patch != patch);
            } else {
                self.sound.push(patch);
            }
        }
    }

    /// The patch of this many insertions that another might finish off.
    fn promising(&self, insertions: usize) -> Option<Patch> {
        let has_room = |it: &&Attempt| {
            it.patch.insertions.len() == insertions
                && self.pace(&it.outcome) >= GOOD_PACE
                && self.remainder(it, None) < 1.0
        };
        let best = self.useful(None).filter(|best| self.is_good(best, None));
        let is_done = best.is_some_and(|best| self.remainder(best, None) <= INSERTION_COST * 2.0);
        let base = self.cheapest(self.attempts.iter().filter(has_room), None);
        base.filter(|_| !is_done).map(|base| base.patch.clone())
    }

    /// For one finding, or for all. `worst` is that one, or the most visible.
    fn cure(&self, finding: Option<&Finding>, planner: &Planner, worst: &Finding) -> Cure {
        let tried = self.useful(finding).map(|attempt| self.tried(attempt, finding, planner));
        if tried.as_ref().is_some_and(|tried| !tried.is_partial) {
            return Cure { tried, ..Cure::default() };
        }
        if worst.rule() == Rule::Scroll {
            let advice = Advice { change: Change::EdgeFirst, bad_frames: 0, wait_at: None };
            return Cure { tried, advice: vec![advice], excess_ticks: None };
        }
        let adviser = Adviser { planner, redraws: &redraws_of(finding, planner) };
        let excess_ticks = (tried.is_none() && worst.rule() != Rule::WaitInGap)
            .then(|| adviser.excess_ticks())
            .flatten();
        let measured =
            finding.map_or(self.before.frames_flickered, |_| self.before.bad_frames(finding));
        Cure { tried, advice: adviser.advice(measured), excess_ticks }
    }

    fn tried(&self, attempt: &Attempt, finding: Option<&Finding>, planner: &Planner) -> Tried {
        let Attempt { patch, plan, outcome } = attempt;
        let Trial { origin, frames, .. } = self.trial;
        let ticks = frames * u64::from(origin.spec().frame_ticks);
        let rate = |it: &Outcome| ratio(it.updates * u64::from(origin.model().clock_hz()), ticks);
        let is_partial = !outcome.is_rid_of(finding);
        let is_one_delay = !is_partial && patch.insertions.len() == 1 && patch.removal.is_none();
        Tried {
            patch: patch.clone(),
            lines: patch.lines(origin),
            frames,
            bad_frames: [&self.before, outcome].map(|outcome| outcome.bad_frames(finding)),
            updates_per_second: [&self.before, outcome].map(rate),
            keeps_pace: self.keeps_pace(outcome),
            is_partial,
            window: is_one_delay.then(|| self.window(attempt, finding, planner)),
            after: plan.after,
            follows_flip: planner.recording.flips && is_one_delay && plan.step == 0,
        }
    }

    /// Tries the ends of the forecast's range of delays, and then nearer the one that worked.
    fn window(
        &self,
        attempt: &Attempt,
        finding: Option<&Finding>,
        planner: &Planner,
    ) -> Range<u32> {
        let Attempt { patch, plan, outcome } = attempt;
        let works = |&step: &i64| {
            let insertions = vec![planner.insertion(&Plan { step, ..plan.clone() })];
            let other = self.trial.run(&Patch { insertions, ..patch.clone() });
            other.is_rid_of(finding) && other.updates + 1 >= outcome.updates
        };
        let [from, to] = [*plan.steps.start(), *plan.steps.end()].map(|end| {
            let mut steps =
                [4, 3, 2].map(|fourths| plan.step + (end - plan.step) * fourths / 4).to_vec();
            steps.dedup();
            steps.into_iter().filter(|&step| step != plan.step).find(works).unwrap_or(plan.step)
        });
        let start = planner.clock.phase(plan.start + planner.delay(from));
        start..start + (planner.delay(to) - planner.delay(from)) as u32
    }
}
