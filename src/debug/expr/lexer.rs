//! The words of an expression. What `&` and `%` mean depends on whether an operand is due, so the
//! parser asks for one kind of word or the other.

use unicode_normalization::char::is_combining_mark;

use super::Binary;

/// Each operator with how tightly it binds, as in Rust. Longer spellings come first.
#[rustfmt::skip]
const OPERATORS: [(&str, Binary, u8); 18] = [
    ("<<", Binary::ShiftLeft, 7), (">>", Binary::ShiftRight, 7),
    ("==", Binary::Equal, 3), ("!=", Binary::NotEqual, 3),
    ("<=", Binary::LessOrEqual, 3), (">=", Binary::GreaterOrEqual, 3),
    ("&&", Binary::And, 2), ("||", Binary::Or, 1),
    ("*", Binary::Multiply, 9), ("/", Binary::Divide, 9), ("%", Binary::Remainder, 9),
    ("+", Binary::Add, 8), ("-", Binary::Subtract, 8),
    ("&", Binary::BitAnd, 6), ("^", Binary::BitXor, 5), ("|", Binary::BitOr, 4),
    ("<", Binary::Less, 3), (">", Binary::Greater, 3),
];

pub(super) fn operator(text: &str) -> Option<(&'static str, Binary, u8)> {
    OPERATORS.into_iter().find(|(spelling, ..)| text.starts_with(spelling))
}

/// Whether a character can be part of a symbol, in any of the assemblers.
pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_.@?$".contains(character) || is_combining_mark(character)
}

/// The name or number that `text` starts with, or "".
pub(super) fn word(text: &str) -> &str {
    let start = usize::from(text.starts_with(['#', '&', '%']));
    let rest = text[start..].trim_start_matches(is_name_character);
    let word = &text[..text.len() - rest.len()];
    let is_alternate = rest.starts_with('\'') && word.len() == 2;
    &text[..word.len() + usize::from(is_alternate)]
}

pub(super) fn starts_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit() || "$#&%".contains(first))
}

/// A number in any notation that Z80 assemblers use: `123`, `0x7B`, `$7B`, `#7B`, `&7B`, `7Bh`,
/// `%1111011` or `0b1111011`.
pub fn parse_number(word: &str) -> Option<i64> {
    if !starts_number(word) {
        return None;
    }
    let word = word.to_ascii_lowercase().replace('_', "");
    let hex =
        word.strip_prefix(['$', '#', '&']).or(word.strip_prefix("0x")).or(word.strip_suffix('h'));
    let binary = word.strip_prefix('%').or(word.strip_prefix("0b"));
    let (digits, radix) = match (hex, binary) {
        (Some(digits), _) => (digits, 16),
        (_, Some(digits)) => (digits, 2),
        _ => (word.as_str(), 10),
    };
    i64::from_str_radix(digits, radix).ok()
}
