//! The instructions that some bytes make of a span.

use super::memory::Cell;
use crate::debug::symbols::Span;
use crate::z80::disassemble::{Instruction, disassemble};

/// The bytes of one bank, as far as they are known.
pub type Image<'a> = &'a dyn Fn(u16) -> Option<Cell>;

fn instruction(image: Image, address: u16) -> Instruction {
    disassemble(address, |address| image(address).map_or(0, |cell| cell.byte))
}

/// None if any of it is patched or out of sight.
pub fn unpatched(image: Image, address: u16) -> Option<Instruction> {
    let instruction = instruction(image, address);
    let mut cells = (0..instruction.bytes.len() as u16).map(|at| image(address.wrapping_add(at)));
    cells.all(|cell| cell.is_some_and(|cell| !cell.is_patched)).then_some(instruction)
}

pub fn transfers(instruction: &Instruction) -> bool {
    matches!(instruction.mnemonic, "jp" | "jr" | "djnz" | "call" | "rst" | "ret" | "reti" | "retn")
}

pub fn is_branch(instruction: &Instruction) -> bool {
    matches!(
        (instruction.mnemonic, instruction.operands.len()),
        ("jp" | "jr" | "call", 2) | ("ret" | "djnz", 1)
    )
}

pub fn falls_through(instruction: &Instruction) -> bool {
    !transfers(instruction) || is_branch(instruction) || instruction.is_call()
}

/// A span's instructions. Data may follow a jump, so after one they go on only where another leads.
pub fn instructions(span: &Span, image: Image) -> Vec<Instruction> {
    let (mut found, mut next) = (Vec::new(), Some(0));
    while let Some(distance) = next.filter(|&distance| distance < span.length) {
        let instruction = instruction(image, span.place.address.wrapping_add(distance));
        let (goes_on, length) = (falls_through(&instruction), instruction.bytes.len() as u16);
        found.push(instruction);
        let jumps = found.iter().filter(|it| transfers(it)).filter_map(Instruction::reference);
        let later =
            jumps.map(|target| target.wrapping_sub(span.place.address)).filter(|&it| it > distance);
        next = if goes_on { distance.checked_add(length) } else { later.min() };
    }
    found
}
