//! Reads text from the picture.

mod alphabet;
mod cipher;
mod finder;
mod font;
mod glyph;
mod half_read;
mod lettering;
mod page;
mod reader;
mod search;
mod shapes;
mod sketch;
mod unread;

pub use finder::FontFinder;
pub use font::Font;
pub use page::Page;
pub use reader::Reader;
pub use search::Search;
