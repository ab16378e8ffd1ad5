//! Programs that flicker, each in every kind of engine.

use serde_json::{Value, json};

use crate::common::Folder;
use crate::engine::json_of;
use crate::engine::{Background, CPC, Engine, LATE, Method, Program, ZX, check_all};

fn with(main: &'static str, more: &'static str) -> impl Iterator<Item = Engine<'static>> {
    Engine::all_kinds().into_iter().map(move |engine| Engine { main, more, ..engine })
}

fn is_blamed(engine: &Engine, json: &Value) -> bool {
    let (worst, [eraser, drawer]) = (&json["findings"][0], engine.routines());
    json["verdict"] == "flicker"
        && worst["erased_by"]["symbol"] == eraser
        && worst["drawn_by"]["symbol"] == drawer
}

fn hits(frames: u64) -> impl Fn(&Engine, &Value) -> bool {
    move |engine, json| is_blamed(engine, json) && json["findings"][0]["frames_hit"] == frames
}

#[test]
fn sprites_that_are_late_in_every_frame_flicker_in_every_frame() {
    check_all(with(LATE, ""), hits(100));
    check_all(with(LATE, "").map(|engine| Engine { step: 1, size: (4, 8), ..engine }), is_blamed);
}

#[test]
fn the_area_is_in_the_machines_own_pixels_from_the_papers_corner() {
    let area =
        |engine: Engine| Engine { main: LATE, ..engine }.analyse()["findings"][0]["area"].clone();
    assert_eq!(area(ZX), json!({"x": 16, "y": 8, "width": 80, "height": 40}));
    assert_eq!(area(CPC), json!({"x": 8, "y": 8, "width": 40, "height": 40}));
    let in_mode_0 = Engine { handler: "ld bc,$7F8C / out (c),c", ..CPC };
    assert_eq!(area(in_mode_0), json!({"x": 4, "y": 8, "width": 20, "height": 40}));
}

#[test]
fn a_sprite_that_jumps_its_whole_width_flickers() {
    let plain = |engine: &Engine| engine.background != Background::Noise;
    let at_half_rate = "call frame / call frame / call erase / call move / delay 24000 / call draw";
    for main in [LATE, at_half_rate] {
        check_all(
            with(main, "").filter(plain).map(|engine| Engine { step: 4, ..engine }),
            is_blamed,
        );
    }
}

#[test]
fn a_sprite_that_jumps_onto_scenery_and_destroys_it_flickers() {
    let source = |paint: &str, delay: u32| {
        let rows = |name: &str, value: &str| {
            format!(
                "{name}: ld hl,(place) / ld b,8 / {name}_row: {value} / ld (hl),a / inc l / ld (hl),a / \
                 dec l / inc h / djnz {name}_row / ret"
            )
        };
        format!(
            " org $8000 / ld hl,$4000 / paint: {paint} / ld (hl),a / inc hl / ld a,h / cp $58 / jr nz,paint / \
             ei / main: halt / halt / call erase / ld hl,place / inc (hl) / inc (hl) / ld bc,{delay} / \
             think: dec bc / ld a,b / or c / jr nz,think / call draw / jr main / {} / {} / place: dw $4800",
            rows("erase", "xor a"),
            rows("draw", "ld a,b / and 6 / xor $7C"),
        )
    };
    let noise = "ld a,e / add a,a / add a,a / add a,e / inc a / ld e,a / xor h";
    for paint in ["ld a,255", "ld a,l / and 4 / jr z,$+4 / ld a,$7E", noise] {
        let [late, prompt] = [2300, 1].map(|delay| {
            Program::assemble("zx48", &source(paint, delay)).json("flicker", &["--no-cure"])
        });
        // It is missing from every second frame, and now and then goes back to the left edge.
        assert!(late["frames_flickered"].as_u64() >= Some(40), "{paint}: {late}");
        assert_eq!(prompt["verdict"], "clean", "{paint}");
    }
}

