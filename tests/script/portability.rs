//! A script means the same on every system.

use crate::common::Folder;

#[test]
fn either_slash_parts_a_path_quoted_or_not() {
    let folder = Folder::new();
    folder.write("my data/new.bin", [7]).write("data/new.bin", [7]);
    for path in [r"..\data\new.bin", r#""..\my data\new.bin""#, r#""..\\my data/new.bin""#] {
        let script =
            format!("load {path} at 0x8000\nexpect byte(0x8000) == 7\ndump 0, 1, out\\a.bin");
        folder.write("tests/a.play", script).beamstep(&["test"]).assert_status(0);
        assert!(folder.has("tests/out/a.bin"));
    }
}

#[test]
fn a_backslash_leads_no_script_out_of_its_folder() {
    let folder = Folder::new();
    folder.write("tests/a.play", r"dump 0, 1, ..\a.bin").beamstep(&["test"]).assert_says("outside");
}

#[test]
fn a_filter_takes_either_slash_and_a_tests_name_has_the_same_on_every_system() {
    let folder = Folder::new();
    folder.write("tests/walk/a.play", "wait 1").write("tests/b.play", "wait 1");
    for filter in ["walk/a", r"walk\a"] {
        let listed = folder.beamstep(&["test", "--list", "--filter", filter]);
        assert_eq!(listed.printed(), ["tests/walk/a.play"]);
    }
}

#[test]
fn a_path_in_the_wrong_letter_case_is_a_mistake_on_every_system() {
    let folder = Folder::new();
    folder.write("data/code.bin", [7]);
    for path in ["Data/code.bin", "data/CODE.BIN"] {
        folder.write("a.play", format!("load {path} at 0x8000\nwait 1"));
        folder.beamstep(&["test"]).assert_status(2);
    }
}

#[test]
fn the_examples_in_the_help_are_quoted_for_the_command_prompt_on_windows() {
    assert_eq!(
        beamstep::script::shell::examples_for_cmd(
            "run -e 'wait text \"GO\"' \\\n  -e 'print a < 3'"
        ),
        "run -e \"wait text \"\"GO\"\"\" ^\n  -e \"print a < 3\""
    );
}
