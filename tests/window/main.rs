//! The window: its parts with no display, and then the whole of it on a virtual one.

#![cfg(feature = "window")]

#[path = "../common/mod.rs"]
mod common;

mod bench;
#[cfg(target_os = "linux")]
mod desktop;
mod discs;
#[cfg(target_os = "linux")]
mod dropping;
mod gamepads;
mod keeping;
#[cfg(target_os = "linux")]
mod keeping_on_a_desktop;
mod keys;
#[cfg(target_os = "linux")]
mod on_a_desktop;
mod picture;
mod platforms;
mod playing;
mod settings;
mod slots;
mod sound;
mod stored;
#[cfg(target_os = "linux")]
mod through_alsa;
#[cfg(target_os = "linux")]
mod under_wine;
