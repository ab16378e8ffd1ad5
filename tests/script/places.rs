//! Symbols in banks and ROMs, several files for one program, and the names that places go by.

use beamstep::common::{Bank, Place, Rom};
use beamstep::debug::symbols::{Names, Symbols};
use beamstep::{Emulator, Model};

use crate::common::Folder;
use crate::toolchains::{START_C, built_by, compile, loaded, sjasmplus};
use crate::{assert_has, mistake, spectrum};

/// The program of the z88dk maps.
const WORK: &str = "org $8000\nstart: ei\nloop: halt\ncall work\ncall work2\njr loop\n\
                    work: ld b,0\ndjnz $\nds 5\nret\nwork2: ret\nend start";

fn profiled(folder: &Folder, program: &str) -> String {
    folder.beamstep(&["profile", program, "--frames", "5"]).printed().join("\n")
}

/// The name of `address`, with `file` as the symbols.
fn name_of(address: u16, file: &str) -> String {
    let folder = Folder::new();
    folder.write("a.sym", file).run("snapshot a.sna").assert_status(0);
    let session = loaded(&folder, "a.sna");
    Names::new(session.symbols(), session.machine()).short(session.machine().place_at(address))
}

#[test]
fn routines_that_share_an_address_each_go_by_their_own_name() {
    let profile = profiled(&sjasmplus(), "game.sna");
    ["Music.play", "Level.step", "far "].into_iter().for_each(|name| assert_has(&profile, name));
    let profile = profiled(&built_by("rasm", &["profbank.sna", "profbank.sym"]), "profbank.sna");
    ["MUSIC_PLAY", "LEVEL_TICK"].into_iter().for_each(|name| assert_has(&profile, name));
}

#[test]
fn a_label_in_ram_is_not_reached_inside_a_rom() {
    let folder = Folder::new();
    // The lower ROM has code at $00B1 that each interrupt runs.
    folder.write("low.sym", "GAME_OVER #B1 B0 L");
    let ran = folder
        .run("machine cpc6128\nwait 60\nsymbols low.sym\nwait pc $B1\nwait pc game_over within 5");
    ran.assert_status(1).assert_says("did not reach `game_over`");
}

#[test]
fn a_z88dk_section_gives_its_bank() {
    let folder = built_by("sjasmplus", &["game.sna"]);
    folder.copy("tests/script/toolchains/z88dk/bank.map", "game.map");
    let ticks = || folder.run("load game.sna\nwait 20\nprint byte(ticks)");
    assert_eq!(ticks().printed(), ["19"]);
    for section in ["BANK_1_MUSIC", "BSS_1"] {
        folder.write("game.map", format!("_ticks = $C009 ; addr, public, , a, {section}, a.c:1"));
        assert_eq!(ticks().printed(), ["19"]);
    }
}

#[test]
fn z88dks_old_map_is_read_and_its_line_markers_name_nothing() {
    let folder = Folder::new();
    folder.assemble("game.tap", WORK);
    std::fs::remove_file(folder.path("game.sym")).unwrap();
    folder.copy("tests/script/toolchains/z88dk/old.map", "game.map");
    assert_eq!(folder.run("load game.tap\nprint work\nprint loop").printed(), ["32778", "32769"]);

    folder.copy("tests/script/toolchains/z88dk/dbg.map", "game.map");
    let profile = profiled(&folder, "game.tap");
    assert!(profile.contains("_work ") && !profile.contains("_LINE_"), "{profile}");
    assert_eq!(
        folder.run("load game.tap\nprint game.c:9\nprint lib.asm:3").printed(),
        ["32781", "32788"]
    );
}

#[test]
fn rasms_bankset_is_spread_over_its_banks_with_or_without_the_snapshots_own_list() {
    let folder = built_by("rasm", &["bankset1.sna", "bankset1.sym"]);
    let lines = "print byte(b5_var)\nprint byte(b7_var)";
    assert_eq!(
        folder.run(&format!("load bankset1.sna\nsnapshot bare.sna\n{lines}")).printed(),
        ["55", "77"]
    );
    assert_eq!(
        folder.run(&format!("load bare.sna\nsymbols bankset1.sym\n{lines}")).printed(),
        ["55", "77"]
    );
    // With only this label to go by, the .sym's bank 4 could be right.
    folder.write("bankset1.sym", "B5_VAR #4001 B4 L");
    assert_eq!(folder.run("load bankset1.sna\nprint byte(b5_var)").printed(), ["55"]);
    folder.run("load bare.sna\nsymbols bankset1.sym").assert_status(2).assert_says("a BANKSET");
    folder.write("bare.sym", "B4_VAR #0001 B4 L\nB5_VAR #4001 B4 L");
    assert_eq!(folder.run("load bare.sna\nprint byte(b5_var)").printed(), ["55"]);
}

#[test]
fn a_label_in_a_bank_that_no_machine_has_is_refused() {
    let folder = built_by("rasm", &["big.sna", "big.sym"]);
    assert_eq!(folder.run("load big.sna\nprint byte(four)").printed(), ["4"]);
    folder.run("load big.sna\nprint byte(eight)").assert_status(2).assert_says("is in bank 8");
}

#[test]
fn files_that_agree_pool_what_they_know() {
    let arguments = [
        "run",
        "game.sna",
        "--symbols",
        "game.sym",
        "-e",
        "wait 20",
        "-e",
        "print byte(Music.ticks)",
    ];
    assert_eq!(sjasmplus().beamstep(&arguments).printed(), ["19"]);
}

