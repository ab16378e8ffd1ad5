//! Bugs that are planted in an example, each named by its guard.

use crate::common::Ran;
use crate::{START, edited};

const GUARDS: &str = "never write code\nnever read unset\nnever stack below BUFFERS_END";

/// Plays the Fourspriter game with `sound` replaced by `faulty` in one of its files.
fn play_with(file: &str, sound: &str, faulty: &str, lines: &str) -> Ran {
    edited(file, &[(sound, faulty)]).run(&format!("load fourspriter/steady.tap\n{lines}"))
}

#[test]
fn a_stack_that_grows_into_code_is_named() {
    // Each pass leaves a word behind, on a stack that starts just above the program.
    let leak = "ld sp,$A800\nmain_loop:\nleak:   push hl";
    let ran = play_with(
        "fourspriter/main.asm",
        "main_loop:",
        leak,
        &format!("{START}\npoke lives, 99\nnever write code\nwait 9000"),
    );
    ran.assert_status(1).assert_says("`never write code` was breached").assert_says("] pushed $");
    let ran = play_with(
        "fourspriter/main.asm",
        "main_loop:",
        "main_loop:\nleak:   push hl",
        &format!("{START}\nnever stack below sp - 8 except interrupt\nwait 50"),
    );
    ran.assert_status(1).assert_says("`never stack below").assert_says("] pushed $");
}

#[test]
fn a_buffer_that_overruns_is_named() {
    let lines = format!("wait pc main\nnever write obstacles + ROOM_SIZE - 1\n{START}");
    let ran = play_with(
        "fourspriter/room.asm",
        "obstacles, ROOM_SIZE",
        "obstacles, ROOM_SIZE - 1",
        &lines,
    );
    ran.assert_status(1).assert_says("in set_tile, called from");
}

#[test]
fn a_variable_that_is_never_set_is_named() {
    let (sound, faulty) = ("tick_frame:   db 0", "tick_frame    equ $C000");
    let ran = play_with("common/pace.asm", sound, faulty, &format!("{GUARDS}\n{START}"));
    ran.assert_status(1).assert_says("read $00 from tick_frame").assert_says("in wait_tick");
}

#[test]
fn a_slowdown_in_one_room_is_named() {
    let slow = "dawdle: ld a,(room)\n dec a\n ret nz\n ld bc,5000\n_on: dec bc\n ld a,b\n or c\n jr nz,_on\n ret
update_panel:\n call dawdle";
    let lines = format!(
        "{START}\nwait 9\nalways reaches main_loop every 2\nwait 50\nprint 1\npoke room, 1\nwait 50"
    );
    let ran = play_with("fourspriter/panel.asm", "update_panel:", slow, &lines);
    ran.assert_status(1).assert_says("dawdle (").assert_says("in the pass before");
    assert_eq!(ran.stdout, "1\n");
}
