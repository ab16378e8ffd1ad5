//! The spans of a program's source whose own code has yet to run.

use super::counts::owners;
use super::ownership::Layer;
use super::recorder::Recorder;
use crate::debug::symbols::{Code, Span, Symbols};
use crate::machine::Machine;

#[derive(Default)]
pub struct Unreached {
    layers: Vec<Layer>,
    /// For each span of each layer.
    is_unreached: Vec<Vec<bool>>,
}

impl Unreached {
    /// All of them, for the program that is in `machine`.
    pub fn new(symbols: &Symbols, machine: &Machine) -> Self {
        let layers = Layer::all_of(symbols, &Code::of(machine));
        let is_unreached = layers.iter().map(|it| vec![true; it.source.spans().len()]).collect();
        Self { layers, is_unreached }
    }

    pub fn spans(&self) -> impl Iterator<Item = &Span> {
        let layers = self.layers.iter().zip(&self.is_unreached);
        let spans = layers.flat_map(|(layer, marks)| layer.source.spans().iter().zip(marks));
        spans.filter_map(|(span, is_unreached)| is_unreached.then_some(span))
    }

    /// Takes out those that `recorder` has heard, and tells `struck` of each.
    pub fn strike_off(&mut self, recorder: &Recorder, mut struck: impl FnMut(&Span)) {
        for excerpt in recorder.blocks.iter().flat_map(|(_, edition, _)| edition.iter()) {
            let mut layers = self.layers.iter().zip(&self.is_unreached);
            if layers.any(|(layer, marks)| marks[layer.among(&excerpt.ran)].contains(&true)) {
                for (layer, span) in owners(&self.layers, excerpt) {
                    if std::mem::take(&mut self.is_unreached[layer][span]) {
                        struck(&self.layers[layer].source.spans()[span]);
                    }
                }
            }
        }
    }
}
