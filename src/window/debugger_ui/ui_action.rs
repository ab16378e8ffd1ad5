//! What a key or a click can ask for.

use super::view::{CodeView, Showing, Tab};
use crate::debug::debugger::{Command, LineStep, Shape, Target};
use crate::debug::timeline::{Direction, Stride};
use crate::window::event::{HostKey, Modifiers};

#[derive(Clone, Debug, PartialEq)]
pub enum UiAction {
    Do(Command),
    /// Runs a line as if it had been typed.
    Enter(String),
    /// Starts a line in the console, for the user to finish.
    Suggest(String),
    Tab(Tab),
    Show(Showing),
    ShowNext,
    ShowCode(CodeView),
    ShowNextCode,
    ToggleOverlay,
    ToggleBorder,
    ToggleBreakAtCursor,
    RunToCursor,
    MoveCursor(i32),
    Select(u16),
    EditByte(u16),
    Reshape(Shape),
    FocusConsole,
}

impl From<Command> for UiAction {
    fn from(command: Command) -> Self {
        Self::Do(command)
    }
}

impl From<Target> for UiAction {
    fn from(target: Target) -> Self {
        Self::Do(target.into())
    }
}

/// Back for a negative step.
pub fn direction_of(step: i32) -> Direction {
    if step < 0 { Direction::Back } else { Direction::Forward }
}

impl UiAction {
    pub fn step(stride: Stride, step: i32) -> Self {
        Target::Step(stride, direction_of(step)).into()
    }

    /// The shortcuts. None of them types anything, so the console can always have the keyboard.
    pub fn of_key(key: HostKey, modifiers: Modifiers) -> Option<Self> {
        use HostKey::{Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9};
        let tab = [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9]
            .iter()
            .position(|&digit| digit == key);
        Some(match (key, modifiers.ctrl && !modifiers.alt) {
            (HostKey::PageUp, _) => Target::Flicker(Direction::Back).into(),
            (HostKey::PageDown, _) => Target::Flicker(Direction::Forward).into(),
            (_, false) => return None,
            (HostKey::O, _) => Target::Over.into(),
            (HostKey::U, _) => Target::Out.into(),
            (HostKey::L, _) => Target::Hit(Direction::Back).into(),
            (HostKey::K, _) => Target::Alarm.into(),
            (HostKey::N, _) => Target::Line(LineStep::Over).into(),
            (HostKey::I, _) => Target::Line(LineStep::Into).into(),
            (HostKey::P, _) => Target::Line(LineStep::Back).into(),
            (HostKey::E, _) => Self::ShowNextCode,
            (HostKey::W, _) => Self::Tab(Tab::Watches),
            (HostKey::T, _) => Self::Tab(Tab::Stack),
            (HostKey::R, _) => Self::RunToCursor,
            (HostKey::B, _) => Self::ToggleBreakAtCursor,
            (HostKey::S, _) => Self::ShowNext,
            (HostKey::F, _) => Self::ToggleOverlay,
            (HostKey::A, _) => Self::ToggleBorder,
            (HostKey::Up, _) => Self::MoveCursor(-1),
            (HostKey::Down, _) => Self::MoveCursor(1),
            _ => {
                let digit = char::from_digit(tab? as u32 + 1, 10)?;
                Self::Tab(Tab::ALL.into_iter().find(|&(_, _, key, _)| key == digit)?.0)
            }
        })
    }
}

/// What the wheel moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scroll {
    Listing,
    Source,
    Memory,
    /// By this many bytes a notch.
    Graphics(i32),
    Console,
    Steps(Stride),
    /// The rows of the open tab.
    Rows,
}
