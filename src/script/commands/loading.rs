//! Choosing a machine and putting things in it.

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args as _, FromArgMatches};

use super::action::{Action, action};
use super::changing;
use crate::common::Family;
use crate::files;
use crate::machine::{DriveControl, Event, Machine, Operator, TapeControl};
use crate::media::Amsdos;
use crate::script::args::Use;
use crate::script::{Args, is_script};
use crate::setup::Options;

pub fn machine(args: &mut Args) -> Result<Action> {
    let chosen = machine_options(args)?;
    args.uses.push(Use::Chooses(chosen.clone()));
    action(move |run| {
        let options = run.session.imposed_options.or(&chosen).or(&run.session.given_options);
        let machine = Machine::new(&options)?;
        if run.session.has_program {
            run.host.note("`machine` switches on a fresh machine, without what was loaded before");
        }
        run.session.options = options;
        run.replace_machine(machine)
    })
}

/// The command line's options, with or without their dashes.
pub fn machine_options(args: &mut Args) -> Result<Options> {
    let parser = Options::augment_args(clap::Command::new("machine").no_binary_name(true));
    let is_option = |word: &str| parser.get_arguments().any(|known| known.get_long() == Some(word));
    let mut words = vec![format!("--machine={}", args.word("a model's name", "")?).into()];
    while !args.is_empty() {
        let word = args.word("an option", "=")?.to_lowercase();
        args.mark('=');
        let bare = word.trim_start_matches('-');
        words.push(if is_option(bare) { format!("--{bare}") } else { word.clone() }.into());
        if bare == "rom" {
            words.push(args.input_file()?.into_os_string());
        }
    }
    let matches = parser.disable_help_flag(true).try_get_matches_from(words).map_err(|error| {
        let message = error.to_string();
        let said = message.lines().map(str::trim).filter(|line| !line.is_empty());
        let said: Vec<_> = said.take_while(|line| !line.starts_with("Usage:")).collect();
        anyhow!("{}", said.join(" ").trim_start_matches("error: "))
    })?;
    Ok(Options::from_arg_matches(&matches)?)
}

pub fn load(args: &mut Args) -> Result<Action> {
    let path = args.path()?;
    ensure!(
        !is_script(&path),
        "{} is a script, which cannot be loaded\nhelp: `include` runs its lines",
        path.display()
    );
    if !args.keyword("at") {
        ensure!(
            args.is_empty(),
            "`{}` is left over\nhelp: quote a path that has spaces",
            args.rest()
        );
        args.uses.push(Use::Loads { path: path.clone(), afresh: true });
        return action(move |run| run.load(&path));
    }
    args.uses.push(Use::Reads(path.clone()));
    let address = args.expression()?;
    action(move |run| {
        let mut bytes = files::read_limited(&path)?;
        if run.machine().model().family() == Family::Cpc && Amsdos::fits(&bytes) {
            run.host.note(&format!(
                "{}: its AMSDOS header is left out, as `LOAD` would",
                path.display()
            ));
            bytes = Amsdos::parse(&bytes).with_context(|| path.display().to_string())?.data;
        }
        run.adopt_symbols(&path, None, false);
        let place = run.place(&address)?;
        changing::store(run, place, &bytes).with_context(|| path.display().to_string())?;
        run.session.has_program = true;
        run.session.symbols.loaded(&run.session.machine)
    })
}

pub fn insert(args: &mut Args) -> Result<Action> {
    let path = args.path()?;
    args.uses.push(Use::Loads { path: path.clone(), afresh: false });
    action(move |run| {
        let opened = run.open(&path)?;
        run.adopt_symbols(&path, Some(&opened.media), false);
        let event = Event::inserting(&opened.media).with_context(|| opened.name.clone())?;
        if run.session.generation == 0 && run.machine().now() == 0 && !run.session.has_program {
            // Nothing has happened yet, so the file can still decide the machine.
            let (fitting, _) = Operator::loading(&opened.media, &run.session.options)?;
            if fitting.config() != run.machine().config() {
                let mut options = run.session.options.clone();
                options.model = Some(fitting.model());
                options.disc_drive = fitting.config().disc_drive;
                run.replace_machine(Machine::new(&options)?)?;
            }
        }
        run.machine_mut().apply(event).with_context(|| path.display().to_string())
    })
}

pub fn tape(args: &mut Args) -> Result<Action> {
    let buttons = [
        ("play", TapeControl::Play),
        ("stop", TapeControl::Stop),
        ("rewind", TapeControl::Seek(0)),
    ];
    if let Some((_, button)) = buttons.into_iter().find(|(name, _)| args.keyword(name)) {
        return action(move |run| run.machine_mut().apply(Event::Tape(button)));
    }
    let block = args.expression_after("block")?.context("the deck has no such button")?;
    action(move |run| {
        let number = run.value(&block)?;
        ensure!(
            number >= 1,
            "there is no block {number}\nhelp: blocks count from 1, as `beamstep info` lists them"
        );
        run.machine_mut().apply(Event::Tape(TapeControl::Seek(number as usize - 1)))
    })
}

pub fn disc(args: &mut Args) -> Result<Action> {
    let controls = [
        ("eject", DriveControl::Eject),
        ("protect", DriveControl::Protect(true)),
        ("unprotect", DriveControl::Protect(false)),
    ];
    let named = controls.into_iter().find(|(name, _)| args.keyword(name));
    let (_, control) = named.context("the drive has no such control")?;
    action(move |run| run.machine_mut().apply(Event::Drive(control)))
}

pub fn symbols(args: &mut Args) -> Result<Action> {
    let path = args.path()?;
    args.uses.push(Use::ReadsSymbols(path.clone()));
    action(move |run| {
        run.session.read_symbols(&path)?;
        if run.session.has_program { run.guard_source() } else { Ok(()) }
    })
}
