//! Finds the checks that are written in the source: rasm's BREAKPOINT, and DeZog's comments.

use super::builder::Builder;
use super::dezog::{Check, CheckKind, in_comment, spelt};
use super::{Source, SourceLine, assembly, sld};
use crate::common::Place;
use crate::debug::symbols::build::Build;
use crate::debug::symbols::formats::Format;
use crate::debug::symbols::formats::sld::records;

/// `source` is slow to read, so it is asked for only if there may be a check in it.
pub fn checks<'a>(build: &Build, source: &dyn Fn() -> &'a Source) -> Vec<Check> {
    let mut checks = Vec::new();
    for file in &build.files {
        for &place in &file.content.breakpoints {
            add_breakpoint(&mut checks, place, source().line_at(place).cloned());
        }
        let text = &file.content.text;
        if file.content.format == Format::Sld && text.contains("|K|;") {
            let mut builder = Builder::in_folder(file.folder());
            for record in records(text, |line| line.contains("|K|")) {
                if let (Some(place), "K") = (record.place(), record.kind) {
                    let line = sld::line_of(&record, &mut builder);
                    checks.extend(in_comment(record.data, place, line));
                }
            }
        }
    }
    if build.files_without_lines().any(|file| assembly::mentions_checks(file.folder())) {
        for assembly::Remark { comment, place, line } in source().remarks.iter().cloned() {
            match comment {
                Some(comment) => checks.extend(in_comment(&comment, place, Some(line))),
                None => add_breakpoint(&mut checks, place, Some(line)),
            }
        }
    }
    checks
}

/// A snapshot, a .rasm file and the source may all have the same one.
fn add_breakpoint(checks: &mut Vec<Check>, place: Place, line: Option<SourceLine>) {
    let is_same = |known: &Check| known.kind == CheckKind::Breakpoint && known.place == place;
    if !checks.iter().any(is_same) {
        let (written, rule) = ("BREAKPOINT".into(), spelt(place));
        checks.push(Check { kind: CheckKind::Breakpoint, place, line, written, rule });
    }
}
