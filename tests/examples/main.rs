//! The example games: their tapes, their scripts, and what the tools say about them.

mod advice;
mod analysis;
mod building;
#[path = "../common/mod.rs"]
mod common;
mod guards;
mod playing;

use std::fs;

use common::{Folder, Ran};
use walkdir::WalkDir;

/// Script lines that take any of the games from its title into play.
const START: &str = "wait text \"PRESS SPACE\"\npress space\nwait pc main_loop";

fn example(name: &str) -> String {
    common::project_file("examples").join(name).to_str().unwrap().to_owned()
}

/// A folder with `fourspriter/steady.tap`, built with some text replaced in one of its files.
fn edited(file: &str, edits: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for entry in WalkDir::new(example("")).into_iter().map(Result::unwrap) {
        let name = entry.path().strip_prefix(example("")).unwrap().to_str().unwrap();
        if name == "Makefile" || name.ends_with(".asm") {
            let mut source = fs::read_to_string(entry.path()).unwrap();
            for (old, new) in edits.iter().filter(|_| name == file) {
                assert!(source.contains(old), "{file} has no {old:?}");
                source = source.replacen(old, new, 1);
            }
            folder.write(name, source);
        }
    }
    Ran::of(folder.command("make").arg("fourspriter/steady.tap")).assert_status(0);
    folder
}
