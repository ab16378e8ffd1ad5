//! Expectations of memory, the picture and the sound.

use anyhow::{Result, ensure};

use super::action::{Action, action};
use super::waiting;
use crate::machine::Area;
use crate::script::args::Use;
use crate::script::{Args, Failure, Formula, Run, pictures, quoted};

/// How sharply the wave must bend to count as sound. The quietest AY tone does, and the settling
/// of the mixer's DC filter after a note does not.
const AUDIBLE_BEND: i32 = 6;

fn verdict(holds: bool, failure: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(Failure::error(failure())) }
}

/// Until a frame has ended, the picture is blank whatever the program has drawn.
fn ensure_picture(run: &Run) -> Result<()> {
    verdict(run.machine().beam().frame > 0, || {
        "there is no picture yet, since no frame has ended\nhelp: `wait 1` first".into()
    })
}

pub fn expression(args: &mut Args) -> Result<Action> {
    let condition = args.expression()?;
    action(move |run| {
        let (condition, machine) = (run.expr(&condition)?, run.machine());
        verdict(condition.holds(machine)?, || {
            format!("`{condition}` does not hold\n{}", condition.explain(machine).join("\n"))
        })
    })
}

pub fn text(args: &mut Args) -> Result<Action> {
    let text = waiting::sought_text(args)?;
    action(move |run| {
        ensure_picture(run)?;
        verdict(run.session.shows_text(&text), || {
            format!(
                "the text {} is not on the picture{}",
                quoted(&text),
                waiting::unreadable_help(run, &text)
            )
        })
    })
}

pub fn no_text(args: &mut Args) -> Result<Action> {
    let text = waiting::sought_text(args)?;
    action(move |run| {
        ensure_picture(run)?;
        verdict(!run.session.shows_text(&text), || {
            format!("the text {} is on the picture", quoted(&text))
        })?;
        let unknown = |doubt| format!("cannot tell whether {} is there: {doubt}", quoted(&text));
        run.session.doubt_about(&text).map_or(Ok(()), |doubt| Err(Failure::error(unknown(doubt))))
    })
}

pub fn screen(args: &mut Args) -> Result<Action> {
    let path = args.path()?;
    pictures::ensure_png(&path)?;
    args.uses.push(Use::ComparesWith(path.clone()));
    let mut region = Vec::new();
    if args.keyword("region") {
        region.push(args.expression()?);
        for _ in 0..3 {
            args.require_mark(',')?;
            region.push(args.expression()?);
        }
    }
    let origin = args.origin.clone();
    action(move |run| {
        let (picture, region) = (run.machine().picture(), area(run, &region)?);
        ensure_picture(run)?;
        let own = pictures::path_on(&path, run.machine().model(), run.session.options());
        let keeps_apart = run.session.updates.as_ref().is_some_and(|updates| updates.keeps_apart);
        let differs = || path.exists() && pictures::compare(picture, &path, region).is_err();
        let path = if own.exists() || keeps_apart && differs() { &own } else { &path };
        match &run.session.updates {
            None => pictures::compare(picture, path, region).or_else(|mismatch| {
                if !pictures::is_from_format_1(run.machine(), path, region) {
                    return Err(mismatch);
                }
                run.host.note(&format!(
                    "{} matches, but was stored before mode 2 was drawn a pixel early; \
                     `beamstep test --update` stores it anew",
                    path.display()
                ));
                Ok(())
            }),
            Some(updates) => {
                if updates.update(picture, path, region, &origin)? {
                    run.host.note(&format!("wrote {}", path.display()));
                }
                Ok(())
            }
        }
    })
}

/// The region in the PNG's pixels, or all of it.
fn area(run: &Run, region: &[Formula]) -> Result<Area> {
    let picture = run.machine().picture();
    let (full_width, full_height) = (picture.width, picture.shown_height());
    let pixels = |formula| Ok(run.count(formula, u16::MAX.into(), "pixels")? as usize);
    let [x, y, width, height] = region.iter().map(pixels).collect::<Result<Vec<_>>>()?[..] else {
        return Ok(Area { x: 0, y: 0, width: full_width, height: full_height });
    };
    ensure!(width > 0 && height > 0, "the region is empty");
    ensure!(
        x + width <= full_width && y + height <= full_height,
        "the region reaches outside the picture, which is {full_width} x {full_height}"
    );
    Ok(Area { x, y, width, height })
}

pub fn sound(args: &mut Args) -> Result<Action> {
    let frames = args.duration()?;
    action(move |run| {
        let frames = run.frames(&frames)?;
        verdict(listen(run, frames)?.is_some(), || format!("there was no sound in {frames} frames"))
    })
}

pub fn silence(args: &mut Args) -> Result<Action> {
    let frames = args.duration()?;
    action(move |run| {
        let frames = run.frames(&frames)?;
        match listen(run, frames)? {
            None => Ok(()),
            Some(frame) => {
                Err(Failure::error(format!("there was sound, first in frame {frame} of {frames}")))
            }
        }
    })
}

/// Runs the frames, and gives the first with sound, counting from 1.
fn listen(run: &mut Run, frames: u64) -> Result<Option<u64>> {
    ensure!(frames > 0, "nothing can be heard in 0 frames");
    let was_on = run.machine().mixer().is_on();
    run.machine_mut().mixer_mut().start_listening();
    let mut first = None;
    let ran = (1..=frames).try_for_each(|frame| {
        run.pass_frames(1)?;
        if first.is_none() && run.machine().mixer().samples().array_windows().any(bends) {
            first = Some(frame);
        }
        Ok(())
    });
    run.machine_mut().mixer_mut().set_on(was_on);
    ran.map(|()| first)
}

fn bends(samples: &[[i16; 2]; 3]) -> bool {
    (0..2).any(|side| {
        let [before, now, after] = samples.map(|sample| i32::from(sample[side]));
        (before - 2 * now + after).abs() >= AUDIBLE_BEND
    })
}
