//! An interrupt can come just as the PC has got to a place. Its return there is no new arrival.

use crate::common::{Flow, Interests, Registers, Step};

/// Follows the CPU from a place that it has arrived at, until it has really left.
#[derive(Clone, Default)]
pub(super) struct Lingering {
    /// The address whose instruction has yet to run, or to finish repeating.
    address: Option<u16>,
    /// The PC and SP that an interrupt from there will leave when it returns.
    interrupted: Option<(u16, u16)>,
}

impl Lingering {
    pub fn begin(&mut self, registers: &Registers) {
        self.address = (registers.iff1 && !registers.halted).then_some(registers.pc);
    }

    pub fn is_over(&self) -> bool {
        self.address.is_none() && self.interrupted.is_none()
    }

    pub fn interests(&self) -> Interests {
        if self.is_over() { Interests::empty() } else { Interests::CALLS }
    }

    /// Takes in a step, and gives whether it is only such a return.
    #[inline]
    pub fn is_back(&mut self, step: &Step, registers: &Registers) -> bool {
        if step.flow == Flow::Interrupt && self.address == Some(step.pc.address) {
            self.interrupted = Some((step.pc.address, registers.sp.wrapping_add(2)));
        }
        self.address.take_if(|address| *address != registers.pc || registers.halted);
        let is_back = self.interrupted.take_if(|it| *it == (registers.pc, registers.sp)).is_some();
        if is_back {
            self.begin(registers);
        }
        is_back
    }
}
