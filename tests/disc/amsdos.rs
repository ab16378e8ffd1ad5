//! Discs as AMSDOS reads and writes them.

use crate::common::Folder;
use crate::formatted;

/// A folder whose `a.dsk` has a BASIC program under each of these names, which says that name.
fn disc_of(names: &[&str]) -> Folder {
    let (folder, blank) = (Folder::new(), formatted(0xC0).to_bytes().unwrap());
    let save =
        |name| format!("type \"1 ?\\\"ran \\\";\\\"{name}\\\"\\nsave\\\"{name}\\n\"\nwait 200\n");
    let saves: String = names.iter().map(save).collect();
    let lines = format!("machine cpc6128\ninsert blank.dsk\n{saves}save disc a.dsk");
    folder.write("blank.dsk", &blank).run(&lines).assert_status(0);
    assert!(folder.read("blank.dsk") == blank, "the user's image has changed");
    folder
}

#[test]
fn a_saved_program_runs_from_the_disc_on_either_model() {
    let folder = disc_of(&["game"]);
    for machine in ["", "machine cpc464\n"] {
        folder.run(&format!("{machine}load a.dsk\nexpect text \"ran game\"")).assert_status(0);
    }
}

#[test]
fn the_obvious_file_is_run() {
    for (names, obvious) in [
        (["a", "disc", "menu"], "disc"),
        (["a", "menu", "z"], "menu"),
        (["a.1", "b", "c.2"], "b"),
        (["a", "game", "game2"], "game"),
    ] {
        disc_of(&names).run(&format!("load a.dsk\nexpect text \"ran {obvious}\"")).assert_status(0);
    }
}

#[test]
fn the_catalogue_is_shown_when_no_file_is_obvious() {
    let ran = disc_of(&["one", "two"]).run("load a.dsk\nexpect text \"176K free\"");
    ran.assert_status(0).assert_says("no obvious program");
}
