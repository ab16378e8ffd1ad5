//! Where a running C function keeps its locals. sdcc counts them from IX if the function sets that
//! up, and otherwise from its return address.

use super::body::Body;
use crate::common::{Place, Register};
use crate::debug::scope::Scope;

/// One call of a function that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub(super) pc: Place,
    /// Where its return address is. Only the innermost frame goes without, as it has the registers.
    pub(super) return_slot: Option<u16>,
}

impl StackFrame {
    /// The function that the CPU is in.
    pub fn innermost(scope: &(impl Scope + ?Sized)) -> Self {
        let registers = scope.registers();
        let pc = registers.pc.wrapping_sub(registers.halted.into());
        Self { pc: scope.memory_map().read_place(pc), return_slot: None }
    }

    /// A function that waits at the call at `pc`, and whose own return address is at `return_slot`.
    pub fn outer(pc: Place, return_slot: u16) -> Self {
        Self { pc, return_slot: Some(return_slot) }
    }

    /// The address that its locals' offsets count from, where that can be told.
    pub(super) fn base(
        self,
        entry: u16,
        body: &Body,
        scope: &(impl Scope + ?Sized),
    ) -> Option<u16> {
        let (pc, registers) = (self.pc.address, scope.registers());
        let has_frame_pointer = body.start != entry;
        if let Some(slot) = self.return_slot.or((pc == entry).then_some(registers.sp)) {
            return Some(slot.wrapping_sub(if has_frame_pointer { 2 } else { 0 }));
        }
        let step = body.steps.get(&pc)?;
        match step.has_frame_pointer {
            true => Some(registers.get(Register::Ix)),
            false => Some(registers.sp.wrapping_sub(step.sp? as u16)),
        }
    }
}
