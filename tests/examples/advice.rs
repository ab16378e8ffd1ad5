//! The flicker analysis's advice, checked by following it in the Fourspriter game.

use serde_json::Value;

use crate::{START, edited};

const ALL_TOGETHER: &str =
    "call restore_sprites / call think / call save_sprites / call draw_sprites";
const ONE_BY_ONE: &str = "call think / each_record redraw, actors, SPRITES, ACTOR_SIZE";
const FROM_THE_TOP: &str = "ld c,0 / _row: ld ix,actors / ld b,SPRITES / _one: ld a,(ix+ROW) / cp c / \
    push bc / call z,redraw / pop bc / ld de,ACTOR_SIZE / add ix,de / djnz _one / \
    inc c / ld a,c / cp 24 / jr c,_row";

/// The analysis with this update, where `think` and the shading of each cell take so many passes of
/// a loop.
fn analyse(update: &str, think: u64, shade: u64) -> Value {
    let delay = |name, passes| {
        format!("{name}: ld bc,{passes} / _on: dec bc / ld a,b / or c / jr nz,_on / ret")
    };
    let update = format!(
        "update_sprites: {update} / ret / redraw: call restore_sprite / call save_sprite / jp draw_sprite / {} / {} / unused:",
        delay("think", think),
        delay("shade", shade)
    );
    let edits = [
        ("update_sprites:", &*update.replace(" / ", "\n ")),
        ("draw_cell:", "draw_cell: call shade"),
    ];
    let lines = START.lines().chain(["hold space"]).flat_map(|line| ["-e", line]);
    let command = ["flicker", "fourspriter/steady.tap", "--json", "--frames", "150"];
    let ran = edited("fourspriter/sprites.asm", &edits)
        .beamstep(&Vec::from_iter(command.into_iter().chain(lines)));
    serde_json::from_str(&ran.stdout).unwrap()
}

fn advice<'a>(analysis: &'a Value, kind: &str) -> Option<&'a Value> {
    analysis["cure"]["advice"].as_array()?.iter().find(|advice| advice["kind"] == kind)
}

/// The bad frames that are left must be those predicted, within a fifth of what there were. Where
/// the advice goes with a wait, that is the one that the analysis then offers.
#[track_caller]
fn assert_predicted(before: &Value, kind: &str, after: &Value) {
    let advice = advice(before, kind).unwrap_or_else(|| panic!("{}", before["cure"]));
    let with_wait =
        after["cure"]["frames_flickered_after"].as_u64().filter(|_| !advice["wait_at"].is_null());
    let [had, predicted, has] =
        [before, advice, after].map(|it| it["frames_flickered"].as_u64().unwrap());
    assert!(
        with_wait.unwrap_or(has).abs_diff(predicted) * 5 <= had,
        "{had} to {has}: {advice}\n{}",
        after["cure"]
    );
}

#[test]
fn logic_between_erasing_and_drawing_is_cured_as_predicted_by_moving_it_or_speeding_it_up() {
    let before = analyse(ALL_TOGETHER, 1900, 1);
    assert_predicted(&before, "redraw_at_once", &analyse(ONE_BY_ONE, 1900, 1));
    let faster = advice(&before, "faster").unwrap();
    assert_eq!(faster["routine"]["symbol"], "think");
    let percent = faster["percent"].as_u64().unwrap();
    assert_predicted(&before, "faster", &analyse(ALL_TOGETHER, 19 * (100 - percent), 1));
}

#[test]
fn slow_sprites_are_cured_as_predicted_by_taking_them_from_the_top_down() {
    let before = analyse(ALL_TOGETHER, 1, 130);
    assert_predicted(&before, "order_of_height", &analyse(FROM_THE_TOP, 1, 130));
}

#[test]
fn a_game_that_only_saves_the_background_in_between_is_not_told_to_redraw_at_once() {
    let analysis = analyse(ONE_BY_ONE, 1, 130);
    assert!(advice(&analysis, "faster").is_some(), "{}", analysis["cure"]);
    assert_eq!(advice(&analysis, "redraw_at_once"), None);
}
