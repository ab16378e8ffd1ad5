//! The open calls: of the running task beside the code, and of every task in a tab.

use super::scene::Scene;
use super::style::NOTE;
use crate::debug::debugger::{Call, Command, Lens, TaskStack};
use crate::window::debugger_ui::pen::{PADDING, Pen, rows};
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Font, Rect, theme};

pub fn draw_calls(pen: &mut Pen, area: Rect, scene: Scene) {
    let (header, body) = pen.panel(area, "Calls");
    let tasks = scene.debugger.tasks();
    let Some((number, running)) = (1..).zip(tasks).find(|(_, task)| task.is_running) else {
        return;
    };
    let places = rows(body.inset(PADDING, 3));
    let note = match running.calls.len().saturating_sub(places.len()) {
        0 if tasks.len() > 1 => format!("task {number} of {}", tasks.len()),
        0 => String::new(),
        more => format!("{more} more: ^7"),
    };
    pen.text_right(header, &note, NOTE, theme::FAINT_TEXT);
    for (depth, (call, row)) in running.calls.iter().zip(places).enumerate() {
        draw_call(pen, row, call, depth == 0);
    }
}

pub fn draw_tasks(pen: &mut Pen, area: Rect, scene: Scene, view: &mut View) {
    let tasks = (1..).zip(scene.debugger.tasks());
    let lines: Vec<((u32, &TaskStack), Option<&Call>)> = tasks
        .flat_map(|task| {
            [None].into_iter().chain(task.1.calls.iter().map(Some)).map(move |call| (task, call))
        })
        .collect();
    let hidden = view.scrolled(pen, area, lines.len());
    for (&((number, task), call), mut row) in lines[hidden..].iter().zip(rows(area)) {
        if let Some(call) = call {
            row.cut_left(2 * PADDING);
            let address = row.cut_left(Font::BODY.measure("0000 "));
            pen.text_left(
                address,
                &format!("{:04X}", call.pc.address),
                Font::BODY,
                theme::FAINT_TEXT,
            );
            draw_call(pen, row, call, task.is_running);
            continue;
        }
        pen.fill(row, theme::RAISED);
        pen.link(
            row,
            Command::Show(Lens::Bytes, scene.program.place(task.sp)),
            "Show this task's stack",
        );
        let (state, colour) =
            if task.is_running { ("running", theme::GOOD) } else { ("waiting", theme::DIM_TEXT) };
        let (title, stack) = (format!(" Task {number}  "), format!("SP ${:04X} ", task.sp));
        pen.spans(
            row,
            Font::BODY,
            &[(&title, theme::TEXT), (&task.name, theme::TEXT), ("  ", 0), (state, colour)],
        );
        pen.text_right(row, &stack, NOTE, theme::DIM_TEXT);
    }
}

fn draw_call(pen: &mut Pen, row: Rect, call: &Call, is_lit: bool) {
    let hint = format!("Show ${:04X}, where {} stands", call.pc.address, call.routine);
    pen.link(row, Command::Show(Lens::Code, call.pc), &hint);
    let colour = if is_lit { theme::TEXT } else { theme::DIM_TEXT };
    let mark = if call.is_interrupt { " (int)" } else { "" };
    pen.spans(row, Font::BODY, &[(&call.routine, colour), (mark, theme::WARNING)]);
}
