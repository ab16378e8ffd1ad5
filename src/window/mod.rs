//! The window.

pub mod event;
pub mod ui;
