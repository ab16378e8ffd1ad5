//! The unprefixed instructions. Decoding is written once, and specialised for each opcode.

use std::hint::{black_box, cold_path};

use super::bus::Bus;
use super::core::Core;
use super::fast_forward::Closing;
use super::probe::Probe;
use crate::common::{Deferral, Flow, Registers};

const A: usize = Registers::A;
const B: usize = Registers::B;
const D: usize = Registers::D;
const H: usize = Registers::H;

/// Why the dispatch has stopped.
enum Pause {
    Deadline,
    /// A prefix has had no effect, and its step goes on with the next opcode.
    IdlePrefix,
    /// The observer wants the step that has just ended.
    Report(Flow),
}

impl<Wiring: Bus, P: Probe> Core<'_, Wiring, P> {
    #[inline(always)]
    pub fn run_to_deadline(&mut self) {
        loop {
            match self.dispatch() {
                Pause::Deadline => return,
                Pause::IdlePrefix => {}
                Pause::Report(flow) => {
                    self.report_step(flow);
                    if self.clock.left() == 0 {
                        return;
                    }
                    self.begin_step();
                }
            }
        }
    }

    /// Runs instructions while nothing else needs doing.
    ///
    /// Each arm reads the next opcode itself, so that they share only the jump through the table.
    /// The compiler copies that into each arm, or else aligns its 12 bytes. A longer dispatch costs
    /// a sixth of the speed whenever it happens to lie across two cache lines.
    #[inline(always)]
    #[allow(unreachable_patterns, reason = "the two prefixes share one copy of their code")]
    fn dispatch(&mut self) -> Pause {
        self.clock.start_instruction();
        let mut opcode = self.bus.await_opcode(&mut self.clock, self.pc);
        macro_rules! next_opcode {
            ($flow:expr) => {{
                let flow = $flow;
                let end = self.clock.now();
                if self.is_step_wanted(flow) {
                    cold_path();
                    return Pause::Report(flow);
                } else if !self.clock.try_to_start_instruction() {
                    cold_path();
                    return Pause::Deadline;
                }
                self.begin_step_at(end);
                let opcode = self.bus.await_opcode(&mut self.clock, self.pc);
                // Keeps the compiler from merging the ends of the arms.
                black_box(());
                opcode
            }};
        }
        loop {
            opcode = seq_macro::seq!(OPCODE in 0..=255 {
                match opcode {
                    0xDD | 0xFD => match self.execute_indexed(opcode) {
                        Some(flow) => next_opcode!(flow),
                        None => return Pause::IdlePrefix,
                    },
                    #(OPCODE => next_opcode!(self.execute::<OPCODE>()),)*
                }
            });
        }
    }

    #[inline(always)]
    fn execute<const OPCODE: u8>(&mut self) -> Flow {
        // An opcode's fields are xxyyyzzz, and a pair's number is the top two bits of y.
        let (y, z) = (OPCODE >> 3 & 7, OPCODE & 7);
        let (target, source, pair) = (usize::from(y), usize::from(z), y >> 1);
        self.take_opcode();
        let q = std::mem::take(&mut self.regs.q);
        let mut flow = Flow::Straight;
        match OPCODE {
            0x00 => {}
            0x08 => {
                let af = u16::from_le_bytes([self.regs.flags(), self.regs.byte(A)]);
                let alternate = std::mem::replace(&mut self.regs.alternates[0], af);
                self.set_stack_pair(3, H, alternate);
            }
            0x10 => {
                self.idle_after_fetch(1);
                let count = self.regs.byte(B).wrapping_sub(1);
                self.regs.set_byte(B, count);
                let place = self.pc.wrapping_sub(1);
                flow = self.jump_relative(count != 0);
                if self.pc == place {
                    cold_path();
                    self.skip_byte_delay(B, Closing::Djnz);
                }
            }
            0x18 => flow = self.jump_relative(true),
            0x20 => {
                let jump = self.pc.wrapping_sub(1);
                flow = self.jump_relative(self.regs.condition(0));
                self.skip_countdown(jump, Closing::Relative);
            }
            0x28 | 0x30 | 0x38 => flow = self.jump_relative(self.regs.condition(y & 3)),
            0x01 | 0x11 | 0x21 | 0x31 => {
                let value = self.operand_word();
                flow = self.load_pair(pair, H, value);
            }
            0x09 | 0x19 | 0x29 | 0x39 => self.add_pair(pair, H),
            0x02 | 0x12 => self.store_a(self.data_pair(pair, H)),
            0x0A | 0x1A => self.load_a(self.data_pair(pair, H)),
            0x22 => self.store_word(self.regs.pair(H)),
            0x2A => {
                let value = self.load_word();
                self.regs.set_pair(H, value);
            }
            0x32 => {
                let address = self.operand_word();
                self.store_a(address);
            }
            0x3A => {
                let address = self.operand_word();
                self.load_a(address);
            }
            0x03 | 0x13 | 0x23 | 0x33 => self.count_pair(pair, H, 1),
            0x0B | 0x1B | 0x2B | 0x3B => self.count_pair(pair, H, -1),
            0x04 | 0x0C | 0x14 | 0x1C | 0x24 | 0x2C | 0x3C => self.count_register(target, false),
            0x05 | 0x0D | 0x15 | 0x1D | 0x25 | 0x2D | 0x3D => self.count_register(target, true),
            0x34 | 0x35 => self.count_memory(self.regs.pair(H), OPCODE == 0x35),
            0x06 | 0x0E | 0x16 | 0x1E | 0x26 | 0x2E | 0x36 | 0x3E => {
                let value = self.operand();
                self.store(target, value);
            }
            0x07 | 0x0F | 0x17 | 0x1F => self.regs.rotate_a(y),
            0x27 => self.regs.decimal_adjust(),
            0x2F => self.regs.complement(),
            0x37 | 0x3F => self.regs.change_carry(OPCODE == 0x3F, q),
            0x76 => {
                self.regs.halted = true;
                self.poll_next();
                flow = Flow::Halted;
            }
            0xC0 | 0xC8 | 0xD0 | 0xD8 | 0xE0 | 0xE8 | 0xF0 | 0xF8 => {
                self.idle_after_fetch(1);
                if self.regs.condition(y) {
                    flow = self.return_from_call();
                }
            }
            0xC9 => flow = self.return_from_call(),
            0xC1 | 0xD1 | 0xE1 | 0xF1 => {
                let value = self.pop();
                self.set_stack_pair(pair, H, value);
            }
            0xC5 | 0xD5 | 0xE5 | 0xF5 => self.push_pair(pair, H),
            0xC3 => flow = self.jump_absolute(true),
            0xC2 => {
                let jump = self.pc.wrapping_sub(1);
                flow = self.jump_absolute(self.regs.condition(0));
                self.skip_countdown(jump, Closing::Absolute);
            }
            0xCA | 0xD2 | 0xDA | 0xE2 | 0xEA | 0xF2 | 0xFA => {
                flow = self.jump_absolute(self.regs.condition(y));
            }
            0xCD => flow = self.call(true),
            0xC4 | 0xCC | 0xD4 | 0xDC | 0xE4 | 0xEC | 0xF4 | 0xFC => {
                flow = self.call(self.regs.condition(y));
            }
            0xC6 | 0xCE | 0xD6 | 0xDE | 0xE6 | 0xEE | 0xF6 | 0xFE => {
                let operand = self.operand();
                self.regs.operate(y, operand);
            }
            0xC7 | 0xCF | 0xD7 | 0xDF | 0xE7 | 0xEF | 0xF7 | 0xFF => {
                self.idle_after_fetch(1);
                self.push(self.pc);
                self.jump(u16::from(y) * 8);
                flow = Flow::Call;
            }
            0xD3 => {
                let (low, a) = (self.operand(), self.regs.byte(A));
                self.regs.memptr = u16::from_le_bytes([low.wrapping_add(1), a]);
                self.output(u16::from_le_bytes([low, a]), a);
            }
            0xDB => {
                let port = u16::from_le_bytes([self.operand(), self.regs.byte(A)]);
                self.regs.memptr = port.wrapping_add(1);
                let value = self.sample(port);
                self.regs.set_byte(A, value);
            }
            0xD9 => {
                for (alternate, high) in [(1, B), (2, D), (3, H)] {
                    let value = self.regs.pair(high);
                    let value = std::mem::replace(&mut self.regs.alternates[alternate], value);
                    self.regs.set_pair(high, value);
                }
            }
            0xE3 => self.exchange_with_stack(H),
            0xE9 => flow = self.jump_to_pair(H),
            0xEB => {
                let (de, hl) = (self.regs.pair(D), self.regs.pair(H));
                self.regs.set_pair(D, hl);
                self.regs.set_pair(H, de);
            }
            0xF3 => (self.regs.iff1, self.regs.iff2) = (false, false),
            0xFB => {
                (self.regs.iff1, self.regs.iff2) = (true, true);
                self.defer(Deferral::AfterEi);
            }
            0xF9 => flow = self.load_sp(H),
            0xCB => self.execute_bits(),
            0xED => flow = self.execute_extended(),
            0xDD | 0xFD => unreachable!("`dispatch` takes the index prefixes"),
            _ if const { OPCODE < 0x80 } => {
                let value = self.load(source);
                self.store(target, value);
            }
            _ => {
                let operand = self.load(source);
                self.regs.operate(y, operand);
            }
        }
        flow
    }
}
