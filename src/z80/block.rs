//! The block instructions. A repeating one runs a pass and steps the PC back, so an interrupt can
//! come between passes and see the flags that David Banks measured there.

use super::alu::{self, CARRY, COPIED, HALF, PARITY, SIGN, SUBTRACT, ZERO, flag};
use super::bus::Bus;
use super::core::Core;
use super::probe::Probe;
use crate::common::{Interests, Registers};

const A: usize = Registers::A;
const B: usize = Registers::B;
const D: usize = Registers::D;
const H: usize = Registers::H;

#[inline(always)]
fn direction(opcode: u8) -> i16 {
    if opcode & 0x08 == 0 { 1 } else { -1 }
}

#[inline(always)]
fn repeats(opcode: u8) -> bool {
    opcode & 0x10 != 0
}

/// Flag 3 is bit 3 of the value, and flag 5 is its bit 1.
#[inline(always)]
fn leaked_flags(value: u8) -> u8 {
    value & 0x08 | value << 4 & 0x20
}

impl<Wiring: Bus, P: Probe> Core<'_, Wiring, P> {
    /// Moves a pair on, and gives what it held before.
    #[inline(always)]
    fn advance(&mut self, high: usize, by: i16) -> u16 {
        let value = self.regs.pair(high);
        self.regs.set_pair(high, value.wrapping_add_signed(by));
        value
    }

    /// Steps back to the instruction, and gives `flags` with what that leaks of the PC.
    #[inline(always)]
    fn repeat(&mut self, address: u16, flags: u8) -> u8 {
        self.idle(address, 5);
        self.regs.memptr = self.pc.wrapping_sub(1);
        self.pc = self.pc.wrapping_sub(2);
        flags & !COPIED | (self.pc >> 8) as u8 & COPIED
    }

    /// LDI, LDD, LDIR or LDDR. Passes that nothing could come between, and runs of `LDI`, are made
    /// here, with the pairs in host registers.
    #[inline(always)]
    pub fn block_copy(&mut self, opcode: u8) {
        let (mut source, mut target) = (self.regs.pair(H), self.regs.pair(D));
        let mut count = self.regs.pair(B);
        let kept = self.regs.flags() & (SIGN | ZERO | CARRY);
        let flags = loop {
            let (value, written) = (self.read(source), target);
            self.write(written, value);
            self.idle(written, 2);
            source = source.wrapping_add_signed(direction(opcode));
            target = target.wrapping_add_signed(direction(opcode));
            count = count.wrapping_sub(1);
            let flags = if count == 0 || !repeats(opcode) {
                kept | flag(count != 0, PARITY)
                    | leaked_flags(value.wrapping_add(self.regs.byte(A)))
            } else {
                self.repeat(written, kept | PARITY)
            };
            let end = self.clock.now();
            if !self.runs_again(opcode) {
                break flags;
            }
            self.begin_step_at(end);
            self.fetch();
            self.fetch();
        };
        self.regs.set_pair(H, source);
        self.regs.set_pair(D, target);
        self.regs.set_pair(B, count);
        self.regs.set_flags(flags);
    }

    /// Whether this ED instruction is next, with no poll or report due first. It may have
    /// overwritten itself.
    #[inline(always)]
    fn runs_again(&mut self, opcode: u8) -> bool {
        !self.probe.wants_at(Interests::STRAIGHT, self.pc)
            && self.bus.peek(self.pc) == 0xED
            && self.bus.peek(self.pc.wrapping_add(1)) == opcode
            && self.clock.try_to_start_instruction()
    }

    /// CPI, CPD, CPIR or CPDR.
    #[inline(always)]
    pub fn block_compare(&mut self, opcode: u8) {
        let address = self.advance(H, direction(opcode));
        let more = self.advance(B, -1) != 1;
        let value = self.read(address);
        self.idle(address, 5);
        self.regs.memptr = self.regs.memptr.wrapping_add_signed(direction(opcode));
        let (difference, compared) = alu::subtract(self.regs.byte(A), value, 0);
        let leaked = leaked_flags(difference.wrapping_sub(u8::from(compared & HALF != 0)));
        let kept = self.regs.flags() & CARRY | compared & (SIGN | ZERO | HALF | SUBTRACT);
        let mut flags = kept | flag(more, PARITY) | leaked;
        if more && difference != 0 && repeats(opcode) {
            flags = self.repeat(address, flags);
        }
        self.regs.set_flags(flags);
    }

    /// INI, IND, INIR or INDR.
    #[inline(always)]
    pub fn block_input(&mut self, opcode: u8) {
        self.idle_after_fetch(1);
        let port = self.advance(B, -0x100);
        let value = self.input(port);
        let address = self.advance(H, direction(opcode));
        self.write(address, value);
        self.regs.memptr = port.wrapping_add_signed(direction(opcode));
        self.finish_block_io(opcode, address, value, self.regs.memptr as u8);
    }

    /// OUTI, OUTD, OTIR or OTDR. B counts down before it reaches the address lines.
    #[inline(always)]
    pub fn block_output(&mut self, opcode: u8) {
        self.idle_after_fetch(1);
        let address = self.advance(H, direction(opcode));
        let value = self.read(address);
        let port = self.advance(B, -0x100).wrapping_sub(0x100);
        self.output(port, value);
        self.regs.memptr = port.wrapping_add_signed(direction(opcode));
        self.finish_block_io(opcode, port, value, self.regs.byte(Registers::L));
    }

    #[inline(always)]
    fn finish_block_io(&mut self, opcode: u8, address: u16, value: u8, addend: u8) {
        let count = self.regs.byte(B);
        let again = count != 0 && repeats(opcode);
        let mut flags = block_io_flags(count, value, addend, again);
        if again {
            flags = self.repeat(address, flags);
        }
        self.regs.set_flags(flags);
    }
}

fn block_io_flags(count: u8, value: u8, addend: u8, again: bool) -> u8 {
    let (sum, carry) = value.overflowing_add(addend);
    let negative = value & 0x80 != 0;
    // While it steps the PC back, the ALU counts B once more if there was a carry.
    let recounted = match (carry, negative) {
        (false, _) => count,
        (true, false) => count.wrapping_add(1),
        (true, true) => count.wrapping_sub(1),
    };
    let (half, mixed) =
        if again { ((recounted ^ count) & HALF, recounted & 7) } else { (flag(carry, HALF), 0) };
    let parity = alu::logic_flags(sum & 7 ^ count ^ mixed) & PARITY;
    alu::sign_zero_copied(count) | flag(negative, SUBTRACT) | u8::from(carry) | half | parity
}
