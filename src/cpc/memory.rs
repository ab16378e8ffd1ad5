//! RAM, the ROMs that lie over it, and the 6128's second 64K.
//!
//! A write always reaches RAM, even under a ROM, and the gate array sees only the first 64K.

use std::hash::{Hash, Hasher};

use super::gate_array::Roms;
use super::video::VideoRam;
use crate::common::{Bank, MemoryMap, Rom};
use crate::hardware::InPlace;

pub const PAGE_BYTES: usize = 0x4000;
const DISC_ROM_NUMBER: u8 = 7;

/// Where each 16K starts in the one array that holds them all. Being an enum, it needs no bounds check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
enum Page {
    Ram0 = 0x00000,
    Ram1 = 0x04000,
    Ram2 = 0x08000,
    Ram3 = 0x0C000,
    Ram4 = 0x10000,
    Ram5 = 0x14000,
    Ram6 = 0x18000,
    Ram7 = 0x1C000,
    LowerRom = 0x20000,
    Basic = 0x24000,
    DiscRom = 0x28000,
}

impl Page {
    #[inline]
    fn bank(self) -> Bank {
        match self {
            Self::LowerRom => Bank::Rom(Rom::CpcLower),
            Self::Basic => Bank::Rom(Rom::CpcBasic),
            Self::DiscRom => Bank::Rom(Rom::Amsdos),
            ram => Bank::Ram((ram as usize / PAGE_BYTES) as u8),
        }
    }
}

const RAM_BYTES: usize = Page::LowerRom as usize;
const ALL_BYTES: usize = Page::DiscRom as usize + PAGE_BYTES;

const BANKINGS: [[Page; 4]; 8] = {
    use Page::{Ram0, Ram1, Ram2, Ram3, Ram4, Ram5, Ram6, Ram7};
    [
        [Ram0, Ram1, Ram2, Ram3],
        [Ram0, Ram1, Ram2, Ram7],
        [Ram4, Ram5, Ram6, Ram7],
        [Ram0, Ram3, Ram2, Ram7],
        [Ram0, Ram4, Ram2, Ram3],
        [Ram0, Ram5, Ram2, Ram3],
        [Ram0, Ram6, Ram2, Ram3],
        [Ram0, Ram7, Ram2, Ram3],
    ]
};

/// The three registers that decide what the CPU sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Paging {
    pub roms: Roms,
    pub upper_rom: u8,
    pub banking: u8,
}

impl Paging {
    pub const AT_RESET: Self =
        Self { roms: Roms { lower: true, upper: true }, upper_rom: 0, banking: 0 };
}

/// The bytes come first, so that the CPU needs no other pointer to them.
#[derive(Clone)]
#[repr(C)]
pub struct Memory {
    bytes: [u8; ALL_BYTES],
    in_place: InPlace,
    reads: [Page; 4],
    writes: [Page; 4],
    paging: Paging,
    has_second_64k: bool,
    has_disc_rom: bool,
}

impl Memory {
    /// `system` is the lower ROM and then BASIC.
    pub fn new(system: &[u8], disc_rom: Option<&[u8]>, has_second_64k: bool) -> Self {
        let mut memory = Self {
            in_place: InPlace::default(),
            reads: BANKINGS[0],
            writes: BANKINGS[0],
            paging: Paging::AT_RESET,
            has_second_64k,
            has_disc_rom: disc_rom.is_some(),
            bytes: [0; ALL_BYTES],
        };
        let roms = system.iter().chain(disc_rom.unwrap_or_default());
        memory.bytes[RAM_BYTES..].iter_mut().zip(roms).for_each(|(byte, rom)| *byte = *rom);
        memory.set_paging(Paging::AT_RESET);
        memory
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    pub fn paging(&self) -> Paging {
        self.paging
    }

    #[inline]
    pub fn set_paging(&mut self, mut paging: Paging) {
        paging.banking &= if self.has_second_64k { 7 } else { 0 };
        self.paging = paging;
        self.writes = BANKINGS[usize::from(paging.banking)];
        self.reads = self.writes;
        if paging.roms.lower {
            self.reads[0] = Page::LowerRom;
        }
        if paging.roms.upper {
            // BASIC answers to every number that no other ROM claims.
            let is_disc_rom = self.has_disc_rom && paging.upper_rom == DISC_ROM_NUMBER;
            self.reads[3] = if is_disc_rom { Page::DiscRom } else { Page::Basic };
        }
        self.in_place = InPlace::of_slots(|slot| self.reads[slot] == BANKINGS[0][slot]);
    }

    #[inline(always)]
    fn place(pages: &[Page; 4], address: u16) -> usize {
        let address = usize::from(address);
        pages[address / PAGE_BYTES] as usize + address % PAGE_BYTES
    }

    #[inline(always)]
    pub fn in_place(&self) -> InPlace {
        self.in_place
    }

    #[inline(always)]
    pub fn read(&self, address: u16) -> u8 {
        self.load(self.read_offset(address))
    }

    /// The place in RAM or a ROM that `address` reads.
    #[inline(always)]
    pub fn read_offset(&self, address: u16) -> usize {
        Self::place(&self.reads, address)
    }

    #[inline(always)]
    pub fn load(&self, offset: usize) -> u8 {
        self.bytes[offset]
    }

    /// What is read in the 16K that `address` is in.
    #[inline(always)]
    pub fn slot(&self, address: u16) -> &[u8] {
        &self.bytes[self.reads[usize::from(address) / PAGE_BYTES] as usize..][..PAGE_BYTES]
    }

    /// The place in RAM that a write to `address` changes.
    #[inline(always)]
    pub fn write_offset(&self, address: u16) -> usize {
        Self::place(&self.writes, address)
    }

    /// `offset` is a place in RAM.
    #[inline(always)]
    pub fn store(&mut self, offset: usize, value: u8) {
        self.bytes[offset] = value;
    }

    #[inline(always)]
    pub fn map(&self) -> MemoryMap {
        let fitted = if self.has_second_64k { 0xFF } else { 0x0F };
        let banks = |[a, b, c, d]: [Page; 4]| [a.bank(), b.bank(), c.bank(), d.bank()];
        MemoryMap { reads: banks(self.reads), writes: banks(self.writes), fitted }
    }

    pub fn rom(&self, rom: Rom) -> Option<&[u8]> {
        let pages = [Page::LowerRom, Page::Basic, Page::DiscRom];
        let page = pages.into_iter().find(|page| page.bank() == Bank::Rom(rom))?;
        Some(&self.bytes[page as usize..][..PAGE_BYTES])
    }

    fn ram_bytes(&self) -> usize {
        if self.has_second_64k { RAM_BYTES } else { RAM_BYTES / 2 }
    }

    pub fn ram(&self) -> &[u8] {
        &self.bytes[..self.ram_bytes()]
    }

    pub fn ram_mut(&mut self) -> &mut [u8] {
        let length = self.ram_bytes();
        &mut self.bytes[..length]
    }

    #[inline]
    pub fn video_ram(&self) -> &VideoRam {
        self.bytes.first_chunk().expect("there is always 64K")
    }
}

impl Hash for Memory {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.paging.hash(hasher);
        self.bytes.hash(hasher);
    }
}
