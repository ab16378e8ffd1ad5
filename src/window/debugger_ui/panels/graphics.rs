//! Any memory as a screen, tiles or sprites.

use super::memory::bank_rocker;
use super::scene::Scene;
use super::style::{NOTE, TOOLS_HEIGHT};
use crate::common::{Place, Plane};
use crate::debug::debugger::{Command, Format, Layout, Lens, Shape};
use crate::window::debugger_ui::pen::{Label, PADDING, Pen};
use crate::window::debugger_ui::ui_action::{Scroll, UiAction};
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Point, Rect, theme};

const LAYOUTS: [(Layout, &str, &str); 4] = [
    (Layout::Screen, "Screen", "Laid out as the machine's screen"),
    (Layout::Tiles, "Tiles", "Cells of eight lines, from left to right and then down"),
    (Layout::Sprites, "Sprites", "Whole lines, from the top"),
    (Layout::Masked, "Masked", "Whole lines, with a byte of mask before each byte"),
];
const MOST_BYTES_ACROSS: u16 = 80;
const MOST_LINES: u16 = 200;
const SPACING: i32 = 3;

pub fn draw(pen: &mut Pen, mut area: Rect, scene: Scene, view: &mut View) {
    let fetches = scene.debugger.trace().map_or(&[][..], |trace| &trace.chart.fetches);
    let screen = scene.program.place_of(fetches.first().map_or(0, |fetch| fetch.offset & !0x3FFF));
    let place = *view.graphics.get_or_insert(screen);
    let (shape, program) = (view.shape, scene.program.through(place));
    let format = Format::new(shape, program.machine.model().family(), fetches);

    let mut tools = area.cut_top(TOOLS_HEIGHT);
    area.cut_top(3);
    for (layout, name, hint) in LAYOUTS {
        pen.button(
            &mut tools,
            Label(name, ""),
            shape.layout == layout,
            UiAction::Reshape(Shape { layout, ..shape }),
            hint,
        );
    }
    tools.cut_left(PADDING);
    draw_sizes(pen, tools, shape, format);
    let mut tools = area.cut_top(TOOLS_HEIGHT);
    area.cut_top(PADDING / 2 + 1);
    pen.button(
        &mut tools,
        Label("Go to..", ""),
        false,
        UiAction::Suggest("graphics ".into()),
        "Type an address or a symbol",
    );
    pen.rocker(&mut tools, Label(&format!("${:04X}", place.address), ""), |step| {
        (
            Command::Show(Lens::Graphics, place.after(step as u16)).into(),
            "Move by a byte. The wheel moves by a row".into(),
        )
    });
    bank_rocker(pen, &mut tools, scene, Lens::Graphics, place);
    if let Plane::Packed { mode, .. } = format.plane {
        pen.rocker(&mut tools, Label(&format!("mode {mode}"), ""), |step| {
            let mode = Some((i32::from(mode) + step).rem_euclid(3) as u8);
            (UiAction::Reshape(Shape { mode, ..shape }), "How pixels are packed into bytes".into())
        });
    }
    pen.text_right(
        tools,
        &program.label_near(place.address).unwrap_or_default(),
        NOTE,
        theme::DIM_TEXT,
    );
    draw_sheet(&mut pen.within(area), area, scene, (shape, format), place);
}

fn draw_sizes(pen: &mut Pen, mut tools: Rect, shape: Shape, format: Format) {
    if shape.layout == Layout::Screen {
        return;
    }
    let changed =
        |size: u16, by: i32, most: u16| (i32::from(size) + by).clamp(by.abs(), most.into()) as u16;
    pen.rocker(&mut tools, Label(&format!("{} wide", shape.width), ""), |step| {
        let width = changed(shape.width, step, MOST_BYTES_ACROSS);
        (UiAction::Reshape(Shape { width, ..shape }), "Each picture's width, in bytes".into())
    });
    pen.rocker(&mut tools, Label(&format!("{} high", shape.height), ""), |step| {
        let height = changed(
            shape.height,
            step * if shape.layout == Layout::Tiles { 8 } else { 1 },
            MOST_LINES,
        );
        (UiAction::Reshape(Shape { height, ..shape }), "Each picture's height, in lines".into())
    });
    pen.text_right(tools, &format!("{} bytes each", format.bytes()), NOTE, theme::FAINT_TEXT);
}

fn draw_sheet(
    pen: &mut Pen,
    area: Rect,
    scene: Scene,
    (shape, format): (Shape, Format),
    place: Place,
) {
    let program = scene.program.through(place);
    let first = format.picture(program, place.address);
    let (width, height) = (first.width as i32, first.shown_height() as i32);
    let fitting = (area.width / width).min(area.height / height).max(1);
    if shape.layout == Layout::Screen {
        pen.on_scroll(area, Scroll::Graphics(0x100));
        let mut sheet = area.centred(width * fitting, height * fitting);
        (sheet.x, sheet.y) = (sheet.x.max(area.x), sheet.y.max(area.y));
        pen.picture(sheet.top_left(), &first, fitting);
        return;
    }
    let zoom = fitting.min(2);
    let pitch = Point::new(width * zoom + SPACING, height * zoom + SPACING);
    let (columns, rows) =
        (((area.width + SPACING) / pitch.x).max(1), ((area.height + SPACING) / pitch.y).max(1));
    let bytes = i32::from(format.bytes());
    pen.on_scroll(area, Scroll::Graphics(columns * bytes));
    for index in 0..columns * rows {
        let start = place.after((index * bytes) as u16);
        let at = area.top_left() + Point::new(index % columns * pitch.x, index / columns * pitch.y);
        let cell = pen.picture(at, &format.picture(program, start.address), zoom);
        if pen.pointer_in(cell).is_some() {
            let name = program
                .label_near(start.address)
                .map(|name| format!(", {name}"))
                .unwrap_or_default();
            let hint =
                format!("Number {index}, at ${:04X}{name}. Click to show its bytes", start.address);
            pen.on_click(cell, Command::Show(Lens::Bytes, start), &hint);
            pen.outline(cell.inset(-1, -1), theme::ACCENT);
        }
    }
}
