//! Fetching, from a stand-in for pip.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{CPC_IMAGES, image, lacking, scratch, zip};

/// Makes a `python3` in `folder` that logs its arguments, and then runs `body`.
pub fn mock_python(folder: &Path, body: &str) -> PathBuf {
    let (text, program) = (folder.join("text"), folder.join("python3"));
    fs::write(&text, format!("#!/bin/sh\necho \"$@\" >>\"${{0%/*}}/log\"\n{body}\n")).unwrap();
    // Another process makes the program: one that a thread here held open could not be run.
    assert!(Command::new("install").args([&text, &program]).status().unwrap().success());
    program
}

/// Makes a `python3` in `folder` that downloads a wheel with these members.
pub fn mock_pip(folder: &Path, members: &[(&str, Vec<u8>)]) -> PathBuf {
    fs::write(folder.join("wheel"), zip(members)).unwrap();
    mock_python(folder, "/bin/cp \"${0%/*}/wheel\" package.whl")
}

#[test]
fn one_wheel_is_downloaded_once() {
    let (folder, store) = scratch();
    let python = mock_pip(folder.path(), &CPC_IMAGES.map(|name| (name, image(name))));
    assert_eq!(store.fetch_with(python.as_os_str()).unwrap().len(), 3);
    assert!(lacking(&store).is_empty());
    assert!(store.fetch_with(python.as_os_str()).unwrap().is_empty());

    let log = fs::read_to_string(folder.path().join("log")).unwrap();
    assert_eq!(log.lines().count(), 1);
    assert!(log.starts_with("-m pip download --no-deps --only-binary=:all: "), "{log}");
}

#[test]
fn an_image_with_another_hash_is_not_stored() {
    let (folder, store) = scratch();
    let mut members = CPC_IMAGES.map(|name| (name, image(name)));
    members[0].1[100] ^= 1;
    let error = store.fetch_with(mock_pip(folder.path(), &members).as_os_str()).unwrap_err();
    assert!(error.to_string().contains("SHA-256 of the Amstrad CPC 464"));
    assert!(!store.folder().join("cpc464.rom").exists());
}

#[test]
fn a_failure_gives_pips_words_and_another_way() {
    let (folder, store) = scratch();
    let absent =
        store.fetch_with(folder.path().join("python3").as_os_str()).unwrap_err().to_string();
    assert!(absent.contains("\nhelp: install Python 3 and pip"), "{absent}");
    let python = mock_python(folder.path(), "echo No module named pip >&2; exit 1");
    let failed = store.fetch_with(python.as_os_str()).unwrap_err().to_string();
    assert!(failed.contains("No module named pip\nhelp: `beamstep roms add PATH`"), "{failed}");
}

#[test]
fn an_environment_without_pip_leads_to_the_python_that_it_was_made_from() {
    let ((base, store), (environment, _)) = (scratch(), scratch());
    let python = mock_pip(base.path(), &CPC_IMAGES.map(|name| (name, image(name))));
    mock_python(environment.path(), &format!("[ $1 = -I ] && printf %s '{}'", python.display()));
    let mut fetch = Command::new(env!("CARGO_BIN_EXE_beamstep"));
    fetch.args(["roms", "fetch"]).env("PATH", environment.path());
    let output = fetch.env("BEAMSTEP_ROMS", store.folder()).output().unwrap();
    assert!(lacking(&store).is_empty(), "{output:?}");
}
