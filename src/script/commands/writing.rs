//! Printing, and writing files.

use anyhow::Result;

use super::{Action, action, changing};
use crate::media::write_atomically;
use crate::script::capture::{Capture, Format};
use crate::script::{Args, pictures};

pub fn print(args: &mut Args) -> Result<Action> {
    let formula = args.expression()?;
    action(move |run| {
        let value = run.value(&formula)?;
        run.host.print(&value.to_string());
        Ok(())
    })
}

pub fn print_text(_: &mut Args) -> Result<Action> {
    action(|run| {
        run.session.text().iter().for_each(|row| run.host.print(row));
        Ok(())
    })
}

pub fn print_state(_: &mut Args) -> Result<Action> {
    action(|run| {
        let hash = run.machine().state_hash();
        run.host.print(&format!("{hash:016x}"));
        Ok(())
    })
}

pub fn screenshot(args: &mut Args) -> Result<Action> {
    let path = args.output_file()?;
    pictures::ensure_png(&path)?;
    action(move |run| pictures::save(run.machine().picture(), &path))
}

pub fn snapshot(args: &mut Args) -> Result<Action> {
    let path = args.output_file()?;
    anyhow::bail!("{}: snapshots cannot be written yet", path.display())
}

pub fn dump(args: &mut Args) -> Result<Action> {
    let address = args.expression()?;
    args.require_mark(',')?;
    let length = args.expression()?;
    args.require_mark(',')?;
    let path = args.output_file()?;
    action(move |run| {
        let place = run.place(&address)?;
        let length = run.count(&length, changing::MEMORY_BYTES as u64, "bytes")? as usize;
        changing::ensure_fits(place, length)?;
        let hardware = run.machine().hardware();
        let bytes: Vec<_> =
            (0..length).map(|distance| place.after(distance as u16).read(hardware)).collect();
        write_atomically(&path, &bytes)
    })
}

pub fn record(args: &mut Args) -> Result<Action> {
    let path = args.output_file()?;
    let format = Format::of(&path)?;
    action(move |run| {
        let capture = Capture::create(&path, run.machine().picture())?;
        if format == Format::Wav {
            run.machine_mut().mixer_mut().start_listening();
        }
        run.session.captures.start(capture)
    })
}

pub fn record_stop(_: &mut Args) -> Result<Action> {
    action(|run| run.session.finish())
}
