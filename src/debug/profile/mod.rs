//! Where a program's time goes: by routine, task and scanline, and which cells it redraws.

mod cells;
mod profiler;
mod spread;
mod summary;
mod table;

pub use cells::{Cell, Redraws};
pub use spread::Spread;
pub use summary::{Profile, Routine, Task};
