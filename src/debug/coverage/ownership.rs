//! Whether the bytes in memory are a line's own code, or other code that has taken its place.
//!
//! A line of assembly says what its instruction is. Of a compiled line only the length is known, so
//! it is held to the code that loading left there, if that is plainly the compiler's.

use std::ops::Range;
use std::sync::Arc;

use super::decoding::{Image, instructions, unpatched};
use super::memory::Cell;
use crate::common::{Bank, Place};
use crate::debug::symbols::{Code, Fit, Language, Source, Span, Symbols, Written};
use crate::z80::disassemble::Operand;

/// Fewer instructions than this can match by chance, and need the code beside them to agree.
const LEAST_TELLING_SPANS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grade {
    Own,
    /// It was loaded with other operands than its line has, as in a snapshot of a patched program.
    Altered,
    Foreign,
}

/// Code that was assembled in one go, and so does not overlap itself.
pub struct Layer {
    pub source: Source,
    written: Arc<Written>,
    loaded: Code,
    /// For each span, the index of the one that has the last label.
    routines: Vec<usize>,
    /// For each span, whether the bytes that were loaded for its routine could be that routine.
    were_sound: Vec<bool>,
    /// Whether that is so of the layer as a whole.
    was_loaded: bool,
}

/// What one image holds of a layer.
pub struct Holding {
    /// The indices of the spans that are in sight, and whether each is there.
    pub spans: Vec<(usize, bool)>,
    /// The addresses of those that are not just as written.
    pub flaws: Vec<u16>,
}

impl Layer {
    /// `code` stands in where it is not known what loading left.
    pub fn all_of(symbols: &Symbols, code: &Code) -> Vec<Self> {
        let (written, loaded) = (Arc::new(symbols.written()), symbols.code().unwrap_or(code));
        let layers = symbols.source().layers().into_iter();
        layers.map(|source| Self::new(source, symbols, written.clone(), loaded)).collect()
    }

    fn new(source: Source, symbols: &Symbols, written: Arc<Written>, loaded: &Code) -> Self {
        let (spans, mut routine) = (source.spans(), 0);
        let routines = (0..spans.len()).map(|index| {
            let follows =
                index > 0 && end_of(&spans[index - 1]) == usize::from(spans[index].place.address);
            if !follows || symbols.at(spans[index].place).is_some() {
                routine = index;
            }
            routine
        });
        let routines = routines.collect();
        let mut layer = Self {
            source,
            written,
            loaded: loaded.clone(),
            routines,
            were_sound: Vec::new(),
            was_loaded: false,
        };
        let image = layer.image_of(loaded);
        let sound: Vec<_> =
            (0..layer.routines.len()).map(|it| layer.is_sound(it, &image)).collect();
        for routine in layer.routines.chunk_by(usize::eq) {
            let is_sound = !sound[routine[0]..][..routine.len()].contains(&false);
            layer.were_sound.extend(routine.iter().map(|_| is_sound));
        }
        layer.was_loaded = is_most(sound.into_iter());
        layer
    }

    fn bank(&self) -> Bank {
        self.source.spans()[0].place.bank
    }

    pub fn addresses(&self) -> Range<usize> {
        let spans = self.source.spans();
        spans[0].place.address.into()..end_of(&spans[spans.len() - 1])
    }

    /// Whether it has any code among these addresses of a bank.
    pub fn meets(&self, bank: Bank, addresses: &Range<usize>) -> bool {
        let place = self.loaded.fit(self.source.spans()[0].place);
        place.admits(Place { bank, ..place }) && !self.among(addresses).is_empty()
    }

