//! Sinclair BASIC. A line is its number, high byte first, its length, and its text in tokens.

use super::{escaped, float, word};

const FIRST_TOKEN: u8 = 0xA3;
const TOKENS: &str = "SPECTRUM,PLAY,RND,INKEY$,PI,FN,POINT,SCREEN$,ATTR,AT,TAB,VAL$,CODE,VAL,LEN,\
    SIN,COS,TAN,ASN,ACS,ATN,LN,EXP,INT,SQR,SGN,ABS,PEEK,IN,USR,STR$,CHR$,NOT,BIN,OR,AND,<=,>=,<>,\
    LINE,THEN,TO,STEP,DEF FN,CAT,FORMAT,MOVE,ERASE,OPEN #,CLOSE #,MERGE,VERIFY,BEEP,CIRCLE,INK,\
    PAPER,FLASH,BRIGHT,INVERSE,OVER,OUT,LPRINT,LLIST,STOP,READ,DATA,RESTORE,NEW,BORDER,CONTINUE,\
    DIM,REM,FOR,GO TO,GO SUB,INPUT,LOAD,LIST,LET,PAUSE,NEXT,POKE,PRINT,PLOT,RUN,SAVE,RANDOMIZE,IF,\
    CLS,DRAW,CLEAR,RETURN,COPY";
/// These take no argument, and so no space after them.
const CONSTANTS: std::ops::RangeInclusive<u8> = 0xA5..=0xA7;
const FUNCTIONS: std::ops::RangeInclusive<u8> = 0xA8..=0xC4;
const REM: u8 = 0xEA;
const ENTER: u8 = 0x0D;
/// After a number's digits comes this, and the five bytes that BASIC really uses.
const NUMBER: u8 = 0x0E;

pub fn list(mut program: &[u8]) -> Vec<String> {
    let mut lines = Vec::new();
    // Variables start with a byte of $40 or more.
    while let [high @ ..0x40, low, short, long, ref rest @ ..] = *program {
        // Protected loaders lie about the length.
        let length = usize::from(u16::from_le_bytes([short, long])).min(rest.len());
        let (text, after) = rest.split_at(length);
        let text = line(text.strip_suffix(&[ENTER]).unwrap_or(text));
        lines.push(format!("{} {}", u16::from_be_bytes([high, low]), text.trim()));
        program = after;
    }
    lines
}

fn line(mut bytes: &[u8]) -> String {
    let (mut text, mut in_string, mut in_remark) = (String::new(), false, false);
    while let [byte, ref rest @ ..] = *bytes {
        bytes = rest;
        let is_code = !in_string && !in_remark;
        match byte {
            NUMBER if is_code && let Some((&value, rest)) = rest.split_first_chunk() => {
                bytes = rest;
                show_hidden_value(&mut text, value);
            }
            // In a string, the first two are a 48K's last graphics.
            FIRST_TOKEN.. if is_code || CONSTANTS.start() <= &byte => push_token(&mut text, byte),
            b'`' => text.push('£'),
            0x7F => text.push('©'),
            b' '..0x7F => text.push(byte.into()),
            _ => text.push_str(&escaped(byte)),
        }
        in_string ^= byte == b'"';
        in_remark |= is_code && byte == REM;
    }
    text
}

/// Spaces it as the ROM does.
fn push_token(text: &mut String, token: u8) {
    let keyword = word(TOKENS, token - FIRST_TOKEN).unwrap_or_default();
    let is_statement = !CONSTANTS.contains(&token) && !FUNCTIONS.contains(&token);
    if is_statement && keyword.starts_with(char::is_alphabetic) && !text.ends_with(' ') {
        text.push(' ');
    }
    text.push_str(keyword);
    if !CONSTANTS.contains(&token) && !keyword.ends_with(['=', '>', '#']) {
        text.push(' ');
    }
}

/// Loaders often show 0 and use another number, which is the one worth knowing.
fn show_hidden_value(text: &mut String, bytes: [u8; 5]) {
    let value = match bytes {
        [0, 0, low, high, _] => u16::from_le_bytes([low, high]).into(),
        [0, _, low, high, _] => f64::from(u16::from_le_bytes([low, high])) - 65536.0,
        [exponent, mantissa @ ..] => float(u32::from_be_bytes(mantissa), exponent),
    };
    let before = text.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let has_other_base =
        before.ends_with("BIN ") || before.trim_end_matches(['+', '-']).ends_with(['e', 'E']);
    let shown = text[before.len()..].parse::<f64>();
    if shown.is_ok_and(|shown| (shown - value).abs() > value.abs() * 1e-7) && !has_other_base {
        text.push_str(&format!("{{={value}}}"));
    }
}
