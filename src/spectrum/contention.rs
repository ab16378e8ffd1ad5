//! A frame's timing, and when the ULA holds the CPU off the memory that they share.
//!
//! While it draws paper, the ULA reads two cells in every eight T-states, and a cycle that starts
//! in that window waits for its end. Checked by the `fusetest` and Butler tapes.

use std::hash::{Hash, Hasher};
use std::hint::cold_path;
use std::sync::OnceLock;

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

    /// What `ticks` cycles of one T-state, the first of them due at `t`, wait in all.
    fn wait(&self, t: u32, ticks: u32) -> u8 {
        let wait = |t| self.fetching(t).map_or(0, |(_, along)| WAIT[along as usize % WAIT.len()]);
        (0..ticks).fold(0, |waited, tick| waited + wait(t + tick + u32::from(waited)))
    }
}

/// The most internal T-states that follow one another on one address.
const LONGEST_IDLE: usize = 7;

/// By a number of T-states less one, and then by the time. The paper has ended before they do.
type Table = [[u8; 0x10000]; LONGEST_IDLE];

/// The waits at every T-state of a frame.
#[derive(Clone, Copy)]
pub struct Waits(&'static Table);

/// A machine's tables for early and late timing, each made when it is first needed.
pub type WaitTables = [OnceLock<Box<Table>>; 2];

impl Waits {
    pub fn new(tables: &'static WaitTables, frame: Frame, lateness: u32) -> Self {
        Self(tables[lateness as usize].get_or_init(|| {
            let mut table: Box<Table> = vec![[0; _]; LONGEST_IDLE].try_into().expect("its length");
            let start = frame.first_wait - LONGEST_IDLE as u32;
            for (ticks, waits) in (1..).zip(table.iter_mut()) {
                let times = start..start + frame.line_ticks;
                let line: Vec<u8> = times.map(|t| frame.wait(t, ticks)).collect();
                let lines = waits[(start + lateness) as usize..].chunks_mut(line.len());
                lines.take(PAPER_LINES as usize).for_each(|waits| waits.copy_from_slice(&line));
            }
            table
        }))
    }

    /// What a contended cycle that is due at `now` waits.
    #[inline(always)]
    pub fn of_cycle(self, now: usize) -> u32 {
        self.of_idle(now, 1)
    }

    /// The ULA cannot tell internal T-states from memory cycles, and holds up each in turn.
    #[inline(always)]
    pub fn of_idle(self, now: usize, ticks: u32) -> u32 {
        let Some(&wait) = self.0[ticks as usize - 1].get(now) else {
            cold_path();
            return 0;
        };
        wait.into()
    }
}

/// The tables are no part of the state.
impl Hash for Waits {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
