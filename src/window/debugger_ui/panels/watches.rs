//! The expressions that are being watched, and a C function's locals.

use super::scene::Scene;
use super::style::{NOTE, TOOLS_HEIGHT};
use crate::debug::debugger::{Command, Lens, Reading};
use crate::debug::symbols::StackFrame;
use crate::window::debugger_ui::pen::{Label, PADDING, Pen, rows};
use crate::window::debugger_ui::ui_action::UiAction;
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Font, Rect, theme};

/// `view` is for scrolling, which only the open tab does.
pub fn draw(pen: &mut Pen, mut area: Rect, scene: Scene, view: Option<&mut View>) {
    let (program, mut tools) = (scene.program, area.cut_top(TOOLS_HEIGHT));
    area.cut_top(PADDING / 2);
    let hint = "Type an expression, such as byte(lives), or a C variable";
    pen.button(&mut tools, Label("Add..", ""), false, UiAction::Suggest("watch ".into()), hint);

    let frame = StackFrame::innermost(program.machine);
    let watches = (1..).zip(&scene.debugger.watches).map(|(number, text)| {
        (Some(number), text.clone(), Reading::of(text, frame, program, scene.variables))
    });
    let locals = program.symbols.c_variables().locals(frame, program.machine).into_iter();
    let locals = locals.map(|local| (None, local.name.clone(), Ok(Reading::Typed(local))));
    let all: Vec<_> = watches.chain(locals).collect();
    if all.is_empty() {
        return pen.placeholder(area, "Nothing is watched. Type a line such as\nwatch byte(lives)");
    }
    let longest = all.iter().map(|(_, name, _)| Font::BODY.measure(name)).max().unwrap_or(0);
    let hidden = view.map_or(0, |view| view.scrolled(pen, area, all.len()));
    for ((number, name, reading), mut row) in all.into_iter().skip(hidden).zip(rows(area)) {
        let end = row.cut_right(NOTE.measure("local"));
        if let Some(number) = number {
            pen.link(end, Command::Unwatch(Some(number)), "Stop watching it");
            pen.text_centred(end, "×", Font::BODY, theme::DIM_TEXT);
        } else {
            pen.text_right(end, "local", NOTE, theme::FAINT_TEXT);
        }
        if let Some(place) = reading.as_ref().ok().and_then(|it| it.place(program.machine)) {
            pen.link(row, Command::Show(Lens::Bytes, place), "Show the memory there");
        }
        let name_cell = row.cut_left(longest.min(row.width / 2) + 2 * PADDING);
        pen.text_left(name_cell, &name, Font::BODY, theme::GOOD);
        let (text, colour) = match reading {
            Ok(reading) => (reading.show(program), theme::TEXT),
            Err(error) => (error.to_string(), theme::FAINT_TEXT),
        };
        pen.text_left(row, text.lines().next().unwrap_or_default(), Font::BODY, colour);
    }
}
