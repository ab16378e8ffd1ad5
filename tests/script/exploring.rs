//! `beamstep explore`, on small games whose bugs and goals are known.

use serde_json::Value;

use crate::common::{Folder, Ran};

/// `pass` runs once a frame, with a bit of C for each of Q, W, E, R and T that has just gone down.
fn game(pass: &str) -> Folder {
    let folder = Folder::new();
    let source = format!(
        "org $8000\nstart: ei\nmain: halt\n ld a,$FB\n in a,(254)\n cpl\n and 31
 ld hl,held\n ld b,(hl)\n ld (hl),a\n xor b\n and (hl)\n ld c,a\n call pass\n jr main
held: db 0\npass:\n{pass}\n end start"
    );
    folder.assemble("game.tap", &source);
    folder
}

/// It resets once ten keys have been pressed in the right order. A wrong one starts it again.
const LOCK: &str = "ld a,r\n ld (noise),a\n ld a,c\n or a\n ret z
 ld hl,(stage)\n ld de,secret\n add hl,de\n cp (hl)\n ld hl,stage\n jr z,right\n ld (hl),0\n ret
right: inc (hl)\n ld a,(hl)\n cp 10\n ret nz\nfatal: rst 0
stage: dw 0\nnoise: db 0\nsecret: db 4, 1, 16, 2, 2, 8, 1, 4, 16, 8";

/// Q and W move `x`, and E costs a life.
const WALK: &str = "ld hl,x\n rr c\n jr nc,right\n dec (hl)\nright: rr c\n jr nc,hurt\n inc (hl)
hurt: rr c\n ret nc\n ld hl,lives\n dec (hl)\n ret\nunused: ret\nx: db 100\nlives: db 3";

fn explore(folder: &Folder, options: &[&str]) -> (Ran, Value) {
    let ran = folder.beamstep(&[&["explore", "game.tap", "--json"], options].concat());
    let json = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    (ran, json)
}

fn first_finding<'a>(json: &'a Value, kind: &str) -> &'a str {
    assert_eq!(json["findings"][0]["kind"], kind, "{json}");
    json["findings"][0]["script"].as_str().unwrap()
}

#[test]
fn with_no_hints_it_opens_a_lock_of_ten_keys_and_writes_the_shortest_way() {
    let folder = game(LOCK);
    let (ran, json) = explore(&folder, &["--frames", "40000"]);
    ran.assert_status(1);
    let script = first_finding(&json, "crash");
    assert_ne!(json["findings"][1]["kind"], "crash");
    let text = folder.read_text(script);
    let keys: String = text.lines().filter_map(|line| line.strip_prefix("hold ")).collect();
    assert_eq!(keys, "eqtwwrqetr");
    folder.beamstep(&["test", script]).assert_status(1).assert_says("at fatal");
}

#[test]
fn with_no_hints_it_overflows_a_counter_and_a_stack() {
    let counter =
        "rr c\n ret nc\n ld hl,count\n inc (hl)\n bit 6,(hl)\n ret z\n rst 0\ncount: db 0";
    let leak = "rr c\n ret nc\n pop de\n ld hl,-1000\n add hl,sp\n ld sp,hl\n push de
 ld a,h\n cp $70\n ret nc\n rst 0";
    for pass in [counter, leak] {
        let (_, json) = explore(&game(pass), &["--frames", "60000"]);
        first_finding(&json, "crash");
    }
}

#[test]
fn it_waits_at_the_start_for_a_way_that_opens_only_to_those_who_come_late() {
    // Q moves `x` on by one in four frames. From 1 to 19 it cannot stop, and 19 is deadly at first.
    let folder = game(
        "ld hl,(time)\n inc hl\n ld (time),hl\n ld a,l\n and 3\n ret nz\n ld a,(held)\n and 1
 ld de,x\n ex de,hl\n or (hl)\n ret z\n inc (hl)\n ld a,(hl)\n cp 19\n ret nz\n ld a,d\n cp 2\n ret nc
 ld hl,dead\n inc (hl)\n ret\ntime: dw 0\nx: db 0\ndead: db 0",
    );
    let aims = ["--track", "byte(x)", "--avoid", "byte(dead)", "--until", "byte(x) == 20"];
    let (_, json) = explore(&folder, &[&aims[..], &["--keys", "q", "--frames", "300000"]].concat());
    first_finding(&json, "goal");
    assert!(json["findings"][0]["frames"].as_u64() >= Some(512), "{json}");
}

