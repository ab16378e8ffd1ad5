//! What would help where no patch does: the recorded writes are rearranged, and forecast again.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::patch::Hook;
use super::plans::{GOOD_PACE, GOOD_REMAINDER, Planner};
use super::recording::Redraw;
use crate::common::{Place, Ticks};
use crate::debug::calls::Entry;

/// How many sites are looked at for a wait to go with a change.
const SITES: usize = 4;
/// A change is advised if it leaves no more than this part of what would flicker without it.
const WORTHWHILE_REMAINDER: f64 = 0.75;
/// A sprite is not redrawn at once if it is left erased for this many per cent of its time, while
/// another is dealt with. Alone, it needs more: saving its background lies there too.
const TAKING_TURNS_PERCENT: Ticks = 33;
const DAWDLING_PERCENT: Ticks = 66;
const SPEED_UP_PERCENTS: [u64; 5] = [10, 25, 50, 75, 90];
const ROUND_TICKS: Ticks = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// Erase each sprite just before it is drawn.
    RedrawAtOnce,
    /// Redraw the sprites one by one, from the top of the screen down.
    InOrderOfHeight,
    /// Take this many per cent off a routine's time.
    Faster { routine: Place, percent: u64 },
    /// Let the screen have only finished bytes.
    NeverErase,
    /// Draw a hardware scroll's new edge before the beam comes to it.
    EdgeFirst,
}

#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub change: Change,
    /// With the change, and with a wait for the beam there, if there is such a place.
    pub bad_frames: u64,
    pub wait_at: Option<Hook>,
}

pub struct Adviser<'a> {
    pub planner: &'a Planner<'a>,
    pub redraws: &'a [Redraw],
}

