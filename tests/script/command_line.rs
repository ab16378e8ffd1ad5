use crate::assert_has;
use crate::common::Folder;

#[test]
fn the_file_comes_first_then_the_lines_then_the_frames_and_the_screenshot() {
    let folder = Folder::new();
    folder.write("a.play", "wait 60\nprint beam.frame");
    let ran = folder.beamstep(&[
        "run",
        "--screenshot",
        "a.png",
        "--frames",
        "30",
        "-e",
        "wait 10",
        "-e",
        "print beam.frame",
        "a.play",
    ]);
    assert_eq!(ran.printed(), ["60", "70"]);
    folder.run("wait 100\nexpect screen a.png").assert_status(0);
}

#[test]
fn messages_go_to_stderr_and_the_status_says_who_is_to_blame() {
    let folder = Folder::new();
    for (arguments, status) in [
        (&["run", "-e", "expect 0"][..], 1),
        (&["run", "-e", "wait until 0 within 1"], 1),
        (&["run", "gone.tap"], 2),
        (&["run", "--frames", "many"], 2),
        (&["run", "--screenshot", "game.tap"], 2),
        (&["bench"], 2),
    ] {
        let ran = folder.beamstep(arguments);
        assert!(
            ran.assert_status(status).stdout.is_empty() && ran.stderr.starts_with("error: "),
            "{ran:?}"
        );
    }
}

#[test]
fn only_a_file_named_play_is_a_script() {
    let folder = Folder::new();
    folder.write("a.txt", "print 1").write("b.play", "print 1");
    assert_eq!(folder.beamstep(&["run", "a.txt"]).assert_status(2).stdout, "");
    assert_eq!(folder.run("load b.play").assert_status(2).stdout, "");
}

#[test]
fn bench_gives_its_figures_as_json() {
    let ran = Folder::new().beamstep(&["bench", "-e", "wait 5", "--frames", "20", "--json"]);
    let figures: serde_json::Value = serde_json::from_str(&ran.assert_status(0).stdout).unwrap();
    let [frames, seconds, rate] =
        ["frames", "seconds", "frames_per_second"].map(|name| figures[name].as_f64().unwrap());
    assert_eq!(frames, 20.0);
    assert!((rate * seconds - frames).abs() < 1e-6);
}

#[test]
fn help_completions_and_man_pages_cover_the_commands() {
    beamstep::cli::command().debug_assert();
    let folder = Folder::new();
    folder.beamstep(&["--help"]).assert_status(0).assert_says("Examples:");
    folder.beamstep(&["run", "--help"]).assert_status(0).assert_says("wait text \"S\" [within N]");
    for shell in ["bash", "zsh", "fish"] {
        folder.beamstep(&["completions", shell]).assert_status(0).assert_says("junit");
    }
    folder.beamstep(&["man"]).assert_status(0).assert_says(".TH beamstep 1");
    folder.beamstep(&["man", "pages"]).assert_status(0);
    assert_has(&folder.read_text("pages/beamstep-test.1"), "shard");
}

#[test]
fn the_reference_names_every_script_command() {
    let reference = include_str!("../../docs/scripts.md");
    beamstep::script::command_names().for_each(|name| assert_has(reference, &format!("`{name}")));
}
