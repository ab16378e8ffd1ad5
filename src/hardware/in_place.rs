//! One comparison that spares most reads of a paged memory their table.
//!
//! A board lays its memory out so that the usual paging is the first 64K, as it stands. Unlike a
//! mirror, that needs no copy when the paging changes.

use crate::common::BANK_BYTES;

/// The addresses that index the memory directly: those below this, if both are read as signed.
#[derive(Clone, Copy, Hash)]
pub struct InPlace(i16);

impl Default for InPlace {
    fn default() -> Self {
        Self(i16::MIN)
    }
}

impl InPlace {
    /// The 16K slots in signed order, which is about that in which boards leave them alone.
    const SLOTS: [usize; 4] = [2, 3, 0, 1];

    /// As many as it can hold of the slots that are in place. It never has $7FFF.
    #[inline(always)]
    pub fn of_slots(is_in_place: impl Fn(usize) -> bool) -> Self {
        let other = Self::SLOTS.into_iter().find(|&slot| !is_in_place(slot));
        Self(other.map_or(i16::MAX, |slot| (slot as u16 * BANK_BYTES) as i16))
    }

    #[inline(always)]
    pub fn has(self, address: u16) -> bool {
        (address as i16) < self.0
    }
}
