//! Text to a tree, by precedence climbing.

use anyhow::{Context, Result, bail, ensure};

use super::lexer;
use super::tree::{Access, Binary, Kind, Node, Step, Unary};
use super::variables::{Value, Variables};
use crate::common::{Bank, Register};
use crate::debug::hint::did_you_mean;
use crate::debug::spelling::{parse_number, starts_number};
use crate::debug::symbols::Symbols;

/// Bounds the depth of the tree, and so the stack that parsing and evaluation need.
const MOST_OPERANDS: usize = 300;

const FUNCTIONS: [(&str, Unary); 9] = [
    ("byte", Unary::Read { bytes: 1, is_signed: false }),
    ("word", Unary::Read { bytes: 2, is_signed: false }),
    ("long", Unary::Read { bytes: 4, is_signed: false }),
    ("sbyte", Unary::Read { bytes: 1, is_signed: true }),
    ("sword", Unary::Read { bytes: 2, is_signed: true }),
    ("slong", Unary::Read { bytes: 4, is_signed: true }),
    ("bank", Unary::Bank),
    ("port", Unary::Port),
    ("ay", Unary::Ay),
];

/// Zilog's names for the bits of F.
#[rustfmt::skip]
const FLAGS: [(&str, u8); 8] = [
    ("flag.s", 7), ("flag.z", 6), ("flag.h", 4), ("flag.pv", 2), ("flag.p", 2), ("flag.v", 2),
    ("flag.n", 1), ("flag.c", 0),
];

/// What names stand for.
#[derive(Clone, Copy)]
pub(super) struct Vocabulary<'a> {
    pub symbols: &'a Symbols,
    pub variables: &'a Variables,
}

/// Parses as much of `text` as makes an expression. With no vocabulary, any name will do.
pub(super) fn parse(text: &str, vocabulary: Option<Vocabulary>) -> Result<Node> {
    Parser { text, at: 0, operands: 0, vocabulary }.expression(0)
}

/// Parses all of `text` as a way into a C variable.
pub(super) fn parse_access(text: &str, vocabulary: Vocabulary) -> Result<Access> {
    let mut parser = Parser { text, at: 0, operands: 0, vocabulary: Some(vocabulary) };
    let access = parser.access()?;
    ensure!(parser.rest().is_empty(), "`{}` is left over", parser.rest());
    access.check(false).map(|_| access)
}

