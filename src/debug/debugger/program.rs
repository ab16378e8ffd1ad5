//! A machine's memory, seen through its symbols and perhaps through a bank that is paged out.

use crate::debug::breakpoints::{BREAK_WORDS, Breakpoint, Breakpoints};
use crate::debug::expr::{Expr, Place};
use crate::debug::symbols::Symbols;
use crate::hardware::BANK_BYTES;
use crate::machine::Machine;
use crate::z80::disassemble::{Instruction, disassemble};

const TOP_SLOT: u16 = 0xC000;

#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub machine: &'a Machine,
    pub symbols: &'a Symbols,
    /// Its bank stands in for whatever is paged into its 16K.
    window: Place,
}

impl<'a> Program<'a> {
    pub fn new(machine: &'a Machine, symbols: &'a Symbols) -> Self {
        Self { machine, symbols, window: Place { address: 0, bank: None } }
    }

    /// The same, as it would be with `place` paged in.
    pub fn through(self, place: Place) -> Self {
        let bank = place.bank.filter(|&bank| self.banks().any(|known| known == bank));
        Self { window: Place { bank, ..place }, ..self }
    }

    /// The numbers of the machine's banks of RAM.
    pub fn banks(self) -> impl Iterator<Item = u8> {
        (0..8).filter(move |&bank| self.machine.hardware().bank_offset(bank).is_some())
    }

    pub fn place(self, address: u16) -> Place {
        self.window.after(address.wrapping_sub(self.window.address))
    }

    /// None for ROM.
    pub fn bank_at(self, address: u16) -> Option<u8> {
        self.place(address).bank.or(self.machine.hardware().bank_at(address))
    }

    /// Where an address lies in RAM.
    pub fn offset(self, address: u16) -> Option<u32> {
        self.machine.hardware().offset_in_bank(self.bank_at(address)?, address)
    }

    /// Where the CPU can write to an offset in RAM, or could once its bank was paged in on top.
    pub fn place_of(self, offset: u32) -> Place {
        let (hardware, within) = (self.machine.hardware(), offset as u16 % BANK_BYTES);
        let start = Some(offset - u32::from(within));
        let slot =
            (0..4).map(|slot| slot * BANK_BYTES).find(|&slot| hardware.write_offset(slot) == start);
        let address = slot.unwrap_or(TOP_SLOT) + within;
        let bank = self.banks().find(|&bank| hardware.bank_offset(bank) == start);
        Place { address, bank: bank.filter(|_| bank != hardware.bank_at(address)) }
    }

    pub fn peek(self, address: u16) -> u8 {
        self.place(address).read(self.machine.hardware())
    }

    pub fn instruction(self, address: u16) -> Instruction {
        disassemble(address, |address| self.peek(address))
    }

    /// `name` or `name+3`, if a label is near. The firmware has no names, whatever constants equal
    /// its addresses.
    pub fn label_near(self, address: u16) -> Option<String> {
        let bank = self.bank_at(address);
        let is_exact = address > 0xFF && self.symbols.at(address, bank).is_some();
        self.symbols.describe(address, bank).filter(|_| bank.is_some() || is_exact)
    }

    /// `name`, `name+3` or `$8003`.
    pub fn name(self, address: u16) -> String {
        self.label_near(address).unwrap_or_else(|| format!("${address:04X}"))
    }

    /// What to write after `break`: a name where one serves, so that it outlasts a rebuild.
    pub fn expression(self, address: u16) -> String {
        let means_it = |text: &String| {
            let place = Expr::parse(text, self.symbols).and_then(|expr| expr.place(self.machine));
            let is_keyword = BREAK_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text));
            !is_keyword && place.is_ok_and(|place| place.address == address)
        };
        let mut spellings = self
            .label_near(address)
            .into_iter()
            .flat_map(|name| [name.clone(), format!("@{name}")]);
        spellings.find(means_it).unwrap_or_else(|| format!("${address:04X}"))
    }

    /// The breakpoint on the instruction at `address`.
    pub fn breakpoint_at(self, address: u16, all: &Breakpoints) -> Option<&Breakpoint> {
        let is_here = |place: Place| {
            place.address == address
                && self.through(place).bank_at(address) == self.bank_at(address)
        };
        all.iter().find(|breakpoint| breakpoint.place().is_some_and(is_here))
    }
}
