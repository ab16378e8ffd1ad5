//! On which scanlines something happens.

use crate::common::ones;

/// Scanlines past this one, in an overlong frame, count as this one.
pub const LAST_LINE: usize = 319;

/// A set of scanlines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lines([u64; (LAST_LINE + 1) / 64]);

impl Lines {
    #[inline]
    pub fn insert(&mut self, line: usize) {
        let line = line.min(LAST_LINE);
        self.0[line / 64] |= 1 << (line % 64);
    }

    pub fn add_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    /// The lines at which it starts to hold and stops, which is far fewer than those that it holds.
    pub fn for_each_edge(&self, mut visit: impl FnMut(usize, bool)) {
        let mut carry = 0;
        for (index, &word) in self.0.iter().enumerate() {
            for bit in ones(word ^ (word << 1 | carry)) {
                visit(index * 64 + bit, word >> bit & 1 != 0);
            }
            carry = word >> 63;
        }
    }
}

/// In how many frames something happened on each scanline.
#[derive(Clone, Debug)]
pub struct LineCounts {
    pub this_frame: Lines,
    /// Each line's count less that of the line above.
    steps: Vec<i32>,
}

impl Default for LineCounts {
    fn default() -> Self {
        Self { this_frame: Lines::default(), steps: vec![0; LAST_LINE + 1] }
    }
}

impl LineCounts {
    pub fn end_frame(&mut self) {
        std::mem::take(&mut self.this_frame)
            .for_each_edge(|line, starts| self.steps[line] += if starts { 1 } else { -1 });
    }

    pub fn counts(&self) -> Vec<u32> {
        let running = self.steps.iter().scan(0, |count, step| {
            *count += step;
            Some(*count as u32)
        });
        running.collect()
    }
}
