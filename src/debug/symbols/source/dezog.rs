//! A check in the source, and DeZog's comments as checks in our own syntax.

use super::file::SourceLine;
use crate::common::{Bank, Place};
use crate::debug::spelling::is_name_character;
use crate::media::printable;

pub const KEYWORDS: [&str; 3] = ["ASSERTION", "WPMEM", "LOGPOINT"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckKind {
    Breakpoint,
    /// Its rule is hit when the assertion is false.
    Assertion,
    /// Its rule is hit when the bytes are touched. A `WPMEM` of reads and writes makes two checks.
    Watch,
    /// What to print when its rule is hit, as `print` takes it between its quotes.
    Log(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    pub kind: CheckKind,
    pub place: Place,
    pub line: Option<SourceLine>,
    /// As the source has it, from the keyword on.
    pub written: String,
    /// What `break` takes. It may have mistakes, as anything that a user types may.
    pub rule: String,
}

/// The checks in a comment at `place`.
pub fn in_comment(comment: &str, place: Place, line: Option<SourceLine>) -> Vec<Check> {
    let Some((keyword, rest)) = after_keyword(comment) else { return Vec::new() };
    let rest = if keyword == "LOGPOINT" { rest } else { rest.split(';').next().unwrap_or(rest) };
    let written = printable(format!("{keyword}{rest}").trim_end());
    let check =
        |kind, rule| Check { kind, place, line: line.clone(), written: written.clone(), rule };
    let here = spelt(place);
    match (keyword, rest.trim()) {
        ("ASSERTION", "") => vec![check(CheckKind::Assertion, here)],
        ("ASSERTION", claim) => {
            vec![check(CheckKind::Assertion, format!("{here} if !({})", expression(claim)))]
        }
        ("LOGPOINT", message) => vec![check(CheckKind::Log(format_string(message)), here)],
        (_, operands) => {
            let mut operands = operands.split(',').map(str::trim);
            let mut operand = |default: &str| {
                expression(operands.next().filter(|text| !text.is_empty()).unwrap_or(default))
            };
            let (start, length, access) = (operand(&here), operand("1"), operand("rw"));
            let access = access.split_whitespace().next().unwrap_or_default().to_lowercase();
            let wanted = ["read", "write"].into_iter().filter(|kind| access.contains(&kind[..1]));
            wanted
                .map(|kind| check(CheckKind::Watch, format!("{kind} {start}, {length}")))
                .collect()
        }
    }
}

/// The first keyword that stands as a word of its own, and what follows it.
fn after_keyword(comment: &str) -> Option<(&'static str, &str)> {
    let found = KEYWORDS.into_iter().filter_map(|keyword| {
        let (before, rest) = comment.split_once(keyword)?;
        let is_word =
            !before.ends_with(char::is_alphanumeric) && !rest.starts_with(is_name_character);
        is_word.then_some((keyword, rest))
    });
    found.max_by_key(|(keyword, rest)| keyword.len() + rest.len())
}

/// A place as an expression.
pub fn spelt(Place { address, bank }: Place) -> String {
    match bank {
        Bank::Ram(number) => format!("bank{number}:${address:04X}"),
        _ => format!("ram:${address:04X}"),
    }
}

/// One of DeZog's expressions as one of ours.
fn expression(text: &str) -> String {
    let mut ours = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_word = is_name_character(first);
        let end = rest.find(|next| !is_name_character(next)).unwrap_or(rest.len());
        let (word, after) = rest.split_at(if is_word { end } else { first.len_utf8() });
        ours += match word {
            "b@" | "B@" => "byte",
            "w@" | "W@" => "word",
            "true" => "1",
            "false" => "0",
            "~" => "!",
            _ => word,
        };
        rest = after;
    }
    ours
}

/// `[GROUP] x is ${b@(x):hex8}` as `[GROUP] x is {byte(x):02X}`.
fn format_string(message: &str) -> String {
    let literal = |text: &str| text.replace('{', "{{").replace('}', "}}");
    let (mut ours, mut rest) = (String::new(), message);
    while let Some((before, after)) = rest.split_once("${")
        && let Some((field, after)) = after.split_once('}')
    {
        let (value, format) = field.split_once(':').unwrap_or((field, ""));
        let value = expression(value.trim());
        ours += &literal(before);
        ours += &match format.trim() {
            "hex8" => format!("{{({value}) & 255:02X}}"),
            "hex16" => format!("{{({value}) & 65535:04X}}"),
            "uint8" => format!("{{({value}) & 255}}"),
            "uint16" => format!("{{({value}) & 65535}}"),
            "int8" => format!("{{(({value}) + 128 & 255) - 128}}"),
            "int16" => format!("{{(({value}) + 32768 & 65535) - 32768}}"),
            "hex" => format!("{{{value}:X}}"),
            "bits" => format!("{{{value}:08b}}"),
            _ => format!("{{{value}}}"),
        };
        rest = after;
    }
    ours + &literal(rest)
}
