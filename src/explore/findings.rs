//! What a search has found, each with the shortest lines that show it again.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;

use super::play::{Hold, frames_of};
use super::player::{End, Player};
use super::search::Search;
use super::shrinking::shrink;
use super::survey::{self, Scene, WATCHED_FRAMES};
use crate::common::{KeySet, Picture};
use crate::debug::figures::{counted, grouped};
use crate::debug::watchdog::{Alarm, AlarmKind};
use crate::script::{Session, Start, Transcript, alarm_of, cause_of, is_failure, key_lines};

const MOST_FLICKERS: usize = 4;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Crash,
    Guard,
    Goal,
    Maximum,
    Flicker,
    Slowest,
}

impl Kind {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

pub struct Finding {
    pub kind: Kind,
    pub summary: String,
    pub details: Vec<String>,
    /// They follow the lines that the search started from.
    pub lines: Vec<String>,
    /// How long their play takes.
    pub frames: u64,
    /// As the lines leave it.
    pub picture: Picture,
    pub alarm: Option<Alarm>,
}

impl Finding {
    /// What to run to look into it, once its lines are in `script`.
    pub fn command(&self, script: &Path) -> String {
        let start = Start { file: Some(script.into()), ..Start::default() };
        match (&self.alarm, self.kind) {
            (Some(alarm), _) => {
                start.command_line_with(&["--debug", "--at", &alarm.moment.to_string()])
            }
            (_, Kind::Slowest) => start
                .command_line_with(&["--frames", &WATCHED_FRAMES.to_string()])
                .replacen("beamstep", "beamstep profile", 1),
            _ => start.command_line_with(&["--debug"]),
        }
    }
}

/// Something to show, before its lines have been tried.
struct Lead {
    kind: Kind,
    summary: String,
    holds: Vec<Hold>,
    last_line: Option<String>,
}

pub fn of(search: &Search, player: &Player, session: &Session) -> Result<Vec<Finding>> {
    let (start, aims) = (&*search.start, player.aims);
    let fault = |(alarm, play): &(Alarm, _)| {
        let is_there = |_: &Player, end: Option<&End>| {
            Ok(matches!(end, Some(End::Alarm(other)) if other.is_same_fault(alarm)))
        };
        let (holds, summary) = (shrink(player, start, play, &is_there)?, alarm.summary.clone());
        let kind = if alarm.kind == AlarmKind::Crash { Kind::Crash } else { Kind::Guard };
        Ok(Lead { kind, summary, holds, last_line: None })
    };
    let mut leads: Vec<_> = search.alarms.par_iter().map(fault).collect::<Result<_>>()?;
    if let Some((play, goal)) = search.goal.as_ref().zip(aims.until.as_ref()) {
        let holds = shrink(player, start, play, &|_, end| Ok(matches!(end, Some(End::Goal))))?;
        let summary = format!("`{goal}` comes true after {}", counted(frames_of(&holds), "frame"));
        leads.push(Lead {
            kind: Kind::Goal,
            summary,
            holds,
            last_line: Some(format!("expect {goal}")),
        });
    }
    if let Some(((best, play), score)) = search.known.best.as_ref().zip(aims.maximize.as_ref()) {
        let is_there = |player: &Player, end: Option<&End>| {
            Ok(end.is_none() && player.score()? >= Some(*best))
        };
        let (holds, summary) =
            (shrink(player, start, play, &is_there)?, format!("`{score}` gets to {best}"));
        let last_line = Some(format!("expect ({score}) >= {best}"));
        leads.push(Lead { kind: Kind::Maximum, summary, holds, last_line });
    }
    leads.extend(of_scenes(survey::scenes(player, &search.known.archive.cells, search.frames)?));

    let mut findings: Vec<Finding> = Vec::new();
    let tried: Vec<_> = leads.into_par_iter().map(|lead| try_out(lead, session)).collect();
    for finding in tried.into_iter().filter_map(Result::transpose) {
        let finding = finding?;
        // With the whole record to go by, two faults may turn out to be one.
        let is_same = |known: &&mut Finding| {
            known
                .alarm
                .as_ref()
                .zip(finding.alarm.as_ref())
                .is_some_and(|(a, b)| a.is_same_fault(b))
        };
        match findings.iter_mut().find(is_same) {
            Some(known) if finding.lines.len() < known.lines.len() => *known = finding,
            Some(_) => {}
            None => findings.push(finding),
        }
    }
    findings.sort_by_key(|finding| finding.kind);
    Ok(findings)
}

/// Each different flicker where it shows soonest, the most frequent first, and then the busiest scene.
fn of_scenes(mut scenes: Vec<Scene>) -> Vec<Lead> {
    scenes.sort_by_key(|scene| scene.play.frames());
    let (mut blamed, mut flickers) = (Vec::new(), Vec::new());
    for scene in &scenes {
        if scene.flickers.first().is_some_and(|(blame, _)| !blamed.contains(blame)) {
            blamed.extend(scene.flickers.iter().map(|&(blame, _)| blame));
            flickers.push(scene);
        }
    }
    flickers.sort_by_key(|scene| Reverse(scene.flickers[0].1));
    let flickers = flickers.into_iter().take(MOST_FLICKERS).map(|scene| Lead {
        kind: Kind::Flicker,
        summary: String::new(),
        holds: scene.play.holds(),
        last_line: Some(format!("expect no flicker for {WATCHED_FRAMES}")),
    });
    let paces = scenes.iter().rev().filter_map(|scene| Some((scene.pace?, scene)));
    let slowest = paces.max_by_key(|&((ticks, _), _)| ticks).map(|((ticks, rate), scene)| Lead {
        kind: Kind::Slowest,
        summary: format!(
            "a pass of the main loop takes {} T-states of work, at {rate:.1} a second",
            grouped(ticks)
        ),
        holds: scene.play.holds(),
        last_line: None,
    });
    flickers.chain(slowest).collect()
}

/// Runs a lead's lines as a test would, and gives the finding if they bear it out.
fn try_out(
    Lead { kind, summary, holds, last_line }: Lead,
    session: &Session,
) -> Result<Option<Finding>> {
    let (mut session, mut lines) = (session.clone(), Vec::new());
    let (mut held, keyboard): (KeySet, _) =
        (session.machine().keys(), session.machine().spec().keyboard);
    for &Hold { keys, frames } in &holds {
        lines.extend(key_lines(std::mem::replace(&mut held, keys), keys, keyboard));
        lines.push(format!("wait {frames}"));
    }
    lines.extend(last_line);
    let failure = match session.execute_text(&lines.join("\n"), &mut Transcript::default()) {
        Err(error) if !is_failure(&error) => return Err(error),
        ran => ran.err(),
    };
    let alarm = failure.as_ref().and_then(alarm_of).cloned();
    let told = match (kind, &alarm, &failure) {
        (Kind::Crash | Kind::Guard, Some(alarm), _) => alarm.to_string(),
        (Kind::Flicker, None, Some(failure)) => cause_of(failure).to_string(),
        (Kind::Goal | Kind::Maximum | Kind::Slowest, _, None) => summary,
        _ => return Ok(None),
    };
    let mut told = told.lines().map(String::from);
    Ok(Some(Finding {
        kind,
        summary: told.next().unwrap_or_default(),
        details: told.collect(),
        lines,
        frames: frames_of(&holds),
        picture: session.machine().picture().clone(),
        alarm,
    }))
}
