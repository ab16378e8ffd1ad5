//! The layout, and a file for each panel. Panels only draw, and say what a click would do.

mod bars;
mod breakpoints;
mod calls;
mod chips;
mod code;
mod console;
mod graphics;
mod help;
mod listing;
mod memory;
mod picture;
mod pixel;
mod race;
mod registers;
mod scene;
mod source;
mod stack;
mod style;
mod tape;
mod timeline;
mod watches;

pub use self::scene::Scene;
use self::style::GAP;
use super::console::Console;
use super::pen::{Label, PADDING, Pen};
use super::ui_action::{Scroll, UiAction};
use super::view::{Tab, View};
use crate::window::ui::{Rect, theme};

const TOOLBAR_HEIGHT: i32 = 24;
const TIMELINE_HEIGHT: i32 = 28;
const HINT_HEIGHT: i32 = 16;
const REGISTERS_WIDTH: i32 = 196;
/// Room for a listing beside the registers, and for sixteen bytes a row.
const LEAST_RIGHT_WIDTH: i32 = 590;
/// The console gives up its usual height only to let the picture be a size larger.
const LEAST_CONSOLE_HEIGHT: i32 = 72;
const USUAL_CONSOLE_HEIGHT: i32 = 146;

/// A right side this tall has room to keep the watches and the stack in view.
const HEIGHT_FOR_THREE_ROWS: i32 = 860;

pub fn draw(pen: &mut Pen, whole: Rect, scene: Scene, view: &mut View, console: &mut Console) {
    pen.fill(whole, theme::BACKGROUND);
    let mut area = whole.inset(GAP, GAP);
    bars::toolbar(pen, strip(&mut area, TOOLBAR_HEIGHT), scene);
    timeline::draw(pen, strip(&mut area, TIMELINE_HEIGHT), scene);
    let hints = area.cut_bottom(HINT_HEIGHT);
    area.cut_bottom(GAP / 2);

    let mut right =
        area.cut_right((area.width * 44 / 100).max(LEAST_RIGHT_WIDTH.min(area.width / 2)));
    area.cut_right(GAP);
    let room = Rect::new(area.x, area.y, area.width, area.height - LEAST_CONSOLE_HEIGHT - GAP);
    let (least, most) = picture::heights_in(room, scene.program.machine.spec());
    let height = (area.height - USUAL_CONSOLE_HEIGHT - GAP).clamp(least, most).min(room.height);
    let screen = strip(&mut area, height);
    picture::draw(&mut pen.within(screen), screen, scene, view);
    let has_keyboard = view.edit.is_none() && (scene.paused || console.has_focus);
    console::draw(&mut pen.within(area), area, console, has_keyboard);

    let is_tall = right.height >= HEIGHT_FOR_THREE_ROWS;
    let code_height = right.height * if is_tall { 45 } else { 48 } / 100;
    let mut code = strip(&mut right, code_height);
    let mut side = code.cut_right((code.width / 5).max(REGISTERS_WIDTH));
    code.cut_right(GAP);
    code::draw(&mut pen.within(code), code, scene, view);
    let cpu = strip(&mut side, registers::HEIGHT);
    registers::draw(&mut pen.within(cpu), cpu, scene);
    calls::draw_calls(&mut pen.within(side), side, scene);
    view.has_watches_in_view = is_tall;
    if is_tall {
        let height = right.height * 30 / 100;
        values(pen, strip(&mut right, height), scene);
    }
    tabs(&mut pen.within(right), right, scene, view);

    bars::hints(pen, hints, scene);
}

/// Takes a strip, and the gap under it, off the top.
fn strip(area: &mut Rect, height: i32) -> Rect {
    let strip = area.cut_top(height.max(0));
    area.cut_top(GAP);
    strip
}

fn values(pen: &mut Pen, mut area: Rect, scene: Scene) {
    let stack = area.cut_right(area.width * 2 / 5);
    area.cut_right(GAP);
    let body = pen.panel(area, "Watches").1.inset(PADDING, GAP);
    watches::draw(&mut pen.within(body), body, scene, None);
    let body = pen.panel(stack, "Stack").1.inset(PADDING, GAP);
    stack::draw(&mut pen.within(body), body, scene, None);
}

fn tabs(pen: &mut Pen, area: Rect, scene: Scene, view: &mut View) {
    let (mut header, body) = pen.panel(area, "");
    let width: i32 = Tab::ALL.iter().map(|&(_, name, ..)| Label(name, "^1").width() + 1).sum();
    let has_room_for_keys = header.width >= width;
    for (tab, name, key, summary) in Tab::ALL {
        let (key, hint) = (format!("^{key}"), format!("{summary} (Ctrl+{key})"));
        let key = if has_room_for_keys { &key } else { "" };
        pen.tab(&mut header, Label(name, key), view.tab == tab, UiAction::Tab(tab), &hint);
    }
    let pen = &mut pen.within(body);
    pen.on_scroll(body, Scroll::Rows);
    let body = body.inset(PADDING, GAP + 2);
    match view.tab {
        Tab::Race => race::draw(pen, body, scene, view),
        Tab::Pixel => pixel::draw(pen, body, scene),
        Tab::Memory => memory::draw(pen, body, scene, view),
        Tab::Graphics => graphics::draw(pen, body, scene, view),
        Tab::Chips => chips::draw(pen, body, scene, view),
        Tab::Tape => tape::draw(pen, body, scene, view),
        Tab::Help => help::draw(pen, body, view),
        Tab::Tasks => calls::draw_tasks(pen, body, scene, view),
        Tab::Watches => watches::draw(pen, body, scene, Some(view)),
        Tab::Stack => stack::draw(pen, body, scene, Some(view)),
        Tab::Breaks => breakpoints::draw(pen, body, scene, view),
    }
}