impl Adviser<'_> {
    /// Each change that the forecast favours, the best first. `measured` is the real count of bad
    /// frames, to which the forecasts are scaled.
    pub fn advice(&self, measured: u64) -> Vec<Advice> {
        let today = self.planner.bad_frames(self.redraws).max(1);
        let as_is = self.forecast(Change::NeverErase, self.redraws).bad_frames;
        let improves_on = |bad_frames: u64| {
            move |it: &Advice| (it.bad_frames as f64) < bad_frames as f64 * WORTHWHILE_REMAINDER
        };
        let prompt = self.redrawn_at_once();
        let at_once = prompt.as_ref().map(|it| self.forecast(Change::RedrawAtOnce, it));
        let sorted = self.in_order_of_height(prompt.as_deref().unwrap_or(self.redraws));
        let sorted = sorted.map(|it| self.forecast(Change::InOrderOfHeight, &it));
        let mut advice: Vec<_> = at_once.filter(improves_on(today)).into_iter().collect();
        advice.extend(sorted.filter(improves_on(at_once.map_or(as_is, |it| it.bad_frames))));
        advice.extend(self.faster(today.min(as_is * 2)).filter(improves_on(as_is)));
        advice.sort_by_key(|advice| advice.bad_frames);
        for advice in &mut advice {
            advice.bad_frames = (advice.bad_frames * measured).div_ceil(today);
        }
        advice.push(Advice { change: Change::NeverErase, bad_frames: 0, wait_at: None });
        advice
    }

    /// How much sooner everything would have to be redrawn for some delay to leave no flicker.
    pub fn excess_ticks(&self) -> Option<u32> {
        let is_too_long = |&cut: &Ticks| {
            let mut redraws = self.redraws.to_vec();
            for strip in redraws.iter_mut().flat_map(|redraw| &mut redraw.strips) {
                strip.ended = strip.ended.saturating_sub(cut).max(strip.began);
            }
            let plans = self.planner.plans(&redraws, SITES);
            !plans.is_empty() && plans.iter().all(|plan| plan.bad_frames > 0)
        };
        let longest = self.redraws.iter().map(|it| it.time().end - it.time().start).max()?;
        let step = (longest / 32).next_multiple_of(ROUND_TICKS).max(ROUND_TICKS);
        let cuts: Vec<_> = (0..longest + step).step_by(step as usize).collect();
        cuts.get(cuts.partition_point(is_too_long)).map(|&cut| cut as u32).filter(|&cut| cut > 0)
    }

    /// The better of these redraws as they are and with a wait.
    fn forecast(&self, change: Change, redraws: &[Redraw]) -> Advice {
        let alone = Advice { change, bad_frames: self.planner.bad_frames(redraws), wait_at: None };
        let plans = self.planner.plans(redraws, SITES);
        let plans = plans.iter().filter(|plan| plan.pace >= GOOD_PACE && plan.removal.is_none());
        let waiting =
            plans.map(|it| Advice { change, bad_frames: it.bad_frames, wait_at: Some(it.site) });
        let helps =
            |it: &Advice| (it.bad_frames as f64) < alone.bad_frames as f64 * WORTHWHILE_REMAINDER;
        waiting.filter(helps).min_by_key(|advice| advice.bad_frames).unwrap_or(alone)
    }

    /// None if most of the sprites that the beam catches are redrawn at once already.
    fn redrawn_at_once(&self) -> Option<Vec<Redraw>> {
        let idle = |redraw: &Redraw| redraw.middle.end.saturating_sub(redraw.middle.start);
        let dawdles = |&(index, redraw): &(usize, &Redraw)| {
            let neighbours = [index.wrapping_sub(1), index + 1].map(|it| self.redraws.get(it));
            let takes_turns = (neighbours.into_iter().flatten().map(Redraw::time))
                .any(|other| other.start < redraw.middle.end && redraw.middle.start < other.end);
            let percent = if takes_turns { TAKING_TURNS_PERCENT } else { DAWDLING_PERCENT };
            idle(redraw) * 100 > percent * (redraw.time().end - redraw.time().start)
        };
        let caught = self.redraws.iter().enumerate().filter(|(_, redraw)| redraw.is_caught());
        let prompt = |redraw: &Redraw| {
            let mut prompt = redraw.clone();
            prompt.strips.iter_mut().for_each(|strip| strip.began += idle(redraw));
            prompt
        };
        (caught.clone().filter(dawdles).count() * 2 > caught.count())
            .then(|| self.redraws.iter().map(prompt).collect())
    }

    /// None if most passes have them in that order already.
    fn in_order_of_height(&self, redraws: &[Redraw]) -> Option<Vec<Redraw>> {
        let mut redraws = redraws.to_vec();
        redraws.sort_by_key(|redraw| redraw.time().start);
        let pass = |it: &Redraw| {
            self.planner.recording.passes.partition_point(|&pass| pass <= it.time().start)
        };
        let (mut passes, mut unsorted) = (0, 0);
        for sprites in redraws.chunk_by_mut(|one, next| pass(one) == pass(next)) {
            let times: Vec<_> = sprites.iter().map(Redraw::time).collect();
            (passes, unsorted) =
                (passes + 1, unsorted + u32::from(!sprites.is_sorted_by_key(|it| it.top)));
            sprites.sort_by_key(|sprite| sprite.top);
            let mut start = times[0].start;
            for (index, sprite) in sprites.iter_mut().enumerate() {
                let time = sprite.time();
                for strip in &mut sprite.strips {
                    (strip.began, strip.ended) =
                        (strip.began - time.start + start, strip.ended - time.start + start);
                }
                let between =
                    times.get(index + 1).map_or(0, |it| it.start.saturating_sub(times[index].end));
                start += time.end - time.start + between;
            }
        }
        (passes > 1 && unsorted * 2 > passes).then_some(redraws)
    }

    /// The least speeding up of the routine that most of the gaps' time goes on which leaves few
    /// of `bad_frames`.
    fn faster(&self, bad_frames: u64) -> Option<Advice> {
        let routine = self.slowest_routine()?;
        let sped_up = |percent: u64| {
            let mut redraws = self.redraws.to_vec();
            for redraw in &mut redraws {
                let start = redraw.time().start;
                for time in redraw.strips.iter_mut().flat_map(|it| [&mut it.began, &mut it.ended]) {
                    let mut spent = 0;
                    self.each_routine(start..*time, |it, ticks| {
                        spent += ticks * u64::from(it == routine)
                    });
                    *time -= spent * percent / 100;
                }
            }
            self.forecast(Change::Faster { routine, percent }, &redraws)
        };
        let is_enough = |it: &Advice| it.bad_frames as f64 <= bad_frames as f64 * GOOD_REMAINDER;
        let most = SPEED_UP_PERCENTS[SPEED_UP_PERCENTS.len() / 2];
        SPEED_UP_PERCENTS.into_iter().map(sped_up).find(is_enough).or_else(|| Some(sped_up(most)))
    }

    /// The game's innermost routine that takes half of the time in the gaps that the beam caught,
    /// or else the one that takes most.
    fn slowest_routine(&self) -> Option<Place> {
        let (mut spent, mut all) = (FxHashMap::<Place, Ticks>::default(), 0);
        for time in self.redraws.iter().filter(|redraw| redraw.is_caught()).map(Redraw::time) {
            all += time.end - time.start;
            self.each_routine(time, |routine, ticks| *spent.entry(routine).or_default() += ticks);
        }
        let own = spent.into_iter().filter(|(routine, _)| !routine.bank.is_rom());
        let rank = |&(routine, ticks): &(Place, Ticks)| {
            (ticks * 2 < all, ticks.abs_diff(all / 2), routine)
        };
        own.min_by_key(rank).map(|(routine, _)| routine)
    }

    /// Gives `spend` each routine that is open during `time`, with for how long, in pieces.
    fn each_routine(&self, time: Range<Ticks>, mut spend: impl FnMut(Place, Ticks)) {
        let (paths, calls) = (&self.planner.recording.paths, &self.planner.recording.calls);
        let first = paths.partition_point(|path| path.0 <= time.start).saturating_sub(1);
        for two in paths[first..].windows(2).take_while(|two| two[0].0 < time.end) {
            let ticks = two[1].0.min(time.end).saturating_sub(two[0].0.max(time.start));
            let links = calls.links(two[0].1);
            links.filter(|link| link.entry != Entry::Root).for_each(|it| spend(it.routine, ticks));
        }
    }
}
