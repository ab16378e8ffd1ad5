//! Expressions: Rust's integer operators over numbers, symbols, registers and memory.

mod c_access;
mod evaluate;
mod lexer;
mod parser;
mod template;
mod tree;
mod variables;

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

pub use template::Template;
pub use variables::{Value, Variables};

pub use super::scope::Scope;
use super::symbols::{CValue, StackFrame, Symbols};
use crate::common::Place;
use parser::Vocabulary;
use tree::{Kind, Node, Unary};

/// An expression with its names resolved. Clones share it.
#[derive(Clone, Debug)]
pub struct Expr(Arc<(Box<str>, Node)>);

impl Expr {
    pub fn parse(text: &str, symbols: &Symbols) -> Result<Self> {
        Self::parse_with(text, symbols, &Variables::default())
    }

    /// Variables give the values that they have now.
    pub fn parse_with(text: &str, symbols: &Symbols, variables: &Variables) -> Result<Self> {
        let root = parser::parse(text, Some(Vocabulary { symbols, variables }))?;
        let rest = text[root.span.end..].trim();
        if !rest.is_empty() {
            bail!("`{rest}` is left over after `{}`", &text[root.span]);
        }
        Ok(Self(Arc::new((text.into(), root))))
    }

    /// The C variable, or the part of one, that `text` names in `frame`: `enemies[2]`, `e->x` or `*p`.
    pub fn c_value(
        text: &str,
        symbols: &Symbols,
        frame: StackFrame,
        scope: &(impl Scope + ?Sized),
    ) -> Result<CValue> {
        let variables = &Variables::default();
        let access = parser::parse_access(text, Vocabulary { symbols, variables })?;
        access.object(frame, scope).map_err(|fault| anyhow!("`{text}` {fault}"))
    }

    /// How many bytes at the start of `text` make an expression, whatever its names stand for.
    pub fn measure(text: &str) -> Result<usize> {
        Ok(parser::parse(text, None)?.span.end)
    }

    /// It fails on division by zero, overflow, or an address outside memory.
    pub fn value(&self, scope: &(impl Scope + ?Sized)) -> Result<i64> {
        self.root().value(scope).map_err(|fault| anyhow!("`{self}` {fault}"))
    }

    /// Its value for a variable to keep, with the bank of its symbol.
    pub fn banked_value(&self, scope: &(impl Scope + ?Sized)) -> Result<Value> {
        Ok(Value { number: self.value(scope)?, bank: self.root().bank })
    }

    /// Its value, if that needs no machine.
    pub fn constant(&self) -> Option<Value> {
        Some(Value { number: self.root().constant()?, bank: self.root().bank })
    }

    /// Whether it is true, or not zero.
    pub fn holds(&self, scope: &(impl Scope + ?Sized)) -> Result<bool> {
        self.root().holds(scope).map_err(|fault| anyhow!("`{self}` {fault}"))
    }

    /// Its value as an address, in the bank of its symbol if that has one.
    pub fn place(&self, scope: &(impl Scope + ?Sized)) -> Result<Place> {
        self.root().place(scope).map_err(|fault| anyhow!("`{self}` {fault}"))
    }

    /// Whether it is a comparison, or is made of them.
    pub fn is_truth(&self) -> bool {
        self.root().is_truth()
    }

    /// If it is `byte(ADDR)` or the like and no more: the text of the address, and the bytes read.
    pub fn memory_read(&self) -> Option<(&str, u8)> {
        let Kind::Unary(Unary::Read { bytes, .. }, address) = &self.root().kind else {
            return None;
        };
        Some((&self.0.0[address.span.clone()], *bytes))
    }

    /// The value of each side of its comparisons, a line each, to show why it does not hold.
    pub fn explain(&self, scope: &(impl Scope + ?Sized)) -> Vec<String> {
        let mut lines = Vec::new();
        self.root().explain(&self.0.0, scope, &mut lines);
        lines
    }

    fn root(&self) -> &Node {
        &self.0.1
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0.0.trim())
    }
}
