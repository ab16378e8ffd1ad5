//! `expect reaches`: that the PC keeps getting somewhere, often enough or early enough.

use std::cmp::Reverse;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::action::{Action, action};
use crate::common::{Flow, Focus, Place, Ticks, Verdict};
use crate::debug::activity::{Activity, Progress, Tool, Tracked};
use crate::debug::breakpoints::arrives;
use crate::debug::figures::counted;
use crate::debug::flow::jumps_to_itself;
use crate::debug::watchdog::Guard;
use crate::script::{Args, Failure, Formula, Run};

/// Where the line does not say how often the PC must arrive: half of its frames, within these.
const USUAL_PERIOD_FRAMES: (u64, u64) = (8, 25);
/// The last pass of a waiting loop, which sees the new frame, may be this long.
const WAKING_TICKS: Ticks = 128;

pub(super) fn period(run: &Run, every: &Formula) -> Result<u64> {
    let frames = run.frames(every)?;
    ensure!(frames > 0, "`every 0` can never hold\nhelp: a 50 Hz game keeps `every 1`");
    Ok(frames)
}

pub fn reaches(args: &mut Args) -> Result<Action> {
    let target = args.expression()?;
    let (line, every) = (args.expression_after("before line")?, args.expression_after("every")?);
    ensure!(line.is_some() || every.is_some(), "`before line L` or `every N` is missing");
    let frames = args.duration()?;
    action(move |run| {
        let (place, frames) = (run.place(&target)?, run.frames(&frames)?);
        ensure!(frames > 0, "nothing can be reached in 0 frames");
        let line = line.as_ref().map(|line| scanline(run, line)).transpose()?;
        let usual = (frames / 2).clamp(USUAL_PERIOD_FRAMES.0, USUAL_PERIOD_FRAMES.1);
        let every = every.as_ref().map_or(Ok(usual), |every| period(run, every))?;
        let name = format!("reaching `{}` every {}", target.0, counted(every, "frame"));
        run.guard(name, Guard::Reaches(place, every))?;
        let lines = arrival_lines(run, place, frames);
        run.session.watchdog.guards.remove_last();
        let (lines, name) = (lines?, format!("`{}` (${:04X})", target.0, place.address));
        let late = lines.iter().filter(|&&(at, _)| line.is_some_and(|line| at >= line)).count();
        let line = line.unwrap_or_default();
        match lines.iter().max() {
            None => Err(
                run.ran_out(format!("the PC did not reach {name} in {}", counted(frames, "frame")))
            ),
            Some((latest, Reverse(frame))) if late > 0 => Err(Failure::error(format!(
                "the PC reached {name} too late for line {line} in {late} of the {} in which it got there\n\
                 the latest was on line {latest}, in frame {frame}, counting lines from the frame in \
                 which the program last stopped waiting",
                counted(lines.len() as u64, "frame"),
            ))),
            Some(_) => Ok(()),
        }
    })
}

fn scanline(run: &Run, line: &Formula) -> Result<u64> {
    let (spec, line) = (run.machine().spec(), run.value(line)?);
    let lines = spec.frame_ticks / spec.line_ticks;
    ensure!(
        (1..=lines.into()).contains(&line),
        "line {line} is outside 1 to {lines}, the lines of a frame\n\
         help: for a game that takes several frames a pass, write `every N`"
    );
    Ok(line as u64)
}

/// The line of the first arrival in each frame that has one, with that frame.
fn arrival_lines(run: &mut Run, place: Place, frames: u64) -> Result<Vec<(u64, Reverse<u64>)>> {
    let machine = run.machine();
    let (first_frame, line_ticks) = (machine.beam().frame, Ticks::from(machine.spec().line_ticks));
    let tool =
        Arrivals { place, focus: Focus::on_arrival(place.address), interrupt: 0, began: None };
    let mut watch = Tracked { activity: Activity::of(machine, None), tool };
    let mut frame_starts = vec![machine.frame_start()];
    let mut lines: Vec<(u64, Reverse<u64>)> = Vec::new();
    loop {
        let stop = run.advance(Ticks::MAX, Some(&mut watch))?;
        let (machine, frame) = (run.machine(), run.machine().beam().frame - first_frame);
        if frame == frames {
            return Ok(lines);
        } else if stop.frame_ended {
            frame_starts.push(machine.frame_start());
            watch.follow_frame(machine);
        }
        if let Some(began) = watch.tool.began.take()
            && lines.last().is_none_or(|&(_, Reverse(last))| last != frame)
            && !jumps_to_itself(machine, machine.pc())
        {
            let began = (began + WAKING_TICKS).min(machine.now());
            let index = frame_starts.partition_point(|&start| start <= began).saturating_sub(1);
            lines.push(((machine.now() - frame_starts[index]) / line_ticks, Reverse(frame)));
        }
    }
}

struct Arrivals {
    place: Place,
    focus: Arc<Focus>,
    /// When the last interrupt came.
    interrupt: Ticks,
    /// After an arrival: when the work that led to it began.
    began: Option<Ticks>,
}

impl Tool for Arrivals {
    fn focus(&self) -> Option<Arc<Focus>> {
        Some(self.focus.clone())
    }

    fn stepped(&mut self, progress: Progress, Activity { calls, idle }: &Activity) -> Verdict {
        let Progress { step, registers, .. } = progress;
        if step.flow == Flow::Interrupt {
            self.interrupt = step.start;
        }
        if self.place.admits(step.next) && arrives(step, registers) {
            let is_handler = calls.is_in_handler(calls.path());
            self.began = Some(if is_handler { self.interrupt } else { idle.latest().end });
        }
        Verdict::stop_if(self.began.is_some())
    }
}
