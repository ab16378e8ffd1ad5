//! One stretch of play from a kept state. It only reads what is known, so any number run at once.

use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::archive::{CellId, Sighting};
use super::knowledge::Knowledge;
use super::listening::Listener;
use super::lookout::Lookout;
use super::moves::Style;
use super::plan::{Outcome, Plan};
use super::play::{Hold, Play};
use super::player::{End, Player, State};
use super::reach::Tripwire;
use super::variables::Variable;
use crate::common::{KeySet, with_either};

/// A state this soon before a death is past saving, and one this soon may be.
const DOOMED_FRAMES: u32 = 8;
const RISKY_FRAMES: u32 = 42;
/// Play goes on for this long after a discovery, and for this long after coming late to a place.
pub const PATIENCE_FRAMES: u32 = 170;
const LATE_PATIENCE_FRAMES: u32 = 120;
/// Keys that have not moved the player for one of these times are given up. Games differ in pace.
const STALLED_FRAMES: [u32; 4] = [5, 12, 30, 60];
/// It bounds the memory of a round.
const MOST_STATES: usize = 32;

struct Episode<'a, 'b> {
    player: &'a mut Player<'b>,
    known: &'a Knowledge,
    start: &'a State,
    listener: Option<Listener>,
    tripwire: Option<Tripwire<'a>>,
    lookout: Lookout<'a>,
    outcome: Outcome,
    /// The frame at which it ends, unless there is a discovery first.
    deadline: u32,
    has_discovered: bool,
    /// The frame in which the hold began, or the tracked values last changed.
    moved_at: u32,
    /// The frame of each sighting.
    sighted_at: Vec<u32>,
    seen: FxHashSet<CellId>,
    states: usize,
}

/// An episode that shows signs of new code is played again to be listened to.
pub fn play(player: &mut Player, known: &Knowledge, plan: &Plan) -> Result<Outcome> {
    if !plan.listens {
        let outcome = play_once(player, known, plan, None)?;
        let is_new_value = |sighting: &Sighting| {
            let CellId::Value(offset, _) = sighting.id else { return false };
            sighting.state.is_some() && known.variables.get(offset).is_some_and(Variable::is_slow)
        };
        let has_news = matches!(outcome.end, Some((End::Alarm(_) | End::Goal, _)))
            || outcome.sightings.iter().any(is_new_value)
            || known.listening.shows_news(player.machine.ram());
        if !has_news {
            return Ok(outcome);
        }
    }
    play_once(player, known, plan, Some(known.listening.listener()))
}

fn play_once(
    player: &mut Player,
    known: &Knowledge,
    plan: &Plan,
    listener: Option<Listener>,
) -> Result<Outcome> {
    let source = &known.archive.cells[plan.source];
    player.return_to(&source.state);
    let lookout = Lookout::new(known, player, source.age)?;
    let mut episode = Episode {
        player,
        known,
        start: &source.state,
        listener,
        tripwire: known.reach.tripwire(),
        outcome: Outcome { tracked: lookout.tracked.clone(), ..Outcome::default() },
        lookout,
        deadline: plan.patience,
        has_discovered: false,
        moved_at: 0,
        sighted_at: Vec::new(),
        seen: FxHashSet::default(),
        states: 0,
    };
    let end = episode.run(plan, matches!(source.id, CellId::Tracked(..)))?;
    if let (Style::Tap(_), None, false) = (plan.style, &end, episode.outcome.is_fatal) {
        episode.outcome.after_tap = Some(known.variables.read(episode.player.machine.ram()));
    }
    Ok(episode.finish(end))
}

