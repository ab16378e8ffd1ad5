//! The Windows program, under Wine. `make wine` builds it and runs these one at a time, since one
//! Wine has one display.

use std::env;
use std::process::{Command, Stdio};

use walkdir::WalkDir;

use crate::common::{Folder, Ran, project_file};
use crate::desktop::{Desktop, wait_until};
use crate::on_a_desktop::{IN_PLAY, RECORDED, assert_pressed, wait_for_script};

/// By its name, xdotool would press the left one too.
const RIGHT_ALT: &str = "108";

fn program() -> String {
    env::var("BEAMSTEP_EXE").expect("`make wine` names the program")
}

/// The program's path, as `cmd` needs it.
fn windows_path() -> String {
    format!("Z:{}", program().replace('/', "\\"))
}

/// Wine, with a user who has no settings yet. It ends with the test.
struct Wine;

impl Wine {
    fn start() -> Self {
        std::fs::remove_dir_all(Self::user_folder()).ok();
        Self
    }

    fn user_folder() -> String {
        let prefix = env::var("WINEPREFIX").expect("`make wine` names Wine's folder");
        let users = std::fs::read_dir(format!("{prefix}/drive_c/users")).unwrap().flatten();
        let user = users.into_iter().find(|user| user.file_name() != "Public").unwrap();
        format!("{}/AppData/Roaming/beamstep", user.path().display())
    }

    fn command(&self, folder: &Folder) -> Command {
        let mut command = folder.command("wine");
        let roms = beamstep::setup::roms::Store::of_user().unwrap();
        command.env("BEAMSTEP_ROMS", roms.folder()).env("LC_ALL", "C.UTF-8");
        command
    }

    fn beamstep(&self, folder: &Folder, arguments: &[&str]) -> Ran {
        Ran::of(self.command(folder).arg(program()).args(arguments))
    }

