//! What the player's menus and the debugger's panels are drawn with.

mod hotspots;
mod line_editor;
mod rect;
mod surface;
mod text;
pub mod theme;

pub use embedded_graphics::geometry::Point;
pub use hotspots::Hotspots;
pub use line_editor::{Edit, LineEditor};
pub use rect::Rect;
pub use surface::{Colour, Surface, colour_of, mix};
pub use text::Font;
