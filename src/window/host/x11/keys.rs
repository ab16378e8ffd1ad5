//! From X11's key codes and symbols to a key's place and its character.

use std::collections::BTreeMap;

use unicode_normalization::char::compose;
use x11_dl::keysym as x;

use crate::window::event::HostKey::{self, *};
use crate::window::event::{HostEvent, Modifiers};

/// Runs of keys, each with the code of its first. Every X server on a PC numbers these alike.
#[rustfmt::skip]
const PLACES: [(u32, &[HostKey]); 5] = [
    (10, &[Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9, Key0, Minus, Equal]),
    (24, &[Q, W, E, R, T, Y, U, I, O, P, LeftBracket, RightBracket]),
    (38, &[A, S, D, F, G, H, J, K, L, Semicolon, Apostrophe, Backquote]),
    (51, &[Backslash, Z, X, C, V, B, N, M, Comma, Period, Slash]),
    (79, &[NumPad7, NumPad8, NumPad9, NumPadMinus, NumPad4, NumPad5, NumPad6, NumPadPlus,
           NumPad1, NumPad2, NumPad3, NumPad0, NumPadDot]),
];

/// The other keys go by their symbols, so that someone's Caps Lock can be their Ctrl. Linefeed, which
/// follows Tab, counts as Enter.
#[rustfmt::skip]
const SYMBOLS: [(u32, &[HostKey]); 16] = [
    (x::XK_F1, &[F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12]),
    (x::XK_Home, &[Home, Left, Up, Right, Down, PageUp, PageDown, End]),
    (x::XK_Shift_L, &[LeftShift, RightShift, LeftCtrl, RightCtrl, CapsLock]),
    (x::XK_Alt_L, &[LeftAlt, RightAlt, LeftSuper, RightSuper]),
    (x::XK_BackSpace, &[Backspace, Tab, Enter]),
    (x::XK_ISO_Level3_Shift, &[RightAlt]),
    (x::XK_space, &[Space]),
    (x::XK_Return, &[Enter]),
    (x::XK_Escape, &[Escape]),
    (x::XK_Delete, &[Delete]),
    (x::XK_Insert, &[Insert]),
    (x::XK_Menu, &[Menu]),
    (x::XK_Pause, &[Pause]),
    (x::XK_KP_Enter, &[NumPadEnter]),
    (x::XK_KP_Divide, &[NumPadSlash]),
    (x::XK_KP_Multiply, &[NumPadAsterisk]),
];

/// A dead key's symbol, the character that it makes alone, and the mark that it puts on a letter.
const DEAD_KEYS: [(u32, char, char); 5] = [
    (x::XK_dead_grave, '`', '\u{300}'),
    (x::XK_dead_acute, '\'', '\u{301}'),
    (x::XK_dead_circumflex, '^', '\u{302}'),
    (x::XK_dead_tilde, '~', '\u{303}'),
    (x::XK_dead_diaeresis, '"', '\u{308}'),
];

const FIRST_UNICODE_SYMBOL: u32 = 0x0100_0000;

#[derive(Default)]
pub struct Keys {
    down: BTreeMap<u32, HostKey>,
    dead_key: Option<(u32, char, char)>,
}

impl Keys {
    /// `plain_symbol` is what the key means with no modifier, and `symbol` what it means now.
    pub fn press(
        &mut self,
        code: u32,
        plain_symbol: u32,
        symbol: u32,
        modifiers: Modifiers,
    ) -> HostEvent {
        let key = find(&PLACES, code).or_else(|| find(&SYMBOLS, plain_symbol)).unwrap_or(Unknown);
        let repeat = self.down.insert(code, key).is_some();
        let text = if modifiers.ctrl { None } else { self.text(symbol) };
        HostEvent::KeyDown { key, modifiers, text, repeat }
    }

    pub fn release(&mut self, code: u32) -> Option<HostEvent> {
        self.down.remove(&code).map(|key| HostEvent::KeyUp { key })
    }

    fn text(&mut self, symbol: u32) -> Option<char> {
        if let Some(dead_key) = DEAD_KEYS.into_iter().find(|&(known, ..)| known == symbol) {
            let twice = self.dead_key.take() == Some(dead_key);
            self.dead_key = (!twice).then_some(dead_key);
            return twice.then_some(dead_key.1);
        }
        let character = char::from_u32(match symbol {
            0x20..=0x7E | 0xA0..=0xFF => symbol,
            x::XK_KP_Multiply..=x::XK_KP_9 => symbol & 0x7F,
            _ => symbol.checked_sub(FIRST_UNICODE_SYMBOL)?,
        })?;
        Some(match self.dead_key.take() {
            Some((_, alone, _)) if character == ' ' => alone,
            Some((.., mark)) => compose(character, mark).unwrap_or(character),
            None => character,
        })
    }
}

fn find(runs: &[(u32, &[HostKey])], number: u32) -> Option<HostKey> {
    runs.iter().find_map(|&(first, keys)| keys.get(number.checked_sub(first)? as usize).copied())
}
