//! C's variables by name and type, from sdcc's .cdb records, which z88dk also puts in its map.

mod cdb;
mod frame;
mod types;
mod value;

use std::sync::Arc;

pub use frame::StackFrame;
pub use value::CValue;

use crate::common::{Bank, Place, Register};
use crate::debug::scope::Scope;
use frame::Shape;
use types::{Struct, Type};
use value::Location;

#[derive(Default)]
pub struct CVariables {
    structs: Arc<[Struct]>,
    /// Those outside any function, in the order of their declarations.
    globals: Vec<Variable>,
    functions: Vec<Function>,
}

struct Variable {
    name: String,
    kind: Type,
    storage: Storage,
    /// The module that a static belongs to.
    module: Option<String>,
    block: Block,
}

enum Storage {
    Fixed(Place),
    Stack(i16),
    Registers(Arc<[Register]>),
}

/// A pair of braces: how deep it is, and its number in the order that they open.
#[derive(Clone, Copy, Default)]
struct Block {
    level: u32,
    number: u32,
}

struct Function {
    entry: Place,
    length: u16,
    module: String,
    locals: Vec<Variable>,
    /// Where each of its lines starts, in order.
    lines: Vec<(u16, Block)>,
}

impl CVariables {
    pub fn is_empty(&self) -> bool {
        self.globals.is_empty() && self.functions.iter().all(|function| function.locals.is_empty())
    }

    /// The variables outside any function, static ones too.
    pub fn globals(&self) -> impl Iterator<Item = CValue> {
        self.globals.iter().map(|variable| self.value(variable, None, false))
    }

    /// The parameters, locals and statics that are in scope in `frame`'s function.
    pub fn locals(&self, frame: StackFrame, scope: &(impl Scope + ?Sized)) -> Vec<CValue> {
        let Some(function) = self.function_at(frame.pc) else { return Vec::new() };
        let (line, block) = function.line_at(frame.pc.address);
        let depth = |local: &Variable| match local.storage {
            Storage::Stack(offset) => offset.min(0).unsigned_abs(),
            _ => 0,
        };
        let local_bytes = function.locals.iter().map(depth).max().unwrap_or(0);
        let base = frame.base(&Shape { entry: function.entry, line, local_bytes }, scope);

        let in_scope =
            |local: &&Variable| !local.is_generated() && function.holds(local.block, block);
        let visible: Vec<_> = function.locals.iter().filter(in_scope).collect();
        let is_hidden = |local: &Variable| {
            visible.iter().any(|it| it.name == local.name && it.block.number > local.block.number)
        };
        // On entry, a parameter may still be in the register that it was passed in.
        let is_entering = frame.return_slot.is_none() && line == function.entry.address;
        let value = |local: &&Variable| {
            let base = base.filter(|_| !is_entering || depth(local) == 0);
            self.value(local, base, frame.return_slot.is_none() && !is_entering)
        };
        visible.iter().filter(|local| !is_hidden(local)).map(value).collect()
    }

    /// What `name` means in `frame`: a local, a static of its file, or else a global. The static of
    /// another file will do, if only one file has it.
    pub fn find(
        &self,
        name: &str,
        frame: StackFrame,
        scope: &(impl Scope + ?Sized),
    ) -> Option<CValue> {
        let function = self.function_at(frame.pc);
        if function.is_some_and(|function| function.locals.iter().any(|local| local.name == name))
            && let Some(local) = self.locals(frame, scope).into_iter().find(|it| it.name == name)
        {
            return Some(local);
        }
        let module = function.map(|function| &function.module);
        let named = || self.globals.iter().filter(|variable| variable.name == name);
        let own = named().find(|variable| variable.module.as_ref() == module);
        let seen = own.or_else(|| named().find(|variable| variable.module.is_none()));
        let found = seen.or_else(|| {
            let mut statics = self.named(name).filter(|it| matches!(it.storage, Storage::Fixed(_)));
            statics.next().filter(|_| statics.next().is_none())
        });
        found.map(|variable| self.value(variable, None, false))
    }

    /// Every variable of this name, in any scope, with no place if it is not static.
    pub fn all_named(&self, name: &str) -> impl Iterator<Item = CValue> {
        self.named(name).map(|variable| self.value(variable, None, false))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all().filter(|variable| !variable.is_generated()).map(|variable| &*variable.name)
    }

    fn all(&self) -> impl Iterator<Item = &Variable> {
        self.globals.iter().chain(self.functions.iter().flat_map(|function| &function.locals))
    }

    fn named(&self, name: &str) -> impl Iterator<Item = &Variable> {
        self.all().filter(move |variable| variable.name == name)
    }

    fn function_at(&self, pc: Place) -> Option<&Function> {
        self.functions.iter().find(|function| {
            let distance = pc.address.wrapping_sub(function.entry.address);
            distance < function.length && function.entry.after(distance).admits(pc)
        })
    }

    fn value(&self, variable: &Variable, base: Option<u16>, has_registers: bool) -> CValue {
        let location = match (&variable.storage, base) {
            (Storage::Fixed(place), _) => Location::Memory(*place),
            (Storage::Stack(offset), Some(base)) => Location::Memory(Place {
                address: base.wrapping_add_signed(*offset),
                bank: Bank::AnyRam,
            }),
            (Storage::Registers(registers), _) if has_registers && !registers.is_empty() => {
                Location::Registers(registers.clone())
            }
            _ => Location::Unknown,
        };
        let (name, kind) = (variable.name.clone(), variable.kind.clone());
        CValue { name, kind, location, structs: self.structs.clone() }
    }
}

impl Variable {
    /// Such as `sloc0`, `__1310720002` and `__str_0`.
    fn is_generated(&self) -> bool {
        let is_spill =
            self.name.strip_prefix("sloc").is_some_and(|rest| rest.parse::<u32>().is_ok());
        is_spill || self.name.starts_with("__")
    }
}

impl Function {
    fn line_at(&self, address: u16) -> (u16, Block) {
        let before = &self.lines[..self.lines.partition_point(|&(start, _)| start <= address)];
        before.last().copied().unwrap_or((self.entry.address, Block::default()))
    }

    /// Whether `inner` is `outer` or lies within it, which those do that open before the next block
    /// of `outer`'s depth.
    fn holds(&self, outer: Block, inner: Block) -> bool {
        let blocks = self.lines.iter().map(|&(_, block)| block);
        let mut blocks = blocks.chain(self.locals.iter().map(|local| local.block));
        let is_between = |block: Block| (outer.number + 1..=inner.number).contains(&block.number);
        outer.level <= 1
            || outer.number <= inner.number
                && !blocks.any(|block| is_between(block) && block.level <= outer.level)
    }
}
