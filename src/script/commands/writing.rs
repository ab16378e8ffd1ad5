//! Printing, and writing files.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::action::{Action, action};
use super::changing;
use crate::files::{cannot_write, write_with_folders};
use crate::script::args::Use;
use crate::script::capture::{Capture, Format};
use crate::script::{Args, Failure, pictures};

pub fn print(args: &mut Args) -> Result<Action> {
    if args.rest().starts_with(['"', '“']) {
        let template = args.string()?;
        args.uses.push(Use::Formats(template.clone()));
        return action(move |run| {
            let text = run.session.template(&template)?.render(run.machine())?;
            text.split('\n').for_each(|line| run.host.print(line));
            Ok(())
        });
    }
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
    action(move |run| {
        run.warn_of_blank_picture();
        pictures::save(run.machine().picture(), &path)
    })
}

/// The file to write, and which of `known` its extension is.
fn file_of_kind(args: &mut Args, known: &[&'static str]) -> Result<(PathBuf, &'static str)> {
    let path = args.output_file()?;
    let extension = known
        .iter()
        .find(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)));
    let extension = extension.with_context(|| {
        format!("{}: the name must end in .{}", path.display(), known.join(" or ."))
    })?;
    Ok((path, extension))
}

pub fn snapshot(args: &mut Args) -> Result<Action> {
    let (path, extension) = file_of_kind(args, &["szx", "z80", "sna"])?;
    action(move |run| {
        let encoded = run.machine().snapshot().encode(extension);
        let (bytes, notes) = encoded.with_context(|| cannot_write(&path))?;
        notes.iter().for_each(|note| run.host.note(&format!("{}: {note}", path.display())));
        write_with_folders(&path, &bytes)
    })
}

pub fn save_tape(args: &mut Args) -> Result<Action> {
    let (path, extension) = file_of_kind(args, &["tap", "tzx", "cdt"])?;
    action(move |run| {
        let saved = run.machine().deck().saved();
        let tape = saved.ok_or_else(|| Failure::error("the guest has saved nothing to tape"))?;
        write_with_folders(&path, &tape.encode(extension).with_context(|| cannot_write(&path))?)
    })
}

pub fn save_disc(args: &mut Args) -> Result<Action> {
    let (path, _) = file_of_kind(args, &["dsk"])?;
    action(move |run| {
        let changed = run.machine().changed_disc();
        let disc = changed.ok_or_else(|| Failure::error("the guest has saved nothing to disc"))?;
        write_with_folders(&path, &disc.to_bytes().with_context(|| cannot_write(&path))?)
    })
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
        let bytes: Vec<_> = (0..length)
            .map(|distance| run.machine().byte_at(place.after(distance as u16)))
            .collect();
        write_with_folders(&path, &bytes)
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
