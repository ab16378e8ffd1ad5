//! The cheats of a POK file, switched on and off.

use anyhow::Result;

use crate::machine::Machine;
use crate::media::{self, Media};

/// For a poke whose value the file leaves to the player. It is nearly always a count of lives.
const CHOSEN_VALUE: u8 = 99;

pub struct Cheat {
    cheat: media::Cheat,
    /// While it is on, what each poke replaced.
    replaced: Option<Vec<u8>>,
}

impl Cheat {
    pub(super) fn all_in(media: Media) -> Vec<Self> {
        let Media::Cheats(cheats) = media else { return Vec::new() };
        cheats.0.into_iter().map(|cheat| Self { cheat, replaced: None }).collect()
    }

    pub fn name(&self) -> &str {
        &self.cheat.name
    }

    pub fn is_on(&self) -> bool {
        self.replaced.is_some()
    }

    pub fn switch(&mut self, machine: &mut Machine) -> Result<()> {
        let pokes = &self.cheat.pokes;
        let values = self.replaced.take().unwrap_or_else(|| {
            self.replaced = Some(pokes.iter().map(|poke| machine.peek_at(poke)).collect());
            pokes.iter().map(|poke| poke.value.unwrap_or(CHOSEN_VALUE)).collect()
        });
        pokes.iter().zip(values).try_for_each(|(poke, value)| machine.poke_at(poke, value))
    }
}
