//! The editor's breakpoints: what it has asked for, and what each comes to in the present build.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::arguments::{Access, Terms};
use super::by_value::{condition_by_value, message_by_value};
use super::dialect::{self, Dialect};
use super::memory;
use crate::common::Place;
use crate::debug::breakpoints::{Rule, Span, Trigger};
use crate::debug::debugger::{Action, StopReason, Trap};
use crate::debug::expr::Template;
use crate::debug::symbols::{Language, SourceLine, Symbols};
use crate::debug_session::DebugSession;

#[derive(Clone, PartialEq)]
pub enum Site {
    Line(PathBuf, u32),
    /// A routine's name, or anything else that `break` takes.
    Function(String),
    Instruction(String, i32),
    /// `ADDR, LEN`.
    Data(String, Access),
}

pub struct EditorBreakpoint {
    pub id: u64,
    site: Site,
    terms: Terms,
    outcome: Result<Resolved, String>,
}

/// A breakpoint that is in force.
struct Resolved {
    numbers: Vec<u32>,
    line: Option<SourceLine>,
    place: Option<Place>,
}

#[derive(Default)]
pub struct EditorBreakpoints {
    list: Vec<EditorBreakpoint>,
    last_id: u64,
    /// The build that they were last looked up in.
    symbols: Option<Symbols>,
}

impl EditorBreakpoints {
    /// Puts these in the place of all that are like `kind`. One that stays keeps its count of hits.
    pub fn replace(
        &mut self,
        kind: &Site,
        asked: impl Iterator<Item = (Site, Terms)>,
        dialect: Dialect,
        debug: &mut DebugSession,
    ) -> Vec<Value> {
        let Self { list, last_id, symbols } = self;
        let mut old: Vec<_> =
            list.extract_if(.., |breakpoint| breakpoint.site.is_like(kind)).collect();
        let mut described = Vec::new();
        for (site, terms) in asked {
            let same = old
                .iter()
                .position(|breakpoint| breakpoint.site == site && breakpoint.terms == terms);
            let breakpoint = same.map(|index| old.remove(index)).unwrap_or_else(|| {
                *last_id += 1;
                let outcome = Err("the program has not been loaded yet".into());
                let mut breakpoint = EditorBreakpoint { id: *last_id, site, terms, outcome };
                if symbols.is_some() {
                    breakpoint.resolve_again(debug);
                }
                breakpoint
            });
            described.push(breakpoint.describe(dialect, debug));
            list.push(breakpoint);
        }
        old.iter().for_each(|breakpoint| debug.debugger.remove_trap(breakpoint.numbers()));
        described
    }

    /// Looks every breakpoint up again once there is a new build, and describes those that changed.
    pub fn follow_rebuild(&mut self, dialect: Dialect, debug: &mut DebugSession) -> Vec<Value> {
        let symbols = debug.session.symbols();
        if self.symbols.replace(symbols.clone()).is_some_and(|known| known.is_copy_of(symbols)) {
            return Vec::new();
        }
        let changed = |breakpoint: &mut EditorBreakpoint| {
            let before = breakpoint.describe(dialect, debug);
            breakpoint.resolve_again(debug);
            Some(breakpoint.describe(dialect, debug)).filter(|after| *after != before)
        };
        self.list.iter_mut().filter_map(changed).collect()
    }

    pub fn hit_by(&self, reason: &StopReason) -> impl Iterator<Item = &EditorBreakpoint> {
        let hits = if let StopReason::Breakpoint(hits) = reason { &hits[..] } else { &[] };
        self.list
            .iter()
            .filter(|breakpoint| hits.iter().any(|hit| breakpoint.numbers().contains(&hit.number)))
    }
}

