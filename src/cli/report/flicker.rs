//! The flicker report: for each finding, its worst frame as shown and as meant, and the race.

use std::collections::BTreeSet;

use super::race::{Race, author};
use super::{document, escaped, facts, figure, plain_figure};
use crate::common::{Picture, Ticks};
use crate::debug::beam::{Bounds, Chart, Charter, Cluster, Finding, Kind, Mark, Report};
use crate::debug::calls::Calls;
use crate::debug::figures::{counted, grouped};
use crate::machine::Machine;
use crate::script::Start;

/// A replay starts this long before the frame in question, to catch the erasing and learn the calls.
const FRAMES_BEFORE: u64 = 4;
/// It runs on for this long, to where the drawing ends.
const FRAMES_AFTER: u64 = 4;

pub fn page(report: &Report, start: &Start) -> String {
    let mut body = String::new();
    let mut section = |headline: &str, rest: String| {
        body += &format!("<section><h2>{}</h2>\n{rest}</section>\n", escaped(headline));
    };
    if let Some(all_clear) = report.all_clear() {
        let race = if report.told().is_empty() { busy_frame(report) } else { String::new() };
        section(all_clear.lines().next().unwrap_or_default(), race);
    }
    for finding in report.told() {
        let details = report.details(finding);
        let (cause, cure) =
            details.split_at(details.iter().take_while(|it| it.0 != "source").count());
        section(
            &report.headline(finding),
            facts(cause) + &evidence(report, finding) + &facts(cure),
        );
    }
    if let Some((headline, details)) = report.together() {
        section(&headline, facts(&details));
    }
    let (verdict, analysis) = (report.verdict(), report.analysis);
    let badge = verdict.as_deref().map_or(("none", "no verdict"), |verdict| (verdict, verdict));
    let about = format!(
        "{} on the {}",
        counted(analysis.findings.frames(), "frame"),
        analysis.origin.model().title()
    );
    document("flicker", start, badge, &about, &body)
}

/// Some frames run again.
struct Replay {
    start: Machine,
    calls: Calls,
    charts: Vec<Chart>,
    pictures: Vec<Picture>,
}

impl Replay {
    fn new(report: &Report, first: u64, frames: u64) -> Self {
        let start = report.analysis.machine_at(first);
        let mut machine = start.clone();
        let mut charter = Charter::new(&mut machine, Calls::of(&start));
        let run_frame = |_| {
            machine.run(Ticks::MAX, Some(&mut charter));
            (charter.end_frame(&mut machine), machine.picture().clone())
        };
        let (charts, pictures) = (0..frames).map(run_frame).unzip();
        Self { start, calls: charter.calls().clone(), charts, pictures }
    }

    fn race<'a>(&'a self, report: &'a Report, index: usize) -> Race<'a> {
        let Chart { start, end, .. } = self.charts[index];
        let (spec, calls, names) = (self.start.spec(), &self.calls, report.names);
        Race {
            spec,
            model: self.start.model(),
            charts: &self.charts,
            calls,
            names,
            blame: None,
            marks: &[],
            time: start..end,
            zero: start,
            cure: None,
        }
    }

    /// Video memory once the drawing that came too late is finished.
    fn meant(&self, finding: &Finding) -> Picture {
        let pause = Ticks::from(self.start.spec().frame_ticks) / 16;
        let mut finished =
            finding.example.marks.iter().map(|mark| mark.ended).max().unwrap_or_default();
        let eraser = finding
            .blame
            .filter(|blame| blame.erased_by != blame.drawn_by && finding.kind == Kind::Flicker);
        for write in self.charts.iter().flat_map(|chart| &chart.writes) {
            let (time, author) =
                (write.write.time, author(write.writer, finding.blame, &self.calls));
            if time > finished
                && (time - finished > pause
                    || eraser.is_some_and(|blame| blame.erased_by == author))
            {
                break;
            }
            finished = finished.max(time);
        }
        let mut machine = self.start.clone();
        machine.run_until(finished);
        machine.memory_picture()
    }
}

