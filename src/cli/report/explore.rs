//! The explorer's report: its findings, the places that it reached, and its growth over time.

use std::path::PathBuf;

use super::{colour, document, escaped, facts, legend, plain_figure};
use crate::debug::coverage::Report;
use crate::debug::figures::{counted, grouped};
use crate::explore::{Exploration, Growth, Kind, Settings};
use crate::machine::Machine;
use crate::script::Start;

const CHART: (f64, f64) = (1000.0, 160.0);

pub fn page(
    exploration: &Exploration,
    scripts: &[PathBuf],
    settings: &Settings,
    machine: &Machine,
    start: &Start,
) -> String {
    let show = |picture, caption: &str| plain_figure(picture, machine.spec(), caption);
    let mut body = String::new();
    for (finding, script) in exploration.findings.iter().zip(scripts) {
        let about = [("script", script.display().to_string()), ("look", finding.command(script))];
        body += &format!(
            "<section class=\"finding\"><div><h2>{}: {}</h2><pre>{}</pre>{}</div>{}</section>\n",
            finding.kind.name(),
            escaped(&finding.summary),
            escaped(&finding.details.join("\n")),
            facts(&about),
            show(&finding.picture, &format!("After {} of play", counted(finding.frames, "frame"))),
        );
    }
    let sights = exploration.sights.iter().map(|sight| {
        let values = settings.aims.track.iter().zip(&sight.tracked);
        let values: String = values.map(|(expr, value)| format!(", {expr} = {value}")).collect();
        show(&sight.picture, &format!("Frame {}{values}", grouped(sight.frames)))
    });
    body += &format!(
        "<section><h2>Places reached</h2><div class=\"places\">{}</div></section>\n\
         <section><h2>Growth</h2>{}</section>\n",
        sights.collect::<String>(),
        chart(&exploration.growth),
    );
    body.extend(exploration.coverage.as_ref().map(unreached));
    let end = exploration.end();
    let about = format!(
        "{}, {} with seed {}, {}",
        machine.model().title(),
        counted(end.frames, "frame"),
        settings.seed,
        counted(end.states, "state")
    );
    let badge = match exploration.findings.first().map(|finding| finding.kind) {
        Some(Kind::Crash) => ("flicker", "crash"),
        Some(Kind::Guard) => ("flicker", "guard"),
        Some(Kind::Goal) => ("", "goal"),
        _ if settings.aims.until.is_some() => ("tearing", "no goal"),
        _ => ("", "no crash"),
    };
    document("explore", start, badge, &about, &body)
}

fn unreached(coverage: &Report) -> String {
    let [lines, routines, _] = coverage.total();
    let places = coverage.unreached().map(|(name, file, line)| (name, format!("{file}:{line}")));
    let note = match lines.found {
        0 => "No source lines are known, so there is nothing to compare with.".into(),
        _ => format!("It reached lines {lines} and routines {routines}."),
    };
    format!(
        "<section><h2>Never reached</h2><p class=\"note\">{note}</p>{}</section>\n",
        facts(&places.collect::<Vec<_>>())
    )
}

type Measure = fn(&Growth) -> u64;

/// Each line rises to its own final value.
fn chart(growth: &[Growth]) -> String {
    let (width, height) = CHART;
    let series: [(&str, Measure); 2] =
        [("states", |point| point.states), ("instructions run", |point| point.instructions as u64)];
    let (mut lines, mut keys) = (String::new(), String::new());
    let last = |of: Measure| growth.last().map_or(1, of).max(1);
    let frames = last(|point| point.frames);
    for (rank, (name, value)) in series.into_iter().enumerate() {
        let point = |point: &Growth| {
            let x = point.frames as f64 / frames as f64 * width;
            format!(
                " {x:.0},{:.0}",
                height - value(point) as f64 / last(value) as f64 * (height - 4.0)
            )
        };
        let (points, colour): (String, _) = (growth.iter().map(point).collect(), colour(rank));
        lines += &format!(
            "<polyline points=\"0,{height}{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\"/>"
        );
        keys += &legend(&colour, &format!("{} {name}", grouped(last(value))));
    }
    format!(
        "<figure><svg viewBox=\"0 0 {width} {height}\" role=\"img\">{lines}</svg><figcaption>{keys} over {}. \
         While a line still rises, a longer search will find more.</figcaption></figure>",
        counted(frames, "frame")
    )
}
