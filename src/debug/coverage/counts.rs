//! How often each instruction of each layer ran, worked out from the blocks that were its own.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::blocks::Blocks;
use super::decoding::instructions;
use super::memory::Excerpt;
use super::ownership::{Holding, Layer};
use crate::debug::symbols::Code;
use crate::z80::disassemble::Instruction;

/// Of one layer.
pub struct Counts {
    runs: FxHashMap<u16, u64>,
    jumps: FxHashMap<u16, u64>,
    /// For each span. One whose code was never seen has none.
    pub instructions: Vec<Vec<Instruction>>,
}

impl Counts {
    /// `copies` are where to look for the code that has not run.
    pub fn of(layers: &[Layer], blocks: &Blocks, copies: [&Code; 2]) -> Vec<Self> {
        let mut all: Vec<_> = layers.iter().map(|layer| Self::unrun(layer, copies)).collect();
        for (block, edition, count) in blocks.iter() {
            let jump = block.jumps.then_some(block.end.address);
            for excerpt in edition.iter() {
                for (layer, span) in owners(layers, excerpt) {
                    all[layer].add(&layers[layer], span, excerpt, jump, count);
                }
            }
        }
        all
    }

    fn unrun(layer: &Layer, copies: [&Code; 2]) -> Self {
        let spans = layer.source.spans();
        let mut own = vec![Vec::new(); spans.len()];
        for image in copies.map(|code| layer.image_of(code)) {
            for (index, is_there) in layer.held_in(&image, &layer.addresses()).spans {
                if is_there && own[index].is_empty() {
                    own[index] = instructions(&spans[index], &image);
                }
            }
        }
        Self { runs: FxHashMap::default(), jumps: FxHashMap::default(), instructions: own }
    }

    fn add(
        &mut self,
        layer: &Layer,
        index: usize,
        excerpt: &Excerpt,
        jump: Option<u16>,
        count: u64,
    ) {
        let span = &layer.source.spans()[index];
        if self.instructions[index].is_empty() && excerpt.cell(span.place.address).is_some() {
            self.instructions[index] = instructions(span, &|address| excerpt.cell(address));
        }
        let (first, ran) = (usize::from(span.place.address), &excerpt.ran);
        for address in first.max(ran.start)..ran.end.min(first + usize::from(span.length)) {
            *self.runs.entry(address as u16).or_default() += count;
            if jump == Some(address as u16) {
                *self.jumps.entry(address as u16).or_default() += count;
            }
        }
    }

    /// How often the instruction at `address` ran.
    pub fn runs(&self, address: u16) -> u64 {
        self.runs.get(&address).copied().unwrap_or(0)
    }

    /// How often it went elsewhere.
    pub fn jumps(&self, address: u16) -> u64 {
        self.jumps.get(&address).copied().unwrap_or(0)
    }
}

/// The layers and spans whose code ran. Overlays often start alike, and then what follows decides.
pub fn owners(layers: &[Layer], excerpt: &Excerpt) -> Vec<(usize, usize)> {
    let ran = &excerpt.ran;
    let (image, seen) = (|address| excerpt.cell(address), excerpt.addresses());
    let met = layers.iter().enumerate().filter(|(_, layer)| layer.meets(excerpt.start.bank, ran));
    let held: Vec<_> = met.map(|(at, layer)| (at, layer, layer.held_in(&image, &seen))).collect();
    let own_among = |layer: &Layer, holding: &Holding, addresses: &Range<usize>| -> Vec<usize> {
        let among = layer.among(addresses);
        let own = holding.spans.iter().filter(|(span, is_own)| *is_own && among.contains(span));
        own.map(|&(span, _)| span).collect()
    };
    let mut owners = Vec::new();
    for (at, layer, holding) in &held {
        let is_beaten = |span: usize| {
            let address = usize::from(layer.source.spans()[span].place.address);
            held.iter().any(|(_, rival, other)| {
                let is_shared = |flaw: &&u16| {
                    [layer, rival].iter().all(|it| !it.among(&byte(usize::from(**flaw))).is_empty())
                };
                let flaws = |holding: &Holding| holding.flaws.iter().filter(is_shared).count();
                flaws(other) < flaws(holding) && !own_among(rival, other, &byte(address)).is_empty()
            })
        };
        let own = own_among(layer, holding, ran).into_iter();
        owners.extend(
            own.filter(|&span| held.len() == 1 || !is_beaten(span)).map(|span| (*at, span)),
        );
    }
    owners
}

fn byte(address: usize) -> Range<usize> {
    address..address + 1
}
