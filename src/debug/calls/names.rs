//! What to call an address or a routine, in reports and in the debugger.

use super::{Calls, Entry, Path};
use crate::debug::symbols::Symbols;
use crate::machine::Machine;

/// A program's symbols, with the banks that decide between those at one address.
#[derive(Clone)]
pub struct Names {
    symbols: Symbols,
    banks: [Option<u8>; 4],
}

impl Names {
    pub fn new(symbols: &Symbols, machine: &Machine) -> Self {
        let banks =
            [0x0000, 0x4000, 0x8000, 0xC000].map(|address| machine.hardware().bank_at(address));
        Self { symbols: symbols.clone(), banks }
    }

    fn bank(&self, address: u16) -> Option<u8> {
        self.banks[usize::from(address >> 14)]
    }

    /// `draw` or `draw+3`. The firmware has no names, whatever constants equal its addresses.
    fn described(&self, address: u16) -> Option<String> {
        let bank = self.bank(address);
        let is_exact = self.symbols.at(address, bank).is_some();
        self.symbols
            .describe(address, bank)
            .filter(|_| bank.is_some() || is_exact && address > 0xFF)
    }

    /// The label that `address` lies at or shortly after.
    pub fn symbol(&self, address: u16) -> Option<&str> {
        self.described(address)?;
        self.symbols.nearest(address, self.bank(address)).map(|(symbol, _)| &*symbol.name)
    }

    /// `draw`, `draw+3` or `$8003`.
    pub fn short(&self, address: u16) -> String {
        self.described(address).unwrap_or_else(|| format!("${address:04X}"))
    }

    /// `draw ($8000)`, `draw+3 ($8003)` or `$8003`.
    pub fn long(&self, address: u16) -> String {
        self.described(address)
            .map_or_else(|| self.short(address), |name| format!("{name} (${address:04X})"))
    }

    /// The innermost routine of a path.
    pub fn routine(&self, calls: &Calls, path: Path) -> String {
        let link = calls.link(path);
        match (link.entry, self.symbol(link.routine)) {
            (Entry::Root, Some(symbol)) => symbol.into(),
            (Entry::Interrupt, None) => format!("interrupt ${:04X}", link.routine),
            _ => self.short(link.routine),
        }
    }
}
