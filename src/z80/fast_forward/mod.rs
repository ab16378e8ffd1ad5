//! Fast-forward: passes of a waiting loop are skipped by arithmetic, and the state comes out as if
//! each had run. Nothing here knows a ROM or a loader.
//!
//! Two kinds of loop are known: counted delays, and loops that sample a port or two until one changes.

mod delay;
mod dry_run;
mod study;

use std::sync::Arc;

pub use delay::Closing;
pub use dry_run::acts_on_input_bit;
use dry_run::{Cycle, Window};

use super::bus::{Bus, IO_TICKS, Sample, Samples};
use super::core::Core;
use super::loops::STUDY_COST;
use super::probe::Probe;
use super::sampling::{self, Input, Sampling};
use crate::common::{Flow, Interests, Registers};

/// Longer than any wait can make an I/O cycle.
const LONGEST_IO_TICKS: u32 = 32;

impl<B: Bus, P: Probe> Core<'_, B, P> {
    /// A port read by an instruction that a sampling loop may be built on.
    #[inline(always)]
    pub(super) fn sample(&mut self, port: u16) -> u8 {
        let value = self.input(port);
        let input = Input { after: self.pc, port, value };
        let before = std::mem::replace(self.last_input, input);
        let in_this_run = std::mem::replace(&mut self.loops.has_read, true).then_some(before);
        let earlier = std::mem::replace(&mut self.loops.earlier, in_this_run);
        let last_here =
            if before.after == input.after { before } else { earlier.unwrap_or(before) };
        if (last_here.after, last_here.value) == (input.after, value) && self.loops.patience > 0 {
            self.loops.repeated = true;
            self.poll_next();
        }
        value
    }

    /// Skips the passes of the loop around the last `IN` that would read the same value again, and
    /// if it can the one after, but for its read. It ends before the deadline.
    #[inline(always)]
    pub(super) fn skip_sampling(&mut self) {
        if self.try_to_skip_sampling().is_none() {
            self.loops.patience -= 1;
        }
    }

    #[inline(always)]
    fn try_to_skip_sampling(&mut self) -> Option<()> {
        let input = *self.last_input;
        if self.probe.wants(Interests::STRAIGHT)
            || !self.may_skip_both([input.after, self.next_refresh()])
        {
            return None;
        }
        let steady = self.bus.steady(input.port)?;
        let index = self.find_loop(input)?;
        let sampling = &*self.loops.known[index];
        if !sampling.repeats || sampling.port_changes(input.port) & steady.decoded != 0 {
            return None;
        }
        // A loop that counts is not only waiting, which is all that an observer could be told.
        if sampling.counter.is_some() && self.probe.wants(Interests::JUMPS | Interests::CALLS)
            || self.probe.follows(sampling.code_ends())
        {
            return None;
        }
        let mut until = steady.until;
        if let Some(Input { port, value, .. }) = sampling.other {
            until = until.min(self.bus.steady(port).filter(|it| it.value == value)?.until);
        }

        // A whole pass must run after the last one skipped, to leave the flags right.
        let (gap, other) = (sampling.samples.last.gap, sampling.samples.other);
        let samples = Samples { other, last: Sample { gap, port: input.port } };
        let longest_pass = samples.end(0, |now, _| now + LONGEST_IO_TICKS);
        let latest = self.clock.deadline().saturating_sub(longest_pass);
        let most = sampling.passes_left(self.regs).saturating_sub(1);
        let (passes, end) = self.bus.sample_until(
            self.clock.now(),
            samples,
            until.min(latest),
            most,
            &sampling.times,
        );
        sampling.count(self.regs, passes);
        let last_flags = sampling.flags_after_pass(self.regs, input.port).filter(|_| end < latest);
        let (fetches, ticks) = (sampling.fetches, sampling.unhindered_ticks);
        if let Some(flags) = last_flags {
            sampling.count(self.regs, 1);
            self.regs.set_byte(Registers::F, flags);
        }
        if passes > 0 {
            self.fetches = self.fetches.wrapping_add(passes * fetches);
            self.clock.pass_until(passes * ticks, end);
            self.bus.skipped_inputs(input.port, passes);
            other.inspect(|other| self.bus.skipped_inputs(other.port, passes));
            self.loops.earn(passes);
            self.probe.tell(|probe| probe.skip(passes));
            self.end_step(Flow::Polled);
            self.begin_step();
        }
        if last_flags.is_some() {
            self.fetches = self.fetches.wrapping_add(fetches);
            self.clock.pass_until(ticks - IO_TICKS, self.clock.now() + gap);
            self.repeat_input(input.port);
        }
        Some(())
    }

    /// The I/O cycle of the `IN` before the PC, and what it does with the value.
    #[inline(always)]
    fn repeat_input(&mut self, port: u16) {
        const IN_A: u8 = 0xDB;
        let value = self.input(port);
        self.last_input.value = value;
        if self.bus.peek(self.pc.wrapping_sub(2)) == IN_A {
            self.regs.set_byte(Registers::A, value);
        } else {
            let opcode = self.bus.peek(self.pc.wrapping_sub(1));
            self.regs.receive(usize::from(opcode >> 3 & 7), value);
        }
    }

    #[inline(always)]
    fn may_skip_both(&self, [first, second]: [u16; 2]) -> bool {
        self.bus.may_skip(first) && self.bus.may_skip(second)
    }

    #[inline(always)]
    fn find_loop(&mut self, input: Input) -> Option<usize> {
        let state = sampling::state(self.regs, input);
        let other = self.loops.earlier.filter(|earlier| earlier.after != input.after);
        let (slot, known) = (self.bus.peek_slot(input.after), &self.loops.known);
        let fits = |sampling: &Arc<Sampling>| {
            sampling.starts_from(state)
                && (sampling.other.is_none() || sampling.other == other)
                && sampling.is_in(slot)
        };
        let [likely, last] = self.loops.recent;
        let is_likely = known.get(likely).is_some_and(fits);
        if let Some(index) = if is_likely { Some(likely) } else { known.iter().position(fits) } {
            self.loops.recent = [last, index];
            return Some(index);
        }
        if self.loops.credit < STUDY_COST {
            return None;
        }
        let window = Window::around(input.after, slot);
        let registers = Registers { pc: self.pc, ..self.regs.clone() };
        let (mut sampling, cycles) = Sampling::study(&window, &registers, input, other);
        let (mut pass, mut last_read) = (self.clock, self.clock.now());
        for cycle in cycles {
            match cycle {
                Cycle::Fetch(address) => _ = self.bus.fetch(&mut pass, address, 0),
                Cycle::Read(address) => _ = self.bus.read(&mut pass, address),
                Cycle::Idle(ticks) => self.bus.idle(&mut pass, self.pc, ticks),
                Cycle::Input(port) => {
                    sampling.samples.other = Some(Sample { gap: pass.now() - last_read, port });
                    last_read = self.bus.io_end(pass.now(), port);
                    pass.pass_until(IO_TICKS, last_read);
                }
            }
        }
        sampling.samples.last.gap = pass.now() - last_read;
        self.loops.learn(sampling);
        Some(0)
    }
}
