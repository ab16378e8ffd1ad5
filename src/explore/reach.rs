//! Which lines of the source the search has run.
//!
//! Recording all play would more than halve its speed. So play is heard only at the lines that have
//! yet to run, and an episode that gets to one is played again to be recorded.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::play::Hold;
use super::player::{Player, State};
use crate::common::{Focus, Interests, Observer, Place, Registers, Step, Ticks, Verdict};
use crate::debug::coverage::Recorder;
use crate::debug::symbols::Symbols;

/// The default follows no line.
#[derive(Default)]
pub struct Reach {
    pub recorder: Recorder,
    symbols: Symbols,
    /// The length of each span of the source that has yet to run, by its start.
    unreached: FxHashMap<Place, u16>,
    /// For each address, how many of them hold it, in one bank or another.
    holders: Vec<u32>,
    focus: Arc<Focus>,
}

/// Hears one episode.
pub struct Tripwire<'a> {
    reach: &'a Reach,
    /// The starts of the spans that it got to.
    pub reached: FxHashSet<Place>,
}

impl Reach {
    pub fn new(symbols: &Symbols) -> Self {
        let spans = symbols.source().spans().iter().map(|span| (span.place, span.length));
        let (unreached, holders) = (spans.collect(), vec![0; 0x1_0000]);
        let mut reach = Self { symbols: symbols.clone(), unreached, holders, ..Self::default() };
        reach.unreached.clone().into_iter().for_each(|span| reach.count_holder(span, 1));
        reach
    }

    fn count_holder(&mut self, (start, length): (Place, u16), change: i32) {
        let focus = Arc::make_mut(&mut self.focus);
        for address in (0..length).map(|distance| start.address.wrapping_add(distance)) {
            let holders = &mut self.holders[usize::from(address)];
            *holders = holders.strict_add_signed(change);
            focus.set(
                address,
                if *holders > 0 { Interests::EVERY_STEP } else { Interests::empty() },
            );
        }
    }

    /// None if there is no line left to listen for.
    pub fn tripwire(&self) -> Option<Tripwire<'_>> {
        (!self.unreached.is_empty()).then(|| Tripwire { reach: self, reached: Default::default() })
    }

    /// Takes in an episode that `reached` some spans by playing `holds` from `start`.
    pub fn learn(
        &mut self,
        reached: &FxHashSet<Place>,
        start: &State,
        holds: &[Hold],
        player: &mut Player,
    ) {
        let new: Vec<_> = reached.iter().filter_map(|it| self.unreached.remove_entry(it)).collect();
        if new.is_empty() {
            return;
        }
        new.into_iter().for_each(|span| self.count_holder(span, -1));
        player.return_to(start);
        // The episode may have ended just as it got to a line, so that gets a frame in which to run.
        let last_frame = holds.last().map(|&last| Hold { frames: 1, ..last });
        for &Hold { keys, frames } in holds.iter().chain(&last_frame) {
            player.machine.set_keys(keys);
            for _ in 0..frames {
                let machine = &mut player.machine;
                self.recorder.watch(machine, None, |machine, it| machine.run(Ticks::MAX, it));
            }
        }
    }
}

impl Observer for Tripwire<'_> {
    fn interests(&self) -> Interests {
        Interests::empty()
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        Some(self.reach.focus.clone())
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        // Another bank's code may be at the same address.
        let span = self.reach.symbols.source().span_at(step.next).filter(|_| !registers.halted);
        self.reached.extend(span.map(|span| span.place));
        Verdict::Continue
    }
}
