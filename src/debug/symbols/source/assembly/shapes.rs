//! An instruction with its numbers left out, such as `ld a,(*)`: the form in which a source line
//! and the bytes in memory are compared. The disassembler says which there are, and how long.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{bracketed, split};
use crate::z80::disassemble::{Instruction, Operand, disassemble};

const NUMBER: &str = "*";
const AT_NUMBER: &str = "(*)";

/// Other spellings of a mnemonic, an operand or a whole shape.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 23] = [
    ("sli", "sll"), ("sl1", "sll"), ("outir", "otir"), ("outdr", "otdr"),
    ("xh", "ixh"), ("hx", "ixh"), ("xl", "ixl"), ("lx", "ixl"),
    ("yh", "iyh"), ("hy", "iyh"), ("yl", "iyl"), ("ly", "iyl"),
    ("exa", "ex af,af'"), ("ex af,af", "ex af,af'"), ("ex af',af", "ex af,af'"),
    ("ex hl,de", "ex de,hl"), ("ex hl,(sp)", "ex (sp),hl"), ("in (c)", "in f,(c)"),
    ("jp hl", "jp (hl)"), ("jp ix", "jp (ix+*)"), ("jp iy", "jp (iy+*)"),
    // WinAPE's breakpoint, ED FF.
    ("brk", "db *,*"), ("exd", "ex de,hl"),
];

struct Shapes {
    lengths: FxHashMap<String, u16>,
    /// Mnemonics, and the operands that have names.
    mnemonics: FxHashSet<&'static str>,
    names: FxHashSet<&'static str>,
}

static SHAPES: LazyLock<Shapes> = LazyLock::new(|| {
    let mut shapes = Shapes {
        lengths: FxHashMap::default(),
        mnemonics: ["exa", "exd", "brk"].into_iter().collect(),
        names: FxHashSet::default(),
    };
    let prefixes: [&[u8]; 7] =
        [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 0], &[0xFD, 0xCB, 0]];
    for (prefix, opcode) in
        prefixes.into_iter().flat_map(|it| (0..=255).map(move |opcode| (it, opcode)))
    {
        let bytes = [prefix, &[opcode, 0, 0, 0]].concat();
        let instruction = disassemble(0, |address| bytes[usize::from(address)]);
        // The shortest encoding comes first, and is the one that assemblers choose.
        shapes.lengths.entry(shape_of(&instruction)).or_insert(instruction.bytes.len() as u16);
        shapes.mnemonics.extend(Some(instruction.mnemonic).filter(|&it| it != "db"));
        for operand in instruction.operands {
            if let Operand::Name(name) = operand {
                shapes.names.insert(name);
            }
        }
    }
    shapes
});

/// What a source line says that an instruction is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    shape: &'static str,
    pub length: u16,
    /// The value of each operand, where that is beyond doubt.
    numbers: [Option<i64>; 2],
}

impl Expected {
    /// Zero is what stands in for an operand that the program fills in.
    pub fn has_zero(&self) -> bool {
        self.numbers.contains(&Some(0))
    }

    /// The address of data that it is written with, and the one that `instruction` has there.
    pub fn data_addresses(&self, instruction: &Instruction) -> Option<(u16, u16)> {
        self.numbers.iter().zip(&instruction.operands).find_map(|pair| match pair {
            (Some(number), &(Operand::Word(actual) | Operand::Memory(actual))) => {
                Some((*number as u16, actual))
            }
            _ => None,
        })
    }

    pub fn has_mnemonic_of(&self, instruction: &Instruction) -> bool {
        self.shape.split(' ').next() == Some(instruction.mnemonic)
    }

    pub fn has_shape_of(&self, instruction: &Instruction) -> bool {
        instruction.bytes.len() == usize::from(self.length) && shape_of(instruction) == self.shape
    }

    pub fn has_numbers_of(&self, instruction: &Instruction) -> bool {
        self.numbers.iter().zip(&instruction.operands).all(|(number, operand)| {
            match (*number, *operand) {
                (
                    Some(number),
                    Operand::Byte(byte) | Operand::Port(byte) | Operand::Digit(byte),
                ) => number as u8 == byte || instruction.mnemonic == "rst",
                (Some(number), operand) => {
                    operand.address().is_none_or(|address| address == number as u16)
                }
                (None, _) => true,
            }
        })
    }
}

