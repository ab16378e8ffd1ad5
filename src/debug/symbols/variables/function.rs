//! A C function: its blocks, and where its locals have their values.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::body::Body;
use super::effects::{Slot, registers};
use super::lifetime::Lifetime;
use super::mentions::Mentions;
use super::types::{Struct, Type};
use super::variable::{Block, Storage, Variable};
use crate::common::Place;
use crate::debug::scope::Scope;
use crate::debug::symbols::SourceFile;

pub struct Function {
    pub entry: Place,
    pub length: u16,
    pub module: String,
    pub locals: Vec<Variable>,
    /// Where each of its lines starts, in order.
    pub blocks: Vec<(u16, Block)>,
    pub file: Arc<SourceFile>,
    /// Where each stretch of its code starts, and the line of that file. The first is its heading,
    /// which may have no code.
    pub stretches: Vec<(u16, u32)>,
    pub body: OnceLock<Body>,
}

impl Function {
    pub fn block_at(&self, address: u16) -> Block {
        let before = &self.blocks[..self.blocks.partition_point(|&(start, _)| start <= address)];
        before.last().map_or(Block::default(), |&(_, block)| block)
    }

    /// Whether `inner` is `outer` or lies within it, which those do that open before the next block
    /// of `outer`'s depth.
    pub fn holds(&self, outer: Block, inner: Block) -> bool {
        let blocks = self.blocks.iter().map(|&(_, block)| block);
        let mut blocks = blocks.chain(self.locals.iter().map(|local| local.block));
        let is_between = |block: Block| (outer.number + 1..=inner.number).contains(&block.number);
        outer.level <= 1
            || outer.number <= inner.number
                && !blocks.any(|block| is_between(block) && block.level <= outer.level)
    }

    /// Where a local is from its frame's base. If sdcc finds that it needs no frame pointer, it still
    /// counts the arguments from one.
    pub fn offset(&self, offset: i16, body: &Body) -> i16 {
        let arguments = self.locals.iter().filter_map(|local| match local.storage {
            Storage::Stack(offset @ 0..) => Some(offset),
            _ => None,
        });
        let is_miscounted = body.start == self.entry.address && arguments.min() == Some(4);
        if is_miscounted && offset > 0 { offset - 2 } else { offset }
    }

    /// Read when it is first seen running.
    pub fn body(&self, scope: &(impl Scope + ?Sized)) -> &Body {
        self.body.get_or_init(|| {
            let starts: Vec<_> = self.stretches.iter().map(|&(start, _)| start).collect();
            let byte = |address: u16| {
                scope.byte(self.entry.after(address.wrapping_sub(self.entry.address)))
            };
            Body::read(&starts, self.length, byte)
        })
    }

    /// Whether a local's storage holds its value before the instruction at `pc`.
    pub fn has_value(
        &self,
        local: &Variable,
        pc: u16,
        structs: &[Struct],
        scope: &(impl Scope + ?Sized),
    ) -> bool {
        let body = self.body(scope);
        match (local.lifetime.get_or_init(|| self.lifetime(local, structs, body)), &local.storage) {
            (Some(addresses), _) => addresses.contains(&pc.max(body.start)),
            // There is no room for it yet.
            (None, Storage::Stack(..0)) => {
                self.stretches.get(1).is_some_and(|&(start, _)| start <= pc)
            }
            (None, _) => true,
        }
    }

    /// None for what is always in memory.
    fn lifetime(
        &self,
        local: &Variable,
        structs: &[Struct],
        body: &Body,
    ) -> Option<FxHashSet<u16>> {
        let home: Vec<_> = match &local.storage {
            Storage::Fixed(_) => return None,
            Storage::Stack(_) if matches!(local.kind, Type::Array(..) | Type::Struct(_)) => {
                return None;
            }
            Storage::Stack(offset) => {
                let bytes = 0..local.kind.bytes(structs);
                bytes
                    .map(|at| Slot::Stack(self.offset(*offset, body).wrapping_add_unsigned(at)))
                    .collect()
            }
            Storage::Registers(registers) => {
                registers.iter().copied().map(Slot::Register).collect()
            }
        };
        let first = self.stretches[0].1 as usize;
        let lines: Vec<_> = self.stretches.iter().map(|&(_, line)| line as usize - first).collect();
        let last = first + lines.iter().max().unwrap_or(&0);
        let Some(texts) = self.file.lines().get(first - 1..last) else {
            return Some(FxHashSet::default());
        };
        let mentions: Vec<_> = texts.iter().map(|text| Mentions::of(&local.name, text)).collect();
        let is_pinned = mentions.iter().any(|it| it.contains(Mentions::PINS));
        if is_pinned && matches!(local.storage, Storage::Stack(_)) {
            return None;
        }
        let passed = match home[..] {
            [Slot::Stack(0..), ..] => home.clone(),
            _ => passed_in_registers(&local.name, home.len(), texts),
        };
        Some(
            Lifetime {
                body,
                home: &home,
                passed: &passed,
                lines: &lines,
                texts,
                mentions: &mentions,
            }
            .addresses(),
        )
    }
}

/// By sdcc's conventions, if `name` is one of the first two parameters of the function in `lines`.
fn passed_in_registers(name: &str, bytes: usize, lines: &[String]) -> Vec<Slot> {
    let text = lines.join(
        "
",
    );
    let heading = text.split('{').next().unwrap_or_default();
    let parameters: Vec<_> =
        heading.split_once('(').map_or(heading, |(_, rest)| rest).split(',').collect();
    let position = parameters.iter().position(|it| !Mentions::of(name, it).is_empty());
    let names: &[&str] = match (position, bytes, heading.contains("fastcall")) {
        (Some(0), 1, false) => &["a"],
        (Some(0), 1, true) | (Some(1), 1, _) => &["l"],
        (Some(0), 2, _) => &["hl"],
        (Some(1), 2, _) => &["de"],
        (Some(0), 4, false) => &["de", "hl"],
        (Some(0), 4, true) => &["hl", "de"],
        _ => &[],
    };
    registers(names)
}
