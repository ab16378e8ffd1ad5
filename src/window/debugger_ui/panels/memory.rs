//! Bytes in hexadecimal and as text. A click on one starts editing there.

use super::scene::Scene;
use super::style::{NOTE, TOOLS_HEIGHT};
use crate::common::{Bank, Model, Place, Register};
use crate::debug::debugger::{Command, Lens};
use crate::window::debugger_ui::pen::{Label, PADDING, Pen, rows};
use crate::window::debugger_ui::ui_action::{Scroll, UiAction};
use crate::window::debugger_ui::view::{BYTES_A_ROW, ByteEdit, View};
use crate::window::ui::{Font, Rect, theme};

const BYTE_WIDTH: i32 = 21;
const POINTERS: [(&str, Register); 6] = [
    ("HL", Register::Hl),
    ("DE", Register::De),
    ("BC", Register::Bc),
    ("IX", Register::Ix),
    ("IY", Register::Iy),
    ("SP", Register::Sp),
];

pub fn draw(pen: &mut Pen, mut area: Rect, scene: Scene, view: &mut View) {
    let machine = scene.program.machine;
    let pointed = |register| Place::at(machine.registers().get(register));
    let shown = *view.memory.get_or_insert(pointed(Register::Hl));
    let (chosen, scene) = (shown.address, Scene { program: scene.program.through(shown), ..scene });
    let mut tools = area.cut_top(TOOLS_HEIGHT);
    area.cut_top(PADDING / 2);
    pen.button(
        &mut tools,
        Label("Go to..", ""),
        false,
        UiAction::Suggest("memory ".into()),
        "Type an address or a symbol",
    );
    let hint = "Type bytes or \"text\" to look for in all of RAM";
    pen.button(&mut tools, Label("Find..", ""), false, UiAction::Suggest("find ".into()), hint);
    for (name, register) in POINTERS {
        let show = Command::Show(Lens::Bytes, pointed(register));
        pen.button(
            &mut tools,
            Label(name, ""),
            false,
            show,
            &format!("Show the memory that {name} points at"),
        );
    }
    let place = view.edit.map_or(chosen, |edit| edit.address);
    bank_rocker(pen, &mut tools, scene, Lens::Bytes, shown);
    finds_rocker(pen, &mut tools, scene, shown);
    pen.text_right(tools, &scene.program.name(place), NOTE, theme::DIM_TEXT);

    pen.on_scroll(area, Scroll::Memory);
    let mut top = chosen - chosen % BYTES_A_ROW;
    let shown_bytes = rows(area).len() as u16 * BYTES_A_ROW;
    if let Some(edit) = view.edit.filter(|edit| edit.address.wrapping_sub(top) >= shown_bytes) {
        let row = edit.address - edit.address % BYTES_A_ROW;
        let is_above = (row.wrapping_sub(top) as i16) < 0;
        top = if is_above { row } else { row.wrapping_sub(shown_bytes).wrapping_add(BYTES_A_ROW) };
        view.memory = Some(scene.program.place(top));
    }
    let finds = scene.debugger.finds();
    let chosen_bytes = if finds.places.contains(&shown) { finds.length } else { 1 };
    for (index, mut row) in (0u16..).zip(rows(area)) {
        let start = top.wrapping_add(index * BYTES_A_ROW);
        let addresses = (0..BYTES_A_ROW).map(|column| start + column);
        pen.text_left(
            row.cut_left(Font::BODY.measure("0000  ")),
            &format!("{start:04X}"),
            Font::BODY,
            theme::DIM_TEXT,
        );
        for address in addresses.clone() {
            let is_chosen = address.wrapping_sub(chosen) < chosen_bytes;
            draw_byte(pen, row.cut_left(BYTE_WIDTH), scene, address, view.edit, is_chosen);
            row.cut_left(if address % 8 == 7 { PADDING } else { 0 });
        }
        let glyph = |byte: u8| {
            if byte.is_ascii_graphic() || byte == b' ' { char::from(byte) } else { '·' }
        };
        let text: String = addresses.map(|address| glyph(scene.program.peek(address))).collect();
        pen.text_left(row, &text, Font::BODY, theme::DIM_TEXT);
    }
}

/// Goes from one of the last search's places to another.
fn finds_rocker(pen: &mut Pen, row: &mut Rect, scene: Scene, shown: Place) {
    let places = &scene.debugger.finds().places;
    let Some(last) = places.len().checked_sub(1) else { return };
    let index = places.iter().position(|&place| place == shown);
    let name = format!(" {}/{} ", index.map_or(0, |index| index + 1), places.len());
    pen.rocker(row, Label(&name, ""), |step| {
        let next = index.and_then(|index| index.checked_add_signed(step as isize));
        let next = next.filter(|&next| next <= last).unwrap_or(if step < 0 { last } else { 0 });
        (
            Command::Show(Lens::Bytes, places[next]).into(),
            "Show another place that was found".into(),
        )
    });
}

/// Chooses the bank that is seen at `place`. It comes round to whatever is paged in.
pub fn bank_rocker(pen: &mut Pen, row: &mut Rect, scene: Scene, lens: Lens, place: Place) {
    if scene.program.machine.model() == Model::Zx48 {
        return;
    }
    let map = scene.program.machine.memory_map();
    let name = match (place.bank, map.pin(place).bank) {
        (Bank::Ram(bank), _) => format!(" bank {bank} "),
        (_, Bank::Ram(bank)) => format!("paged: {bank}"),
        _ => "  ROM   ".into(),
    };
    let choices: Vec<_> = [Bank::Any].into_iter().chain(map.banks().map(Bank::Ram)).collect();
    let chosen = choices.iter().position(|&bank| bank == place.bank).unwrap_or_default() as i32;
    pen.rocker(row, Label(&name, ""), |step| {
        let bank = choices[(chosen + step).rem_euclid(choices.len() as i32) as usize];
        (
            Command::Show(lens, Place { bank, ..place }).into(),
            "Look at another bank of RAM here, without paging it in".into(),
        )
    });
}

fn draw_byte(
    pen: &mut Pen,
    cell: Rect,
    scene: Scene,
    address: u16,
    edit: Option<ByteEdit>,
    is_chosen: bool,
) {
    let value = scene.program.peek(address);
    let edit = edit.filter(|edit| edit.address == address);
    if edit.is_some() {
        pen.fill(cell, theme::SELECTION);
        pen.outline(cell, theme::ACCENT);
    } else if is_chosen {
        pen.fill(cell, theme::HOVER);
    }
    if pen.pointer_in(cell).is_some() {
        let name = scene.program.name(address);
        let hint = format!(
            "{name} holds {value}. Click and type hex to change it; right-click to break when it is written"
        );
        pen.link(cell, UiAction::EditByte(address), &hint);
        pen.hover.right_click =
            Some(UiAction::Enter(format!("break write {}", scene.program.expression(address))));
    }
    let colour = match value {
        _ if scene
            .program
            .offset(address)
            .is_some_and(|offset| scene.debugger.changes().byte(offset, value)) =>
        {
            theme::WARNING
        }
        0 if edit.is_none() => theme::FAINT_TEXT,
        _ => theme::TEXT,
    };
    let text = match edit.and_then(|edit| edit.high_digit) {
        Some(digit) => format!("{digit:X}_"),
        None => format!("{value:02X}"),
    };
    pen.text_centred(cell, &text, Font::BODY, colour);
}
