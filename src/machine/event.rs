//! Everything that the outside world can do to a machine.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::Machine;
use crate::media::disc::Disc;
use crate::media::{Cheat, Poke, Tape};
use crate::signal::{Deferral, KeySet, Model, Register};

#[derive(Clone)]
pub enum Event {
    /// These keys are down, and no others.
    Keys(KeySet),
    /// Bytes go where the CPU's writes would, so ROM stays as it is.
    Poke {
        address: u16,
        bytes: Arc<[u8]>,
    },
    /// A byte goes to a bank of RAM, whether or not it is paged in.
    PokeBank {
        bank: u8,
        address: u16,
        value: u8,
    },
    /// Setting the PC also ends a `HALT`.
    SetRegister(Register, u16),
    Reset,
    Nmi,
    /// The CPU spends this many T-states as if in a delay loop. An interrupt cancels the rest.
    Stall(u32),
    InsertTape(Arc<Tape>),
    Tape(TapeControl),
    InsertDisc(Disc),
}

impl Event {
    /// One byte, to `bank` if there is one, or else to where the CPU would write it.
    pub fn poke_in(bank: Option<u8>, address: u16, value: u8) -> Self {
        match bank {
            Some(bank) => Self::PokeBank { bank, address, value },
            None => Self::Poke { address, bytes: [value].into() },
        }
    }
}

/// The deck's buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TapeControl {
    Play,
    Stop,
    /// Winds to a block, counting from 0.
    Seek(usize),
}

impl Machine {
    /// Makes something happen now. It fails only if the machine has no such drive, bank or block.
    pub fn apply(&mut self, event: Event) -> Result<()> {
        let (hardware, output) = (&mut *self.hardware, &mut self.output);
        let now = hardware.now();
        match &event {
            Event::Keys(keys) => hardware.set_keys(*keys),
            Event::Poke { address, bytes } => {
                for (distance, &value) in bytes.iter().enumerate() {
                    if let Some(offset) =
                        hardware.write_offset(address.wrapping_add(distance as u16))
                    {
                        hardware.set_ram(offset, value, output);
                    }
                }
            }
            &Event::PokeBank { bank, address, value } => {
                let Some(offset) = hardware.offset_in_bank(bank, address) else {
                    bail!("the {} has no bank {bank}", hardware.config().model.title());
                };
                hardware.set_ram(offset, value, output);
            }
            &Event::SetRegister(register, value) => {
                let registers = &mut hardware.cpu_mut().registers;
                registers.set(register, value);
                if register == Register::Pc {
                    (registers.halted, registers.deferral) = (false, Deferral::None);
                }
            }
            Event::Reset => hardware.reset(output),
            Event::Nmi => hardware.cpu_mut().nmi = true,
            Event::Stall(ticks) => hardware.cpu_mut().stall = *ticks,
            Event::InsertTape(tape) => hardware.deck_mut().insert(now, Arc::clone(tape)),
            Event::Tape(control) => {
                let deck = hardware.deck_mut();
                let Some(blocks) = deck.tape().map(|tape| tape.blocks().len()) else {
                    bail!("there is no tape in the deck");
                };
                match *control {
                    TapeControl::Play => deck.play(now),
                    TapeControl::Stop => deck.stop(now),
                    TapeControl::Seek(block) => {
                        ensure!(block < blocks.max(1), "the tape has only {blocks} blocks");
                        deck.seek(now, block);
                    }
                }
            }
            Event::InsertDisc(disc) => hardware.insert_disc(disc.clone())?,
        }
        if let Some(journal) = &mut self.journal {
            journal.push((now, event));
        }
        Ok(())
    }

    /// Holds these keys, and lets all others go.
    pub fn set_keys(&mut self, keys: KeySet) {
        if keys != self.hardware.keys() {
            self.apply(Event::Keys(keys)).expect("any machine has keys");
        }
    }

    pub fn poke(&mut self, address: u16, bytes: &[u8]) {
        self.apply(Event::Poke { address, bytes: bytes.into() }).expect("any machine has memory");
    }

    /// Makes a cheat's pokes. `chosen` is for any whose value the file leaves to the player.
    pub fn apply_cheat(&mut self, cheat: &Cheat, chosen: Option<u8>) -> Result<()> {
        let values: Option<Vec<u8>> =
            cheat.pokes.iter().map(|poke| poke.value.or(chosen)).collect();
        let values = values.with_context(|| {
            format!("the cheat \"{}\" needs a value from the player", cheat.name)
        })?;
        cheat.pokes.iter().zip(values).try_for_each(|(poke, value)| self.poke_at(poke, value))
    }

    /// Puts `value` where a cheat's poke goes.
    pub fn poke_at(&mut self, poke: &Poke, value: u8) -> Result<()> {
        self.apply(Event::poke_in(self.bank_of(poke), poke.address, value))
    }

    /// The byte that a cheat's poke would replace.
    pub fn peek_at(&self, poke: &Poke) -> u8 {
        self.hardware.peek_in(self.bank_of(poke), poke.address)
    }

    /// Files for the 48K often name bank 0 where they mean any.
    fn bank_of(&self, poke: &Poke) -> Option<u8> {
        poke.bank.filter(|_| self.model() != Model::Zx48)
    }

    pub fn set_register(&mut self, register: Register, value: u16) {
        self.apply(Event::SetRegister(register, value)).expect("any machine has a Z80");
    }
}
