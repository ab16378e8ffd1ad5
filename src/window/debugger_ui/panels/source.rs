//! The source round the PC, or round the line that has been chosen.

use super::listing;
use super::scene::Scene;
use super::style::{MNEMONIC, NOTE};
use crate::debug::debugger::{Command, Lens};
use crate::debug::symbols::{Language, SourceLine};
use crate::media::printable;
use crate::window::debugger_ui::pen::{PADDING, Pen, rows};
use crate::window::debugger_ui::ui_action::Scroll;
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Colour, Font, Rect, theme};

const TAB_COLUMNS: usize = 4;
/// The page is turned before the chosen line gets into this many of the last rows.
const ROWS_AHEAD: u32 = 2;

pub fn draw(pen: &mut Pen, area: Rect, scene: Scene, view: &mut View, chosen: &SourceLine) {
    pen.on_scroll(area, Scroll::Source);
    let places = rows(area.inset(0, 3));
    let (count, lines) = (places.len() as u32, chosen.file.lines());
    let page = &mut view.source;
    let followed = page.followed.replace((chosen.clone(), scene.program.machine.now()));
    let is_on_page = followed.as_ref().is_some_and(|(line, _)| line.file == chosen.file)
        && (page.top..page.top + count.saturating_sub(ROWS_AHEAD)).contains(&chosen.number);
    if followed != page.followed && !is_on_page {
        page.top = chosen.number.saturating_sub(count / 3);
    }
    page.top = page.top.min((lines.len() as u32 + 1).saturating_sub(count)).max(1);

    let (source, current) = (scene.program.symbols.source(), scene.program.current_line());
    let number_width = NOTE.measure(&format!("{} ", lines.len()));
    let shown = (page.top..).zip(lines.iter().skip(page.top as usize - 1));
    for ((number, text), mut row) in shown.zip(places) {
        let line = SourceLine { file: chosen.file.clone(), number };
        let is_next = current == Some(&line);
        let code = source.places(&line.file, number).filter(|(found, _)| *found == line);
        let place = code.and_then(|(_, places)| places.first().copied());
        let is_chosen = line == *chosen && view.listing.cursor.is_some();
        match place {
            Some(place) => {
                let select = Command::Show(Lens::Code, place).into();
                listing::draw_margin(pen, &mut row, scene, place, select, (is_next, is_chosen));
            }
            None => _ = row.cut_left(listing::GUTTER_WIDTH),
        }
        let colour = if place.is_some() { theme::DIM_TEXT } else { theme::FAINT_TEXT };
        pen.text_right(row.cut_left(number_width), &format!("{number} "), NOTE, colour);
        row.cut_left(PADDING / 2);
        let text = printable(&without_tabs(text));
        pen.spans(row, Font::BODY, &coloured(&text, line.file.language));
    }
}

fn without_tabs(text: &str) -> String {
    text.split_inclusive('\t').fold(String::new(), |line, piece| match piece.strip_suffix('\t') {
        Some(piece) => {
            let line = line + piece;
            let gap = TAB_COLUMNS - line.chars().count() % TAB_COLUMNS;
            line + &" ".repeat(gap)
        }
        None => line + piece,
    })
}

/// Tells comments from code, and in assembly the label and the mnemonic.
fn coloured(text: &str, language: Language) -> Vec<(&str, Colour)> {
    let marks: &[&str] = match language {
        Language::Assembly => &[";", "//"],
        Language::C => &["//", "/*"],
        Language::Basic => &["'", "REM "],
    };
    let is_outside_quotes = |&at: &usize| text[..at].matches('"').count().is_multiple_of(2);
    let starts = marks.iter().flat_map(|mark| text.match_indices(mark)).map(|(at, _)| at);
    let (code, comment) =
        text.split_at(starts.filter(is_outside_quotes).min().unwrap_or(text.len()));
    if language != Language::Assembly {
        return vec![(code, theme::TEXT), (comment, theme::FAINT_TEXT)];
    }
    let (label, rest) = code.split_at(code.find(' ').unwrap_or(code.len()));
    let operands = rest.trim_start().trim_start_matches(|next| next != ' ');
    let mnemonic = &rest[..rest.len() - operands.len()];
    vec![
        (label, theme::GOOD),
        (mnemonic, MNEMONIC),
        (operands, theme::TEXT),
        (comment, theme::FAINT_TEXT),
    ]
}
