//! One load, on hardware that has been chosen.

use anyhow::{Result, bail};

use super::{cpc, spectrum};
use crate::common::{Config, Family};
use crate::machine::operator::Pause;
use crate::machine::{Machine, Operator, Setup};
use crate::media::Media;

/// Switches on this hardware, with an operator to load it.
pub fn start(media: &Media, config: Config, setup: &dyn Setup) -> Result<(Machine, Operator)> {
    let mut machine = Machine::build(config, setup)?;
    let operator = match (media, config.model.family()) {
        (Media::Snapshot(snapshot), _) => {
            machine.restore(snapshot).map(|()| Operator::default())?
        }
        (Media::Recording(recording), _) => {
            machine.hardware.play_recording(recording.clone()).map(|()| Operator::default())?
        }
        (Media::Tape(tape), Family::Spectrum) => spectrum::load_tape(tape, config),
        (Media::Screen(screen), Family::Spectrum) => {
            machine.restore(&screen.snapshot().into())?;
            Operator::new(vec![Box::new(Pause(1))], Vec::new())
        }
        (Media::Cheats(_), _) => {
            bail!("these are cheats for a game\nhelp: load the game first, and then this file")
        }
        (Media::Tape(tape), Family::Cpc) => cpc::load_tape(tape, config),
        (Media::Disc(disc), Family::Cpc) => cpc::load_disc(disc),
        (Media::Binary(file), Family::Cpc) => cpc::load_binary(file, config.model)?,
        _ => bail!("the {} cannot load this kind of file", config.model.title()),
    };
    Ok((machine, operator))
}