impl Episode<'_, '_> {
    /// Play on the map ends when it leaves the map, as by losing a life.
    fn run(&mut self, plan: &Plan, is_on_map: bool) -> Result<Option<End>> {
        let (moves, mut random) = (&self.known.moves, Rng::with_seed(plan.seed));
        let most_stalled = random.choice(STALLED_FRAMES).filter(|_| plan.style == Style::Roam);
        while let Some(hold) = moves.next(
            plan.style,
            &self.outcome.holds,
            self.player.machine.keys(),
            std::mem::take(&mut self.has_discovered),
            &mut random,
        ) {
            self.outcome.holds.push(Hold { frames: 0, ..hold });
            self.moved_at = self.outcome.frames;
            for _ in 0..hold.frames {
                if !hold.keys.is_empty()
                    && Some(self.outcome.frames - self.moved_at) == most_stalled
                {
                    break;
                }
                let is_full = self.states >= MOST_STATES && !matches!(plan.style, Style::Tap(_));
                if is_full || self.outcome.frames >= self.deadline.min(plan.most_frames) {
                    return Ok(None);
                } else if let Some(end) = self.run_frame(hold.keys)? {
                    return Ok(Some(end));
                } else if is_on_map && self.lookout.tracked.is_empty() {
                    self.outcome.is_fatal = true;
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }

    fn run_frame(&mut self, keys: KeySet) -> Result<Option<End>> {
        let known_code = self.listener.as_ref().map_or(0, |it| it.new_code.len());
        let (listener, tripwire) =
            (self.listener.as_mut(), self.tripwire.as_mut().map(|it| it as _));
        let end = with_either(listener, tripwire, |it| self.player.run_frame(keys, it))?;
        self.outcome.frames += 1;
        self.outcome.holds.last_mut().into_iter().for_each(|hold| hold.frames += 1);
        if end.is_none() {
            let frame = self.start.play.frames() + u64::from(self.outcome.frames);
            let code = self.listener.as_ref().map_or(&[][..], |it| &it.new_code[known_code..]);
            let entered = self.lookout.cells_entered(self.player, frame, code)?;
            self.sight(entered);
            if self.lookout.has_moved() {
                self.moved_at = self.outcome.frames;
            }
        }
        Ok(end)
    }

    fn play(&self) -> Play {
        self.start.play.then(&self.outcome.holds)
    }

    /// Notes the cells that are new to this episode, with the present state for those that want it.
    fn sight(&mut self, mut entered: Vec<CellId>) {
        let (archive, frame) = (&self.known.archive, self.outcome.frames);
        let (frames, mut state) = (self.start.play.frames() + u64::from(frame), None);
        entered.retain(|id| self.seen.insert(id.clone()));
        for id in entered {
            let is_new = archive.is_new(&id);
            let is_wanted =
                is_new || matches!(id, CellId::Tracked(..)) && archive.would_replace(&id, frames);
            if is_new {
                let patience = if id.is_late() { LATE_PATIENCE_FRAMES } else { PATIENCE_FRAMES };
                (self.deadline, self.has_discovered) = (self.deadline.max(frame + patience), true);
            }
            if is_wanted && state.is_none() {
                self.states += 1;
                state = Some(Arc::new(self.player.keep(self.play())));
            }
            let state = state.clone().filter(|_| is_wanted);
            self.outcome.sightings.push(Sighting {
                id,
                state,
                age: self.lookout.age,
                is_risky: false,
            });
            self.sighted_at.push(frame);
        }
    }

    fn finish(mut self, end: Option<End>) -> Outcome {
        self.outcome.is_fatal |= matches!(end, Some(End::Avoided));
        self.outcome.end = end.map(|end| (end, self.play()));
        let Self { player, known, listener, tripwire, lookout, mut outcome, sighted_at, .. } = self;
        outcome.trips = tripwire.map(|tripwire| tripwire.trips).unwrap_or_default();
        (outcome.steps, outcome.changes) = (lookout.steps, lookout.changes);
        outcome.heard = listener.map(|listener| known.listening.sum_up(listener, &player.machine));
        for (sighting, frame) in outcome.sightings.iter_mut().zip(sighted_at) {
            // What follows a lost life is still worth a look, unless the author says not.
            let minds = outcome.end.is_some() || matches!(sighting.id, CellId::Tracked(..));
            let is_within = |most| outcome.is_fatal && minds && outcome.frames - frame < most;
            sighting.state.take_if(|_| is_within(DOOMED_FRAMES));
            sighting.is_risky = is_within(RISKY_FRAMES);
        }
        outcome
    }
}
