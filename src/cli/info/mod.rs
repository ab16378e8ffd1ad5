//! `beamstep info`.

mod snapshot;
mod tape;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::terminal::{say, tell};
use crate::common::{Config, Family, Model};
use crate::files;
use crate::machine::Machine;
use crate::media::disc::Disc;
use crate::media::{Amsdos, AmsdosKind, Cheats, Format, Media, Opened, Recording};
use crate::media::{basic, printable};
use crate::script::shell;
use crate::setup::Options;

const EXAMPLES: &str = "\
Examples:
  beamstep info game.tzx
  beamstep info 'game.zip:side b.cdt' --json";

/// Say what a file holds: its blocks, its loader's listing, or a snapshot's registers
#[derive(clap::Args)]
#[command(after_help = shell::examples(EXAMPLES))]
pub struct Info {
    /// A tape, snapshot, disc, binary, recording, picture or cheat file, perhaps in a zip or gzip
    #[arg(value_hint = clap::ValueHint::FilePath)]
    file: PathBuf,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Info { file, json }: Info) -> Result<ExitCode> {
    let mut opened = files::inspect(&file)?;
    let config = try_loading(&mut opened);
    opened.notes.iter().for_each(|note| tell("note", note));
    let report = Report::of(&opened, config);
    say(&if json { Value::Object(report.json).to_string() } else { report.lines.join("\n") })?;
    // A tape that breaks off is listed as far as it goes, and is still a bad file.
    opened.whole().map(|_| ExitCode::SUCCESS)
}

/// The hardware that a load ends up on, where only trying tells. Its notes join the file's.
fn try_loading(opened: &mut Opened) -> Option<Config> {
    match &opened.media {
        Media::Tape(tape) if tape.damage().is_none() && tape.model().is_some() => {}
        Media::Binary(_) | Media::Basic(_) => {}
        _ => return None,
    }
    let (config, notes) = match Machine::fitting(&opened.media, &Options::default()) {
        Ok((config, notes)) => (Some(config), notes),
        Err(error) => (None, vec![format!("it could not be tried on a machine: {error:#}")]),
    };
    opened.notes.extend(notes.iter().map(|note| format!("{}: {note}", opened.name)));
    config
}

/// The same facts, for people and for programs.
#[derive(Default)]
struct Report {
    lines: Vec<String>,
    json: Map<String, Value>,
}

impl Report {
    fn of(opened: &Opened, config: Option<Config>) -> Self {
        let mut report = Self::default();
        let model = config.map(|config| config.model).or(opened.media.model());
        let (format, kind) = match opened.format {
            Format::Tzx if model.map(Model::family) == Some(Family::Cpc) => ("CDT", "tape"),
            format => format.title(),
        };
        report.fact("File", &opened.name, "file", &*opened.name);
        report.fact("Format", format!("{format} {kind}"), "format", format);
        let (ay, usr0) = config.map_or((false, false), |config| (config.ay, config.usr0));
        let variant = if usr0 {
            ", after USR 0"
        } else if ay {
            ", with an AY"
        } else {
            ""
        };
        let title = model.map_or("not stated", Model::title);
        report.fact("Machine", format!("{title}{variant}"), "machine", json!(model));
        report.value("needs_ay", ay);
        report.value("needs_usr0", usr0);
        let others: Vec<_> = opened.others.iter().map(|path| path.to_string_lossy()).collect();
        others.iter().for_each(|other| report.line("Beside it", printable(other)));
        report.value("kind", kind);
        report.value("others", json!(others));
        report.value("notes", json!(opened.notes));
        match &opened.media {
            Media::Tape(tape) => tape::describe(tape, &mut report),
            Media::Snapshot(snapshot) => snapshot::describe(snapshot, &mut report),
            Media::Disc(disc) => report.disc(disc),
            Media::Binary(binary) => report.binary(binary),
            Media::Basic(source) => {
                let lines = source
                    .lines
                    .iter()
                    .map(|(number, line)| printable(&format!("{number} {line}")));
                report.listings(&[basic::Listing {
                    name: opened.name.clone(),
                    lines: lines.collect(),
                }]);
            }
            Media::Recording(recording) => report.recording(recording),
            Media::Cheats(cheats) => report.cheats(cheats),
            Media::Screen(_) => {}
        }
        report
    }

