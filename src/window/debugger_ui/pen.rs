//! Drawing that also finds out what the mouse is over, and the few widgets that the panels share.

use std::ops::{Deref, DerefMut, Range};

use super::ui_action::{Scroll, UiAction, direction_of};
use super::view::View;
use crate::debug::timeline::Direction;
use crate::window::ui::{Colour, Font, Point, Rect, Surface, theme};

pub const HEADER_HEIGHT: i32 = 24;
pub const ROW_HEIGHT: i32 = 15;
pub const PADDING: i32 = 8;

/// A control's colours while it is not lit, and the room after it.
struct Look {
    face: Colour,
    text: Colour,
    gap: i32,
}

const BUTTON: Look = Look { face: theme::RAISED, text: theme::TEXT, gap: 3 };
const TAB: Look = Look { face: theme::PANEL, text: theme::DIM_TEXT, gap: 1 };

/// What the mouse would do where it is.
#[derive(Default)]
pub struct Hover {
    pub click: Option<UiAction>,
    pub right_click: Option<UiAction>,
    pub scroll: Option<Scroll>,
    /// Whether moving sideways with the button down keeps clicking.
    pub drags: bool,
    pub hint: String,
}

pub struct Pen<'a> {
    surface: Surface<'a>,
    pointer: Option<Point>,
    pub hover: &'a mut Hover,
}

impl<'a> Deref for Pen<'a> {
    type Target = Surface<'a>;

    fn deref(&self) -> &Surface<'a> {
        &self.surface
    }
}

impl DerefMut for Pen<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.surface
    }
}

/// A button's words, and the key that does the same.
#[derive(Clone, Copy)]
pub struct Label<'a>(pub &'a str, pub &'a str);

impl Label<'_> {
    pub fn width(self) -> i32 {
        let key = if self.1.is_empty() { 0 } else { Font::SMALL.measure(self.1) + 5 };
        Font::BODY.measure(self.0) + key + 2 * PADDING - 2
    }
}

impl<'a> Pen<'a> {
    pub fn new(surface: Surface<'a>, pointer: Option<Point>, hover: &'a mut Hover) -> Self {
        Self { surface, pointer, hover }
    }

