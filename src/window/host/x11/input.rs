//! The thread that reads the keyboard and the mouse, so that the window's loop can sleep.

use std::ffi::c_long;
use std::ptr::null_mut;
use std::sync::mpsc::Sender;

use x11_dl::xlib::{self, XButtonEvent, XEvent, XKeyEvent};

use super::connection::Connection;
use super::keys::Keys;
use crate::window::event::{Button, HostEvent, Modifiers};
use crate::window::ui::Point;

pub enum Signal {
    Event(HostEvent),
    Exposed,
    Destroyed,
}

const WANTED: c_long = xlib::KeyPressMask
    | xlib::KeyReleaseMask
    | xlib::ButtonPressMask
    | xlib::ButtonReleaseMask
    | xlib::PointerMotionMask
    | xlib::FocusChangeMask
    | xlib::ExposureMask
    | xlib::StructureNotifyMask;

/// Sends the events of window `id` from now until nobody receives them.
pub fn listen(connection: Connection, id: xlib::Window, sender: Sender<Signal>) {
    let Connection { xlib, display } = &connection;
    // SAFETY: the display is open, and Xlib allows a null result pointer.
    unsafe {
        (xlib.XkbSetDetectableAutoRepeat)(*display, xlib::True, null_mut());
        (xlib.XSelectInput)(*display, id, WANTED);
        (xlib.XSync)(*display, xlib::False);
    }
    std::thread::spawn(move || {
        let mut keys = Keys::default();
        while connection.next_signal(&mut keys).is_none_or(|signal| sender.send(signal).is_ok()) {}
    });
}

impl Connection {
    fn next_signal(&self, keys: &mut Keys) -> Option<Signal> {
        let mut event = XEvent { pad: [0; 24] };
        // SAFETY: the display is open.
        unsafe { (self.xlib.XNextEvent)(self.display, &mut event) };
        Some(Signal::Event(match event.get_type() {
            xlib::KeyPress => self.key_down(event.into(), keys),
            xlib::KeyRelease => keys.release(XKeyEvent::from(event).keycode)?,
            xlib::ButtonPress => button(event.into(), true)?,
            xlib::ButtonRelease => button(event.into(), false)?,
            xlib::MotionNotify => {
                let motion = xlib::XMotionEvent::from(event);
                HostEvent::MouseMove { at: Point::new(motion.x, motion.y) }
            }
            xlib::FocusOut => {
                *keys = Keys::default();
                HostEvent::FocusLost
            }
            xlib::MappingNotify => {
                // SAFETY: the event is of this type.
                unsafe { (self.xlib.XRefreshKeyboardMapping)(&mut event.mapping) };
                return None;
            }
            xlib::Expose | xlib::ConfigureNotify => return Some(Signal::Exposed),
            xlib::DestroyNotify => return Some(Signal::Destroyed),
            _ => return None,
        }))
    }

    fn key_down(&self, mut event: XKeyEvent, keys: &mut Keys) -> HostEvent {
        let mut symbol = 0;
        // SAFETY: the event is Xlib's own, and no text is asked for.
        let plain_symbol = unsafe {
            (self.xlib.XLookupString)(&mut event, null_mut(), 0, &mut symbol, null_mut());
            (self.xlib.XLookupKeysym)(&mut event, 0)
        };
        let has = |mask| event.state & mask != 0;
        let modifiers = Modifiers {
            shift: has(xlib::ShiftMask),
            ctrl: has(xlib::ControlMask),
            alt: has(xlib::Mod1Mask),
        };
        keys.press(event.keycode, plain_symbol as u32, symbol as u32, modifiers)
    }
}

fn button(event: XButtonEvent, down: bool) -> Option<HostEvent> {
    let at = Point::new(event.x, event.y);
    let button = match event.button {
        xlib::Button1 => Button::Left,
        xlib::Button3 => Button::Right,
        xlib::Button4 if down => return Some(HostEvent::Wheel { at, notches: -1 }),
        xlib::Button5 if down => return Some(HostEvent::Wheel { at, notches: 1 }),
        _ => return None,
    };
    Some(if down { HostEvent::MouseDown { at, button } } else { HostEvent::MouseUp { at, button } })
}
