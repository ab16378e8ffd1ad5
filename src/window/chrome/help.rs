//! The panel under the picture that shows the function keys and the machine's keyboard.

use super::keycaps::keycaps;
use crate::common::{Family, KeySet, Keyboard};
use crate::window::action::{Action, SHORTCUTS};
use crate::window::ui::{Font, Hotspots, Point, Rect, Surface, theme};

const SHORTCUTS_HEIGHT: i32 = 52;
const HINT_HEIGHT: i32 = 15;
const GREATEST_WIDTH: i32 = 840;

#[derive(Default)]
pub struct Help {
    /// Shift keys that have been clicked, and wait for a key to go with.
    latched: KeySet,
    pub keys: Hotspots<KeySet>,
}

fn keyboard_height(family: Family) -> i32 {
    match family {
        Family::Spectrum => 4 * 55,
        Family::Cpc => 5 * 36,
    }
}

fn hints(family: Family) -> [&'static str; 2] {
    let shifts = match family {
        Family::Spectrum => {
            "Shift is CAPS SHIFT, Ctrl is SYMBOL SHIFT, Tab is both, and Esc is BREAK."
        }
        Family::Cpc => "Backspace is DEL, Delete is CLR, End is COPY, and the keypad is f0 to f9.",
    };
    [
        "In a game the arrows are the joystick, and Left Alt or Right Ctrl fires. Shift+Insert pastes.",
        shifts,
    ]
}

impl Help {
    pub fn height(family: Family) -> i32 {
        SHORTCUTS_HEIGHT + keyboard_height(family) + 2 * HINT_HEIGHT + 16
    }

    /// The chord that a click presses. A first click on a shift key only latches it.
    pub fn click(&mut self, at: Point, keyboard: &Keyboard) -> Option<KeySet> {
        let (_, &key) = self.keys.at(at)?;
        let is_shift =
            ["shift", "symbol", "ctrl"].iter().any(|name| keyboard.chord(name) == Some(key));
        let latched = std::mem::take(&mut self.latched);
        if is_shift && latched.is_empty() {
            self.latched = key;
            return None;
        }
        Some(latched | key)
    }

    pub fn draw(
        &mut self,
        surface: &mut Surface,
        area: Rect,
        (family, keyboard): (Family, &Keyboard),
        down: KeySet,
        actions: &mut Hotspots<Action>,
    ) {
        surface.fill(area, theme::BACKGROUND);
        surface.fill(Rect { height: 1, ..area }, theme::OUTLINE);
        let mut area = area.centred(area.width.min(GREATEST_WIDTH), area.height).inset(6, 6);
        draw_shortcuts(surface, area.cut_top(SHORTCUTS_HEIGHT), actions);
        for hint in hints(family) {
            surface.text_centred(area.cut_bottom(HINT_HEIGHT), hint, Font::NARROW, theme::DIM_TEXT);
        }
        let keycaps = keycaps(family);
        let columns = keycaps.iter().map(|keycap| keycap.place.right()).max().unwrap_or(1);
        let rows = keycaps.iter().map(|keycap| keycap.place.bottom()).max().unwrap_or(1);
        let (across, row_height) = (|x| x * area.width / columns, keyboard_height(family) / rows);
        let shift = keyboard.chord("shift").unwrap_or_default();
        let characters: Vec<_> =
            ('!'..='£').filter_map(|it| Some((it, (keyboard.strokes)(it)?))).collect();
        self.keys.clear();
        for keycap in keycaps {
            let Some(key) = keyboard.key(keycap.name) else { continue };
            let (left, right) = (across(keycap.place.x), across(keycap.place.right()));
            let (top, height) = (keycap.place.y * row_height, keycap.place.height * row_height);
            let cell = Rect::new(area.x + left, area.y + top, right - left, height);
            let shifted =
                characters.iter().find(|(_, chords)| *chords == [shift | key]).map(|it| it.0);
            let hovered = self.keys.add(cell, key.into());
            keycap.draw(surface, cell, shifted, (down | self.latched).contains(key), hovered);
        }
    }
}

fn draw_shortcuts(surface: &mut Surface, mut area: Rect, actions: &mut Hotspots<Action>) {
    let mut legend = area.cut_left(36);
    legend.cut_top(32);
    surface.text_left(legend.cut_top(14), "Shift", Font::SMALL, theme::FAINT_TEXT);
    let width = area.width / SHORTCUTS.len() as i32;
    for shortcut in &SHORTCUTS {
        let mut cell = area.cut_left(width).inset(1, 0);
        let mut cap = cell.cut_top(31);
        let hovered = actions.add(cap, shortcut.plain.1.clone());
        surface.fill_rounded(cap, if hovered { theme::HOVER } else { theme::RAISED });
        surface.text_centred(
            cap.cut_top(17),
            &format!("{:?}", shortcut.key),
            Font::BOLD,
            theme::ACCENT,
        );
        surface.text_centred(cap.cut_top(10), shortcut.plain.0, Font::NARROW, theme::TEXT);
        if let Some((label, action)) = &shortcut.shifted {
            let below = cell.inset(0, 1).cut_top(14);
            let colour =
                if actions.add(below, action.clone()) { theme::TEXT } else { theme::DIM_TEXT };
            surface.text_centred(below, label, Font::SMALL, colour);
        }
    }
}
