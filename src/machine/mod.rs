//! The one face that everything above sees.

pub mod firmware;
