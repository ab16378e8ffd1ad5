//! The real window, with real key and mouse events.

use crate::common::Folder;
use crate::desktop::{Desktop, wait_until};

pub const RECORDED: [&str; 2] = ["--record", "played.play"];
pub const IN_PLAY: [&str; 9] = [
    "game.tap",
    "--record",
    "played.play",
    "-e",
    "wait text \"PRESS SPACE\"",
    "-e",
    "press space",
    "-e",
    "wait 20",
];

fn with_game(layout: &str) -> Desktop {
    let mut desktop = Desktop::new(layout);
    desktop.folder.copy("examples/fourspriter/steady.tap", "game.tap");
    desktop.open(&IN_PLAY);
    desktop
}

#[track_caller]
pub fn wait_for_script(desktop: &Desktop, text: &str) {
    wait_until(text, || desktop.folder.read_text("played.play").contains(text));
}

/// Each of the host's keys, with what the guest must get.
#[track_caller]
pub fn assert_pressed(desktop: &Desktop, keys: &[(&str, &str)]) {
    for (key, guests) in keys {
        desktop.keys(key);
        wait_for_script(desktop, &format!("release {guests}\n"));
    }
}

#[test]
fn with_no_display_the_error_names_the_commands_that_need_none() {
    Folder::new()
        .beamstep(&[])
        .assert_status(2)
        .assert_says("no display")
        .assert_says("beamstep run");
}

#[test]
fn characters_are_typed_on_every_layout() {
    for layout in ["us", "gb", "es", "fr", "de"] {
        let mut desktop = Desktop::new(layout);
        desktop.open(&RECORDED);
        desktop.xdotool(&["type", "p\"qZy,1#?\";6*7\n"]);
        desktop.wait_for(&["expect text \"qZy,1#?42\""]);
    }
}

#[test]
fn a_game_gets_keys_by_place_on_a_french_keyboard() {
    assert_pressed(&with_game("fr"), &[("a", "q"), ("ampersand", "1"), ("Left", "joy.left")]);
}

#[test]
fn a_key_comes_up_when_another_window_takes_the_keyboard() {
    let desktop = with_game("us");
    desktop.xdotool(&["keydown", "p"]);
    wait_for_script(&desktop, "hold p\n");
    desktop.to_window(&["windowunmap"]);
    wait_for_script(&desktop, "release p\n");
}

#[test]
fn the_function_keys_step_a_paused_machine_that_gets_no_keys() {
    let mut desktop = with_game("us");
    let beam = |desktop: &Desktop| -> Vec<i64> {
        let ran = desktop.folder.beamstep(&[
            "run",
            "played.play",
            "-e",
            "print beam.frame",
            "-e",
            "print beam.line",
        ]);
        ran.printed().iter().map(|number| number.parse().unwrap()).collect()
    };
    desktop.keys("F5 F7 F7 F7 shift+F7");
    desktop.wait_for(&["expect beam.line == 2"]);
    let frame = beam(&desktop)[0];
    desktop.keys("q F6 F6 F6 shift+F6 F7");
    desktop.wait_for(&["expect beam.line == 1"]);
    desktop.terminate();
    assert_eq!(desktop.exit_status(), Some(0));
    assert_eq!(beam(&desktop), [frame + 2, 1]);
    assert!(!desktop.folder.read_text("played.play").contains("hold q"));
}

#[test]
fn the_keyboard_map_can_be_clicked() {
    let mut desktop = Desktop::new("us");
    desktop.open(&RECORDED);
    desktop.keys("F1");
    wait_until("the P key go down", || {
        desktop.to_window(&["mousemove", "--window", "%1", "650", "415", "click", "1"]);
        desktop.folder.read_text("played.play").contains("hold p\n")
    });
}

#[test]
fn a_file_is_opened_by_name_and_a_bad_one_does_not_close_the_window() {
    let mut desktop = Desktop::new("us");
    desktop.folder.write("bad.tzx", "<html>").copy("examples/tiles/tiles.tap", "games/Camión.tap");
    desktop.open(&[]);
    for name in ["bad.tzx\n", "games/camion\n"] {
        desktop.keys("F4");
        desktop.xdotool(&["type", name]);
    }
    desktop.wait_for_title("^Cami");
    desktop.to_window(&["windowclose"]);
    assert_eq!(desktop.exit_status(), Some(0));
    let messages = desktop.folder.read_text("stderr");
    assert!(
        messages.contains("bad.tzx") && messages.matches("no sound").count() == 1,
        "{messages}"
    );
    assert!(!messages.contains("ALSA lib"), "{messages}");
}

#[test]
fn the_window_suits_the_screen_and_can_fill_it() {
    let mut desktop = Desktop::new("us");
    desktop.open(&[]);
    for size in ["704x616", "1366x768", "704x616"] {
        wait_until(size, || desktop.to_window(&["getwindowgeometry"]).contains(size));
        desktop.keys("F11");
    }
}

#[test]
fn a_small_window_grows_for_the_keyboard_map() {
    let mut desktop = Desktop::new("us");
    desktop.folder.write("config/beamstep/settings.toml", "scale = 1");
    desktop.open(&[]);
    for size in ["352x320", "700x560"] {
        wait_until(size, || desktop.to_window(&["getwindowgeometry"]).contains(size));
        desktop.keys("F1");
    }
}
