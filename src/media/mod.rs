//! Bytes to tapes, snapshots, discs and recordings, and back; the tape deck.
