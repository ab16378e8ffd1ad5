//! Watches what a program does with the memory and the AY of a family's larger model.

use std::sync::{Arc, LazyLock};

use crate::common::{
    BANK_BYTES, Bank, Config, Family, Focus, Interests, Observer, Place, PortAccess, Rom, Verdict,
    Write,
};
use crate::machine::firmware::spectrum_places::{EDITOR_BANK, is_128k_firmware, is_tape_loader};
use crate::spectrum::{AY_VOLUMES, Latch, SECOND_SCREEN, TOP_BANK};

const NOT_GATE_ARRAY: u16 = 0x8000;
const CPC_BANKING: u8 = 0xC0;

/// Where a 128K has anything that a 48K lacks: its ports, and the top of its memory.
static SPECTRUM_FOCUS: LazyLock<Arc<Focus>> = LazyLock::new(|| {
    let mut focus = Focus::default();
    let ports = (0..=u16::MAX).filter(|&port| Latch::at(port).is_some());
    ports.for_each(|port| focus.set(port, Interests::PORTS));
    focus.add(3 * BANK_BYTES, BANK_BYTES.into(), Interests::WRITES);
    Arc::new(focus)
});

#[derive(Clone, Debug)]
pub struct PagingWatch {
    family: Family,
    /// After `USR 0`, the places of its routines are a program's own.
    has_128_basic: bool,
    /// The bank, and on a Spectrum the screen, as they were last chosen.
    paging: u8,
    is_chosen_by_program: bool,
    ay_register: u8,
    /// How often the choice has changed. One change that is never undone gains a program nothing.
    switches: u32,
    pub has_shown_second_screen: bool,
    /// Whether it has stored in a bank that the smaller model lacks.
    pub has_stored: bool,
    /// Whether the firmware's tape loader has.
    pub has_loaded: bool,
    /// Whether 128 BASIC has paged out a bank that the program had paged in.
    pub is_overruled: bool,
    pub has_sounded_ay: bool,
}

impl PagingWatch {
    pub fn new(config: Config) -> Self {
        Self {
            family: config.model.family(),
            has_128_basic: !config.usr0,
            paging: 0,
            is_chosen_by_program: false,
            ay_register: 0,
            switches: 0,
            has_shown_second_screen: false,
            has_stored: false,
            has_loaded: false,
            is_overruled: false,
            has_sounded_ay: false,
        }
    }

    pub fn has_paged_to_and_fro(&self) -> bool {
        self.switches >= 2
    }

    fn is_128_basic(&self, pc: Place) -> bool {
        self.has_128_basic && is_128k_firmware(pc)
    }

    fn switch_to(&mut self, paging: u8) {
        let is_change = std::mem::replace(&mut self.paging, paging) != paging;
        self.switches = self.switches.saturating_add(is_change.into());
    }

    fn spectrum_paged(&mut self, access: &PortAccess) {
        let (before, bank) = (self.paging & TOP_BANK, access.value & TOP_BANK);
        let paging = access.value & (TOP_BANK | SECOND_SCREEN);
        let by_program = !self.is_128_basic(access.pc);
        let was_by_program = std::mem::replace(&mut self.is_chosen_by_program, by_program);
        self.is_overruled |= was_by_program && !by_program && before != 0 && bank != before;
        self.has_shown_second_screen |= paging & SECOND_SCREEN != 0;
        // The firmware tests every bank as it starts, and pages the editor's in and out. Any other
        // choice of its own comes from a program's POKE to its copy of the port.
        let is_firmware_s_own = access.pc.bank == Bank::Rom(Rom::Editor128)
            || !by_program && [before, bank].contains(&EDITOR_BANK);
        if is_firmware_s_own {
            self.paging = paging;
        } else {
            self.switch_to(paging);
        }
    }
}

impl Observer for PagingWatch {
    fn interests(&self) -> Interests {
        match self.family {
            Family::Spectrum => Interests::empty(),
            Family::Cpc if self.has_stored => Interests::PORTS,
            Family::Cpc => Interests::PORTS | Interests::WRITES,
        }
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        (self.family == Family::Spectrum).then(|| SPECTRUM_FOCUS.clone())
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        let is_extra = match (self.family, write.place.bank.ram()) {
            (Family::Cpc, Some(4..)) => true,
            (Family::Spectrum, Some(1 | 3 | 4 | 6)) => !self.is_128_basic(write.pc),
            (Family::Spectrum, Some(EDITOR_BANK)) => self.is_chosen_by_program,
            _ => false,
        };
        self.has_loaded |= is_extra && is_tape_loader(write.pc);
        self.has_stored |= is_extra;
        Verdict::Continue
    }

    fn port_written(&mut self, access: &PortAccess) -> Verdict {
        let PortAccess { port, value, .. } = *access;
        match self.family {
            Family::Cpc if port & NOT_GATE_ARRAY == 0 && value >= CPC_BANKING => {
                self.switch_to(value & 7);
            }
            Family::Cpc => {}
            Family::Spectrum => match Latch::at(port) {
                Some(Latch::Paging) => self.spectrum_paged(access),
                Some(Latch::AyRegister) => self.ay_register = value,
                Some(Latch::AyValue) => {
                    self.has_sounded_ay |= value != 0 && AY_VOLUMES.contains(&self.ay_register);
                }
                None => {}
            },
        }
        Verdict::Continue
    }
}
