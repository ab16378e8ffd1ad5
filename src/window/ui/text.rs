//! Text, in fixed-width fonts that cover Latin-1. Any other character shows as `?`.

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1};
use embedded_graphics::pixelcolor::raw::RawU24;
use embedded_graphics::text::Baseline;
use embedded_graphics::text::renderer::TextRenderer;

use super::{Colour, Point, Rect, Surface};

#[derive(Clone, Copy)]
pub struct Font(&'static MonoFont<'static>);

impl Font {
    pub const TINY: Self = Self(&iso_8859_1::FONT_5X8);
    pub const SMALL: Self = Self(&iso_8859_1::FONT_6X10);
    pub const NARROW: Self = Self(&iso_8859_1::FONT_6X13);
    pub const BODY: Self = Self(&iso_8859_1::FONT_7X14);
    pub const BOLD: Self = Self(&iso_8859_1::FONT_7X14_BOLD);
    pub const TITLE: Self = Self(&iso_8859_1::FONT_9X18_BOLD);

    /// The width of a character.
    pub const fn width(self) -> i32 {
        self.0.character_size.width as i32
    }

    pub const fn height(self) -> i32 {
        self.0.character_size.height as i32
    }

    pub fn measure(self, text: &str) -> i32 {
        text.chars().count() as i32 * self.width()
    }

    /// How many characters fit in `width`.
    pub fn columns(self, width: i32) -> usize {
        (width / self.width()).max(0) as usize
    }

    /// `text`, ending in two dots if it had to be cut to fit in `width`.
    fn shorten(self, text: &str, width: i32) -> String {
        if self.measure(text) <= width {
            return text.to_owned();
        }
        text.chars().take(self.columns(width).saturating_sub(2)).chain("..".chars()).collect()
    }

    /// The lines of `text`, broken at spaces where possible to fit in `width`.
    pub fn wrap(self, text: &str, width: i32) -> Vec<&str> {
        let columns = self.columns(width).max(1);
        let mut lines = Vec::new();
        for mut rest in text.lines() {
            while let Some((limit, next)) = rest.char_indices().nth(columns) {
                let space = rest[..limit + next.len_utf8()].rfind(' ').filter(|&at| at > 0);
                let (line, after) = rest.split_at(space.unwrap_or(limit));
                lines.push(line);
                rest = after.trim_start_matches(' ');
            }
            lines.push(rest);
        }
        lines
    }
}

impl Surface<'_> {
    /// Writes one line from its top left, and gives the place where the next text would start.
    pub fn text(&mut self, at: Point, text: &str, font: Font, colour: Colour) -> Point {
        let style = MonoTextStyle::new(font.0, RawU24::new(colour).into());
        let Ok(next) = style.draw_string(text, at, Baseline::Top, self);
        next
    }

    /// Writes one line at the left of `area`, halfway down, cut to fit.
    pub fn text_left(&mut self, area: Rect, text: &str, font: Font, colour: Colour) -> Point {
        let at = area.centred(area.width, font.height()).top_left();
        self.text(at, &font.shorten(text, area.width), font, colour)
    }

    pub fn text_centred(&mut self, area: Rect, text: &str, font: Font, colour: Colour) {
        let width = font.measure(text).min(area.width);
        self.text_left(area.centred(width, area.height), text, font, colour);
    }

    pub fn text_right(&mut self, mut area: Rect, text: &str, font: Font, colour: Colour) {
        self.text_left(area.cut_right(font.measure(text)), text, font, colour);
    }
}
