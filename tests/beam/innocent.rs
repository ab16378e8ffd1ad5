//! Programs that must not be said to flicker.

use serde_json::{Value, json};

use crate::common::{Folder, project_file};
use crate::engine::{Background, CPC, CPC_FLIP, Engine, Method, Program, ZX, check_all, json_of};

/// By then the beam has passed the sprites.
const AFTER_THE_BEAM: &str = "call frame / delay 36000";

fn is_clean(_: &Engine, json: &Value) -> bool {
    json["verdict"] == "clean"
}

fn is_no_flicker(_: &Engine, json: &Value) -> bool {
    json["verdict"] != "flicker"
}

fn each_kind<'a>(main: &'a str, more: &'a str) -> impl Iterator<Item = Engine<'a>> {
    Engine::all_kinds().into_iter().map(move |engine| Engine { main, more, ..engine })
}

#[test]
fn an_update_behind_the_beam_is_clean_however_the_sprites_move() {
    let main = format!("{AFTER_THE_BEAM} / call erase / call move / call draw");
    for step in [0, 1, 4, 8] {
        check_all(each_kind(&main, "").map(|engine| Engine { step, ..engine }), is_clean);
    }
}

#[test]
fn an_update_ahead_of_the_beam_is_clean() {
    let places = &[(2, 150), (10, 170)];
    check_all(each_kind(ZX.main, "").map(|engine| Engine { places, step: 1, ..engine }), is_clean);
}

fn blinks(away: u64, period: u64) -> impl Fn(&Engine, &Value) -> bool {
    move |engine, json| {
        is_clean(engine, json)
            && json["findings"][0]["rhythm"] == json!({"away": away, "period": period})
    }
}

#[test]
fn a_sprite_that_some_passes_leave_out_blinks() {
    for (mask, away) in [(1, 1), (7, 1), (6, 2), (30, 2)] {
        let main = format!(
            "{AFTER_THE_BEAM} / ld hl,clock / ld a,(hl) / and {mask} / call nz,erase / \
             ld hl,clock / inc (hl) / ld a,(hl) / and {mask} / call nz,draw"
        );
        let engines =
            each_kind(&main, "clock: db 3").filter(|it| it.background != Background::Noise);
        check_all(engines.step_by(2), blinks(away, mask + away));
    }
}

#[test]
fn a_sprite_that_is_away_for_three_frames_or_more_blinks() {
    for (on, off) in [(3, 3), (16, 16), (30, 4)] {
        let main = format!(
            "rept {on} / call frame / endm / delay 36000 / call erase / rept {off} / call frame / endm / delay 36000 / call draw"
        );
        let engines = each_kind(&main, "").filter(|it| it.background != Background::Noise);
        check_all(engines.step_by(2), blinks(off, on + off));
    }
}

#[test]
fn a_game_that_never_waits_may_leave_a_lone_sprite_out_of_a_pass() {
    for (mask, pause) in [(7, 66_000), (14, 62_000), (7, 90_000)] {
        // Now and then the beam does catch it, in the gap of an ordinary pass.
        let main = format!(
            "call erase / ld hl,clock / inc (hl) / ld a,(hl) / and {mask} / call nz,draw / delay {pause}"
        );
        let engine =
            Engine { main: &main, more: "clock: db 3", places: &[(2, 8)], size: (2, 4), ..ZX };
        check_all([engine, Engine { machine: "cpc464", ..engine }], |_, json| {
            let rules = json["findings"].as_array().unwrap().iter().map(|it| &it["rule"]);
            rules.filter(|&rule| rule != "gap").eq([&json!("left_out")])
        });
    }
}

/// Shows two pictures by turns, each for some frames, with the routine `put` or `wipe` and `put`.
fn animation(pictures: [&str; 2], frames: u32, is_wiped: bool) -> Value {
    let show = |name: &str| {
        let wipe = if is_wiped { "call wipe" } else { "" };
        format!("rept {frames} / halt / endm / {wipe} / ld de,{name} / call put")
    };
    let more = format!(
        "wipe: ld hl,$5005 / ld b,8 / wipe_row: ld (hl),0 / inc h / djnz wipe_row / ret / \
         put: ld hl,$5005 / ld b,8 / put_row: ld a,(de) / ld (hl),a / inc de / inc h / djnz put_row / ret / \
         one: db {} / other: db {}",
        pictures[0], pictures[1]
    );
    Engine { main: &format!("{} / {}", show("one"), show("other")), more: &more, ..ZX }.analyse()
}

#[test]
fn an_animation_that_comes_back_to_one_picture_is_no_blink() {
    let (large, blank) = ("60,126,255,255,255,255,126,60", "0,0,0,0,0,0,0,0");
    for (frames, is_wiped) in
        [(1, false), (4, false), (12, false), (1, true), (4, true), (12, true)]
    {
        for small in ["0,0,24,60,60,24,0,0", "0,0,0,24,24,0,0,0", "0,126,66,66,66,66,126,0"] {
            let json = animation([large, small], frames, is_wiped);
            assert_eq!(json["findings"], json!([]), "{frames} {is_wiped} {small}");
        }
        let json = animation([large, blank], frames, is_wiped);
        assert_ne!(json["findings"], json!([]), "{frames} {is_wiped}");
    }
}

