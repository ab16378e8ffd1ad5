//! From the host's keys and gamepads to the guest's switches.

mod gamepads;
mod guest;
mod mapping;
mod sequencer;

pub use gamepads::{Pad, PadEvent, watch_gamepads};
pub use guest::GuestKeys;
pub use mapping::{Arrows, KeyMode, Mapping};
pub use sequencer::{Finger, Sequencer, Stroke};
