//! What minifb lacks on Windows: the Alt keys, short clicks, dropped files, resizing, full screen,
//! and real pixels on a dense screen.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::ptr::null_mut;

use anyhow::Result;
use minifb::Window;
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, RECT, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{
    GetMonitorInfoW, MONITOR_DEFAULTTONEAREST, MONITORINFO, MonitorFromWindow,
};
use windows_sys::Win32::UI::HiDpi::{
    DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2, SetProcessDpiAwarenessContext,
};
use windows_sys::Win32::UI::Shell::{DragAcceptFiles, DragFinish, DragQueryFileW, HDROP};
use windows_sys::Win32::UI::WindowsAndMessaging::*;

use super::{Button, CLICKS, DROPPED, HostKey, Platform, Size, report_key};

pub const PLATFORM: Platform = Platform::Windows;

/// Scan codes, with the bit that marks an extended key.
const LEFT_ALT: LPARAM = 0x038;
const RIGHT_ALT: LPARAM = 0x138;

thread_local! {
    static MINIFBS_PROCEDURE: Cell<WNDPROC> = const { Cell::new(None) };
}

/// Call it before making a window. From then on, Windows stretches nothing.
pub fn screen() -> Option<Size> {
    // SAFETY: these take no pointer.
    unsafe {
        SetProcessDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2);
        Some((GetSystemMetrics(SM_CXSCREEN), GetSystemMetrics(SM_CYSCREEN)))
    }
}

/// Sees each of the window's messages before minifb does.
unsafe extern "system" fn procedure(
    window: HWND,
    kind: u32,
    word: WPARAM,
    long: LPARAM,
) -> LRESULT {
    let click = |button, down| CLICKS.with_borrow_mut(|clicks| clicks.push((button, down)));
    let key_is_down = matches!(kind, WM_KEYDOWN | WM_SYSKEYDOWN);
    match kind {
        WM_KEYDOWN | WM_SYSKEYDOWN | WM_KEYUP | WM_SYSKEYUP => match long >> 16 & 0x1FF {
            LEFT_ALT => report_key(HostKey::LeftAlt, key_is_down),
            RIGHT_ALT => report_key(HostKey::RightAlt, key_is_down),
            _ => {}
        },
        // A tap on a touchpad is over before minifb's next sample.
        WM_LBUTTONDOWN | WM_LBUTTONUP => click(Button::Left, kind == WM_LBUTTONDOWN),
        WM_RBUTTONDOWN | WM_RBUTTONUP => click(Button::Right, kind == WM_RBUTTONDOWN),
        _ => {}
    }
    // SAFETY: the message is Windows's own, and the buffer has room for the name and its zero.
    unsafe {
        if kind == WM_DROPFILES {
            let drop = word as HDROP;
            let mut name = vec![0; DragQueryFileW(drop, 0, null_mut(), 0) as usize + 1];
            let length = DragQueryFileW(drop, 0, name.as_mut_ptr(), name.len() as u32);
            DragFinish(drop);
            DROPPED.set(Some(OsString::from_wide(&name[..length as usize]).into()));
            return 0;
        }
        CallWindowProcW(MINIFBS_PROCEDURE.get(), window, kind, word, long)
    }
}

/// It must not outlive its window.
pub struct Native {
    window: HWND,
    /// Where the window was before it filled the screen.
    placement: WINDOWPLACEMENT,
}

impl Native {
    pub fn attach(window: &Window) -> Self {
        let ((width, height), window) = (window.get_size(), window.get_window_handle());
        // SAFETY: the window is open, and what comes back is a window procedure.
        unsafe {
            let ours = procedure as *const () as isize;
            let theirs = SetWindowLongPtrW(window, GWLP_WNDPROC, ours as _) as *const ();
            MINIFBS_PROCEDURE.set(std::mem::transmute::<*const (), WNDPROC>(theirs));
            DragAcceptFiles(window, true.into());
        }
        let length = size_of::<WINDOWPLACEMENT>() as u32;
        let mut native =
            Self { window, placement: WINDOWPLACEMENT { length, ..Default::default() } };
        // minifb allows for the frame of the main monitor, and another may be denser.
        native.place((width as i32, height as i32));
        native
    }

    pub fn has_keyboard(&self, window: &mut Window) -> bool {
        window.is_active()
    }

    fn monitor(&self) -> MONITORINFO {
        let mut info =
            MONITORINFO { cbSize: size_of::<MONITORINFO>() as u32, ..Default::default() };
        // SAFETY: the window is open, and the structure says its size.
        unsafe {
            GetMonitorInfoW(MonitorFromWindow(self.window, MONITOR_DEFAULTTONEAREST), &mut info)
        };
        info
    }

    pub fn resize(&mut self, _: &mut Window, size: Size) -> Result<()> {
        // SAFETY: the window is open.
        if unsafe { IsZoomed(self.window) == 0 && IsIconic(self.window) == 0 } {
            self.place(size);
        }
        Ok(())
    }

    /// Gives the inside a size, and moves the window no more than keeps it in view.
    fn place(&mut self, (width, height): Size) {
        let (mut outer, mut inner, room) =
            (RECT::default(), RECT::default(), self.monitor().rcWork);
        // SAFETY: the window is open.
        unsafe {
            GetWindowRect(self.window, &mut outer);
            GetClientRect(self.window, &mut inner);
            let width = width + outer.right - outer.left - inner.right;
            let height = height + outer.bottom - outer.top - inner.bottom;
            let x = outer.left.min(room.right - width).max(room.left);
            let y = outer.top.min(room.bottom - height).max(room.top);
            SetWindowPos(self.window, null_mut(), x, y, width, height, SWP_NOZORDER);
        }
    }

    pub fn fill_screen(&mut self, on: bool) -> Result<()> {
        let (window, RECT { left, top, right, bottom }) = (self.window, self.monitor().rcMonitor);
        // SAFETY: the window is open, and the placement says its size.
        unsafe {
            let (style, frame) = (GetWindowLongW(window, GWL_STYLE), WS_OVERLAPPEDWINDOW as i32);
            if on {
                GetWindowPlacement(window, &mut self.placement);
                SetWindowLongW(window, GWL_STYLE, style & !frame);
                SetWindowPos(
                    window,
                    HWND_TOP,
                    left,
                    top,
                    right - left,
                    bottom - top,
                    SWP_FRAMECHANGED,
                );
            } else {
                SetWindowLongW(window, GWL_STYLE, style | frame);
                SetWindowPlacement(window, &self.placement);
                let only_the_frame = SWP_NOMOVE | SWP_NOSIZE | SWP_NOZORDER | SWP_FRAMECHANGED;
                SetWindowPos(window, null_mut(), 0, 0, 0, 0, only_the_frame);
            }
        }
        Ok(())
    }
}
