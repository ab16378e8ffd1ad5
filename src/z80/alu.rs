//! Arithmetic, logic and their flags, undocumented ones included.

use crate::common::Registers;

pub const CARRY: u8 = 0x01;
pub const SUBTRACT: u8 = 0x02;
/// Parity or overflow.
pub const PARITY: u8 = 0x04;
pub const HALF: u8 = 0x10;
pub const ZERO: u8 = 0x40;
pub const SIGN: u8 = 0x80;
/// Bits 3 and 5, which copy a value that the instruction handled.
pub const COPIED: u8 = 0x28;

const A: usize = Registers::A;

/// Sign, zero, bits 3 and 5, and parity, by value.
const LOGIC: &[u8; 256] = &by_value(Derived::Logic);
/// All but carry, by the result of `INC` and of `DEC`.
const INCREMENTED: &[u8; 256] = &by_value(Derived::Increment);
const DECREMENTED: &[u8; 256] = &by_value(Derived::Decrement);

const SIGNED: &[u8; 256] = &by_value(Derived::Nothing);
/// Half carry, overflow and carry, by the carries into bits 4 to 8.
const CARRIED: &[u8; 256] = &by_value(Derived::Carries);

#[derive(Clone, Copy)]
enum Derived {
    Nothing,
    Carries,
    Logic,
    Increment,
    Decrement,
}

const fn by_value(kind: Derived) -> [u8; 256] {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 {
        let value = index as u8;
        let common = sign_zero_copied(value);
        table[index] = match kind {
            Derived::Nothing => common,
            // Overflow is a carry into bit 7 or out of it, but not both.
            Derived::Carries => value << 4 & HALF | (value >> 1 ^ value >> 2) & PARITY | value >> 4,
            Derived::Logic => common | flag(value.count_ones().is_multiple_of(2), PARITY),
            Derived::Increment => {
                common | flag(value & 15 == 0, HALF) | flag(value == 0x80, PARITY)
            }
            Derived::Decrement => {
                common | flag(value & 15 == 15, HALF) | flag(value == 0x7F, PARITY) | SUBTRACT
            }
        };
        index += 1;
    }
    table
}

#[inline(always)]
pub const fn flag(condition: bool, bits: u8) -> u8 {
    if condition { bits } else { 0 }
}

#[inline(always)]
pub const fn sign_zero_copied(value: u8) -> u8 {
    value & (SIGN | COPIED) | flag(value == 0, ZERO)
}

#[inline(always)]
pub fn logic_flags(value: u8) -> u8 {
    LOGIC[usize::from(value)]
}

impl Registers {
    #[inline(always)]
    pub(super) fn flags(&self) -> u8 {
        self.byte(Self::F)
    }

    /// Sets flags that the ALU computed, which Q also latches.
    #[inline(always)]
    pub(super) fn set_flags(&mut self, flags: u8) {
        self.set_byte(Self::F, flags);
        self.q = flags;
    }

    /// NZ, Z, NC, C, PO, PE, P or M, by number.
    #[inline(always)]
    pub(super) fn condition(&self, number: u8) -> bool {
        let tested = [ZERO, CARRY, PARITY, SIGN][usize::from(number >> 1 & 3)];
        (self.flags() & tested != 0) == (number & 1 != 0)
    }

    /// ADD, ADC, SUB, SBC, AND, XOR, OR or CP, by number.
    #[inline(always)]
    pub(super) fn operate(&mut self, operation: u8, operand: u8) {
        let a = self.byte(A);
        let carry = self.flags() & CARRY;
        let (result, flags) = match operation & 7 {
            0 => add(a, operand, 0),
            1 => add(a, operand, carry),
            2 => subtract(a, operand, 0),
            3 => subtract(a, operand, carry),
            4 => (a & operand, logic_flags(a & operand) | HALF),
            5 => (a ^ operand, logic_flags(a ^ operand)),
            6 => (a | operand, logic_flags(a | operand)),
            _ => (a, subtract(a, operand, 0).1 & !COPIED | operand & COPIED),
        };
        self.set_byte(A, result);
        self.set_flags(flags);
    }

    /// Adds 1 or -1 to a pair, by its high byte.
    #[inline(always)]
    pub(super) fn step_pair(&mut self, high: usize, by: i8) {
        let (low, carry) = self.byte(high + 1).overflowing_add_signed(by);
        self.set_byte(high + 1, low);
        if carry {
            std::hint::cold_path();
            self.set_byte(high, self.byte(high).wrapping_add_signed(by));
        }
    }

    /// INC, or DEC if `down`.
    #[inline(always)]
    pub(super) fn count(&mut self, value: u8, down: bool) -> u8 {
        let (result, flags) = if down {
            (value.wrapping_sub(1), DECREMENTED)
        } else {
            (value.wrapping_add(1), INCREMENTED)
        };
        self.set_flags(self.flags() & CARRY | flags[usize::from(result)]);
        result
    }

    /// Sets a register and the flags as `IN r,(C)` does. In the place of `(HL)`, only the flags.
    #[inline(always)]
    pub(super) fn receive(&mut self, register: usize, value: u8) {
        let flags = self.flags() & CARRY | logic_flags(value);
        self.set_byte(register, value);
        self.set_flags(flags);
    }

