//! C's variables by name and type, from sdcc's .cdb records, which z88dk also puts in its map.

mod body;
mod cdb;
mod effects;
mod frame;
mod function;
mod lifetime;
mod mentions;
mod types;
mod value;
mod variable;

use std::sync::Arc;

pub use frame::StackFrame;
pub use value::CValue;

use crate::common::{Bank, Place};
use crate::debug::scope::Scope;
use function::Function;
use types::Struct;
use value::Location;
use variable::{Storage, Variable};

#[derive(Default)]
pub struct CVariables {
    structs: Arc<[Struct]>,
    /// Those outside any function, in the order of their declarations.
    globals: Vec<Variable>,
    functions: Vec<Function>,
}

impl CVariables {
    pub fn is_empty(&self) -> bool {
        self.globals.is_empty() && self.functions.iter().all(|function| function.locals.is_empty())
    }

    /// The variables outside any function, static ones too.
    pub fn globals(&self) -> impl Iterator<Item = CValue> {
        self.globals.iter().map(|variable| self.value(variable))
    }

    /// The parameters, locals and statics that are in scope in `frame`'s function.
    pub fn locals(&self, frame: StackFrame, scope: &(impl Scope + ?Sized)) -> Vec<CValue> {
        let Some(function) = self.function_at(frame.pc) else { return Vec::new() };
        let (pc, body) = (frame.pc.address, function.body(scope));
        let (base, block) =
            (frame.base(function.entry.address, body, scope), function.block_at(pc));
        let in_scope =
            |local: &&Variable| !local.is_generated() && function.holds(local.block, block);
        let visible: Vec<_> = function.locals.iter().filter(in_scope).collect();
        let is_hidden = |local: &Variable| {
            visible.iter().any(|it| it.name == local.name && it.block.number > local.block.number)
        };
        let value = |local: &&Variable| {
            let is_there = function.has_value(local, pc, &self.structs, scope);
            let location = match &local.storage {
                _ if !is_there => Location::Unknown,
                Storage::Stack(offset) => base.map_or(Location::Unknown, |base| {
                    let address = base.wrapping_add_signed(function.offset(*offset, body));
                    Location::Memory(Place { address, bank: Bank::AnyRam })
                }),
                Storage::Registers(registers)
                    if frame.return_slot.is_none() && !registers.is_empty() =>
                {
                    Location::Registers(registers.clone())
                }
                _ => return self.value(local),
            };
            CValue { location, ..self.value(local) }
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
        found.map(|variable| self.value(variable))
    }

    /// Every variable of this name, in any scope, with no place if it is not static.
    pub fn all_named(&self, name: &str) -> impl Iterator<Item = CValue> {
        self.named(name).map(|variable| self.value(variable))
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

    /// With no place, unless it is static.
    fn value(&self, variable: &Variable) -> CValue {
        let location = match variable.storage {
            Storage::Fixed(place) => Location::Memory(place),
            _ => Location::Unknown,
        };
        let (name, kind) = (variable.name.clone(), variable.kind.clone());
        CValue { name, kind, location, structs: self.structs.clone() }
    }
}
