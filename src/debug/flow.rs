//! Where code can go, read off its instructions without running them.

use rustc_hash::FxHashSet;

use crate::common::{BANK_BYTES, Family, Place};
use crate::machine::Machine;
use crate::z80::disassemble::{Instruction, Operand, disassemble};

/// No routine has more instructions. It bounds a walk that strays into data.
const LONGEST_ROUTINE: usize = 4096;

pub fn instruction_at(machine: &Machine, place: Place) -> Instruction {
    let byte = |address: u16| machine.byte_at(place.after(address.wrapping_sub(place.address)));
    disassemble(place.address, byte)
}

/// What an instruction does to the flow of control.
pub struct Exits {
    /// The instruction after it, unless it never goes on there.
    pub next: Option<Place>,
    /// Where it jumps to or calls, if that does not depend on a register or on later paging.
    pub target: Option<Place>,
    pub branches: bool,
}

impl Exits {
    pub fn of(instruction: &Instruction, place: Place, machine: &Machine) -> Self {
        let goes_on = goes_on(instruction);
        let target = instruction.operands.iter().find_map(|operand| match *operand {
            Operand::Target(address) => seen_from(place, address, machine),
            _ => None,
        });
        Self {
            next: goes_on.then(|| seen_from(place, instruction.next(), machine)).flatten(),
            target,
            branches: !goes_on
                || matches!(instruction.mnemonic, "jp" | "jr" | "djnz" | "call" | "ret"),
        }
    }
}

/// Whether control can pass to the instruction after it.
pub fn goes_on(instruction: &Instruction) -> bool {
    match instruction.mnemonic {
        "jp" | "jr" => instruction.operands.len() > 1,
        "ret" => !instruction.operands.is_empty(),
        // Firmware calls by `RST` have their arguments after them.
        "reti" | "retn" | "rst" => false,
        _ => true,
    }
}

/// What code at `from` finds at `address`, unless that is for the paging to say when it gets there.
fn seen_from(from: Place, address: u16, machine: &Machine) -> Option<Place> {
    if (address ^ from.address) < BANK_BYTES {
        return Some(Place { address, ..from });
    }
    let map = machine.memory_map();
    let paged_slot = match machine.model().family() {
        Family::Spectrum => 3,
        Family::Cpc => 1,
    };
    (map.banks().count() <= 4 || address / BANK_BYTES != paged_slot)
        .then(|| map.read_place(address))
}

/// The instructions that can be reached from `entry` without a call.
pub fn routine_at(machine: &Machine, entry: Place) -> FxHashSet<Place> {
    let (mut reached, mut open) = (FxHashSet::default(), vec![machine.memory_map().pin(entry)]);
    while let Some(place) = open.pop()
        && reached.len() < LONGEST_ROUTINE
    {
        if reached.insert(place) {
            let instruction = instruction_at(machine, place);
            let Exits { next, target, .. } = Exits::of(&instruction, place, machine);
            open.extend(next.into_iter().chain(target.filter(|_| !instruction.is_call())));
        }
    }
    reached
}

/// Whether the PC is shortly after `entry`, and a return address near the stack's top is from a
/// call of it.
pub fn was_just_called(machine: &Machine, entry: Place) -> bool {
    const MOST_PUSHED_WORDS: u16 = 4;
    const SHORT_ROUTINE_BYTES: u16 = 128;
    let returns = (0..=MOST_PUSHED_WORDS)
        .map(|depth| machine.peek_word(machine.registers().sp.wrapping_add(depth * 2)));
    let mut calls = returns.map(|to| instruction_at(machine, machine.place_at(to.wrapping_sub(3))));
    calls.any(|call| call.is_call() && call.reference() == Some(entry.address))
        && machine.registers().pc.wrapping_sub(entry.address) < SHORT_ROUTINE_BYTES
}

/// It is how small programs end, and how others hang.
pub fn jumps_to_itself(machine: &Machine, place: Place) -> bool {
    let instruction = instruction_at(machine, place);
    matches!(instruction.mnemonic, "jp" | "jr")
        && instruction.operands == [Operand::Target(place.address)]
}
