//! Finds the values that a pixel held only on its way from one finished picture to the next.
//!
//! A pulse is the life of one value in some pixels of a byte, from the change that starts it to the
//! one that ends it. It is wrong if the program never meant it to be seen.

use super::evidence::Evidence;
use super::roles::Role;
use crate::common::{Plane, Ticks};
use crate::debug::beam::marks::{Mark, Rule};
use crate::debug::beam::thresholds::{
    BRIEF_TICKS, LONGEST_GAP_TICKS, MOST_CHANGES_WITHIN, PASSING_RATIO,
};
use crate::debug::beam::trace::changes::Change;
use crate::debug::beam::trace::pixels;
use crate::debug::beam::trace::scan::Sighting;

#[derive(Clone, Copy)]
pub struct Pulse<'a> {
    pub start: &'a Change,
    pub end: &'a Change,
    /// The bits of its pixels.
    bits: u8,
    rule: Rule,
}

impl<'a> Pulse<'a> {
    /// Gives `found` each wrong pulse that `start` begins and that lasts beyond `after`.
    #[inline]
    pub fn each_wrong(
        start: &'a Change,
        plane: &Plane,
        after: Ticks,
        evidence: &Evidence<'a>,
        mut found: impl FnMut(Self),
    ) {
        let mut open = pixels::whole(plane, start.old ^ start.new);
        for end in evidence.changes.on_from(start).skip(1).take(MOST_CHANGES_WITHIN) {
            if end.time - start.time >= LONGEST_GAP_TICKS
                && !evidence.is_one_update(start, end)
                && !evidence.is_repainting(start, end)
            {
                return;
            }
            let bits = open & pixels::whole(plane, end.old ^ end.new);
            if bits != 0 && end.time > after {
                let pulse = Self { start, end, bits, rule: Rule::Gap };
                pulse.judge(plane, evidence).into_iter().for_each(&mut found);
            }
            open &= !bits;
            if open == 0 {
                return;
            }
        }
    }

    /// The mark for one reading of its byte, unless nothing looked amiss.
    pub fn mark(&self, at: &Sighting, evidence: &Evidence) -> Option<Mark> {
        let Self { start, end, bits, rule } = *self;
        let pixels = evidence.pixels_unlike(start, start.new ^ (start.new ^ end.new) & bits, at);
        (pixels != 0).then(|| Mark {
            pixels,
            writers: Some([start.writer, end.writer]),
            began: start.time,
            ended: end.time,
            is_replacement: start.was_still
                && !self.is_undone()
                && evidence.changes.after(end).is_none(),
            ..at.mark(rule)
        })
    }

    fn judge(mut self, plane: &Plane, evidence: &Evidence) -> Option<Self> {
        let Self { start, end, .. } = self;
        if evidence.is_one_update(start, end) {
            self.bits &= self.unfinished_bits(plane, evidence);
        }
        let is_wrong = self.bits != 0
            && match [start, end].map(|change| evidence.roles.of(change.writer)) {
                [Role::Eraser, Role::Drawer] => {
                    if start.update != end.update {
                        self.rule = Rule::WaitInGap;
                    }
                    !evidence.is_left_out(evidence.stood_since(start), start, end)
                }
                // A sprite may be meant to stand just while the beam passes, but a colour is not.
                [Role::Drawer, Role::Eraser] if !start.is_attribute => false,
                _ => {
                    self.rule = Rule::PassingValue;
                    self.is_passing(evidence)
                }
            };
        is_wrong.then_some(self)
    }

    /// The pixels that held another value both when the update began and when it ended.
    fn unfinished_bits(&self, plane: &Plane, evidence: &Evidence) -> u8 {
        let Self { start, end, .. } = *self;
        let is_in_update = |change: &&Change| change.update == start.update;
        let first = evidence.changes.back_from(start).take_while(is_in_update).last();
        let last = evidence.changes.on_from(end).take_while(is_in_update).last();
        pixels::whole(plane, start.new ^ first.unwrap_or(start).old)
            & pixels::whole(plane, start.new ^ last.unwrap_or(end).new)
    }

    /// Where erasing cannot be told from drawing: whether this is the lesser of the byte's states.
    fn is_passing(&self, evidence: &Evidence) -> bool {
        let Self { start, end, .. } = *self;
        let ticks = end.time - start.time;
        let before = evidence.changes.before(start).map(|change| start.time - change.time);
        let after = evidence.changes.after(end).map(|change| change.time - end.time);
        let neighbour = before.unwrap_or(Ticks::MAX).min(after.unwrap_or(Ticks::MAX));
        let is_lesser = neighbour > ticks || evidence.is_one_update(start, end);
        let has_two_routines = self.has_two_routines(evidence);
        if start.writer.pc == end.writer.pc && !has_two_routines {
            // One instruction may be taking steps, as a scroll does, or only be putting up a sprite.
            return self.is_undone()
                && ticks < BRIEF_TICKS
                && neighbour > ticks * PASSING_RATIO
                && evidence.roles.by_values(start) != Role::Drawer;
        }
        if ticks < BRIEF_TICKS && (start.update == end.update || self.is_undone()) {
            neighbour > ticks * PASSING_RATIO || is_lesser && (self.is_undone() || has_two_routines)
        } else {
            start.update == end.update
                && !start.is_attribute
                && is_lesser
                && !start.comes_round_before(end)
                && self.is_undone()
        }
    }

    /// Whether the whole byte came back as it was.
    fn is_undone(&self) -> bool {
        self.end.new == self.start.old
    }

    /// Whether different chains of routines start and end it, wherever they were called from.
    fn has_two_routines(&self, Evidence { calls, .. }: &Evidence) -> bool {
        let routines = |path| calls.links(path).map(|link| link.routine);
        let [one, other] = [self.start, self.end].map(|change| change.writer.path);
        one != other && !routines(one).eq(routines(other))
    }
}
