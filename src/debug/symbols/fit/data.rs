//! The mark of a build in which only data has moved: wherever the source names a label, the code
//! has one other address.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::trace::{Trace, Uses};
use crate::debug::symbols::Symbol;
use crate::debug::symbols::source::Reference;

/// The labels that have moved, each with the address that the code has for it.
pub fn moved<'a>(
    references: &[Reference],
    trace: &Trace,
    labels: &[&'a Symbol],
) -> Vec<(&'a Symbol, u16)> {
    let mut at = FxHashMap::<u16, Vec<&Symbol>>::default();
    labels.iter().for_each(|label| at.entry(label.address()).or_default().push(label));
    let mut uses = BTreeMap::<_, (&Symbol, Vec<u16>)>::new();
    for Reference { written, actual, operand, line } in references {
        // An operand that the program changes may hold anything.
        let is_patched = (0..2).any(|at| trace.has(operand.wrapping_add(at), Uses::NAMED));
        let Some(labels) = at.get(written).filter(|_| !is_patched) else { continue };
        let text = line.text().unwrap_or_default().to_lowercase();
        let is_named = |label: &&&Symbol| {
            label.name.rsplit('.').next().is_some_and(|it| text.contains(&it.to_lowercase()))
        };
        let label =
            labels.iter().filter(is_named).max_by_key(|it| it.name.len()).unwrap_or(&labels[0]);
        uses.entry((written, &label.name)).or_insert((label, Vec::new())).1.push(*actual);
    }
    let has_moved = |(label, uses): &(&Symbol, Vec<u16>)| {
        uses[0] != label.address()
            && uses[0] >= trace.lowest
            && uses.iter().all(|&it| it == uses[0])
    };
    let moved: Vec<_> = uses.into_values().filter(has_moved).collect();
    // One name in the place of another, once, may be an edit that has yet to be built.
    if matches!(&moved[..], [(_, uses)] if uses.len() == 1 && at.contains_key(&uses[0])) {
        return Vec::new();
    }
    moved.into_iter().map(|(label, uses)| (label, uses[0])).collect()
}
