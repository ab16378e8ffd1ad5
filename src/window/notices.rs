//! What the user is told, one thing after another.

use std::collections::VecDeque;
use std::time::Duration;

use crate::window::ui::{Font, Rect, Surface, theme};

const LEAST_TIME: Duration = Duration::from_millis(2000);
const TIME_A_CHARACTER: Duration = Duration::from_millis(45);
const MOST_WAITING: usize = 8;
const MOST_LINES: usize = 12;
const LINE_HEIGHT: i32 = 17;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The answer to what the user just did. It takes the place of an earlier one.
    Done,
    Note,
    /// It stays until the user does something.
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub kind: Kind,
    pub text: String,
}

#[derive(Default)]
pub struct Notices {
    queue: VecDeque<Notice>,
    shown_for: Duration,
}

impl Notices {
    pub fn current(&self) -> Option<&Notice> {
        self.queue.front()
    }

    pub fn add(&mut self, kind: Kind, text: String) {
        let notice = Notice { kind, text };
        self.queue.retain(|old| old.kind != Kind::Done && *old != notice);
        if kind == Kind::Note {
            self.queue.push_back(notice);
        } else {
            self.queue.push_front(notice);
            self.shown_for = Duration::ZERO;
        }
        self.queue.truncate(MOST_WAITING);
    }

    /// Lets time pass, which takes away a notice that has been up long enough to read. A paused
    /// window stays just as it is.
    pub fn age(&mut self, time: Duration, is_paused: bool) {
        let Some(Notice { kind, text }) = self.current() else { return };
        let reading_time = LEAST_TIME + TIME_A_CHARACTER * text.len() as u32;
        if *kind != Kind::Error && !is_paused && self.shown_for >= reading_time {
            self.dismiss();
        }
        self.shown_for += time;
    }

    /// The user has pressed something, so a notice that they had time to see can go.
    pub fn acknowledge(&mut self) {
        if self.current().is_some_and(|it| it.kind != Kind::Note) && self.shown_for >= LEAST_TIME {
            self.dismiss();
        }
    }

    pub fn dismiss(&mut self) {
        self.queue.pop_front();
        self.shown_for = Duration::ZERO;
    }
}

impl Notice {
    /// Draws a box at the bottom of `room`, and gives its area.
    pub fn draw(&self, surface: &mut Surface, room: Rect) -> Rect {
        let mut room = room.inset(10, 8);
        let mut lines = Font::BODY.wrap(&self.text, room.width.min(900) - 30);
        lines.truncate(MOST_LINES);
        let width = lines.iter().map(|line| Font::BODY.measure(line)).max().unwrap_or(0) + 30;
        let height = lines.len() as i32 * LINE_HEIGHT + 16;
        let area = room.cut_bottom(height).centred(width, height);
        surface.fill(area, theme::PANEL);
        surface.outline(area, theme::OUTLINE);
        let mut inside = area;
        let stripe = if self.kind == Kind::Error { theme::ERROR } else { theme::ACCENT };
        surface.fill(inside.cut_left(4), stripe);
        let (mut inside, mut colour) = (inside.inset(13, 8), theme::TEXT);
        for line in lines {
            if line.starts_with("help: ") {
                colour = theme::DIM_TEXT;
            }
            surface.text_left(inside.cut_top(LINE_HEIGHT), line, Font::BODY, colour);
        }
        area
    }
}
