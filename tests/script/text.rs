use beamstep::{Emulator, Model};

use crate::common::project_file;
use crate::{assert_has, failure, running};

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
    machine.poke(0x9000, &bold);
    draw(&mut machine, 0x9000, (8, 8), "ROOM 10");
    machine.wait(1).unwrap();
    assert!(machine.shows_text("ROOM 10"), "its O and 0 are one glyph");
}

/// The ROM's glyphs, with each row changed.
fn styled(machine: &Emulator, style: fn(usize, u8) -> u8) -> Vec<u8> {
    (0..768).map(|at| style(at % 8, machine.peek(ROM_FONT + at as u16))).collect()
}

fn bold(_: usize, row: u8) -> u8 {
    row | row >> 1
}

fn slanted(number: usize, row: u8) -> u8 {
    if number < 4 { row >> 1 } else { row }
}

#[test]
fn a_font_is_found_in_memory_unasked() {
    for (style, address) in [(bold as fn(_, _) -> _, 0x9000), (slanted, 0xC123)] {
        let mut machine = idle();
        let font = styled(&machine, style);
        machine.poke(address, &font);
        draw(&mut machine, address, (8, 8), "Hi-score: 4750");
        machine.run("wait text \"Hi-score: 4750\"\nexpect no text \"GAME OVER\"").unwrap();
        assert_has(&failure(&mut machine, "expect no text \"score\""), "is on the picture");
    }
}

#[test]
fn a_font_of_digits_and_capitals_alone_is_found_and_graphics_are_not_marks() {
    let mut machine = idle();
    let font = styled(&machine, bold);
    machine.poke(0x9000, &font);
    draw(&mut machine, 0x9000, (8, 8), "LIVES 37");
    machine.poke(0x9000, &[0; 768]);
    machine.poke(0xA000, &[&font[16 * 8..26 * 8], &font[33 * 8..59 * 8]].concat());
    machine.wait(1).unwrap();
    assert_eq!(machine.text().trim(), "LIVES 37");

    machine.poke(0x9000, &font);
    machine.poke(0x9008, &[0xFF, 0x81, 0xBD, 0xA5, 0xA5, 0xBD, 0x81, 0xFF]);
    draw(&mut machine, 0x9000, (48, 8), "!");
    machine.run("wait 1\nexpect text \"LIVES 37\"").unwrap();
}

#[test]
fn a_font_that_is_found_without_its_digits_does_not_vouch_for_a_number() {
    let mut machine = idle();
    let font = styled(&machine, bold);
    machine.poke(0x9000, &font);
    draw(&mut machine, 0x9000, (8, 8), "HIGHEST SCORE 753");
    machine.poke(0x9000, &[0; 33 * 8]);
    machine.run("wait text \"HIGHEST SCORE\"").unwrap();
    assert_has(&failure(&mut machine, "expect no text \"753\""), "cannot tell");
}

#[test]
fn a_wait_finds_a_font_that_is_unpacked_while_it_waits() {
    let unpack = "ld bc,13500\nidle: dec bc\n ld a,b\n or c\n jr nz,idle\n ld hl,$3D00\n ld de,$9000\n\
                  copy: ld a,(hl)\n srl a\n or (hl)\n ld (de),a\n inc de\n inc hl\n bit 6,h\n jr z,copy\n jr $";
    let mut machine = running(Model::Zx48, unpack);
    machine.poke(0x5800, &[0x38; 768]);
    let font = styled(&machine, bold);
    machine.poke(0xA000, &font);
    draw(&mut machine, 0xA000, (8, 8), "READY");
    machine.poke(0xA000, &[0; 768]);
    machine.run("wait text \"READY\"\nexpect beam.frame > 5 && beam.frame <= 24").unwrap();
}

#[test]
fn no_text_fails_where_it_cannot_know() {
    let mut machine = idle();
    let font = styled(&machine, bold);
    machine.poke(0x9000, &font);
    draw(&mut machine, ROM_FONT, (0, 80), "LEVEL");
    machine.run("wait 1\nexpect no text \"GAME OVER\"").unwrap();
    assert_has(&failure(&mut machine, "expect no text \"AÑO\""), "no font has the character 'Ñ'");

    // The font is gone once it has been printed with.
    draw(&mut machine, 0x9000, (83, 21), "GAME OVER");
    draw(&mut machine, 0x9000, (48, 80), "2");
    machine.poke(0x9000, &[0; 768]);
    machine.wait(1).unwrap();
    assert_has(&failure(&mut machine, "expect no text \"GAME OVER\""), "cannot tell");
    assert_has(&failure(&mut machine, "expect no text \"LEVEL 2\""), "at 48, 128");
    machine.run("font none\nexpect no text \"GAME OVER\"").unwrap();
}

