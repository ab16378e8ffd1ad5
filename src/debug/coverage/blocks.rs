//! How often each straight stretch of code has run, and what the code there was at the time.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::memory::{Excerpt, Memory};
use crate::common::{BANK_BYTES, MemoryMap, Place};
use crate::debug::tally::update;

/// Code that a program makes up as it goes has no end of them. Later ones count as the most alike.
const MOST_EDITIONS: usize = 32;

/// Instructions that ran one after another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub start: Place,
    pub end: Place,
    /// Whether the instruction at `end` ran, and went elsewhere. Otherwise it had not begun.
    pub jumps: bool,
}

/// A block's code in each bank, when it ran.
pub type Edition = Arc<[Excerpt]>;

#[derive(Clone, Default)]
struct Runs {
    editions: Vec<(Edition, u64)>,
    /// The one in memory, for as long as the block's two ends have these stamps.
    present: Option<([u32; 2], usize)>,
}

#[derive(Clone, Default)]
pub struct Blocks(FxHashMap<Block, Runs>);

impl Hash for Block {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(u32::from(self.start.address) << 16 | u32::from(self.end.address));
    }
}

impl Block {
    /// Its parts in each 16K, with their lengths. Any between its two ends are in what `map` shows.
    fn stretches(self, map: MemoryMap) -> Vec<(Place, usize)> {
        let (Self { start, end, jumps }, size) = (self, usize::from(BANK_BYTES));
        let (first, last) = (usize::from(start.address), usize::from(end.address));
        if last < first || first / size == last / size && start.bank != end.bank {
            // It paged itself out on the way, and only its two ends are certain.
            return vec![(start, 1), (end, usize::from(jumps))];
        }
        let part = |slot: usize| {
            let (from, past) =
                (first.max(slot * size), (last + usize::from(jumps)).min((slot + 1) * size));
            let own = [start, end].into_iter().find(|it| usize::from(it.address) / size == slot);
            let address = from as u16;
            (own.map_or(map.read_place(address), |it| Place { address, ..it }), past - from)
        };
        (first / size..=last / size).map(part).collect()
    }
}

impl Blocks {
    #[inline(always)]
    pub fn add(&mut self, block: Block, times: u64, memory: &Memory) {
        let stamps = [memory.stamp(block.start), memory.stamp(block.end)];
        update(&mut self.0, block, |runs| {
            let index = match runs.present {
                Some((known, index)) if known == stamps => index,
                _ => runs.take_down(block, stamps, memory),
            };
            runs.editions[index].1 += times;
        });
    }

    /// Says that memory has changed behind the CPU's back.
    pub fn look_again(&mut self) {
        self.0.values_mut().for_each(|runs| runs.present = None);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Block, &Edition, u64)> {
        self.0.iter().flat_map(|(&block, runs)| {
            runs.editions.iter().map(move |(edition, count)| (block, edition, *count))
        })
    }

    pub fn merge(&mut self, other: &Self) {
        for (block, edition, count) in other.iter() {
            let runs = self.0.entry(block).or_default();
            let index = runs.index_of(edition);
            runs.editions[index].1 += count;
        }
    }
}

impl Runs {
    #[cold]
    fn take_down(&mut self, block: Block, stamps: [u32; 2], memory: &Memory) -> usize {
        let excerpt = |(place, length)| (length > 0).then(|| memory.around(place, length))?;
        let index =
            self.index_of(&block.stretches(memory.map).into_iter().filter_map(excerpt).collect());
        self.present = Some((stamps, index));
        index
    }

    /// Editions that differ only in what is patched or in variables nearby are one.
    fn index_of(&mut self, edition: &Edition) -> usize {
        let differences = self.editions.iter().map(|(known, _)| difference(known, edition));
        match differences.enumerate().min_by_key(|&(_, difference)| difference) {
            Some((index, least)) if least == 0 || self.editions.len() == MOST_EDITIONS => index,
            _ => {
                self.editions.push((edition.clone(), 0));
                self.editions.len() - 1
            }
        }
    }
}

fn difference(one: &Edition, other: &Edition) -> usize {
    let pairs = one.iter().zip(other.iter());
    let cells = pairs.flat_map(|(one, other)| one.cells.iter().zip(&other.cells));
    cells
        .filter(|(one, other)| one.byte != other.byte && !one.is_patched && !other.is_patched)
        .count()
}
