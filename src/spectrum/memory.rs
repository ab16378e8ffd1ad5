//! The two memory maps, which are most of what sets the 48K and the 128K apart.

use std::hash::Hash;
use std::sync::OnceLock;

use super::contention::{Frame, WaitTables};
use crate::common::{Bank, MemoryMap, Rom};
use crate::hardware::InPlace;

pub const BANK_BYTES: usize = 0x4000;
pub const SCREEN_BYTES: usize = 6912;
pub type Screen = [u8; SCREEN_BYTES];

/// The banks at $4000, $8000 and $C000 of a 128K that has just started. A 48K's RAM goes by them.
const FIRST_BANKS: [u8; 3] = [5, 2, 0];

/// The bits of port 7FFD.
pub const TOP_BANK: u8 = 0x07;
pub const SECOND_SCREEN: u8 = 0x08;
pub const BASIC_ROM: u8 = 0x10;
const LOCKED: u8 = 0x20;

/// The addresses at which a cycle needs no more than a load or a store in [`Memory::in_place`].
#[derive(Clone, Copy, Default, Hash)]
pub struct Shortcuts {
    /// These are in place, and not contended now.
    pub reads: InPlace,
    /// Those of them from here up are RAM that cannot change the picture now.
    pub writes_from: u16,
}

impl Shortcuts {
    #[inline(always)]
    fn new(is_shared: bool, reads: InPlace) -> Self {
        Self { reads, writes_from: if is_shared { 0x8000 } else { 0x4000 } }
    }
}

pub trait Memory: Clone + Hash + Send + Sync + 'static {
    const FRAME: Frame;
    const WAITS: &'static WaitTables;
    /// Whether anything can be out of place.
    const IS_PAGED: bool;

    fn new(rom: &[u8]) -> Self;

    /// With its ROMs blank too.
    fn blank() -> Self;

    /// All that it holds.
    fn bytes(&self) -> &[u8];

    fn bytes_mut(&mut self) -> &mut [u8];

    /// RAM, by offset.
    fn ram(&self) -> &[u8];

    fn ram_mut(&mut self) -> &mut [u8];

    /// The place in RAM of an address at or above $4000.
    fn offset(&self, address: u16) -> usize;

    fn read(&self, address: u16) -> u8;

    /// What is read in the 16K that starts at `start`.
    fn slot(&self, start: u16) -> &[u8];

    /// The 48K's map. A 128K has the same first, so its usual paging needs no table.
    fn in_place(&self) -> &[u8; 0x10000];

    fn in_place_mut(&mut self) -> &mut [u8; 0x10000];

    /// They change only with the paging, and in [`Self::share`].
    fn shortcuts(&self) -> Shortcuts;

    /// Says whether the ULA is using its memory. While it is not, no address is contended.
    fn share(&mut self, is_shared: bool);

    fn is_contended(&self, address: u16) -> bool;

    /// Where the screen that the ULA shows starts in RAM.
    fn screen_offset(&self) -> usize;

    fn bank_offset(&self, bank: u8) -> Option<usize>;

    fn rom(&self, rom: Rom) -> Option<&[u8]>;

    /// The value in port 7FFD, if the machine has it.
    fn paging(&self) -> Option<u8> {
        None
    }

    /// Sets port 7FFD, even when it is locked.
    fn set_paging(&mut self, _value: u8) {}

    fn is_locked(&self) -> bool {
        self.paging().is_none_or(|paging| paging & LOCKED != 0)
    }

    fn has_basic_rom_in(&self) -> bool {
        self.paging().is_none_or(|paging| paging & BASIC_ROM != 0)
    }

    #[inline]
    fn map(&self) -> MemoryMap {
        let rom = if self.has_basic_rom_in() { Rom::Basic48 } else { Rom::Editor128 };
        let [screen, middle, top] = FIRST_BANKS;
        let (top, fitted) = match self.paging() {
            Some(paging) => (paging & TOP_BANK, u8::MAX),
            None => (top, 1 << screen | 1 << middle | 1 << top),
        };
        let banks = [Bank::Rom(rom), Bank::Ram(screen), Bank::Ram(middle), Bank::Ram(top)];
        MemoryMap { reads: banks, writes: banks, fitted }
    }

    #[inline]
    fn screen(&self) -> &Screen {
        self.ram()[self.screen_offset()..].first_chunk().expect("a bank holds a screen")
    }
}

