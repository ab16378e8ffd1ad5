//! A C object in a machine: reading it, showing it and taking it apart.

use std::sync::Arc;

use super::types::{Struct, Type};
use crate::common::{Bank, Place, Register};
use crate::debug::scope::Scope;

/// A value's one line stops short after this many characters, and its children show the rest.
const MOST_SHOWN: usize = 100;
const MOST_STRING_BYTES: u16 = 48;

#[derive(Clone, Debug)]
pub enum Location {
    Memory(Place),
    /// The lowest byte first.
    Registers(Arc<[Register]>),
    /// Optimised away, or out of reach just now.
    Unknown,
}

/// A variable, or a part of one. It holds where the object is, and reads it afresh each time.
#[derive(Clone, Debug)]
pub struct CValue {
    /// `enemies`, `[2]`, `x` or `*`.
    pub name: String,
    pub(super) kind: Type,
    pub(super) location: Location,
    pub(super) structs: Arc<[Struct]>,
}

impl CValue {
    /// `unsigned char[4]`.
    pub fn type_name(&self) -> String {
        self.kind.name("", &self.structs)
    }

    /// None if it is not in memory.
    pub fn place(&self) -> Option<Place> {
        if let Location::Memory(place) = self.location { Some(place) } else { None }
    }

    /// The registers that it is in, lowest byte first, if it is in any.
    pub fn registers(&self) -> &[Register] {
        if let Location::Registers(registers) = &self.location { registers } else { &[] }
    }

