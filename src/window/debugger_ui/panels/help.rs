//! The keys that no button shows, and the console's commands.

use super::style::NOTE;
use crate::debug::breakpoints::BREAK_FORMS;
use crate::debug::debugger::VERBS;
use crate::script::COMMANDS;
use crate::window::debugger_ui::pen::{Pen, rows};
use crate::window::debugger_ui::ui_action::UiAction;
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Font, Rect, theme};

const KEYS: [(&str, &str); 9] = [
    ("Shift+F6, F7, F8", "a frame, a scanline or an instruction back"),
    ("Ctrl+N, Ctrl+I, Ctrl+P", "a line of source: over calls, into them, back"),
    ("Ctrl+E", "show the source, the instructions or both"),
    ("Ctrl+Up, Ctrl+Down", "select a line of code"),
    ("Ctrl+B", "add or remove a breakpoint there"),
    ("click, right-click a pixel", "see who wrote it; put the beam there"),
    ("wheel", "frames over the picture, lines over the race"),
    ("Tab, Up, Down", "complete and recall lines in the console"),
    ("Esc", "stop a search, or a long script line"),
];

enum Line {
    Heading(&'static str),
    /// With the start of a line that a click types.
    Entry(String, &'static str, Option<String>),
}

pub fn draw(pen: &mut Pen, area: Rect, view: &mut View) {
    let typed = |name: &str| Some(format!("{name} "));
    let mut lines = vec![Line::Heading("Commands")];
    lines
        .extend(VERBS.iter().map(|verb| Line::Entry(verb.usage(), verb.summary, typed(verb.name))));
    lines.push(Line::Heading("Breakpoints, each perhaps with `if EXPR`"));
    lines.extend(
        BREAK_FORMS.map(|(form, summary)| Line::Entry(format!("break {form}"), summary, None)),
    );
    lines.push(Line::Heading("Keys and the mouse"));
    lines.extend(KEYS.map(|(keys, summary)| Line::Entry(keys.into(), summary, None)));
    lines.push(Line::Heading("Script lines"));
    lines.extend(
        COMMANDS.iter().map(|command| Line::Entry(command.usage(), "", typed(command.name))),
    );

    let hidden = view.scrolled(pen, area, lines.len());
    for (line, mut row) in lines.into_iter().skip(hidden).zip(rows(area)) {
        match line {
            Line::Heading(words) => {
                pen.fill(row, theme::RAISED);
                pen.text_left(row.inset(4, 0), words, Font::BOLD, theme::TEXT);
            }
            Line::Entry(usage, summary, start) => {
                if let Some(start) = start {
                    pen.link(row, UiAction::Suggest(start), "Start this line in the console");
                }
                pen.text_left(
                    row.cut_right(if summary.is_empty() { 0 } else { row.width * 3 / 5 }),
                    summary,
                    NOTE,
                    theme::DIM_TEXT,
                );
                pen.text_left(row.inset(4, 0), &usage, Font::BODY, theme::TEXT);
            }
        }
    }
}
