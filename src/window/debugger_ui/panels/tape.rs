//! The deck, and the tape's blocks.

use super::scene::Scene;
use super::style::{NOTE, TOOLS_HEIGHT};
use crate::debug::timeline::Direction;
use crate::media::DeckState;
use crate::window::debugger_ui::pen::{Label, PADDING, Pen, rows};
use crate::window::debugger_ui::ui_action::UiAction;
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Font, Rect, theme};

pub fn draw(pen: &mut Pen, mut area: Rect, scene: Scene, view: &mut View) {
    let deck = scene.program.machine.deck();
    let Some(tape) = deck.tape() else {
        return pen.placeholder(area, "There is no tape in the deck. `insert FILE` puts one in.");
    };
    let (status, mut tools) = (deck.status(), area.cut_top(TOOLS_HEIGHT));
    area.cut_top(PADDING);
    for (name, line) in [("Play", "tape play"), ("Stop", "tape stop"), ("Rewind", "tape rewind")] {
        pen.button(&mut tools, Label(name, ""), false, UiAction::Enter(line.into()), line);
    }
    let state = match status.state {
        DeckState::Moving => "playing",
        DeckState::Waiting => "waiting for the program to listen",
        DeckState::AtStop => "at a stop block",
        DeckState::Stopped | DeckState::Empty => "stopped",
        DeckState::Ended => "at the end",
    };
    let place =
        format!("{state}, {:.0} of {:.0} s", status.progress * tape.seconds(), tape.seconds());
    pen.text_right(tools, &place, NOTE, theme::DIM_TEXT);
    let hidden = view.scrolled(pen, area, tape.blocks().len());
    for ((index, block), mut row) in tape.blocks().iter().enumerate().skip(hidden).zip(rows(area)) {
        if index == status.block {
            pen.fill(row, theme::SELECTION);
            pen.arrow(Rect { width: 12, ..row }, Direction::Forward, theme::WARNING);
        }
        let (number, description) = (index + 1, block.description());
        pen.link(
            row,
            UiAction::Enter(format!("tape block {number}")),
            &format!("{description}. Click to wind to it"),
        );
        pen.text_right(
            row.cut_right(NOTE.measure(" 000.0 s")),
            &format!("{:.1} s", block.seconds()),
            NOTE,
            theme::DIM_TEXT,
        );
        pen.spans(
            row,
            Font::BODY,
            &[(&format!("{number:>4} "), theme::DIM_TEXT), (&description, theme::TEXT)],
        );
    }
}
