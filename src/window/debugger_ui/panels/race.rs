//! The race chart. Time runs across; under each routine's lane, scanlines run down, the beam is the
//! diagonal, and each write to the screen is a dot at the line that it changes.

use super::scene::Scene;
use super::style::{NOTE, colour_of_kind};
use crate::common::Ticks;
use crate::debug::beam::{Chart, Kind, ROUTINE_COLOURS};
use crate::debug::debugger::{FrameTrace, Lane, OVERSHOOT_TICKS, Occupant, Target};
use crate::debug::figures::grouped;
use crate::debug::timeline::Stride;
use crate::window::debugger_ui::pen::{PADDING, Pen};
use crate::window::debugger_ui::ui_action::Scroll;
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Colour, Font, Point, Rect, colour_of, mix, theme};

const LANE_HEIGHT: i32 = 13;
const NAME_COLUMNS: i32 = 19;
const AXIS_HEIGHT: i32 = 13;
const AXIS_STEP_LINES: usize = 50;
const PORT_TICK_HEIGHT: i32 = 6;
/// How near to a dot the mouse must be to mean it.
const REACH: i32 = 3;
const PORT: Colour = 0xB8_C0_D0;

#[derive(Clone, Copy)]
struct Plot<'a> {
    area: Rect,
    chart: &'a Chart,
}

impl Plot<'_> {
    fn ticks(self) -> Ticks {
        self.chart.end.saturating_sub(self.chart.start).max(1)
    }

    fn share(self, time: Ticks, length: i32) -> i32 {
        (time.saturating_sub(self.chart.start).min(self.ticks() - 1) * length as u64 / self.ticks())
            as i32
    }

    fn x(self, time: Ticks) -> i32 {
        self.area.x + self.share(time, self.area.width)
    }

    /// The row of the scanline that the beam is on at `time`.
    fn y(self, time: Ticks) -> i32 {
        self.area.y + self.share(time, self.area.height)
    }

    /// The frame's very start would put the one before it in view.
    fn target(self, time: Ticks) -> Target {
        Target::Time(time.max(self.chart.start + Ticks::from(OVERSHOOT_TICKS)))
    }

    fn time_at(self, x: i32) -> Ticks {
        self.chart.start + (x - self.area.x) as u64 * self.ticks() / self.area.width.max(1) as u64
    }
}

pub fn draw(pen: &mut Pen, mut area: Rect, scene: Scene, view: &mut View) {
    let Some(trace) = scene.debugger.trace() else { return };
    let blame = scene.glitches().first().and_then(|worst| worst.blame);
    let most = (area.height * 2 / 5 / LANE_HEIGHT).clamp(3, ROUTINE_COLOURS.len() as i32);
    let lanes = trace.lanes(blame, most as usize);
    let colours = view.colours_of(&lanes);

    let mut names = area.cut_left((NAME_COLUMNS * NOTE.width()).max(area.width / 5) + PADDING);
    let axis = area.cut_bottom(AXIS_HEIGHT);
    let both = area;
    let mut tracks = area.cut_top(most * LANE_HEIGHT + 4);
    let plot = Plot { area, chart: &trace.chart };
    pen.on_scroll(both, Scroll::Steps(Stride::Scanline));
    if let Some(pointer) = pen.pointer_in(both) {
        let time = plot.time_at(pointer.x);
        let hint = format!("Line {}. Click or drag to put the beam there", trace.line_at(time));
        pen.hover.drags = pen.on_click(both, plot.target(time), &hint);
    }
    draw_ground(pen, plot, axis, scene);
    draw_faults(pen, plot, scene);
    for (lane, &colour) in lanes.iter().zip(&colours) {
        let row = (names.cut_top(LANE_HEIGHT), tracks.cut_top(LANE_HEIGHT));
        draw_lane(pen, row, plot, (trace, lane, colour), scene);
        draw_writes(pen, plot, (trace, lane, colour), scene);
    }
    draw_ports(pen, plot, trace, scene);
    draw_key(pen, Rect { y: area.y, height: area.height, ..names }, scene);

    let now = plot.x(scene.program.machine.now());
    pen.fill(Rect::new(now, both.y, 1, both.height), theme::ACCENT);
    let beam = Rect::new(now, plot.y(scene.program.machine.now()), 1, 1);
    pen.fill_rounded(beam.inset(-3, -3), theme::ACCENT);
}