#[test]
fn an_update_in_the_interrupt_handler_flickers() {
    let handler = "call erase / delay 24000 / call draw";
    for main in ["halt", "jr $", "inc hl"] {
        check_all(
            [Engine { main, handler, ..ZX }, Engine { main, handler, method: Method::Xor, ..ZX }],
            hits(100),
        );
    }
}

#[test]
fn a_game_that_waits_by_polling_memory_flickers() {
    let main = "ld hl,ticks / ld a,(hl) / poll: cp (hl) / jr z,poll / call erase / delay 50000 / call draw";
    check_all(
        [Engine { main, more: "ticks: db 0", handler: "ld hl,ticks / inc (hl)", ..ZX }],
        hits(100),
    );
}

#[test]
fn one_late_update_among_good_ones_is_found_with_its_frame() {
    let main = "call frame / every 50, spawn";
    for more in [
        "spawn: call erase / delay 24000 / call draw / ret",
        "spawn: call erase / delay 56000 / call draw / ret",
    ] {
        check_all(with(main, more), |engine, json| {
            let frames = &json["findings"][0]["hit"];
            hits(2)(engine, json) && frames[0] == json["findings"][0]["first_frame"]
        });
    }
}

#[test]
fn an_erase_that_outlasts_a_frame_flickers() {
    check_all(
        with("call frame / call frame / call erase / delay 110000 / call draw", ""),
        is_blamed,
    );
}

#[test]
fn a_game_that_never_waits_flickers() {
    check_all(
        with("call erase / call move / delay 12000 / call draw / delay 91000", ""),
        is_blamed,
    );
    check_all(with("call erase / delay 3000 / call draw / delay 21000", ""), is_blamed);
}

#[test]
fn a_sprite_left_erased_across_a_wait_drops_out() {
    let main = "call frame / delay 40000 / call redraw / every 30, lift";
    let more = "lift: call erase / ld a,1 / ld (lifted),a / ret / lifted: db 0 / \
                redraw: ld hl,lifted / ld a,(hl) / ld (hl),0 / or a / call z,erase / call move / call draw / ret";
    for step in [0, 1] {
        check_all(with(main, more).map(|engine| Engine { step, ..engine }), |_, json| {
            json["findings"][0]["cause"] == "dropout"
                && (3..=4).contains(&json["findings"][0]["frames_hit"].as_u64().unwrap())
        });
    }
}

#[test]
fn a_still_sprite_that_is_only_ever_redrawn_across_a_wait_drops_out() {
    let engines = with(
        "call frame / every 40, renew",
        "renew: call erase / call frame / call move / call draw / ret",
    );
    let plain = engines.filter(|engine| engine.background != Background::Noise);
    check_all(plain.map(|engine| Engine { step: 3, ..engine }), |engine, json| {
        is_blamed(engine, json) && json["findings"][0]["cause"] == "dropout"
    });
}

#[test]
fn a_slow_game_drops_out_for_one_of_its_updates() {
    let main = "call frame / call frame / call frame / delay 40000 / call erase / call draw / every 20, erase";
    check_all([ZX, CPC].map(|engine| Engine { main, ..engine }), |_, json| {
        json["findings"][0]["cause"] == "dropout"
    });
}

#[test]
fn a_sprite_hidden_by_its_attribute_as_the_beam_passes_flickers() {
    let main = "halt / ld a,63 / ld ($5822),a / delay 24000 / ld a,56 / ld ($5822),a";
    check_all([Engine { main, ..ZX }], |_, json| json["findings"][0]["frames_hit"] == 100);
}

