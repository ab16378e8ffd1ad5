//! Opens a file's content on a fresh machine, as a person would.

mod ahead;
mod attempt;
mod cpc;
mod failure;
mod outcome;
pub(super) mod paging;
mod port_code;
mod spectrum;
mod starting;
mod tape;
mod trial;

use std::sync::Arc;

use anyhow::Result;

pub use failure::LoadingFailed;

use self::starting::start;
use super::{Machine, Operator, Setup};
use crate::common::{Config, Model};
use crate::media::{Media, Snapshot};

impl Operator {
    /// Switches on the machine that `media` and `setup` call for, with an operator to load it.
    pub fn loading(
        media: &Media,
        setup: &(impl Setup + Clone + 'static),
    ) -> Result<(Machine, Self)> {
        let config = setup.config(suggested(media));
        let media = match media {
            Media::Basic(source) => &Media::Tape(Arc::new(source.tape(config.model.family())?)),
            other => other,
        };
        match media {
            Media::Tape(_) | Media::Binary(_) => {
                trial::begin(media, config, Arc::new(setup.clone()))
            }
            _ => start(media, config, setup),
        }
    }

    /// As [`Self::loading`], with the hardware found out of sight beforehand. Whoever watches a tape
    /// in real time then does not see it start again.
    pub fn loading_once(
        media: &Media,
        setup: &(impl Setup + Clone + 'static),
    ) -> Result<(Machine, Self)> {
        let Media::Tape(_) = media else { return Self::loading(media, setup) };
        let (config, notes) = Machine::fitting(media, setup)?;
        start(media, config, setup).map(|(machine, operator)| (machine, operator.with_notes(notes)))
    }
}

/// The hardware that a file says it needs, or that a snapshot was taken on.
fn suggested(media: &Media) -> Config {
    let mut config = Config::new(media.model().unwrap_or(Model::Zx48));
    match media {
        Media::Snapshot(Snapshot::Spectrum(snapshot)) => {
            config.timing = snapshot.timing.unwrap_or_default();
            config.issue = snapshot.issue.unwrap_or_default();
            config.ay = snapshot.ay.is_some();
        }
        Media::Snapshot(Snapshot::Cpc(snapshot)) => {
            config.crtc = snapshot.counters.and_then(|it| it.crtc_type).unwrap_or_default();
        }
        Media::Disc(_) => config.disc_drive = true,
        _ => {}
    }
    config
}

impl Machine {
    /// A fresh machine that has loaded `media`, and notes for the user.
    pub fn load(
        media: &Media,
        setup: &(impl Setup + Clone + 'static),
    ) -> Result<(Self, Vec<String>)> {
        let (mut machine, operator) = Operator::loading(media, setup)?;
        let notes = operator.finish(&mut machine)?;
        Ok((machine, notes))
    }

    /// The hardware on which `media` ends up, with the notes on that and on any failure to load.
    pub fn fitting(
        media: &Media,
        setup: &(impl Setup + Clone + 'static),
    ) -> Result<(Config, Vec<String>)> {
        let (mut machine, mut operator) = Operator::loading(media, setup)?;
        let failure = operator.run(&mut machine).err().map(|error| format!("{error:#}"));
        Ok((machine.config(), operator.take_notes().into_iter().chain(failure).collect()))
    }
}
