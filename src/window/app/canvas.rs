//! The window's pixels, and what was last drawn on them.

use crate::common::KeySet;
use crate::window::action::Action;
use crate::window::chrome::status::Status;
use crate::window::host::Size;
use crate::window::notices::Notice;
use crate::window::ui::{Colour, Hotspots, Point, Rect};
use crate::window::view::{Placement, View};

pub struct Canvas {
    pub pixels: Vec<Colour>,
    pub size: Size,
    /// Pixels to a unit.
    pub scale: i32,
    /// Everything must be drawn again.
    pub is_stale: bool,
    pub has_new_picture: bool,
    pub view: View,
    pub placement: Option<Placement>,
    pub status: Status,
    pub notice: Option<Notice>,
    pub lit_keys: KeySet,
    /// Where a notice too long for the status line lies.
    pub banner: Option<Rect>,
    /// Where the help panel lies over the debugger.
    pub help_panel: Rect,
    /// Those of the status line, and those of the help panel.
    pub hotspots: [Hotspots<Action>; 2],
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            pixels: Vec::new(),
            size: (0, 0),
            scale: 1,
            is_stale: true,
            has_new_picture: false,
            view: View::default(),
            placement: None,
            status: Status::default(),
            notice: None,
            lit_keys: KeySet::NONE,
            banner: None,
            help_panel: Rect::default(),
            hotspots: Default::default(),
        }
    }
}

impl Canvas {
    pub fn action_at(&self, point: Point) -> Option<&Action> {
        self.hotspots.iter().find_map(|hotspots| hotspots.at(point)).map(|(_, action)| action)
    }

    /// Forgets what the player's own view had drawn.
    pub fn start_afresh(&mut self) {
        self.banner = None;
        self.hotspots.iter_mut().for_each(Hotspots::clear);
    }

    pub fn whole(&self) -> Rect {
        Rect::new(0, 0, self.size.0, self.size.1)
    }

    pub fn in_pixels(&self, Rect { x, y, width, height }: Rect) -> Rect {
        Rect::new(x * self.scale, y * self.scale, width * self.scale, height * self.scale)
    }
}