#[test]
fn basic_that_prints_and_blanks_in_a_loop_flickers_and_a_fast_runner_does_not() {
    let status = |program: &str| {
        let typing = format!(r#"type "10 {program}: GO TO 10\nRUN\n""#);
        let lines = ["wait 100", &typing, "wait 50"].map(|line| ["-e", line]).concat();
        Folder::new().beamstep(&[&["flicker", "--frames", "100"], &lines[..]].concat()).status
    };
    assert_eq!(status(r#"PRINT AT 5,5;\"HELLO\": PRINT AT 5,5;\"     \""#), Some(1));
    assert_eq!(status(r#"FOR x=0 TO 29: PRINT AT 5,x;\" O\": NEXT x"#), Some(0));
}

#[test]
fn a_dropout_as_the_analysis_starts_is_found() {
    let main =
        "call frame / delay 40000 / call erase / call draw / ld hl,lift / srl (hl) / call c,erase";
    let program = Engine { main, more: "lift: db 0", ..ZX }.build();
    program.run("poke lift, 1\nexpect no flicker for 5").assert_status(1);
}

#[test]
fn a_wait_between_erase_and_draw_does_not_hide_the_race() {
    let cpc = with("call frame / call erase / halt / halt / call draw", "").filter(Engine::is_cpc);
    check_all(cpc, hits(100));
    let main = "delay 24000 / call draw / delay 24000 / call erase / call frame";
    let starts_drawn = |engine: &Engine| matches!(engine.method, Method::Opaque | Method::Stack);
    check_all(with(main, "").filter(starts_drawn), is_blamed);
}

#[test]
fn a_screen_that_is_cleared_for_every_update_flickers() {
    let main = "call frame / call clear / call draw / call frame / call frame";
    check_all([Engine { main, ..ZX }], |_, json| {
        json["findings"][0]["erased_by"]["symbol"] == "clear"
    });
    for main in [
        "call clear / call draw / delay 100000",
        "call clear / call frame / call draw / call frame / call frame / call frame",
    ] {
        check_all([Engine { main, ..ZX }], |_, json| json["verdict"] == "flicker");
    }
    let main = "call frame / call clear / call paint / call frame";
    check_all([Engine { main, background: Background::Stripes, ..ZX }], |_, json| {
        json["verdict"] == "flicker" && json["findings"][0]["erased_by"]["symbol"] == "clear"
    });
}

#[test]
fn the_larger_models_flicker_too() {
    check_all(["zx128", "cpc6128"].map(|machine| Engine { machine, main: LATE, ..ZX }), hits(100));
}

#[test]
fn the_second_screen_of_a_128k_is_watched_wherever_it_is_paged() {
    let source = "org $8000 / di / ld sp,$B000 / ld bc,$7FFD / ld a,$1F / out (c),a / \
                  ld hl,$D800 / ld de,$D801 / ld bc,767 / ld (hl),56 / ldir / ld iy,$5C3A / im 1 / ei / \
                  main: halt / xor a / call erase / ld bc,1000 / think: dec bc / ld a,b / or c / jr nz,think / \
                  cpl / call draw / jr main / \
                  erase: ld ($C005),a / ld ($C105),a / ret / draw: ld ($C005),a / ld ($C105),a / ret";
    let json = Program::assemble("zx128", source).json("flicker", &[]);
    assert_eq!(json["findings"][0]["area"], json!({"x": 40, "y": 0, "width": 8, "height": 2}));
    assert_eq!(json["findings"][0]["frames_hit"], 100);
}

#[test]
fn code_that_calls_nothing_is_named_by_its_labels() {
    let main = "halt / ld hl,$4020 / ld b,8 / wipe: ld (hl),0 / inc h / djnz wipe / delay 20000 / \
                ld hl,$4020 / ld b,8 / put: ld (hl),60 / inc h / djnz put";
    let worst = &Engine { main, ..ZX }.analyse()["findings"][0];
    assert_eq!([&worst["erased_by"]["symbol"], &worst["drawn_by"]["symbol"]], ["wipe", "put"]);
}

#[test]
fn sync_names_the_finished_picture_where_waits_do_not() {
    // Erased for most of a slow pass, this is a blink unless the author says otherwise.
    let main = "call erase / delay 250000 / call draw / shown: delay 260000";
    let program = Engine { main, ..ZX }.build();
    assert_ne!(program.json("flicker", &[])["verdict"], "flicker");
    assert!(is_blamed(&ZX, &program.json("flicker", &["--sync", "shown"])));
    program
        .command("flicker", &["--sync", "start"])
        .assert_status(2)
        .assert_says("never got to `--sync`");
}

#[test]
fn the_frames_hit_are_those_whose_pictures_lack_a_sprite() {
    for (machine, pause) in [("zx48", 83_000), ("zx48", 31_000), ("cpc464", 97_000)] {
        let main = format!("call erase / delay 4000 / call draw / delay {pause}");
        let program = Engine { machine, main: &main, ..ZX }.build();
        let shots: String =
            (0..60).map(|frame| format!("wait 1\nscreenshot {frame}.png\n")).collect();
        program.run(&shots).assert_status(0);
        let pictures: Vec<_> =
            (0..60).map(|frame| program.folder.read(&format!("{frame}.png"))).collect();
        let usual = pictures
            .iter()
            .max_by_key(|one| pictures.iter().filter(|other| other == one).count())
            .unwrap();
        let odd: Vec<_> = (0..60).filter(|&frame| pictures[frame] != *usual).collect();
        assert_eq!(
            program.json("flicker", &["--frames", "60"])["findings"][0]["hit"],
            json!(odd),
            "{machine} {pause}"
        );
    }
}

#[test]
fn a_sprite_that_every_pass_erases_before_a_wait_flickers() {
    let plain = |engine: &Engine| engine.background != Background::Noise;
    for (on, off) in [(1, 1), (7, 1), (2, 2)] {
        let main = format!(
            "rept {on} / call frame / endm / call erase / call move / rept {off} / call frame / endm / call draw"
        );
        let places = &[(2, 120), (10, 160)];
        let engines = with("", "").filter(plain).step_by(3);
        check_all(
            engines.map(|it| Engine { main: &main, places, step: on % 2, ..it }),
            |engine, json| is_blamed(engine, json) && json["findings"][0]["rule"] == "wait_in_gap",
        );
    }
}

#[test]
fn a_moving_sprite_that_is_erased_before_a_wait_flickers_on_a_background_with_no_common_values() {
    for (on, off, step) in [(1, 1, 1), (7, 1, 1), (2, 2, 4)] {
        let main = format!(
            "rept {on} / call frame / endm / call erase / call move / rept {off} / call frame / endm / call draw"
        );
        let engines = with("", "").filter(|it| it.background == Background::Noise);
        check_all(
            engines.map(|it| Engine { main: &main, places: &[(2, 120), (10, 160)], step, ..it }),
            |engine, json| is_blamed(engine, json) && json["findings"][0]["rule"] == "wait_in_gap",
        );
    }
}

#[test]
fn a_sprite_that_outlasts_the_beam_only_in_long_passes_flickers_in_the_others() {
    let main = "call erase / call frame / call draw / ld hl,clock / inc (hl) / ld a,(hl) / and 3 / \
                jr z,main / delay 56000";
    check_all(
        [ZX, CPC].map(|it| Engine { main, more: "clock: db 0", places: &[(2, 80)], ..it }),
        |engine, json| hits(24)(engine, json) || hits(25)(engine, json),
    );
}

#[test]
fn sprites_that_take_turns_at_one_wait_flicker() {
    let main = "ld a,(sprites) / xor 16 / ld (sprites),a / call erase / call frame / call draw";
    check_all([Engine { main, places: &[(2, 8)], ..ZX }], |_, json| json["verdict"] == "flicker");
}

#[test]
fn basic_is_blamed_by_its_lines() {
    for (machine, shown, blank) in [
        ("zx48", r#"PRINT AT 10,5;\"<#>\": FOR i=1 TO 3: NEXT i"#, r#"PRINT AT 10,5;\"   \""#),
        ("cpc464", r#"LOCATE 5,10:PRINT\"<#>\":FOR i=1 TO 20:NEXT"#, r#"LOCATE 5,10:PRINT\"   \""#),
        (
            "cpc6128",
            r#"LOCATE 5,10:PRINT\"<#>\":FOR i=1 TO 20:NEXT"#,
            r#"LOCATE 5,10:PRINT\"   \""#,
        ),
    ] {
        let go_to = if machine == "zx48" { "GO TO" } else { "GOTO" };
        let typing = format!(r#"type "10 {shown}\n20 {blank}\n30 {go_to} 10\nRUN\n""#);
        let lines = ["wait 100", &typing, "wait 50"].map(|line| ["-e", line]).concat();
        let options = ["flicker", "--machine", machine, "--frames", "100", "--json"];
        let json = json_of(&Folder::new().beamstep(&[&options[..], &lines].concat()));
        let worst = &json["findings"][0];
        assert_eq!(json["verdict"], "flicker", "{machine}");
        assert_eq!([&worst["erased_by"]["basic_line"], &worst["drawn_by"]["basic_line"]], [20, 10]);
    }
}

#[test]
fn the_games_calls_are_blamed_for_what_the_firmware_draws() {
    let more = "wipe: ld a,32 / jr print / put: ld a,'#' / \
                print: ld hl,$4000 / ld ($5C84),hl / ld hl,$1821 / ld ($5C88),hl / call $09F4 / ret";
    let main = "ld iy,$5C3A / res 0,(iy+2) / halt / call wipe / delay 20000 / call put";
    let worst = &Engine { main, more, ..ZX }.analyse()["findings"][0];
    assert_eq!([&worst["erased_by"]["symbol"], &worst["drawn_by"]["symbol"]], ["wipe", "put"]);
}

#[test]
fn a_hardware_scrolls_new_column_flickers_if_it_is_drawn_after_the_beam() {
    let more = "scroll: ld hl,(start_word) / inc hl / ld a,h / and 3 / ld h,a / ld (start_word),hl / \
                ld bc,$BC0C / out (c),c / inc b / or $30 / out (c),a / \
                ld bc,$BC0D / out (c),c / inc b / out (c),l / ret / start_word: dw 0 / \
                column: ld hl,(start_word) / ld c,l / ld de,119 / add hl,de / add hl,hl / ld b,6 / \
                cell: ld a,h / and 7 / or $C0 / ld h,a / push hl / \
                rept 8 / ld (hl),c / inc l / ld (hl),c / dec l / ld a,h / add a,8 / ld h,a / endm / \
                pop hl / ld de,80 / add hl,de / djnz cell / ret";
    let analyse = |main| Engine { main, more, ..CPC }.analyse();
    assert_eq!(analyse("call frame / call scroll / call column")["verdict"], "clean");
    let late = analyse("call frame / call scroll / delay 56000 / call column");
    let worst = &late["findings"][0];
    assert_eq!([&worst["rule"], &worst["drawn_by"]["symbol"]], ["scroll", "column"]);
}

#[test]
fn a_flicker_is_one_finding_and_is_not_told_again_as_tearing() {
    let engine = Engine {
        main: "call erase / call move / delay 9000 / call draw / delay 91000",
        step: 1,
        ..ZX
    };
    check_all([engine, Engine { method: Method::Xor, ..engine }], |_, json| {
        let faults = json["findings"].as_array().unwrap().iter().filter(|it| it["kind"] != "blink");
        faults.count() == 1 && json["frames_flickered"] == json["findings"][0]["frames_hit"]
    });
}

#[test]
fn with_no_waits_a_gap_across_the_end_of_the_loop_is_no_blink() {
    // The sprite stands for three passes in four, and is erased at the foot of the fourth.
    let main = "delay 40000 / call draw / delay 30000 / every 4,erase / delay 10000";
    check_all([ZX, CPC].map(|engine| Engine { main, places: &[(2, 8)], ..engine }), |_, json| {
        json["verdict"] == "flicker"
    });
}
