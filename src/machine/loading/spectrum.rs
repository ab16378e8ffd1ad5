//! Loads a tape on a Spectrum.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::LoadingFailed;
use super::tape::TapeWatch;
use crate::machine::operator::{Chore, Operator, Progress};
use crate::machine::typing::Typist;
use crate::machine::{Event, Machine, Options, TapeControl};
use crate::media::{Media, Tape};
use crate::signal::Model;
use crate::spectrum::reported_loading_error;

pub fn load_tape(tape: &Arc<Tape>, model: Model, options: &Options) -> Operator {
    // The 128K's menu starts on "Tape Loader".
    let command = if model == Model::Zx128 { "\n" } else { "LOAD \"\"\n" };
    let loader =
        Loader { tape: Arc::clone(tape), options: options.clone(), watch: TapeWatch::default() };
    let chores: Vec<Box<dyn Chore>> = vec![
        Box::new(Typist::new(command)),
        Box::new(Event::InsertTape(Arc::clone(tape))),
        Box::new(Event::Tape(TapeControl::Play)),
        Box::new(loader),
    ];
    Operator::new(chores, Vec::new())
}

struct Loader {
    tape: Arc<Tape>,
    options: Options,
    watch: TapeWatch,
}

impl Chore for Loader {
    fn act(&mut self, machine: &mut Machine, _: &mut Vec<String>) -> Result<Progress> {
        if reported_loading_error(machine.hardware()) {
            bail!(LoadingFailed("the firmware reports \"R Tape loading error\"".into()));
        }
        if machine.hardware().wants_more_memory() && self.options.model.is_none() {
            let options = Options::from(Model::Zx128).or(&self.options);
            let fresh = Operator::loading(&Media::Tape(Arc::clone(&self.tape)), &options)?;
            return Ok(Progress::Restart(Box::new(fresh)));
        }
        Ok(if self.watch.is_over(machine) { Progress::Done } else { Progress::Waiting })
    }
}
