//! X11, and Wayland desktops through XWayland.
//!
//! minifb makes the window. It reports keys by layout, only samples the mouse, sends every pixel of
//! every frame and has no full screen, so Xlib does those jobs.

#![allow(unsafe_code)]

mod connection;
mod dropping;
mod input;
mod keys;

use std::ffi::{CStr, c_long};
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use anyhow::{Result, bail};
use minifb::Window;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::{self, Display, Xlib};

use super::{Desktop, News, Size, create_window};
use crate::window::event::HostEvent;
use crate::window::ui::{Colour, Rect};
pub use connection::Connection;
use connection::{attributes, root};
use input::Signal;

impl Connection {
    pub fn open_window(self, size: Size) -> Result<(Window, X11)> {
        for name in ["WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            // SAFETY: the threads that call C libraries start later. minifb has no other way to be
            // told to use X11.
            unsafe { std::env::remove_var(name) };
        }
        // It is named once it takes keys, since that is when tools that look for it start to type.
        let window = create_window("", size)?;
        let Ok(RawDisplayHandle::Xlib(handle)) = window.display_handle().map(|it| it.as_raw())
        else {
            bail!("the window is not on the X11 display");
        };
        let (sender, signals) = channel();
        let desktop = X11 {
            xlib: Arc::clone(&self.xlib),
            display: handle.display.map_or(null_mut(), |display| display.as_ptr().cast()),
            id: window.get_window_handle() as xlib::Window,
            screen: self.screen(),
            size_in_a_frame: size,
            signals,
            drag_source: 0,
        };
        desktop.accept_drops();
        desktop.take_over();
        input::listen(self, desktop.id, sender);
        Ok((window, desktop))
    }
}

pub struct X11 {
    xlib: Arc<Xlib>,
    /// minifb's connection, which stays open for as long as this lives.
    display: *mut Display,
    id: xlib::Window,
    screen: Size,
    size_in_a_frame: Size,
    signals: Receiver<Signal>,
    /// The window that a dropped file is coming from.
    drag_source: c_long,
}

impl X11 {
    fn atom(&self, name: &CStr) -> xlib::Atom {
        // SAFETY: the display is open.
        unsafe { (self.xlib.XInternAtom)(self.display, name.as_ptr(), xlib::False) }
    }

    fn set_property(&self, name: &CStr, kind: xlib::Atom, value: c_long) {
        let Self { xlib, display, id, .. } = self;
        let (mode, value) = (xlib::PropModeReplace, (&raw const value).cast());
        // SAFETY: the display is open, and Xlib only reads the one long.
        unsafe { (xlib.XChangeProperty)(*display, *id, self.atom(name), kind, 32, mode, value, 1) };
    }

    /// Sends a message about `window` to whoever listens to `receiver` with this mask.
    fn send(
        &self,
        (receiver, mask): (xlib::Window, c_long),
        window: xlib::Window,
        kind: &CStr,
        data: [c_long; 5],
    ) {
        let mut message = xlib::XEvent::from(xlib::XClientMessageEvent {
            type_: xlib::ClientMessage,
            serial: 0,
            send_event: xlib::True,
            display: self.display,
            window,
            message_type: self.atom(kind),
            format: 32,
            data: data.into(),
        });
        // SAFETY: the display is open.
        unsafe {
            (self.xlib.XSendEvent)(self.display, receiver, xlib::False, mask, &mut message);
            (self.xlib.XFlush)(self.display);
        }
    }

    /// A message of a drag that has only just come must wait for the next turn, since minifb would
    /// throw it away.
    fn has_events_for_minifb(&self) -> bool {
        let mut next = xlib::XEvent { pad: [0; 24] };
        // SAFETY: the display is open, and there is an event to peek at.
        unsafe {
            if (self.xlib.XPending)(self.display) == 0 {
                return false;
            }
            (self.xlib.XPeekEvent)(self.display, &mut next);
        }
        let kind = || xlib::XClientMessageEvent::from(next).message_type;
        match next.get_type() {
            xlib::ClientMessage => kind() == self.atom(c"WM_PROTOCOLS"),
            other => other != xlib::SelectionNotify,
        }
    }

    fn is_managed(&self) -> bool {
        let root = attributes(&self.xlib, self.display, root(&self.xlib, self.display));
        root.all_event_masks & xlib::SubstructureRedirectMask != 0
    }

    fn position(&self) -> (i32, i32) {
        let (Self { xlib, display, id, .. }, mut x, mut y) = (self, 0, 0);
        let root = root(xlib, *display);
        // SAFETY: the display is open.
        unsafe { (xlib.XTranslateCoordinates)(*display, *id, root, 0, 0, &mut x, &mut y, &mut 0) };
        (x, y)
    }