/// The 48K's map as one array, ROM included, so that an offset is an address.
#[derive(Clone, Hash)]
#[repr(C)]
pub struct Flat {
    bytes: [u8; 0x10000],
    shortcuts: Shortcuts,
}

impl Memory for Flat {
    const FRAME: Frame = Frame::ZX48;
    const WAITS: &'static WaitTables = &WAITS_48;
    const IS_PAGED: bool = false;

    fn new(rom: &[u8]) -> Self {
        let mut memory = Self::blank();
        memory.bytes[..BANK_BYTES].copy_from_slice(rom);
        memory
    }

    fn blank() -> Self {
        Self { bytes: [0; _], shortcuts: Shortcuts::default() }
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    #[inline(always)]
    fn ram(&self) -> &[u8] {
        &self.bytes
    }

    #[inline(always)]
    fn ram_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    #[inline(always)]
    fn offset(&self, address: u16) -> usize {
        address.into()
    }

    #[inline(always)]
    fn read(&self, address: u16) -> u8 {
        self.bytes[usize::from(address)]
    }

    #[inline(always)]
    fn slot(&self, start: u16) -> &[u8] {
        &self.bytes[start.into()..][..BANK_BYTES]
    }

    #[inline(always)]
    fn in_place(&self) -> &[u8; 0x10000] {
        &self.bytes
    }

    #[inline(always)]
    fn in_place_mut(&mut self) -> &mut [u8; 0x10000] {
        &mut self.bytes
    }

    #[inline(always)]
    fn shortcuts(&self) -> Shortcuts {
        self.shortcuts
    }

    #[inline(always)]
    fn share(&mut self, is_shared: bool) {
        self.shortcuts =
            Shortcuts::new(is_shared, InPlace::of_slots(|slot| slot != 1 || !is_shared));
    }

    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        !self.shortcuts.reads.has(address & 0xFF00)
    }

    #[inline(always)]
    fn screen_offset(&self) -> usize {
        BANK_BYTES
    }

    fn bank_offset(&self, bank: u8) -> Option<usize> {
        FIRST_BANKS.iter().position(|&known| known == bank).map(|slot| (slot + 1) * BANK_BYTES)
    }

    fn rom(&self, rom: Rom) -> Option<&[u8]> {
        (rom == Rom::Basic48).then(|| &self.bytes[..BANK_BYTES])
    }
}

static WAITS_48: WaitTables = [const { OnceLock::new() }; 2];
static WAITS_128: WaitTables = [const { OnceLock::new() }; 2];

const RAM_BANKS: usize = 8;
const RAM_BYTES: usize = RAM_BANKS * BANK_BYTES;

/// Where each bank starts in RAM. Those of a 48K come first.
const BANK_OFFSETS: [usize; RAM_BANKS] =
    [0x8000, 0xC000, 0x4000, 0x1_0000, 0x1_4000, 0, 0x1_8000, 0x1_C000];
/// Where each part starts among all the bytes.
const BASIC_START: usize = 0;
const RAM_START: usize = BANK_BYTES;
const EDITOR_START: usize = RAM_START + RAM_BYTES;

/// The 128K's eight banks of RAM between its two ROMs. The odd banks are contended.
#[derive(Clone, Hash)]
#[repr(C)]
pub struct Paged {
    bytes: [u8; RAM_BYTES + 2 * BANK_BYTES],
    /// For each quarter of the map, what to add to an address to find its byte.
    shifts: [u32; 4],
    /// By quarter, like `shifts`.
    contended: [bool; 4],
    shortcuts: Shortcuts,
    port_7ffd: u8,
}

