//! The chips as the debugger lists them.

use super::Spectrum;
use super::memory::{BANK_BYTES, Memory, TOP_BANK};
use super::ula::{BORDER, MIC, SPEAKER};
use crate::hardware::{Chip, on_or_off};

impl<M: Memory> Spectrum<M> {
    pub(super) fn list_chips(&self) -> Vec<Chip> {
        let (board, port) = (&self.board, self.board.ula.port_fe);
        let ula = [
            ("border", (port & BORDER).to_string()),
            ("speaker", on_or_off(port & SPEAKER != 0)),
            ("MIC", on_or_off(port & MIC != 0)),
            ("EAR", on_or_off(board.deck.level())),
            ("FLASH", on_or_off(board.flash_inverted())),
            ("wait", format!("{} T", board.waits.of_cycle(self.now as usize))),
            ("floating bus", format!("${:02X}", board.floating_bus(self.now))),
        ];
        let mut chips = vec![Chip::new("ULA", ula, vec![port & BORDER])];
        if let Some(paging) = board.memory.paging() {
            let fields = [
                ("7FFD", format!("${paging:02X}")),
                ("ROM", u8::from(board.memory.has_basic_rom_in()).to_string()),
                ("top bank", (paging & TOP_BANK).to_string()),
                ("screen bank", (board.memory.screen_offset() / BANK_BYTES).to_string()),
                ("lock", on_or_off(board.memory.is_locked())),
            ];
            chips.push(Chip::new("Paging", fields, Vec::new()));
        }
        chips.extend(board.ay.as_ref().map(Chip::from));
        chips
    }
}
