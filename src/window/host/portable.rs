//! Any desktop, through minifb alone.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Result, bail};
use minifb::{InputCallback, MouseButton, MouseMode, Window};

use super::{Desktop, News, Size, create_window};
use crate::window::event::{Button, HostEvent, HostKey, Modifiers};
use crate::window::ui::{Colour, Point, Rect};

/// The mouse is only ever sampled, so this must be shorter than a click.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// What minifb calls back with. Polling its key states would lose short taps.
enum Report {
    Key(HostKey, bool),
    Character(char),
}

#[derive(Clone, Default)]
struct Reports(Rc<RefCell<Vec<Report>>>);

impl InputCallback for Reports {
    fn add_char(&mut self, code: u32) {
        let printable = char::from_u32(code).filter(|character| !character.is_control());
        self.0.borrow_mut().extend(printable.map(Report::Character));
    }

    fn set_key_state(&mut self, key: HostKey, down: bool) {
        self.0.borrow_mut().push(Report::Key(key, down));
    }
}

#[derive(Default)]
pub struct Portable {
    reports: Reports,
    down: BTreeSet<HostKey>,
    pointer: Point,
    buttons: [bool; 2],
    focused: bool,
    /// What was gathered while presenting, since minifb reads events then too.
    events: Vec<HostEvent>,
}

impl Portable {
    pub fn new(window: &mut Window) -> Self {
        let portable = Self::default();
        window.set_input_callback(Box::new(portable.reports.clone()));
        portable
    }

    fn modifiers(&self) -> Modifiers {
        let either = |left, right| self.down.contains(&left) || self.down.contains(&right);
        let alt = either(HostKey::LeftAlt, HostKey::RightAlt);
        Modifiers {
            shift: either(HostKey::LeftShift, HostKey::RightShift),
            // Windows reports AltGr as Ctrl with Alt.
            ctrl: either(HostKey::LeftCtrl, HostKey::RightCtrl) && !alt,
            alt,
        }
    }

    fn press(&mut self, key: HostKey, text: Option<char>) {
        let repeat = !self.down.insert(key);
        let modifiers = self.modifiers();
        let text = text.filter(|_| !modifiers.ctrl);
        self.events.push(HostEvent::KeyDown { key, modifiers, text, repeat });
    }

    fn release(&mut self, key: HostKey) {
        self.down.remove(&key);
        self.events.push(HostEvent::KeyUp { key });
    }

    /// A character comes just before its key on Wayland, and just after it elsewhere.
    fn gather_keys(&mut self) {
        let character_first = cfg!(not(any(windows, target_os = "macos")));
        let reports = self.reports.0.take();
        let mut rest = reports.as_slice();
        while let [first, others @ ..] = rest {
            rest = others;
            match (first, others, character_first) {
                (&Report::Character(text), [Report::Key(key, true), others @ ..], true) => {
                    self.press(*key, Some(text));
                    rest = others;
                }
                (&Report::Key(key, true), [Report::Character(text), others @ ..], false) => {
                    self.press(key, Some(*text));
                    rest = others;
                }
                (&Report::Key(key, true), ..) => self.press(key, None),
                (&Report::Key(key, false), ..) => self.release(key),
                (&Report::Character(text), ..) => {
                    self.press(HostKey::Unknown, Some(text));
                    self.release(HostKey::Unknown);
                }
            }
        }
    }

    fn gather(&mut self, window: &mut Window) {
        self.gather_keys();
        let focused = window.is_active();
        if std::mem::replace(&mut self.focused, focused) && !focused {
            self.down.clear();
            self.events.push(HostEvent::FocusLost);
        }
        let (x, y) = window.get_mouse_pos(MouseMode::Pass).unwrap_or_default();
        let at = Point::new(x as i32, y as i32);
        if std::mem::replace(&mut self.pointer, at) != at {
            self.events.push(HostEvent::MouseMove { at });
        }
        let buttons = [(MouseButton::Left, Button::Left), (MouseButton::Right, Button::Right)];
        for ((theirs, button), was_down) in buttons.into_iter().zip(&mut self.buttons) {
            let down = window.get_mouse_down(theirs);
            match (std::mem::replace(was_down, down), down) {
                (false, true) => self.events.push(HostEvent::MouseDown { at, button }),
                (true, false) => self.events.push(HostEvent::MouseUp { at, button }),
                _ => {}
            }
        }
        if let Some((_, turn)) = window.get_scroll_wheel().filter(|&(_, turn)| turn != 0.0) {
            // Wayland alone counts towards the end of a list.
            let sign = if cfg!(any(windows, target_os = "macos")) { -1 } else { 1 };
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
        News { events: std::mem::take(&mut self.events), ..News::default() }
    }

    fn present(&mut self, window: &mut Window, pixels: &[Colour], _: &[Rect]) -> Result<()> {
        let (width, height) = window.get_size();
        window.update_with_buffer(pixels, width, height)?;
        self.gather(window);
        Ok(())
    }

    /// minifb cannot resize a window, so another takes its place.
    fn resize(&mut self, window: &mut Window, size: Size) -> Result<()> {
        *window = create_window("beamstep", size)?;
        *self = Self::new(window);
        self.events.push(HostEvent::FocusLost);
        Ok(())
    }

    fn fill_screen(&mut self, _: &mut Window, _: bool) -> Result<()> {
        bail!("here only the desktop can fill the screen\nhelp: use its own key or button")
    }
}
