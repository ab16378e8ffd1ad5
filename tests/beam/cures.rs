//! The advice, checked by writing it into the program.

use serde_json::Value;

use crate::engine::{CPC, Engine, LATE, ZX, check_all};

fn number(json: &Value, field: &str) -> u64 {
    json["cure"][field].as_u64().unwrap_or_else(|| panic!("{field}: {json}"))
}

fn advised_loop(json: &Value) -> String {
    format!("ld bc,{} / cure: dec bc / ld a,b / or c / jr nz,cure", number(json, "loop_count"))
}

#[test]
fn the_advised_loop_cures_every_kind_of_engine() {
    let engines =
        Engine::all_kinds().into_iter().map(|engine| Engine { main: LATE, step: 1, ..engine });
    check_all(engines, |engine, json| {
        let main = LATE.replacen(" / ", &format!(" / {} / ", advised_loop(json)), 1);
        Engine { main: &main, ..*engine }.analyse()["verdict"] != "flicker"
    });
}

#[test]
fn both_ends_of_the_advised_range_work_and_well_outside_it_does_not() {
    let update = "delay 6000 / call erase / delay 14000 / call draw";
    for engine in [ZX, CPC] {
        let verdict_after = |ticks: u64| {
            let main = format!("call frame / delay {ticks} / {update}");
            Engine { main: &main, ..engine }.analyse()["verdict"].clone()
        };
        let json = Engine { main: &format!("call frame / {update}"), ..engine }.analyse();
        // The range is of starting times, and so holds the interrupt's time as well as the delay.
        let (from, to) = (number(&json, "start_from_t"), number(&json, "start_to_t"));
        assert!(json["cure"]["same_frame_rate"] == true && to - from > 10_000, "{json}");
        assert_ne!(verdict_after(from), "flicker");
        assert_ne!(verdict_after(to - 600), "flicker");
        assert_eq!(verdict_after(from - 2_000), "flicker");
    }
}

#[test]
fn a_cure_that_costs_frame_rate_says_so() {
    let program =
        Engine { main: "call frame / call erase / delay 44000 / call draw", ..ZX }.build();
    program
        .command("flicker", &[])
        .assert_status(1)
        .assert_says("but 25 updates a second in place of 50");
}

#[test]
fn an_update_that_no_delay_can_save_is_told_how_much_too_long_it_is() {
    let engine = |logic: u64| {
        let main = format!("call frame / call erase / delay {logic} / call draw");
        Engine { main: &main, places: &[(2, 0), (10, 90), (4, 176)], ..ZX }.analyse()
    };
    let json = engine(50_000);
    assert_eq!(json["cure"]["kind"], "too_long");
    let excess = number(&json, "excess_t");
    assert_eq!(engine(50_000 - excess - 1_000)["cure"]["kind"], "delay");
    assert_eq!(engine(50_000 - excess + 1_000)["cure"]["kind"], "too_long");
}

#[test]
fn a_game_that_never_waits_is_told_to() {
    let update = "call erase / delay 12000 / call draw / delay 91000";
    let json = Engine { main: update, ..ZX }.analyse();
    assert_eq!(json["cure"]["after_pc"], Value::Null);
    let main = format!("halt / {} / {update}", advised_loop(&json));
    assert_eq!(Engine { main: &main, ..ZX }.analyse()["verdict"], "clean");
}

#[test]
fn an_update_in_the_interrupt_handler_is_delayed_there() {
    let update = "call erase / delay 14000 / call draw";
    let json = Engine { main: "halt", handler: update, ..ZX }.analyse();
    let handler = format!("{} / {update}", advised_loop(&json));
    assert_eq!(Engine { main: "halt", handler: &handler, ..ZX }.analyse()["verdict"], "clean");
}
