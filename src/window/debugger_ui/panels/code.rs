//! The panel of code: the source, the instructions, or both.

use super::scene::Scene;
use super::style::GAP;
use super::{listing, source};
use crate::debug::debugger::{Command, Lens, LineStep, Target};
use crate::window::debugger_ui::pen::{Label, PADDING, Pen};
use crate::window::debugger_ui::ui_action::UiAction;
use crate::window::debugger_ui::view::{CodeView, View};
use crate::window::ui::{Font, Rect, theme};

/// From this width, the source and the instructions stand side by side.
const WIDTH_FOR_TWO: i32 = 760;
/// Room for the heading of the instructions' times.
const UNIT_WIDTH: i32 = 80;

pub fn draw(pen: &mut Pen, area: Rect, scene: Scene, view: &mut View) {
    view.listing.follow(scene.program);
    let has_source = !scene.program.symbols.source().is_empty();
    let (mut header, mut body) = pen.panel(area, if has_source { "" } else { "Code" });
    if has_source {
        for (choice, name, summary) in CodeView::ALL {
            let hint = format!("{summary} (Ctrl+E)");
            pen.tab(
                &mut header,
                Label(name, ""),
                view.code == choice,
                UiAction::ShowCode(choice),
                &hint,
            );
        }
        pen.rocker(&mut header, Label("Step", ""), |side| match side {
            ..0 => (Target::Line(LineStep::Back).into(), "A line of source back (Ctrl+P)".into()),
            _ => {
                (Target::Line(LineStep::Over).into(), "To the next line of source (Ctrl+N)".into())
            }
        });
        let hint = "To the next line of source, into any call (Ctrl+I)";
        pen.button(&mut header, Label("In", ""), false, Target::Line(LineStep::Into), hint);
        header.cut_left(PADDING / 2);
    }
    let line = view.source_line(scene.program);
    let registers = scene.program.machine.registers();
    let place = line.map_or_else(|| scene.program.name(registers.pc), ToString::to_string);
    let place = place.rsplit('/').next().unwrap_or_default();
    let title =
        format!("{place}{}", if registers.halted && line.is_none() { ", halted" } else { "" });
    let link = Rect { width: Font::BODY.measure(&title).min(header.width), ..header };
    let show = Command::Show(Lens::Code, scene.program.place(registers.pc));
    pen.link(link, show, "Show the code at the PC");
    pen.text_left(header, &title, Font::BODY, theme::ACCENT);

    if let Some(line) = line {
        let part = match view.code {
            CodeView::Both if body.width >= WIDTH_FOR_TWO => body.cut_left(body.width * 56 / 100),
            CodeView::Both => body.cut_top(body.height * 3 / 5),
            _ => return source::draw(pen, body, scene, view, line),
        };
        source::draw(&mut pen.within(part), part, scene, view, line);
        let rule =
            if part.width == body.width { body.cut_top(GAP / 2) } else { body.cut_left(GAP / 2) };
        pen.fill(rule, theme::BACKGROUND);
    } else if header.width - link.width >= UNIT_WIDTH {
        listing::draw_heading(pen, header, scene);
    }
    listing::draw(pen, body, scene, &mut view.listing);
}