    pub fn bytes(&self) -> u16 {
        self.kind.bytes(&self.structs)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, Type::Array(..))
    }

    pub fn is_number(&self) -> bool {
        !matches!(self.kind, Type::Array(..) | Type::Struct(_) | Type::Void | Type::Function)
    }

    pub fn is_known(&self) -> bool {
        !matches!(self.location, Location::Unknown)
    }

    fn bits(&self, scope: &(impl Scope + ?Sized)) -> Option<u64> {
        let byte = |index: u16| match &self.location {
            Location::Memory(place) => Some(scope.byte(scope.memory_map().fit(place.after(index)))),
            Location::Registers(registers) => {
                Some(scope.registers().get(*registers.get(usize::from(index))?) as u8)
            }
            Location::Unknown => None,
        };
        (0..self.bytes()).rev().try_fold(0, |high, index| Some(high << 8 | u64::from(byte(index)?)))
    }

    /// What a number or a pointer holds. A float loses its fraction, and anything larger has none.
    pub fn number(&self, scope: &(impl Scope + ?Sized)) -> Option<i64> {
        let (first, count, is_signed) = match self.kind {
            Type::Bool | Type::Pointer(_) => (0, self.bytes() * 8, false),
            Type::Integer { bytes, is_signed } => (0, bytes * 8, is_signed),
            Type::Bits { first, count, is_signed } => (first.into(), count.into(), is_signed),
            Type::Float => return Some(f32::from_bits(self.bits(scope)? as u32) as i64),
            _ => return None,
        };
        let (raised, spare) = (self.bits(scope)? << 64 - first - count, 64 - count);
        Some(if is_signed { raised as i64 >> spare } else { (raised >> spare) as i64 })
    }

    /// One line: `-5`, `65 'A'`, `49152 ($C000)` or `{x: 1, y: 2}`. A number starts in decimal.
    pub fn show(&self, scope: &(impl Scope + ?Sized)) -> String {
        let mut shown = String::new();
        self.write(scope, &mut shown, 0);
        shown
    }

    fn write(&self, scope: &(impl Scope + ?Sized), shown: &mut String, depth: usize) {
        let text = match (&self.kind, self.number(scope)) {
            _ if !self.is_known() => "<not available here>".into(),
            (Type::Float, Some(_)) => {
                f32::from_bits(self.bits(scope).unwrap_or(0) as u32).to_string()
            }
            (Type::Integer { bytes: 1, .. }, Some(code @ 32..127)) if depth == 0 => {
                format!("{code} '{}'", code as u8 as char)
            }
            (Type::Pointer(_), Some(address)) if depth == 0 => {
                let text = self.text(scope).map_or(String::new(), |text| format!(" {text:?}"));
                format!("{address} (${address:04X}){text}")
            }
            (Type::Pointer(_), Some(address)) => format!("${address:04X}"),
            (_, Some(number)) => number.to_string(),
            (Type::Array(..) | Type::Struct(_), _) => match self.text(scope) {
                Some(text) => format!("{text:?}"),
                None => return self.write_parts(scope, shown, depth),
            },
            _ => format!("<{}>", self.type_name()),
        };
        shown.push_str(&text);
    }

    fn write_parts(&self, scope: &(impl Scope + ?Sized), shown: &mut String, depth: usize) {
        shown.push('{');
        for (index, part) in self.children(scope).enumerate() {
            shown.push_str(if index == 0 { "" } else { ", " });
            if shown.len() > MOST_SHOWN {
                shown.push_str("...");
                break;
            }
            if !self.is_array() {
                shown.push_str(&format!("{}: ", part.name));
            }
            part.write(scope, shown, depth + 1);
        }
        shown.push('}');
    }

    /// The characters of a `char` array or pointer, if they plainly are a string.
    fn text(&self, scope: &(impl Scope + ?Sized)) -> Option<String> {
        let most = if let Type::Array(_, count) = self.kind { count } else { MOST_STRING_BYTES };
        let mut text = String::new();
        for index in 0..most.min(MOST_STRING_BYTES) {
            let element = self.element(index.into(), scope).filter(|it| it.bytes() == 1)?;
            match element.number(scope)? {
                0 => return (text.len() > 1).then_some(text),
                code @ 32..127 => text.push(code as u8 as char),
                _ => return None,
            }
        }
        None
    }

    /// How many [`Self::children`] it has.
    pub fn child_count(&self) -> usize {
        match &self.kind {
            _ if !self.is_known() => 0,
            Type::Array(_, count) => usize::from(*count),
            Type::Struct(index) => self.structs[*index].members.len(),
            Type::Pointer(target) => match **target {
                Type::Struct(index) => self.structs[index].members.len(),
                Type::Void | Type::Function => 0,
                _ => 1,
            },
            _ => 0,
        }
    }

    /// An array's elements, a struct's members, or what a pointer leads to.
    pub fn children(&self, scope: &(impl Scope + ?Sized)) -> impl Iterator<Item = Self> {
        (0..self.child_count()).filter_map(move |index| match &self.kind {
            Type::Array(..) => self.element(index as i64, scope),
            Type::Pointer(target) if !matches!(**target, Type::Struct(_)) => {
                Some(Self { name: "*".into(), ..self.element(0, scope)? })
            }
            _ => self.as_struct(scope)?.nth_member(index),
        })
    }

    /// `self[index]`, of an array or a pointer. As in C, it may lie past the array's end.
    pub fn element(&self, index: i64, scope: &(impl Scope + ?Sized)) -> Option<Self> {
        let mut first = self.any_element()?;
        if let (Type::Pointer(_), Some(address)) = (&self.kind, self.number(scope)) {
            first.location =
                Location::Memory(Place { address: address as u16, bank: Bank::AnyRam });
        }
        let offset = (index as u16).wrapping_mul(first.bytes());
        Some(first.part(format!("[{index}]"), &first.kind, offset))
    }

    /// `self.name` or `self->name`.
    pub fn member(&self, name: &str, scope: &(impl Scope + ?Sized)) -> Option<Self> {
        self.as_struct(scope)?.any_member(name)
    }

    /// `self[0]` without a machine, and so with no place if a pointer leads to it.
    pub fn any_element(&self) -> Option<Self> {
        match &self.kind {
            Type::Array(element, _) => Some(self.part("[0]".into(), element, 0)),
            Type::Pointer(target) => {
                Some(Self { location: Location::Unknown, ..self.part("[0]".into(), target, 0) })
            }
            _ => None,
        }
    }

    /// [`Self::member`] without a machine, likewise.
    pub fn any_member(&self, name: &str) -> Option<Self> {
        let index = self.member_names().position(|known| known == name)?;
        self.any_element().as_ref().unwrap_or(self).nth_member(index)
    }

    /// The members of a struct, or of the one that a pointer leads to.
    pub fn member_names(&self) -> impl Iterator<Item = &str> {
        let kind = if let Type::Pointer(target) = &self.kind { target } else { &self.kind };
        let members =
            if let Type::Struct(index) = kind { &self.structs[*index].members[..] } else { &[] };
        members.iter().map(|member| &*member.name)
    }

    fn as_struct(&self, scope: &(impl Scope + ?Sized)) -> Option<Self> {
        if let Type::Pointer(_) = self.kind { self.element(0, scope) } else { Some(self.clone()) }
    }

    fn nth_member(&self, index: usize) -> Option<Self> {
        let Type::Struct(own) = self.kind else { return None };
        let member = &self.structs[own].members[index];
        Some(self.part(member.name.clone(), &member.kind, member.offset))
    }

    fn part(&self, name: String, kind: &Type, offset: u16) -> Self {
        let location = match &self.location {
            Location::Memory(place) => Location::Memory(place.after(offset)),
            Location::Registers(registers) => (registers.get(usize::from(offset)..))
                .map_or(Location::Unknown, |rest| Location::Registers(rest.into())),
            Location::Unknown => Location::Unknown,
        };
        Self { name, kind: kind.clone(), location, structs: self.structs.clone() }
    }
}
