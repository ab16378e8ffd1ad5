//! Notices when a program has nothing to do but wait.
//!
//! It waits in a `HALT`, or in a loop that changes no memory, does no `OUT`, and either repeats its
//! registers or keeps reading one port. A counted delay is work: it may stand for game logic. So is
//! copying bytes over the same bytes.

use std::sync::Arc;

use crate::common::{Flow, Focus, Interests, Place, Registers, Step, Ticks, Write};

/// Passes of a loop that reads a port before it counts as waiting. A keyboard scan has fewer.
const WAITING_PASSES: u32 = 16;
/// What a pass is worth if it repeats its registers and reads no port: only an interrupt can end it.
const ENDLESS_PASS: u32 = WAITING_PASSES / 2;
/// About the shortest loop that can poll a port.
const POLLING_PASS_TICKS: Ticks = 32;
/// About the longest.
const LONGEST_PASS_TICKS: Ticks = 128;
/// How many jumps of inner loops a waiting loop may hold.
const MOST_INNER_JUMPS: u32 = 64;
/// How many bytes it may store as they were, besides pushes: enough for a copy of the keyboard.
const MOST_STORES: u32 = 16;
/// A loop that has changed its registers for this many passes is only counting, and is then looked
/// at only now and then.
const COUNTING_PASSES: u32 = 2;
const UNWATCHED_PASSES: u32 = 32;
const UNDISTURBED: Ticks = Ticks::MAX;

/// A stretch of waiting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IdleSpan {
    pub start: Ticks,
    pub end: Ticks,
    /// The `HALT`, or the head of the loop.
    pub pc: Place,
}

#[derive(Clone)]
pub struct Idle {
    sync: Option<(Place, Arc<Focus>)>,
    /// The last backward jump, and one that is held through inner loops.
    loops: [Lap; 2],
    /// When memory was first changed or a port written since the last backward jump.
    disturbed_at: Ticks,
    port_reads: u32,
    last_port: u16,
    stores: u32,
    /// Passes of the last loop since it showed any sign of waiting.
    counted: u32,
    spans: u32,
    latest: IdleSpan,
}

/// A place that a loop may come round to, and how things stood there.
#[derive(Clone, Copy, Debug, Default)]
struct Lap {
    head: Option<Place>,
    registers: (u128, u64),
    port_reads: u32,
    port: u16,
    stores: u32,
    since: Ticks,
    passes: u32,
    other_jumps: u32,
}

impl Idle {
    pub const INTERESTS: Interests =
        Interests::JUMPS.union(Interests::CALLS).union(Interests::WRITES).union(Interests::PORTS);

    /// With `sync`, the program idles for an instant whenever the PC gets there, and nowhere else.
    pub fn new(sync: Option<Place>) -> Self {
        let (loops, latest) = Default::default();
        Self {
            sync: sync.map(|place| (place, Focus::on_arrival(place.address))),
            loops,
            disturbed_at: 0,
            port_reads: 0,
            last_port: 0,
            stores: 0,
            counted: 0,
            spans: 0,
            latest,
        }
    }

    /// Where it must be told more than [`Self::INTERESTS`].
    pub fn focus(&self) -> Option<Arc<Focus>> {
        self.sync.as_ref().map(|(_, focus)| focus.clone())
    }

    /// How many idle spans have begun.
    #[inline]
    pub fn spans(&self) -> u32 {
        self.spans
    }

    pub fn latest(&self) -> IdleSpan {
        self.latest
    }

    /// Whether an idle span seems to be going on, between two of its steps.
    pub fn is_idle(&self, now: Ticks) -> bool {
        self.spans > 0 && now <= self.latest.end + LONGEST_PASS_TICKS
    }

    /// If the step ends in an idle span, gives how many more T-states are now known to be waiting. They
    /// may reach back before the step, since a loop takes a while to show what it is.
    #[inline(always)]
    pub fn step(&mut self, step: &Step, registers: &Registers) -> Option<Ticks> {
        if let Some((sync, _)) = self.sync {
            return sync.admits(step.next).then(|| self.extend(step.end, step.end, step.next));
        }
        match step.flow {
            Flow::Jump if registers.pc <= step.pc.address => self.looped(step, registers),
            Flow::Halted => Some(self.extend(
                step.start,
                step.end,
                Place { address: registers.pc.wrapping_sub(1), ..step.next },
            )),
            Flow::Polled => self.polled(step),
            // A return address is no change: a waiting loop may call what it asks.
            Flow::Call if self.disturbed_at > step.start => {
                self.disturbed_at = UNDISTURBED;
                None
            }
            Flow::Interrupt => {
                self.disturb(step.start);
                None
            }
            _ => None,
        }
    }

