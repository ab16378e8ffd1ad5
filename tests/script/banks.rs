use beamstep::{Emulator, Model};

use crate::common::Folder;
use crate::{assert_has, mistake, running};

fn with_symbols(mut machine: Emulator, file: &str) -> Emulator {
    let folder = Folder::new();
    machine.read_symbols(folder.write("banked", file).path("banked")).unwrap();
    machine
}

/// It calls $C000 with bank 3 paged in, and then with bank 4.
fn spectrum_128() -> Emulator {
    let source =
        "ld bc,$7FFD\n ld a,3\n out (c),a\n call $C000\n ld a,4\n out (c),a\n call $C000\n jr $";
    let sld = "|SLD.data.version|1\n\
               a.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4,slots.adr:0,16384,32768,49152\n\
               a.asm|2||0|3|49152|L|,music,,\na.asm|3||0|4|49152|L|,level,,\n";
    with_symbols(running(Model::Zx128, source), sld)
}

#[test]
fn a_banked_symbol_reaches_its_bank_whatever_is_paged_in() {
    let lines = "poke music + 1, 33\npoke level + 1, 44\nprint byte(music + 1)\nprint word(level)\nprint byte($C001)";
    assert_eq!(spectrum_128().run(lines).unwrap(), ["33", "11264", "0"]);
}

#[test]
fn the_pc_is_at_a_banked_label_only_while_its_bank_is_paged_in() {
    let mut machine = spectrum_128();
    assert_eq!(machine.run("poke music, $C9\nwait pc level\nprint bank(pc)").unwrap(), ["4"]);
    assert_has(&mistake(&mut machine, "call music"), "bank 3, which is not paged in");
}

#[test]
fn a_c_linkers_bank_lies_above_the_address() {
    let mut machine =
        with_symbols(spectrum_128(), "_tune = $3C000 ; addr, public, , a, BANK_03, a.c:1");
    assert_eq!(
        machine.run("poke $C000, 7 in bank 3\nprint tune\nprint byte(tune)").unwrap(),
        ["49152", "7"]
    );
}

#[test]
fn a_6128s_second_64k_is_reached_by_rasms_banks() {
    let source = "ld bc,$7FC5\n out (c),c\n jr $";
    let mut machine = with_symbols(running(Model::Cpc6128, source), "MAP #4000 B5 L");
    let lines = "poke map, 55\nprint byte($4000)\nwait 1\nprint byte($4000)";
    assert_eq!(machine.run(lines).unwrap(), ["0", "55"]);
}