#[test]
fn a_name_that_files_disagree_on_is_refused_with_both_of_them() {
    let folder = Folder::new();
    folder.assemble("game.tap", WORK).write("game.map", "work = $9000 ; addr, public");
    let ran = folder.run("load game.tap\nprint work");
    ran.assert_status(2).assert_says("$9000 in game.map, but $800A in game.sym");
    assert_eq!(folder.run("load game.tap\nprint loop").printed(), ["32769"]);
}

#[test]
fn z88dks_list_from_before_linking_gives_way_to_its_map() {
    let folder = Folder::new();
    folder.assemble("game.tap", WORK).write("game.map", "_work = $800A ; addr, public");
    folder.write("game.sym", "_work = $000A ; addr, public");
    assert_eq!(folder.run("load game.tap\nprint work").printed(), ["32778"]);
}

#[test]
fn a_file_beside_the_program_that_cannot_be_read_gets_a_note() {
    let folder = Folder::new();
    folder.assemble("game.tap", WORK).write("game.map", [1, 2, 3]);
    folder.run("load game.tap").assert_status(0).assert_says("game.map is in no known format");
}

#[test]
fn cpcteleras_symbols_are_found_in_its_build_folder() {
    let folder = compile(&[("main", "char lives; void main(void) { lives = 3; for (;;); }")], &[]);
    assert_eq!(folder.run(&format!("{START_C}\nwait 1\nprint byte(lives)")).printed(), ["3"]);
}

#[test]
fn a_constant_keeps_its_page_and_its_sign() {
    let folder = Folder::new();
    folder.write(
        "a.sld",
        "|SLD.data.version|1\na.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4\n\
         a.asm|2||0|3|49152|D|x\na.asm|2||0|3|49152|L|,x,,+equ\n",
    );
    folder.write("a.rasm", "alias SPEED -2;label START 4096 0;");
    let lines = "machine zx128\npoke $C000, 7 in bank 3\nsymbols a.sld\nsymbols a.rasm\nprint byte(x)\nprint speed";
    assert_eq!(folder.run(lines).printed(), ["7", "-2"]);
}

#[test]
fn a_routine_goes_by_its_own_name() {
    for rival in
        ["sprites.end", "sprites_end", "end_sprites", "stack_top", "__code_tail", "i_12", "@again"]
    {
        let [routine, rival] = ["draw", rival].map(|name| format!("{name} EQU 9000H\n"));
        for file in [format!("{routine}{rival}"), format!("{rival}{routine}")] {
            assert_eq!(name_of(0x9000, &format!("sprites EQU 8F00H\n{file}")), "draw");
        }
    }
    assert_eq!(name_of(0x9000, "game_end EQU 9000H"), "game_end");
    // A compiler's own labels show that a long function goes on.
    assert_eq!(name_of(0x9500, "_main EQU 9000H\ni_7 EQU 9300H"), "_main+1280");

    let session = loaded(&sjasmplus(), "game.sna");
    let names = Names::new(session.symbols(), session.machine());
    assert_eq!(
        names.long(Place::in_bank(3, 0xC006)),
        "Level.step+6 ($C006 in bank 3) [game.asm:63]"
    );
}

#[test]
fn the_firmwares_entry_points_have_names_unless_the_program_has_its_own() {
    assert_eq!(name_of(0x0556, ""), "LD_BYTES");
    assert_eq!(name_of(0x0556, "load_block EQU 0556H"), "load_block");

    let mut machine = spectrum();
    machine.run("wait pc KEY_SCAN").unwrap();
    assert_eq!(machine.value("pc").unwrap(), 0x028E);
    assert_eq!(machine.value("ld_bytes + CLS").unwrap(), 0x0556 + 0x0D6B);
    assert_has(&mistake(&mut machine, "print start"), "unknown name");
    let folder = Folder::new();
    machine.read_symbols(folder.write("a.sym", "cls EQU 9000H").path("a.sym")).unwrap();
    assert_eq!(machine.value("CLS").unwrap(), 0x9000);

    let mut cpc = Emulator::new(Model::Cpc6128).unwrap();
    cpc.run("wait pc txt_output").unwrap();
    assert_eq!(cpc.value("pc").unwrap(), 0xBB5A);
}

#[test]
fn a_jumpblock_is_named_only_while_the_firmware_has_it() {
    let folder = Folder::new();
    folder
        .run("machine cpc6128\nwait 60\nsnapshot with.sna\npoke $BB00, 0\nsnapshot without.sna")
        .assert_status(0);
    let name = |program, place| {
        Names::new(&Symbols::default(), loaded(&folder, program).machine()).short(place)
    };
    assert_eq!(name("with.sna", Place::in_bank(2, 0xBD19)), "MC_WAIT_FLYBACK");
    assert_eq!(name("without.sna", Place::in_bank(2, 0xBD19)), "$BD19");
    assert_eq!(
        name("without.sna", Place { address: 0x38, bank: Bank::Rom(Rom::CpcLower) }),
        "INTERRUPT_ENTRY"
    );
}

#[test]
fn copies_of_a_symbol_file_are_held_once() {
    let folder = Folder::new();
    let read =
        |name: &str| Symbols::read(&folder.write(name, "held_once EQU 1").path(name)).unwrap();
    let (one, other) = (read("a/game.sym"), read("b/game.sym"));
    assert!(std::ptr::eq(one.find("held_once").unwrap(), other.find("held_once").unwrap()));
}
