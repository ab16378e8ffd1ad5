//! The debugger in the real window, with real key and mouse events.

use crate::desktop::{Desktop, wait_until};
use crate::edit_loop::game;

const FLICKERING: [&str; 8] = [
    "game.tap",
    "--debug",
    "-e",
    "wait text \"PRESS SPACE\"",
    "-e",
    "press space",
    "-e",
    "wait 200",
];

fn enter(desktop: &Desktop, line: &str) {
    desktop.xdotool(&["type", &format!("{line}\n")]).assert_status(0);
}

/// Asks the console until it holds. A failure is one more note on stderr.
#[track_caller]
fn wait_for(desktop: &Desktop, condition: &str) {
    std::fs::remove_file(desktop.folder.path("answer")).ok();
    wait_until(condition, || {
        enter(desktop, &format!("dump 0, 1 + ({condition}), answer"));
        std::fs::read(desktop.folder.path("answer")).is_ok_and(|answer| answer.len() == 2)
    });
}

fn click(desktop: &Desktop, (x, y): (&str, &str), button: &str) {
    desktop.to_window(&["mousemove", "--window", "%1", x, y, "click", button]);
}

#[test]
fn a_flicker_is_followed_from_the_timeline_to_the_instruction_that_was_late() {
    let mut desktop = Desktop::new("us");
    for kind in ["tap", "sym"] {
        desktop
            .folder
            .copy(&format!("examples/fourspriter/flicker.{kind}"), &format!("game.{kind}"));
    }
    desktop.open(&FLICKERING);
    desktop.keys("F7 F7 F7 shift+F7");
    wait_for(&desktop, "beam.line == 2");
    desktop.keys("Prior");
    wait_for(&desktop, "beam.line == 0");

    // The player's sprite, and then the first write that the Pixel tab lists.
    click(&desktop, ("150", "148"), "1");
    wait_until("the late write", || {
        click(&desktop, ("950", "436"), "1");
        enter(&desktop, "dump 0, 1 + (pc > draw_cell && de == $4063), found");
        std::fs::read(desktop.folder.path("found")).is_ok_and(|answer| answer.len() == 2)
    });
    click(&desktop, ("300", "300"), "3");
    wait_for(&desktop, "beam.line == 64 + 100");
}

#[test]
fn f12_makes_room_for_the_debugger_and_a_breakpoint_brings_it_back() {
    let mut desktop = Desktop::new("us");
    desktop.open(&[]);
    let wait_for_size =
        |size| wait_until(size, || desktop.to_window(&["getwindowgeometry"]).contains(size));
    desktop.keys("F12 F5");
    wait_for_size("1311x691");
    enter(&desktop, "break interrupt if beam.frame > 100");
    desktop.keys("F12");
    wait_for_size("704x616");
    desktop.keys("F5");
    wait_for_size("1311x691");
    wait_for(&desktop, "pc == $38");
}

#[test]
fn escape_stops_a_line_that_would_run_for_days() {
    let mut desktop = Desktop::new("us");
    desktop.open(&["--debug"]);
    // On a busy computer, Escape comes in one batch with the line's last key.
    for delay in ["0", "300"] {
        desktop.xdotool(&["type", "wait 10000000"]).assert_status(0);
        desktop.xdotool(&["key", "--delay", delay, "Return", "Escape"]).assert_status(0);
        wait_for(&desktop, "beam.frame < 10000000");
    }
}

#[test]
fn a_failed_script_opens_the_debugger_and_passes_after_a_watched_rebuild() {
    for is_mended in [false, true] {
        let mut desktop = Desktop::new("us");
        desktop.folder.assemble("game.tap", &game(3, 1));
        desktop.folder.write(
            "failed.play",
            "load game.tap\nexpect byte(lives) == 5\ndump lives, 1, passed\n",
        );
        desktop.open(&["failed.play", "--watch"]);
        wait_for(&desktop, "byte(lives) == 3");
        assert!(desktop.folder.read_text("stderr").contains("failed.play:2"));
        if is_mended {
            desktop.folder.assemble("game.tap", &game(5, 9));
            wait_until("the script pass", || desktop.folder.has("passed"));
        }
        desktop.terminate();
        assert_eq!(desktop.exit_status(), Some((!is_mended).into()));
    }
}
