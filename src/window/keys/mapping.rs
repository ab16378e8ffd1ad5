//! What each of the host's keys does on the guest.

use serde::{Deserialize, Serialize};

use super::Stroke;
use crate::common::{Family, Key, KeySet, Keyboard};
use crate::window::event::HostKey::{self, *};
use crate::window::event::Modifiers;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum KeyMode {
    /// Typing while BASIC's editor is in charge, and otherwise the game's.
    #[default]
    Auto,
    /// A key is the guest's key in the same place, and the arrows are the joystick.
    Game,
    /// A key types its character, and the arrows move the cursor.
    Typing,
}

/// What the arrow keys and the first gamepad work in a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrows {
    /// The machine's own joystick.
    #[default]
    Joystick,
    /// A Spectrum's Interface 2, or a CPC's second joystick.
    Sinclair,
    /// A Spectrum's cursor joystick, or a CPC's cursor keys and COPY.
    Cursor,
    /// Q, A, O, P and Space.
    Qaop,
}

/// The host's keys for the switches of a joystick.
const JOYSTICK_KEYS: [&[HostKey]; 6] =
    [&[Up], &[Down], &[Left], &[Right], &[LeftAlt, RightCtrl], &[RightAlt]];

/// Keys that have no character, with their chords on a Spectrum and on a CPC.
#[rustfmt::skip]
const SPECIAL_KEYS: [(HostKey, &str, &str); 20] = [
    (LeftShift, "caps", "shift"),   (RightShift, "caps", "shift"),
    (LeftCtrl, "symbol", "ctrl"),   (RightCtrl, "symbol", "ctrl"),
    (Enter, "enter", "enter"),      (NumPadEnter, "enter", "fenter"),
    (Space, "space", "space"),      (Backspace, "caps+0", "del"),
    (Delete, "caps+0", "clr"),      (Escape, "caps+space", "esc"),
    (Tab, "caps+symbol", "tab"),    (CapsLock, "", "capslock"),
    (Home, "caps+1", ""),           (End, "", "copy"),
    (Insert, "caps+9", "copy"),     (NumPadDot, "", "fdot"),
    (Up, "caps+7", "up"),           (Down, "caps+6", "down"),
    (Left, "caps+5", "left"),       (Right, "caps+8", "right"),
];

/// A CPC's punctuation, in the places where a PC has its own.
#[rustfmt::skip]
const CPC_PUNCTUATION: [(HostKey, &str); 11] = [
    (Minus, "-"), (Equal, "^"), (LeftBracket, "@"), (RightBracket, "["), (Semicolon, ":"),
    (Apostrophe, ";"), (Backslash, "]"), (Comma, ","), (Period, "."), (Slash, "/"), (Backquote, "\\"),
];

#[derive(Clone, Copy)]
pub struct Mapping {
    pub family: Family,
    pub keyboard: &'static Keyboard,
    pub typing: bool,
    pub arrows: Arrows,
}

impl Mapping {
    pub fn stroke(&self, key: HostKey, modifiers: Modifiers, text: Option<char>) -> Option<Stroke> {
        let character = || (self.keyboard.strokes)(text?).map(Stroke::Typed);
        if !self.typing {
            let switch = JOYSTICK_KEYS.iter().position(|keys| keys.contains(&key));
            let keys = switch.map_or_else(|| self.in_place(key), |switch| self.joystick(0, switch));
            return keys.map(Stroke::Button).or_else(character);
        }
        let is_function_key = self.family == Family::Cpc && keypad_digit(key).is_some();
        if text.is_some() && key != Space && !is_function_key {
            return character();
        }
        // The host's Caps Lock changes its characters, and a dead key has none until the next key.
        let is_dead = !modifiers.ctrl && self.typewriter_name(key).is_some();
        if is_dead || matches!(key, CapsLock | LeftShift | RightShift | LeftCtrl | RightCtrl) {
            return None;
        }
        let held = [(modifiers.shift, LeftShift), (modifiers.ctrl, LeftCtrl)];
        let held = held.into_iter().filter_map(|(down, key)| self.in_place(key).filter(|_| down));
        Some(Stroke::Typed(vec![held.fold(self.in_place(key)?, |keys, more| keys | more)]))
    }

    /// What a switch of the first or the second joystick closes.
    pub fn joystick(&self, index: usize, switch: usize) -> Option<KeySet> {
        let names = match (index, self.arrows, self.family) {
            (0, Arrows::Joystick, _) => return Some(Key::JOYSTICKS[0][switch].into()),
            (0, Arrows::Sinclair, Family::Spectrum) => ["9", "8", "6", "7", "0", ""],
            (0, Arrows::Cursor, Family::Spectrum) => ["7", "6", "5", "8", "0", ""],
            (0, Arrows::Cursor, Family::Cpc) => ["up", "down", "left", "right", "copy", "space"],
            (0, Arrows::Qaop, _) => ["q", "a", "o", "p", "space", "m"],
            _ => return Some(Key::JOYSTICKS[1][switch].into()),
        };
        self.keyboard.chord(names[switch])
    }

    /// The guest's keys for a place on the host's keyboard.
    fn in_place(&self, key: HostKey) -> Option<KeySet> {
        let on_cpc = self.family == Family::Cpc;
        let special = SPECIAL_KEYS.iter().find(|(known, ..)| *known == key);
        let name = match (special, keypad_digit(key)) {
            (Some(&(_, spectrum, cpc)), _) => if on_cpc { cpc } else { spectrum }.to_owned(),
            (_, Some(digit)) if on_cpc => format!("f{digit}"),
            (_, Some(digit)) => digit.to_string(),
            _ => self.typewriter_name(key)?,
        };
        self.keyboard.chord(&name)
    }

    fn typewriter_name(&self, key: HostKey) -> Option<String> {
        // minifb numbers the digits and then the letters from 0.
        if let Some(character) = char::from_digit(key as u32, 36) {
            return Some(character.to_string());
        }
        let (_, name) = CPC_PUNCTUATION.into_iter().find(|&(known, _)| known == key)?;
        (self.family == Family::Cpc).then(|| name.to_owned())
    }
}

fn keypad_digit(key: HostKey) -> Option<u8> {
    (key as u8).checked_sub(NumPad0 as u8).filter(|&digit| digit < 10)
}
