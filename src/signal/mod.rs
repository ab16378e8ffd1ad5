//! What every layer shares: time, the models, registers, keys, the picture and the observer.

mod fetch;
mod keys;
mod model;
mod observer;
mod picture;
mod registers;
mod time;

pub use fetch::{Fetch, Plane};
pub use keys::{Key, KeySet, Keyboard};
pub use model::{Config, CrtcType, Family, Issue, Joystick, Model, Stereo, Timing};
pub use observer::{Flow, Interests, Observer, Step, Verdict, Write};
pub use picture::{Picture, Rgb};
pub use registers::{Deferral, Register, Registers};
pub use time::{Beam, Ticks};
