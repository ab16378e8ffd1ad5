//! The Sinclair ZX Spectrum.
