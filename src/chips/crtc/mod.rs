//! The 6845, as counters that are only ever compared for equality with its registers.
//!
//! The facts and the counters' names are those of Longshot's *Amstrad CPC CRTC Compendium* 1.11
//! (CC BY-NC-ND), and comments give its sections.
//!
//! The chip is always inside a character of one microsecond: its counters have moved on, and a
//! write now counts for everything that is decided when the character ends.

mod access;
mod horizontal;
mod lookahead;
mod registers;
mod state;
mod type_0;
mod type_1;
mod type_2;
mod vertical;
mod vsync;

pub use access::Arrival;
pub use horizontal::{BOTH_BYTES, Shown};
pub use lookahead::{PlainLine, Rows, WORDS_PER_PAGE, words_to_page};
pub use registers::Registers;
pub use state::{Counters, Crtc};
