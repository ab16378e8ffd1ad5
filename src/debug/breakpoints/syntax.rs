//! The words after `break` and `never`, before their names are looked up.

use anyhow::{Result, bail, ensure};

use crate::debug::expr::Expr;
use crate::debug::spelling::{after_keywords, is_name_character};

/// The words that start a breakpoint of another kind than that on an instruction.
pub const BREAK_WORDS: [&str; 10] =
    ["read", "write", "in", "out", "interrupt", "line", "t", "flicker", "brk", "if"];
/// What may follow `break`, and when it stops.
pub const BREAK_FORMS: [(&str, &str); 15] = [
    ("ADDR", "before the instruction there"),
    ("run ADDR, LEN", "before any instruction there"),
    ("read ADDR[, LEN]", "after data is read there"),
    ("write ADDR[, LEN]", "after a write there"),
    ("write code", "after the program changes an opcode"),
    ("read unset", "after it uses RAM that was never set"),
    ("stack below ADDR", "after a push or a call stores lower"),
    ("in PORT[, MASK]", "after the port is read"),
    ("out PORT[, MASK]", "after the port is written"),
    ("interrupt", "at the handler's first instruction"),
    ("line N", "when the beam starts that scanline"),
    ("t N", "that many T-states into a frame"),
    ("flicker", "at the end of a frame that flickered"),
    ("brk", "after the instruction ED FF"),
    ("if EXPR", "after the instruction that makes it true"),
];
const USAGE: &str = "help: it takes ADDR, run|read|write ADDR[, LEN], write code, read unset, \
                     stack below ADDR, in|out PORT[, MASK], interrupt, line N, t N, flicker or brk, \
                     and then perhaps `except ROUTINE, ...` and `if EXPR`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// An address, or a comparison.
    Bare,
    Run,
    Read,
    Write,
    ReadUnset,
    WriteCode,
    StackBelow,
    In,
    Out,
    Interrupt,
    Line,
    TState,
    Flicker,
    Brk,
    If,
}

/// Each form's keywords, and the most operands that follow them.
const FORMS: [(&str, Form, usize); 14] = [
    ("run", Form::Run, 2),
    ("read unset", Form::ReadUnset, 0),
    ("write code", Form::WriteCode, 0),
    ("read", Form::Read, 2),
    ("write", Form::Write, 2),
    ("stack below", Form::StackBelow, 1),
    ("in", Form::In, 2),
    ("out", Form::Out, 2),
    ("interrupt", Form::Interrupt, 0),
    ("line", Form::Line, 1),
    ("t", Form::TState, 1),
    ("flicker", Form::Flicker, 0),
    ("brk", Form::Brk, 0),
    ("if", Form::If, 1),
];

#[derive(Clone, Debug)]
pub struct Syntax<'a> {
    pub(super) form: Form,
    pub(super) operands: Vec<&'a str>,
    pub(super) excused: Vec<&'a str>,
    pub(super) condition: Option<&'a str>,
}

impl<'a> Syntax<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut words = Words(text.trim());
        let (form, most) = words.form();
        let operands = if most == 0 { Vec::new() } else { words.list(most)? };
        let excused = if words.keyword("except") { words.list(usize::MAX)? } else { Vec::new() };
        let condition = words.keyword("if").then(|| words.expression()).transpose()?;
        ensure!(words.0.is_empty(), "`{}` is left over\n{USAGE}", words.0);
        Ok(Self { form, operands, excused, condition })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &'a str> {
        self.operands.iter().chain(&self.excused).chain(&self.condition).copied()
    }
}

#[derive(Clone, Copy)]
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    fn form(&mut self) -> (Form, usize) {
        for (keywords, form, operands) in FORMS {
            let mut after = *self;
            let fits = after.keyword(keywords)
                && match form {
                    // A program may well have a symbol of that name.
                    Form::Run => after.starts_operand(),
                    Form::ReadUnset | Form::WriteCode => after.is_past_operands(),
                    _ => true,
                };
            if fits {
                *self = after;
                return (form, operands);
            }
        }
        (Form::Bare, 1)
    }

    fn is_past_operands(mut self) -> bool {
        self.0.is_empty() || self.keyword("if") || self.keyword("except")
    }

    fn starts_operand(self) -> bool {
        let starts = |first: char| is_name_character(first) || "(#&%'".contains(first);
        !self.is_past_operands() && self.0.starts_with(starts) && Expr::measure(self.0).is_ok()
    }

    /// Takes these words, in any letter case, if they all come next.
    fn keyword(&mut self, keywords: &str) -> bool {
        let rest = after_keywords(self.0, keywords, |next| !next.is_whitespace());
        rest.map(|rest| self.0 = rest).is_some()
    }

    /// From one expression to `most`, with commas between.
    fn list(&mut self, most: usize) -> Result<Vec<&'a str>> {
        let mut list = vec![self.expression()?];
        while list.len() < most
            && let Some(rest) = self.0.strip_prefix(',')
        {
            self.0 = rest.trim_start();
            list.push(self.expression()?);
        }
        Ok(list)
    }

    fn expression(&mut self) -> Result<&'a str> {
        if self.0.is_empty() {
            bail!("the line ends too soon\n{USAGE}");
        }
        let (expression, rest) = self.0.split_at(Expr::measure(self.0)?);
        self.0 = rest.trim_start();
        Ok(expression)
    }
}
