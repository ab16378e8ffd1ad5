//! The 40010 gate array's registers, and the counters that it clocks with the CRTC's syncs.
//!
//! From Gerald's schematic of its die, and sections 9, 16.2 and 27 of the Compendium.

use super::palette::BLACK;

pub const BORDER: u8 = 16;
/// After VSYNC rises, the line counter restarts at the end of this many HSYNCs.
pub const RESYNC_HSYNCS: u8 = 2;
/// The picture is black for this many.
const BLANKED_HSYNCS: u8 = 26;
pub const LINES_PER_INTERRUPT: u8 = 52;
const COUNTER_TOP_BIT: u8 = 0x20;

const LOWER_ROM_OFF: u8 = 0x04;
const UPPER_ROM_OFF: u8 = 0x08;
const RESTART_COUNTER: u8 = 0x10;

/// Everything but memory that decides a pixel's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Look {
    /// The hardware colours of the 16 pens and the border.
    pub pens: [u8; 17],
    pub mode: u8,
    pub blanked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    Pen { pen: u8, colour: u8 },
    Mode(u8),
    Blanked(bool),
}

impl Look {
    pub const DARK: Self = Self { pens: [BLACK; 17], mode: 0, blanked: false };

    #[inline]
    pub fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::Pen { pen, colour } => self.pens[usize::from(pen)] = colour,
            Edit::Mode(mode) => self.mode = mode,
            Edit::Blanked(blanked) => self.blanked = blanked,
        }
    }
}

/// What a byte written to the gate array's port asks for.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    SelectPen(u8),
    SetColour(u8),
    Configure {
        mode: u8,
        roms: Roms,
        restart_counter: bool,
    },
    /// This one is not for the gate array but for the 6128's banking logic.
    Bank(u8),
}

/// Which ROMs answer reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Roms {
    pub lower: bool,
    pub upper: bool,
}

impl Command {
    #[inline]
    pub fn decode(value: u8) -> Self {
        match value >> 6 {
            0 => Self::SelectPen((value & 0x1F).min(BORDER)),
            1 => Self::SetColour(value & 0x1F),
            2 => {
                let (mode, roms) = Self::split_setting(value);
                Self::Configure { mode, roms, restart_counter: value & RESTART_COUNTER != 0 }
            }
            _ => Self::Bank(value & 0x3F),
        }
    }

    #[inline]
    pub fn split_setting(value: u8) -> (u8, Roms) {
        (value & 3, Roms { lower: value & LOWER_ROM_OFF == 0, upper: value & UPPER_ROM_OFF == 0 })
    }

    pub fn join_setting(mode: u8, roms: Roms) -> u8 {
        mode | (u8::from(!roms.lower) * LOWER_ROM_OFF) | (u8::from(!roms.upper) * UPPER_ROM_OFF)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GateArray {
    pub look: Look,
    pub selected_pen: u8,
    /// The mode that the next HSYNC will bring.
    pub next_mode: u8,
    /// HSYNCs towards the next interrupt.
    pub line_counter: u8,
    /// HSYNCs since VSYNC rose, while they blank the picture.
    pub vsync_hsyncs: Option<u8>,
    /// The microsecond in which INT fell. It stays low until the Z80 answers.
    pub interrupt: Option<u64>,
}

impl Default for GateArray {
    fn default() -> Self {
        Self {
            look: Look::DARK,
            selected_pen: 0,
            next_mode: 0,
            line_counter: 0,
            vsync_hsyncs: None,
            interrupt: None,
        }
    }
}

impl GateArray {
    /// Counts an HSYNC that ends in microsecond `now`.
    #[inline]
    pub fn end_hsync(&mut self, now: u64) {
        self.line_counter += 1;
        let mut restarts = self.line_counter >= LINES_PER_INTERRUPT;
        if let Some(count) = self.vsync_hsyncs {
            self.vsync_hsyncs = (count + 1 < BLANKED_HSYNCS).then_some(count + 1);
            restarts |= count + 1 == RESYNC_HSYNCS;
        }
        // It is the fall of the counter's top bit that interrupts.
        if restarts && std::mem::take(&mut self.line_counter) & COUNTER_TOP_BIT != 0 {
            self.interrupt.get_or_insert(now);
        }
    }

    /// How many HSYNCs must end, at least, before the next interrupt.
    #[inline]
    pub fn hsyncs_to_interrupt(&self) -> u32 {
        let counted = LINES_PER_INTERRUPT.saturating_sub(self.line_counter).max(1);
        match self.vsync_hsyncs {
            Some(count @ ..RESYNC_HSYNCS) => counted.min(RESYNC_HSYNCS - count).into(),
            _ => counted.into(),
        }
    }

    /// How many HSYNCs will only be counted.
    #[inline]
    pub fn quiet_hsyncs(&self) -> u32 {
        let blanked = self.vsync_hsyncs.map_or(u8::MAX, |count| BLANKED_HSYNCS - count);
        self.hsyncs_to_interrupt().min(blanked.into()) - 1
    }

    #[inline]
    pub fn count_quiet_hsyncs(&mut self, hsyncs: u32) {
        self.line_counter += hsyncs as u8;
        self.vsync_hsyncs = self.vsync_hsyncs.map(|count| count + hsyncs as u8);
    }

    /// Losing the top bit keeps the next interrupt at least 20 lines away.
    pub fn acknowledge(&mut self) {
        self.line_counter &= !COUNTER_TOP_BIT;
        self.interrupt = None;
    }

    pub fn restart_counter(&mut self) {
        (self.line_counter, self.interrupt) = (0, None);
    }
}
