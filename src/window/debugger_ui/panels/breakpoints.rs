//! The breakpoints, and buttons that start each kind.

use super::scene::Scene;
use super::style::{NOTE, TOOLS_HEIGHT};
use crate::debug::breakpoints::{BREAK_FORMS, BREAK_WORDS, Breakpoint};
use crate::debug::debugger::{Command, Lens};
use crate::debug::figures::counted;
use crate::window::debugger_ui::pen::{Label, PADDING, Pen, rows};
use crate::window::debugger_ui::ui_action::UiAction;
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Font, Rect, theme};

pub fn draw(pen: &mut Pen, mut area: Rect, scene: Scene, view: &mut View) {
    let mut tools = area.cut_top(TOOLS_HEIGHT);
    area.cut_top(PADDING);
    pen.text_left(tools.cut_left(Font::BODY.measure("Add ")), "Add", Font::BODY, theme::DIM_TEXT);
    for (form, summary) in BREAK_FORMS {
        let (word, action) = match form.split_once(' ') {
            Some((word, _)) => (word, UiAction::Suggest(format!("break {word} "))),
            None if BREAK_WORDS.contains(&form) => (form, UiAction::Enter(format!("break {form}"))),
            None => ("pc", UiAction::Suggest("break ".into())),
        };
        let hint = format!("`break {form} [if EXPR]` stops {summary}");
        pen.button(&mut tools, Label(word, ""), false, action, &hint);
    }
    let all = &scene.debugger.breakpoints;
    if all.listed().next().is_none() {
        let advice = "No breakpoints. Click left of a line of code, or type one such as\n\
                      break write lives if byte(lives) == 0";
        return pen.placeholder(area, advice);
    }
    let hidden = view.scrolled(pen, area, all.listed().count());
    for (breakpoint, row) in all.listed().skip(hidden).zip(rows(area)) {
        draw_breakpoint(pen, row, breakpoint);
    }
}

fn draw_breakpoint(pen: &mut Pen, mut row: Rect, breakpoint: &Breakpoint) {
    let &Breakpoint { number, enabled, hits, ref text, .. } = breakpoint;
    let switch = row.cut_left(16);
    pen.link(switch, Command::Enable(number, !enabled), "Turn it on or off");
    pen.fill_rounded(switch.centred(8, 8), if enabled { theme::ERROR } else { theme::FAINT_TEXT });
    let remove = row.cut_right(20);
    pen.link(remove, Command::Delete(Some(number)), "Delete it");
    pen.text_centred(remove, "×", Font::BODY, theme::DIM_TEXT);
    let (note, colour) = match breakpoint.fault() {
        Some(fault) => (fault.lines().next().unwrap_or_default().into(), theme::WARNING),
        None => (counted(hits, "hit"), theme::DIM_TEXT),
    };
    pen.text_right(row.cut_right(NOTE.measure(&note).min(row.width / 2)), &note, NOTE, colour);
    if let Some(place) = breakpoint.place() {
        pen.link(row, Command::Show(Lens::Code, place), "Show its code");
    }
    let colour = if enabled { theme::TEXT } else { theme::FAINT_TEXT };
    pen.spans(row, Font::BODY, &[(&format!("{number:>2}  "), theme::DIM_TEXT), (text, colour)]);
}
