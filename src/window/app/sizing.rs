//! The window's size and title.

use anyhow::Result;

use crate::common::Family;
use crate::machine::Spec;
use crate::window::chrome::status;
use crate::window::debugger_ui;
use crate::window::host::{Host, Size};
use crate::window::player::Player;
use crate::window::settings::Settings;
use crate::window::view::Border;

/// The share of the screen, in hundredths, that a window may take and leave room for a task bar.
const SCREEN_SHARE: i32 = 90;
/// The menus and the keyboard need this many units.
const CHROME_SIZE: Size = (700, 520);
/// The keyboard, with the paper above it.
const HELP_SIZE: Size = (CHROME_SIZE.0, 560);

/// What decides the window's size. For the debugger, only the screen does.
type Shape = Option<(Family, u8, Border)>;

/// What the window's size and title were last made for.
pub struct Frame {
    shape: Shape,
    title: String,
    pub is_full_screen: bool,
}

/// Pixels to a unit for the menus and the status line.
pub fn chrome_scale((width, height): Size) -> i32 {
    (width / CHROME_SIZE.0).min(height / CHROME_SIZE.1).max(1)
}

fn suitable_size(spec: &Spec, settings: &Settings, screen: Size) -> Size {
    let (width, height) = settings.border.size(spec);
    let at_scale = |scale: i32| {
        let (width, height) = (width * scale, height * scale);
        let with_bar = |chrome: i32| (width, height + status::HEIGHT * chrome);
        with_bar(chrome_scale(with_bar(chrome_scale((width, height)) + 1)))
    };
    let (most, share) = match settings.scale {
        0 => (i32::MAX, SCREEN_SHARE),
        scale => (scale.into(), 100),
    };
    let fits = |&(width, height): &Size| width <= screen.0 && height <= screen.1 * share / 100;
    (1..=most).map(at_scale).take_while(fits).last().unwrap_or(at_scale(1))
}

fn title(player: &Player) -> String {
    let model = player.machine().model().title();
    let game = player.game.path.as_ref().map(|_| format!("{} - ", player.game.name));
    format!("{}{model} - beamstep", game.unwrap_or_default())
}

fn shape(player: &Player, settings: &Settings, is_debugging: bool) -> Shape {
    (!is_debugging).then_some((player.machine().model().family(), settings.scale, settings.border))
}

fn size_for(shape: Shape, spec: &Spec, settings: &Settings, screen: Size) -> Size {
    shape.map_or(debugger_ui::size_on(screen), |_| suitable_size(spec, settings, screen))
}

pub fn open(player: &Player, settings: &Settings) -> Result<(Host, Frame)> {
    let shape = shape(player, settings, player.wants_debugger());
    let frame = Frame { shape, title: title(player), is_full_screen: false };
    let spec = player.machine().spec();
    Ok((Host::open(&frame.title, |screen| size_for(shape, spec, settings, screen))?, frame))
}

/// The keyboard's legends cannot be read in a small window.
pub fn make_room_for_help(host: &mut Host) -> Result<()> {
    let (size, screen) = (host.size(), host.screen());
    let wanted = (size.0.max(HELP_SIZE.0.min(screen.0)), size.1.max(HELP_SIZE.1.min(screen.1)));
    if wanted == size { Ok(()) } else { host.resize(wanted) }
}

impl Frame {
    /// Keeps the size and the title right for the machine, the game and the settings.
    pub fn follow(
        &mut self,
        host: &mut Host,
        player: &mut Player,
        settings: &Settings,
        is_debugging: bool,
    ) {
        let shape = shape(player, settings, is_debugging);
        if !self.is_full_screen && std::mem::replace(&mut self.shape, shape) != shape {
            let size = size_for(shape, player.machine().spec(), settings, host.screen());
            player.attempt(host.resize(size));
            self.title.clear();
        }
        let title = title(player);
        if self.title != title {
            host.set_title(&title);
            self.title = title;
        }
    }
}
