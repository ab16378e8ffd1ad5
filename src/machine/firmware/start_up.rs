//! Whether a CPC's firmware is still starting, and so would lose a key.

use crate::common::{Family, Model};

/// By then BASIC has started, unless something else has taken over.
const START_UP_FRAMES: u8 = 150;

/// The time until BASIC's first prompt, or until it is too late for one.
#[derive(Clone, Copy, Default, Hash)]
pub struct StartUp {
    frames_left: u8,
}

impl StartUp {
    pub fn at_reset(model: Model) -> Self {
        Self { frames_left: if model.family() == Family::Cpc { START_UP_FRAMES } else { 0 } }
    }

    #[inline]
    pub fn is_over(self) -> bool {
        self.frames_left == 0
    }

    pub fn after_frame(self, is_at_prompt: bool) -> Self {
        Self { frames_left: if is_at_prompt { 0 } else { self.frames_left.saturating_sub(1) } }
    }
}