    #[inline]
    pub fn wrote(&mut self, write: &Write) {
        self.stores = self.stores.wrapping_add((!write.is_push).into());
        self.disturb(if write.old == write.new { UNDISTURBED } else { write.time });
    }

    #[inline]
    pub fn port_read(&mut self, port: u16) {
        (self.port_reads, self.last_port) = (self.port_reads.wrapping_add(1), port);
    }

    #[inline]
    pub fn port_written(&mut self, time: Ticks) {
        self.disturb(time);
    }

    #[inline]
    fn disturb(&mut self, time: Ticks) {
        self.disturbed_at = self.disturbed_at.min(time);
    }

    #[inline(always)]
    fn looped(&mut self, step: &Step, registers: &Registers) -> Option<Ticks> {
        if std::mem::replace(&mut self.disturbed_at, UNDISTURBED) != UNDISTURBED {
            (self.loops[0].head, self.loops[1].head) = (None, None);
            return None;
        }
        let tight = &self.loops[0];
        let is_same = tight.head == Some(step.next) && tight.port_reads == self.port_reads;
        self.counted = if is_same && tight.passes == 0 { self.counted.wrapping_add(1) } else { 0 };
        if self.counted > COUNTING_PASSES && !self.counted.is_multiple_of(UNWATCHED_PASSES) {
            self.loops[1].other_jumps += 1;
            return None;
        }
        self.compare_laps(step, registers)
    }

    #[inline(never)]
    fn compare_laps(&mut self, step: &Step, registers: &Registers) -> Option<Ticks> {
        let now = Lap {
            head: Some(step.next),
            registers: packed(registers),
            port_reads: self.port_reads,
            port: self.last_port,
            stores: self.stores,
            since: step.end,
            passes: 0,
            other_jumps: 0,
        };
        let tight = self.loops[0].come_to(&now, 0);
        let since = self.loops[1].come_to(&now, MOST_INNER_JUMPS).or(tight)?;
        Some(self.extend(since, step.end, step.next))
    }

    fn polled(&mut self, step: &Step) -> Option<Ticks> {
        let lap = &mut self.loops[0];
        if lap.head.is_none() || self.disturbed_at != UNDISTURBED {
            *lap = Lap { since: step.start, ..Lap::default() };
        }
        lap.passes =
            lap.passes.saturating_add(((step.end - step.start) / POLLING_PASS_TICKS) as u32);
        let Lap { head, since, passes, .. } = *lap;
        (passes >= WAITING_PASSES).then(|| self.extend(since, step.end, head.unwrap_or(step.pc)))
    }

    fn extend(&mut self, start: Ticks, end: Ticks, pc: Place) -> Ticks {
        if self.spans == 0 || start > self.latest.end {
            self.spans = self.spans.wrapping_add(1);
            self.latest = IdleSpan { start, end: start, pc };
        }
        end - std::mem::replace(&mut self.latest.end, end)
    }
}

/// The registers that a waiting loop might change, as numbers that are quick to compare.
#[inline]
fn packed(registers: &Registers) -> (u128, u64) {
    let bytes = registers.bytes.iter().fold(0, |all, byte| all << 8 | u128::from(byte.0));
    (bytes, registers.alternates.iter().fold(0, |all, &pair| all << 16 | u64::from(pair)))
}

impl Lap {
    /// Takes in a backward jump, and gives when the waiting began if this is a waiting loop.
    #[inline]
    fn come_to(&mut self, now: &Self, patience: u32) -> Option<Ticks> {
        if now.stores.wrapping_sub(self.stores) > MOST_STORES {
            *self = *now;
            return None;
        }
        let (read, repeats) = (now.port_reads != self.port_reads, now.registers == self.registers);
        if self.head == now.head && (repeats || read && now.port == self.port) {
            self.passes = self.passes.saturating_add(if read { 1 } else { ENDLESS_PASS });
            (self.port_reads, self.stores, self.other_jumps) = (now.port_reads, now.stores, 0);
            return (self.passes >= WAITING_PASSES).then_some(self.since);
        }
        self.other_jumps += 1;
        if self.head.is_none() || self.other_jumps > patience {
            *self = *now;
        }
        None
    }
}