    pub fn image_of<'c>(&self, code: &'c Code) -> impl Fn(u16) -> Option<Cell> + use<'c> {
        let bank = self.bank();
        move |address| {
            code.byte(Place { address, bank }).map(|byte| Cell { byte, is_patched: false })
        }
    }

    /// The indices of the spans that have any of these addresses.
    pub fn among(&self, addresses: &Range<usize>) -> Range<usize> {
        let spans = self.source.spans();
        spans.partition_point(|span| end_of(span) <= addresses.start)
            ..spans.partition_point(|span| usize::from(span.place.address) < addresses.end)
    }

    /// A routine is there or not as a whole, but for a line that has been poked.
    pub fn held_in(&self, image: Image, addresses: &Range<usize>) -> Holding {
        let spans = self.source.spans();
        let graded: Vec<_> = self.among(addresses).map(|it| (it, self.grade(it, image))).collect();
        let routines: Vec<_> =
            graded.chunk_by(|one, next| self.routines[one.0] == self.routines[next.0]).collect();
        let fits =
            |routine: &[(usize, Grade)]| is_most(routine.iter().map(|it| it.1 != Grade::Foreign));
        let mut held = Vec::new();
        for (at, routine) in routines.iter().enumerate() {
            let beside = [at.wrapping_sub(1), at + 1].map(|at| routines.get(at).map(|it| fits(it)));
            let is_plain = routine.len() >= LEAST_TELLING_SPANS
                || beside.contains(&Some(true))
                || beside == [None; 2]
                || routine
                    .iter()
                    .all(|&(index, _)| self.was_loaded && self.is_as_loaded(index, image));
            let is_there = is_plain && fits(routine);
            held.extend(routine.iter().map(|&(index, grade)| {
                let is_own = grade != Grade::Foreign || self.is_as_loaded(index, image);
                (index, is_there && is_own)
            }));
        }
        let flawed = graded.iter().filter(|(_, grade)| *grade != Grade::Own);
        Holding {
            spans: held,
            flaws: flawed.map(|&(index, _)| spans[index].place.address).collect(),
        }
    }

    /// What is out of sight or patched tells nothing against it.
    fn grade(&self, index: usize, image: Image) -> Grade {
        let span = &self.source.spans()[index];
        if let Some(fit) = self.written.test_for(span) {
            return match unpatched(image, span.place.address).as_ref().map(fit) {
                None | Some(Fit::Exact) => Grade::Own,
                Some(Fit::Shape) if self.is_as_loaded(index, image) => Grade::Altered,
                Some(_) => Grade::Foreign,
            };
        }
        let is_own = match self.was_loaded {
            true if self.is_as_loaded(index, image) => true,
            true if self.were_sound[index] => false,
            // A stretch of BASIC is long, and may hold data.
            _ => span.line.file.language == Language::Basic || self.is_sound(index, image),
        };
        if is_own { Grade::Own } else { Grade::Foreign }
    }

    fn is_as_loaded(&self, index: usize, image: Image) -> bool {
        let loaded = self.image_of(&self.loaded);
        let own = instructions(&self.source.spans()[index], &loaded);
        own.iter()
            .flat_map(|it| {
                (0..).zip(&it.bytes).map(|(at, byte)| (it.address.wrapping_add(at), *byte))
            })
            .all(|(address, byte)| {
                image(address).is_none_or(|cell| cell.is_patched || cell.byte == byte)
            })
    }

    /// Whether its bytes are instructions that just fill it, and call nothing in mid line.
    fn is_sound(&self, index: usize, image: Image) -> bool {
        let (spans, mut is_empty) = (self.source.spans(), true);
        let (mut address, end) = (usize::from(spans[index].place.address), end_of(&spans[index]));
        if let Some(fit) = self.written.test_for(&spans[index]) {
            return unpatched(image, address as u16).is_none_or(|it| fit(&it) != Fit::None);
        }
        while address < end {
            let Some(instruction) = unpatched(image, address as u16) else { return true };
            let calls_into_line = match instruction.operands.last() {
                Some(&Operand::Target(address)) if instruction.mnemonic == "call" => {
                    let callee = self.source.span_at(Place { address, bank: self.bank() });
                    callee.is_some_and(|span| span.place.address != address)
                }
                _ => false,
            };
            if instruction.mnemonic == "db" || instruction.bytes == [0xFF] || calls_into_line {
                return false;
            }
            is_empty &= instruction.mnemonic == "nop";
            address += instruction.bytes.len();
        }
        // The length of the last line before a gap is a guess.
        let is_last =
            spans.get(index + 1).is_none_or(|next| usize::from(next.place.address) != end);
        !is_empty && (address == end || is_last)
    }
}

fn end_of(span: &Span) -> usize {
    usize::from(span.place.address) + usize::from(span.length)
}

/// Three in four.
fn is_most(votes: impl Iterator<Item = bool>) -> bool {
    votes.map(|vote| if vote { 1 } else { -3 }).sum::<i64>() >= 0
}
