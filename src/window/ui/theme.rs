//! The colours of everything but the guest's picture.

use super::Colour;

pub const BACKGROUND: Colour = 0x0F_11_15;
pub const PANEL: Colour = 0x19_1C_23;
/// Buttons, headers and whatever else stands on a panel.
pub const RAISED: Colour = 0x26_2A_34;
pub const HOVER: Colour = 0x34_3A_48;
pub const OUTLINE: Colour = 0x3A_40_4E;
pub const SELECTION: Colour = 0x21_4A_73;

pub const TEXT: Colour = 0xE4_E7_EC;
pub const DIM_TEXT: Colour = 0x98_A0_B0;
pub const FAINT_TEXT: Colour = 0x66_6E_7E;

pub const ACCENT: Colour = 0x5C_C2_FF;
pub const GOOD: Colour = 0x6B_D6_8A;
pub const WARNING: Colour = 0xF2_C1_4E;
pub const ERROR: Colour = 0xFF_73_6B;
