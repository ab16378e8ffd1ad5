//! Names the two sides of a fault by the routines that tell them apart.

use super::marks::Writer;
use crate::common::{Bank, Place};
use crate::debug::calls::{Calls, Entry, Link};
use crate::machine::is_cpc_firmware_ram;

/// The places to name for whoever began a wrong state, and whoever ended it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blame {
    pub erased_by: Place,
    pub drawn_by: Place,
}

impl Blame {
    /// The innermost routines that differ. One routine may do both jobs, as with XOR: then they are
    /// its callers, or the two calls, or the two instructions.
    pub fn of(writers: [Writer; 2], calls: &Calls) -> Self {
        Self::grouped(writers, calls).1
    }

    /// Whether `routine` is on either side.
    pub fn names(self, routine: Place) -> bool {
        [self.erased_by, self.drawn_by].contains(&routine)
    }

    /// Whether this flicker accounts for `tear`: a routine that the beam catches is bound to tear.
    pub fn explains(self, tear: Option<Self>) -> bool {
        tear.is_some_and(|tear| self.names(tear.drawn_by))
    }

    /// As [`Self::of`], after a pair that is the same for all the instructions of a routine.
    pub(super) fn grouped(writers: [Writer; 2], calls: &Calls) -> (Self, Self) {
        let pair = |[erased_by, drawn_by]: [Place; 2]| Self { erased_by, drawn_by };
        let writers = writers.map(|writer| games_own(writer, calls));
        let routines = writers.map(|writer| Self::routine_of(writer, calls));
        let [one, other] = writers.map(|writer| calls.links(writer.path));
        let instructions = writers.map(|writer| writer.pc);
        let (mut inside, mut calls_apart) = (instructions, None);
        let innermost = writers.map(|writer| calls.link(writer.path));
        // Nothing calls a task's outermost code, so it is named by the place in it.
        let name = |link: &Link, inside: Place| {
            if link.entry == Entry::Root { inside } else { link.routine }
        };
        for (depth, (one, other)) in one.zip(other).enumerate() {
            if one.routine != other.routine
                && (one.entry, other.entry) != (Entry::Root, Entry::Root)
            {
                let named = pair([name(one, inside[0]), name(other, inside[1])]);
                return (if depth == 0 { pair(routines) } else { named }, named);
            }
            inside = [one.site, other.site];
            calls_apart = (one.site != other.site).then_some(inside).or(calls_apart);
        }
        let is_one_store = instructions[0] == instructions[1];
        let named = match calls_apart {
            Some(sites) if is_one_store => sites,
            None if is_one_store => innermost.map(|link| name(link, instructions[0])),
            _ => instructions,
        };
        (pair(routines), pair(named))
    }

    /// Each side's own routine, for faults in which the two are usually the same.
    pub(super) fn innermost(writers: [Writer; 2], calls: &Calls) -> (Self, Self) {
        let pair = |[erased_by, drawn_by]: [Place; 2]| Self { erased_by, drawn_by };
        let writers = writers.map(|writer| games_own(writer, calls));
        let routine = Self::routine_of(writers[1], calls);
        let named = writers.map(|writer| match calls.link(writer.path) {
            link if link.entry == Entry::Root => writer.pc,
            link => link.routine,
        });
        (pair([routine; 2]), pair(named))
    }

    /// The game's routine that made a store. All outermost code counts as one.
    pub(super) fn routine_of(writer: Writer, calls: &Calls) -> Place {
        let link = calls.link(games_own(writer, calls).path);
        if link.entry == Entry::Root { Place::default() } else { link.routine }
    }
}

/// For a store by the firmware, the game's call that led to it, if there is one.
fn games_own(writer: Writer, calls: &Calls) -> Writer {
    let Bank::Rom(rom) = writer.pc.bank else { return writer };
    let mut links = calls.links(writer.path);
    let call = links.find(|Link { entry, site, .. }| {
        let is_firmware =
            site.bank.is_rom() || rom.lies_over_ram() && is_cpc_firmware_ram(site.address);
        *entry == Entry::Call && !is_firmware
    });
    call.map_or(writer, |call| Writer { path: call.caller, pc: call.site })
}