impl Site {
    /// Its rules, and the line that they stop at.
    fn rules(&self, debug: &DebugSession) -> Result<(Vec<Rule>, Option<SourceLine>)> {
        let (machine, symbols) = (debug.machine(), debug.session.symbols());
        let rule = |text: &str| Rule::parse(text, machine, symbols);
        let rules = match self {
            Self::Line(path, number) => {
                let (source, nothing) =
                    (symbols.source(), "no code comes from this line or after it");
                let (line, places) = source.places(source.file(path)?, *number).context(nothing)?;
                let rule = |place| Trigger::at(machine.memory_map().fit(place)).into();
                return Ok((places.into_iter().map(rule).collect(), Some(line)));
            }
            // A routine may share its name with a register or a keyword.
            Self::Function(name) if symbols.find(name).is_ok() => vec![rule(&format!("@{name}"))?],
            Self::Function(text) => vec![rule(text)?],
            Self::Instruction(reference, offset) => {
                vec![Trigger::at(memory::referent(reference, debug)?.after(*offset as u16)).into()]
            }
            Self::Data(span, Access::Read) => vec![rule(&format!("read {span}"))?],
            Self::Data(span, Access::Write) => vec![rule(&format!("write {span}"))?],
            Self::Data(span, Access::ReadWrite) => {
                vec![rule(&format!("read {span}"))?, rule(&format!("write {span}"))?]
            }
        };
        let line = place_of(&rules).and_then(|place| symbols.source().line_at(place)).cloned();
        Ok((rules, line))
    }

    fn name(&self, line: Option<&SourceLine>) -> String {
        match self {
            Self::Line(..) => line.map(ToString::to_string).unwrap_or_default(),
            Self::Function(text) | Self::Data(text, _) => text.clone(),
            Self::Instruction(reference, offset) => format!("{reference}{offset:+}"),
        }
    }

    /// One request sets all the sites that are alike.
    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Line(one, _), Self::Line(other, _)) => one == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

fn place_of(rules: &[Rule]) -> Option<Place> {
    if let Trigger::Run(Span { start, .. }) = rules.first()?.trigger { Some(start) } else { None }
}

impl EditorBreakpoint {
    pub fn line(&self) -> Option<&SourceLine> {
        self.outcome.as_ref().ok()?.line.as_ref()
    }

    pub fn stop_name(&self) -> &'static str {
        match self.site {
            Site::Line(..) => "breakpoint",
            Site::Function(_) => "function breakpoint",
            Site::Instruction(..) => "instruction breakpoint",
            Site::Data(..) => "data breakpoint",
        }
    }

    fn numbers(&self) -> &[u32] {
        self.outcome.as_ref().map_or(&[], |resolved| &resolved.numbers)
    }

    fn resolve(&self, debug: &mut DebugSession) -> Result<Resolved> {
        let (mut rules, line) = self.site.rules(debug)?;
        let (session, symbols) = (&debug.session, debug.session.symbols());
        let is_in_c = line.as_ref().is_some_and(|line| line.file.language == Language::C);
        let Terms { condition, hit_condition, log_message } = self.terms.clone();
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        if let Some(text) = given(condition) {
            let condition = session.expr(&condition_by_value(&text, symbols, is_in_c))?;
            rules.iter_mut().for_each(|rule| rule.condition = Some(condition.clone()));
        }
        let action = match given(log_message).map(|text| message_by_value(&text, symbols, is_in_c))
        {
            Some(text) => Action::Log(Template::parse(&text, symbols, session.variables())?),
            None => Action::Stop,
        };
        let trap = Trap::new(action, given(hit_condition).as_deref().map(str::parse).transpose()?);
        let place = place_of(&rules);
        let numbers = debug.debugger.add_trap(&self.site.name(line.as_ref()), rules, trap);
        Ok(Resolved { numbers, line, place })
    }

    fn resolve_again(&mut self, debug: &mut DebugSession) {
        debug.debugger.remove_trap(self.numbers());
        self.outcome = self.resolve(debug).map_err(|error| format!("{error:#}"));
    }

    fn describe(&self, dialect: Dialect, debug: &DebugSession) -> Value {
        let place = self.outcome.as_ref().ok().and_then(|resolved| resolved.place);
        json!({
            "id": self.id,
            "verified": self.outcome.is_ok(),
            "message": self.outcome.as_ref().err(),
            "line": self.line().map(|line| dialect.their_line(line)),
            "source": self.line().filter(|_| !matches!(self.site, Site::Line(..))).map(|line| dialect::source(&line.file)),
            "instructionReference": place.map(|place| memory::reference(place, debug.machine())),
        })
    }
}
