//! Finds whole sprites that are missing from a frame, where no single pixel tells: one that is
//! redrawn clear of where it was erased, one that is left erased at a wait, and one that blinks.
//!
//! Each erasing is paired with the drawing that brings the sprite back. It is away from the frame
//! that shows all of the one until the frame that shows any of the other.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::Evidence;
use super::roles::Role;
use super::strokes::Stroke;
use crate::common::{Place, Ticks};
use crate::debug::beam::marks::{Kind, Mark, Rule};
use crate::debug::beam::thresholds::{
    BLINK_FRAMES, LIKENESS_PERCENT, LONGEST_BLINK_FRAMES, LONGEST_UPDATE_FRAMES, PICTURE_SHARE,
    REACH_PIXELS, SCRATCH_TICKS,
};
use crate::debug::beam::trace::changes::Id;
use crate::debug::calls::Path;

/// Past this many erasings or drawings, the oldest is forgotten.
const MOST_STROKES: usize = 64;

/// The time between a sprite's erasing and its return.
pub struct Absence {
    /// The frames that lack it. There are none if the beam did not pass meanwhile.
    frames: Range<u64>,
    rule: Rule,
    /// Its pixels, as the beam first read them once they were erased.
    marks: Vec<Mark>,
    /// From when all of it was erased, to when its drawing began.
    time: Range<Ticks>,
}

impl Absence {
    /// Gives `add` each mark, with its frame.
    pub fn each_mark(&self, frame_ticks: Ticks, mut add: impl FnMut(u64, Mark)) {
        let away = self.frames.end.saturating_sub(self.frames.start);
        // A blink may have begun before any frame that is still open, so it is marked at its end.
        let frames = if self.rule.kind() == Kind::Blink { away.max(1) } else { 1 };
        for later in frames - 1..away {
            for mark in &self.marks {
                let fetched = mark.fetched + later * frame_ticks;
                add(self.frames.start + later, Mark { fetched, frames: frames as u8, ..*mark });
            }
        }
    }

    /// Its marks, for just as long as none of the sprite was on the screen, unless that was meant.
    pub fn gap(&self) -> impl Iterator<Item = Mark> {
        let marks = self.marks.iter().filter(|mark| mark.kind() == Kind::Flicker);
        marks.map(|mark| Mark { began: self.time.start, ..*mark })
    }
}

#[derive(Clone)]
pub struct Sprites {
    /// The erasings that no drawing has answered, and the latest drawings.
    erased: VecDeque<Stroke>,
    drawn: VecDeque<Stroke>,
    /// For the erasings that left another picture, by their first changes: what stored that.
    replacers: FxHashMap<Id, Place>,
    /// The drawers whose sprites the beam has been seen to show.
    drawers: FxHashSet<Path>,
    /// The latest stroke, if it was of a slow wipe. That takes a byte a pixel at a time, and so seems
    /// to draw as well as to erase.
    wipe: Option<Stroke>,
    stretch: i16,
}

impl Sprites {
    pub fn new(stretch: i16) -> Self {
        let (erased, drawn, replacers, drawers) = Default::default();
        Self { erased, drawn, replacers, drawers, wipe: None, stretch }
    }

    /// Takes in the next stroke, and gives the absence that it ends.
    pub fn pair(&mut self, stroke: Stroke, evidence: &Evidence) -> Option<Absence> {
        let keep = |strokes: &mut VecDeque<Stroke>, stroke: Stroke| {
            strokes.drain(..strokes.len().saturating_sub(MOST_STROKES));
            strokes.push_back(stroke);
        };
        if self.wipe.take().is_some_and(|last| last.has_pen_of(&stroke)) {
            self.wipe = Some(stroke);
            return None;
        }
        if stroke.role == Role::Eraser {
            if !self.is_scratch(&stroke) && !self.has_moved(&stroke) {
                self.replacers.retain(|id, _| self.erased.iter().any(|it| it.first.id == *id));
                self.replacers.extend(replacer(&stroke, evidence).map(|pc| (stroke.first.id, pc)));
                keep(&mut self.erased, stroke);
            }
            return None;
        }
        self.erased.retain(|it| it.frames.end + LONGEST_BLINK_FRAMES >= stroke.frames.start);
        // Sprites that touch are erased and drawn in other groups from one pass to the next, so
        // any drawing answers an erasing that it covers before the beam comes.
        let answered = self.erased.iter().enumerate().filter_map(|(index, erased)| {
            let (distance, is_alike) =
                (self.distance(erased, &stroke)?, self.are_alike(erased, &stroke));
            let frames_ago =
                stroke.first.time.saturating_sub(erased.last.time) / evidence.frame_ticks;
            (is_alike || distance < 0 && erased.frames.end >= stroke.frames.start).then_some((
                frames_ago,
                !is_alike,
                distance,
                Reverse(index),
            ))
        });
        let erased = answered.min().and_then(|(.., Reverse(index))| self.erased.remove(index));
        if stroke.is_by_values && erased.as_ref().is_some_and(|it| it.has_pen_of(&stroke)) {
            self.erased.retain(|erased| !erased.has_pen_of(&stroke));
            self.wipe = Some(stroke);
            return None;
        }
        let erased = erased.filter(|erased| self.are_alike(erased, &stroke));
        if erased.as_ref().is_some_and(|erased| erased.was_shown) {
            self.drawers.insert(stroke.last.writer.path);
        }
        let absence = erased.and_then(|erased| self.absence(&erased, &stroke, evidence));
        keep(&mut self.drawn, stroke);
        absence
    }

