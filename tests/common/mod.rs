//! Runs the binary in a folder of its own, as a user would.

#![allow(dead_code, reason = "each test program uses its own part")]

pub mod seeded;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A file of the project, such as `examples/tiles/tiles.tap`.
pub fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The source of a program in `tests/beam/cases`, which assembles in any folder.
pub fn flicker_case(name: &str) -> String {
    let cases = project_file("tests/beam/cases");
    let source = fs::read_to_string(cases.join(name)).unwrap();
    source.replace("include \"", &format!("include \"{}/", cases.display()))
}

/// A temporary working folder.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// Makes any folders that the name needs.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Copies a file of the project in, under a new name.
    pub fn copy(&self, project_name: &str, name: &str) -> &Self {
        self.write(name, fs::read(project_file(project_name)).unwrap())
    }

    /// Assembles `source` with pasmo, and leaves its symbols beside `name`. The extension picks the
    /// output: a `.tap` with a BASIC loader, a `.cdt` likewise, a `.bin` of raw bytes, or a `.ams`
    /// with an AMSDOS header. A loader starts the code at the label after `END`.
    #[track_caller]
    pub fn assemble(&self, name: &str, source: &str) -> &Self {
        let (stem, extension) = name.rsplit_once('.').unwrap();
        let format = match extension {
            "tap" => "--tapbas",
            "cdt" => "--cdtbas",
            "ams" => "--amsdos",
            _ => "--bin",
        };
        let (source_name, symbols) = (format!("{stem}.asm"), format!("{stem}.sym"));
        self.write(&source_name, source);
        Ran::of(self.command("pasmo").args([format, &source_name, name, &symbols]))
            .assert_status(0);
        self
    }

    /// Any program, to run in this folder with no display and outside GitHub Actions.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path());
        for variable in ["DISPLAY", "WAYLAND_DISPLAY", "GITHUB_ACTIONS", "GITHUB_WORKSPACE"] {
            command.env_remove(variable);
        }
        command
    }

    pub fn beamstep_command(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_beamstep"))
    }

    pub fn beamstep(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.beamstep_command().args(arguments))
    }

    /// `beamstep run`, with an `-e` for each line of `lines`.
    pub fn run(&self, lines: &str) -> Ran {
        Ran::of(
            self.beamstep_command().arg("run").args(lines.lines().flat_map(|line| ["-e", line])),
        )
    }
}

/// What a program did.
#[derive(Debug)]
pub struct Ran {
    /// None if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn assert_status(&self, status: i32) -> &Self {
        assert_eq!(
            self.status,
            Some(status),
            "\nstdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// Asserts that stdout or stderr has this text.
    #[track_caller]
    pub fn assert_says(&self, text: &str) -> &Self {
        let has_said = self.stdout.contains(text) || self.stderr.contains(text);
        assert!(has_said, "{text:?} is not in\nstdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// The lines on stdout, of a run that must have gone well.
    #[track_caller]
    pub fn printed(&self) -> Vec<&str> {
        self.assert_status(0).stdout.lines().collect()
    }
}
