//! How names, keywords and numbers are spelt, in symbol files, scripts and expressions alike.

use unicode_normalization::char::is_combining_mark;

/// Whether a character can be part of a symbol, in any of the assemblers.
pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_.@?$".contains(character) || is_combining_mark(character)
}

/// What follows `keywords`, if `text` starts with them in any letter case. A keyword does not count
/// if the character after it `goes_on` with the word.
pub fn after_keywords<'a>(
    text: &'a str,
    keywords: &str,
    goes_on: fn(char) -> bool,
) -> Option<&'a str> {
    keywords.split(' ').try_fold(text, |rest, keyword| {
        let (word, after) = rest.split_at_checked(keyword.len())?;
        (word.eq_ignore_ascii_case(keyword) && !after.starts_with(goes_on))
            .then(|| after.trim_start())
    })
}

pub fn starts_number(word: &str) -> bool {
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
