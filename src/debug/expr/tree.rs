//! A parsed expression.

use std::ops::Range;

use crate::common::{Bank, Register};
use crate::debug::symbols::Symbols;

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    /// Where it stands in the text.
    pub span: Range<usize>,
    /// The bank of the symbol that this value is an offset from.
    pub bank: Bank,
}

#[derive(Debug)]
pub enum Kind {
    Number(i64),
    /// Where a part of a C variable is, and what it holds.
    CAddress(Box<Access>),
    CValue(Box<Access>),
    Register(Register),
    /// A bit of F, by its number.
    Flag(u8),
    Frame,
    Line,
    TState,
    Unary(Unary, Box<Node>),
    Binary(Binary, Box<[Node; 2]>),
}

/// A way into a C variable. That is looked up each time, as a name may be a local wherever the CPU is.
#[derive(Debug)]
pub struct Access {
    pub symbols: Symbols,
    pub name: String,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub enum Step {
    Index(Node),
    Member(String),
    Dereference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    /// `!`, which inverts a truth or every bit of a number.
    Not,
    /// A little-endian number in memory.
    Read {
        bytes: u8,
        is_signed: bool,
    },
    Bank,
    Port,
    Ay,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Binary {
    Multiply, Divide, Remainder, Add, Subtract, ShiftLeft, ShiftRight, BitAnd, BitXor, BitOr,
    Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, And, Or,
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        use Binary::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}
