//! Listening at a few addresses, which costs far less than listening everywhere.

use std::sync::Arc;

use super::Interests;

const ADDRESSES: usize = 0x1_0000;

/// For each address, what an observer wants to hear there: of reads and writes of it, of steps
/// that arrive at it, and of the port with that number.
#[derive(Clone)]
pub struct Focus([Interests; ADDRESSES]);

impl Focus {
    pub const NOWHERE: &Self = &Self([Interests::empty(); ADDRESSES]);
    pub const EVERYWHERE: &Self = &Self([Interests::all(); ADDRESSES]);

    #[inline(always)]
    pub fn at(&self, address: u16) -> Interests {
        self.0[usize::from(address)]
    }

    pub fn set(&mut self, address: u16, interests: Interests) {
        self.0[usize::from(address)] = interests;
    }

    /// Adds `interests` at `length` addresses from `start`.
    pub fn add(&mut self, start: u16, length: u32, interests: Interests) {
        for distance in 0..length {
            self.0[usize::from(start.wrapping_add(distance as u16))] |= interests;
        }
    }

    /// Every step that arrives at `address`.
    pub fn on_arrival(address: u16) -> Arc<Self> {
        let mut focus = Arc::<Self>::default();
        Arc::make_mut(&mut focus).set(address, Interests::EVERY_STEP);
        focus
    }

    pub fn of_both(first: Option<Arc<Self>>, second: Option<Arc<Self>>) -> Option<Arc<Self>> {
        first.into_iter().chain(second).reduce(|mut both, second| {
            let own = Arc::make_mut(&mut both).0.iter_mut();
            own.zip(&second.0).for_each(|(own, other)| *own |= *other);
            both
        })
    }
}

impl Default for Focus {
    fn default() -> Self {
        Self::NOWHERE.clone()
    }
}
