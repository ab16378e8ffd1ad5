//! Symbols in banks, on the 128K and the 6128.

use beamstep::common::{Model, Place};
use beamstep::debug::debugger::{Command, Listing, Row};
use beamstep::debug::symbols::Symbols;

use crate::common::Folder;
use crate::rig::Rig;

/// `music` is in bank 4 and `level` in bank 6, at one address. They are called in turn.
fn banked() -> [(Rig, u16); 2] {
    [(Model::Zx128, 0xC000, 0x7FFD, 0x10), (Model::Cpc6128, 0x4000, 0x7F00, 0xC0)].map(
        |(model, address, port, paging)| {
            let call = |bank: u8| format!(" ld a,{}\n out (c),a\n call {address}\n", paging + bank);
            let mut rig =
                Rig::new(model, &format!("ld bc,{port}\n{}{} jr start", call(4), call(6)));
            let (folder, map) =
                (Folder::new(), format!("music = $4{address:04X}\nlevel = $6{address:04X}"));
            let labels = Symbols::read(&folder.write("a.map", map).path("a.map")).unwrap();
            rig.symbols = rig.symbols.with(&labels);
            for (bank, code) in [(4, [0x14, 0xC9]), (6, [0x1C, 0xC9])] {
                for (address, byte) in (address..).zip(code) {
                    rig.command(Command::Poke(Place::in_bank(bank, address), byte)).unwrap();
                }
            }
            (rig, address)
        },
    )
}

#[test]
fn a_breakpoint_or_a_run_to_a_banked_label_waits_for_its_bank() {
    for (mut rig, _) in banked() {
        rig.enter("until level").expect("bank(pc) == 6");
        rig.enter("break level\ncontinue").expect("bank(pc) == 6");
        assert_eq!(rig.settle().debugger.tasks()[0].calls[0].routine, "level");
    }
}

#[test]
fn the_listing_shows_a_bank_that_is_paged_out_with_its_own_names_and_breakpoints() {
    for (mut rig, address) in banked() {
        rig.enter("until music");
        let (mut listing, level) = (Listing::default(), Place::in_bank(6, address));
        listing.rows(rig.program(), 8);
        listing.show(level);
        let rows = listing.rows(rig.program(), 8);
        let [Row::Label(label), Row::Code(line), ..] = &rows[..] else { panic!("no label on top") };
        assert_eq!((&**label, &*line.instruction.to_string()), ("level", "inc e"));

        rig.command(Command::ToggleBreak(listing.chosen(rig.program()))).unwrap();
        let all = &rig.debugger.breakpoints;
        assert!(rig.program().breakpoint_at(address, all).is_none());
        assert_eq!(rig.program().through(level).breakpoint_at(address, all).unwrap().text, "level");
    }
}

#[test]
fn a_pixel_of_the_second_screen_lies_in_bank_7() {
    let source =
        "ld bc,$7FFD\n ld a,$1F\n out (c),a\nhere: ld ($C000),a\n ld a,$18\n out (c),a\n jr $";
    let mut rig = Rig::new(Model::Zx128, source);
    rig.run(2);
    rig.command(Command::Inspect(48, 48)).unwrap();
    rig.settle();
    let (source, writes, _) = rig.debugger.pixel_history().unwrap().bytes().next().unwrap();
    assert_eq!(rig.program().place_of(source.offset), Place::in_bank(7, 0xC000));
    assert_eq!(rig.program().names().short(writes[0].write.pc), "here");
}
