//! Pixels, pens and the monitor (Compendium 8, 9 and 14 to 16).

use beamstep::common::{CrtcType, Plane, Register};
use beamstep::cpc::palette;
use beamstep::hardware::Hardware;

use crate::rig::*;

fn rig() -> Rig {
    Rig::new(CrtcType::Zero)
}

fn first_paper_x(rig: &Rig) -> usize {
    rig.paper_line(100).iter().position(|&colour| colour == 0).unwrap()
}

#[test]
fn the_paper_is_640_by_200_at_64_36() {
    for crtc in ALL_TYPES {
        let picture = Rig::new(crtc).picture().clone();
        assert_eq!((picture.width, picture.shown_height()), (768, 544));
        for (index, &colour) in picture.pixels.iter().enumerate() {
            let inside = (64..704).contains(&(index % 768)) && (36..236).contains(&(index / 768));
            assert_eq!(colour, if inside { 0 } else { BORDER }, "pixel {index}");
        }
    }
}

#[test]
fn each_mode_spreads_a_byte_s_bits_over_its_pixels() {
    let pens = [[9, 9, 9, 9, 6, 6, 6, 6], [1, 1, 2, 2, 2, 2, 1, 1], [1, 0, 0, 1, 0, 1, 1, 0]];
    for (mode, pens) in (0..).zip(pens.into_iter().chain([[1, 1, 1, 1, 2, 2, 2, 2]])) {
        let mut rig = rig();
        rig.poke(SCREEN, &[0b1001_0110]);
        rig.out(GATE_ARRAY, MODE_0 + mode);
        rig.frames(1);
        assert_eq!(rig.paper_line(0)[PAPER_X - usize::from(mode == 2)..][..8], pens, "mode {mode}");
    }
}

#[test]
fn mode_2_moves_the_border_s_edges_a_pixel_left_but_not_a_change_of_colour() {
    let mut rig = rig();
    rig.out(GATE_ARRAY, MODE_0 + 2);
    rig.out(GATE_ARRAY, 0);
    rig.go_before(2, PAPER_LINE + 5, 8);
    rig.out(GATE_ARRAY, 0x5F);
    rig.frames(1);
    assert_eq!([62, 63, 702, 703].map(|x| rig.paper_line(4)[x]), [BORDER, 0, 0, BORDER]);
    assert_eq!(rig.paper_line(5).iter().position(|&colour| colour == 0x1F), Some(PAPER_X + 120));
}

#[test]
fn a_mode_change_waits_for_the_sixth_microsecond_of_hsync() {
    for (column, first_changed) in [(5, 1), (46 + 5, 1), (46 + 6, 2)] {
        let mut rig = rig();
        (0..3).for_each(|scanline| rig.poke(SCREEN + scanline * 0x800 + 70, &[0xFF]));
        rig.go_before(2, PAPER_LINE, column);
        rig.out(GATE_ARRAY, MODE_0);
        rig.frames(1);
        let changed = (0..3).position(|y| rig.paper_line(y)[PAPER_X + 70 * 8] == 15);
        assert_eq!(changed, Some(first_changed));
    }
}

#[test]
fn a_new_colour_starts_half_way_through_the_character_before() {
    for (pen, column, by_outi) in [(0, 8, false), (0, 8, true), (BORDER, 42, false)] {
        let mut rig = rig();
        rig.out(GATE_ARRAY, pen);
        rig.go_before(if by_outi { 4 } else { 2 }, PAPER_LINE + 5, column);
        if by_outi {
            rig.outi(GATE_ARRAY, 0x5F)
        } else {
            rig.out(GATE_ARRAY, 0x5F)
        }
        rig.frames(1);
        let x = rig.paper_line(5).iter().position(|&colour| colour == 0x1F);
        assert_eq!(x, Some(PAPER_X + column as usize * 16 - 8));
    }
}

#[test]
fn a_write_shows_in_the_character_of_its_own_microsecond_but_not_in_the_one_before() {
    const LD_HL_A: u8 = 0x77;
    for (byte, shown) in [(1, false), (2, true)] {
        let mut rig = rig();
        rig.set(Register::Hl, SCREEN + byte);
        rig.set(Register::A, 0xFF);
        rig.go_to(PAPER_LINE, 0);
        rig.execute(&[LD_HL_A]);
        let x = PAPER_X + usize::from(byte) * 8;
        rig.frames(1);
        assert_eq!(rig.paper_line(0)[x] == 3, shown);
        rig.frames(1);
        assert_eq!(rig.paper_line(0)[x], 3);
    }
}

