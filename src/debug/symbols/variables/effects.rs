//! What an instruction reads, writes and moves among the registers and a function's stack frame.

use std::collections::BTreeMap;

use crate::common::Register;
use crate::z80::disassemble::{Instruction, Operand};

/// One byte.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Register(Register),
    /// By its distance from the frame's base.
    Stack(i16),
}

#[derive(Default)]
pub struct Effects {
    pub reads: Vec<Slot>,
    /// All at once, each with the slot that it is a copy of.
    pub writes: Vec<(Slot, Option<Slot>)>,
    /// Whether it only shuffles what is there already.
    pub is_shuffle: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    Number(i16),
    /// An address, by its distance from the frame's base.
    InFrame(i16),
}

/// The pairs whose values are plain, by name.
#[derive(Clone, PartialEq, Eq)]
pub struct Pointers(BTreeMap<&'static str, Value>);

#[rustfmt::skip]
const PAIRS: [(&str, [Register; 2]); 6] = {
    use Register::*;
    [("af", [F, A]), ("bc", [C, B]), ("de", [E, D]), ("hl", [L, H]), ("ix", [Ixl, Ixh]), ("iy", [Iyl, Iyh])]
};

/// The bytes of some registers and pairs, lowest first.
pub fn registers(names: &[&str]) -> Vec<Slot> {
    let of = |name: &&str| match PAIRS.iter().find(|(pair, _)| pair == name) {
        Some((_, halves)) => halves.to_vec(),
        None => Vec::from_iter(Register::from_name(name)),
    };
    names.iter().flat_map(of).map(Slot::Register).collect()
}

impl Effects {
    fn changing(reads: Vec<Slot>, writes: Vec<Slot>) -> Self {
        Self {
            reads,
            writes: writes.into_iter().map(|slot| (slot, None)).collect(),
            is_shuffle: false,
        }
    }

    fn copying(from: Vec<Slot>, to: Vec<Slot>) -> Self {
        let writes = to.into_iter().enumerate().map(|(at, slot)| (slot, from.get(at).copied()));
        Self { writes: writes.collect(), reads: from, is_shuffle: false }
    }
}

impl Pointers {
    /// As they are once any frame pointer is set up.
    pub fn on_entry(has_frame_pointer: bool) -> Self {
        let names = ["sp"].into_iter().chain(has_frame_pointer.then_some("ix"));
        Self(names.map(|name| (name, Value::InFrame(0))).collect())
    }

    pub fn sp(&self) -> Option<i16> {
        self.in_frame("sp")
    }

    pub fn set_sp(&mut self, offset: Option<i16>) {
        self.set("sp", offset.map(Value::InFrame));
    }

    /// Keeps what is so on both ways to a place.
    pub fn meet(&mut self, other: &Self) {
        self.0.retain(|name, value| other.0.get(name) == Some(value));
    }

    pub fn in_frame(&self, pair: &str) -> Option<i16> {
        if let Value::InFrame(offset) = self.0.get(pair)? { Some(*offset) } else { None }
    }

    fn set(&mut self, pair: &'static str, value: Option<Value>) {
        match value {
            Some(value) => self.0.insert(pair, value),
            None => self.0.remove(pair),
        };
    }

    fn plus(&self, pair: &str, distance: i16) -> Option<Value> {
        Some(match *self.0.get(pair)? {
            Value::Number(number) => Value::Number(number.wrapping_add(distance)),
            Value::InFrame(offset) => Value::InFrame(offset.wrapping_add(distance)),
        })
    }

    /// `count` bytes of the frame from where a pair points. Any other pointer cannot reach a
    /// variable whose address is never taken.
    fn at(&self, pair: &str, distance: i16, count: i16) -> Vec<Slot> {
        let start = self.in_frame(pair).map(|offset| offset.wrapping_add(distance));
        let bytes = |start: i16| (0..count).map(move |at| Slot::Stack(start.wrapping_add(at)));
        start.into_iter().flat_map(bytes).collect()
    }

    /// An operand's bytes, and the registers that lead to them.
    fn slots(&self, operand: &Operand) -> (Vec<Slot>, Vec<Slot>) {
        match *operand {
            Operand::Indexed(pair, distance) => {
                (self.at(pair, distance.into(), 1), registers(&[pair]))
            }
            Operand::Name("(sp)") => (self.at("sp", 0, 2), Vec::new()),
            Operand::Name(name) => match name.strip_prefix('(') {
                Some(inner) => {
                    let pair = inner.trim_end_matches(')');
                    (self.at(pair, 0, 1), registers(&[pair]))
                }
                None => (registers(&[name]), Vec::new()),
            },
            _ => Default::default(),
        }
    }

    /// Takes one instruction. A call is taken to leave SP as it was.
    pub fn step(&mut self, instruction: &Instruction) -> Effects {
        use Operand::{Name, Word};
        let effects = self.effects(instruction);
        let changes = match (instruction.mnemonic, &instruction.operands[..]) {
            ("push", _) => vec![("sp", self.plus("sp", -2))],
            ("pop", _) => vec![("sp", self.plus("sp", 2))],
            ("inc", &[Name(pair)]) => vec![(pair, self.plus(pair, 1))],
            ("dec", &[Name(pair)]) => vec![(pair, self.plus(pair, -1))],
            ("ld", &[Name(pair), Word(number)]) => vec![(pair, Some(Value::Number(number as i16)))],
            ("ld", &[Name("sp"), Name(pair)]) => vec![("sp", self.plus(pair, 0))],
            ("ld", &[Name("sp"), _]) => vec![("sp", None)],
            ("add", &[Name(pair), Name("sp")]) => match self.0.get(pair) {
                Some(&Value::Number(number)) => vec![(pair, self.plus("sp", number))],
                _ => Vec::new(),
            },
            ("ex", [Name("de"), _]) => vec![("de", self.plus("hl", 0)), ("hl", self.plus("de", 0))],
            _ => Vec::new(),
        };
        for (pair, halves) in PAIRS {
            if effects.writes.iter().any(|(slot, _)| halves.map(Slot::Register).contains(slot)) {
                self.set(pair, None);
            }
        }
        changes.into_iter().for_each(|(pair, value)| self.set(pair, value));
        effects
    }

    fn effects(&self, instruction: &Instruction) -> Effects {
        let (own, leading): (Vec<_>, Vec<_>) =
            instruction.operands.iter().map(|it| self.slots(it)).unzip();
        let [first, last] = [own.first(), own.last()].map(|it| it.cloned().unwrap_or_default());
        let (all, a) = (own.concat(), registers(&["a"]));
        let mut effects = match instruction.mnemonic {
            "ld" => Effects::copying(last, first),
            "push" => Effects::copying(first, self.at("sp", -2, 2)),
            "pop" => Effects::copying(self.at("sp", 0, 2), first),
            "ex" if first.contains(&a[0]) => Effects::changing(Vec::new(), a),
            "ex" => {
                let mut both = Effects::copying(first.clone(), last.clone());
                both.writes.extend(Effects::copying(last, first).writes);
                Effects { reads: Vec::new(), ..both }
            }
            "exx" => Effects::changing(Vec::new(), registers(&["bc", "de", "hl"])),
            "add" | "adc" | "sbc" | "in" => Effects::changing(all, first),
            // These only set the flags.
            "and" | "or" if first == a => Effects::changing(a, Vec::new()),
            "xor" if first == a => Effects::changing(Vec::new(), a),
            "sub" | "and" | "or" | "xor" | "rlca" | "rrca" | "rla" | "rra" | "daa" | "cpl"
            | "neg" | "rld" | "rrd" => Effects::changing([all, a.clone()].concat(), a),
            "cp" => Effects::changing([all, a].concat(), Vec::new()),
            "bit" | "out" => Effects::changing(all, Vec::new()),
            "djnz" => Effects::changing(registers(&["b"]), registers(&["b"])),
            "jp" | "jr" | "ret" => Effects::default(),
            "call" | "rst" => {
                Effects::changing(Vec::new(), registers(&["a", "bc", "de", "hl", "iy"]))
            }
            block if matches!(instruction.bytes[..], [0xED, 0xA0..=0xBB]) => {
                let count = match self.0.get("bc") {
                    Some(&Value::Number(count)) if block == "ldir" => count.min(MOST_COPIED),
                    _ => 1,
                };
                let pairs = registers(&["bc", "de", "hl"]);
                let read = [pairs.clone(), self.at("hl", 0, count)].concat();
                Effects::changing(read, [pairs, self.at("de", 0, count)].concat())
            }
            _ => Effects::changing(all.clone(), all),
        };
        effects.is_shuffle = matches!(instruction.mnemonic, "pop" | "ex");
        effects.reads.extend(leading.concat());
        effects
    }
}

/// A longer copy into the frame is of an array.
const MOST_COPIED: i16 = 64;