/// Plots each pixel of `text` as a block of `size`.
fn draw_large(machine: &mut Emulator, font: &[u8], size: (usize, usize), text: &str) {
    let mut bitmap = [0; 6144];
    for (y, x) in (0..8 * size.1).flat_map(|y| (0..8 * size.0 * text.len()).map(move |x| (y, x))) {
        let (glyph, column) = (usize::from(text.as_bytes()[x / size.0 / 8] - b' '), x / size.0 % 8);
        let (is_set, y) = (font[glyph * 8 + y / size.1] << column & 0x80, y + 40);
        bitmap[(y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2 | x >> 3] |= is_set >> (x % 8);
    }
    machine.poke(0x4000, &bitmap);
    machine.wait(1).unwrap();
}

#[test]
fn no_text_notices_lettering_of_any_size() {
    let mut machine = idle();
    let fonts = [styled(&machine, |_, row| row), styled(&machine, bold), styled(&machine, slanted)];
    let texts =
        [((1, 2), "Game over"), ((3, 3), "GAME OVER"), ((2, 6), "LEVEL 12"), ((8, 8), "END")];
    for (font, (size, text)) in fonts.iter().flat_map(|font| texts.map(|text| (font, text))) {
        draw_large(&mut machine, font, size, text);
        assert_has(&failure(&mut machine, &format!("expect no text \"{text}\"")), "cannot tell");
        machine.run("expect no text \"CONGRATULATIONS\"").unwrap();
    }
}

#[test]
fn no_text_notices_an_unread_line_below_a_longer_one_that_is_read() {
    let mut machine = idle();
    let font = styled(&machine, bold);
    draw_large(&mut machine, &font, (3, 3), "OVER");
    draw(&mut machine, ROM_FONT, (0, 8), "CONGRATULATIONS");
    let lines = "wait 1\nexpect no text \"CONGRATULATIONS\\nOVER\"";
    assert_has(&failure(&mut machine, lines), "cannot tell");
}

#[test]
fn no_text_notices_a_font_of_fixed_width_however_it_looks() {
    let mut machine = idle();
    let runes = (0..768u32).map(|at| match at % 8 {
        _ if at < 8 => 0,
        0 => 0x7E,
        7 => 0,
        _ => (at.pow(2).wrapping_mul(2_654_435_761) >> 20) as u8 & 0x7E,
    });
    let striped = runes.clone().zip([0xFF, 0].into_iter().cycle()).map(|(row, kept)| row & kept);
    for (font, size) in [(&Vec::from_iter(runes), (1, 1)), (&Vec::from_iter(striped), (2, 2))] {
        draw_large(&mut machine, font, size, "  NO LIVES LEFT");
        assert_has(&failure(&mut machine, "expect no text \"NO LIVES LEFT\""), "cannot tell");
        machine.run("expect no text \"CONGRATULATIONS\"").unwrap();
    }
}

#[test]
fn no_text_has_no_doubt_of_a_page_that_it_can_read() {
    let mut machine = idle();
    let lines =
        ["Contention: passed", "High port contention 1", "Floating bus: skipped", "0x3ffd read"];
    for (row, line) in (0..12).zip(lines.iter().cycle()) {
        draw(&mut machine, ROM_FONT, (row % 3 * 8, row * 8), line);
    }
    machine.wait(1).unwrap();
    for text in ["failed", "FAIL", "ERROR", "BAD", "NO"] {
        machine.run(&format!("expect no text \"{text}\"")).unwrap();
    }
}

#[test]
fn no_text_is_not_put_off_by_the_scenery_of_the_examples() {
    for game in [
        "fourspriter/steady.tap",
        "tiles/tiles.tap",
        "tiles/tiles.cdt",
        "tasks/tasks.tap",
        "vectors/vectors.tap",
    ] {
        let mut game = Emulator::open(project_file("examples").join(game)).unwrap();
        game.run("wait text \"PRESS SPACE\"\npress space\nwait pc main_loop\nwait 50").unwrap();
        game.run("expect no text \"GAME OVER\"\nexpect no text \"PAUSED\"").unwrap();
    }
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