/// For a clean program, the race in the busiest of its first frames.
fn busy_frame(report: &Report) -> String {
    const FRAMES: u64 = 50;
    let replay = Replay::new(report, 0, FRAMES.min(report.analysis.findings.frames()));
    let index = (0..replay.charts.len())
        .max_by_key(|&index| replay.charts[index].writes.len())
        .unwrap_or(0);
    let caption = format!("Frame {index} as the beam drew it.");
    let picture = plain_figure(&replay.pictures[index], replay.start.spec(), &caption);
    format!("<div class=\"pair\">{picture}</div>\n{}", replay.race(report, index).figure())
}

fn evidence(report: &Report, finding: &Finding) -> String {
    let example = &finding.example;
    let frame = example.frame - report.analysis.findings.start();
    let before = frame.min(FRAMES_BEFORE);
    let replay = Replay::new(report, frame - before, before + 1 + FRAMES_AFTER);
    let (spec, shown) = (replay.start.spec(), &replay.pictures[before as usize]);
    let mut race = Race { blame: finding.blame, ..replay.race(report, before as usize) };
    let (rings, frame) = (rings(&example.marks, spec.line_repeat as i16), grouped(frame));
    let pictures = if !finding.kind.is_fault() {
        let ringed =
            if finding.kind == Kind::Blink { "the sprite's place" } else { "the raced part" };
        let caption = format!("Frame {frame} as the beam drew it, with {ringed} ringed.");
        figure(shown, spec, example.paper, &rings, &caption)
    } else {
        let margin = Ticks::from(spec.frame_ticks) / 32;
        let (first, last) = (&replay.charts[0], &replay.charts[replay.charts.len() - 1]);
        for mark in &example.marks {
            if mark.began < race.time.start {
                race.time.start = mark.began.saturating_sub(margin).max(first.start);
            }
            if mark.ended > race.time.end {
                race.time.end = (mark.ended + margin).min(last.end);
            }
        }
        race.marks = if finding.kind == Kind::Flicker { &example.marks } else { &[] };
        let window = report.cure_of(finding).and_then(|cure| cure.tried.as_ref()?.window.clone());
        race.cure = window.map(|window| window.start.into()..window.end.into());
        let marked = format!(
            "<b class=\"wrong\">{}</b>",
            if finding.kind == Kind::Flicker { "wrong pixels" } else { "seams" }
        );
        let caption = format!("Frame {frame} as the beam drew it, with the {marked} marked.");
        figure(shown, spec, example.paper, &(pixels(&example.marks) + &rings), &caption)
            + &figure(
                &replay.meant(finding),
                spec,
                example.paper,
                &rings,
                "As it was meant: video memory once the update is done.",
            )
    };
    format!("<div class=\"pair marks\">{pictures}</div>\n{}", race.figure())
}

fn pixels(marks: &[Mark]) -> String {
    let places: BTreeSet<_> = marks.iter().flat_map(Mark::places).map(|(x, y)| (y, x)).collect();
    let places = Vec::from_iter(places);
    let runs = places.chunk_by(|&(y, x), &next| next == (y, x + 1));
    let runs: String =
        runs.map(|run| format!("M{} {}.5h{}", run[0].1, run[0].0, run.len())).collect();
    format!("<path class=\"pixels\" d=\"{runs}\"/>")
}

/// A box round each group of marks.
fn rings(marks: &[Mark], stretch: i16) -> String {
    let ring = |cluster: &Cluster| {
        let Bounds { left, top, right, bottom } = cluster.bounds;
        let (x, width) = (left - 2 * stretch, right - left + 4 * stretch);
        format!(
            "<rect class=\"ring\" x=\"{x}\" y=\"{}\" width=\"{width}\" height=\"{}\"/>",
            top - 2,
            bottom - top + 4
        )
    };
    Cluster::all_of(marks.iter().copied(), stretch).iter().map(ring).collect()
}
