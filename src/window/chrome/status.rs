//! The line under the picture.

use crate::window::action::{Action, Page};
use crate::window::ui::{Colour, Font, Hotspots, Rect, Surface, theme};

pub const HEIGHT: i32 = 24;
const PADDING: i32 = 8;
/// The message keeps this much room, whatever chips that crowds out.
const LEAST_MESSAGE_WIDTH: i32 = 80;

/// A few words at the right, which can be clicked.
#[derive(Clone, PartialEq)]
pub struct Chip {
    pub text: String,
    pub colour: Colour,
    pub action: Action,
}

#[derive(Clone, Default, PartialEq)]
pub struct Status {
    pub message: String,
    pub colour: Colour,
    /// How far the tape has got, in thousandths.
    pub progress: Option<i32>,
    /// From the right.
    pub chips: Vec<Chip>,
}

const MENU: &str = "Menu";

fn chip_width(text: &str) -> i32 {
    Font::BODY.measure(text) + 2 * PADDING
}

impl Status {
    /// Whether a message would show whole on a line of this width.
    pub fn has_room_for(&self, message: &str, width: i32) -> bool {
        let chips: i32 = self.chips.iter().map(|chip| chip_width(&chip.text)).sum();
        !message.contains('\n') && chip_width(MENU) + chip_width(message) + chips <= width
    }

    pub fn draw(&self, surface: &mut Surface, mut area: Rect, hotspots: &mut Hotspots<Action>) {
        surface.fill(area, theme::PANEL);
        let top = area.cut_top(2);
        if let Some(progress) = self.progress {
            surface.fill(top, theme::OUTLINE);
            surface.fill(Rect { width: top.width * progress / 1000, ..top }, theme::ACCENT);
        }
        area.cut_bottom(2);
        let mut chip = |area: Rect, text: &str, colour: Colour, action: Action| {
            if hotspots.add(area, action) {
                surface.fill_rounded(area.inset(2, 0), theme::HOVER);
            }
            surface.text_centred(area, text, Font::BODY, colour);
        };
        chip(area.cut_left(chip_width(MENU)), MENU, theme::ACCENT, Action::Show(Page::Main));
        for Chip { text, colour, action } in &self.chips {
            if area.width - chip_width(text) >= LEAST_MESSAGE_WIDTH {
                chip(area.cut_right(chip_width(text)), text, *colour, action.clone());
            }
        }
        surface.text_left(area.inset(PADDING, 0), &self.message, Font::BODY, self.colour);
    }
}
