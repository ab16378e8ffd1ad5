//! What the rules have to go on.

use std::iter::once;

use super::roles::{Role, Roles};
use super::scenes::Scenes;
use crate::common::{Plane, Ticks};
use crate::debug::beam::thresholds::{BRIEF_TICKS, LONGEST_GAP_TICKS, LONGEST_UPDATE_FRAMES};
use crate::debug::beam::trace::changes::{Change, Changes};
use crate::debug::beam::trace::laps::Laps;
use crate::debug::beam::trace::pixels::{self, ink_and_paper, shows_bitmap};
use crate::debug::beam::trace::scan::Sighting;
use crate::debug::beam::trace::waits::Waits;
use crate::debug::calls::{Calls, Entry};

/// Everything that is known about the frames around the one being judged.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub changes: &'a Changes,
    pub waits: &'a Waits,
    pub laps: &'a Laps,
    pub roles: &'a Roles,
    pub scenes: &'a Scenes,
    pub calls: &'a Calls,
    /// As it stands now.
    pub ram: &'a [u8],
    pub frame_ticks: Ticks,
}

impl Evidence<'_> {
    /// Whether both changes belong to one update, which ends in a wait.
    #[inline]
    pub fn is_one_update(&self, earlier: &Change, later: &Change) -> bool {
        earlier.update == later.update && self.waits.is_synced(earlier.update)
    }

    /// Whether the screen was wiped to draw the next picture, however long that takes.
    #[inline]
    pub fn is_repainting(&self, erased: &Change, drawn: &Change) -> bool {
        self.roles.of(erased.writer) == Role::Eraser
            && self.roles.of(drawn.writer) == Role::Drawer
            && self.scenes.is_wiping(self.calls.link(erased.writer.path).routine, erased.time)
    }

    /// When the byte last changed before `change`, or as long before as is remembered.
    pub fn stood_since(&self, change: &Change) -> Ticks {
        let forgotten = change.time.saturating_sub(LONGEST_UPDATE_FRAMES * self.frame_ticks);
        self.changes.before(change).map_or(forgotten, |last| last.time)
    }

    /// Whether a whole pass of the main loop left out what was drawn at `drawn_at`, erased by
    /// `erased` and brought back by `redrawn`: other drawing, its own eraser or the loop itself came
    /// round, or the program waited without it at a place where it had waited with it.
    pub fn is_left_out(&self, drawn_at: Ticks, erased: &Change, redrawn: &Change) -> bool {
        let with = self.waits.between(drawn_at, erased.time);
        let mut without = self.waits.between(erased.time, redrawn.time);
        // Where it waited before the analysis began is not known.
        let is_unseen = redrawn.time > erased.time + LONGEST_GAP_TICKS
            && with.clone().last().is_some_and(|wait| wait.site.is_none());
        let waits_alike =
            without.any(|wait| is_unseen || with.clone().any(|it| it.site == wait.site));
        let eraser = self.calls.link(erased.writer.path).routine;
        let is_passed_over = || {
            redrawn.time > erased.time + BRIEF_TICKS
                && erased.update == redrawn.update
                && !self.waits.is_synced(erased.update)
                && (self.scenes.erases_in_vain(eraser, erased.time..redrawn.time)
                    || self.is_lapped(drawn_at, erased, redrawn))
        };
        erased.comes_round_before(redrawn)
            || is_passed_over()
            || waits_alike && !self.takes_turns(erased, redrawn)
    }

    /// Whether the outermost loop passed the drawing by. It comes round once in any gap if the
    /// drawing is at its top and the erasing at its foot.
    fn is_lapped(&self, drawn_at: Ticks, erased: &Change, redrawn: &Change) -> bool {
        let sites = |change: &Change| {
            let links = self.calls.links(change.writer.path);
            let calls = links.filter(|link| link.entry == Entry::Call).map(|link| link.site);
            let mut sites: Vec<_> =
                once(change.writer.pc).chain(calls).map(|it| it.address).collect();
            sites.reverse();
            sites
        };
        let is_lapped = match self.laps.count(erased.time..redrawn.time) {
            0 => false,
            1 => self.laps.count(drawn_at..erased.time) > 0 && sites(erased) < sites(redrawn),
            _ => true,
        };
        is_lapped && [erased, redrawn].iter().all(|it| !self.calls.is_in_handler(it.writer.path))
    }

    /// Whether sprites take turns to be erased, waited for and drawn, at one wait for all.
    fn takes_turns(&self, erased: &Change, redrawn: &Change) -> bool {
        let earlier = (1..).map_while(|back| self.changes.get(erased.id.wrapping_sub(back)));
        let first = earlier.take_while(|change| change.update == erased.update).last();
        let is_by_drawer = |change: &Change| change.writer.path == redrawn.writer.path;
        let next = self.changes.get(erased.id.wrapping_add(1));
        !is_by_drawer(erased) && first.is_some_and(is_by_drawer) && next.is_some_and(is_by_drawer)
    }

    /// The picture pixels that `change` gave a colour which they had neither before it nor once the
    /// byte held `after`. An eraser may blank both of a Spectrum's planes: the first is to blame.
    pub fn pixels_unlike(&self, change: &Change, after: u8, at: &Sighting) -> u8 {
        let (before, during) = (change.old, change.new);
        let Some(partner) = at.partner() else {
            let recoloured = |value| pixels::recoloured(&at.fetch.plane, during, value);
            return recoloured(before) & recoloured(after);
        };
        let [earlier, later] =
            [change.time, at.time].map(|time| self.changes.value_at(partner, time, self.ram));
        if at.fetch.plane == Plane::Bitmap {
            let shows = shows_bitmap(earlier) || shows_bitmap(later);
            return (during ^ before) & (during ^ after) & (0xFF * u8::from(shows));
        }
        // The same shape in another ink is no fault, and nor is a colour that does not come back.
        let is_blanked = !shows_bitmap(during);
        let [before, during, after] = [before, during, after].map(ink_and_paper);
        let is_wrong = |side: usize| before[side] == after[side] && during[side] != before[side];
        let (ink, paper) = (earlier | later, !(earlier & later));
        (ink * u8::from(is_wrong(0) && is_blanked)) | (paper * u8::from(is_wrong(1)))
    }
}
