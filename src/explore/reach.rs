//! Which lines of the source the search has run.
//!
//! Recording all play would more than halve its speed. So play is heard only at the lines that have
//! yet to run, and an episode that gets to one is played again to be recorded.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::play::Hold;
use super::player::{Player, State};
use crate::common::{Focus, Interests, Observer, Place, Registers, Step, Ticks, Verdict, Write};
use crate::debug::coverage::{Recorder, Unreached};
use crate::debug::symbols::{Span, Symbols};
use crate::machine::Machine;

/// The default follows no line.
#[derive(Default)]
pub struct Reach {
    pub recorder: Recorder,
    unreached: Unreached,
    wires: Wires,
    /// Places at which other code has run than an unreached line's, such as another overlay's. Each
    /// has the [`Self::fingerprint`] with which it did.
    false_alarms: FxHashSet<(Place, u64)>,
}

/// The addresses of the unreached spans.
#[derive(Default)]
struct Wires {
    /// For each address, how many of them hold it, in one bank or another.
    holders: Vec<u32>,
    focus: Arc<Focus>,
}

/// Hears one episode.
pub struct Tripwire<'a> {
    wires: &'a Wires,
    pub trips: Trips,
}

/// What an episode did at the addresses of unreached spans.
#[derive(Default)]
pub struct Trips {
    arrivals: FxHashSet<Place>,
    has_rewritten: bool,
}

impl Reach {
    pub fn new(symbols: &Symbols, machine: &Machine) -> Self {
        let unreached = Unreached::new(symbols, machine);
        let mut wires = Wires { holders: vec![0; 0x1_0000], ..Wires::default() };
        unreached.spans().for_each(|span| wires.count_holder(span, 1));
        Self { unreached, wires, ..Self::default() }
    }

    /// None if there is no line left to listen for.
    pub fn tripwire(&self) -> Option<Tripwire<'_>> {
        self.unreached
            .spans()
            .next()
            .map(|_| Tripwire { wires: &self.wires, trips: Trips::default() })
    }

    /// Takes in an episode that played `holds` from `start`.
    pub fn learn(&mut self, trips: &Trips, start: &State, holds: &[Hold], player: &mut Player) {
        if self.wires.among(&trips.arrivals).next().is_none() {
            return;
        }
        player.return_to(start);
        let fingerprint = self.fingerprint(&player.machine);
        let is_known = |place| self.false_alarms.contains(&(place, fingerprint));
        if !trips.has_rewritten && self.wires.among(&trips.arrivals).all(is_known) {
            return;
        }
        let recorder = record(holds, &mut player.machine);
        self.unreached.strike_off(&recorder, |span| self.wires.count_holder(span, -1));
        self.recorder.merge(&recorder);
        if !trips.has_rewritten {
            self.false_alarms.extend(self.wires.among(&trips.arrivals).map(|it| (it, fingerprint)));
        }
    }

    /// Stands for the bytes that are in the places of the unreached spans.
    fn fingerprint(&self, machine: &Machine) -> u64 {
        let places = self.unreached.spans().flat_map(Span::places);
        xxh3_64(&places.map(|place| machine.byte_at(place)).collect::<Vec<_>>())
    }
}

fn record(holds: &[Hold], machine: &mut Machine) -> Recorder {
    let mut recorder = Recorder::default();
    // The episode may have ended just as it got to a line, so that gets a frame in which to run.
    let last_frame = holds.last().map(|&last| Hold { frames: 1, ..last });
    for &Hold { keys, frames } in holds.iter().chain(&last_frame) {
        machine.set_keys(keys);
        for _ in 0..frames {
            recorder.watch(machine, None, |machine, it| machine.run(Ticks::MAX, it));
        }
    }
    recorder
}

impl Wires {
    fn count_holder(&mut self, span: &Span, change: i32) {
        let focus = Arc::make_mut(&mut self.focus);
        for Place { address, .. } in span.places() {
            let holders = &mut self.holders[usize::from(address)];
            *holders = holders.strict_add_signed(change);
            let interests = Interests::EVERY_STEP | Interests::WRITES;
            focus.set(address, if *holders > 0 { interests } else { Interests::empty() });
        }
    }

    fn has(&self, place: Place) -> bool {
        self.holders[usize::from(place.address)] > 0 && !place.bank.is_rom()
    }

    fn among<'a>(&'a self, places: &'a FxHashSet<Place>) -> impl Iterator<Item = Place> + 'a {
        places.iter().copied().filter(|&place| self.has(place))
    }
}

impl Observer for Tripwire<'_> {
    fn interests(&self) -> Interests {
        Interests::empty()
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        Some(self.wires.focus.clone())
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        if self.wires.has(step.next) && !registers.halted {
            self.trips.arrivals.insert(step.next);
        }
        Verdict::Continue
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        self.trips.has_rewritten |= write.old != write.new && self.wires.has(write.place);
        Verdict::Continue
    }
}