    fn open(&self, desktop: &mut Desktop, arguments: &[&str]) {
        desktop.open_after(r#"exec wine "$BEAMSTEP_EXE" "$@""#, arguments);
        desktop.wait_for_title(" - beamstep");
        desktop.to_window(&["windowfocus", "--sync"]);
    }

    fn with_game(&self, mut desktop: Desktop) -> Desktop {
        desktop.folder.copy("examples/fourspriter/steady.tap", "game.tap");
        self.open(&mut desktop, &IN_PLAY);
        desktop
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        for order in ["--kill", "--wait"] {
            Command::new("wineserver").arg(order).status().ok();
        }
    }
}

/// It ends with the display.
fn in_background(desktop: &Desktop, line: &str) {
    let mut shell = desktop.folder.command("sh");
    shell.args(["-c", &format!("{line} &")]).env("DISPLAY", &desktop.display);
    shell.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
}

fn with_a_window_manager() -> Desktop {
    let desktop = Desktop::new("us");
    in_background(&desktop, "openbox");
    wait_until("Openbox", || desktop.xdotool(&["get_desktop"]).status == Some(0));
    desktop
}

#[track_caller]
fn wait_for_size(desktop: &Desktop, size: &str) {
    wait_until(size, || desktop.to_window(&["getwindowgeometry"]).contains(size));
}

#[test]
#[ignore = "needs Wine"]
fn the_examples_pass_and_end_in_linuxs_states() {
    let (wine, folder, examples) = (Wine::start(), Folder::new(), project_file("examples"));
    wine.beamstep(&folder, &["test", examples.to_str().unwrap()]).assert_status(0);
    let files =
        WalkDir::new(examples).into_iter().map(|it| it.unwrap().path().display().to_string());
    let scripts: Vec<_> = files.filter(|name| name.ends_with(".play")).collect();
    assert!(!scripts.is_empty());
    for script in &scripts {
        let arguments = ["run", script, "-e", "print state"];
        let (ours, theirs) = (folder.beamstep(&arguments), wine.beamstep(&folder, &arguments));
        assert_eq!(theirs.printed(), ours.printed(), "{script}");
    }
}

#[test]
#[ignore = "needs Wine"]
fn paths_mean_what_they_do_on_linux() {
    let (wine, folder) = (Wine::start(), Folder::new());
    folder
        .copy("examples/tiles/tiles.tap", "Games/Camión.tap")
        .write("tests/slash.play", "load ../Games/Camión.tap")
        .write("tests/backslash.play", "load ..\\Games\\Camión.tap\r\n")
        .write("tests/case.play", "load ../games/Camión.tap")
        .write("tests/false.play", "wait 1\nexpect 1 == 2");
    for filter in ["tests/slash", "tests\\backslash"] {
        wine.beamstep(&folder, &["test", "--filter", filter]).assert_says("ok. 1 passed");
    }
    wine.beamstep(&folder, &["test", "tests\\case.play"])
        .assert_status(2)
        .assert_says("the name on the disk is `Games`");
    let mut on_github = wine.command(&folder);
    on_github.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", folder.path(""));
    Ran::of(on_github.args([&program(), "test", "tests\\false.play", "--junit", "j.xml"]))
        .assert_says("::error file=tests/false.play,line=2,");
    assert!(folder.read_text("j.xml").contains(r#"file="tests/false.play""#));
}

#[test]
#[ignore = "needs Wine"]
fn a_command_that_is_printed_works_in_the_command_prompt() {
    let (wine, folder) = (Wine::start(), Folder::new());
    folder.copy("examples/fourspriter/flicker.tap", "a & b/game.tap");
    let lines = ["-e", r#"wait text "PRESS SPACE""#, "-e", "press space", "-e", r#"print "<&>""#];
    let report = wine.beamstep(&folder, &[&["flicker", r"a & b\game.tap"], &lines[..]].concat());
    let (_, command) = report.stdout.split_once(": beamstep ").unwrap();
    let (arguments, _) = command.split_once(" --debug").unwrap();
    folder.write("pasted.bat", format!("@{} run {arguments}", windows_path()));
    assert_eq!(Ran::of(wine.command(&folder).args(["cmd", "/c", "pasted.bat"])).printed(), ["<&>"]);
}

#[test]
#[ignore = "needs Wine"]
fn a_file_that_a_reader_holds_open_is_replaced() {
    const READER: &str = r#"#include <stdio.h>
        #include <stdlib.h>
        int main(int count, char **words) { return fopen("held.bin", "rb") ? system(words[1]) : 9; }"#;
    let (wine, folder) = (Wine::start(), Folder::new());
    folder
        .write("held.bin", "longer than the new one")
        .write("dump.play", "poke $9000, 7\ndump $9000, 1, held.bin")
        .write("reader.c", READER);
    Ran::of(folder.command("x86_64-w64-mingw32-gcc").arg("reader.c")).assert_status(0);
    let line = windows_path() + " run dump.play";
    Ran::of(wine.command(&folder).args(["a.exe", &line])).assert_status(0);
    assert_eq!(folder.read("held.bin"), [7]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 4, "a draft is left");
}

#[test]
#[ignore = "needs Wine"]
fn roms_fetch_gets_past_a_python_that_fails_to_one_that_is_a_batch_file() {
    let (wine, folder) = (Wine::start(), Folder::new());
    folder.write("store/python.bat", "@exit /b 1").write(
        "pyenv/python.bat",
        "@if %3 == --version exit /b 0\r\n@echo found 1>&2\r\n@exit /b 1",
    );
    let path = ["store", "pyenv"].map(|name| format!("Z:{}", folder.path(name).display()));
    let mut fetch = wine.command(&folder);
    fetch.env("WINEPATH", path.join(";")).env("BEAMSTEP_ROMS", "roms");
    Ran::of(fetch.args([&program(), "roms", "fetch"])).assert_says("amle-py==1.1.5:\nfound");
}

#[test]
#[ignore = "needs Wine"]
fn characters_are_typed_with_altgr_and_pasted() {
    let wine = Wine::start();
    let mut desktop = Desktop::new("es");
    wine.open(&mut desktop, &RECORDED);
    desktop.xdotool(&["type", "p\"qZ"]);
    // Wine looks at AltGr when it reads the key, not when that was pressed. These are key codes.
    desktop.xdotool(&["keydown", "ISO_Level3_Shift", "key", "11", "12", "17"]);
    desktop.wait_for(&["expect text \"qZ@#[\""]);
    desktop.xdotool(&["keyup", "ISO_Level3_Shift", "type", "\";6*7"]);
    desktop.keys("Return");
    desktop.wait_for(&["expect text \"qZ@#[42\""]);
    desktop.folder.write("clip", "PRINT 111*9\n");
    in_background(&desktop, "xclip -selection clipboard clip");
    wait_until("the paste", || {
        desktop.keys("shift+Insert");
        let check = ["run", "played.play", "-e", "expect text \"999\""];
        desktop.folder.beamstep(&check).status == Some(0)
    });
}

#[test]
#[ignore = "needs Wine"]
fn a_game_gets_keys_by_place_on_a_french_keyboard() {
    let wine = Wine::start();
    let desktop = wine.with_game(Desktop::new("fr"));
    assert_pressed(&desktop, &[("a", "q"), ("ampersand", "1"), ("Left", "joy.left")]);
}

#[test]
#[ignore = "needs Wine"]
fn both_alts_fire_and_alt_f4_closes_the_window() {
    let wine = Wine::start();
    let mut desktop = wine.with_game(Desktop::new("us"));
    assert_pressed(&desktop, &[("Alt_L", "joy.fire"), (RIGHT_ALT, "joy.fire2")]);
    desktop.keys("alt+F4");
    assert_eq!(desktop.exit_status(), Some(0));
}

#[test]
#[ignore = "needs Wine"]
fn a_recording_has_a_path_that_linux_can_follow() {
    let wine = Wine::start();
    let mut desktop = Desktop::new("us");
    desktop.folder.copy("examples/tiles/tiles.tap", "games/new/tiles.tap");
    let game = format!(r"\\?\Z:{}", desktop.folder.path("games/new/tiles.tap").display());
    wine.open(&mut desktop, &[&game.replace('/', "\\"), "--record", "tests\\a.play"]);
    let script = desktop.folder.read_text("tests/a.play");
    assert!(script.contains("\nload ../games/new/tiles.tap\n"), "{script}");
}

#[test]
#[ignore = "needs Wine"]
fn minimising_lets_go_of_keys_and_the_game_goes_on() {
    let wine = Wine::start();
    let desktop = wine.with_game(with_a_window_manager());
    desktop.xdotool(&["keydown", "p"]);
    wait_for_script(&desktop, "hold p\n");
    desktop.to_window(&["windowminimize", "--sync"]);
    wait_for_script(&desktop, "release p\n");
    desktop.xdotool(&["keyup", "p"]);
    desktop.to_window(&["windowactivate", "--sync"]);
    wait_until("a key arrive", || {
        desktop.keys("o");
        desktop.folder.read_text("played.play").contains("hold o\n")
    });
}

#[test]
#[ignore = "needs Wine"]
fn one_window_changes_size_and_keeps_its_keys() {
    let wine = Wine::start();
    let desktop = wine.with_game(with_a_window_manager());
    let window = desktop.to_window(&[]);
    desktop.xdotool(&["keydown", "p"]);
    wait_for_script(&desktop, "hold p\n");
    for size in ["1366x768", "704x616"] {
        desktop.keys("F11");
        wait_for_size(&desktop, size);
    }
    assert!(!desktop.folder.read_text("played.play").contains("release p\n"));
    desktop.xdotool(&["keyup", "p", "keydown", "F12"]);
    wait_until("the debugger", || !desktop.to_window(&["getwindowgeometry"]).contains("704x616"));
    desktop.xdotool(&["sleep", "1", "keyup", "F12", "key", "F12"]);
    wait_for_size(&desktop, "704x616");
    assert_eq!(desktop.to_window(&[]), window);
}

#[test]
#[ignore = "needs Wine"]
fn a_window_that_starts_on_the_whole_screen_takes_a_short_click_there() {
    let wine = Wine::start();
    let mut desktop = Desktop::new("us");
    std::fs::create_dir_all(Wine::user_folder()).unwrap();
    std::fs::write(Wine::user_folder() + "/settings.toml", "full_screen = true").unwrap();
    wine.open(&mut desktop, &RECORDED);
    wait_for_size(&desktop, "1366x768");
    desktop.keys("F1");
    desktop.xdotool(&["mousemove", "1038", "565", "sleep", "1", "click", "1"]);
    wait_for_script(&desktop, "hold p\n");
}

#[test]
#[ignore = "needs Wine"]
fn a_dropped_file_opens() -> anyhow::Result<()> {
    let wine = Wine::start();
    let mut desktop = Desktop::new("us");
    wine.open(&mut desktop, &[]);
    crate::dropping::drop_a_game_on(&desktop)
}