    /// Whether the sprite was drawn in its new place first. A neighbour that is like it would have
    /// been drawn nearer the time of its own drawing.
    fn has_moved(&self, erased: &Stroke) -> bool {
        self.drawn.iter().any(|drawn| {
            drawn.first.time > erased.drawn_at.midpoint(erased.first.time)
                && self.are_alike(erased, drawn)
        })
    }

    /// None if one is of pixels and the other of attributes.
    fn distance(&self, one: &Stroke, other: &Stroke) -> Option<i16> {
        (one.first.is_attribute == other.first.is_attribute)
            .then(|| one.bounds.distance(other.bounds, self.stretch))
    }

    fn is_scratch(&mut self, erased: &Stroke) -> bool {
        let Some(drawer) = erased.drawn_by else { return false };
        self.drawers.extend(erased.was_shown.then_some(drawer));
        !self.drawers.contains(&drawer) && erased.first.time < erased.drawn_at + SCRATCH_TICKS
    }

    /// On other scenery, the same sprite changes more bits or fewer, but stores the same bytes.
    fn are_alike(&self, erased: &Stroke, drawn: &Stroke) -> bool {
        let bits = [erased.bits(), drawn.bits()];
        self.distance(erased, drawn).is_some_and(|distance| distance <= REACH_PIXELS)
            && (bits[0].min(bits[1]) * 100 >= bits[0].max(bits[1]) * LIKENESS_PERCENT
                || erased.bounds.size() == drawn.bounds.size() && drawn.restores(erased))
    }

    fn absence(&self, erased: &Stroke, drawn: &Stroke, evidence: &Evidence) -> Option<Absence> {
        let (frames, time) =
            (erased.frames.end..drawn.frames.start, erased.last.time..drawn.first.time);
        let away = frames.end.saturating_sub(frames.start);
        let drawer = drawn.first.writer;
        let overlaps = erased.bounds.distance(drawn.bounds, self.stretch) < 0;
        // Code of the game's own that does both jobs is copying pictures, which lack what they lack.
        let is_copied =
            [erased, drawn].iter().any(|it| it.is_by_values && !it.first.writer.pc.bank.is_rom());
        let drawn_at = erased.drawn_at;
        // Nothing is made to blink in the middle of an update, nor without being left to stand.
        let is_mid_update = evidence.is_one_update(&erased.last, &drawn.first)
            || evidence.waits.is_synced(erased.last.update)
                && evidence.waits.between(drawn_at, erased.last.time).next().is_none();
        let rule = if evidence.is_left_out(drawn_at, &erased.last, &drawn.first) || is_copied {
            Rule::LeftOut
        } else if away > LONGEST_UPDATE_FRAMES || away >= BLINK_FRAMES && !is_mid_update {
            Rule::LongAway
        } else if erased.last.update != drawn.first.update {
            Rule::WaitInGap
        } else if overlaps {
            Rule::MissingSprite
        } else {
            Rule::Jump
        };
        // An animation: in the meantime, the code that draws it had put something else there.
        let is_replaced = self.replacers.get(&erased.first.id) == Some(&drawer.pc)
            && !evidence.roles.is_often_undone(evidence.calls.link(drawer.path).routine);
        if is_replaced
            && erased.bounds == drawn.bounds
            && !matches!(rule, Rule::MissingSprite | Rule::Jump)
        {
            return None;
        }
        let is_same = overlaps && drawn.restores(erased);
        let stays = evidence.changes.get(drawn.last.id).and_then(|it| evidence.changes.after(it));
        let marks = erased.erased.iter().map(|&(mark, value)| Mark {
            rule,
            writers: mark.writers.map(|[eraser, _]| [eraser, drawer]),
            ended: drawn.first.time,
            is_replacement: mark.is_replacement && stays.is_none() && !drawn.stores(value),
            ..mark
        });
        let marks = marks.filter(|mark| mark.pixels != 0);
        // What turns up in a later pass may well be another sprite.
        let is_back = rule.kind() == Kind::Flicker
            || is_same
            || overlaps && !is_copied && away <= LONGEST_UPDATE_FRAMES;
        (is_back && !time.is_empty()).then(|| Absence {
            frames,
            rule,
            marks: marks.collect(),
            time,
        })
    }
}

/// The instruction that left another picture where `stroke` erased one, if any did so before
/// the program paused.
fn replacer(stroke: &Stroke, Evidence { changes, roles, .. }: &Evidence) -> Option<Place> {
    let Stroke { first, last, .. } = stroke;
    let ids = (0..=last.id.wrapping_sub(first.id)).map(|distance| first.id.wrapping_add(distance));
    let own = ids.filter_map(|id| changes.get(id)).filter(|it| it.writer == first.writer);
    let (mut count, mut left) = (0, Vec::new());
    for change in own {
        let end = changes.on_from(change).take_while(|it| it.burst == change.burst).last()?;
        count += 1;
        left.extend((!roles.leaves_plain(end)).then_some(end.writer.pc));
    }
    left.first().copied().filter(|_| left.len() * PICTURE_SHARE >= count)
}
