//! Includes, variables and loops.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::action::{Action, action};
use crate::common::Register;
use crate::debug::expr::Variables;
use crate::debug::symbols::Symbols;
use crate::script::Args;
use crate::script::args::Use;
use crate::script::loops::{Form, Loop};

/// For a line that shapes the script as it is read, and leaves nothing to run.
fn shaping(args: &mut Args, shape: Use) -> Result<Action> {
    args.uses.push(shape);
    action(|_| Ok(()))
}

pub fn include(args: &mut Args) -> Result<Action> {
    let path = args.path()?;
    shaping(args, Use::Includes(path))
}

fn new_name(args: &mut Args) -> Result<Arc<str>> {
    let name = args.word("a name", "=")?;
    ensure!(
        name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|character| character.is_alphanumeric() || character == '_'),
        "`{name}` cannot be a variable's name\nhelp: use letters, digits and `_`, with no digit first"
    );
    ensure!(
        Register::from_name(name).is_none(),
        "`{name}` is a register\nhelp: choose another name, such as `n`; `set` changes a register"
    );
    ensure!(
        !name.eq_ignore_ascii_case("elapsed"),
        "`{name}` is the time of the last `call`\nhelp: choose another name"
    );
    Ok(name.into())
}

/// A new variable may not hide one of the program's symbols.
pub fn ensure_free(name: &str, symbols: &Symbols, variables: &Variables) -> Result<()> {
    ensure!(
        variables.get(name).is_some() || !symbols.has(name),
        "`{name}` is one of the program's symbols\nhelp: choose another name; `poke` changes memory"
    );
    Ok(())
}

pub fn define(args: &mut Args) -> Result<Action> {
    let name = new_name(args)?;
    args.require_mark('=')?;
    let formula = args.expression()?;
    args.uses.push(Use::Defines(name.clone(), formula.clone()));
    action(move |run| {
        ensure_free(&name, run.symbols(), &run.session.variables)?;
        let value = run.expr(&formula)?.banked_value(run.machine())?;
        run.session.variables.set(&name, Some(value));
        Ok(())
    })
}

pub fn repeat(args: &mut Args) -> Result<Action> {
    let name = new_name(args)?;
    args.require("in")?;
    let mut formulas = vec![args.expression()?];
    let form = match args.rest() {
        rest if rest.starts_with("..=") => Form::InclusiveRange,
        rest if rest.starts_with("..") => Form::Range,
        _ => Form::List,
    };
    if form != Form::List {
        "..".chars().try_for_each(|dot| args.require_mark(dot))?;
        args.mark('=');
        ensure!(!args.rest().starts_with('.'), "a range has two dots");
        formulas.push(args.expression()?);
    }
    while form == Form::List && args.mark(',') {
        formulas.push(args.expression()?);
    }
    shaping(args, Use::Repeats(Loop { name, form, formulas }))
}

pub fn end(args: &mut Args) -> Result<Action> {
    shaping(args, Use::EndsLoop)
}
