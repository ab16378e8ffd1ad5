//! Command lines that a user can paste: into a POSIX shell, or on Windows into the Command Prompt.

pub fn join(words: &[String]) -> String {
    if cfg!(windows) {
        words.iter().map(|word| quoted_for_cmd(word)).collect::<Vec<_>>().join(" ")
    } else {
        shlex::try_join(words.iter().map(String::as_str)).expect("no argument can hold a NUL")
    }
}

/// Examples that were written for a POSIX shell, as they are typed on this system.
pub fn examples(posix: &str) -> String {
    if cfg!(windows) { examples_for_cmd(posix) } else { posix.into() }
}

/// They have quotes only of the single kind, each round a whole word.
pub fn examples_for_cmd(posix: &str) -> String {
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        0 => piece.replace("\\\n", "^\n"),
        _ => quoted_for_cmd(piece),
    };
    posix.split('\'').enumerate().map(piece).collect()
}

fn quoted_for_cmd(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || r"-_.:/\".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    // Backslashes are escapes only where a quote follows them.
    let add_quote = |text: &mut String, quote: &str| {
        let backslashes = text.len() - text.trim_end_matches('\\').len();
        *text += &("\\".repeat(backslashes) + quote);
    };
    let mut text = String::from('"');
    for character in word.chars() {
        match character {
            '"' => add_quote(&mut text, "\"\""),
            // Even quotes do not stop a variable from being expanded.
            '%' => add_quote(&mut text, "\"^%\""),
            _ => text.push(character),
        }
    }
    add_quote(&mut text, "\"");
    text
}
