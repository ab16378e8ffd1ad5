//! The race chart as SVG: time across, scanlines down, the beam as a diagonal and each write a dot.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{bar, colour, legend};
use crate::common::{Model, Place, Ticks};
use crate::debug::beam::{Blame, Chart, Mark, Writer};
use crate::debug::calls::{Calls, Entry, Path};
use crate::debug::figures::{grouped, time_unit};
use crate::debug::symbols::Names;
use crate::machine::Spec;

const WIDTH: f64 = 1088.0;
const LEFT: f64 = 62.0;
/// Above the plot are the calls, this many deep.
const CALL_ROWS: usize = 2;
const ROW_HEIGHT: f64 = 16.0;
const TOP: f64 = CALL_ROWS as f64 * ROW_HEIGHT + 4.0;
const PLOT_HEIGHT: f64 = 260.0;
const AXIS_STEP_TICKS: Ticks = 10_000;
const AXIS_STEP_LINES: usize = 64;
const NAMED_ROUTINES: usize = 10;
const GREY: &str = "#6b768c";

pub struct Race<'a> {
    pub spec: &'a Spec,
    pub model: Model,
    pub charts: &'a [Chart],
    pub calls: &'a Calls,
    pub names: &'a Names,
    pub blame: Option<Blame>,
    pub marks: &'a [Mark],
    pub time: Range<Ticks>,
    /// The start of the frame in question, from which the axis counts.
    pub zero: Ticks,
    /// When in a frame the update may start, to be rid of the flicker.
    pub cure: Option<Range<Ticks>>,
}

/// The routine under whose name a write goes: the one that is blamed, or else the innermost.
pub fn author(writer: Writer, blame: Option<Blame>, calls: &Calls) -> Place {
    let links = || calls.links(writer.path);
    let addresses =
        [writer.pc].into_iter().chain(links().flat_map(|link| [link.routine, link.site]));
    let mut blamed = addresses.filter(|&address| {
        blame.is_some_and(|blame| [blame.erased_by, blame.drawn_by].contains(&address))
    });
    blamed.next().unwrap_or(calls.link(writer.path).routine)
}

