//! The order in which blocks are played. TZX nests neither loops nor calls, so one of each is kept.

use super::{Block, Control};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route {
    /// Past the last block, the tape has ended.
    pub block: usize,
    /// The loop's first block, and how many more times it is to be played.
    repeat: Option<(usize, u16)>,
    /// The block that called, and how many of its targets have been begun.
    call: Option<(usize, usize)>,
}

impl Route {
    pub fn starting_at(block: usize) -> Self {
        Self { block, ..Self::default() }
    }

    pub fn is_in_call(&self) -> bool {
        self.call.is_some()
    }

    /// Leaves the current block, which must exist.
    pub fn step(&mut self, blocks: &[Block]) {
        let next = self.block + 1;
        self.block = match (&blocks[self.block].control, self.repeat, self.call) {
            (Control::Jump(target), ..) => *target,
            (Control::LoopStart(times), ..) => {
                self.repeat = Some((next, times.saturating_sub(1)));
                next
            }
            (Control::LoopEnd, Some((first, left @ 1..)), _) => {
                self.repeat = Some((first, left - 1));
                first
            }
            (Control::Call(_), ..) => self.next_call(blocks, self.block, 0),
            (Control::Return, _, Some((caller, begun))) => self.next_call(blocks, caller, begun),
            _ => next,
        };
    }

    fn next_call(&mut self, blocks: &[Block], caller: usize, begun: usize) -> usize {
        let target = match &blocks[caller].control {
            Control::Call(targets) => targets.get(begun).copied(),
            _ => None,
        };
        self.call = target.map(|_| (caller, begun + 1));
        target.unwrap_or(caller + 1)
    }
}
