//! `beamstep info`.

use beamstep::media::basic::sinclair;
use serde_json::{Value, json};

use crate::common::Folder;
use crate::samples::*;

fn as_json(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.beamstep(&["info", name, "--json"]).assert_status(0).stdout)
        .unwrap()
}

#[test]
fn a_tape_has_names_lengths_checksums_play_time_and_a_listing() {
    let mut code = file(3, "sprites", 40_000, &[0; 100]);
    code[1][50] = 1;
    let folder = Folder::new();
    folder.write("a.tap", [program("loader"), tap(&code)].concat());
    let info = as_json(&folder, "a.tap");
    let column = |key: &str| {
        info["blocks"].as_array().unwrap().iter().map(|block| block[key].clone()).collect::<Value>()
    };
    assert_eq!([&info["format"], &info["machine"]], ["TAP", "zx48"]);
    assert_eq!(column("name"), json!(["loader", null, "sprites", null]));
    assert_eq!(column("length"), json!([19, 14, 19, 102]));
    assert_eq!(column("checksum"), json!(["ok", "ok", "ok", "bad"]));
    // 3223 leader pulses, the sync, 17 ones, 799 zeroes and a second's pause.
    assert_eq!(column("seconds")[3], 3.404);
    assert_eq!(info["listings"], json!([{"name": "loader", "lines": ["10 PRINT \"went\""]}]));
    folder
        .beamstep(&["info", "a.tap"])
        .assert_says("Bytes \"sprites\" CODE 40000,100")
        .assert_says("  10 PRINT");
}

#[test]
fn every_keyword_is_listed_as_the_rom_prints_it() {
    let folder = Folder::new();
    let ran =
        folder.run("type \"FOR i=165 TO 255: PRINT CHR$ i;: NEXT i\\n\"\nwait 100\nprint text");
    let listed = (165..=255).flat_map(|token| sinclair::list(&[0, 0, 2, 0, token, 13]));
    let listed: String = listed.map(|line| line[1..].replace(' ', "")).collect();
    assert!(
        ran.printed().concat().replace(' ', "").starts_with(&listed),
        "{listed}\n{}",
        ran.stdout
    );
}

#[test]
fn a_number_that_is_not_what_it_shows_is_listed_with_its_value() {
    let line = b"\0\x01\x11\0\xF9\xC00\x0E\0\0\0\x80\0+1\x0E\x81\0\0\0\0";
    assert_eq!(sinclair::list(line), ["1 RANDOMIZE USR 0{=32768}+1"]);
}

#[test]
fn a_snapshot_has_its_registers() {
    let folder = Folder::new();
    folder.run("machine zx128\nset pc = 0x8123\nset hl' = 0xBEEF\nsnapshot a.z80").assert_status(0);
    let info = as_json(&folder, "a.z80");
    assert_eq!(info["machine"], "zx128");
    assert_eq!([&info["registers"]["pc"], &info["registers"]["hl'"]], [0x8123, 0xBEEF]);
    folder.beamstep(&["info", "a.z80"]).assert_says("PC   8123").assert_says("HL'  BEEF");
}

#[test]
fn names_cannot_drive_the_terminal() {
    let folder = Folder::new();
    folder.write(
        "a.zip",
        zip(&[("\x1B[2J.tap", &program("\x1B[31m\n")), ("z\x07.tap", &program("b"))]),
    );
    let ran = folder.beamstep(&["info", "a.zip"]);
    assert!(!(ran.assert_status(0).stdout.clone() + &ran.stderr).contains(['\x1B', '\x07']));
}
