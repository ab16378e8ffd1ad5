//! A source file as statements: a label, a word and its operands.

use std::sync::Arc;

use super::directives::Directive;
use super::shapes::is_mnemonic;
use super::syntax::{Cursor, without_comment};
use crate::debug::symbols::source::dezog::KEYWORDS;
use crate::debug::symbols::source::{SourceFile, SourceLine};

#[derive(Clone)]
pub struct Statement {
    pub label: Option<String>,
    /// A mnemonic, a directive or a macro's name in lower case, or nothing.
    pub word: String,
    pub operands: String,
    /// Kept only if it may hold a check, or names a line of C.
    pub comment: String,
    pub line: SourceLine,
}

pub fn of(file: &Arc<SourceFile>) -> Vec<Statement> {
    let (mut statements, mut is_in_comment, mut macros) = (Vec::new(), false, Vec::new());
    for (number, mut text) in (1..).zip(file.text().lines()) {
        if is_in_comment {
            let Some((_, rest)) = text.split_once("*/") else { continue };
            text = rest;
        }
        let (code, comment) = without_comment(text);
        is_in_comment = comment.starts_with("/*") && !comment.contains("*/");
        let is_kept =
            KEYWORDS.iter().any(|word| comment.contains(word)) || line_of_c(comment).is_some();
        let mut comment = if is_kept { comment.to_owned() } else { String::new() };

        let mut cursor = Cursor(code.trim_start().strip_prefix('#').unwrap_or(code));
        let mut is_at_margin = !code.starts_with([' ', '\t', '#']);
        while !cursor.0.trim().is_empty() || !comment.is_empty() {
            let (label, word) = head(&mut cursor, std::mem::take(&mut is_at_margin), &macros);
            let operands = cursor.operands().to_owned();
            if Directive::named(&word) == Some(Directive::Macro) {
                macros.push(label.unwrap_or(Cursor(&operands).word()).to_lowercase());
            }
            statements.push(Statement {
                label: label.map(str::to_owned),
                word,
                operands,
                comment: std::mem::take(&mut comment),
                line: SourceLine { file: file.clone(), number },
            });
        }
    }
    statements
}

/// Takes a statement's label, if it has one, and its word.
fn head<'a>(
    cursor: &mut Cursor<'a>,
    is_at_margin: bool,
    macros: &[String],
) -> (Option<&'a str>, String) {
    let is_known = |word: &str| is_mnemonic(word) || Directive::named(word).is_some();
    let first = cursor.word();
    let mut ahead = Cursor(cursor.0);
    let has_colon = ahead.0.starts_with(':');
    let has_parted = ahead.colons();
    let second = match ahead.0.trim_start().strip_prefix('=') {
        Some(rest) => {
            ahead.0 = rest;
            "=".into()
        }
        None => ahead.word().to_lowercase(),
    };
    let lower_case = first.to_lowercase();
    let defines = matches!(
        Directive::named(&second),
        Some(Directive::Constant | Directive::Variable | Directive::Macro)
    );
    let is_label = match is_known(&lower_case) || macros.contains(&lower_case) {
        // `end:` is a label, where rasm's `ei:ret` is two instructions.
        true => {
            !is_mnemonic(&lower_case)
                && (defines || has_colon && is_at_margin && Directive::may_be_label(&lower_case))
        }
        false if has_parted => has_colon || is_at_margin,
        false => is_at_margin || is_known(&second),
    };
    if !is_label || first.is_empty() {
        return (None, lower_case);
    }
    // `one: two: nop` is two statements.
    let is_second_label = has_parted && ahead.0.starts_with(':') && !is_known(&second);
    if is_second_label {
        return (Some(first), String::new());
    }
    *cursor = ahead;
    (Some(first), second)
}

/// From the `;src/main.c:12: ...` that sdcc puts before each line's code.
pub fn line_of_c(comment: &str) -> Option<(&str, &str)> {
    let (file, number) = comment.strip_prefix(';')?.split_once(": ")?.0.rsplit_once(':')?;
    let is_of_c = !file.starts_with([' ', '\t']) && (file.ends_with(".c") || file.ends_with(".h"));
    (is_of_c && number.parse::<u32>().is_ok()).then_some((file, number))
}
