//! The instructions behind the CB, DD, FD and ED prefixes.

use super::alu::{self, CARRY, PARITY, flag};
use super::bus::Bus;
use super::core::Core;
use super::operations::MEMORY;
use super::probe::Probe;
use crate::common::{Deferral, Flow, Registers};

const A: usize = Registers::A;
const H: usize = Registers::H;

/// Whether a DD or FD can change what an opcode does.
const IS_INDEXABLE: &[bool; 256] = seq_macro::seq!(OPCODE in 0..=255 {
    &[#(matches!(
        OPCODE,
        0x09 | 0x19 | 0x21..=0x26 | 0x29..=0x2E | 0x34..=0x36 | 0x39 | 0x40..=0x75 | 0x77..=0xBF
            | 0xCB | 0xE1 | 0xE3 | 0xE5 | 0xE9 | 0xF9
    ),)*]
});

impl<B: Bus, P: Probe> Core<'_, B, P> {
    /// CB: rotates, shifts and single bits.
    #[inline(always)]
    pub fn execute_bits(&mut self) {
        let opcode = self.fetch();
        let register = usize::from(opcode & 7);
        if register == MEMORY {
            self.change_bits_at(self.regs.pair(H), opcode);
        } else {
            let value = self.regs.byte(register);
            let result = self.regs.change_bits(opcode, value, value);
            self.regs.set_byte(register, result.unwrap_or(value));
        }
    }

    #[inline(always)]
    fn change_bits_at(&mut self, address: u16, opcode: u8) -> Option<u8> {
        let value = self.read(address);
        self.idle(address, 1);
        let result = self.regs.change_bits(opcode, value, (self.regs.memptr >> 8) as u8)?;
        self.write(address, result);
        Some(result)
    }

    /// DD and FD: IX or IY stands for HL, its halves for H and L, and `(IX+d)` for `(HL)`.
    /// Gives nothing for a prefix that has no effect on the instruction that it starts.
    #[inline(always)]
    pub fn execute_indexed(&mut self, prefix: u8) -> Option<Flow> {
        self.take_opcode();
        let opcode = self.bus.peek(self.pc);
        if !IS_INDEXABLE[usize::from(opcode)] {
            if !matches!(opcode, 0xDD | 0xFD) {
                return None;
            }
            // Memory full of prefixes must not keep the run from ending.
            self.defer(Deferral::AfterPrefix);
            return Some(Flow::Straight);
        }
        self.fetch();
        self.regs.q = 0;
        let index = if prefix == 0xDD { Registers::IXH } else { Registers::IYH };
        let (y, pair) = (opcode >> 3 & 7, opcode >> 4 & 3);
        let (target, source) = (usize::from(y), usize::from(opcode & 7));
        let half =
            |register: usize| if register & 6 == H { index + (register & 1) } else { register };
        // Most are these two, and a test costs far less than a jump through a table.
        if opcode & 0xC7 == 0x46 {
            let address = self.indexed_address(index);
            let value = self.read(address);
            self.regs.set_byte(target, value);
            return Some(Flow::Straight);
        } else if opcode & 0xF8 == 0x70 {
            let address = self.indexed_address(index);
            self.write(address, self.regs.byte(source));
            return Some(Flow::Straight);
        }
        let mut flow = Flow::Straight;
        match opcode {
            0x09 | 0x19 | 0x29 | 0x39 => self.add_pair(pair, index),
            0x21 => {
                let value = self.operand_word();
                self.regs.set_pair(index, value);
            }
            0x22 => self.store_word(self.regs.pair(index)),
            0x2A => {
                let value = self.load_word();
                self.regs.set_pair(index, value);
            }
            0x23 => self.count_pair(2, index, 1),
            0x2B => self.count_pair(2, index, -1),
            0x24 | 0x25 | 0x2C | 0x2D => self.count_register(half(target), opcode & 1 != 0),
            0x26 | 0x2E => {
                let value = self.operand();
                self.regs.set_byte(half(target), value);
            }
            0x34 | 0x35 => {
                let address = self.indexed_address(index);
                self.count_memory(address, opcode == 0x35);
            }
            0x36 => {
                let (address, value) = self.indexed_address_and_operand(index);
                self.write(address, value);
            }
            0x86 | 0x8E | 0x96 | 0x9E | 0xA6 | 0xAE | 0xB6 | 0xBE => {
                let address = self.indexed_address(index);
                let operand = self.read(address);
                self.regs.operate(y, operand);
            }
            0x40..=0x7F => self.regs.set_byte(half(target), self.regs.byte(half(source))),
            0x80..=0xBF => self.regs.operate(y, self.regs.byte(half(source))),
            0xCB => {
                let (address, opcode) = self.indexed_address_and_operand(index);
                let copy = usize::from(opcode & 7);
                if let Some(result) = self.change_bits_at(address, opcode)
                    && copy != MEMORY
                {
                    self.regs.set_byte(copy, result);
                }
            }
            0xE1 => {
                let value = self.pop();
                self.regs.set_pair(index, value);
            }
            0xE3 => self.exchange_with_stack(index),
            0xE5 => self.push_pair(2, index),
            0xE9 => flow = self.jump_to_pair(index),
            0xF9 => flow = self.load_sp(index),
            _ => {}
        }
        Some(flow)
    }

    #[inline(always)]
    fn displace(&mut self, index: usize) -> u16 {
        let displacement = self.operand() as i8;
        self.regs.memptr = self.regs.pair(index).wrapping_add_signed(displacement.into());
        self.regs.memptr
    }

    #[inline(always)]
    fn indexed_address(&mut self, index: usize) -> u16 {
        let address = self.displace(index);
        self.idle_after_operand(5);
        address
    }

    /// The addition overlaps the read of one more byte.
    #[inline(always)]
    fn indexed_address_and_operand(&mut self, index: usize) -> (u16, u8) {
        let (address, operand) = (self.displace(index), self.operand());
        self.idle_after_operand(2);
        (address, operand)
    }

    /// ED. An opcode with no meaning does nothing.
    #[inline(always)]
    pub fn execute_extended(&mut self) -> Flow {
        let opcode = self.fetch();
        let (y, pair) = (opcode >> 3 & 7, opcode >> 4 & 3);
        let register = usize::from(y);
        match opcode {
            0x40 | 0x48 | 0x50 | 0x58 | 0x60 | 0x68 | 0x70 | 0x78 => {
                let port = self.port_in_bc();
                let value = self.sample(port);
                self.regs.receive(register, value);
            }
            0x41 | 0x49 | 0x51 | 0x59 | 0x61 | 0x69 | 0x71 | 0x79 => {
                let port = self.port_in_bc();
                self.output(port, if register == MEMORY { 0 } else { self.regs.byte(register) });
            }
            0x42 | 0x52 | 0x62 | 0x72 => {
                self.idle_after_fetch(7);
                self.regs.carry_into_hl(true, self.data_pair(pair, H));
            }
            0x4A | 0x5A | 0x6A | 0x7A => {
                self.idle_after_fetch(7);
                self.regs.carry_into_hl(false, self.data_pair(pair, H));
            }
            0x43 | 0x53 | 0x63 | 0x73 => self.store_word(self.data_pair(pair, H)),
            0x4B | 0x5B | 0x6B | 0x7B => {
                let value = self.load_word();
                return self.load_pair(pair, H, value);
            }
            0x44 | 0x4C | 0x54 | 0x5C | 0x64 | 0x6C | 0x74 | 0x7C => {
                let (result, flags) = alu::subtract(0, self.regs.byte(A), 0);
                self.regs.set_byte(A, result);
                self.regs.set_flags(flags);
            }
            0x45 | 0x4D | 0x55 | 0x5D | 0x65 | 0x6D | 0x75 | 0x7D => {
                if self.regs.iff1 != self.regs.iff2 {
                    self.regs.iff1 = self.regs.iff2;
                    self.defer(Deferral::AfterNmiReturn);
                }
                return self.return_from_call();
            }
            0x46 | 0x4E | 0x66 | 0x6E => self.regs.im = 0,
            0x56 | 0x76 => self.regs.im = 1,
            0x5E | 0x7E => self.regs.im = 2,
            0x47 => {
                self.idle_after_fetch(1);
                self.regs.i = self.regs.byte(A);
                // A bus may care where refresh addresses point.
                self.poll_next();
            }
            0x4F => {
                self.idle_after_fetch(1);
                self.set_r(self.regs.byte(A));
            }
            0x57 | 0x5F => {
                self.idle_after_fetch(1);
                let value = if opcode == 0x57 { self.regs.i } else { self.r() };
                self.regs.set_byte(A, value);
                let kept = self.regs.flags() & CARRY | flag(self.regs.iff2, PARITY);
                self.regs.set_flags(kept | alu::sign_zero_copied(value));
                self.defer(Deferral::AfterIff2Read);
            }
            0x67 | 0x6F => self.rotate_digits(opcode == 0x6F),
            // These two move most of a game's bytes, so each has a copy of its own.
            0xA0 => self.block_copy(0xA0),
            0xB0 => self.block_copy(0xB0),
            0xA8 | 0xB8 => self.block_copy(opcode),
            0xA1 | 0xA9 | 0xB1 | 0xB9 => self.block_compare(opcode),
            0xA2 | 0xAA | 0xB2 | 0xBA => self.block_input(opcode),
            0xA3 | 0xAB | 0xB3 | 0xBB => self.block_output(opcode),
            0xFF => return Flow::Trap,
            _ => {}
        }
        Flow::Straight
    }

    #[inline(always)]
    fn port_in_bc(&mut self) -> u16 {
        let port = self.regs.pair(Registers::B);
        self.regs.memptr = port.wrapping_add(1);
        port
    }

    /// RLD, or RRD.
    #[inline(always)]
    fn rotate_digits(&mut self, left: bool) {
        let (address, a) = (self.regs.pair(H), self.regs.byte(A));
        let value = self.read(address);
        self.idle(address, 4);
        let (stored, digit) = if left {
            (value << 4 | a & 15, value >> 4)
        } else {
            (a << 4 | value >> 4, value & 15)
        };
        self.write(address, stored);
        self.regs.receive(A, a & 0xF0 | digit);
        self.regs.memptr = address.wrapping_add(1);
    }
}
