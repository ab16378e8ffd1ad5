//! Finds a program's first instruction, which the firmware gets to in its own time.

use super::history::next_jump;
use crate::common::{Interests, Model, Observer, Place, Registers, Step, Ticks, Verdict};
use crate::debug::symbols::Symbols;
use crate::debug::timeline::Timeline;
use crate::machine::is_workspace;

struct EntryFinder<'a> {
    symbols: &'a Symbols,
    model: Model,
}

impl EntryFinder<'_> {
    fn is_programs(&self, place: Place) -> bool {
        !place.bank.is_rom()
            && (!is_workspace(self.model, place.address)
                || place.address >= 0x40 && self.symbols.source().line_at(place).is_some())
    }
}

impl Observer for EntryFinder<'_> {
    fn interests(&self) -> Interests {
        // Every firmware gets there by a return, or by a jump through a register.
        Interests::CALLS
    }

    fn stepped(&mut self, step: &Step, _: &Registers) -> Verdict {
        Verdict::stop_if(self.is_programs(step.next))
    }
}

/// The first moment up to `end` at which the program's own code is next. BASIC has none.
pub fn first_instruction(timeline: &Timeline, symbols: &Symbols, end: Ticks) -> Option<Ticks> {
    let mut copy = timeline.copy_at(0);
    let mut finder = EntryFinder { symbols, model: copy.model() };
    while !finder.is_programs(copy.pc()) {
        let now = Some(copy.now()).filter(|&now| now < end)?;
        timeline.replay(
            &mut copy,
            next_jump(timeline, now + 1, end).unwrap_or(end),
            Some(&mut finder),
        );
    }
    Some(copy.now())
}
