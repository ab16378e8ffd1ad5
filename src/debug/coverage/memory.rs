//! A copy of RAM as the CPU writes it, from which code is taken down when it first runs.

use std::ops::Range;

use crate::common::{BANK_BYTES, MemoryMap, Place, RAM_PLACES, Write};
use crate::machine::Machine;

/// How much on either side of some code is kept with it, to tell whose it is.
const CONTEXT_BYTES: u16 = 96;
/// Fewer bytes than this in a row are a patch, and not other code.
const LEAST_COPIED_BYTES: usize = 4;
/// An unpacker may make this many writes between two bytes of its output.
const MOST_WRITES_BETWEEN: u32 = 256;
/// The stamp of a byte that the CPU did not write.
const GIVEN: u32 = 0;

#[derive(Clone, Default)]
pub struct Memory {
    /// Both by [`Place::ram_index`].
    bytes: Vec<u8>,
    /// The number of the write that put each there.
    stamps: Vec<u32>,
    writes: u32,
    /// The paging when the run began.
    pub map: MemoryMap,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub byte: u8,
    /// Whether the program changed it alone, as it does an operand of its own code.
    pub is_patched: bool,
}

/// Code that ran in one bank, with what lay round it.
pub struct Excerpt {
    pub start: Place,
    pub cells: Box<[Cell]>,
    /// The addresses that ran.
    pub ran: Range<usize>,
}

impl Excerpt {
    pub fn addresses(&self) -> Range<usize> {
        usize::from(self.start.address)..usize::from(self.start.address) + self.cells.len()
    }

    pub fn cell(&self, address: u16) -> Option<Cell> {
        self.cells.get(usize::from(address.checked_sub(self.start.address)?)).copied()
    }
}

impl Memory {
    /// Takes in what has been loaded or poked, and gives whether anything was.
    pub fn catch_up(&mut self, machine: &Machine) -> bool {
        self.map = machine.memory_map();
        self.bytes.resize(RAM_PLACES, 0);
        self.stamps.resize(RAM_PLACES, GIVEN);
        let size = usize::from(BANK_BYTES);
        let mut has_changed = false;
        for (bank, (bytes, stamps)) in
            (0..).zip(self.bytes.chunks_mut(size).zip(self.stamps.chunks_mut(size)))
        {
            let actual = machine.bank(bank);
            if !actual.is_empty() && actual != bytes {
                has_changed = true;
                for ((byte, stamp), actual) in bytes.iter_mut().zip(stamps).zip(actual) {
                    if byte != actual {
                        (*byte, *stamp) = (*actual, GIVEN);
                    }
                }
            }
        }
        has_changed
    }

    #[inline(always)]
    pub fn write(&mut self, write: &Write) {
        if let Some(index) = write.place.ram_index() {
            self.writes = self.writes.wrapping_add(1);
            (self.bytes[index], self.stamps[index]) = (write.new, self.writes);
        }
    }

    /// A number that changes whenever the CPU writes there.
    #[inline(always)]
    pub fn stamp(&self, place: Place) -> u32 {
        place.ram_index().map_or(GIVEN, |index| self.stamps[index])
    }

    /// `length` bytes from `place`, and those round them. None in a ROM.
    pub fn around(&self, place: Place, length: usize) -> Option<Excerpt> {
        let within = place.address % BANK_BYTES;
        let before = within.min(CONTEXT_BYTES);
        let after = (length + usize::from(CONTEXT_BYTES)).min(usize::from(BANK_BYTES - within));
        let index = place.ram_index()?;
        let cell = |index| Cell { byte: self.bytes[index], is_patched: self.is_patched(index) };
        Some(Excerpt {
            start: Place { address: place.address - before, ..place },
            ran: place.address.into()..usize::from(place.address) + length,
            cells: (index - usize::from(before)..index + after).map(cell).collect(),
        })
    }

    fn is_patched(&self, index: usize) -> bool {
        let reach = LEAST_COPIED_BYTES - 1;
        let first = index.saturating_sub(reach);
        let near = &self.stamps[first..self.stamps.len().min(index + 1 + reach)];
        let (stamp, before, after) =
            (self.stamps[index], &near[..index - first], &near[index - first + 1..]);
        let follows =
            |one: &u32, next: &u32| (1..=MOST_WRITES_BETWEEN).contains(&next.wrapping_sub(*one));
        let is_copied = near.windows(LEAST_COPIED_BYTES).any(|run| {
            run.is_sorted_by(follows) || run.is_sorted_by(|one, next| follows(next, one))
        });
        // Code may be patched straight after it is copied, and then the copy goes on at both sides.
        let stands_out =
            |one: u32, other: u32| stamp.saturating_sub(one.max(other)) > one.abs_diff(other);
        let is_inset = before.iter().rev().enumerate().any(|(distance, &one)| {
            after.iter().take(reach - distance).any(|&other| stands_out(one, other))
        });
        stamp != GIVEN && (is_inset || !is_copied)
    }
}
