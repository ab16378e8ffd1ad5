//! Guards, which hold from their line to the script's end or the next `load`.

use anyhow::Result;

use super::action::{Action, action};
use crate::debug::breakpoints::{Rule, Syntax};
use crate::debug::watchdog::Guard;
use crate::script::args::Use;
use crate::script::{Args, Formula};

pub fn allow_crash(_: &mut Args) -> Result<Action> {
    action(|run| {
        run.session.watchdog.allows_crash = true;
        Ok(())
    })
}

pub fn never(args: &mut Args) -> Result<Action> {
    let text = args.take_rest().to_owned();
    let formulas =
        Syntax::parse(&text)?.expressions().map(|it| Formula(it.into())).collect::<Vec<_>>();
    args.uses.extend(formulas.into_iter().map(Use::Evaluates));
    action(move |run| {
        let expr = |text: &str| run.session.expr(text);
        let rule = Rule::parse_with(&text, run.machine(), run.symbols(), &expr)?;
        run.guard(format!("`never {text}`"), Guard::Never(rule))
    })
}

pub fn always(args: &mut Args) -> Result<Action> {
    let condition = args.expression()?;
    action(move |run| {
        let condition = run.expr(&condition)?;
        run.guard(format!("`always {condition}`"), Guard::Always(condition))
    })
}

pub fn always_reaches(args: &mut Args) -> Result<Action> {
    let target = args.expression()?;
    args.require("every")?;
    let every = args.expression()?;
    action(move |run| {
        let (place, every) = (run.place(&target)?, super::reaching::period(run, &every)?);
        let name = format!("`always reaches {} every {every}`", target.0);
        run.guard(name, Guard::Reaches(place, every))
    })
}