struct Parser<'a> {
    text: &'a str,
    /// The end of the last word taken.
    at: usize,
    operands: usize,
    vocabulary: Option<Vocabulary<'a>>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        self.text[self.at..].trim_start()
    }

    fn take(&mut self, word: &str) -> bool {
        let rest = self.rest().strip_prefix(word);
        self.at = rest.map_or(self.at, |rest| self.text.len() - rest.len());
        rest.is_some()
    }

    /// Operands joined by operators that bind more tightly than `loosest`.
    fn expression(&mut self, loosest: u8) -> Result<Node> {
        let mut left = self.operand()?;
        let mut has_compared = false;
        while let Some((spelling, operator, tightness)) = lexer::operator(self.rest())
            && tightness > loosest
        {
            if operator.is_comparison() && std::mem::replace(&mut has_compared, true) {
                bail!(
                    "comparisons cannot be chained\nhelp: join them with `&&`, as in `1 < a && a < 5`"
                );
            }
            self.take(spelling);
            let right = self.expression(tightness)?;
            let bank = match (operator, left.bank, right.bank) {
                (Binary::Add | Binary::Subtract, bank, Bank::Any)
                | (Binary::Add, Bank::Any, bank) => bank,
                // A label that is no address at all, such as a size from pasmo, has no bank either.
                (Binary::Add | Binary::Subtract, bank, Bank::AnyRam)
                | (Binary::Add, Bank::AnyRam, bank) => bank,
                _ => Bank::Any,
            };
            let span = left.span.start..right.span.end;
            left = Node { kind: Kind::Binary(operator, Box::new([left, right])), span, bank };
        }
        let is_assignment = self.rest().starts_with('=') && !self.rest().starts_with("==");
        ensure!(!is_assignment, "`=` is not an operator\nhelp: compare with `==`");
        Ok(left)
    }

    fn operand(&mut self) -> Result<Node> {
        self.operands += 1;
        ensure!(
            self.operands <= MOST_OPERANDS,
            "the expression has more than {MOST_OPERANDS} parts"
        );
        let start = self.text.len() - self.rest().len();
        let (kind, bank) = if self.take("-") {
            (Kind::Unary(Unary::Negate, Box::new(self.operand()?)), Bank::Any)
        } else if self.take("!") {
            (Kind::Unary(Unary::Not, Box::new(self.operand()?)), Bank::Any)
        } else if self.take("(") {
            let inner = self.up_to_bracket()?;
            (inner.kind, inner.bank)
        } else if let [b'\'', character @ b' '..=b'~', b'\'', ..] = self.rest().as_bytes() {
            self.at = start + "'A'".len();
            (Kind::Number((*character).into()), Bank::Any)
        } else {
            self.word()?
        };
        Ok(Node { kind, span: start..self.at, bank })
    }

    fn up_to_bracket(&mut self) -> Result<Node> {
        let inner = self.expression(0)?;
        ensure!(self.take(")"), "a `)` is missing after `{}`", self.text[..self.at].trim());
        Ok(inner)
    }

    /// `game.c:42`, `bank3:$C000`, `enemies[2].x` or `value(...)`, if one of them comes next.
    fn source_word(&mut self) -> Result<Option<(Kind, Bank)>> {
        let (rest, symbols) = (self.rest(), self.vocabulary.map(|names| names.symbols));
        if let Some((path, number, length)) = lexer::source_line(rest) {
            self.take(&rest[..length]);
            let place = symbols.map(|symbols| symbols.source().place_of(path, number));
            let place = place.transpose()?.unwrap_or_default();
            return Ok(Some((Kind::Number(place.address.into()), place.bank)));
        }
        let word = lexer::word(rest);
        let after = &rest[word.len()..];
        if let Some(bank) = lexer::bank(word).filter(|_| after.starts_with(':')) {
            self.take(&rest[..=word.len()]);
            return Ok(Some((self.operand()?.kind, bank)));
        }
        let reads = word.eq_ignore_ascii_case("value") && after.trim_start().starts_with('(');
        let is_path = after.starts_with('[') || after.starts_with("->");
        if !reads && !is_path && !self.vocabulary.is_some_and(|names| names.is_only_in_c(word)) {
            return Ok(None);
        }
        _ = reads && self.take(word) && self.take("(");
        let access = Box::new(self.access()?);
        ensure!(!reads || self.take(")"), "`value` takes one C variable, such as `enemies[2].x`");
        let bank = symbols.map(|_| access.check(reads)).transpose()?.unwrap_or_default();
        Ok(Some(if reads {
            (Kind::CValue(access), Bank::Any)
        } else {
            (Kind::CAddress(access), bank)
        }))
    }

    fn access(&mut self) -> Result<Access> {
        let stars = std::iter::from_fn(|| self.take("*").then_some(())).count();
        let (name, mut steps) = (self.identifier()?, Vec::new());
        loop {
            if self.take("[") {
                steps.push(Step::Index(self.expression(0)?));
                ensure!(self.take("]"), "a `]` is missing after an index of `{name}`");
            } else if !self.rest().starts_with("..") && (self.take(".") || self.take("->")) {
                steps.push(Step::Member(self.identifier()?));
            } else {
                steps.extend((0..stars).map(|_| Step::Dereference));
                let symbols = self.vocabulary.map(|names| names.symbols.clone());
                return Ok(Access { symbols: symbols.unwrap_or_default(), name, steps });
            }
        }
    }

    fn identifier(&mut self) -> Result<String> {
        let rest = self.rest();
        let after = rest.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
        let name = &rest[..rest.len() - after.len()];
        ensure!(!name.is_empty(), "the name of a C variable or member is due at `{rest}`");
        self.take(name);
        Ok(name.into())
    }

    fn word(&mut self) -> Result<(Kind, Bank)> {
        if let Some(meaning) = self.source_word()? {
            return Ok(meaning);
        }
        let word = lexer::word(self.rest());
        if word.is_empty() {
            match (self.rest(), self.text[..self.at].trim()) {
                ("", "") => bail!("a number, name or register is missing"),
                ("", before) => bail!("a number, name or register is missing after `{before}`"),
                (rest, _) => bail!("`{rest}` stands where a number, name or register is due"),
            }
        }
        self.take(word);
        if starts_number(word) {
            let value = parse_number(word).with_context(|| {
                format!(
                    "`{word}` is not a number\n\
                     help: write 123, 0x7B, $7B, #7B, &7B, 7Bh or %1111011"
                )
            })?;
            return Ok((Kind::Number(value), Bank::Any));
        }
        if self.take("(") {
            let function = FUNCTIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
            let Some(&(_, function)) = function else {
                let known = FUNCTIONS.map(|(name, _)| name).join("`, `");
                bail!("unknown function `{word}`\nhelp: there are `{known}`");
            };
            return Ok((Kind::Unary(function, Box::new(self.up_to_bracket()?)), Bank::Any));
        }
        self.vocabulary.map_or(Ok((Kind::Number(0), Bank::Any)), |names| names.meaning(word))
    }
}

