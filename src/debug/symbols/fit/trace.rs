//! Follows a program's jumps and calls through memory, without running it.

use std::sync::LazyLock;

use crate::common::BANK_BYTES;
use crate::debug::flow::goes_on;
use crate::debug::opcodes::{CALL, JP, JR, RET};
use crate::machine::Machine;
use crate::z80::disassemble::{Operand, disassemble};

const ADDRESSES: usize = 0x10000;
/// More `NOP`s than this in a row are empty memory.
const MOST_NOPS: u32 = 256;
const STACK_WORDS: u16 = 8;

bitflags::bitflags! {
    /// What the code makes of an address.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Uses: u8 {
        const OPCODE = 1;
        /// A later byte of an instruction.
        const INSIDE = 2;
        const JUMPED_TO = 4;
        const CALLED = 8;
        /// It is some other instruction's operand.
        const NAMED = 16;
        /// The instruction before runs on into it.
        const FALLEN_INTO = 32;
        const CODE = Self::OPCODE.bits() | Self::INSIDE.bits();
        const TARGET = Self::JUMPED_TO.bits() | Self::CALLED.bits();
        const MEANT = Self::TARGET.bits() | Self::NAMED.bits();
    }
}

/// What an opcode does with the address in its last bytes, and whether control passes beyond it.
#[derive(Clone, Copy)]
struct Opcode {
    length: u16,
    operand: Uses,
    goes_on: bool,
}

/// With no prefix, after ED, and after DD or FD.
static OPCODES: LazyLock<[[Opcode; 256]; 3]> = LazyLock::new(|| {
    [&[][..], &[0xED], &[0xDD]].map(|prefix| {
        std::array::from_fn(|opcode| {
            let bytes = [prefix, &[opcode as u8, 0, 0, 0]].concat();
            let instruction = disassemble(0, |address| bytes[usize::from(address)]);
            let operand = match (instruction.mnemonic, instruction.operands.last()) {
                ("call", _) => Uses::CALLED,
                (_, Some(Operand::Target(_))) => Uses::JUMPED_TO,
                _ if instruction.reference().is_some() => Uses::NAMED,
                _ => Uses::empty(),
            };
            let goes_on = goes_on(&instruction) && instruction.mnemonic != "db";
            Opcode { length: instruction.bytes.len() as u16, operand, goes_on }
        })
    })
});

/// The RAM that is paged in, and what the code in it does with each address.
pub struct Trace {
    bytes: Vec<u8>,
    uses: Vec<Uses>,
    /// The addresses that instructions have for operands.
    meant: Vec<u16>,
    /// Where RAM starts.
    pub lowest: u16,
}

impl Trace {
    pub fn new(machine: &Machine, starts: &[u16]) -> Self {
        let (mut bytes, mut lowest) = (vec![0; ADDRESSES], 0);
        for (slot, address) in
            bytes.chunks_mut(BANK_BYTES.into()).zip((0..4).map(|n| n * BANK_BYTES))
        {
            match machine.write_offset(address) {
                Some(offset) => {
                    slot.copy_from_slice(&machine.ram()[offset as usize..][..slot.len()])
                }
                None => lowest = address + BANK_BYTES,
            }
        }
        let mut trace =
            Self { bytes, uses: vec![Uses::empty(); ADDRESSES], meant: Vec::new(), lowest };
        let mut pending = starts.to_vec();
        // A call to just after a `RET` is seldom chance, and leads into code that only pointers reach.
        for call in trace.bytes.windows(3).filter(|bytes| bytes[0] == CALL) {
            let target = u16::from_le_bytes([call[1], call[2]]);
            if trace.byte(target.wrapping_sub(1)) == RET {
                trace.uses[usize::from(target)] |= Uses::CALLED;
                trace.meant.push(target);
                pending.push(target);
            }
        }
        while let Some(start) = pending.pop() {
            trace.follow(start, &mut pending);
        }
        trace.meant.retain(|&address| address >= lowest);
        trace.meant.sort_unstable();
        trace.meant.dedup();
        trace
    }

    /// Where the program is, where it will return to, and its interrupt handler.
    pub fn live_addresses(machine: &Machine) -> Vec<u16> {
        let registers = machine.registers();
        let stacked =
            (0..STACK_WORDS).map(|at| machine.peek_word(registers.sp.wrapping_add(2 * at)));
        let returns = stacked.filter(|address| machine.peek(address.wrapping_sub(3)) == CALL);
        let vector = u16::from_be_bytes([registers.i, 0xFF]);
        let handler = (registers.im == 2).then(|| machine.peek_word(vector));
        let is_in_ram = |&address: &u16| !machine.place_at(address).bank.is_rom();
        returns.chain(handler).chain([registers.pc]).filter(is_in_ram).collect()
    }

    fn byte(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    pub fn has(&self, address: u16, uses: Uses) -> bool {
        self.uses[usize::from(address)].intersects(uses)
    }

    /// Whether a label here would be in the middle of an instruction, for no reason.
    pub fn is_split(&self, address: u16) -> bool {
        self.has(address, Uses::INSIDE) && !self.has(address, Uses::OPCODE | Uses::MEANT)
    }

    /// Whether it is called and follows a `RET`, `JP` or `JR`, which data that is taken for code seldom does.
    pub fn is_routine(&self, address: u16) -> bool {
        let before = |distance| self.byte(address.wrapping_sub(distance));
        self.has(address, Uses::CALLED) && (before(1) == RET || before(2) == JR || before(3) == JP)
    }

    /// The addresses in RAM that the code means, in order.
    pub fn meant(&self) -> impl Iterator<Item = u16> {
        self.meant.iter().copied()
    }

    /// How long an instruction here would be.
    pub fn length_at(&self, address: u16) -> u16 {
        self.opcode_at(address).length
    }

    fn opcode_at(&self, address: u16) -> Opcode {
        match [0, 1].map(|at| usize::from(self.byte(address.wrapping_add(at)))) {
            [0xED, second] => OPCODES[1][second],
            [0xDD | 0xFD, second] => OPCODES[2][second],
            [first, _] => OPCODES[0][first],
        }
    }

    fn follow(&mut self, mut address: u16, pending: &mut Vec<u16>) {
        let mut nops = 0;
        while address >= self.lowest && !self.has(address, Uses::OPCODE) && nops < MOST_NOPS {
            let Opcode { length, operand, goes_on } = self.opcode_at(address);
            nops = if self.byte(address) == 0 { nops + 1 } else { 0 };
            self.uses[usize::from(address)] |= Uses::OPCODE;
            (1..length)
                .for_each(|at| self.uses[usize::from(address.wrapping_add(at))] |= Uses::INSIDE);
            address = address.wrapping_add(length);

            if !operand.is_empty() {
                let [low, high] = [2, 1].map(|back| self.byte(address.wrapping_sub(back)));
                let target = match length {
                    2 => address.wrapping_add_signed((high as i8).into()),
                    _ => u16::from_le_bytes([low, high]),
                };
                self.uses[usize::from(target)] |= operand;
                self.meant.push(target);
                pending.extend(operand.intersects(Uses::TARGET).then_some(target));
            }
            if !goes_on {
                break;
            }
            self.uses[usize::from(address)] |= Uses::FALLEN_INTO;
        }
    }
}
