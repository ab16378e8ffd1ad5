//! `beamstep test --coverage`. The counts are worked out by hand from the programs.

use crate::common::Folder;
use crate::toolchains::{START_C, built_by, compile, sjasmplus};

const GAME: &str = "        org $8000
start:  ei
idle:   halt
        jr idle
sum:    ld b,3
again:  inc c
        djnz again
        or a
        ret z
        call rare
        ret
rare:   ret
never:  ret nc
        ret
        end start";

/// Runs the folder's tests, and gives the records of one kind.
fn records(folder: &Folder, options: &[&str], kind: &str) -> Vec<String> {
    folder.beamstep(&[&["test", "--coverage", "lcov.info"], options].concat()).assert_status(0);
    let lcov = folder.read_text("lcov.info");
    lcov.lines().filter_map(|line| line.strip_prefix(kind)).map(str::to_owned).collect()
}

fn two_tests() -> Folder {
    let folder = Folder::new();
    folder.assemble("game.tap", GAME);
    folder.write("a.play", "load game.tap\nwait pc idle\nset a = 0\ncall sum");
    folder.write("b.play", "load game.tap\nwait pc idle\nset a = 1\ncall sum");
    folder
}

#[test]
fn lines_functions_and_branches_are_summed_over_the_tests_and_their_shared_start() {
    let folder = two_tests();
    let lines = records(&folder, &[], "DA:");
    assert_eq!(lines[0], "2,2");
    assert_eq!(
        lines[3..],
        ["5,2", "6,6", "7,6", "8,2", "9,2", "10,1", "11,1", "12,1", "13,0", "14,0"]
    );
    assert_eq!(records(&folder, &[], "FNDA:"), ["0,never", "1,rare", "2,start", "2,sum"]);
    assert_eq!(
        records(&folder, &[], "BRDA:"),
        ["7,0,0,4", "7,0,1,2", "9,0,0,1", "9,0,1,1", "13,0,0,-", "13,0,1,-"]
    );
    let ran = folder.beamstep(&["test", "--coverage", "lcov.info"]);
    ran.assert_says("3 of 4 (75.0%)").assert_says("4 of 6 (66.6%)");
}

#[test]
fn the_passes_of_a_waiting_loop_count_though_they_are_skipped() {
    let folder = Folder::new();
    folder.assemble(
        "game.tap",
        " org $8000\nstart: di\n ld b,200\n djnz $\n ld bc,9000\n\
         delay: dec bc\n ld a,b\n or c\n jr nz,delay\n\
         keys: xor a\n in a,(254)\n rra\n jr c,again\n halt\nagain: jp keys\n end start",
    );
    let counts = |machine: &str| {
        folder.write("a.play", format!("machine {machine}\nload game.tap\nwait 20"));
        [records(&folder, &[], "DA:"), records(&folder, &[], "BRDA:")]
    };
    let skipping = counts("zx48");
    assert_eq!(skipping[0][2..5], ["4,200", "5,1", "6,9000"]);
    assert_eq!(skipping, counts("zx48 --no-fast-forward"));
}

#[test]
fn a_function_that_starts_with_a_loop_counts_once_for_each_call() {
    let folder = Folder::new();
    let source = " org $8000\nidle: jr idle\ngo: ld b,5\n call spin\n ret\nspin: inc c\n djnz spin\n ret\n end idle";
    folder.assemble("game.tap", source);
    folder.write("a.play", "load game.tap\nwait pc idle\ncall go\ncall go");
    assert_eq!(records(&folder, &[], "FNDA:"), ["2,go", "2,spin"]);
}

#[test]
fn the_shards_counts_add_up_to_the_whole() {
    let folder = two_tests();
    let counts = |options: &[&str]| -> Vec<u64> {
        let lines = records(&folder, options, "DA:");
        lines.iter().map(|line| line.split_once(',').unwrap().1.parse().unwrap()).collect()
    };
    let (first, second) = (counts(&["--shard", "1/2"]), counts(&["--shard", "2/2"]));
    assert_eq!(
        first.iter().zip(second).map(|(one, other)| one + other).collect::<Vec<_>>(),
        counts(&[])
    );
}

#[test]
fn code_at_one_address_in_two_banks_is_counted_apart() {
    let folder = sjasmplus();
    folder.write("a.play", "load game.sna\nwait pc Level.step");
    let lines = records(&folder, &[], "DA:");
    ["52,1", "55,1", "61,0", "39,0"]
        .into_iter()
        .for_each(|line| assert!(lines.contains(&line.into()), "{line}"));
}

