//! One line of text that the user is typing.

use super::{Font, Rect, Surface, theme};
use crate::window::event::{HostEvent, HostKey};

/// What an event did to the line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Changed,
    Moved,
    /// The event is not one for an editor: Enter, Tab, Escape, Up and Down are the caller's.
    Ignored,
}

#[derive(Clone, Debug, Default)]
pub struct LineEditor {
    text: String,
    /// A byte offset in `text`.
    cursor: usize,
}

impl LineEditor {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The cursor, as a byte offset in the text.
    pub fn cursor(&self) -> usize {
        self.cursor
    }

    /// Replaces the text, and puts the cursor at its end.
    pub fn set(&mut self, text: &str) {
        self.take();
        self.insert(text);
    }

    pub fn set_around_cursor(&mut self, before: &str, after: &str) {
        self.set(before);
        self.text.push_str(after);
    }

    /// Gives the text, and leaves the line empty.
    pub fn take(&mut self) -> String {
        std::mem::take(self).text
    }

    pub fn insert(&mut self, text: &str) {
        self.text.insert_str(self.cursor, text);
        self.cursor += text.len();
    }

    pub fn handle(&mut self, event: &HostEvent) -> Edit {
        match event {
            HostEvent::Paste(text) => {
                self.insert(&text.lines().next().unwrap_or_default().replace('\t', " "));
                Edit::Changed
            }
            HostEvent::KeyDown { text: Some(character), .. } => {
                self.insert(character.encode_utf8(&mut [0; 4]));
                Edit::Changed
            }
            HostEvent::KeyDown { key, modifiers, .. } => self.press(*key, modifiers.ctrl),
            _ => Edit::Ignored,
        }
    }

    fn press(&mut self, key: HostKey, by_word: bool) -> Edit {
        let (before, after) = self.text.split_at(self.cursor);
        let in_word = |character: char| character.is_alphanumeric() || character == '_';
        let between_words = |character: char| !in_word(character);
        let (kept_before, kept_after) = if by_word {
            let before = before.trim_end_matches(between_words).trim_end_matches(in_word);
            (before, after.trim_start_matches(between_words).trim_start_matches(in_word))
        } else {
            let before = before.strip_suffix(|_| true).unwrap_or(before);
            (before, after.strip_prefix(|_| true).unwrap_or(after))
        };
        let (previous, next) = (kept_before.len(), self.text.len() - kept_after.len());
        let (cursor, removed) = match key {
            HostKey::Left => (previous, 0..0),
            HostKey::Right => (next, 0..0),
            HostKey::Home => (0, 0..0),
            HostKey::End => (self.text.len(), 0..0),
            HostKey::Backspace => (previous, previous..self.cursor),
            HostKey::Delete => (self.cursor, self.cursor..next),
            _ => return Edit::Ignored,
        };
        self.cursor = cursor;
        if self.text.drain(removed).count() > 0 { Edit::Changed } else { Edit::Moved }
    }

    /// Draws the part of the line round the cursor, and the cursor if the line has the keyboard.
    pub fn draw(&self, surface: &mut Surface, area: Rect, font: Font, focused: bool) {
        let column = self.text[..self.cursor].chars().count();
        let columns = font.columns(area.width - 2);
        let hidden = column.saturating_sub(columns);
        let shown: String = self.text.chars().skip(hidden).take(columns).collect();
        let top = surface.text_left(area, &shown, font, theme::TEXT).y;
        if focused {
            let x = area.x + (column - hidden) as i32 * font.width();
            surface.fill(Rect::new(x, top, 2, font.height()), theme::ACCENT);
        }
    }
}