    /// Leaves minifb only the events about size, since just one client may have the mouse buttons.
    fn take_over(&self) {
        let Self { xlib, display, id, .. } = self;
        let name = c"beamstep".as_ptr().cast_mut();
        let mut class = xlib::XClassHint { res_name: name, res_class: name };
        self.set_property(c"_NET_WM_PID", xlib::XA_CARDINAL, std::process::id() as c_long);
        // SAFETY: the display is open, and Xlib only reads the hint.
        unsafe {
            (xlib.XSelectInput)(*display, *id, xlib::StructureNotifyMask);
            (xlib.XSetClassHint)(*display, *id, &mut class);
            if !self.is_managed() {
                (xlib.XSetInputFocus)(*display, *id, xlib::RevertToPointerRoot, xlib::CurrentTime);
            }
            (xlib.XSync)(*display, xlib::False);
        }
    }
}

impl Desktop for X11 {
    fn wait(&mut self, window: &mut Window, time: Duration) -> News {
        let mut news = News::default();
        let first = self.signals.recv_timeout(time);
        let signals: Vec<_> = first.into_iter().chain(self.signals.try_iter()).collect();
        news.events.extend(self.follow_drag().map(HostEvent::Dropped));
        // minifb's update waits for the server, which a busy one would turn into a gap in the sound.
        let has_events = self.has_events_for_minifb();
        if has_events || signals.iter().any(|signal| matches!(signal, Signal::Exposed)) {
            window.update();
        }
        for signal in signals {
            match signal {
                Signal::Event(event) => news.events.push(event),
                Signal::Exposed => news.exposed = true,
                Signal::Destroyed => news.closed = true,
            }
        }
        news
    }

    fn present(&mut self, window: &mut Window, pixels: &[Colour], changed: &[Rect]) -> Result<()> {
        let (width, height) = window.get_size();
        let data = pixels[..width * height].as_ptr().cast_mut().cast();
        let Self { xlib, display, id, .. } = self;
        // SAFETY: minifb has checked that a pixel of the default visual takes 32 bits. Xlib only
        // reads `data`, clips each area to the image, and does not free what it is not left with.
        unsafe {
            let screen = (xlib.XDefaultScreen)(*display);
            let visual = (xlib.XDefaultVisual)(*display, screen);
            let depth = (xlib.XDefaultDepth)(*display, screen) as u32;
            let (width, height, format) = (width as u32, height as u32, xlib::ZPixmap);
            let image =
                (xlib.XCreateImage)(*display, visual, depth, format, 0, data, width, height, 32, 0);
            if image.is_null() {
                bail!("X11 cannot make an image of {width} by {height} pixels");
            }
            let context = (xlib.XDefaultGC)(*display, screen);
            for &Rect { x, y, width, height } in changed {
                let (width, height) = (width as u32, height as u32);
                (xlib.XPutImage)(*display, *id, context, image, x, y, x, y, width, height);
            }
            (*image).data = null_mut();
            (xlib.XDestroyImage)(image);
            (xlib.XFlush)(*display);
        }
        Ok(())
    }

    fn resize(&mut self, _: &mut Window, (width, height): Size) -> Result<()> {
        let spare = ((self.screen.0 - width).max(0), (self.screen.1 - height).max(0));
        let (now, Self { xlib, display, id, .. }) = (self.position(), &self);
        // The screen may span several monitors, so a window that the user has placed stays near there.
        let (x, y) = match self.is_managed() {
            true => (now.0.min(spare.0), now.1.min(spare.1 / 2)),
            false => (spare.0 / 2, spare.1 / 2),
        };
        // SAFETY: the display is open.
        unsafe {
            if (x, y) != now {
                (xlib.XMoveWindow)(*display, *id, x, y);
            }
            (xlib.XResizeWindow)(*display, *id, width as u32, height as u32);
            (xlib.XFlush)(*display);
        }
        Ok(())
    }

    fn fill_screen(&mut self, window: &mut Window, on: bool) -> Result<()> {
        if !self.is_managed() {
            let (width, height) = window.get_size();
            let before =
                std::mem::replace(&mut self.size_in_a_frame, (width as i32, height as i32));
            return self.resize(window, if on { self.screen } else { before });
        }
        const FROM_AN_APPLICATION: c_long = 1;
        let state = self.atom(c"_NET_WM_STATE_FULLSCREEN") as c_long;
        let mask = xlib::SubstructureRedirectMask | xlib::SubstructureNotifyMask;
        let request = [on.into(), state, 0, FROM_AN_APPLICATION, 0];
        self.send((root(&self.xlib, self.display), mask), self.id, c"_NET_WM_STATE", request);
        Ok(())
    }
}