#[test]
fn one_message_that_replaces_another_is_no_flicker() {
    let more = "renew: call erase / delay 24000 / ld hl,draw_row+4 / ld a,(hl) / xor $C3 / ld (hl),a / call draw / ret";
    check_all(
        [ZX, CPC].map(|it| Engine { main: "call frame / every 120, renew", more, ..it }),
        is_no_flicker,
    );
}

#[test]
fn an_ink_that_changes_with_every_frame_is_no_flicker() {
    let paint =
        |ink: u8| format!("ld hl,$5900 / ld de,$5901 / ld bc,31 / ld (hl),{ink} / ldir / halt");
    let main = format!("{} / {}", paint(56), paint(58));
    check_all([Engine { main: &main, background: Background::Stripes, ..ZX }], is_clean);
}

#[test]
fn a_flash_that_stands_for_one_frame_is_clean() {
    let main = format!(
        "{AFTER_THE_BEAM} / call erase / rept 30 / call frame / endm / delay 36000 / call draw"
    );
    check_all(each_kind(&main, ""), is_clean);
}

#[test]
fn a_sprite_that_is_drawn_only_while_the_beam_passes_is_clean() {
    let (main, places) = ("call frame / call draw / delay 44000 / call erase", &[(2, 64)]);
    check_all([ZX, CPC].map(|engine| Engine { main, places, ..engine }), is_clean);
}

#[test]
fn updates_that_skip_their_waits_are_clean_if_they_miss_the_beam() {
    // Each pass takes about a frame, so that all three stay behind the beam.
    let main = format!(
        "{AFTER_THE_BEAM} / rept 3 / call erase / call move / call draw / delay 58000 / endm"
    );
    let spectrum = each_kind(&main, "")
        .filter(|engine| !engine.is_cpc() && engine.method != Method::Attributes);
    check_all(spectrum.map(|engine| Engine { step: 1, ..engine }), is_no_flicker);
}

#[test]
fn a_change_of_room_is_no_fault() {
    let more = "room: call clear / call paint / call draw / ret";
    let main = format!("{AFTER_THE_BEAM} / call erase / call draw / every 120, room");
    check_all(each_kind(&main, more), is_clean);
}

#[test]
fn scrolling_by_two_passes_of_a_pixel_is_no_flicker() {
    let more = "scroll: ld a,($4000) / rla / ld hl,$41FF / ld bc,2 / bits: rl (hl) / dec hl / djnz bits / dec c / jr nz,bits / ret";
    let main = "halt / delay 9000 / call scroll / call scroll";
    check_all([Engine { main, more, background: Background::Noise, ..ZX }], is_no_flicker);
}

#[test]
fn one_late_byte_is_no_flicker() {
    let main = "halt / ld hl,$4020 / ld (hl),0 / delay 20000 / ld (hl),255";
    check_all([Engine { main, ..ZX }], is_clean);
}

#[test]
fn screen_memory_borrowed_behind_the_beam_is_clean() {
    let main = format!("{AFTER_THE_BEAM} / call draw / call erase");
    check_all([ZX, CPC].map(|engine| Engine { main: &main, ..engine }), is_clean);
}

#[test]
fn flash_and_invisible_pixels_are_clean() {
    let late = |attribute: u8| {
        format!(
            "ld hl,$5800 / ld de,$5801 / ld bc,767 / ld (hl),{attribute} / ldir / again: {} / jr again",
            crate::engine::LATE
        )
    };
    check_all([Engine { main: &late(0b0010_0100), ..ZX }], is_no_flicker);
    let flashing = "ld a,$B8 / ld ($5822),a / halt";
    check_all([Engine { main: flashing, ..ZX }], is_clean);
}

/// Erases and draws slowly on the hidden screen, and shows it `when` done.
fn flipping_128k(when: &str) -> Value {
    let source = format!(
        "org $8000 / di / ld sp,$B000 / ld iy,$5C3A / im 1 / \
         ld a,$17 / call page / ld hl,$D800 / ld de,$D801 / ld bc,767 / ld (hl),56 / ldir / ei / \
         main: xor a / call fill / ld bc,1200 / call think / ld hl,pattern / inc (hl) / ld a,(hl) / or 1 / call fill / \
         halt / {when} / ld a,(paging) / xor $0A / call page / jr main / \
         page: ld (paging),a / ld bc,$7FFD / out (c),a / ret / \
         fill: ld hl,$C004 / ld b,192 / ld de,32 / fill_byte: ld (hl),a / add hl,de / djnz fill_byte / ret / \
         think: dec bc / ld a,b / or c / jr nz,think / ret / paging: db 0 / pattern: db 0"
    );
    Program::assemble("zx128", &source.replace("inc (hl)", "inc (hl) / inc (hl)"))
        .json("flicker", &[])
}

