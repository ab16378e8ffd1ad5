//! The profile, against T-states counted from Zilog's tables.

use serde_json::{Value, json};

use crate::common::Folder;
use crate::engine::{CPC, Engine, LATE, Program, ZX, json_of};

/// A Spectrum program whose interrupt handler is `EI` and `RET`.
pub fn program(main: &str, routines: &str) -> Program {
    let source = format!(
        "org $8000 / di / ld sp,$B000 / ld hl,$B000 / ld de,$B001 / ld bc,256 / ld (hl),$B1 / ldir / \
         ld hl,$C9FB / ld ($B1B1),hl / ld a,$B0 / ld i,a / im 2 / ei / main: {main} / jp main / {routines}"
    );
    Program::assemble("zx48", &source)
}

#[track_caller]
pub fn routine<'a>(json: &'a Value, name: &str) -> &'a Value {
    let routines = json["routines"].as_array().unwrap();
    routines
        .iter()
        .find(|routine| routine["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {json}"))
}

pub fn steady(ticks: u64) -> Value {
    json!({"least": ticks, "mean": ticks, "most": ticks})
}

/// `LD B,100`, the loop and `RET`.
pub const LEAF: &str = "leaf: ld b,100 / djnz $ / ret";
pub const LEAF_TICKS: u64 = 7 + 99 * 13 + 8 + 10;

#[test]
fn a_routine_has_its_own_time_and_that_of_its_callees() {
    let json =
        program("halt / call outer", &format!("outer: call leaf / call leaf / ret / {LEAF}"))
            .json("profile", &[]);
    assert_eq!(routine(&json, "leaf")["own_t"], steady(2 * LEAF_TICKS));
    assert_eq!(routine(&json, "leaf")["calls_per_frame"], 2.0);
    assert_eq!(routine(&json, "outer")["own_t"], steady(17 + 17 + 10));
    assert_eq!(routine(&json, "outer")["total_t"], steady(44 + 2 * LEAF_TICKS));
    assert_eq!(routine(&json, "outer")["lines"], json!([[0, 12]]));
    assert_eq!(json["interrupts_t"], steady(19 + 4 + 10));
    let busy = 33 + 17 + 44 + 2 * LEAF_TICKS + 10;
    assert_eq!(json["idle_t"]["mean"], 69_888 - busy);
}

#[test]
fn least_and_most_are_over_all_frames_and_the_frame_rate_is_the_main_loops() {
    let json = program("halt / halt / call leaf", LEAF).json("profile", &[]);
    assert_eq!(
        routine(&json, "leaf")["own_t"],
        json!({"least": 0, "mean": LEAF_TICKS / 2, "most": LEAF_TICKS})
    );
    assert_eq!(json["updates_per_second"], 25.04);
    let unpaced = Engine { main: "call erase / call draw / delay 165000", ..ZX }
        .build()
        .json("profile", &["--frames", "500"]);
    // Erasing and drawing add from 10,000 to 20,000 T-states.
    assert!((18.9..20.0).contains(&unpaced["updates_per_second"].as_f64().unwrap()));
}

#[test]
fn odd_returns_and_a_borrowed_stack_pointer_leave_the_calls_right() {
    let routines = format!(
        "popper: pop hl / jp (hl) / \
         inline: pop hl / inc hl / jp (hl) / \
         blit: ld (back+1),sp / ld sp,$4100 / push hl / push hl / ld sp,$9000 / pop hl / back: ld sp,0 / ret / \
         leave: call left / halt / left: pop hl / ret / \
         pass_on: jp (hl) / {LEAF}"
    );
    let main = "halt / call popper / call inline / db 0 / call blit / call leave / ld hl,leaf / call pass_on";
    let program = program(main, &routines);
    let ran = program.command("profile", &["--folded"]);
    let mut stacks: Vec<_> =
        ran.printed().into_iter().filter(|line| line.starts_with("main;")).collect();
    stacks.sort_unstable();
    let leaf = format!("main;leaf {}", 100 * (4 + LEAF_TICKS));
    assert_eq!(
        stacks,
        [
            "main;blit 9200",
            "main;inline 2000",
            &leaf,
            "main;leave 1700",
            "main;leave;left 2000",
            "main;popper 1400"
        ]
    );
    assert_eq!(program.json("profile", &[])["tasks"].as_array().unwrap().len(), 1);
}

