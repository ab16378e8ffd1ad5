//! Runs the manual's commands and scripts, so that they stay true.
//!
//! Each page runs from top to bottom in a folder of its own, which holds `examples/`, and
//! `game.tap` with `game.sym`.
//!
//! - In a `sh` block, each line that starts with `beamstep` or `pasmo` must exit with status 0, or with N if
//!   it ends with `# status N`.
//! - A `play` block must pass as a test. A first line such as `# tests/walk.play` names its file.
//!   One marked `play fails` is only written there, for a command to run.
//! - A `text printed` block has lines that the last command printed. `...` stands for others.
//! - An `asm` block whose first line is such as `; game.asm` is written there, and a `diff` block
//!   whose first line is such as `+++ game.asm` changes that file.
//! - A block marked `sh no_run` or `play no_run` is only parsed.

mod circles;
#[path = "../common/mod.rs"]
mod common;
mod layers;

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use beamstep::script::{Origin, Script};
use common::{Folder, Ran, project_file};
use libtest_mimic::{Arguments, Trial};
use walkdir::WalkDir;

fn main() {
    let docs = fs::read_dir(project_file("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let trial = |page: PathBuf| {
        let name = page.strip_prefix(project_file("")).unwrap().display().to_string();
        Trial::test(name, move || {
            follow(&page);
            Ok(())
        })
    };
    let mut trials: Vec<_> = pages.chain([project_file("README.md")]).map(trial).collect();
    trials.push(Trial::test("imports_point_down", || {
        layers::assert_imports_point_down();
        Ok(())
    }));
    trials.push(Trial::test("imports_go_round_no_circle", || {
        circles::assert_no_import_circles();
        Ok(())
    }));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn follow(page: &Path) {
    let folder = Folder::new();
    for entry in WalkDir::new(project_file("examples")).into_iter().map(Result::unwrap) {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(project_file("")).unwrap().to_str().unwrap();
            folder.copy(name, name);
        }
    }
    folder.copy("examples/fourspriter/steady.tap", "game.tap");
    folder.copy("examples/fourspriter/steady.sym", "game.sym");

    let (text, mut printed) = (fs::read_to_string(page).unwrap(), String::new());
    for (prose, block) in
        text.split("```").step_by(2).zip(text.split("```").skip(1).step_by(2).chain([""]))
    {
        assert_links_lead_somewhere(page, prose);
        let (kind, body) = block.split_once('\n').unwrap_or_default();
        match kind.trim() {
            "sh" => printed = commands(body).iter().map(|it| run_command(&folder, it)).collect(),
            "text printed" => assert_printed(body, &printed),
            "asm" => _ = heading(body, "; ").map(|name| folder.write(name, body)),
            "diff" => apply(&folder, body),
            "sh no_run" => commands(body).iter().for_each(|command| parse_command(command)),
            "play" => run_script(&folder, body),
            "play fails" => _ = folder.write(heading(body, "# ").unwrap(), body),
            "play no_run" => drop(Script::parse(body, Origin::default()).unwrap()),
            other => assert!(
                commands(body).is_empty() || !other.is_empty(),
                "an unmarked block:\n{body}"
            ),
        }
    }
}

fn assert_links_lead_somewhere(page: &Path, prose: &str) {
    for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        assert!(
            link.contains("://") || page.with_file_name(link).exists(),
            "a link to nothing: {link}"
        );
    }
}

fn commands(block: &str) -> Vec<String> {
    let joined = block.replace("\\\n", "");
    joined
        .lines()
        .map(str::trim)
        .filter(|line| line.starts_with("beamstep ") || line.starts_with("pasmo "))
        .map(String::from)
        .collect()
}

/// Gives all that it printed.
fn run_command(folder: &Folder, command: &str) -> String {
    let status =
        command.rsplit_once("# status ").map_or(0, |(_, status)| status[..1].parse().unwrap());
    let binaries = Path::new(env!("CARGO_BIN_EXE_beamstep")).with_file_name("");
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([binaries].into_iter().chain(env::split_paths(&path))).unwrap();
    let ran = Ran::of(folder.command("sh").args(["-c", command]).env("PATH", path));
    assert_eq!(ran.status, Some(status), "{command}\n{}{}", ran.stdout, ran.stderr);
    ran.stdout + &ran.stderr
}

fn assert_printed(block: &str, printed: &str) {
    let mut rest = printed;
    for part in block.lines().flat_map(|line| line.split("...")).map(str::trim) {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not in\n{printed}")).1;
    }
}

/// The file that a block's first line names, after `mark`.
fn heading<'a>(block: &'a str, mark: &str) -> Option<&'a str> {
    block
        .lines()
        .next()?
        .strip_prefix(mark)
        .filter(|name| name.contains('.') && !name.contains(' '))
}

fn apply(folder: &Folder, diff: &str) {
    let name = heading(diff, "+++ ").unwrap();
    let [old, new]: [String; 2] = ['+', '-'].map(|left_out| {
        let lines = diff.split_inclusive('\n').skip(1).filter(|line| !line.starts_with(left_out));
        lines.map(|line| &line[1..]).collect()
    });
    let text = folder.read_text(name);
    assert_eq!(text.matches(&old).count(), 1, "{name} must have this once:\n{old}");
    folder.write(name, text.replace(&old, &new));
}

fn parse_command(command: &str) {
    let words = shlex::split(command).unwrap();
    if words[0] != "beamstep" {
        return;
    }
    let arguments = words.iter().take_while(|word| !["|", ">", "&&"].contains(&word.as_str()));
    if let Err(error) = beamstep::cli::command().try_get_matches_from(arguments) {
        assert!(!error.use_stderr(), "{command}\n{error}");
    }
}

fn run_script(folder: &Folder, script: &str) {
    let name = heading(script, "# ").unwrap_or("block.play");
    folder.write(name, script);
    if name.ends_with(".play") {
        folder.beamstep(&["test", name, "--update"]).assert_status(0);
    }
}
