//! Ctrl-C, SIGTERM, a run that is killed, and links where output goes.

#![cfg(unix)]

use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use crate::common::{Folder, Ran};

const FOR_EVER: &str = "wait 10000000";

fn hidden_files(folder: &Folder) -> Vec<u64> {
    let entries = std::fs::read_dir(folder.path("")).unwrap().flatten();
    let hidden = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
    hidden.filter_map(|entry| Some(entry.metadata().ok()?.len())).collect()
}

fn wait_until(is_so: impl Fn() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "nothing was recorded");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Starts a command that records `a.wav` in the folder, and waits until it has written some.
fn recording(folder: &Folder, arguments: &[&str]) -> Child {
    let mut command = folder.beamstep_command();
    let child = command.args(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    wait_until(|| hidden_files(folder).iter().any(|&length| length > 0));
    child.unwrap()
}

/// Sends a signal this many times, and gives the one of which the process died.
fn end(folder: &Folder, mut child: Child, signal: &str, times: usize) -> Option<i32> {
    let kill = format!("kill -{signal}{}", format!(" {}", child.id()).repeat(times));
    Ran::of(folder.command("sh").args(["-c", &kill])).assert_status(0);
    child.wait().unwrap().signal()
}

#[test]
fn a_signal_finishes_the_recordings_and_leaves_no_hidden_file() {
    // `timeout` sends its signal twice.
    for (signal, number, times) in [("INT", 2, 1), ("TERM", 15, 2)] {
        let folder = Folder::new();
        let lines = ["run", "-e", "record a.wav", "-e", "record a.gif", "-e", FOR_EVER];
        assert_eq!(end(&folder, recording(&folder, &lines), signal, times), Some(number));
        let sound = hound::WavReader::open(folder.path("a.wav")).unwrap();
        assert_eq!(u64::from(sound.len()) * 2 + 44, folder.read("a.wav").len() as u64);
        assert_eq!(folder.read("a.gif").last(), Some(&b';'), "a GIF ends with its trailer");
        assert!(hidden_files(&folder).is_empty());
    }
}

#[test]
fn an_interrupted_test_run_writes_its_results_and_they_are_not_green() {
    let folder = Folder::new();
    folder
        .write("a.play", "wait 1")
        .write("b.play", "record a.wav\nexpect no flicker for 10000000");
    let child = recording(&folder, &["test", "--jobs", "1", "--junit", "junit.xml"]);
    assert_eq!(end(&folder, child, "TERM", 1), Some(15));
    let results = folder.read_text("junit.xml");
    assert!(results.contains(r#"tests="2""#) && results.contains(r#"errors="1""#), "{results}");
    assert!(results.contains("interrupted") && folder.has("a.wav"));
}

#[test]
fn an_interrupted_analysis_reports_on_the_frames_that_it_has_seen() {
    for command in ["flicker", "profile"] {
        let folder = Folder::new();
        folder.copy("examples/fourspriter/steady.tap", "game.tap");
        let lines = ["game.tap", "-e", "wait 50", "-e", "press space", "-e", "record a.wav"];
        let arguments = [&[command, "--frames", "10000000", "--report", "a.html"], &lines[..]];
        assert_eq!(end(&folder, recording(&folder, &arguments.concat()), "INT", 1), Some(2));
        assert!(folder.read_text("a.html").contains("</html>") && folder.has("a.wav"));
    }
}

#[test]
fn an_interrupted_exploration_keeps_what_it_has_found() {
    let folder = Folder::new();
    folder.copy("examples/fourspriter/steady.tap", "game.tap");
    // The recording takes its name when the opening lines are over, just before the search.
    let arguments =
        ["game.tap", "-e", "record a.wav", "--frames", "999999999", "--report", "a.html"];
    let mut command = folder.beamstep_command();
    let child = command.arg("explore").args(arguments).stdout(Stdio::null()).stderr(Stdio::null());
    let child = child.spawn().unwrap();
    wait_until(|| folder.has("a.wav"));
    assert_eq!(end(&folder, child, "INT", 1), Some(2));
    assert!(folder.read_text("a.html").contains("Places reached"));
}

#[test]
fn what_a_killed_run_left_is_cleared_but_not_what_a_live_one_is_writing() {
    let folder = Folder::new();
    let child = recording(&folder, &["run", "-e", "record a.wav", "-e", FOR_EVER]);
    folder.run("wait 1\nscreenshot a.png").assert_status(0);
    let while_it_lived = hidden_files(&folder).len();
    assert_eq!(end(&folder, child, "KILL", 1), Some(9));
    assert_eq!((while_it_lived, hidden_files(&folder).len()), (1, 1));
    folder.write(".beamstep-config", "mine").run("wait 1\nscreenshot a.png").assert_status(0);
    assert_eq!(hidden_files(&folder), [4]);
}

#[test]
fn the_default_output_folder_is_not_reached_through_a_link() {
    let folder = Folder::new();
    folder.write("tests/a.play", "expect 0").write("elsewhere/report.html", "mine");
    folder.write("tests/b.play", "wait 1\nscreenshot ../beamstep-out/b.png");
    symlink("elsewhere", folder.path("beamstep-out")).unwrap();
    folder.beamstep(&["test", "tests"]).assert_says("beamstep-out-2/report.html");
    assert_eq!(std::fs::read_dir(folder.path("elsewhere")).unwrap().count(), 1);
    folder.beamstep(&["test", "tests", "--out", "beamstep-out"]).assert_status(1);
    assert!(folder.has("elsewhere/b.png"), "a link that the user names is followed");
}

#[test]
fn files_in_the_output_folder_are_not_written_through_links() {
    let folder = Folder::new();
    folder.write("a.play", "expect 0").write("precious", "mine");
    folder.beamstep(&["test"]).assert_status(1);
    let out = folder.path("beamstep-out");
    let files = std::fs::read_dir(&out).unwrap().map(|entry| entry.unwrap().path());
    for file in Vec::from_iter(files.chain([out.join("beamstep-report.html")])) {
        std::fs::remove_file(&file).ok();
        symlink("../precious", file).unwrap();
    }
    folder.beamstep(&["test"]).assert_status(1).assert_says("shows the failures");
    assert_eq!(folder.read_text("precious"), "mine");
}
