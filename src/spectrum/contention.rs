//! A frame's timing, and when the ULA holds the CPU off the memory that they share.
//!
//! While it draws paper, the ULA reads two cells in every eight T-states, and a cycle that starts
//! in that window waits for its end. Checked by the `fusetest` and Butler tapes.

/// The wait, by position in the eight-T-state fetch group.
const WAIT: [u8; 8] = [6, 5, 4, 3, 2, 1, 0, 0];

pub const PAPER_LINES: u32 = 192;
/// The part of a line in which the ULA fetches.
const FETCH_TICKS: u32 = 128;

/// Times are T-states from the interrupt, with early timing.
#[derive(Clone, Copy)]
pub struct Frame {
    pub line_ticks: u32,
    pub lines: u32,
    /// The first T-state on which a cycle has to wait.
    pub first_wait: u32,
    /// How long INT stays low.
    pub interrupt_ticks: u32,
}

/// The wait for a cycle that starts at each T-state. Sixteen bits index it with no bounds check:
/// the end of the frame wraps round to the top border, where there is no wait either.
pub type Waits = [u8; 0x10000];

impl Frame {
    pub const ZX48: Self =
        Self { line_ticks: 224, lines: 312, first_wait: 14_335, interrupt_ticks: 32 };
    pub const ZX128: Self =
        Self { line_ticks: 228, lines: 311, first_wait: 14_361, interrupt_ticks: 36 };

    pub const fn ticks(&self) -> u32 {
        self.line_ticks * self.lines
    }

    /// The paper line and the T-state within its fetches, if the ULA is fetching at `t`.
    #[inline]
    pub const fn fetching(&self, t: u32) -> Option<(u32, u32)> {
        let since = t.wrapping_sub(self.first_wait);
        let (line, along) = (since / self.line_ticks, since % self.line_ticks);
        if line < PAPER_LINES && along < FETCH_TICKS { Some((line, along)) } else { None }
    }

    pub const fn waits(&self) -> Waits {
        let mut waits = [0; 0x10000];
        let mut t = 0;
        while t < waits.len() {
            if let Some((_, along)) = self.fetching(t as u32) {
                waits[t] = WAIT[along as usize % WAIT.len()];
            }
            t += 1;
        }
        waits
    }
}