#[test]
fn flipping_the_128ks_screens_is_clean_in_the_border_and_tears_in_the_paper() {
    assert_eq!(flipping_128k("")["verdict"], "clean");
    let torn = flipping_128k("ld bc,1200 / call think");
    assert_eq!([&torn["verdict"], &torn["findings"][0]["cause"]], ["tearing", "flip"]);
}

#[test]
fn flipping_a_cpcs_screens_is_clean() {
    let main = "call erase / call move / delay 24000 / call draw / call frame / call flip";
    let engine =
        Engine { main: &format!("call flip / again: {main} / jr again"), more: CPC_FLIP, ..CPC };
    check_all([engine, Engine { machine: "cpc6128", ..engine }], is_clean);
}

#[test]
fn copying_a_back_buffer_tears_on_both_machines() {
    for (engine, screen, buffer, bytes) in
        [(ZX, 0x4000, 0xC000, 0x1800), (CPC, 0xC000, 0x4000, 0x4000)]
    {
        let main = format!(
            "ld hl,{buffer} / ld de,{buffer}+1 / ld bc,{bytes}-1 / inc (hl) / ldir / call frame / \
             ld hl,{buffer} / ld de,{screen} / ld bc,{bytes} / ldir"
        );
        check_all([Engine { main: &main, ..engine }], |_, json| json["verdict"] == "tearing");
    }
}

#[test]
fn sprites_that_rub_out_their_own_trail_do_not_flicker() {
    let more = "slide: ld a,(shift) / ld l,a / ld h,$40 / ld b,8 / \
                slide_row: ld (hl),0 / inc l / ld (hl),126 / inc l / ld (hl),126 / dec l / dec l / inc h / djnz slide_row / ret";
    for main in [
        "call frame / delay 14500 / call move / call slide",
        "call move / call slide / delay 20000",
    ] {
        check_all([Engine { main, more, step: 1, ..ZX }], is_no_flicker);
    }
}

#[test]
fn two_colours_in_a_cell_are_raster_work() {
    let main = "halt / ld a,16 / ld ($5900),a / delay 29200 / ld a,32 / ld ($5900),a";
    check_all([Engine { main, background: Background::Stripes, ..ZX }], |_, json| {
        json["verdict"] == "clean" && json["findings"][0]["kind"] == "raster"
    });
}

#[test]
fn loading_from_tape_is_no_flicker() {
    let tape = project_file("examples/fourspriter/steady.tap");
    let insert = format!("insert \"{}\"", tape.display());
    let lines = ["wait 100", &insert, "type \"j\\\"\\\"\\n\"", "tape play"]
        .map(|line| ["-e", line])
        .concat();
    let json = json_of(
        &Folder::new().beamstep(&[&["flicker", "--frames", "1500", "--json"], &lines[..]].concat()),
    );
    assert_ne!(json["verdict"], "flicker", "{json}");
}

#[test]
fn a_room_that_the_firmware_wipes_line_by_line_is_no_flicker() {
    // A field of one pen shrinks from the left and the right, by the graphics VDU's lines in pen 0.
    let source = "org $8000 / xor a / call $BC0E / ld hl,$C000 / ld de,$C001 / ld bc,$3FFF / ld (hl),$33 / ldir / \
                  xor a / call $BBDE / ld de,0 / wipe: call line / ld hl,636 / or a / sbc hl,de / ex de,hl / call line / \
                  ld hl,640 / or a / sbc hl,de / ex de,hl / jr wipe / \
                  line: push de / ld hl,100 / call $BBC0 / pop de / push de / ld hl,300 / call $BBF6 / pop de / ret";
    let json = Program::assemble("cpc464", source).json("flicker", &["--no-cure"]);
    assert!(json["verdict"].is_string() && json["verdict"] != "flicker", "{json}");
}

#[test]
fn with_no_waits_a_lone_sprite_blinks_if_a_pass_neither_erases_nor_draws_it() {
    let [erase, draw] =
        ["erase", "draw"].map(|job| format!("ld a,(clock) / and 7 / call nz,{job} / ld hl,clock"));
    let usual = format!("{erase} / inc (hl) / {draw} / delay 66000");
    let drawing_first = format!("{draw} / delay 66000 / {erase} / inc (hl)");
    for (engine, main, sync) in [
        (ZX, &usual, &[][..]),
        (CPC, &usual, &[]),
        (ZX, &usual, &["--sync", "main"]),
        (ZX, &drawing_first, &[]),
        (CPC, &drawing_first, &[]),
    ] {
        let engine =
            Engine { main, more: "clock: db 3", places: &[(2, 8)], size: (2, 4), ..engine };
        let json = engine.build().json("flicker", &[sync, &["--no-cure"]].concat());
        let rules = json["findings"].as_array().unwrap().iter().map(|it| &it["rule"]);
        assert!(rules.filter(|&rule| rule != "gap").eq([&json!("left_out")]), "{engine:?} {json}");
    }
}
