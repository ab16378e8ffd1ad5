//! The AY and the band-limited mixer.
