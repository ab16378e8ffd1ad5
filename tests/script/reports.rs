use std::fs;

use crate::assert_has;
use crate::common::{Folder, Ran};
use crate::pictures::{CHANGE, STILL, decode};

fn out_files(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("out")).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| format!("out/{}", entry.unwrap().file_name().display())).collect();
    names.sort();
    names
}

#[test]
fn a_failure_shows_its_line_values_frame_and_text_and_how_to_get_there() {
    let folder = Folder::new();
    folder.write("my tests/a.play", "wait 100\n\nexpect byte(0) == 12\nwait 50");
    let ran = folder.beamstep(&["test", "--timing", "late"]);
    ran.assert_status(1);
    for part in [
        "my tests/a.play:3:",
        "byte(0) = 243",
        "right: 12",
        "at frame 100",
        "1982 Sinclair Research",
    ] {
        ran.assert_says(part);
    }
    let command =
        ran.stdout.lines().find_map(|line| line.trim().strip_prefix("beamstep ")).unwrap();
    let words = shlex::split(command).unwrap();
    assert_eq!(words, ["my tests/a.play", "--debug", "--to-line", "3", "--timing", "late"]);
    let headless = folder.beamstep(&["run", &words[0], "--to-line", "3", "-e", "print beam.frame"]);
    assert_eq!(headless.printed(), ["100"]);
}

#[test]
fn a_different_picture_leaves_three_pictures_and_a_page_until_it_passes() {
    let folder = Folder::new();
    folder.run(&format!("{STILL}screenshot a.png")).assert_status(0);
    folder.write("t.play", format!("{STILL}{CHANGE}expect screen a.png"));
    folder.beamstep(&["test", "--out", "out"]).assert_status(1);
    let [page, actual, difference, expected] = &out_files(&folder)[..] else {
        panic!("{:?}", out_files(&folder))
    };
    assert_eq!(folder.read(expected), folder.read("a.png"));
    assert_ne!(decode(&folder.read(actual)), decode(&folder.read(expected)));
    assert_eq!(
        decode(&folder.read(difference)).2.iter().filter(|[red, green, _]| red != green).count(),
        64
    );
    assert_eq!(folder.read_text(page).matches("<img").count(), 3);

    folder
        .write("out/mine.txt", "")
        .beamstep(&["test", "--out", "out", "--update"])
        .assert_status(0);
    assert_eq!(out_files(&folder), ["out/mine.txt"]);
}

#[test]
fn junit_has_a_case_for_each_script() {
    let folder = Folder::new();
    folder.write("a.play", "print 42").write("b.play", "expect 0").write("c.play", "wiat");
    folder.beamstep(&["test", "--junit", "reports/junit.xml"]).assert_status(2);
    let xml = folder.read_text("reports/junit.xml");
    assert_eq!(
        ["<testcase ", "<failure ", "<error "].map(|tag| xml.matches(tag).count()),
        [3, 1, 1]
    );
    assert_has(&xml, "b.play:1:");
    assert_has(&xml, "<system-out>42");
}

#[test]
fn a_breach_in_a_test_gives_one_command_and_that_names_the_test() {
    let folder = Folder::new();
    let ran = folder.write("t.play", "never 0x38\nwait 200").beamstep(&["test"]);
    ran.assert_status(1).assert_says("beamstep t.play --debug --to-line 2 --at ");
    assert_eq!(ran.stdout.matches("--debug").count(), 1, "{ran:?}");
}

#[test]
fn an_earlier_green_junit_file_does_not_outlive_an_error() {
    let folder = Folder::new();
    folder.write("a.play", "wait 1");
    let slips =
        ["--filter b", "gone", "--on zx81", "--rom gone.rom", "--shard 5/4", "--jobs", "--updtae"];
    for slip in slips.map(|slip| Vec::from_iter(slip.split(' '))) {
        folder.beamstep(&["test", "--junit", "j.xml"]).assert_status(0);
        folder.beamstep(&[&["test", "--junit", "j.xml"], &slip[..]].concat()).assert_status(2);
        assert_has(&folder.read_text("j.xml"), "<error ");
    }
    folder.beamstep(&["test", "--updtae", "--junit=j.xml"]).assert_status(2);
    assert_has(&folder.read_text("j.xml"), "unexpected argument");
    folder
        .write("notes", "mine")
        .beamstep(&["test", "--updtae", "--junit", "notes"])
        .assert_status(2);
    assert_eq!(folder.read_text("notes"), "mine");
}

#[test]
fn junit_holds_only_characters_that_xml_allows() {
    let folder = Folder::new();
    folder.write("\u{FFFF}.play", "wait 1\nprint \"\u{FFFF}\x01\"\nexpect text \"\u{FFFE}\"");
    folder.beamstep(&["test", "--junit", "j.xml"]).assert_status(1);
    assert!(!folder.read_text("j.xml").contains(['\u{FFFE}', '\u{FFFF}', '\x01']));
}

#[test]
fn with_json_what_a_script_prints_goes_to_stderr() {
    let folder = Folder::new();
    folder.copy("examples/fourspriter/steady.tap", "game.tap");
    for command in ["bench", "flicker", "profile"] {
        let lines = ["-e", "wait 50", "-e", "press space", "-e", "print \"hello\""];
        let ran = folder
            .beamstep(&[&[command, "game.tap", "--json", "--frames", "50"], &lines[..]].concat());
        assert!(serde_json::from_str::<serde_json::Value>(&ran.stdout).is_ok(), "{ran:?}");
        assert_has(&ran.stderr, "hello");
    }
}

#[test]
fn under_github_actions_the_line_is_annotated() {
    let folder = Folder::new();
    folder.write("game/a,b.play", "wait 1\nexpect 7 % 7");
    let mut command = folder.beamstep_command();
    command
        .arg("test")
        .current_dir(folder.path("game"))
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", folder.path(""));
    let ran = Ran::of(&mut command);
    let annotations: Vec<_> = ran.stdout.lines().filter(|line| line.starts_with("::")).collect();
    assert_eq!(annotations.len(), 1);
    assert_has(annotations[0], "::error file=game/a%2Cb.play,line=2,");
    assert_has(annotations[0], "`7 %25 7` does not hold%0A");
    assert!(!folder.beamstep(&["test"]).stdout.contains("::error"));
}

#[cfg(unix)]
#[test]
fn text_from_files_stays_text() {
    let folder = Folder::new();
    folder.write("::warning::<b>&\x1b[2J\n.play", "expect text \"<script>]]>\x1b[31m\"");
    let ran = Ran::of(
        folder
            .beamstep_command()
            .args(["test", "--junit", "j.xml", "--out", "out"])
            .env("GITHUB_ACTIONS", "true"),
    );
    ran.assert_status(1);
    assert!(ran.stdout.lines().all(|line| !line.trim_start().starts_with("::warning")));
    for markup in [folder.read_text("j.xml"), folder.read_text("out/report.html")] {
        assert_has(&markup, "&lt;script&gt;");
        assert!(!markup.contains("<script") && !markup.contains("<b>") && !markup.contains('\x1b'));
    }
    assert!(!ran.stdout.contains('\x1b') && !ran.stderr.contains('\x1b'));
}
