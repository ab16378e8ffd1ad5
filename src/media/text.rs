//! Text from files, and how to show it safely.

use std::path::Path;

use anyhow::Result;

/// UTF-8, or whatever a byte order mark says. Other bytes become U+FFFD.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&super::read_limited(path)?).0.into_owned())
}

/// The text with an escape in place of each character that could drive a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// One line from a name or comment in a file's own header. These formats predate UTF-8.
pub fn label(bytes: &[u8]) -> String {
    let (text, _) = encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes);
    printable(text.trim_end_matches([' ', '\0', '\r', '\n']).replace('\r', " ").as_str())
}
