//! The one face that everything above sees.
