//! The words on the stack, from SP up, with the return addresses of the open calls picked out.

use super::scene::Scene;
use super::style::NOTE;
use crate::debug::debugger::{Command, Lens};
use crate::window::debugger_ui::pen::{Pen, rows};
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Font, Rect, theme};

const MOST_WORDS: usize = 128;

/// `view` is for scrolling, which only the open tab does.
pub fn draw(pen: &mut Pen, area: Rect, scene: Scene, view: Option<&mut View>) {
    let (program, machine) = (scene.program, scene.program.machine);
    let running = scene.debugger.tasks().iter().find(|task| task.is_running);
    let calls = running.map_or(&[][..], |task| &task.calls);
    let slots = (machine.registers().sp..u16::MAX).step_by(2).take(MOST_WORDS);
    let hidden = view.map_or(0, |view| view.scrolled(pen, area, slots.len()));
    for (slot, mut row) in slots.skip(hidden).zip(rows(area)) {
        let word = machine.peek_word(slot);
        let call = calls.iter().find(|call| call.return_slot == Some(slot));
        let lens = if call.is_some() { Lens::Code } else { Lens::Bytes };
        pen.link(row, Command::Show(lens, program.place(word)), &format!("Show ${word:04X}"));
        if let Some(call) = call {
            let note = format!("{} returns", call.routine);
            let cell = row.cut_right(NOTE.measure(&note).min(row.width / 2));
            pen.text_right(cell, &note, NOTE, theme::DIM_TEXT);
        }
        let name = program.label_near(word).unwrap_or_default();
        let colour = if call.is_some() { theme::GOOD } else { theme::FAINT_TEXT };
        let (slot, word) = (format!("{slot:04X}  "), format!("{word:04X}  "));
        pen.spans(
            row,
            Font::BODY,
            &[(&slot, theme::DIM_TEXT), (&word, theme::TEXT), (&name, colour)],
        );
    }
}