impl Paged {
    #[inline(always)]
    fn index(&self, address: u16) -> usize {
        self.shifts[usize::from(address) / BANK_BYTES].wrapping_add(address.into()) as usize
    }
}

impl Memory for Paged {
    const FRAME: Frame = Frame::ZX128;
    const WAITS: &'static WaitTables = &WAITS_128;
    const IS_PAGED: bool = true;

    fn new(rom: &[u8]) -> Self {
        let mut memory = Self::blank();
        let (editor, basic) = rom.split_at(BANK_BYTES);
        memory.bytes[EDITOR_START..].copy_from_slice(editor);
        memory.bytes[..RAM_START].copy_from_slice(basic);
        memory.set_paging(0);
        memory
    }

    fn blank() -> Self {
        let shortcuts = Shortcuts::default();
        Self { bytes: [0; _], shifts: [0; 4], contended: [false; 4], shortcuts, port_7ffd: 0 }
    }

    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    #[inline(always)]
    fn ram(&self) -> &[u8] {
        &self.bytes[RAM_START..EDITOR_START]
    }

    #[inline(always)]
    fn ram_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[RAM_START..EDITOR_START]
    }

    #[inline(always)]
    fn offset(&self, address: u16) -> usize {
        self.index(address) - RAM_START
    }

    #[inline(always)]
    fn read(&self, address: u16) -> u8 {
        // Unlike a panic, this costs nothing where the byte is not used.
        self.bytes.get(self.index(address)).copied().unwrap_or_default()
    }

    #[inline(always)]
    fn slot(&self, start: u16) -> &[u8] {
        &self.bytes[self.index(start)..][..BANK_BYTES]
    }

    #[inline(always)]
    fn in_place(&self) -> &[u8; 0x10000] {
        self.bytes.first_chunk().expect("there is more than 64K")
    }

    #[inline(always)]
    fn in_place_mut(&mut self) -> &mut [u8; 0x10000] {
        self.bytes.first_chunk_mut().expect("there is more than 64K")
    }

    #[inline(always)]
    fn shortcuts(&self) -> Shortcuts {
        self.shortcuts
    }

    #[inline(always)]
    fn share(&mut self, is_shared: bool) {
        self.contended = [false, is_shared, false, is_shared && self.port_7ffd & 1 != 0];
        let reads = InPlace::of_slots(|slot| self.shifts[slot] == 0 && !self.contended[slot]);
        self.shortcuts = Shortcuts::new(is_shared, reads);
    }

    #[inline(always)]
    fn is_contended(&self, address: u16) -> bool {
        self.contended[usize::from(address) / BANK_BYTES]
    }

    #[inline(always)]
    fn screen_offset(&self) -> usize {
        BANK_OFFSETS[if self.port_7ffd & SECOND_SCREEN == 0 { 5 } else { 7 }]
    }

    fn bank_offset(&self, bank: u8) -> Option<usize> {
        BANK_OFFSETS.get(usize::from(bank)).copied()
    }

    fn rom(&self, rom: Rom) -> Option<&[u8]> {
        match rom {
            Rom::Editor128 => Some(&self.bytes[EDITOR_START..]),
            Rom::Basic48 => Some(&self.bytes[..RAM_START]),
            _ => None,
        }
    }

    fn paging(&self) -> Option<u8> {
        Some(self.port_7ffd)
    }

    fn set_paging(&mut self, value: u8) {
        self.port_7ffd = value;
        let rom = if value & BASIC_ROM == 0 { EDITOR_START } else { BASIC_START };
        let top = RAM_START + BANK_OFFSETS[usize::from(value & TOP_BANK)];
        self.shifts = [rom as u32, 0, 0, top.wrapping_sub(3 * BANK_BYTES) as u32];
        self.share(self.contended[1]);
    }
}
