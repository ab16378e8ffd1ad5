//! What every layer shares: time, places, the models, registers, keys, the picture and the observer.

mod bits;
mod fetch;
mod focus;
mod interests;
mod keys;
mod model;
mod observer;
mod pair;
mod picture;
mod place;
mod registers;
mod time;

pub use bits::ones;
pub use fetch::{Fetch, MODE_2_LEAD_PIXELS, Plane, pens_of};
pub use focus::Focus;
pub use interests::Interests;
pub use keys::{Key, KeySet, Keyboard};
pub use model::{Config, CrtcType, Family, Issue, Joystick, Model, Stereo, Timing};
pub use observer::{Flow, Observer, PortAccess, Read, Step, Verdict, Write};
pub use pair::{Pair, with_either};
pub use picture::{Picture, Rgb};
pub use place::{BANK_BYTES, Bank, MemoryMap, Place, RAM_PLACES, Rom};
pub use registers::{Deferral, Register, Registers};
pub use time::{Beam, Ticks};