#[test]
fn a_c_prologue_is_not_charged_with_its_callers_body() {
    let prologues = [
        ("", "pop hl / push ix / ld ix,0 / add ix,sp / jp (hl)", 10 + 15 + 14 + 15 + 4),
        ("", "pop hl / push ix / jp (hl)", 10 + 15 + 4),
        ("", "pop hl / push ix / push hl / ret", 10 + 15 + 11 + 10),
        ("db 0 /", "pop hl / push ix / inc hl / jp (hl)", 10 + 15 + 6 + 4),
    ];
    for (data, prologue, ticks) in prologues {
        let routines = format!(
            "work: call enter / {data} ld b,100 / djnz $ / pop ix / ret / enter: {prologue}"
        );
        let json = program("halt / call work", &routines).json("profile", &[]);
        assert_eq!(routine(&json, "enter")["total_t"], steady(ticks), "{prologue}");
        assert_eq!(routine(&json, "work")["own_t"], steady(17 + 14 + LEAF_TICKS), "{prologue}");
    }
}

#[test]
fn routines_at_one_address_in_two_banks_are_two_routines() {
    let machines = [
        ("zx128", "$7FFD", ["$14", "$16"], "$C000"),
        ("cpc6128", "$7F00", ["$C4", "$C6"], "$4000"),
    ];
    for (machine, port, values, address) in machines {
        let call = |value| format!("ld bc,{port} / ld a,{value} / out (c),a / call {address}");
        let [music, level] = values.map(call);
        let source = format!(
            "org $8000 / di / ld sp,$A000 / ld hl,$B000 / ld de,$B001 / ld bc,256 / ld (hl),$B1 / ldir / \
             ld hl,$C9FB / ld ($B1B1),hl / ld a,$B0 / ld i,a / im 2 / main: ei / halt / {music} / {level} / jr main"
        );
        let program = Program::assemble(machine, &source);
        let music = format!("poke {address}, 6, 100, $10, $FE, $C9 in bank 4");
        let level = format!("poke {address}, $C9 in bank 6");
        let start =
            program.starting_lines().replace("set pc", &format!("{music}\n{level}\nset pc"));
        program.folder.write("banks.play", start);
        let json = json_of(&program.folder.beamstep(&["profile", "banks.play", "--json"]));
        let [music, level] = [4, 6].map(|bank| {
            let row = routine(&json, &format!("{address} in bank {bank}"));
            row["own_t"]["mean"].as_f64().unwrap() / row["calls_per_frame"].as_f64().unwrap()
        });
        // A CPC rounds each instruction up to a microsecond.
        let expected =
            if machine == "zx128" { [LEAF_TICKS, 10] } else { [4 * (2 + 99 * 4 + 3 + 3), 12] };
        assert!((music - expected[0] as f64).abs() < 5.0, "{machine}: {music}");
        assert!((level - expected[1] as f64).abs() < 3.0, "{machine}: {level}");
    }
}

#[test]
fn waits_that_fall_in_idle_time_are_charged_to_no_routine() {
    let json = Engine { main: "call frame / call move", ..CPC }.build().json("profile", &[]);
    for routine in json["routines"].as_array().unwrap() {
        for part in ["own", "total"] {
            let waits = routine[format!("{part}_contention_t")].as_u64();
            assert!(waits <= routine[format!("{part}_t")]["mean"].as_u64(), "{routine}");
        }
    }
}

#[test]
fn recursion_counts_once() {
    let json = program("halt / ld b,5 / call down", "down: dec b / call nz,down / ret")
        .json("profile", &[]);
    assert_eq!(routine(&json, "down")["total_t"], steady(5 * 14 + 4 * 17 + 10));
}

#[test]
fn contention_is_what_the_screens_memory_adds() {
    let copy = |to: u32| {
        let routines = format!("copy: ld hl,$9000 / ld de,{to} / ld bc,4000 / ldir / ret");
        routine(&program("halt / call copy", &routines).json("profile", &[]), "copy").clone()
    };
    let (free, held_up) = (copy(0xC000), copy(0x6000));
    let mean = |routine: &Value| routine["own_t"]["mean"].as_u64().unwrap();
    assert_eq!(free["own_contention_t"], 0);
    assert!(
        held_up["own_contention_t"].as_u64().unwrap().abs_diff(mean(&held_up) - mean(&free)) <= 1,
        "{held_up}"
    );
}

