//! Symbols from another build are a mistake, and nothing else is.

use crate::common::{Folder, Ran, project_file};

const SMALL: &str = "ld a,3\nld (lives),a\nloop: halt\njr loop\nlives: db 0\ndead: db 1\nend start";

/// A program of many routines. `seed` decides their lengths, and `extra` goes into the tenth.
fn routines(seed: usize, extra: &str) -> String {
    let calls: String = (0..60).map(|number| format!("call r{number}\n")).collect();
    let routine = |number: usize| {
        let body = "ld hl,1\n".repeat(1 + number * number * seed % 7);
        format!("r{number}: {body}{}\nret\n", if number == 10 { extra } else { "" })
    };
    format!("org $8000\nstart: {calls}jr $\n{}", (0..60).map(routine).collect::<String>())
}

/// Loads `new`, with the symbols of `old` beside it.
fn load_with_symbols_of(old: &str, new: &str) -> Ran {
    let folder = Folder::new();
    folder.assemble("old.tap", old).assemble("game.tap", new);
    folder.write("game.sym", folder.read("old.sym")).run("load game.tap")
}

#[test]
fn symbols_from_before_an_edit_are_refused() {
    let [old, new] = ["", "ds 20"].map(|extra| format!("org $8000\nstart: {extra}\n{SMALL}"));
    load_with_symbols_of(&old, &new).assert_status(2).assert_says("game.sym does not fit");
    let old = routines(1, "") + "end start";
    for extra in ["nop", "ds 5", "ds 300"] {
        let new = routines(1, extra) + "end start";
        load_with_symbols_of(&old, &new).assert_status(2).assert_says("it has `r11` at");
        load_with_symbols_of(&new, &old).assert_status(2).assert_says("does not fit");
    }
}

const VARIABLES: &str = "org $8000\nstart: ld hl,lives\ndec (hl)\nld a,(level)\nld (keys),a\njr $\n\
    title: db \"GO\"\nlives: db 3\nlevel: db 1\nkeys: db 0\nend start";

#[test]
fn a_build_in_which_only_data_moved_is_told_by_its_source() {
    for (from, to) in [
        ("GO", "GO!"),
        ("GO", "G"),
        ("keys:", "ds 9\nkeys:"),
        ("lives: db 3\nlevel: db 1", "level: db 1\nlives: db 3"),
    ] {
        let folder = Folder::new();
        let old = folder.assemble("game.tap", VARIABLES).read("game.sym");
        folder.assemble("game.tap", &VARIABLES.replace(from, to)).write("game.sym", old);
        folder.run("load game.tap").assert_status(2).assert_says("game.sym does not fit");
    }
}

#[test]
fn a_build_in_which_much_data_moved_is_told_without_its_source() {
    let program = |gap: usize| {
        let reads: String = (0..30).map(|number| format!("ld a,(v{number})\n")).collect();
        let data: String = (0..30)
            .map(|number| format!("v{number}: ds {}\n", 4 + number * number * number % 31))
            .collect();
        format!("org $8000\nstart: {reads}jr $\nds {gap}\n{data}end start")
    };
    let folder = Folder::new();
    let old = folder.assemble("game.tap", &program(1)).read("game.sym");
    folder.assemble("game.tap", &program(3)).write("game.sym", old).write("game.asm", "");
    folder.run("load game.tap").assert_status(2).assert_says("30 labels in all are 2 bytes out");
}

#[test]
fn an_edit_that_is_not_built_yet_or_a_patched_operand_is_no_mistake() {
    let folder = Folder::new();
    folder.assemble("game.tap", VARIABLES);
    for (from, to) in [("ld hl,lives", "ld hl,keys"), ("GO", "GO!"), ("dec (hl)", "ld (title),a")] {
        folder.write("game.asm", VARIABLES.replace(from, to)).run("load game.tap").assert_status(0);
    }
    folder.assemble("game.tap", "org $8000\nstart: ld hl,table\ninc hl\nld (start+1),hl\nhalt\njr start\ntable: ds 9\nend start");
    let moved_on = "load game.tap\nwait 5\nsymbols game.sym";
    folder.run(moved_on).assert_status(0);
}

#[test]
fn another_programs_symbols_are_refused_whether_found_or_named() {
    let folder = Folder::new();
    let other = routines(3, "").replace("ld hl,1", "ld hl,1\nnop") + "end start";
    folder.assemble("other.tap", &other).assemble("game.tap", &(routines(1, "") + "end start"));
    std::fs::remove_file(folder.path("game.sym")).unwrap();
    folder
        .run("symbols other.sym\nload game.tap")
        .assert_status(2)
        .assert_says("other.sym does not fit");
    folder
        .run("load game.tap\nsymbols other.sym")
        .assert_status(2)
        .assert_says("other.sym does not fit");
    // A named file is held only to the first program that it meets.
    folder.run("symbols other.sym\nload other.tap\nload game.tap").assert_status(0);
}

#[test]
fn an_old_file_is_refused_though_a_fresh_one_lies_beside_it() {
    let folder = Folder::new();
    folder.assemble("old.tap", &(routines(1, "") + "end start"));
    folder.assemble("game.tap", &(routines(1, "ds 3") + "end start"));
    folder.write("game.map", folder.read("old.sym"));
    folder.run("load game.tap").assert_status(2).assert_says("game.map does not fit");
}

#[test]
fn packed_code_is_no_mistake_even_if_it_waits_to_unpack() {
    let folder = Folder::new();
    folder.assemble("plain.bin", &routines(1, ""));
    folder.write(
        "packed",
        folder.read("plain.bin").iter().map(|byte| byte ^ 0x5A).collect::<Vec<_>>(),
    );
    for wait in ["", "key: call $028E\ninc e\njr z,key"] {
        let unpack = "ld hl,$8000\nnext: ld a,(hl)\nxor $5A\nld (hl),a\ninc hl\nld a,l\ncp low start\njr nz,next\nld a,h\ncp high start\njr nz,next";
        folder.assemble(
            "game.tap",
            &format!("org $8000\nincbin \"packed\"\nstart:\n{wait}\n{unpack}\njp $8000\nend start"),
        );
        folder.write("game.sym", folder.read("plain.sym")).run("load game.tap").assert_status(0);
    }
}

#[test]
fn a_file_that_names_only_a_few_things_is_no_mistake() {
    let folder = Folder::new();
    folder.copy("examples/fourspriter/steady.tap", "game.tap");
    let all = std::fs::read_to_string(project_file("examples/fourspriter/steady.sym")).unwrap();
    let some: Vec<_> = all.lines().step_by(9).collect();
    for file in [some.join("\n"), "a EQU 8101H\nb EQU 8207H\nc EQU 8333H".into()] {
        folder.write("game.sym", file).run("load game.tap").assert_status(0);
    }
}

#[test]
fn an_overlay_may_take_the_place_of_the_code_that_symbols_name() {
    let folder = Folder::new();
    folder.assemble("first.bin", &routines(1, "")).assemble("second.bin", &routines(1, "ds 3"));
    std::fs::remove_file(folder.path("second.sym")).unwrap();
    folder.run("load first.bin at $8000\nload second.bin at $8000").assert_status(0);
}
