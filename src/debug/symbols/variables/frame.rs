//! Where a running C function keeps its locals. sdcc counts them from IX if the function sets that
//! up, and otherwise from its return address.

use crate::common::{Place, Register};
use crate::debug::opcodes::CALL;
use crate::debug::scope::Scope;
use crate::z80::disassemble::disassemble;

/// `PUSH IX`, `LD IX,0`, `ADD IX,SP`.
const ENTER_IX: [u8; 8] = [0xDD, 0xE5, 0xDD, 0x21, 0, 0, 0xDD, 0x39];
const POP_IX: [u8; 2] = [0xDD, 0xE1];

/// One call of a function that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackFrame {
    pub(super) pc: Place,
    /// Where its return address is. Only the innermost frame goes without, as it has the registers.
    pub(super) return_slot: Option<u16>,
}

/// What is known of a function's use of the stack.
pub struct Shape {
    pub entry: Place,
    /// The start of the line that is running.
    pub line: u16,
    pub local_bytes: u16,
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
    pub(super) fn base(self, shape: &Shape, scope: &(impl Scope + ?Sized)) -> Option<u16> {
        let byte =
            |address: u16| scope.byte(shape.entry.after(address.wrapping_sub(shape.entry.address)));
        let holds = |start: u16, bytes: &[u8]| {
            (0..).zip(bytes).all(|(at, &it)| byte(start.wrapping_add(at)) == it)
        };
        let (entry, pc, registers) = (shape.entry.address, self.pc.address, scope.registers());
        // With `--opt-code-size` a helper does it, once it has popped its own return address.
        let helper = u16::from_le_bytes([1, 2].map(|at| byte(entry.wrapping_add(at))));
        let set_up_bytes = match holds(entry, &ENTER_IX) {
            true => ENTER_IX.len() as u16,
            false if byte(entry) == CALL && holds(helper.wrapping_add(1), &ENTER_IX) => 3,
            false => 0,
        };
        let saved_bytes = if set_up_bytes > 0 { 2 } else { 0 };
        if let Some(slot) = self.return_slot.or((pc == entry).then_some(registers.sp)) {
            return Some(slot.wrapping_sub(saved_bytes));
        }
        if set_up_bytes > 0 {
            let has_left = holds(pc.wrapping_sub(2), &POP_IX) && is_return(pc, byte);
            let is_set_up = pc.wrapping_sub(entry) >= set_up_bytes && !has_left;
            return is_set_up.then(|| registers.get(Register::Ix));
        }
        // A line starts with only the locals on the stack.
        let at_line = if shape.line == entry { 0 } else { shape.local_bytes };
        Some(registers.sp.wrapping_add(at_line).wrapping_add_signed(pushed(shape.line, pc, byte)?))
    }
}

/// `RET`, or the `POP HL` of a function that takes its arguments off the stack itself.
fn is_return(pc: u16, byte: impl Fn(u16) -> u8) -> bool {
    matches!(disassemble(pc, byte).mnemonic, "ret" | "pop")
}

/// How many bytes the code from `start` to `end` leaves on the stack, if that is plain.
fn pushed(start: u16, end: u16, byte: impl Fn(u16) -> u8) -> Option<i16> {
    let (mut address, mut bytes) = (start, 0i16);
    while address < end {
        let instruction = disassemble(address, &byte);
        bytes = bytes.checked_add(match (instruction.mnemonic, &instruction.bytes[..]) {
            ("push", _) => 2,
            ("pop", _) => -2,
            (_, [0x3B]) => 1,
            (_, [0x33]) => -1,
            (_, [0xF9] | [0xDD | 0xFD, 0xF9] | [0x31, ..]) => return None,
            // Either side may be the one to take the arguments off.
            ("call", _) if bytes != 0 => return None,
            _ => 0,
        })?;
        address = address.checked_add(instruction.bytes.len() as u16)?;
    }
    Some(bytes)
}
