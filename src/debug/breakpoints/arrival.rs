//! The end of a step over, a step out or a run to a place.

use std::sync::Arc;

use super::lingering::Lingering;
use crate::common::{Flow, Focus, Interests, Observer, Place, Registers, Step, Verdict};

/// A routine may take this many bytes of arguments off the stack before it returns.
pub const POPPED_BYTES: u16 = 16;
const LOCALS_BYTES: u16 = 256;

/// An observer that stops before the instruction at a place.
#[derive(Clone)]
pub struct Arrival {
    place: Place,
    /// What SP will be by then. It tells a deeper call of the same code, or another task's, from
    /// the one that is meant.
    sp: Option<u16>,
    /// The address of the call that is to return.
    call: Option<u16>,
    lingering: Lingering,
    focus: Arc<Focus>,
}

impl Arrival {
    pub fn at(place: Place) -> Self {
        let (lingering, focus) = (Lingering::default(), Focus::on_arrival(place.address));
        Self { place, sp: None, call: None, lingering, focus }
    }

    /// As [`Self::at`], for a CPU that may be there already, and must then come there anew.
    pub fn anew(place: Place, registers: &Registers) -> Self {
        let mut arrival = Self::at(place);
        if registers.pc == place.address {
            arrival.lingering.begin(registers);
        }
        arrival
    }

    /// The end of a loop or a wait.
    pub fn after(address: u16, sp: u16) -> Self {
        Self { sp: Some(sp), ..Self::at(Place::at(address)) }
    }

    pub fn of_call(call: u16, returns_to: u16, sp: u16) -> Self {
        Self { call: Some(call), ..Self::after(returns_to, sp) }
    }

    fn is_reached(&self, step: &Step, registers: &Registers) -> bool {
        let is_there = self.place.admits(step.next);
        let Some(sp) = self.sp else { return is_there };
        // A routine with data after its call returns to somewhere else. What returns to the call
        // itself is an interrupt that came first.
        let has_returned = matches!(step.flow, Flow::Return | Flow::ComputedJump)
            && registers.sp == sp
            && self.call.is_some_and(|call| call != registers.pc);
        // A C prologue's helper comes back through a register, and leaves what it has pushed.
        let is_helper = self.call.is_some() && step.flow == Flow::ComputedJump && is_there;
        has_returned
            || is_helper && sp.wrapping_sub(registers.sp) <= LOCALS_BYTES
            || is_there && registers.sp.wrapping_sub(sp) <= POPPED_BYTES
    }
}

/// A `HALT` that still waits and a block instruction that repeats have got nowhere new.
#[inline]
pub fn arrives(step: &Step, registers: &Registers) -> bool {
    !registers.halted && (step.pc != step.next || step.flow != Flow::Straight)
}

impl Observer for Arrival {
    fn interests(&self) -> Interests {
        if self.call.is_some() { Interests::CALLS } else { self.lingering.interests() }
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        Some(self.focus.clone())
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        let is_back = self.lingering.is_back(step, registers);
        Verdict::stop_if(!is_back && arrives(step, registers) && self.is_reached(step, registers))
    }
}
