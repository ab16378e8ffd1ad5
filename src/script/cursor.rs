//! The way through a script's includes and loops.

use std::sync::Arc;

use anyhow::Result;

use super::commands::structure::ensure_free;
use super::failure::LineError;
use super::line::Line;
use super::loops::{Loop, Turns};
use super::session::Session;
use crate::debug::expr::Value;

/// What a script does next to its session.
#[derive(Clone)]
pub(super) enum Step<'a> {
    Run(&'a Line),
    /// A loop gives its name a value, or gives back what it was before.
    Bind(&'a Arc<str>, Option<Value>),
}

pub(super) struct Cursor<'a> {
    /// The script's own lines, and then each block that has been entered.
    levels: Vec<Level<'a>>,
}

struct Level<'a> {
    lines: &'a [Line],
    lines_begun: usize,
    looping: Option<Looping<'a>>,
}

struct Looping<'a> {
    name: &'a Arc<str>,
    turns: Turns,
    turns_begun: u64,
    shadowed: Option<Value>,
}

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a [Line]) -> Self {
        Self { levels: vec![Level { lines, lines_begun: 0, looping: None }] }
    }

    /// Each step must be taken before the next is asked for.
    pub fn next(&mut self, session: &Session) -> Result<Option<Step<'a>>, LineError> {
        while let Some(level) = self.levels.last_mut() {
            if let Some(line) = level.lines.get(level.lines_begun) {
                level.lines_begun += 1;
                let Some(block) = &line.block else { return Ok(Some(Step::Run(line))) };
                let looping = block.repeats.as_ref().map(|repeats| self.enter(repeats, session));
                let looping = looping.transpose().map_err(|cause| self.blame(cause))?;
                let lines_begun = if looping.is_some() { block.lines.len() } else { 0 };
                self.levels.push(Level { lines: &block.lines, lines_begun, looping });
            } else if let Some(looping) = &mut level.looping
                && let Some(value) = looping.turns.get(looping.turns_begun)
            {
                (looping.turns_begun, level.lines_begun) = (looping.turns_begun + 1, 0);
                return Ok(Some(Step::Bind(looping.name, Some(value))));
            } else if let Some(ended) = self.levels.pop().and_then(|level| level.looping) {
                return Ok(Some(Step::Bind(ended.name, ended.shadowed)));
            }
        }
        Ok(None)
    }

    fn enter(&self, repeats: &'a Loop, session: &Session) -> Result<Looping<'a>> {
        let name = &repeats.name;
        ensure_free(name, session.symbols(), &session.variables)?;
        let values = (repeats.formulas.iter())
            .map(|formula| session.expr(&formula.0)?.banked_value(session.machine()));
        let outer = self.levels.iter().flat_map(|level| &level.looping);
        let outer_turns = outer.map(|looping| looping.turns.count).product();
        let turns = repeats.turns(values.collect::<Result<_>>()?, outer_turns)?;
        Ok(Looping { name, turns, turns_begun: 0, shadowed: session.variables.get(name) })
    }

    /// Lays an error at the line that was last given, within its includes and loops.
    pub fn blame(&self, cause: impl Into<Arc<anyhow::Error>>) -> LineError {
        let line = |level: &Level<'a>| &level.lines[level.lines_begun - 1];
        let error = line(self.levels.last().expect("a line has been given")).blame(cause);
        self.levels.array_windows().rev().fold(error, |error, [outer, inner]| {
            let turn = inner.looping.as_ref().and_then(|it| it.turns.get(it.turns_begun - 1));
            line(outer).enclose(error, turn.map(|value| value.number))
        })
    }
}
