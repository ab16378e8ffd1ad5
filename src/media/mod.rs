//! Bytes to tapes, snapshots, discs and recordings, and back; the tape deck.

mod atomic;
pub mod disc;
mod provisional;
mod text;

pub use provisional::*;

pub use atomic::write_atomically;
pub use text::read_text;

/// The AY as a snapshot holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AyRegisters {
    pub selected: u8,
    pub values: [u8; 16],
}