/// The paper's band, the scales, the interrupts and the beam.
fn draw_ground(pen: &mut Pen, plot: Plot, axis: Rect, scene: Scene) {
    let Plot { area, chart } = plot;
    pen.fill(area, theme::BACKGROUND);
    if let (Some(first), Some(last)) = (chart.fetches.first(), chart.fetches.last()) {
        let (top, bottom) = (plot.y(first.time), plot.y(last.time) + 1);
        pen.fill(Rect::new(area.x, top, area.width, bottom - top), theme::RAISED);
    }
    let line_ticks = Ticks::from(scene.program.machine.spec().line_ticks);
    for line in (0..plot.ticks() / line_ticks).step_by(AXIS_STEP_LINES) {
        let (time, number) = (chart.start + line * line_ticks, line.to_string());
        let (x, y) = (plot.x(time), plot.y(time));
        let words = if line == 0 { "line 0" } else { &number };
        let left = (x - Font::SMALL.measure(words) / 2).max(axis.x);
        pen.fill(Rect::new(x, axis.y, 1, 2), theme::FAINT_TEXT);
        pen.text(Point::new(left, axis.y + 3), words, Font::SMALL, theme::DIM_TEXT);
        pen.fill(Rect::new(area.x - 2, y, 2, 1), theme::FAINT_TEXT);
        let at = Point::new(area.x - 4 - Font::SMALL.measure(&number), (y - 4).max(area.y));
        pen.text(at, &number, Font::SMALL, theme::DIM_TEXT);
    }
    for &time in &chart.interrupts {
        for y in (area.y..area.bottom() - 2).step_by(6) {
            pen.fill(Rect::new(plot.x(time), y, 1, 3), theme::WARNING);
        }
    }
    for x in area.x..area.right() {
        pen.plot(Point::new(x, plot.y(plot.time_at(x))), theme::TEXT);
    }
}

/// A line for each byte that the beam found wrong, for as long as it was wrong.
fn draw_faults(pen: &mut Pen, plot: Plot, scene: Scene) {
    for glitch in scene.glitches().iter().filter(|glitch| glitch.kind() == Kind::Flicker) {
        let colour = mix(theme::RAISED, colour_of_kind(glitch.kind()), 150);
        for mark in &glitch.marks {
            let (from, to) = (plot.x(mark.began), plot.x(mark.ended));
            pen.fill(Rect::new(from, plot.y(mark.fetched), to - from + 1, 1), colour);
        }
    }
}

type Entrant<'a> = (&'a FrameTrace, &'a Lane<'a>, Colour);

fn draw_lane(
    pen: &mut Pen,
    (label, track): (Rect, Rect),
    plot: Plot,
    (trace, lane, colour): Entrant,
    scene: Scene,
) {
    let name = match lane.occupant {
        Occupant::Routine(place) => scene.program.names().short(place),
        Occupant::Others => "other routines".into(),
        Occupant::Waiting => "waiting".into(),
    };
    let (start, end) =
        (lane.spans.iter().map(|span| span.start), lane.spans.iter().map(|span| span.end));
    let (start, end) = (start.min().unwrap_or(plot.chart.start), end.max().unwrap_or_default());
    let hint = format!(
        "{name}: lines {} to {}, {} T-states, {} writes to the screen. Click to go to its start",
        trace.line_at(start),
        trace.line_at(end.saturating_sub(1)),
        grouped(lane.ticks()),
        grouped(lane.writes.len() as u64)
    );
    pen.link(label, plot.target(start), &hint);
    let words =
        if matches!(lane.occupant, Occupant::Routine(_)) { colour } else { theme::DIM_TEXT };
    pen.text_right(
        Rect::new(label.x, label.y, label.width - PADDING, label.height),
        &name,
        NOTE,
        words,
    );
    let track = track.inset(0, 2);
    pen.fill(track, theme::BACKGROUND);
    for span in &lane.spans {
        let (from, to) = (plot.x(span.start), plot.x(span.end));
        pen.fill(Rect::new(from, track.y, (to - from).max(1), track.height), colour);
    }
}

