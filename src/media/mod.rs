//! Bytes to tapes, snapshots, discs and recordings, and back; the tape deck.

pub mod disc;

/// The AY as a snapshot holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AyRegisters {
    pub selected: u8,
    pub values: [u8; 16],
}
