//! Counts the straight stretches of code that the CPU runs. It hears only of jumps and writes, so
//! most instructions cost it nothing.

use super::blocks::{Block, Blocks};
use super::memory::Memory;
use crate::common::{
    Flow, Interests, Observer, Place, Registers, Step, Verdict, Write, with_either,
};
use crate::machine::Machine;

#[derive(Clone, Default)]
pub struct Recorder {
    pub(super) blocks: Blocks,
    memory: Memory,
    /// The start of the block that is under way.
    start: Place,
    /// While a pass stands for some that were skipped: where it began, and how many.
    skipped: Option<(Place, u64)>,
}

impl Recorder {
    /// Records one run, which `run` makes with the observer that it is given. This is needed
    /// round every run, as the PC can be moved between them.
    pub fn watch<Ran>(
        &mut self,
        machine: &mut Machine,
        other: Option<&mut dyn Observer>,
        run: impl FnOnce(&mut Machine, Option<&mut dyn Observer>) -> Ran,
    ) -> Ran {
        if self.memory.catch_up(machine) {
            self.blocks.look_again();
        }
        self.start = machine.pc();
        let ran = with_either(Some(&mut *self), other, |observer| run(machine, observer));
        self.count(machine.pc(), false, machine.pc());
        ran
    }

    #[inline(always)]
    fn count(&mut self, end: Place, jumps: bool, next: Place) {
        let start = std::mem::replace(&mut self.start, next);
        let block = Block { start, end, jumps };
        self.add(block, 1);
        if let Some((head, passes)) = self.skipped {
            self.add_skipped(block, head, passes);
        }
    }

    #[inline(always)]
    fn add(&mut self, block: Block, times: u64) {
        let Block { start, end, jumps } = block;
        if (jumps || start != end) && !(start.bank.is_rom() && end.bank.is_rom()) {
            self.blocks.add(block, times, &self.memory);
        }
    }

    /// Counts a block once more for each skipped pass, as far as it belongs to the pass.
    #[cold]
    fn add_skipped(&mut self, block: Block, head: Place, passes: u64) {
        let comes_round = block.start < head && head <= block.end;
        self.add(
            if comes_round { Block { end: head, jumps: false, ..block } } else { block },
            passes,
        );
        self.skipped.take_if(|_| comes_round);
    }

    pub fn merge(&mut self, other: &Self) {
        self.blocks.merge(&other.blocks);
    }
}

impl Observer for Recorder {
    fn interests(&self) -> Interests {
        Interests::JUMPS | Interests::CALLS | Interests::WRITES
    }

    #[inline]
    fn wrote(&mut self, write: &Write) -> Verdict {
        self.memory.write(write);
        Verdict::Continue
    }

    #[inline]
    fn stepped(&mut self, step: &Step, _: &Registers) -> Verdict {
        match step.flow {
            Flow::Straight | Flow::StackLoad | Flow::Halted | Flow::Trap => {}
            Flow::Interrupt | Flow::Polled => self.count(step.pc, false, step.next),
            Flow::Jump | Flow::ComputedJump | Flow::Call | Flow::Return => {
                self.count(step.pc, true, step.next);
            }
        }
        match (step.flow, u64::from(step.skipped_passes)) {
            (_, 0) => {}
            (Flow::Polled, passes) => self.skipped = Some((step.next, passes)),
            // A delay is one block.
            (_, passes) => self.add(Block { start: step.next, end: step.pc, jumps: true }, passes),
        }
        Verdict::Continue
    }
}