#[test]
fn polling_is_idle_with_or_without_fast_forward() {
    let program = Engine { main: "call frame / delay 28000", ..CPC }.build();
    for arguments in [&[][..], &["--no-fast-forward"]] {
        let json = program.json("profile", arguments);
        let busy = json["frame_t"].as_u64().unwrap()
            - json["idle_t"]["mean"].as_u64().unwrap()
            - json["interrupts_t"]["mean"].as_u64().unwrap();
        assert!((28_000..28_800).contains(&busy), "{busy}");
    }
}

#[test]
fn copying_bytes_over_the_same_bytes_is_work() {
    let copy = "copy: ld hl,$9000 / ld de,$C000 / ld bc,1000 / ldir / ret";
    let json = program("call copy", copy).json("profile", &[]);
    assert_eq!(json["idle_t"]["mean"], 0);
    // A wait may still store what it has polled.
    let wait = "xor a / ld (flag),a / poll: ld a,(flag) / ld (seen),a / or a / jr z,poll";
    let json = program(wait, "flag: db 0 / seen: db 0").json("profile", &[]);
    assert!(json["idle_t"]["mean"].as_u64().unwrap() > 69_000, "{json}");
}

#[test]
fn cells_redrawn_to_the_same_value_are_told_from_those_that_change() {
    let main = "halt / call erase / call draw / ld hl,$4000 / inc (hl)";
    let redraws = &Engine { main, ..ZX }.build().json("profile", &[])["redraws"];
    assert_eq!([&redraws["cells_per_frame"], &redraws["unchanged_cells_per_frame"]], [9.0, 8.0]);
    let counter = json!({"column": 0, "row": 0, "frames": 100, "unchanged_frames": 0, "writes": 100, "same_value_writes": 0});
    assert_eq!(redraws["cells"][0], counter);
    let on_a_cpc = &Engine { main: LATE, ..CPC }.build().json("profile", &[])["redraws"];
    assert_eq!(
        [&on_a_cpc["columns"], &on_a_cpc["rows"], &on_a_cpc["cells"][0]["column"]],
        [40, 25, 1]
    );
}

#[test]
fn each_stack_is_a_task_with_its_own_calls_and_time() {
    for resume in ["ret", "pop hl / jp (hl)"] {
        let routines = format!(
            "run: ld (home),sp / ld (slot+1),hl / ld a,(hl) / inc hl / ld h,(hl) / ld l,a / ld sp,hl / {resume} / \
             yield: ld hl,0 / add hl,sp / ex de,hl / slot: ld hl,0 / ld (hl),e / inc hl / ld (hl),d / ld sp,(home) / ret / \
             {LEAF} / walk: call leaf / call yield / jr walk / \
             hero: call walk / guard: call leaf / call leaf / call yield / jr guard / \
             home: dw 0 / hero_sp: dw hero_top / guard_sp: dw guard_top / \
             ds 30 / hero_top: dw hero / ds 30 / guard_top: dw guard"
        );
        let json =
            program("halt / ld hl,hero_sp / call run / ld hl,guard_sp / call run", &routines)
                .json("profile", &[]);
        let tasks = json["tasks"].as_array().unwrap();
        assert_eq!(
            tasks.iter().map(|task| task["name"].as_str().unwrap()).collect::<Vec<_>>(),
            ["main", "hero", "guard"],
            "{resume}"
        );
        for (task, leaves) in [(&tasks[1], 1), (&tasks[2], 2)] {
            assert_eq!(task["routines"][0]["name"], "leaf");
            assert!(
                task["routines"][0]["own_t"].as_u64().unwrap().abs_diff(leaves * LEAF_TICKS) < 30,
                "{task}"
            );
        }
    }
}

#[test]
fn a_program_that_basic_starts_during_the_profile_has_its_own_time() {
    let folder = Folder::new();
    folder.assemble("game.tap", " org $8000\nstart: inc hl\n jr start\n end start");
    let ran = folder.beamstep(&["profile", "game.tap", "--frames", "50"]);
    let mut rows = ran.stdout.lines().skip_while(|line| !line.starts_with("routine"));
    assert!(rows.nth(1).unwrap().starts_with("start "), "{ran:?}");
}

#[test]
fn a_profile_that_starts_within_a_frame_has_only_whole_ones() {
    let json = program("halt / call leaf", LEAF).json("profile", &["-e", "wait 30000 t"]);
    assert_eq!(routine(&json, "leaf")["own_t"], steady(LEAF_TICKS));
}
