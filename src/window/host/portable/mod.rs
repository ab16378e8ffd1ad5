//! Windows, macOS and Wayland: minifb, with what it lacks on each in a file of its own.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(any(windows, target_os = "macos")), path = "wayland.rs")]
mod native;

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use minifb::{InputCallback, MouseButton, MouseMode, Window};

use super::keyboard::{Keyboard, Platform, Report};
use super::{Desktop, News, Size, create_window};
use crate::window::event::{Button, HostEvent, HostKey};
use crate::window::ui::{Colour, Point, Rect};
use native::Native;
pub use native::screen;

/// minifb only samples the mouse, so this must be shorter than a click.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

thread_local! {
    /// What minifb and the platform call back with, in order. Polling would lose short taps.
    static REPORTS: RefCell<Vec<Report>> = const { RefCell::new(Vec::new()) };
    /// Each press and release of a button, where the platform tells of them.
    static CLICKS: RefCell<Vec<(Button, bool)>> = const { RefCell::new(Vec::new()) };
    static DROPPED: RefCell<Option<PathBuf>> = const { RefCell::new(None) };
}

fn report(report: Report) {
    REPORTS.with_borrow_mut(|reports| reports.push(report));
}

fn report_key(key: HostKey, down: bool) {
    report(if down { Report::Down(key) } else { Report::Up(key) });
}

struct Callback;

impl InputCallback for Callback {
    fn add_char(&mut self, code: u32) {
        char::from_u32(code).map(Report::Character).into_iter().for_each(report);
    }

    fn set_key_state(&mut self, key: HostKey, down: bool) {
        report_key(key, down);
    }
}

/// A window whose keys are reported.
fn open_window(size: Size) -> Result<Window> {
    let mut window = create_window("beamstep", size)?;
    window.set_input_callback(Box::new(Callback));
    // Until its first update on Windows, minifb misses every message, a new size too.
    window.update();
    Ok(window)
}

pub struct Portable {
    native: Native,
    keyboard: Keyboard,
    pointer: Point,
    buttons: [bool; 2],
    focused: bool,
    /// What was gathered while presenting, since minifb reads events then too.
    events: Vec<HostEvent>,
}

impl Portable {
    pub fn open(size: Size) -> Result<(Window, Self)> {
        let window = open_window(size)?;
        let (native, keyboard) = (Native::attach(&window), Keyboard::new(native::PLATFORM));
        let (pointer, buttons, focused, events) = Default::default();
        Ok((window, Self { native, keyboard, pointer, buttons, focused, events }))
    }

    fn gather(&mut self, window: &mut Window) {
        let focused = self.native.has_keyboard(window);
        if std::mem::replace(&mut self.focused, focused) && !focused {
            report(Report::FocusLost);
        }
        self.events.extend(self.keyboard.translate(&REPORTS.take()));
        self.events.extend(DROPPED.take().map(HostEvent::Dropped));
        let (x, y) = window.get_mouse_pos(MouseMode::Pass).unwrap_or_default();
        let at = Point::new(x as i32, y as i32);
        if std::mem::replace(&mut self.pointer, at) != at {
            self.events.push(HostEvent::MouseMove { at });
        }
        let buttons = [(MouseButton::Left, Button::Left), (MouseButton::Right, Button::Right)];
        let samples = buttons.map(|(theirs, button)| (button, window.get_mouse_down(theirs)));
        for (button, down) in CLICKS.take().into_iter().chain(samples) {
            match (std::mem::replace(&mut self.buttons[button as usize], down), down) {
                (false, true) => self.events.push(HostEvent::MouseDown { at, button }),
                (true, false) => self.events.push(HostEvent::MouseUp { at, button }),
                _ => {}
            }
        }
        if let Some((_, turn)) = window.get_scroll_wheel().filter(|&(_, turn)| turn != 0.0) {
            // Wayland alone counts towards the end of a list.
            let sign = if native::PLATFORM == Platform::Wayland { 1 } else { -1 };
            self.events.push(HostEvent::Wheel { at, notches: sign * turn.signum() as i32 });
        }
    }
}

impl Desktop for Portable {
    fn wait(&mut self, window: &mut Window, time: Duration) -> News {
        if self.events.is_empty() {
            std::thread::sleep(time.min(LONGEST_WAIT));
        }
        window.update();
        self.gather(window);
        let events = std::mem::take(&mut self.events);
        News { events, exposed: false, closed: self.keyboard.wants_to_close }
    }

    fn present(&mut self, window: &mut Window, pixels: &[Colour], _: &[Rect]) -> Result<()> {
        let (width, height) = window.get_size();
        window.update_with_buffer(pixels, width, height)?;
        self.gather(window);
        Ok(())
    }

    fn resize(&mut self, window: &mut Window, size: Size) -> Result<()> {
        self.native.resize(window, size)
    }

    fn fill_screen(&mut self, _: &mut Window, on: bool) -> Result<()> {
        self.native.fill_screen(on)
    }
}