    fn line(&mut self, label: &str, text: impl std::fmt::Display) {
        self.lines.push(format!("{label:<11} {text}"));
    }

    fn value(&mut self, key: &str, value: impl Into<Value>) {
        self.json.insert(key.to_owned(), value.into());
    }

    fn fact(
        &mut self,
        label: &str,
        text: impl std::fmt::Display,
        key: &str,
        value: impl Into<Value>,
    ) {
        self.line(label, text);
        self.value(key, value);
    }

    fn heading(&mut self, heading: impl Into<String>) {
        self.lines.extend([String::new(), heading.into()]);
    }

    fn listings(&mut self, listings: &[basic::Listing]) {
        for listing in listings {
            self.heading(format!("Listing of \"{}\"", listing.name));
            self.lines.extend(listing.lines.iter().map(|line| format!("  {}", shortened(line))));
        }
        self.value("listings", json!(listings));
    }

    fn disc(&mut self, disc: &Disc) {
        self.fact("Tracks", disc.cylinders(), "tracks", disc.cylinders());
        self.fact("Sides", disc.sides(), "sides", disc.sides());
        let catalogue = disc.catalogue();
        let layout = catalogue.as_ref().map(|catalogue| catalogue.format.to_string());
        self.fact("Layout", layout.as_deref().unwrap_or("its own"), "layout", layout.clone());
        let files = catalogue.map(|catalogue| catalogue.files).unwrap_or_default();
        if !files.is_empty() {
            self.heading("User  Name            Bytes");
        }
        let mut entries = Vec::new();
        for file in files {
            let (user, name, length) = (file.user, printable(&file.name()), file.size);
            let hidden = if file.hidden { "  hidden" } else { "" };
            self.lines.push(format!("{user:>4}  {name:<12}  {length:>7}{hidden}"));
            entries
                .push(json!({"user": user, "name": name, "length": length, "hidden": file.hidden}));
        }
        self.value("files", entries);
    }

    fn binary(&mut self, Amsdos { name, kind, load, entry, data }: &Amsdos) {
        self.fact("Name", name, "name", &**name);
        self.fact("Type", kind.title(), "type", kind.title());
        self.fact("Length", data.len(), "length", data.len());
        self.fact("Load", format!("&{load:04X}"), "load", *load);
        self.fact("Entry", format!("&{entry:04X}"), "entry", *entry);
        // On disc, a protected program is enciphered.
        if *kind == AmsdosKind::Basic {
            self.listings(&[basic::Listing {
                name: name.clone(),
                lines: basic::locomotive::list(data),
            }]);
        }
    }

    fn recording(&mut self, recording: &Recording) {
        self.fact("Made by", &recording.creator, "creator", &*recording.creator);
        let frames = recording.frames();
        let text = format!("{frames}, about {}", minutes(frames as f64 / 50.0));
        self.fact("Frames", text, "frames", frames);
    }

    fn cheats(&mut self, Cheats(cheats): &Cheats) {
        let mut entries = Vec::new();
        for cheat in cheats {
            self.heading(&cheat.name);
            for poke in &cheat.pokes {
                let value = poke.value.map_or("?".to_owned(), |value| value.to_string());
                let bank = poke.bank.map_or(String::new(), |bank| format!("  # in bank {bank}"));
                self.lines.push(format!("  poke {}, {value}{bank}", poke.address));
            }
            let pokes = cheat.pokes.iter();
            let pokes = pokes.map(
                |poke| json!({"bank": poke.bank, "address": poke.address, "value": poke.value}),
            );
            entries.push(json!({"name": cheat.name, "pokes": pokes.collect::<Vec<_>>()}));
        }
        self.value("cheats", entries);
    }
}

fn minutes(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    format!("{}:{:02}", whole / 60, whole % 60)
}

/// Machine code in a `REM` would fill the terminal. The JSON has all of it.
fn shortened(line: &str) -> String {
    const MAX_CHARACTERS: usize = 400;
    match line.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{} ...", &line[..end]),
        None => line.to_owned(),
    }
}