impl Race<'_> {
    fn x(&self, time: Ticks) -> f64 {
        let time = time.clamp(self.time.start, self.time.end) - self.time.start;
        LEFT + (WIDTH - LEFT) * time as f64 / (self.time.end - self.time.start) as f64
    }

    /// Where the scanline lies that the beam is on, this long after a frame starts.
    fn y(&self, since_frame: Ticks) -> f64 {
        TOP + PLOT_HEIGHT * (since_frame as f64 / f64::from(self.spec.frame_ticks)).min(1.0)
    }

    pub fn figure(&self) -> String {
        let (dots, authors) = self.dots();
        let mut keys = legend("#fff", "the beam");
        for (rank, &author) in authors.iter().enumerate() {
            keys += &legend(&colour(rank), &self.names.short(author));
        }
        if !self.marks.is_empty() {
            keys += &legend("var(--wrong)", "wrong when the beam came");
        }
        format!(
            "<figure><svg viewBox=\"0 0 {WIDTH} {}\" role=\"img\">{}{}{}{}{}{dots}</svg>\
             <figcaption>{keys}<br>The race: {} across, scanlines down, a dot for each write to the screen. \
             A write to the right of the beam shows only in the next frame.</figcaption></figure>\n",
            TOP + PLOT_HEIGHT + 18.0,
            self.axes(),
            self.calls_above(&authors),
            self.cure_band(),
            self.gaps(),
            self.beams(),
            time_unit(self.model).0,
        )
    }

    fn axes(&self) -> String {
        let (bottom, width) = (TOP + PLOT_HEIGHT, WIDTH - LEFT);
        let band = |top: f64, bottom: f64, fill: &str| {
            format!(
                "<rect x=\"{LEFT}\" y=\"{top:.1}\" width=\"{width}\" height=\"{:.1}\" fill=\"{fill}\"/>",
                bottom - top
            )
        };
        let mut markup = band(TOP, bottom, "#0d1016");
        if let Some(chart) = self.charts.iter().find(|chart| chart.start == self.zero)
            && let (Some(first), Some(last)) = (chart.fetches.first(), chart.fetches.last())
        {
            let [top, bottom] =
                [first, last].map(|fetch| self.y(fetch.time.saturating_sub(chart.start)));
            markup += &band(top, bottom, "#232a38");
            markup += &format!(
                "<text class=\"end\" x=\"{}\" y=\"{:.1}\">paper</text>",
                WIDTH - 6.0,
                top + 13.0
            );
        }
        for line in (0..self.spec.frame_ticks / self.spec.line_ticks).step_by(AXIS_STEP_LINES) {
            let (y, word) = (
                self.y((line * self.spec.line_ticks).into()) + 6.0,
                if line == 0 { "line " } else { "" },
            );
            markup += &format!(
                "<text class=\"end\" x=\"{}\" y=\"{y:.1}\">{word}{line}</text>",
                LEFT - 6.0
            );
        }
        let step =
            AXIS_STEP_TICKS * (self.time.end - self.time.start).div_ceil(AXIS_STEP_TICKS * 12);
        let (_, unit_ticks) = time_unit(self.model);
        let first = self.time.start + (self.zero - self.time.start) % step;
        for time in (first..self.time.end - step / 4).step_by(step as usize) {
            let (x, sign) = (self.x(time), if time < self.zero { "-" } else { "" });
            markup += &format!(
                "<path d=\"M{x:.1} {bottom}v4\" stroke=\"{GREY}\"/><text class=\"middle\" x=\"{x:.1}\" y=\"{}\">{sign}{}</text>",
                bottom + 15.0,
                grouped(time.abs_diff(self.zero) / unit_ticks)
            );
        }
        markup
    }

    /// The diagonals, the interrupts, and the port writes along the bottom.
    fn beams(&self) -> String {
        let (mut beams, mut interrupts, mut ports) =
            (String::new(), String::new(), BTreeSet::new());
        for chart in self.charts {
            let (from, to) = (chart.start.max(self.time.start), chart.end.min(self.time.end));
            if from < to {
                let [(x1, y1), (x2, y2)] =
                    [from, to].map(|time| (self.x(time), self.y(time - chart.start)));
                beams += &format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}");
            }
            for &time in chart.interrupts.iter().filter(|time| self.time.contains(time)) {
                interrupts += &format!("M{:.1} {TOP}v{PLOT_HEIGHT}", self.x(time));
            }
            let shown = chart.ports.iter().filter(|port| self.time.contains(&port.time));
            ports.extend(shown.map(|port| self.x(port.time) as u32));
        }
        let ports: String =
            ports.iter().map(|x| format!("M{x} {}v-6", TOP + PLOT_HEIGHT)).collect();
        format!(
            "<path d=\"{interrupts}\" stroke=\"{GREY}\" stroke-dasharray=\"3 4\"><title>interrupt</title></path>\
             <path d=\"{ports}\" stroke=\"{GREY}\"><title>port writes</title></path>\
             <path d=\"{beams}\" stroke=\"#fff\" stroke-width=\"1.5\"/>"
        )
    }

    /// A line for each wrong byte, for as long as it was wrong.
    fn gaps(&self) -> String {
        let frame_ticks = Ticks::from(self.spec.frame_ticks);
        let gaps = self.marks.iter().map(|mark| {
            let y = self.y((mark.fetched + frame_ticks - self.zero) % frame_ticks);
            [self.x(mark.began), y, self.x(mark.ended)].map(|place| place.round() as u32)
        });
        let gaps: String = gaps
            .collect::<BTreeSet<_>>()
            .iter()
            .map(|[from, y, to]| format!("M{from} {y}H{to}"))
            .collect();
        format!("<path d=\"{gaps}\" stroke=\"var(--wrong)\" opacity=\".6\" stroke-width=\"1.2\"/>")
    }

    fn cure_band(&self) -> String {
        let Some(cure) = &self.cure else { return String::new() };
        let (from, to) = (self.x(self.zero + cure.start), self.x(self.zero + cure.end));
        let (x, class) = if from > WIDTH - 200.0 { (to - 4.0, "end") } else { (from + 4.0, "") };
        format!(
            "<rect x=\"{from:.1}\" y=\"{TOP}\" width=\"{:.1}\" height=\"{PLOT_HEIGHT}\" fill=\"var(--good)\" opacity=\".13\"/>\
             <text class=\"{class}\" x=\"{x:.1}\" y=\"{}\" style=\"fill:var(--good)\">cure: start the update here</text>",
            to - from,
            TOP + 14.0
        )
    }

    /// The dots, and the routines that have colours, in the order of those.
    fn dots(&self) -> (String, Vec<Place>) {
        let blamed = self.blame.into_iter().flat_map(|blame| [blame.erased_by, blame.drawn_by]);
        let mut authors: Vec<Place> = blamed.collect();
        authors.dedup();
        let mut dots = vec![BTreeSet::new(); NAMED_ROUTINES + 1];
        for chart in self.charts {
            for write in chart.writes.iter().filter(|write| self.time.contains(&write.write.time)) {
                let author = author(write.writer, self.blame, self.calls);
                if !authors.contains(&author) && authors.len() < NAMED_ROUTINES {
                    authors.push(author);
                }
                let rank =
                    authors.iter().position(|&known| known == author).unwrap_or(NAMED_ROUTINES);
                let place =
                    [self.x(write.write.time), self.y(write.fetched.saturating_sub(chart.start))];
                dots[rank].insert(place.map(|place| place.round() as u32));
            }
        }
        let paths =
            dots.iter().enumerate().filter(|(_, dots)| !dots.is_empty()).map(|(rank, dots)| {
                let dots: String = dots.iter().map(|[x, y]| format!("M{x} {y}h0")).collect();
                let stroke = if rank < NAMED_ROUTINES { colour(rank) } else { GREY.into() };
                format!("<path class=\"dots\" stroke=\"{stroke}\" d=\"{dots}\"/>")
            });
        (paths.collect(), authors)
    }

    /// The routine that makes all the writes to the screen during `time`, if one does.
    fn only_author(&self, time: Range<Ticks>) -> Option<Place> {
        let writes = self.charts.iter().flat_map(|chart| {
            let before =
                |time: Ticks| chart.writes.partition_point(|write| write.write.time < time);
            &chart.writes[before(time.start)..before(time.end)]
        });
        let mut authors = writes.map(|write| author(write.writer, self.blame, self.calls));
        authors.next().filter(|&first| authors.all(|other| other == first))
    }

    /// What is running: the outermost calls that do not last the whole time, and theirs.
    fn calls_above(&self, authors: &[Place]) -> String {
        let chain = |path: Path| {
            let mut chain: Vec<_> = self.calls.outward(path).collect();
            chain.reverse();
            chain
        };
        let bands = self.charts.iter().flat_map(|chart| &chart.bands);
        let bands = bands.filter(|band| band.start < self.time.end && self.time.start < band.end);
        let bands: Vec<_> = bands.map(|band| (band, chain(band.path))).collect();
        let is_root = |path: Path| self.calls.link(path).entry == Entry::Root;
        let main: Vec<_> =
            bands.iter().filter(|(_, chain)| is_root(chain[0])).map(|(_, chain)| chain).collect();
        let is_shared = |&depth: &usize| {
            main.iter().all(|chain| chain.len() > depth && chain[depth] == main[0][depth])
        };
        let shared = (0..main.first().map_or(0, |chain| chain.len())).take_while(is_shared).count();
        let mut markup =
            format!("<text class=\"end\" x=\"{}\" y=\"11\">running</text>", LEFT - 6.0);
        for row in 0..CALL_ROWS {
            let running = bands.iter().map(|(band, chain)| {
                let depth = row + if is_root(chain[0]) { shared } else { 0 };
                (band, chain.get(depth).filter(|_| !band.is_idle))
            });
            for run in running.collect::<Vec<_>>().chunk_by(|one, other| one.1 == other.1) {
                let (from, to) = (self.x(run[0].0.start), self.x(run[run.len() - 1].0.end));
                let Some(&path) = run[0].1.filter(|_| to - from > 0.5) else { continue };
                let rank = self
                    .only_author(run[0].0.start..run[run.len() - 1].0.end)
                    .and_then(|only| authors.iter().position(|&author| author == only));
                let name = self.calls.routine_name(path, self.names);
                let place =
                    [from, row as f64 * ROW_HEIGHT, (to - from - 0.7).max(0.5), ROW_HEIGHT - 1.0];
                markup += &bar(place, &rank.map_or("#8792a8".into(), colour), &name, &name);
            }
        }
        markup
    }
}
