//! Loads a tape, a disc or a file with an AMSDOS header on a CPC.

mod binary;
mod boot;
mod disc;
mod errors;
mod obvious;
mod tape;

pub use binary::load_binary;
pub use disc::load_disc;
pub use tape::load_tape;
