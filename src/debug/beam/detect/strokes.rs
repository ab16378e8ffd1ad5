//! Gathers changes into strokes: the erasing of one sprite, or its drawing.

use std::ops::Range;

use super::evidence::Evidence;
use super::roles::Role;
use crate::common::Ticks;
use crate::debug::beam::marks::{Bounds, Mark, Rule};
use crate::debug::beam::thresholds::{AGREEING_PERCENT, NEAR_PIXELS, PAUSE_TICKS, SPRITE_BITS};
use crate::debug::beam::trace::changes::Change;
use crate::debug::beam::trace::pixels::pen_bits;
use crate::debug::beam::trace::scan::Sighting;
use crate::debug::calls::Path;

/// More strokes than this at once are no sprites, and the oldest is ended.
const MOST_OPEN: usize = 16;

/// Changes that touch, and follow each other with no pause, by writers of one role.
#[derive(Clone)]
pub struct Stroke {
    /// Its writers' role, or else what its values show.
    pub role: Role,
    pub is_by_values: bool,
    pub first: Change,
    pub last: Change,
    pub bounds: Bounds,
    /// From the frame that first showed any of it, up to the one that showed it all.
    pub frames: Range<u64>,
    /// How many bits it changed, by the [`Role`] that their values suggest.
    bits: [u32; 3],
    /// When what it erases was drawn, by whom if that is known, and whether the beam had shown any.
    pub drawn_at: Ticks,
    pub drawn_by: Option<Path>,
    pub was_shown: bool,
    /// The pixels that it may have erased, and their values.
    pub erased: Vec<(Mark, u8)>,
    /// A bit for each value that it stored.
    values: [u64; 4],
    /// The bits of a pen's number that it set, and that it cleared.
    pen: [u8; 2],
}

impl Stroke {
    fn new(change: &Change, role: Role, bounds: Bounds, frame: u64) -> Self {
        Self {
            role,
            is_by_values: role == Role::Unknown,
            first: *change,
            last: *change,
            bounds,
            frames: frame..frame,
            bits: [0; 3],
            drawn_at: 0,
            drawn_by: None,
            was_shown: false,
            erased: Vec::new(),
            values: [0; 4],
            pen: [0; 2],
        }
    }

    pub fn bits(&self) -> u32 {
        self.bits.iter().sum()
    }

    pub fn stores(&self, value: u8) -> bool {
        self.values[usize::from(value / 64)] >> (value % 64) & 1 != 0
    }

    /// Whether it stores most of the values that `other` erased.
    pub fn restores(&self, other: &Self) -> bool {
        other.erased.iter().filter(|(_, value)| self.stores(*value)).count() * 2
            > other.erased.len()
    }

    /// Whether both gave every pixel that they changed one and the same pen, as a wipe does.
    pub fn has_pen_of(&self, other: &Self) -> bool {
        let [set, cleared] = [0, 1].map(|side| self.pen[side] | other.pen[side]);
        set & cleared == 0
    }

    #[inline]
    fn add(&mut self, change: &Change, bounds: Bounds, at: &Sighting, evidence: &Evidence) {
        let (seeming, frame) = (evidence.roles.by_values(change), at.scan.frame);
        (self.last, self.bounds) = (*change, self.bounds.with(bounds));
        self.frames = self.frames.start.min(frame)..self.frames.end.max(frame);
        self.bits[seeming as usize] +=
            if change.is_attribute { 8 } else { (change.old ^ change.new).count_ones() };
        self.values[usize::from(change.new / 64)] |= 1 << (change.new % 64);
        self.pen[0] |= pen_bits(&at.fetch.plane, change.new & !change.old);
        self.pen[1] |= pen_bits(&at.fetch.plane, change.old & !change.new);
        if self.role == Role::Eraser || (self.role, seeming) == (Role::Unknown, Role::Eraser) {
            let drawn_at = evidence.stood_since(change);
            self.drawn_at = self.drawn_at.max(drawn_at);
            self.drawn_by = evidence.changes.before(change).map(|drawn| drawn.writer.path);
            self.was_shown |= drawn_at + evidence.frame_ticks <= at.time;
            let mark = Mark {
                y: bounds.top,
                lines: (bounds.bottom - bounds.top) as u8,
                pixels: evidence.pixels_unlike(change, change.old, at),
                writers: Some([change.writer; 2]),
                began: change.time,
                is_replacement: change.was_still,
                ..at.mark(Rule::MissingSprite)
            };
            self.erased.push((mark, change.old));
        }
    }

    /// The stroke with its role settled, if it is a sprite's.
    fn finished(mut self) -> Option<Self> {
        let agrees =
            |role: &Role| self.bits[*role as usize] * 100 >= self.bits() * AGREEING_PERCENT;
        if self.role == Role::Unknown {
            self.role = [Role::Eraser, Role::Drawer].into_iter().find(agrees)?;
        }
        (self.bits() >= SPRITE_BITS).then_some(self)
    }
}

#[derive(Clone)]
pub struct Strokes {
    open: Vec<Stroke>,
    finished: Vec<Stroke>,
    stretch: i16,
}

impl Strokes {
    /// `stretch` is as for [`Bounds::distance`].
    pub fn new(stretch: i16) -> Self {
        Self { open: Vec::new(), finished: Vec::new(), stretch }
    }

    /// Takes in a change, and the beam's next reading of its byte.
    #[inline]
    pub fn add(&mut self, change: &Change, at: &Sighting, evidence: &Evidence) {
        let (role, left, y) = (evidence.roles.of(change.writer), at.x(), at.fetch.y);
        let (top, lines) = if change.is_attribute { (y & !7, 8) } else { (y, 1) };
        let bounds = Bounds { left, top, right: left + 8, bottom: top + lines };
        let near = self.open.iter().rposition(|stroke| {
            stroke.first.is_attribute == change.is_attribute
                && stroke.bounds.distance(bounds, self.stretch) < NEAR_PIXELS
        });
        let goes_on = |stroke: &Stroke| {
            let is_again = |last: &Change| last.time >= stroke.first.time;
            stroke.role == role
                && change.time - stroke.last.time < PAUSE_TICKS
                && stroke.last.update == change.update
                && (role != Role::Unknown || !evidence.changes.before(change).is_some_and(is_again))
        };
        let index = near.filter(|&near| goes_on(&self.open[near])).unwrap_or_else(|| {
            if let Some(ended) = near.or((self.open.len() == MOST_OPEN).then_some(0)) {
                self.finished.extend(self.open.remove(ended).finished());
            }
            self.open.push(Stroke::new(change, role, bounds, at.scan.frame));
            self.open.len() - 1
        });
        self.open[index].add(change, bounds, at, evidence);
    }

    /// The sprites' strokes that were over by `time`, in order.
    pub fn take(&mut self, time: Ticks) -> Vec<Stroke> {
        let over = self.open.extract_if(.., |stroke| stroke.last.time + PAUSE_TICKS < time);
        self.finished.extend(over.filter_map(Stroke::finished));
        self.finished.sort_by_key(|stroke| stroke.first.time);
        std::mem::take(&mut self.finished)
    }
}