fn shape_of(instruction: &Instruction) -> String {
    let operands = instruction.operands.iter().map(|operand| match *operand {
        Operand::Name("(ix)") | Operand::Indexed("ix", _) => "(ix+*)",
        Operand::Name("(iy)") | Operand::Indexed(..) => "(iy+*)",
        Operand::Name(name) => name,
        Operand::Memory(_) | Operand::Port(_) => AT_NUMBER,
        _ => NUMBER,
    });
    joined(instruction.mnemonic, operands)
}

fn joined<'a>(mnemonic: &str, operands: impl Iterator<Item = &'a str>) -> String {
    let mut shape = mnemonic.to_owned();
    for (index, operand) in operands.enumerate() {
        shape.extend([if index == 0 { " " } else { "," }, operand]);
    }
    shape
}

fn usual(spelling: &str) -> &str {
    SYNONYMS.iter().find(|(other, _)| *other == spelling).map_or(spelling, |(_, usual)| usual)
}

/// `word` is in lower case.
pub fn is_mnemonic(word: &str) -> bool {
    SHAPES.mnemonics.contains(word) || SHAPES.mnemonics.contains(usual(word))
}

/// The instructions that a statement stands for. `number` gives an operand's value, and `count`
/// that of a repeat such as rasm's `nop 4`.
pub fn expected(
    mnemonic: &str,
    operands: &str,
    number: &dyn Fn(&str) -> Option<i64>,
    count: &dyn Fn(&str) -> Option<i64>,
) -> Option<Vec<Expected>> {
    let texts = split(operands);
    let parts: Vec<_> = texts.iter().map(|text| operand(text, number)).collect();
    let find = |parts: &[(&str, Option<i64>)]| find(mnemonic, parts);
    if let Some(only) = find(&parts) {
        return Some(vec![only]);
    }
    let plain: Vec<_> = parts
        .iter()
        .map(|&(it, value)| (if it == AT_NUMBER { NUMBER } else { it }, value))
        .collect();
    let a = ("a", None);
    let single = match plain[..] {
        [("a", _), other] => find(&[other]).or_else(|| find(&plain)),
        [other] => find(&[other]).or_else(|| find(&[a, other])),
        _ => find(&plain),
    };
    single.map(|only| vec![only]).or_else(|| match (mnemonic, &parts[..]) {
        ("push" | "pop" | "inc" | "dec", [_, _, ..]) => {
            parts.iter().map(|&part| find(&[part])).collect()
        }
        ("ld", [(to @ ("bc" | "de" | "hl"), _), (from @ ("bc" | "de" | "hl"), _)]) => [0..1, 1..2]
            .map(|half| find(&[(&to[half.clone()], None), (&from[half], None)]))
            .into_iter()
            .collect(),
        (_, [(NUMBER, _)]) => Some(vec![find(&[])?; u16::try_from(count(texts[0])?).ok()?.into()]),
        _ => None,
    })
}

fn find(mnemonic: &str, parts: &[(&str, Option<i64>)]) -> Option<Expected> {
    let shape = joined(usual(mnemonic), parts.iter().map(|(shape, _)| *shape));
    let (shape, &length) = SHAPES.lengths.get_key_value(usual(&shape))?;
    let numbers = [0, 1].map(|index| parts.get(index).and_then(|(_, number)| *number));
    Some(Expected { shape, length, numbers })
}

fn operand(text: &str, number: &dyn Fn(&str) -> Option<i64>) -> (&'static str, Option<i64>) {
    let inner = bracketed(text);
    let mut plain = inner.map_or(text.into(), |inner| format!("({inner})")).to_ascii_lowercase();
    plain.retain(|character| !character.is_whitespace());
    // sdcc's assembler writes `4 (ix)`.
    let is_indexed = |start: &str| {
        let offset = plain.strip_prefix(start).filter(|_| inner.is_some());
        offset.is_some_and(|it| it.starts_with(['+', '-']))
            || plain.strip_suffix(')').is_some_and(|it| it.ends_with(start))
    };
    match SHAPES.names.get(usual(&plain)) {
        _ if is_indexed("(ix") => ("(ix+*)", None),
        _ if is_indexed("(iy") => ("(iy+*)", None),
        Some(name) => (name, None),
        None => inner.map_or_else(|| (NUMBER, number(text)), |inner| (AT_NUMBER, number(inner))),
    }
}
