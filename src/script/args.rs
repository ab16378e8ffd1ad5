//! The words after a command's name.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::formula::Formula;
use super::origin::Origin;
pub(super) use super::uses::Use;
use crate::debug::expr::Expr;
use crate::debug::spelling::{after_keywords, is_name_character};

/// Takes a line's arguments one by one, and notes what they refer to.
pub struct Args<'a> {
    rest: &'a str,
    pub(super) origin: &'a Arc<Origin>,
    pub(super) uses: Vec<Use>,
}

impl<'a> Args<'a> {
    pub(super) fn new(text: &'a str, origin: &'a Arc<Origin>) -> Self {
        Self { rest: text.trim(), origin, uses: Vec::new() }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn take_rest(&mut self) -> &'a str {
        self.take(self.rest.len())
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    /// Takes these words, in any letter case, if they all come next.
    pub fn keyword(&mut self, words: &str) -> bool {
        let rest = after_keywords(self.rest, words, is_name_character);
        rest.map(|rest| self.rest = rest).is_some()
    }

    /// Takes a mark such as a comma, if it comes next.
    pub fn mark(&mut self, mark: char) -> bool {
        self.rest.starts_with(mark) && !self.take(mark.len_utf8()).is_empty()
    }

    pub fn require(&mut self, words: &str) -> Result<()> {
        if self.keyword(words) { Ok(()) } else { self.missing(&format!("`{words}`")) }
    }

    pub fn require_mark(&mut self, mark: char) -> Result<()> {
        if self.mark(mark) { Ok(()) } else { self.missing(&format!("`{mark}`")) }
    }

    fn missing<T>(&self, what: &str) -> Result<T> {
        match self.rest {
            "" => bail!("{what} is missing"),
            rest if rest.starts_with(['“', '”', '„', '«']) => {
                bail!("{rest} has typographic quotes, where plain `\"` is due")
            }
            rest => bail!("`{rest}` stands where {what} is due"),
        }
    }

    pub fn expression(&mut self) -> Result<Formula> {
        let formula = Formula(self.take(Expr::measure(self.rest)?).into());
        self.uses.push(Use::Evaluates(formula.clone()));
        Ok(formula)
    }

    /// The expression after `words`, if they come next.
    pub fn expression_after(&mut self, words: &str) -> Result<Option<Formula>> {
        self.keyword(words).then(|| self.expression()).transpose()
    }

    /// `for N`.
    pub fn duration(&mut self) -> Result<Formula> {
        self.require("for")?;
        self.expression()
    }

    /// Everything up to the next space, or up to a character of `stops`.
    pub fn word(&mut self, what: &str, stops: &str) -> Result<&'a str> {
        let is_end = |character: char| character.is_whitespace() || stops.contains(character);
        match self.rest.find(is_end).unwrap_or(self.rest.len()) {
            0 => self.missing(what),
            end => Ok(self.take(end)),
        }
    }

    pub fn string(&mut self) -> Result<String> {
        if !self.rest.starts_with('"') {
            return self.missing("text in double quotes");
        }
        let mut string = String::new();
        let mut characters = self.rest.char_indices().skip(1);
        while let Some((at, character)) = characters.next() {
            string.push(match character {
                '"' => {
                    self.take(at + 1);
                    return Ok(string);
                }
                '\\' => match characters.next() {
                    Some((_, 'n')) => '\n',
                    Some((_, escaped @ ('"' | '\\'))) => escaped,
                    Some((_, other)) => bail!(
                        "`\\{other}` means nothing in a string\n\
                         help: strings know `\\\"`, `\\\\` and `\\n`"
                    ),
                    None => break,
                },
                other => other,
            });
        }
        bail!("the string has no closing `\"`")
    }

    pub(super) fn path(&mut self) -> Result<PathBuf> {
        let name = match self.rest.chars().next() {
            Some('"') => self.quoted_path()?,
            Some('“') => return self.missing("a file's name"),
            _ => self.word("a file's name", "")?.into(),
        };
        ensure!(!name.is_empty(), "the file's name is empty");
        self.origin.resolve(&name.replace('\\', "/"))
    }

    /// In a path, a backslash escapes only a quote or another backslash, so `"a\new.tap"` is a file.
    fn quoted_path(&mut self) -> Result<String> {
        let mut path = String::new();
        let mut characters = self.rest.char_indices().skip(1).peekable();
        while let Some((at, character)) = characters.next() {
            if character == '"' {
                self.take(at + 1);
                return Ok(path);
            }
            let escaped =
                characters.next_if(|&(_, next)| character == '\\' && matches!(next, '"' | '\\'));
            path.push(escaped.map_or(character, |(_, escaped)| escaped));
        }
        bail!("the string has no closing `\"`")
    }

    pub fn input_file(&mut self) -> Result<PathBuf> {
        self.path().inspect(|path| self.uses.push(Use::Reads(path.clone())))
    }

    pub fn output_file(&mut self) -> Result<PathBuf> {
        let path = self.path()?;
        self.origin.permit_writing(&path)?;
        self.uses.push(Use::Writes(path.clone()));
        Ok(path)
    }
}

/// `text` as a script's string.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}
