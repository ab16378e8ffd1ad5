//! What `info` says of a tape.

use serde_json::{Value, json};

use super::{Report, minutes};
use crate::media::tape::{Block, Record};
use crate::media::{Tape, basic};

pub fn describe(tape: &Tape, report: &mut Report) {
    report.fact("Play time", minutes(tape.seconds()), "seconds", rounded(tape.seconds()));
    tape.about().iter().for_each(|(label, text)| report.line(label, text));
    let about = tape.about().iter().map(|(label, text)| json!({"label": label, "text": text}));
    report.value("about", about.collect::<Value>());

    report.heading("Block  Kind               Bytes  Checksum  Seconds  Contents");
    let blocks =
        (1..).zip(tape.blocks()).map(|(number, block)| describe_block(number, block, report));
    let blocks: Value = blocks.collect();
    report.value("blocks", blocks);
    report.listings(&basic::listings(tape));
}

fn describe_block(number: usize, block: &Block, report: &mut Report) -> Value {
    let records = || block.records.iter();
    let length = records().map(|record| record.0.len()).reduce(|sum, length| sum + length);
    let headers: Vec<_> = records().filter_map(Record::header).collect();
    let checksum = length.map(|_| checksum(block));
    let text = Some(block.text.clone()).filter(|text| !text.is_empty());
    let contents: Vec<_> =
        text.into_iter().chain(headers.iter().map(ToString::to_string)).collect();
    let contents = contents.join("; ");

    let line = format!(
        "{number:>5}  {:<16} {:>7}  {:<8} {:>8}  {contents}",
        block.kind,
        length.map_or(String::new(), |length| length.to_string()),
        checksum.unwrap_or_default(),
        if block.seconds() > 0.0 { format!("{:.2}", block.seconds()) } else { String::new() },
    );
    report.lines.push(line.trim_end().to_owned());
    json!({
        "number": number,
        "kind": block.kind,
        "offset": block.offset,
        "name": headers.first().map(|header| header.name()),
        "length": length,
        "checksum": checksum,
        "seconds": rounded(block.seconds()),
        "contents": contents,
    })
}

/// A block that no firmware reads may be checked in its loader's own way, so it is not called bad.
fn checksum(block: &Block) -> &'static str {
    match block.records.iter().all(Record::checksum_is_right) {
        true => "ok",
        false if block.is_standard() || block.records.iter().any(Record::is_cpc) => "bad",
        false => "unknown",
    }
}

fn rounded(seconds: f64) -> f64 {
    (seconds * 1000.0).round() / 1000.0
}
