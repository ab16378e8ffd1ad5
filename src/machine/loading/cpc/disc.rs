//! Starts a disc on a CPC.

use anyhow::{Result, bail};

use super::boot::{BOOT_CODE, DiscReads};
use super::errors::check_screen;
use super::obvious;
use crate::common::{Bank, Rom, Ticks};
use crate::machine::loading::LoadingFailed;
use crate::machine::loading::ahead::{Ahead, cpc_has_reset, line_with, lines_shown};
use crate::machine::operator::{Chore, Operator, Progress};
use crate::machine::typing::Typist;
use crate::machine::{Event, Machine};
use crate::media::disc::Disc;

/// A loader that has left AMSDOS alone for this many frames has what it wants for now.
const IDLE_FRAMES: u32 = 25;
/// Longer than AMSDOS takes to read a whole disc. A program may never leave it alone.
const MOST_FRAMES: u32 = 3000;
/// How long a command is watched, once AMSDOS has done, for whether it has started anything.
const TRIAL_FRAMES: u32 = 250;

const UPPER_ROM: u16 = 0xC000;
const ERRORS: [&str; 3] = ["read fail", "disc missing", "Failed to load"];

/// What CP/M prints, or the loader of CP/M Plus when it finds none.
const CP_M: [&str; 2] = ["CP/M", "EMS"];

const BOOT: &str = "|cpm";
const CATALOGUE: &str = "cat";

pub fn load_disc(disc: &Disc) -> Operator {
    let insert = Event::InsertDisc(disc.clone());
    let disc = disc.clone();
    let choose = move |machine: &mut Machine, notes: &mut Vec<String>| {
        Ok(Progress::Then(carry_out(&first_command(&disc, machine, notes))))
    };
    Operator::new(vec![Box::new(insert), Box::new(choose)], Vec::new())
}

fn carry_out(command: &str) -> Vec<Box<dyn Chore>> {
    vec![Box::new(Typist::new(&format!("{command}\n"))), Box::new(Loader::default())]
}

/// What to type, with a note if that starts nothing.
fn first_command(disc: &Disc, machine: &Machine, notes: &mut Vec<String>) -> String {
    let files = disc.catalogue().map(|catalogue| catalogue.files).unwrap_or_default();
    let likeliest = obvious::likeliest(disc, &files);
    let file = if let [file] = likeliest[..] { Some(file) } else { None };
    let run = file.map(|file| format!("run\"{}", file.name()));
    if disc.has_boot_sector() {
        // Many discs that boot have files that could be run, and a second side has data where the
        // boot sector would be. Only trying tells.
        let loader = run.as_ref().filter(|_| file.is_some_and(|it| obvious::is_loader(disc, it)));
        if let Some(command) = loader.filter(|command| started(machine, command).is_some()) {
            return command.clone();
        }
        // Formatting a system disc puts CP/M on it, whatever it is for.
        let is_wanted = |booted: Machine| run.is_none() || line_with(&booted, &CP_M).is_none();
        if started(machine, BOOT).is_some_and(is_wanted) {
            return BOOT.into();
        }
    }
    run.unwrap_or_else(|| {
        notes.push(match likeliest.first() {
            None => "the disc has no program to run, so its catalogue is shown\n\
                     help: if it is a second side, open the first, and `insert` this one"
                .into(),
            Some(file) => format!(
                "the disc has no obvious program, so its catalogue is shown; \
                 start one as in -e 'type \"run\\\"{}\\n\"'",
                file.name()
            ),
        });
        CATALOGUE.into()
    })
}

/// A copy of the machine on which the command has been tried, if it started a program.
fn started(machine: &Machine, command: &str) -> Option<Machine> {
    let (mut copy, mut reads) = (Ahead::of(machine).machine, DiscReads::default());
    let mut operator = Operator::new(carry_out(command), Vec::new());
    let mut frames_left = TRIAL_FRAMES;
    while frames_left > 0 {
        let is_loading = operator.act(&mut copy).ok()?;
        frames_left -= u32::from(!is_loading);
        copy.run(Ticks::MAX, Some(&mut reads));
        if !is_loading && (copy.in_basic() || copy.mishap().is_some()) {
            let has_ended_well =
                copy.mishap().is_none() && check_screen(&copy).is_ok() && !cpc_has_reset(&copy);
            return (command != BOOT && copy.in_basic() && has_ended_well).then_some(copy);
        }
    }
    // Data that is run as code soon strays, and neither reads on nor prints anything of its own.
    let has_printed = lines_shown(&copy).iter().any(|line| !line.starts_with("Press PLAY"));
    (reads.go_past_boot_sector() || BOOT_CODE.contains(&copy.pc().address) || has_printed)
        .then_some(copy)
}

#[derive(Default)]
struct Loader {
    frames: u32,
    idle_frames: u32,
}

impl Chore for Loader {
    fn act(&mut self, machine: &mut Machine, _: &mut Vec<String>) -> Result<Progress> {
        let in_amsdos = machine.place_at(UPPER_ROM).bank == Bank::Rom(Rom::Amsdos);
        self.frames += 1;
        self.idle_frames = if in_amsdos { 0 } else { self.idle_frames + 1 };
        if self.idle_frames < IDLE_FRAMES && self.frames < MOST_FRAMES {
            return Ok(Progress::Waiting);
        }
        if let Some(message) = line_with(machine, &ERRORS) {
            bail!(LoadingFailed(format!("AMSDOS reports \"{message}\"")));
        }
        check_screen(machine).map(|()| Progress::Done)
    }
}