#[test]
fn the_same_seed_gives_the_same_findings_with_any_number_of_jobs() {
    let folder = game(WALK);
    let [one, three] = ["1", "3"].map(|jobs| {
        let options = ["--frames", "5000", "--seed", "7", "--maximize", "byte(x)", "--jobs", jobs];
        let (_, json) = explore(&folder, &options);
        assert_eq!(json["frames"], 5000);
        (json["states"].clone(), folder.read_text(first_finding(&json, "maximum")))
    });
    assert_eq!(one, three);
    folder.beamstep(&["test", "beamstep-out/maximum-7-1.play"]).assert_status(0);
}

#[test]
fn a_goal_is_reached_round_what_is_avoided_and_its_script_passes() {
    let folder = game(WALK);
    let aims = ["--keys", "q w e", "--track", "byte(x)", "--avoid", "byte(lives) < 3", "--until"];
    let (ran, json) =
        explore(&folder, &[&aims[..], &["byte(x) == 110", "--out", "found"]].concat());
    ran.assert_status(0);
    let lines = ["run", first_finding(&json, "goal"), "-e", "print byte(lives)"];
    assert_eq!(folder.beamstep(&lines).printed(), ["3"]);

    let unreachable = [&aims[..], &["byte(lives) == 2", "--frames", "2000"]].concat();
    explore(&folder, &unreachable).0.assert_status(1);
}

#[test]
fn guards_and_paths_in_the_opening_lines_go_into_the_script() {
    let folder = game(WALK);
    folder.write("my guards.inc", "always byte(x) > 97");
    let options = [
        "-e",
        "include \"my guards.inc\"",
        "--machine",
        "zx128",
        "--frames",
        "8000",
        "--keys",
        "q w",
    ];
    let (ran, json) = explore(&folder, &options);
    ran.assert_status(1);
    let script = first_finding(&json, "guard");
    assert_eq!(folder.read_text(script).matches("hold q").count(), 3);
    folder
        .beamstep(&["test", script])
        .assert_status(1)
        .assert_says("`always byte(x) > 97` was breached");
}

#[test]
fn the_report_and_the_coverage_show_what_was_never_reached() {
    let folder = game(&WALK.replace("ld hl,x", "xor a\n call nz,unused\n ld hl,x"));
    let options = ["--frames", "3000", "--report", "new/r.html", "--coverage", "lcov.info"];
    let (ran, json) = explore(&folder, &options);
    ran.assert_status(0);
    assert_eq!(json["unreached"][0]["name"], "unused");
    assert!(folder.read_text("new/r.html").contains("<dt>unused</dt>"));
    assert!(folder.read_text("lcov.info").contains("FNDA:0,unused"));
}

#[test]
fn the_coverage_has_lines_that_ran_once_in_a_while_and_left_no_trace() {
    // Each `nop` runs in one pass only, after so many presses of Q.
    let rare: String = (2..10).map(|tens| format!(" cp {tens}0\n jr nz,$+3\n nop\n")).collect();
    let folder =
        game(&format!("rr c\n ret nc\n ld hl,x\n inc (hl)\n ld a,(hl)\n{rare} ret\nx: db 0"));
    let aims = ["--keys", "q", "--track", "byte(x)", "--until", "byte(x) == 100"];
    explore(&folder, &[&aims[..], &["--coverage", "c.info"]].concat()).0.assert_status(0);
    let lcov = folder.read_text("c.info");
    assert!(lcov.contains("LF:36\nLH:36") && !lcov.contains("BRDA"), "{lcov}");
}

#[test]
fn the_coverage_has_lines_in_whose_place_other_code_ran_first() {
    // Every pass copies code to `slot`: other code until the 40th press of Q, and then its own.
    let folder = game(
        "rr c\n ld a,(x)\n adc a,0\n ld (x),a\n cp 40\n sbc a,a\n and 6\n ld e,a\n ld d,0
 ld hl,own\n add hl,de\n ld de,slot\n ld bc,6\n ldir\n call slot\n ret
slot: ld a,1\n inc a\n inc a\n inc a\n ret
own: db $3E,1,$3C,$3C,$3C,$C9\nother: db $06,2,$05,$05,$05,$C9\nx: db 0",
    );
    let aims = ["--keys", "q", "--track", "byte(x)", "--until", "byte(x) == 50"];
    explore(&folder, &[&aims[..], &["--coverage", "c.info"]].concat()).0.assert_status(0);
    let lcov = folder.read_text("c.info");
    assert!(lcov.contains("FNDA:1,slot") && !lcov.contains(",0\n"), "{lcov}");
}

#[test]
fn mistakes_are_refused_before_the_search() {
    let folder = game(WALK);
    for (option, value, words) in [
        ("--track", "byte(y)", "unknown name `y`"),
        ("--keys", "q f13", "no key `f13`"),
        ("--avoid", "byte(lives) == 3", "holds at the start"),
    ] {
        folder
            .beamstep(&["explore", "game.tap", option, value])
            .assert_status(2)
            .assert_says(words);
    }
}
