//! Letting time pass.

use anyhow::{Result, ensure};

use super::action::{Action, action};
use crate::common::{Observer, Place, Ticks};
use crate::debug::breakpoints::Arrival;
use crate::script::reading::TextWatch;
use crate::script::{Args, Formula, MOST_FRAMES, Run, quoted};

/// A minute.
const DEFAULT_LIMIT_FRAMES: u32 = 3000;

/// `within N`, or the default.
pub(super) fn limit(args: &mut Args) -> Result<Formula> {
    Ok(args.expression_after("within")?.unwrap_or(DEFAULT_LIMIT_FRAMES.into()))
}

pub fn wait(args: &mut Args) -> Result<Action> {
    let count = args.expression()?;
    if !args.keyword("t") {
        return action(move |run| run.pass_frames(run.frames(&count)?));
    }
    action(move |run| {
        let most = MOST_FRAMES * Ticks::from(run.machine().spec().frame_ticks);
        let until = run.machine().now() + run.count(&count, most, "T-states")?;
        while run.machine().now() < until {
            run.advance(until, None)?;
        }
        Ok(())
    })
}

/// Tries `holds` at once and after each frame, and gives false if the frames run out.
fn poll(run: &mut Run, frames: u64, mut holds: impl FnMut(&Run) -> Result<bool>) -> Result<bool> {
    for _ in 0..frames {
        if holds(run)? {
            return Ok(true);
        }
        run.pass_frames(1)?;
    }
    holds(run)
}

pub(super) fn sought_text(args: &mut Args) -> Result<String> {
    let text = args.string()?;
    ensure!(!text.trim().is_empty(), "there is no text to look for");
    Ok(text)
}

/// Further lines of a message, if `text` may only be beyond reading.
pub(super) fn unreadable_help(run: &Run, text: &str) -> String {
    run.session.doubt_about(text).map(|doubt| format!("\n{doubt}")).unwrap_or_default()
}

pub fn text(args: &mut Args) -> Result<Action> {
    let (text, limit) = (sought_text(args)?, limit(args)?);
    action(move |run| {
        let frames = run.frames(&limit)?;
        let mut watch = TextWatch::new(run.session, &text);
        if poll(run, frames, |run| Ok(watch.sees(run.session)))? || run.session.shows_text(&text) {
            return Ok(());
        }
        let help = unreadable_help(run, &text);
        Err(run.ran_out(format!(
            "the text {} did not appear within {frames} frames{help}",
            quoted(&text)
        )))
    })
}

pub fn until(args: &mut Args) -> Result<Action> {
    let (condition, limit) = (args.expression()?, limit(args)?);
    action(move |run| {
        let (condition, frames) = (run.expr(&condition)?, run.frames(&limit)?);
        if poll(run, frames, |run| condition.holds(run.machine()))? {
            return Ok(());
        }
        let sides = condition.explain(run.machine()).join("\n");
        Err(run.ran_out(format!("`{condition}` did not come true within {frames} frames\n{sides}")))
    })
}

pub fn pc(args: &mut Args) -> Result<Action> {
    let (target, limit) = (args.expression()?, limit(args)?);
    action(move |run| {
        let (place, frames) = (run.place(&target)?, run.frames(&limit)?);
        let mut arrival = Arrival::anew(place, run.machine().registers());
        if watch(run, frames, &mut arrival)? {
            return Ok(());
        }
        let Place { address, bank } = place;
        let there = run.machine().place_at(address);
        let paging = match place.admits(there) {
            true => String::new(),
            false => format!("\nit is in {bank}, and {} is paged in there", there.bank),
        };
        Err(run.ran_out(format!(
            "the PC did not reach `{}` (${address:04X}) within {frames} frames{paging}",
            target.0
        )))
    })
}

/// Runs until the observer stops, and gives false if the frames run out.
pub(super) fn watch(run: &mut Run, mut frames: u64, observer: &mut dyn Observer) -> Result<bool> {
    while frames > 0 {
        let stop = run.advance(Ticks::MAX, Some(observer))?;
        if stop.observed {
            return Ok(true);
        }
        frames -= u64::from(stop.frame_ended);
    }
    Ok(false)
}
