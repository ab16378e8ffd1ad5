//! Gives each instruction of a source its place, from the labels on either side and the code there.

use super::choosing::decided;
use super::item::{Fit, Item, Origin, advanced};
use crate::common::{Bank, Place};
use crate::debug::symbols::code::Code;
use crate::debug::symbols::source::{SourceLine, Span};
use crate::debug::symbols::symbol::BANKS;

/// After an instruction that differs, this many must agree for the rest to be still in step.
const WITNESSES: usize = 2;

/// A comment that may be a check, or else rasm's `BREAKPOINT`.
#[derive(Clone)]
pub struct Remark {
    pub comment: Option<String>,
    pub place: Place,
    pub line: SourceLine,
}

/// An instruction that has an address of data, by the symbols and by the code.
pub struct Reference {
    pub written: u16,
    pub actual: u16,
    /// Where that is in the instruction.
    pub operand: u16,
    pub line: SourceLine,
}

#[derive(Default)]
pub struct Layout {
    pub references: Vec<Reference>,
    pub spans: Vec<Span>,
    pub remarks: Vec<Remark>,
    /// False where only the distances between labels vouch for it.
    pub is_seen_in_code: bool,
    /// Whether any instructions just fill the space between two labels.
    pub is_measured: bool,
}

/// None if this is not the program's source. Code that is packed or not loaded yet cannot be
/// matched, so there the instructions have to fill the space between their labels exactly.
pub fn lay_out(items: &[Item], code: Option<&Code>) -> Option<Layout> {
    let has_labels = items.iter().any(|item| matches!(item, Item::Label(it) if !it.is_empty()));
    let attempt = |code| {
        let mut matcher = Matcher { code, layout: Layout::default(), tried: 0 };
        matcher.match_all(&decided(items, code));
        let Matcher { layout, tried, .. } = matcher;
        (layout.spans.len() * 2 > tried && (code.is_some() || has_labels))
            .then_some(Layout { is_seen_in_code: code.is_some(), ..layout })
    };
    code.and_then(|code| attempt(Some(code))).or_else(|| attempt(None))
}

struct Matcher<'a> {
    code: Option<&'a Code>,
    layout: Layout,
    /// How many instructions had a label to go by.
    tried: usize,
}

impl Matcher<'_> {
    fn match_all(&mut self, items: &[&Item]) {
        let (mut start, mut from, mut at) = (None, 0, None);
        for (index, item) in items.iter().enumerate() {
            if let Some(anchor) = item.anchor(at) {
                let end = matches!(item, Item::Label(_)).then_some(anchor);
                self.match_run(&items[from..index], start, end);
                (start, from) = (Some(anchor), index + 1);
            }
            at = advanced(at, item);
        }
        self.match_run(&items[from..], start, None);
    }

    /// Works forward from one label while the code agrees, and then back from the next.
    fn match_run(&mut self, items: &[&Item], start: Option<Place>, end: Option<Place>) {
        let instructions = items.iter().filter(|item| item.is_instruction()).count();
        if start.or(end).is_some() {
            self.tried += instructions;
        }
        let length = items.iter().try_fold(0u16, |sum, item| sum.checked_add(item.length()?));
        let distance = start.zip(end).map(|(start, end)| end.address.wrapping_sub(start.address));
        self.layout.is_measured |= instructions > 0 && length.is_some() && length == distance;
        if self.code.is_none()
            && length.zip(distance).is_some_and(|(length, distance)| length != distance)
        {
            return;
        }
        // The labels know their bank, where `ORG` does not.
        let start = start.map(|start| match end {
            Some(end) if start.bank == Bank::AnyRam && length == distance => {
                end.after(start.address.wrapping_sub(end.address))
            }
            _ => start,
        });
        let start = start.map(|start| self.in_its_bank(items, start));
        self.layout
            .references
            .extend(start.and_then(|start| self.references(items, start)).unwrap_or_default());
        let (mut done, mut reached) = (0, start);
        while let (Some(item), Some(place)) = (items.get(done), reached) {
            let Some(length) = item.length() else { break };
            let next = place.after(length);
            let overruns = start
                .zip(distance)
                .is_some_and(|(start, most)| next.address.wrapping_sub(start.address) > most);
            if overruns
                || item.fit(place, self.code) == Fit::None
                    && !self.is_in_step(&items[done + 1..], next)
            {
                break;
            }
            self.keep(item, place, done.checked_sub(1).map(|before| items[before]));
            (done, reached) = (done + 1, Some(next));
        }
        let Some(mut place) = end else { return };
        let mut room =
            reached.map_or(u16::MAX, |reached| place.address.wrapping_sub(reached.address));
        for (index, item) in items.iter().enumerate().skip(done).rev() {
            let Some(length) = item.length().filter(|&length| length <= room) else { break };
            (place, room) = (place.after(length.wrapping_neg()), room - length);
            if item.fit(place, self.code) == Fit::None {
                break;
            }
            self.keep(item, place, index.checked_sub(1).map(|before| items[before]));
        }
    }

    /// None unless the code has the shape of the whole run, as far as that has a known length.
    fn references(&self, items: &[&Item], mut place: Place) -> Option<Vec<Reference>> {
        let (code, mut references) = (self.code?, Vec::new());
        for (item, length) in items.iter().map_while(|item| Some((item, item.length()?))) {
            if let Item::Instruction(expected, Origin { line, .. }) = item {
                let actual =
                    Some(code.instruction(place)).filter(|it| expected.has_shape_of(it))?;
                let operand = actual.next().wrapping_sub(2);
                let addresses = expected.data_addresses(&actual);
                references.extend(addresses.map(|(written, actual)| Reference {
                    written,
                    actual,
                    operand,
                    line: line.clone(),
                }));
            }
            place = place.after(length);
        }
        Some(references)
    }

    /// Some symbol files have no banks, and then the code may be in one that is paged out.
    fn in_its_bank(&self, items: &[&Item], start: Place) -> Place {
        let others = (0..BANKS).map(Bank::Ram).filter(|_| start.bank == Bank::AnyRam);
        let mut places = [start.bank].into_iter().chain(others).map(|bank| Place { bank, ..start });
        places.find(|&place| self.is_in_step(items, place)).unwrap_or(start)
    }

    fn is_in_step(&self, items: &[&Item], start: Place) -> bool {
        let placed = items
            .iter()
            .scan(start, |at, item| Some((item, std::mem::replace(at, at.after(item.length()?)))));
        let witnesses = placed.filter(|(item, _)| item.is_instruction()).take(WITNESSES);
        witnesses.filter(|&(item, place)| item.fit(place, self.code) == Fit::Exact).count()
            == WITNESSES
    }

    /// `before` is the item before it in its run.
    fn keep(&mut self, item: &Item, place: Place, before: Option<&Item>) {
        let remark = |comment, line: &SourceLine| Remark { comment, place, line: line.clone() };
        match item {
            Item::Instruction(expected, Origin { line, definition }) => {
                // A program may have changed the operand of an instruction that has a label.
                let has_label = before.is_none_or(|before| matches!(before, Item::Label(_)));
                let fit = item.fit(place, self.code);
                if fit == Fit::Exact || fit == Fit::Shape && (has_label || expected.has_zero()) {
                    let (line, definition) = (line.clone(), definition.clone());
                    self.layout.spans.push(Span {
                        place,
                        length: expected.length,
                        line,
                        definition,
                    });
                }
            }
            Item::Comment(text, line) => self.layout.remarks.push(remark(Some(text.clone()), line)),
            Item::Breakpoint(line) => self.layout.remarks.push(remark(None, line)),
            _ => {}
        }
    }
}
