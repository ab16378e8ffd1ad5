//! What is known of the makers' firmware, and can be told of its doings from outside.

pub(super) mod cpc;
mod mishaps;
mod ram;
pub(super) mod spectrum;
pub(super) mod spectrum_places;
pub(super) mod start_up;

pub use mishaps::{Mishap, is_clearing};
pub use ram::{is_cpc_firmware_ram, is_workspace};

use super::Machine;
use crate::common::{Family, KeySet, Rom};

/// Where each family's firmware has the glyph of the space.
const SPECTRUM_FONT: (Rom, usize) = (Rom::Basic48, 0x3D00);
const CPC_FONT: (Rom, usize) = (Rom::CpcLower, 0x3900);

impl Machine {
    /// The firmware's glyphs, eight bytes each, from the space onward.
    pub(super) fn firmware_font(&self) -> &[u8] {
        let (rom, start) = match self.model().family() {
            Family::Spectrum => SPECTRUM_FONT,
            Family::Cpc => CPC_FONT,
        };
        &self.hardware.rom(rom).expect("the whole family has it")[start..]
    }

    /// Whether BASIC's editor is in charge: at the prompt, or showing a report.
    pub fn in_basic(&self) -> bool {
        match self.model().family() {
            Family::Spectrum => spectrum::is_at_prompt(self),
            Family::Cpc => cpc::is_at_prompt(self),
        }
    }

    /// Whether the firmware is waiting for characters: in BASIC's editor, or for a program.
    pub fn awaits_typing(&self) -> bool {
        match self.model().family() {
            Family::Spectrum => spectrum::waits_for_key(self),
            Family::Cpc => cpc::is_at_prompt(self),
        }
    }

    /// False while the firmware is starting up or too busy to take a key. A program with its own
    /// keyboard code counts as ready.
    pub fn accepts_typing(&self) -> bool {
        match self.model().family() {
            Family::Spectrum => spectrum::takes_a_key(self),
            Family::Cpc => cpc::takes_a_key(self),
        }
    }

    /// The chords that make this machine's firmware read a character.
    pub(super) fn strokes(&self, character: char) -> Option<Vec<KeySet>> {
        let in_rom = cpc::chord(self, character).map(|chord| vec![chord]);
        in_rom.or_else(|| (self.spec().keyboard.strokes)(character))
    }

    /// If `text` starts with a word that the editor takes only from a key of its own: the chords
    /// that type it now, and how many bytes of the text that is.
    pub(super) fn keyword(&self, text: &str) -> Option<(Vec<KeySet>, usize)> {
        match self.model().family() {
            Family::Spectrum => spectrum::keyword_strokes(self, text),
            Family::Cpc => None,
        }
    }
}