#[test]
fn r2_moves_the_picture_by_characters_and_a_short_hsync_by_halves() {
    for (register, value, x) in [(2, 47, 48), (2, 45, 80), (3, 6, 64), (3, 5, 72), (3, 4, 80)] {
        let mut rig = rig();
        rig.write_crtc(register, value);
        rig.frames(1);
        assert_eq!(first_paper_x(&rig), x, "R{register} = {value}");
    }
}

#[test]
fn overscan_fills_the_picture_from_two_pages() {
    let mut rig = rig();
    rig.poke(0x4000, &[0xFF; 0x4000]);
    rig.poke(0x0000, &[0xF0; 0x4000]);
    for (register, value) in [(1, 48), (2, 50), (6, 35), (7, 35), (12, 0x0C)] {
        rig.write_crtc(register, value);
    }
    rig.frames(6);
    let picture = rig.picture();
    assert!(picture.line(0).iter().all(|&colour| colour == 1));
    assert!(picture.line(271).iter().all(|&colour| colour == 3));
}

#[test]
fn a_scrolled_line_wraps_within_its_2k() {
    let mut rig = rig();
    rig.poke(SCREEN, &[0xFF]);
    rig.write_crtc(12, 0x33);
    rig.write_crtc(13, 0xFE);
    rig.frames(1);
    assert_eq!(rig.paper_line(0).iter().position(|&colour| colour == 3), Some(PAPER_X + 32));
}

#[test]
fn a_second_vsync_blacks_out_26_lines_and_does_not_end_the_frame() {
    let mut rig = rig();
    rig.write_crtc_at((PAPER_LINE, 10), 7, 2);
    rig.write_crtc_at((PAPER_LINE + 50, 10), 7, 30);
    assert_eq!(rig.lines_in_frame(), FRAME_LINES);
    let black: Vec<_> = (0..200).filter(|&y| rig.paper_line(y)[400] == BLACK).collect();
    assert_eq!(black, (16..16 + 26).collect::<Vec<_>>());
}

#[test]
fn a_frame_in_progress_is_drawn_up_to_the_beam_and_memory_as_it_stands() {
    let mut rig = rig();
    rig.poke(SCREEN, &[0xFF; 0x4000]);
    rig.go_to(PAPER_LINE + 10, 20);
    let mut picture = rig.picture().clone();
    assert_eq!(rig.cpc.draw_to_now(&mut picture), (64 + 320, 46));
    assert_eq!([picture.line(46)[383], picture.line(46)[384], picture.line(47)[64]], [3, 0, 0]);

    rig.cpc.draw_memory(&mut picture);
    rig.frames(1);
    assert!(picture == *rig.picture());
}

#[test]
fn traced_fetches_say_what_was_read_when_and_where() {
    let mut rig = rig();
    rig.output.fetches = Some(Vec::new());
    let start = rig.frame_start();
    rig.frames(1);
    let fetches = rig.output.fetches.take().unwrap();
    assert_eq!(fetches.iter().map(|fetch| u32::from(fetch.length)).sum::<u32>(), 16_000);
    let second = fetches[1];
    assert_eq!((second.offset, second.x, second.y), (0xC800, 64, 37));
    assert_eq!(second.time - start, 73 * 256 + 3);
    assert_eq!(second.plane, Plane::Packed { mode: 1, pens: std::array::from_fn(|pen| pen as u8) });
}

#[test]
fn colours_have_the_numbers_of_the_user_manual_and_as_many_shades_of_green() {
    const HARDWARE_COLOURS: [usize; 27] = [
        20, 4, 21, 28, 24, 29, 12, 5, 13, 22, 6, 23, 30, 0, 31, 14, 7, 15, 18, 2, 19, 26, 25, 27,
        10, 3, 11,
    ];
    assert_eq!(HARDWARE_COLOURS.map(palette::firmware_number), std::array::from_fn(|ink| ink));
    assert!(HARDWARE_COLOURS.map(|colour| palette::GREEN[colour][1]).is_sorted_by(|a, b| a < b));
}
