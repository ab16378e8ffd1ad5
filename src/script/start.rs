//! What every command that runs a machine starts with: a file, options and some lines.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueHint;

use super::check::Checker;
use super::source::ScriptReader;
use super::{Host, LineError, MOST_FRAMES, Origin, Script, Session, Target, is_failure, is_script};
use crate::common::{Model, Ticks};
use crate::machine::Machine;
use crate::setup::Options;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Start {
    /// A tape, snapshot, disc, AMSDOS binary, BASIC listing or RZX recording, perhaps zipped; or a .play script
    #[arg(value_hint = ValueHint::FilePath)]
    pub file: Option<PathBuf>,
    /// A script line to run after FILE, any number of times
    #[arg(short = 'e', long = "execute", value_name = "LINE", help_heading = "Script")]
    pub lines: Vec<String>,
    /// A symbol file to read, besides any that lies beside FILE
    #[arg(long, value_name = "FILE", help_heading = "Script")]
    pub symbols: Vec<PathBuf>,
    /// Stop a .play FILE after this line, whether the line holds or fails
    #[arg(long, value_name = "N", requires = "file", help_heading = "Script")]
    pub to_line: Option<usize>,
    /// Then go back or on to this moment, in T-states from switching on, as a crash's report gives it
    #[arg(long, value_name = "T", help_heading = "Script")]
    pub at: Option<Ticks>,
    /// A folder where a .play FILE may write, besides its own
    #[arg(long, value_name = "DIR", requires = "file", help_heading = "Script")]
    pub out: Option<PathBuf>,
    /// Run a .play FILE on this machine, whatever its `machine` lines say
    #[arg(long, value_name = "MACHINE [OPTIONS]", requires = "file", help_heading = "Script")]
    pub on: Option<Target>,
    #[command(flatten)]
    pub machine: Options,
}

impl Start {
    /// The command that opens the window on the same file, options and lines, quoted for a shell.
    pub fn command_line(&self) -> String {
        self.command_line_with(&[])
    }

    /// The same, with these words after the file.
    pub fn command_line_with(&self, more: &[&str]) -> String {
        // A bare word could be taken for an option, or for a command such as `run`.
        let path = |path: &PathBuf| match path.display().to_string() {
            name if name.starts_with('-') || !name.contains(['.', '/']) => format!("./{name}"),
            name => name,
        };
        let mut words = vec!["beamstep".to_owned()];
        words.extend(self.file.iter().map(path).chain(more.iter().map(|&word| word.into())));
        words.extend(self.to_line.iter().flat_map(|line| ["--to-line".into(), line.to_string()]));
        words.extend(self.on.iter().flat_map(|on| ["--on".into(), on.to_string()]));
        words.extend(self.machine.to_arguments());
        words.extend(self.symbols.iter().flat_map(|file| ["--symbols".into(), path(file)]));
        words.extend(self.out.iter().flat_map(|folder| ["--out".into(), path(folder)]));
        // A terminal would show a tab or a line's end as an escape.
        let lines = self.lines.iter().flat_map(|lines| lines.split(['\n', '\r']));
        let lines = lines.map(|line| line.replace('\t', " ")).filter(|line| !line.is_empty());
        words.extend(lines.flat_map(|line| ["-e".into(), line]));
        super::shell::join(&words)
    }

    /// Loads the file and runs the lines.
    pub fn open(&self, host: &mut dyn Host) -> Result<Session> {
        let mut session = self.session()?;
        self.run(&mut session, host)?;
        Ok(session)
    }

    /// The first half of [`Self::open`]: a machine that has just been switched on.
    pub fn session(&self) -> Result<Session> {
        let imposed = self.on.as_ref().map(|on| on.options.clone()).unwrap_or_default();
        let options = imposed.or(&self.machine);
        let machine = Machine::new(&options).or_else(|error| {
            // A ROM of 32K may suit the model that the file turns out to need.
            let mut stand_in = options.clone();
            stand_in.model = stand_in.model.or(self.file.as_ref().map(|_| Model::Zx128));
            Machine::new(&stand_in).map_err(|_| error)
        })?;
        let mut session = Session::around(machine, &options);
        session.imposed_options = imposed;
        session.command_line = Some(self.command_line().into());
        self.symbols.iter().try_for_each(|path| session.read_symbols(path))?;
        Ok(session)
    }

    /// The second half, which leaves `session` as it stood at any error.
    pub fn run(&self, session: &mut Session, host: &mut dyn Host) -> Result<()> {
        let ran = self.run_lines(session, host);
        let Some(moment) = self.at else { return ran };
        match ran {
            Err(error) if is_failure(&error) => host.note(&format!("{error:#}")),
            ran => ran?,
        }
        let Session { machine, timeline, .. } = session;
        let furthest = machine.now() + MOST_FRAMES * Ticks::from(machine.spec().frame_ticks);
        ensure!(moment <= furthest, "`--at {moment}` is more than {MOST_FRAMES} frames ahead");
        timeline.reach(machine, moment);
        Ok(())
    }

    fn run_lines(&self, session: &mut Session, host: &mut dyn Host) -> Result<()> {
        let (script_file, program) = match self.file.as_deref() {
            Some(path) if is_script(path) => (Some(path), None),
            other => (None, other),
        };
        ensure!(self.to_line.is_none() || script_file.is_some(), "`--to-line` needs a .play file");
        ensure!(self.on.is_none() || script_file.is_some(), "`--on` needs a .play file");
        let reader = ScriptReader::new(self.out.as_deref());
        let script = script_file.map_or(Ok(Script::default()), |path| reader.read(path));
        let typed = reader.parse(&self.lines.join("\n"), Origin::default());
        for path in script_file.map(PathBuf::from).into_iter().chain(reader.included_files()) {
            session.remember_file(&path);
        }
        let (mut script, typed) = (script?, typed?);
        script.lines.retain(|line| self.to_line.is_none_or(|last| line.number() <= last));
        if let Some(path) = program {
            session.load(path, host)?;
        }
        Checker::new(session).check(&[&script, &typed])?;
        let last = self.to_line.and(script.lines.last()).map(|line| line.number());
        match session.run_script(&script, host) {
            Err(error) if is_failure(&error) && last.is_some() && line_of(&error) == last => {
                host.note(&format!("{error:#}"));
            }
            ran => ran?,
        }
        session.run_script(&typed, host)
    }

    /// The `-e` lines.
    pub fn typed_lines(&self) -> Result<Script> {
        Script::parse(&self.lines.join("\n"), Origin::default())
    }
}

fn line_of(error: &anyhow::Error) -> Option<usize> {
    error.downcast_ref::<LineError>().map(|located| located.outermost_number)
}
