use beamstep::{Emulator, Model};

use crate::{failure, running};

const ROM_FONT: u16 = 0x3D00;

/// A Spectrum that does nothing, with black ink on white paper.
fn idle() -> Emulator {
    let mut machine = running(Model::Zx48, "jr $");
    machine.poke(0x5800, &[0x38; 768]);
    machine
}

/// Draws `text` into the bitmap with its top left at any pixel.
fn draw(machine: &mut Emulator, font: u16, (left, top): (u16, u16), text: &str) {
    for (x, code) in (left..).step_by(8).zip(text.bytes()) {
        for (row, y) in (top..top + 8).enumerate() {
            let bits = u16::from(machine.peek(font + u16::from(code - b' ') * 8 + row as u16))
                << (8 - x % 8);
            let address = 0x4000 | (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2 | x >> 3;
            let old = u16::from_be_bytes([machine.peek(address), machine.peek(address + 1)]);
            machine.poke(address, &(old | bits).to_be_bytes());
        }
    }
}

#[test]
fn every_character_of_the_rom_is_read_back_in_its_row_and_column() {
    let mut machine = idle();
    let all: String = ('!'..='\x7F').collect();
    for (row, part) in (2..).zip(all.as_bytes().chunks(24)) {
        draw(&mut machine, ROM_FONT, (24, row * 8), str::from_utf8(part).unwrap());
    }
    let rows = machine.run("wait 1\nprint text").unwrap();
    assert_eq!(rows.len(), 24);
    assert_eq!(rows[2], "   !\"#$%&'()*+,-./012345678");
    assert_eq!(rows.concat().replace(' ', ""), all.replace('`', "£").replace('\x7F', "©"));
}

#[test]
fn text_is_found_at_every_pixel_alignment() {
    for shift in 0..64 {
        let mut machine = idle();
        draw(&mut machine, ROM_FONT, (40 + shift % 8, 60 + shift / 8), "Hi-score: 1_0.");
        machine.run("wait text \"Hi-score: 1_0.\" within 1").unwrap();
        assert_eq!(machine.text().trim(), "Hi-score: 1_0.");
    }
}

#[test]
fn text_is_found_in_any_colours_but_not_when_it_is_invisible() {
    let mut machine = idle();
    draw(&mut machine, ROM_FONT, (0, 0), "COLOUR");
    machine
        .run("poke $5800, $07, $16, $4C, $21, $F8, $3E\nwait 1\nexpect text \"COLOUR\"")
        .unwrap();
    machine
        .run("poke $5802, $12\nwait 1\nexpect no text \"COLOUR\"\nexpect text \"CO OUR\"")
        .unwrap();
}

#[test]
fn a_run_of_spaces_matches_any_run_of_spaces() {
    let mut machine = idle();
    draw(&mut machine, ROM_FONT, (0, 0), "1     KEYBOARD");
    draw(&mut machine, ROM_FONT, (0, 16), "2 JOYSTICK");
    machine.wait(1).unwrap();
    for text in ["1 KEYBOARD", " 1  KEYBOARD ", "2    JOY", "KEYBOARD\n2 J"] {
        assert!(machine.shows_text(text), "{text}");
    }
    for text in ["1KEYBOARD", "KEY BOARD", "keyboard", " OARD", "JOYSTICK\n1"] {
        assert!(!machine.shows_text(text), "{text}");
    }
}

#[test]
fn text_comes_from_the_last_whole_frame_and_not_from_memory() {
    let mut machine = idle();
    machine.wait(1).unwrap();
    draw(&mut machine, ROM_FONT, (0, 96), "SOON");
    failure(&mut machine, "expect text \"SOON\"");
    assert_eq!(machine.run("wait text \"SOON\"\nprint beam.frame").unwrap(), ["2"]);
}

#[test]
fn a_wait_notices_a_change_to_any_one_character() {
    // After five frames, it copies the glyph at the top right over the one that ends the score.
    let mut machine = running(
        Model::Zx48,
        "ld bc,13500\nidle: dec bc\n ld a,b\n or c\n jr nz,idle\n ld hl,$401F\n ld de,$4006\n ld b,8\n\
         copy: ld a,(hl)\n ld (de),a\n inc h\n inc d\n djnz copy\n jr $",
    );
    machine.poke(0x5800, &[0x38; 768]);
    draw(&mut machine, ROM_FONT, (0, 0), "SCORE 0");
    draw(&mut machine, ROM_FONT, (248, 0), "7");
    assert_eq!(machine.run("wait text \"SCORE 7\"\nprint beam.frame").unwrap(), ["6"]);
}

#[test]
fn a_games_own_font_is_read_even_if_it_is_unpacked_later() {
    let mut machine = idle();
    machine.run("font $9000").unwrap();
    let mut bold: Vec<_> =
        (0..768).map(|at| machine.peek(ROM_FONT + at)).map(|row| row | row >> 1).collect();
    bold.copy_within(47 * 8..48 * 8, 16 * 8);
    let mut plain_reader = idle();
    for machine in [&mut machine, &mut plain_reader] {
        machine.poke(0x9000, &bold);
        draw(machine, 0x9000, (8, 8), "ROOM 10");
        machine.wait(1).unwrap();
    }
    assert!(machine.shows_text("ROOM 10"), "its O and 0 are one glyph");
    assert!(!plain_reader.shows_text("ROOM"));
}

#[test]
fn scenery_and_border_stripes_are_not_text() {
    let mut machine =
        running(Model::Zx48, "stripe: inc a\n out ($FE),a\n ld b,130\n djnz $\n jr stripe");
    let noise: Vec<_> =
        (0..6912u32).map(|n| (n.pow(2).wrapping_mul(2_654_435_761) >> 20) as u8).collect();
    machine.poke(0x4000, &noise);
    machine.wait(2).unwrap();
    assert_eq!(machine.text().trim(), "");
}

#[test]
fn a_cpcs_text_is_read_in_every_mode() {
    let mut cpc = Emulator::new(Model::Cpc464).unwrap();
    cpc.wait_text("Ready").unwrap();
    for mode in 0..3 {
        cpc.type_text(&format!("mode {mode}:locate 3,2:?\"m\";6*7+{mode};\"_-£\"\n")).unwrap();
        cpc.wait_text(&format!("m {} _-£", 42 + mode)).unwrap();
        let rows = cpc.run("print text").unwrap();
        assert_eq!((rows.len(), &rows[1]), (25, &format!("  m {} _-£", 42 + mode)));
    }
}