fn counts_of(lines: &[String], numbers: std::ops::RangeInclusive<u32>) -> Vec<u64> {
    let pairs = lines.iter().map(|line| line.split_once(',').unwrap());
    let own = pairs.filter(|(number, _)| numbers.contains(&number.parse().unwrap()));
    own.map(|(_, count)| count.parse().unwrap()).collect()
}

#[test]
fn overlays_at_one_place_are_counted_apart_though_they_differ_in_one_byte() {
    let folder = built_by("sjasmplus", &["overlays.asm", "overlays.bin", "overlays.sld"]);
    for (levels, cave, tower) in [("cave", 1, 0), ("tower", 0, 1), ("cave tower cave", 2, 1)] {
        let calls = levels.split(' ').map(|level| format!("set hl = {level}_code\ncall enter\n"));
        let start = "machine zx48\nload overlays.bin at $8000\nset sp = $FF00\nset pc = idle\n";
        folder.write("a.play", start.to_owned() + &calls.collect::<String>());
        let lines = records(&folder, &[], "DA:");
        assert_eq!(counts_of(&lines, 16..=21), [cave; 6], "{levels}");
        assert_eq!(counts_of(&lines, 25..=30), [tower; 6], "{levels}");
        let functions = records(&folder, &[], "FNDA:");
        assert!(functions.contains(&format!("{cave},cave")), "{functions:?}");
        assert!(functions.contains(&format!("{tower},tower")), "{functions:?}");
    }
}

#[test]
fn code_with_no_source_does_not_cover_the_lines_that_it_replaces() {
    let source = " org $8000\nidle: jr idle\n\
        swap: call slot\n ld hl,other\n ld de,slot\n ld bc,5\n ldir\n call slot\n\
        slot: ld a,1\n ret nz\n inc c\n ret\n\
        other: db $3E,2,$3C,$3C,$C9\n end idle";
    let folder = Folder::new();
    folder.assemble("game.tap", source);
    folder.write("a.play", "load game.tap\nwait pc idle\nset f = 0\ncall swap");
    assert_eq!(counts_of(&records(&folder, &[], "DA:"), 3..=12), [1, 1, 1, 1, 1, 1, 1, 1, 0, 0]);
}

#[test]
fn a_line_that_the_program_patches_still_counts() {
    let source = " org $8000\nidle: jr idle\n\
        go: ld a,$0C\n ld (step),a\n ld (step+2),a\n jr step\nstep: nop\n ld b,7\n ret\n end idle";
    let folder = Folder::new();
    folder.assemble("game.tap", source);
    folder.write("a.play", "load game.tap\nwait pc idle\ncall go\ncall go");
    assert_eq!(counts_of(&records(&folder, &[], "DA:"), 3..=9), [2; 7]);
}

#[test]
fn c_is_not_covered_by_what_is_copied_over_it() {
    let source = "volatile char n;\nvoid unused(void) {\n n = 1;\n n = 2;\n}\n\
        void main(void) {\n char *to = (char *)unused;\n for (n = 0; n < 10; n++) *to++ = 0x3C;\n\
        unused();\n for (;;);\n}\n";
    let folder = compile(&[("game", source)], &["--debug"]);
    folder.write("a.play", format!("{START_C}\nwait 1"));
    assert_eq!(records(&folder, &[], "FNDA:"), ["1,main", "0,unused"]);
    assert_eq!(counts_of(&records(&folder, &[], "DA:"), 4..=4), [0]);
}

#[test]
fn a_test_that_loads_two_programs_covers_both() {
    let folder = two_tests();
    folder.assemble("more/other.tap", " org $8000\nbegin: jr begin\n end begin");
    folder.write("a.play", "load more/other.tap\nload game.tap");
    assert_eq!(records(&folder, &[], "SF:").len(), 2);
}

#[test]
fn c_is_covered_by_its_own_lines_and_functions() {
    let source = "volatile char n;\nvoid unused(void) {\n n = 1;\n}\nvoid main(void) {\n if (n)\n  unused();\n for (;;);\n}\n";
    let folder = compile(&[("game", source)], &["--debug"]);
    folder.write("a.play", format!("{START_C}\nwait 1"));
    assert_eq!(records(&folder, &[], "FNDA:"), ["1,main", "0,unused"]);
    let lines = records(&folder, &[], "DA:");
    ["3,0", "6,1", "7,0"]
        .into_iter()
        .for_each(|line| assert!(lines.contains(&line.into()), "{lines:?}"));
}

#[test]
fn a_program_without_lines_gets_a_word_on_how_to_have_them() {
    let folder = two_tests();
    std::fs::remove_file(folder.path("game.asm")).unwrap();
    folder
        .beamstep(&["test", "--coverage", "lcov.info"])
        .assert_status(0)
        .assert_says("no source lines");
}
