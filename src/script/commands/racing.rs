//! Expectations of the race against the beam.

use anyhow::{Result, ensure};

use super::action::{Action, action};
use crate::common::{Observer, Place, Ticks};
use crate::debug::beam::{Analysis, Cures, Kind, Report, Runner};
use crate::debug::symbols::Names;
use crate::machine::Machine;
use crate::script::{Args, Failure, Run};

impl Runner for Run<'_> {
    fn machine_mut(&mut self) -> &mut Machine {
        Run::machine_mut(self)
    }

    fn run_frame(&mut self, observer: Option<&mut dyn Observer>) -> Result<()> {
        self.advance(Ticks::MAX, observer).map(drop)
    }
}

pub fn no_flicker(args: &mut Args) -> Result<Action> {
    none_of(Kind::Flicker, args)
}

pub fn no_tearing(args: &mut Args) -> Result<Action> {
    none_of(Kind::Tearing, args)
}

fn none_of(kind: Kind, args: &mut Args) -> Result<Action> {
    let (frames, sync) = (args.duration()?, args.expression_after("sync")?);
    action(move |run| {
        let frames = run.frames(&frames)?;
        ensure!(frames > 0, "nothing can be seen in 0 frames");
        let sync = sync.as_ref().map(|sync| run.place(sync)).transpose()?;
        let analysis = Analysis::run(run, frames, sync)?;
        if let Some(Place { address, .. }) = sync.filter(|_| !analysis.has_idled) {
            return Err(run.ran_out(format!("the PC never got to `sync` (${address:04X})")));
        }
        if analysis.findings.is_drawn() && analysis.findings.of_kind(kind).is_empty() {
            return Ok(());
        }
        let names = Names::new(run.symbols(), run.machine());
        let cures = (kind == Kind::Flicker).then(|| Cures::find(&analysis)).flatten();
        let replay = |frames| format!("`wait {frames}` in place of this line stops there");
        let report =
            Report { analysis: &analysis, names: &names, cures: cures.as_ref(), replay: &replay };
        Err(Failure::error(report.text(Some(kind))))
    })
}
