//! Xlib, loaded and connected to the display.

use std::ffi::c_int;
use std::ptr::null;
use std::sync::Arc;

use x11_dl::xlib::{self, Display, Xlib};

use crate::window::host::Size;

/// A connection of our own, which a thread reads events from.
pub struct Connection {
    pub(super) xlib: Arc<Xlib>,
    pub(super) display: *mut Display,
}

// SAFETY: only one thread at a time has the connection, and Xlib is set up for threads.
unsafe impl Send for Connection {}

/// Xlib's own handler ends the process, even for a window that someone else has destroyed.
extern "C" fn ignore_error(_: *mut Display, _: *mut xlib::XErrorEvent) -> c_int {
    0
}

impl Connection {
    pub fn open() -> Option<Self> {
        let xlib = Arc::new(Xlib::open().ok()?);
        // SAFETY: these are the first calls to Xlib, and a null name means `DISPLAY`.
        let display = unsafe {
            (xlib.XInitThreads)();
            (xlib.XSetErrorHandler)(Some(ignore_error));
            (xlib.XOpenDisplay)(null())
        };
        (!display.is_null()).then_some(Self { xlib, display })
    }

    pub fn screen(&self) -> Size {
        let root = attributes(&self.xlib, self.display, root(&self.xlib, self.display));
        (root.width, root.height)
    }
}

pub fn root(xlib: &Xlib, display: *mut Display) -> xlib::Window {
    // SAFETY: the display is open.
    unsafe { (xlib.XDefaultRootWindow)(display) }
}

pub fn attributes(xlib: &Xlib, display: *mut Display, id: xlib::Window) -> xlib::XWindowAttributes {
    // SAFETY: the display is open, and zero is valid in every field.
    unsafe {
        let mut attributes = std::mem::zeroed();
        (xlib.XGetWindowAttributes)(display, id, &mut attributes);
        attributes
    }
}