fn draw_writes(pen: &mut Pen, plot: Plot, (trace, lane, colour): Entrant, scene: Scene) {
    let mut pointed = None;
    for write in &lane.writes {
        let dot = Rect::new(plot.x(write.write.time), plot.y(write.fetched), 2, 2);
        pen.fill(dot, colour);
        pointed = pointed.or(pen.pointer_in(dot.inset(-REACH, -REACH)).map(|_| write));
    }
    if let Some(pointed) = pointed {
        let (write, program) = (pointed.write, scene.program);
        let side = if write.time <= pointed.fetched { "ahead of" } else { "behind" };
        let hint = format!(
            "Line {}: {} wrote ${:02X} to ${:04X}, {} T-states {side} the beam. Click to go there",
            trace.line_at(write.time),
            program.names().short(write.pc),
            write.new,
            write.place.address,
            grouped(write.time.abs_diff(pointed.fetched))
        );
        pen.on_click(plot.area, Target::Instruction(write.time), &hint);
    }
}

fn draw_ports(pen: &mut Pen, plot: Plot, trace: &FrameTrace, scene: Scene) {
    let strip = { plot.area }.cut_bottom(PORT_TICK_HEIGHT);
    let mut pointed = None;
    for port in &plot.chart.ports {
        let tick = Rect { x: plot.x(port.time), width: 1, ..strip };
        pen.fill(tick, PORT);
        pointed = pointed.or(pen.pointer_in(tick.inset(-1, 0)).map(|_| port));
    }
    if let Some(port) = pointed {
        let (line, writer) =
            (trace.line_at(port.time), scene.program.names().short(port.writer.pc));
        let hint = format!(
            "Line {line}: {writer} wrote ${:02X} to port ${:04X}. Click to go there",
            port.value, port.port
        );
        pen.on_click(strip, Target::Instruction(port.time), &hint);
    }
}

fn draw_key(pen: &mut Pen, mut area: Rect, scene: Scene) {
    let mut entry = |(width, height): (i32, i32), colour: Colour, words: &str| {
        let mut row = area.cut_bottom(LANE_HEIGHT);
        if row.height == LANE_HEIGHT {
            pen.fill(row.cut_left(10).centred(width, height), colour);
            pen.text_left(row.inset(4, 0), words, Font::SMALL, theme::DIM_TEXT);
        }
    };
    entry((1, PORT_TICK_HEIGHT), PORT, "port write");
    entry((1, 9), theme::WARNING, "interrupt");
    entry((10, 7), theme::RAISED, "paper");
    entry((2, 2), colour_of(ROUTINE_COLOURS[0]), "screen write");
    entry((10, 1), theme::TEXT, "the beam");
    if scene.glitches().iter().any(|glitch| glitch.kind() == Kind::Flicker) {
        entry((10, 3), theme::ERROR, "seen wrong");
    }
}

impl View {
    /// A routine keeps its colour from frame to frame, until that is needed for another.
    fn colours_of(&mut self, lanes: &[Lane]) -> Vec<Colour> {
        let is_spare =
            |owner: Option<Occupant>| lanes.iter().all(|lane| Some(lane.occupant) != owner);
        let mut colour = |occupant| match occupant {
            Occupant::Waiting => theme::OUTLINE,
            Occupant::Others => theme::FAINT_TEXT,
            Occupant::Routine(_) => {
                let owners = &mut self.colour_owners;
                let place = [Some(occupant), None]
                    .iter()
                    .find_map(|wanted| owners.iter().position(|it| it == wanted));
                let place =
                    place.or(owners.iter().rposition(|&owner| is_spare(owner))).unwrap_or_default();
                owners[place] = Some(occupant);
                colour_of(ROUTINE_COLOURS[place])
            }
        };
        lanes.iter().map(|lane| colour(lane.occupant)).collect()
    }
}