    /// RLCA, RRCA, RLA or RRA, by number.
    #[inline(always)]
    pub(super) fn rotate_a(&mut self, operation: u8) {
        let (result, carry) = shifted(operation, self.byte(A), self.flags() & CARRY);
        self.set_byte(A, result);
        self.set_flags(self.flags() & (SIGN | ZERO | PARITY) | result & COPIED | carry);
    }

    /// A CB opcode's work on `value`: the result, or none for BIT, whose flags 3 and 5 come from
    /// `leaked`.
    #[inline(always)]
    pub(super) fn change_bits(&mut self, opcode: u8, value: u8, leaked: u8) -> Option<u8> {
        let (y, carry) = (opcode >> 3 & 7, self.flags() & CARRY);
        if opcode < 0x40 {
            let (result, carry) = shifted(y, value, carry);
            self.set_flags(logic_flags(result) | carry);
            Some(result)
        } else if opcode < 0x80 {
            self.set_flags(carry | HALF | logic_flags(value & 1 << y) & !COPIED | leaked & COPIED);
            None
        } else {
            Some(value & !(1 << y) | (opcode >> 6 & 1) << y)
        }
    }

    #[inline(always)]
    pub(super) fn complement(&mut self) {
        let result = !self.byte(A);
        self.set_byte(A, result);
        self.set_flags(self.flags() & !COPIED | result & COPIED | HALF | SUBTRACT);
    }

    /// SCF, or CCF if `toggle`. `q` is Q as the instruction before left it.
    #[inline(always)]
    pub(super) fn change_carry(&mut self, toggle: bool, q: u8) {
        let flags = self.flags();
        let carry = if toggle && flags & CARRY != 0 { HALF } else { CARRY };
        self.set_flags(
            flags & (SIGN | ZERO | PARITY) | (q ^ flags | self.byte(A)) & COPIED | carry,
        );
    }

    #[inline(always)]
    pub(super) fn decimal_adjust(&mut self) {
        let (a, flags) = (self.byte(A), self.flags());
        let carry = flags & CARRY != 0 || a > 0x99;
        let correction = flag(flags & HALF != 0 || a & 15 > 9, 0x06) | flag(carry, 0x60);
        let result = if flags & SUBTRACT == 0 {
            a.wrapping_add(correction)
        } else {
            a.wrapping_sub(correction)
        };
        self.set_byte(A, result);
        self.set_flags(
            logic_flags(result) | (a ^ result) & HALF | flags & SUBTRACT | u8::from(carry),
        );
    }

    /// ADD HL, ADD IX or ADD IY, by the pair's high byte.
    #[inline(always)]
    pub(super) fn add_to_pair(&mut self, high: usize, operand: u16) {
        let before = self.pair(high);
        let (result, carry) = before.overflowing_add(operand);
        let half = ((before ^ operand ^ result) >> 8) as u8 & HALF;
        self.set_flags(
            self.flags() & (SIGN | ZERO | PARITY)
                | (result >> 8) as u8 & COPIED
                | half
                | u8::from(carry),
        );
        self.memptr = before.wrapping_add(1);
        self.set_pair(high, result);
    }

    /// ADC HL, or SBC HL if `subtracting`: the ALU does the low bytes and then the high ones.
    #[inline(always)]
    pub(super) fn carry_into_hl(&mut self, subtracting: bool, operand: u16) {
        let operate =
            |a, b, carry| if subtracting { subtract(a, b, carry) } else { add(a, b, carry) };
        self.memptr = self.pair(Self::H).wrapping_add(1);
        let (low, low_flags) = operate(self.byte(Self::L), operand as u8, self.flags() & CARRY);
        let (high, flags) = operate(self.byte(Self::H), (operand >> 8) as u8, low_flags & CARRY);
        self.set_pair(Self::H, u16::from_le_bytes([low, high]));
        self.set_flags(flags & (low_flags | !ZERO));
    }
}

/// The sum and its flags.
#[inline(always)]
fn add(a: u8, b: u8, carry: u8) -> (u8, u8) {
    let wide = u32::from(a) + u32::from(b) + u32::from(carry);
    (wide as u8, arithmetic_flags(a, b, wide))
}

/// The difference and its flags.
#[inline(always)]
pub fn subtract(a: u8, b: u8, carry: u8) -> (u8, u8) {
    let wide = u32::from(a).wrapping_sub(u32::from(b) + u32::from(carry));
    (wide as u8, arithmetic_flags(a, b, wide) | SUBTRACT)
}

#[inline(always)]
fn arithmetic_flags(a: u8, b: u8, wide: u32) -> u8 {
    let carries = u32::from(a ^ b) ^ wide;
    SIGNED[usize::from(wide as u8)] | CARRIED[carries as usize >> 4 & 31]
}

/// RLC, RRC, RL, RR, SLA, SRA, SLL or SRL, by number: the result, and the bit that fell out.
#[inline(always)]
fn shifted(operation: u8, value: u8, carry: u8) -> (u8, u8) {
    // The bit that comes in is picked from the value, the carry, a 0 and a 1. A `match` would be
    // a jump through a table, which costs more than all of this.
    let offered = u32::from(value) | u32::from(carry) << 8 | 1 << 10;
    let incoming = (offered >> [7, 0, 8, 8, 9, 7, 10, 9][usize::from(operation & 7)]) as u8 & 1;
    match operation & 1 {
        0 => (value << 1 | incoming, value >> 7),
        _ => (value >> 1 | incoming << 7, value & 1),
    }
}
