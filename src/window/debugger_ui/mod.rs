//! The debugger's face. Its panels draw from [`crate::debug::debugger`], and its keys and clicks
//! become that debugger's commands.

mod console;
mod input;
mod panels;
mod pen;
mod ui_action;
mod view;

use self::console::Console;
use self::panels::Scene;
use self::pen::{Hover, Pen};
use self::view::View;
use super::host::Size;
use super::player::Player;
use super::ui::{Point, Rect, Surface};
use crate::debug::debugger::frame_in_view;

/// Text is doubled only where that leaves this many units, which is more than a laptop shows.
const LEAST_SIZE: Size = (1340, 760);
/// The share of the screen, in hundredths, that leaves room for a title and a task bar.
const SCREEN_SHARE: Size = (96, 90);

/// Pixels to a unit in a window of this size.
pub fn scale_for((width, height): Size) -> i32 {
    (width / LEAST_SIZE.0).min(height / LEAST_SIZE.1).max(1)
}

/// The window's size on this screen.
pub fn size_on((width, height): Size) -> Size {
    let height = height * SCREEN_SHARE.1 / 100;
    ((width * SCREEN_SHARE.0 / 100).min(2 * height), height)
}

#[derive(Default)]
pub struct Workbench {
    pub is_shown: bool,
    pub console: Console,
    view: View,
    /// What it last filled.
    area: Rect,
    pointer: Option<Point>,
    /// The row in which a drag began, and the column that it has reached since it was last followed.
    drag: Option<(i32, Option<i32>)>,
}

impl Workbench {
    pub fn draw(&mut self, surface: Surface, player: &Player) {
        self.area = surface.bounds();
        self.draw_with(surface, self.pointer, player);
    }

    /// What the mouse would do at a place, found by drawing on nothing.
    fn probe(&mut self, at: Point, player: &mut Player) -> Hover {
        player.debug.work(|| false);
        self.draw_with(Surface::new(&mut [], 0, 1), Some(at), player)
    }

    fn draw_with(&mut self, surface: Surface, pointer: Option<Point>, player: &Player) -> Hover {
        let mut hover = Hover::default();
        let scene = Scene {
            program: player.debug.program(),
            timeline: player.debug.timeline(),
            debugger: &player.debug.debugger,
            variables: player.debug.session.variables(),
            frame: frame_in_view(player.machine(), player.debug.timeline()),
            paused: player.is_paused(),
            is_watching: player.is_watching(),
        };
        let pen = &mut Pen::new(surface, pointer, &mut hover);
        panels::draw(pen, self.area, scene, &mut self.view, &mut self.console);
        hover
    }
}
