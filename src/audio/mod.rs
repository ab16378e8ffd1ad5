//! The AY and the band-limited mixer.

mod ay;
mod mixer;

pub use ay::Ay;
pub use mixer::{Mixer, SAMPLE_RATE, Source};
