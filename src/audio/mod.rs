//! The AY and the band-limited mixer.

mod mixer;

pub use mixer::{Mixer, SAMPLE_RATE, Source};