    /// A pen that neither draws nor feels the mouse outside `area`.
    pub fn within(&mut self, area: Rect) -> Pen<'_> {
        Pen {
            pointer: self.pointer_in(area),
            surface: self.surface.clipped(area),
            hover: self.hover,
        }
    }

    pub fn pointer_in(&self, area: Rect) -> Option<Point> {
        self.pointer.filter(|&pointer| area.contains(pointer))
    }

    /// Makes `area` clickable, and tells whether the mouse is over it.
    pub fn on_click(&mut self, area: Rect, action: impl Into<UiAction>, hint: &str) -> bool {
        let is_over = self.pointer_in(area).is_some();
        if is_over {
            (self.hover.click, self.hover.hint) = (Some(action.into()), hint.into());
        }
        is_over
    }

    /// A row or word that lights up under the mouse.
    pub fn link(&mut self, area: Rect, action: impl Into<UiAction>, hint: &str) -> bool {
        let is_over = self.on_click(area, action, hint);
        if is_over {
            self.tint(area, theme::TEXT, 24);
        }
        is_over
    }

    pub fn on_scroll(&mut self, area: Rect, scroll: Scroll) {
        if self.pointer_in(area).is_some() {
            self.hover.scroll = Some(scroll);
        }
    }

    /// Draws a panel, and gives its header and its body.
    pub fn panel(&mut self, mut area: Rect, title: &str) -> (Rect, Rect) {
        self.fill_rounded(area, theme::PANEL);
        let mut header = area.cut_top(HEADER_HEIGHT);
        self.fill(header.cut_bottom(1), theme::RAISED);
        if title.is_empty() {
            return (header.inset(2, 2), area);
        }
        header = header.inset(PADDING, 0);
        self.text_left(
            header.cut_left(Font::BOLD.measure(title) + PADDING),
            title,
            Font::BOLD,
            theme::DIM_TEXT,
        );
        (header, area)
    }

    pub fn label(&mut self, area: Rect, Label(words, key): Label, colour: Colour) {
        let end = self.text_left(area.inset(PADDING - 1, 0), words, Font::BODY, colour);
        self.text(end + Point::new(5, 3), key, Font::SMALL, theme::DIM_TEXT);
    }

    /// Takes a button off the left of `row`. One that is `on` is lit.
    pub fn button(
        &mut self,
        row: &mut Rect,
        label: Label,
        on: bool,
        action: impl Into<UiAction>,
        hint: &str,
    ) {
        self.control(row, label, BUTTON, on, action.into(), hint);
    }

    /// As a button, but flat until it is lit.
    pub fn tab(
        &mut self,
        row: &mut Rect,
        label: Label,
        on: bool,
        action: impl Into<UiAction>,
        hint: &str,
    ) {
        self.control(row, label, TAB, on, action.into(), hint);
    }

    fn control(
        &mut self,
        row: &mut Rect,
        label: Label,
        look: Look,
        on: bool,
        action: UiAction,
        hint: &str,
    ) {
        let area = row.cut_left(label.width());
        self.face(area, on, look.face, action, hint);
        self.label(area, label, if on { theme::TEXT } else { look.text });
        row.cut_left(look.gap);
    }

    /// Takes a label between a back and a forward button off the left of `row`. `side` is given
    /// -1 or 1, and says what that button does.
    pub fn rocker(
        &mut self,
        row: &mut Rect,
        label: Label,
        side: impl Fn(i32) -> (UiAction, String),
    ) {
        const ARROW_WIDTH: i32 = 22;
        let mut area = row.cut_left(label.width() + 2 * ARROW_WIDTH - PADDING);
        self.fill_rounded(area, theme::RAISED);
        let ends = [(area.cut_left(ARROW_WIDTH), -1), (area.cut_right(ARROW_WIDTH), 1)];
        for (end, step) in ends {
            let (action, hint) = side(step);
            self.face(end, false, theme::RAISED, action, &hint);
            self.arrow(end, direction_of(step), theme::ACCENT);
        }
        let (action, hint) = side(1);
        self.on_click(area, action, &hint);
        self.label(area.inset(-PADDING / 2, 0), label, theme::TEXT);
        row.cut_left(3);
    }

    fn face(&mut self, area: Rect, on: bool, resting: Colour, action: UiAction, hint: &str) {
        let face = match (on, self.on_click(area, action, hint)) {
            (true, _) => theme::SELECTION,
            (false, true) => theme::HOVER,
            (false, false) => resting,
        };
        self.fill_rounded(area, face);
    }

    /// A triangle in the middle of `area`.
    pub fn arrow(&mut self, area: Rect, direction: Direction, colour: Colour) {
        let mut columns = area.centred(5, 9);
        for narrowing in 0..5 {
            let column = match direction {
                Direction::Forward => columns.cut_left(1),
                Direction::Back => columns.cut_right(1),
            };
            self.fill(column.inset(0, narrowing), colour);
        }
    }

    /// Writes pieces of text one after another from the left of `row`, cutting the last to fit.
    pub fn spans(&mut self, mut row: Rect, font: Font, spans: &[(&str, Colour)]) {
        for &(text, colour) in spans {
            if row.width >= font.measure(text).min(2 * font.width()) {
                self.text_left(row, text, font, colour);
            }
            row.cut_left(font.measure(text));
        }
    }

    /// Shows, just right of `area`, which of `count` rows are in it.
    pub fn scroll_bar(&mut self, area: Rect, shown: Range<usize>, count: usize) {
        if shown.len() < count {
            let length = (area.height * shown.len() as i32 / count as i32).max(PADDING);
            let top = (area.height - length) * shown.start as i32 / (count - shown.len()) as i32;
            self.fill(Rect::new(area.right() + 3, area.y + top, 3, length), theme::FAINT_TEXT);
        }
    }

    /// Says why a panel is empty.
    pub fn placeholder(&mut self, area: Rect, text: &str) {
        let lines = Font::BODY.wrap(text, area.width - 4 * PADDING);
        let mut block = area.centred(area.width, lines.len() as i32 * (ROW_HEIGHT + 2));
        for line in lines {
            self.text_centred(block.cut_top(ROW_HEIGHT + 2), line, Font::BODY, theme::FAINT_TEXT);
        }
    }
}

/// The whole rows that fit in `area`, from the top.
pub fn rows(area: Rect) -> impl ExactSizeIterator<Item = Rect> {
    (0..area.height / ROW_HEIGHT)
        .map(move |row| Rect::new(area.x, area.y + row * ROW_HEIGHT, area.width, ROW_HEIGHT))
}

impl View {
    /// How many of a list's rows to skip, keeping its end from scrolling out of `area`.
    pub(super) fn scrolled(&mut self, pen: &mut Pen, area: Rect, count: usize) -> usize {
        let shown = rows(area).len();
        self.hidden_rows = self.hidden_rows.min(count.saturating_sub(shown));
        pen.scroll_bar(area, self.hidden_rows..self.hidden_rows + shown, count);
        self.hidden_rows
    }
}
