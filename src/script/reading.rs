//! The text on a session's picture, in the firmware's font, those that `font` lines name, and
//! those that are found in memory.

use super::args::quoted;
use super::session::Session;
use crate::machine::text::{Font, FontFinder, Reader, Search};

/// How often a wait looks for a font that has been unpacked since it began.
const LOOK_PERIOD_FRAMES: u64 = 8;

impl Session {
    /// A game may unpack its font after the `font` line, or overwrite it after printing, so each
    /// counts as it was then and as it is now.
    fn named_fonts(&self) -> Vec<Font> {
        let mut fonts = Vec::new();
        for (place, earlier) in &self.fonts {
            let now = Font::in_memory(earlier.glyph_count(), |distance| {
                self.machine.byte_at(place.after(distance))
            });
            fonts.extend((now != *earlier).then(|| earlier.clone()));
            fonts.push(now);
        }
        fonts
    }

    fn reader_with(&self, found: &[Font]) -> Reader {
        let firmware = [Font::of_firmware(&self.machine)];
        Reader::new(&self.machine, &[&firmware, &self.named_fonts()[..], found].concat())
    }

    /// The picture's text, a line a row.
    pub fn text(&self) -> Vec<String> {
        let reader = self.reader_with(FontFinder::new(&self.machine).fonts());
        reader.read(self.machine.picture()).lines()
    }

    pub fn shows_text(&self, text: &str) -> bool {
        TextWatch::new(self, text).sees(self)
    }

    /// Why `text` may be on the picture although it cannot be read there.
    pub(super) fn doubt_about(&self, text: &str) -> Option<String> {
        let reader = self.reader_with(FontFinder::new(&self.machine).fonts());
        if let Some(character) = reader.first_unreadable(text) {
            return Some(format!("no font has the character {character:?}"));
        }
        if !self.fonts.is_empty() {
            return None;
        }
        let (x, y) = reader.unread_writing(self.machine.picture(), text)?;
        Some(format!(
            "the picture has shapes that could spell it, which no known font can read, at {x}, {y}\n\
             help: if {} could be written there, name its font with `font ADDR` or use `expect \
             screen` with a region; if not, add `font none`",
            quoted(text)
        ))
    }
}

/// Looks for one text in frame after frame.
pub(super) struct TextWatch<'a> {
    text: &'a str,
    search: Search,
    /// The fonts that the search has, besides the firmware's.
    named: Vec<Font>,
    found: Vec<Font>,
    /// Memory is not searched until the other fonts have failed once.
    finder: Option<FontFinder>,
    looks: u64,
}

impl<'a> TextWatch<'a> {
    pub fn new(session: &Session, text: &'a str) -> Self {
        let (search, named) = (Search::new(session.reader_with(&[]), text), session.named_fonts());
        Self { text, search, named, found: Vec::new(), finder: None, looks: 0 }
    }

    /// Call it after every frame, until it gives true.
    pub fn sees(&mut self, session: &Session) -> bool {
        let machine = session.machine();
        if self.search.is_in(machine) {
            return true;
        }
        let finder = self.finder.get_or_insert_with(|| FontFinder::new(machine));
        self.looks += 1;
        if self.looks.is_multiple_of(LOOK_PERIOD_FRAMES) {
            finder.look(machine);
        }
        let named = session.named_fonts();
        if named == self.named && finder.fonts().last() == self.found.last() {
            return false;
        }
        (self.named, self.found) = (named, finder.fonts().into());
        self.search = Search::new(session.reader_with(&self.found), self.text);
        self.search.is_in(machine)
    }
}
