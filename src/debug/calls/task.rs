//! One stack, and the calls that are open on it.

use super::tree::{Entry, Path, Tree};
use crate::common::Place;
use crate::machine::Machine;

/// Code that calls and never returns would otherwise pile up frames for ever.
const DEEPEST: usize = 64;
/// How many pushed words may lie between two return addresses that are read off a stack.
const MOST_PUSHED_WORDS: u16 = 8;
/// How far past its entry a routine's code is believed to reach, when only the stack says so.
const LONGEST_ROUTINE: u16 = 768;

/// A call that has not returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    pub path: Path,
    pub entry: Entry,
    /// Where it was entered.
    pub routine: Place,
    /// The call, or the instruction that an interrupt put off.
    pub site: Place,
    pub returns_to: u16,
    /// Where on the stack the return address lies.
    pub slot: u16,
    /// Whether an interrupt came while SP was somewhere not yet understood.
    pub(super) sp_was_loaded: bool,
}

/// A stack that code runs on. A program that never swaps stacks has one.
#[derive(Clone, Debug)]
pub struct Task {
    /// Tasks count from 0, in the order in which they were first seen.
    pub number: u16,
    /// Its outermost code.
    pub root: Path,
    /// Its open calls, outermost first.
    pub frames: Vec<Frame>,
    /// The highest SP seen on it.
    pub base: u16,
    /// The lowest SP seen on it at a call.
    pub low: u16,
    /// How often it has been switched to. A stack that is left for good stays at 0 or 1.
    pub turns: u64,
    /// Whether its stack has been searched for calls made before it was first seen.
    pub(super) searched: bool,
}

impl Task {
    pub(super) fn new(number: u16, pc: Place, sp: u16, tree: &mut Tree) -> Self {
        let root = tree.root(number, pc);
        Self { number, root, frames: Vec::new(), base: sp, low: sp, turns: 0, searched: false }
    }

    #[inline]
    pub fn path(&self) -> Path {
        self.frames.last().map_or(self.root, |frame| frame.path)
    }

    /// Unlike its path, this still tells once the tree is full.
    pub fn is_in_handler(&self) -> bool {
        self.frames.iter().any(|frame| frame.entry == Entry::Interrupt)
    }

    /// Whether `sp` is no more than `below` under this stack's known extent, nor `above` over it.
    pub(super) fn holds(&self, sp: u16, below: u16, above: u16) -> bool {
        let extent = self.base.wrapping_sub(self.low).saturating_add(below + above);
        self.base.wrapping_add(above).wrapping_sub(sp) <= extent
    }

    /// Whether words have been pushed since the innermost call, to leave SP at `sp`.
    pub(super) fn has_pushed_to(&self, sp: u16) -> bool {
        is_below(sp, self.frames.last().map_or(self.base, |top| top.slot))
    }

    /// Opens `frame`, whose path is filled in here.
    #[inline(always)]
    pub(super) fn open(&mut self, mut frame: Frame, tree: &mut Tree) {
        if self.frames.len() == DEEPEST {
            self.frames.pop();
        }
        let site = if frame.entry == Entry::Call { frame.site } else { Place::default() };
        // An interrupt's time is no part of the routine that it happened to land in.
        let caller = if frame.entry == Entry::Call { self.path() } else { self.root };
        frame.path = tree.callee(caller, frame.entry, site, frame.routine);
        self.frames.push(frame);
    }

    /// Forgets the calls whose return addresses lie below `sp`, and so are off the stack.
    #[inline]
    pub(super) fn unwind_to(&mut self, sp: u16) {
        while self.frames.pop_if(|frame| is_below(frame.slot, sp)).is_some() {}
        if self.frames.is_empty() && is_below(self.base, sp) {
            self.base = sp;
        }
    }

    /// Reads the calls that were made before anyone watched off the stack, below `ceiling`. A word
    /// counts if it follows a `CALL` to somewhere shortly before the code that is known to run.
    pub(super) fn find_callers(&mut self, ceiling: u16, machine: &Machine, tree: &mut Tree) {
        let (word, peek) = (|at| machine.peek_word(at), |at| machine.peek(at));
        let mut inside = tree.link(self.root).routine;
        let mut frames = Vec::new();
        while frames.len() < DEEPEST / 2 {
            let slots = (0..=MOST_PUSHED_WORDS).map(|pushed| self.base.wrapping_add(pushed * 2));
            let found = slots.take_while(|&slot| slot != ceiling && slot != 0).find_map(|slot| {
                let returns_to = word(slot);
                let site = returns_to.wrapping_sub(3);
                let routine = word(site.wrapping_add(1));
                let is_call = peek(site) == 0xCD || peek(site) & 0xC7 == 0xC4;
                // A routine that starts before its own caller ends before it too.
                let spans_site = (routine..=inside.address).contains(&site);
                let (path, entry) = (self.root, Entry::Call);
                (is_call && inside.address.wrapping_sub(routine) < LONGEST_ROUTINE && !spans_site)
                    .then_some(Frame {
                        path,
                        entry,
                        routine: machine.place_at(routine),
                        site: machine.place_at(site),
                        returns_to,
                        slot,
                        sp_was_loaded: false,
                    })
            });
            let Some(frame) = found else { break };
            (inside, self.base) = (frame.site, frame.slot.wrapping_add(2));
            frames.insert(0, frame);
        }
        if !frames.is_empty() {
            self.root = tree.root(self.number, inside);
            frames.append(&mut self.frames);
            frames.into_iter().for_each(|frame| self.open(frame, tree));
        }
    }
}

/// Compares places on one stack, which may wrap round the top of memory.
#[inline]
pub(super) fn is_below(place: u16, other: u16) -> bool {
    (place.wrapping_sub(other) as i16) < 0
}
