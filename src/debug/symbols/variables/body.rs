//! A C function's instructions, and the ways through them.

use std::collections::BTreeMap;

use super::effects::{Effects, Pointers};
use crate::debug::flow::goes_on;
use crate::debug::opcodes::{CALL, JP};
use crate::z80::disassemble::{Instruction, Operand, disassemble};

/// `PUSH IX`, `LD IX,0`, `ADD IX,SP`.
const ENTER_IX: [u8; 8] = [0xDD, 0xE5, 0xDD, 0x21, 0, 0, 0xDD, 0x39];

pub struct Step {
    pub effects: Effects,
    /// The index of the stretch of code, from one line, that it is in.
    pub stretch: usize,
    /// The addresses that can come next.
    pub next: Vec<u16>,
    /// Where SP is before it, from the frame's base.
    pub sp: Option<i16>,
    /// Whether IX is at that base.
    pub has_frame_pointer: bool,
}

pub struct Body {
    /// The first address after any setting up of a frame pointer.
    pub start: u16,
    pub steps: BTreeMap<u16, Step>,
}

impl Body {
    /// `stretches` are the addresses at which its lines start, in order and from its entry.
    pub fn read(stretches: &[u16], length: u16, byte: impl Fn(u16) -> u8) -> Self {
        let entry = stretches[0];
        let start = entry.wrapping_add(set_up_bytes(entry, &byte));
        let code = Code { stretches, length, byte: &byte };
        let mut known = BTreeMap::from([(start, Pointers::on_entry(start != entry))]);
        let (mut steps, mut pending) = (BTreeMap::new(), vec![start]);
        // Where SP is between lines, once the locals have been made room for.
        let mut floor = None;
        while let Some(address) = pending.pop() {
            let (instruction, mut pointers) =
                (disassemble(address, &byte), known[&address].clone());
            let (sp, stretch) = (pointers.sp(), code.stretch_at(address));
            if stretch > 0 || instruction.is_call() && stretches.get(1) != Some(&entry) {
                floor = floor.or(sp);
            }
            let has_frame_pointer = pointers.in_frame("ix") == Some(0);
            let mut effects = pointers.step(&instruction);
            if code.only_saves(&instruction) {
                (effects.reads, effects.is_shuffle) = (Vec::new(), true);
            }
            // Either side may be the one to take the arguments off.
            if instruction.is_call() && sp != floor && floor.is_some() {
                let popped = code.popped_after(&instruction);
                pointers
                    .set_sp(floor.zip(popped).map(|(floor, popped)| floor.wrapping_sub(popped)));
            }
            let next = code.exits(&instruction);
            for &address in &next {
                let mut met = pointers.clone();
                if code.stretch_at(address) != stretch && met.sp().is_none() {
                    met.set_sp(floor);
                }
                known.get(&address).inspect(|earlier| met.meet(earlier));
                if known.insert(address, met.clone()) != Some(met) {
                    pending.push(address);
                }
            }
            steps.insert(address, Step { effects, stretch, next, sp, has_frame_pointer });
        }
        Self { start, steps }
    }
}

struct Code<'a> {
    stretches: &'a [u16],
    length: u16,
    byte: &'a dyn Fn(u16) -> u8,
}

impl Code<'_> {
    fn stretch_at(&self, address: u16) -> usize {
        self.stretches.partition_point(|&start| start <= address).saturating_sub(1)
    }

    fn holds(&self, address: u16) -> bool {
        address.checked_sub(self.stretches[0]).is_some_and(|distance| distance < self.length)
    }

    fn exits(&self, instruction: &Instruction) -> Vec<u16> {
        let mut next = match (instruction.mnemonic, instruction.operands.last()) {
            ("call" | "rst", _) => Vec::new(),
            (_, Some(&Operand::Target(target))) => vec![target],
            // A `switch` has a table of jumps next, or else one of addresses.
            ("jp", _) => {
                let later = &self.stretches[self.stretch_at(instruction.address) + 1..];
                let table = self.from(instruction.next()).take_while(|it| it.bytes[0] == JP);
                let table: Vec<_> = table.filter_map(|it| it.reference()).collect();
                if table.is_empty() { later.to_vec() } else { table }
            }
            _ => Vec::new(),
        };
        next.extend((goes_on(instruction) || instruction.is_call()).then(|| instruction.next()));
        next.retain(|&address| self.holds(address));
        next
    }

    fn from(&self, address: u16) -> impl Iterator<Item = Instruction> {
        let at = |address| self.holds(address).then(|| disassemble(address, self.byte));
        std::iter::successors(at(address), move |it| at(it.next()))
    }

    /// Whether it is a `PUSH` that its line undoes.
    fn only_saves(&self, push: &Instruction) -> bool {
        let stretch = self.stretch_at(push.address);
        let mut rest =
            self.from(push.next()).take_while(|it| self.stretch_at(it.address) == stretch);
        push.mnemonic == "push"
            && rest.any(|it| it.mnemonic == "pop" && it.operands == push.operands)
    }

    /// How many bytes come off the stack between a call and the end of its line, if that is plain.
    fn popped_after(&self, call: &Instruction) -> Option<i16> {
        let (mut pointers, stretch) = (Pointers::on_entry(false), self.stretch_at(call.address));
        for instruction in self.from(call.next()) {
            let ends = matches!(instruction.mnemonic, "jp" | "jr" | "djnz" | "ret");
            if ends || self.stretch_at(instruction.address) != stretch {
                break;
            }
            if instruction.is_call() {
                return None;
            }
            pointers.step(&instruction);
        }
        pointers.sp()
    }
}

/// How many of a function's first bytes point IX at its frame.
fn set_up_bytes(entry: u16, byte: impl Fn(u16) -> u8) -> u16 {
    let sets_up =
        |start: u16| (0..).zip(ENTER_IX).all(|(at, it)| byte(start.wrapping_add(at)) == it);
    // With `--opt-code-size` a helper does it, once it has popped its own return address.
    let helper = u16::from_le_bytes([1, 2].map(|at| byte(entry.wrapping_add(at))));
    match sets_up(entry) {
        true => ENTER_IX.len() as u16,
        false if byte(entry) == CALL && sets_up(helper.wrapping_add(1)) => 3,
        false => 0,
    }
}
