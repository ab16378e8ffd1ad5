//! The keyboard and the joysticks.

use anyhow::{Context, Result};

use super::action::{Action, action};
use crate::common::{KeySet, Keyboard};
use crate::debug::hint::did_you_mean;
use crate::machine::Operator;
use crate::script::args::Use;
use crate::script::{Args, Run};

const HOLD_FRAMES: u32 = 4;
const FRAMES_AFTER_RELEASE: u64 = 4;

/// The keys of a chord such as `caps+1`.
pub fn chord(keyboard: &Keyboard, names: &str) -> Result<KeySet> {
    let key = |name: &str| {
        keyboard.key(name).with_context(|| {
            let known = || keyboard.keys().map(|(known, _)| known).filter(|known| known.len() > 1);
            let all =
                || format!("there are letters, digits, {}", known().collect::<Vec<_>>().join(", "));
            format!(
                "this machine has no key `{name}`\nhelp: {}",
                did_you_mean(name, known()).unwrap_or_else(all)
            )
        })
    };
    names.split('+').map(key).collect()
}

pub fn ensure_typeable(keyboard: &Keyboard, text: &str) -> Result<()> {
    text.chars().try_for_each(|character| {
        let strokes = (keyboard.strokes)(character).map(drop);
        strokes.with_context(|| format!("this machine has no key for {character:?}"))
    })
}

fn chord_names(args: &mut Args) -> Result<String> {
    let mut names = args.word("a key's name", "+")?.to_owned();
    while args.mark('+') {
        names = format!("{names}+{}", args.word("a key's name", "+")?);
    }
    args.uses.push(Use::Presses(names.clone()));
    Ok(names)
}

fn change(run: &mut Run, names: &str, down: bool) -> Result<()> {
    let (keys, held) = (chord(run.machine().spec().keyboard, names)?, run.machine().keys());
    run.machine_mut().set_keys(if down { held | keys } else { held.without(keys) });
    Ok(())
}

pub fn press(args: &mut Args) -> Result<Action> {
    let names = chord_names(args)?;
    let frames = args.expression_after("for")?.unwrap_or(HOLD_FRAMES.into());
    action(move |run| {
        let frames = run.frames(&frames)?;
        change(run, &names, true)?;
        let held = run.pass_frames(frames);
        change(run, &names, false)?;
        held?;
        run.pass_frames(FRAMES_AFTER_RELEASE)
    })
}

pub fn hold(args: &mut Args) -> Result<Action> {
    let names = chord_names(args)?;
    action(move |run| change(run, &names, true))
}

pub fn release(args: &mut Args) -> Result<Action> {
    let names = chord_names(args)?;
    action(move |run| change(run, &names, false))
}

pub fn type_text(args: &mut Args) -> Result<Action> {
    let text = args.string()?;
    args.uses.push(Use::Types(text.clone()));
    action(move |run| run.attend(Operator::typing(run.machine(), &text)?))
}
