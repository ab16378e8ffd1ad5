//! Each chip's registers, in columns.

use super::scene::Scene;
use super::style::NOTE;
use crate::machine::Chip;
use crate::window::debugger_ui::pen::{PADDING, Pen, ROW_HEIGHT};
use crate::window::debugger_ui::view::View;
use crate::window::ui::{Font, Rect, colour_of, theme};

const LEAST_COLUMN_WIDTH: i32 = 180;
const PENS_A_ROW: usize = 9;

fn rows_of(chip: &Chip) -> usize {
    1 + chip.fields.len() + chip.colours.len().div_ceil(PENS_A_ROW)
}

pub fn draw(pen: &mut Pen, area: Rect, scene: Scene, view: &mut View) {
    let chips = scene.program.machine.chips();
    let mut depths = vec![0; (area.width / LEAST_COLUMN_WIDTH).max(1) as usize];
    let mut place = |chip: &Chip| {
        let column = (0..depths.len()).min_by_key(|&column| depths[column]).unwrap_or_default();
        let top = depths[column];
        depths[column] += rows_of(chip);
        (column as i32, top as i32)
    };
    let places: Vec<_> = chips.iter().map(&mut place).collect();
    let hidden = view.scrolled(pen, area, depths.iter().copied().max().unwrap_or_default()) as i32;
    let pitch = (area.width + PADDING) / depths.len() as i32;
    for (chip, (column, top)) in chips.iter().zip(places) {
        let (x, y) = (area.x + column * pitch, area.y + (top - hidden) * ROW_HEIGHT);
        let card = Rect::new(x, y, pitch - PADDING, rows_of(chip) as i32 * ROW_HEIGHT);
        draw_chip(&mut pen.within(area), card, scene, chip);
    }
}

fn draw_chip(pen: &mut Pen, mut card: Rect, scene: Scene, chip: &Chip) {
    let heading = card.cut_top(ROW_HEIGHT);
    pen.fill(heading, theme::RAISED);
    pen.text_left(heading.inset(4, 0), chip.name, Font::BOLD, theme::TEXT);
    card = card.inset(4, 0);
    for (name, value) in &chip.fields {
        let mut row = card.cut_top(ROW_HEIGHT);
        pen.text_left(row.cut_left(NOTE.measure(name) + 4), name, NOTE, theme::DIM_TEXT);
        let font = if Font::BODY.measure(value) <= row.width { Font::BODY } else { NOTE };
        pen.text_right(row, value, font, theme::TEXT);
    }
    let (palette, mut row) = (scene.program.machine.spec().palette, Rect::default());
    for (number, &index) in chip.colours.iter().enumerate() {
        if number % PENS_A_ROW == 0 {
            row = card.cut_top(ROW_HEIGHT);
        }
        let swatch = row.cut_left(card.width / PENS_A_ROW as i32).inset(1, 1);
        let colour = colour_of(palette[usize::from(index)]);
        pen.fill(swatch, colour);
        pen.outline(swatch, theme::OUTLINE);
        if pen.pointer_in(swatch).is_some() {
            let name = if number + 1 == chip.colours.len() {
                "The border".into()
            } else {
                format!("Pen {number}")
            };
            pen.hover.hint = format!("{name}: the hardware's colour {index}, #{colour:06X}");
        }
    }
}