impl Vocabulary<'_> {
    /// Whether `name` is a local, or a member such as `hero.x`, and nothing else has that name.
    fn is_only_in_c(self, name: &str) -> bool {
        let variable = name.split('.').next().unwrap_or(name);
        !starts_number(name)
            && !self.symbols.has(name)
            && Register::from_name(name).is_none()
            && self.symbols.c_variables().all_named(variable).next().is_some()
            && self.meaning(name).is_err()
    }

    /// Registers, the beam and `elapsed` win over symbols, which win over the other built-in names.
    fn meaning(self, name: &str) -> Result<(Kind, Bank)> {
        let lower_case = name.to_ascii_lowercase();
        let kind = match (lower_case.as_str(), Register::from_name(name)) {
            ("beam.frame", _) => Kind::Frame,
            ("beam.line", _) => Kind::Line,
            ("beam.t", _) => Kind::TState,
            ("elapsed", _) => Kind::Number(self.variables.elapsed()?.ticks),
            (_, Some(register)) => Kind::Register(register),
            _ => return self.programs_meaning(name, &lower_case),
        };
        Ok((kind, Bank::Any))
    }

    fn programs_meaning(self, name: &str, lower_case: &str) -> Result<(Kind, Bank)> {
        if let Some(Value { number, bank }) = self.variables.get(name) {
            return Ok((Kind::Number(number), bank));
        }
        let symbol = || {
            let (value, bank) = self.symbols.meaning(name.strip_prefix('@').unwrap_or(name))?;
            Ok((Kind::Number(value), bank))
        };
        if self.symbols.has(name) {
            return symbol();
        }
        let kind = match FLAGS.iter().find(|(flag, _)| *flag == lower_case) {
            Some(&(_, bit)) => Kind::Flag(bit),
            None if lower_case == "elapsed.us" => {
                Kind::Number(self.variables.elapsed()?.microseconds)
            }
            None if lower_case.starts_with("flag.") => {
                let known = FLAGS.map(|(flag, _)| flag).join("`, `");
                bail!("unknown name `{name}`\nhelp: the flags are `{known}`")
            }
            None => match did_you_mean(name, self.variables.names()) {
                Some(hint) if !name.starts_with('@') => {
                    bail!("unknown name `{name}`\nhelp: {hint}")
                }
                _ => return symbol(),
            },
        };
        Ok((kind, Bank::Any))
    }
}
