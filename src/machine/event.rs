//! Everything that the outside world can do to a machine.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::firmware::start_up::StartUp;
use super::{DriveControl, Machine};
use crate::common::{Deferral, KeySet, Model, Place, Register};
use crate::media::disc::Disc;
use crate::media::{Cheat, Media, Poke, Tape, TapePlace};

#[derive(Clone)]
pub enum Event {
    /// These keys are down, and no others.
    Keys(KeySet),
    /// Bytes go to a place's bank of RAM, whether or not it is paged in, or else where the CPU's
    /// writes would. ROM stays as it is.
    Poke(Place, Arc<[u8]>),
    /// Setting the PC also ends a `HALT`.
    SetRegister(Register, u16),
    Reset,
    Nmi,
    /// The CPU spends this many T-states as if in a delay loop. An interrupt cancels the rest.
    Stall(u32),
    InsertTape(Arc<Tape>),
    Tape(TapeControl),
    InsertDisc(Disc),
    Drive(DriveControl),
}

impl Event {
    /// Puts a tape or a disc in, and leaves the program running.
    pub fn inserting(media: &Media) -> Result<Self> {
        match media {
            Media::Tape(tape) => Ok(Self::InsertTape(Arc::clone(tape))),
            Media::Disc(disc) => Ok(Self::InsertDisc(disc.clone())),
            _ => bail!(
                "only a tape or a disc can be inserted\n\
                 help: `load` opens any file, as F4 does in the window"
            ),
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
    /// Puts the tape back where a slot says that it was.
    Resume(TapePlace),
}

impl Machine {
    /// Makes something happen now. It fails only if the machine has no such drive, bank or block.
    pub fn apply(&mut self, event: Event) -> Result<()> {
        let targets = match &event {
            Event::Poke(place, bytes) => self.poke_targets(*place, bytes.len())?,
            _ => Vec::new(),
        };
        let (hardware, output) = (&mut *self.hardware, &mut self.output);
        let now = hardware.now();
        match &event {
            Event::Keys(keys) => hardware.set_keys(*keys),
            Event::Poke(_, bytes) => {
                for (offset, &value) in targets.into_iter().zip(bytes.iter()) {
                    offset.inspect(|&offset| hardware.set_ram(offset, value, output));
                }
            }
            &Event::SetRegister(register, value) => {
                let registers = &mut hardware.cpu_mut().registers;
                registers.set(register, value);
                if register == Register::Pc {
                    (registers.halted, registers.deferral) = (false, Deferral::None);
                }
            }
            Event::Reset => {
                hardware.reset(output);
                self.start_up = StartUp::at_reset(hardware.config().model);
            }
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
                    TapeControl::Resume(place) => deck.resume(now, place),
                    TapeControl::Seek(block) => {
                        ensure!(block < blocks.max(1), "the tape has only {blocks} blocks");
                        deck.seek(now, block);
                    }
                }
            }
            Event::InsertDisc(disc) => self.insert_disc(disc)?,
            Event::Drive(control) => self.work_drive(*control)?,
        }
        if let Some(journal) = &mut self.journal {
            journal.push((now, event));
        }
        Ok(())
    }

    fn poke_targets(&self, start: Place, length: usize) -> Result<Vec<Option<u32>>> {
        if let Some(bank) = start.bank.ram().filter(|&bank| self.bank_offset(bank).is_none()) {
            bail!("the {} has no bank {bank}", self.model().title());
        }
        let places = (0..length).map(|distance| start.after(distance as u16));
        Ok(places.map(|place| self.offset_of(self.poked_place(place))).collect())
    }

    /// Holds these keys, and lets all others go.
    pub fn set_keys(&mut self, keys: KeySet) {
        if keys != self.hardware.keys() {
            self.apply(Event::Keys(keys)).expect("any machine has keys");
        }
    }

    pub fn poke(&mut self, address: u16, bytes: &[u8]) {
        self.apply(Event::Poke(Place::at(address), bytes.into())).expect("any machine has memory");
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
        self.apply(Event::Poke(self.place_of(poke), [value].into()))
    }

    /// The byte that a cheat's poke would replace.
    pub fn peek_at(&self, poke: &Poke) -> u8 {
        self.byte_at(self.place_of(poke))
    }

    /// Files for the 48K often name bank 0 where they mean any.
    fn place_of(&self, poke: &Poke) -> Place {
        let bank = poke.bank.filter(|_| self.model() != Model::Zx48);
        bank.map_or(Place::at(poke.address), |bank| Place::in_bank(bank, poke.address))
    }

    pub fn set_register(&mut self, register: Register, value: u16) {
        self.apply(Event::SetRegister(register, value)).expect("any machine has a Z80");
    }
}
