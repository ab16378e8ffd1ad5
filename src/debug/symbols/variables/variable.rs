//! A variable as sdcc declares it.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::types::Type;
use crate::common::{Place, Register};

pub struct Variable {
    pub name: String,
    pub kind: Type,
    pub storage: Storage,
    /// The module that a static belongs to.
    pub module: Option<String>,
    pub block: Block,
    /// Of a local: the addresses at which it is in its storage, if that is not all of them.
    pub lifetime: OnceLock<Option<FxHashSet<u16>>>,
}

pub enum Storage {
    Fixed(Place),
    Stack(i16),
    Registers(Arc<[Register]>),
}

/// A pair of braces: how deep it is, and its number in the order that they open.
#[derive(Clone, Copy, Default)]
pub struct Block {
    pub level: u32,
    pub number: u32,
}

impl Variable {
    /// Such as `sloc0`, `__1310720002` and `__str_0`.
    pub fn is_generated(&self) -> bool {
        let is_spill =
            self.name.strip_prefix("sloc").is_some_and(|rest| rest.parse::<u32>().is_ok());
        is_spill || self.name.starts_with("__")
    }
}
