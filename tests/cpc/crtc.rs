//! Where the three types of 6845 agree and differ. The figures are the Compendium's.

use beamstep::common::CrtcType::{self, One, Two, Zero};

use crate::rig::*;

/// The CRTC's last line under the standard settings.
const LAST_LINE: u32 = PAPER_LINE - 1;
/// When VSYNC never comes.
const TIME_OUT_LINES: u32 = 352;

/// For each type, what `measure` finds on a steady machine.
fn on_each_type<T>(measure: impl Fn(&mut Rig) -> T) -> [T; 3] {
    ALL_TYPES.map(|crtc| measure(&mut Rig::new(crtc)))
}

/// The lines from VSYNC to VSYNC after these writes, even if the monitor gives up before.
fn lines_after(rig: &mut Rig, writes: &[((u32, u32), u8, u8)]) -> u32 {
    let start = rig.frame_start();
    for &(place, register, value) in writes {
        rig.write_crtc_at(place, register, value);
    }
    while rig.input(PORT_B) & 1 == 0 {}
    ((rig.microsecond() - start / 4) / 64) as u32
}

/// Marks the first byte of each of the 8 scanlines at this many characters into the screen.
fn mark(rig: &mut Rig, characters: u16) {
    (0..8).for_each(|scanline| rig.poke(SCREEN + scanline * 0x800 + characters * 2, &[0xFF]));
}

/// The lines of the paper that start with a mark.
fn marked_lines(rig: &Rig) -> Vec<usize> {
    (0..200).filter(|&y| rig.paper_line(y)[PAPER_X] == 3).collect()
}

#[test]
fn only_type_0_takes_the_length_of_vsync_from_r3() {
    for (crtc, lines) in ALL_TYPES.into_iter().zip([8, 16, 16]) {
        let rig = Rig::new(crtc);
        assert!(rig.vsync_at(lines - 1, 63) && !rig.vsync_at(lines, 0));
        assert!(!rig.vsync_at(FRAME_LINES - 1, 63) && rig.vsync_at(FRAME_LINES, 0));
    }
}

#[test]
fn a_vsync_started_within_a_line_counts_that_line_but_on_type_0() {
    for (crtc, last) in ALL_TYPES.into_iter().zip([8, 15, 15]) {
        let mut rig = Rig::new(crtc);
        rig.write_crtc_at((PAPER_LINE + 8, 20), 7, 1);
        assert!(rig.vsync_at(PAPER_LINE + 8 + last, 63));
        assert!(!rig.vsync_at(PAPER_LINE + 8 + last + 1, 0));
    }
}

#[test]
fn type_0_loses_a_vsync_that_is_asked_for_before_column_2() {
    let syncs = on_each_type(|rig| {
        rig.write_crtc_at((PAPER_LINE + 8, 1), 7, 1);
        rig.vsync_at(PAPER_LINE + 10, 0)
    });
    assert_eq!(syncs, [false, true, true]);
}

#[test]
fn type_2_hides_a_vsync_that_starts_within_hsync() {
    let syncs = on_each_type(|rig| {
        rig.write_crtc_at((100, 10), 2, 50);
        rig.vsync_at(FRAME_LINES + 1, 0)
    });
    assert_eq!(syncs, [true, true, false]);
}

#[test]
fn c4_overflows_through_127_when_r4_is_put_below_it() {
    let writes = [((24, 10), 4, 30)];
    assert_eq!(on_each_type(|rig| lines_after(rig, &writes)), [128 * 8; 3]);
}

#[test]
fn c9_overflows_through_31_when_r9_is_put_below_it() {
    let writes = [((PAPER_LINE + 3, 10), 9, 1), ((PAPER_LINE + 20, 10), 9, 7)];
    assert_eq!(on_each_type(|rig| lines_after(rig, &writes)), [FRAME_LINES + 32; 3]);
}

#[test]
fn only_type_1_goes_back_on_a_last_line() {
    let writes = [((LAST_LINE, 10), 4, 39)];
    assert_eq!(on_each_type(|rig| lines_after(rig, &writes)), [312, 320, 312]);
}

#[test]
fn type_0_cannot_make_a_line_the_last_after_column_1() {
    for (column, expected) in [(1, 304), (2, 128 * 8)] {
        let writes = [((LAST_LINE - 8, column), 4, 37)];
        let lines = on_each_type(|rig| lines_after(rig, &writes));
        assert_eq!(lines, [expected, 304, 304]);
    }
}

#[test]
fn r5_adds_lines_but_type_0_must_have_it_by_column_2() {
    for (column, expected) in [(2, [317; 3]), (3, [312, 317, 317])] {
        assert_eq!(on_each_type(|rig| lines_after(rig, &[((LAST_LINE, column), 5, 5)])), expected);
    }
}

#[test]
fn c4_counts_once_in_the_adjustment_on_type_0_and_every_row_on_the_others() {
    let highest_row_with_vsync = |rig: &mut Rig| {
        rig.write_crtc_at((100, 10), 4, 36);
        rig.write_crtc(5, 16);
        (30..42).rfind(|&row| {
            let mut rig = rig.clone();
            rig.write_crtc(7, row);
            rig.frames(4) == 19_968
        })
    };
    assert_eq!(on_each_type(highest_row_with_vsync), [Some(37), Some(38), Some(38)]);
}

#[test]
fn type_0_stops_counting_while_r0_is_0() {
    // For 64 us, a line lasts one character: the other types count 64 lines in that time.
    let writes = [((PAPER_LINE + 1, 0), 0, 0), ((PAPER_LINE + 2, 0), 0, 63)];
    assert_eq!(on_each_type(|rig| lines_after(rig, &writes)), [313, 313 - 64, 313 - 64]);
}

#[test]
fn an_out_counts_in_its_third_microsecond_and_an_outi_in_its_fifth() {
    // R0 grows by 10 if the write is in time for the line's last character (13.6).
    let in_time = |crtc: CrtcType, by_outi: bool, start: u32| {
        let mut rig = Rig::new(crtc);
        rig.out(0xBC00, 0);
        rig.go_to(100, start);
        if by_outi {
            rig.outi(0xBD00, 73)
        } else {
            rig.out(0xBD00, 73)
        }
        rig.write_crtc_at((101, 30), 0, 63);
        rig.frames(1) == 19_968 + 10
    };
    for (crtc, last_outi) in [(Zero, 59), (One, 60), (Two, 59)] {
        assert!(in_time(crtc, false, 61) && !in_time(crtc, false, 62));
        assert!(in_time(crtc, true, last_outi) && !in_time(crtc, true, last_outi + 1));
    }
}

#[test]
fn interlace_makes_two_frames_625_lines_long() {
    for crtc in ALL_TYPES {
        let mut rig = Rig::new(crtc);
        rig.write_crtc(8, 1);
        rig.frames(3);
        let frames = [rig.frames(1), rig.frames(1)];
        assert_eq!(frames[0] + frames[1], 625 * 64);
        assert!(frames[0].abs_diff(frames[1]) <= 2, "{frames:?}");
    }
}

#[test]
fn interlaced_video_shows_even_and_odd_scanlines_in_turn() {
    for (crtc, last_scanline) in [(Zero, 6), (One, 7)] {
        let mut rig = Rig::new(crtc);
        rig.poke(SCREEN + 0x800 * 3, &[0xFF]);
        for (register, value) in [(9, last_scanline), (4, 77), (7, 60), (8, 3)] {
            rig.write_crtc(register, value);
        }
        rig.frames(12);
        let mut marks = [(); 2].map(|()| {
            rig.frames(1);
            marked_lines(&rig).len()
        });
        marks.sort_unstable();
        assert_eq!(marks, [0, 1]);
    }
}

#[test]
fn type_2_repeats_an_odd_frame_s_first_line_if_interlaced_video_starts_there() {
    let mut lengths = [0, 1].map(|frames| {
        let mut rig = Rig::new(Two);
        rig.frames(1 + frames);
        lines_after(&mut rig, &[((PAPER_LINE, 20), 8, 3), ((PAPER_LINE + 10, 20), 8, 0)])
    });
    lengths.sort_unstable();
    assert_eq!(lengths, [FRAME_LINES, FRAME_LINES + 1]);
}

#[test]
fn each_type_takes_r12_and_r13_at_its_own_time() {
    let first_marked_line = |place| {
        on_each_type(|rig| {
            mark(rig, 7);
            rig.write_crtc_at(place, 13, 7);
            rig.frames(1);
            marked_lines(rig).first().copied()
        })
    };
    assert_eq!(first_marked_line((LAST_LINE, 39)), [Some(0); 3]);
    assert_eq!(first_marked_line((LAST_LINE, 63)), [Some(0), Some(0), None]);
    assert_eq!(first_marked_line((PAPER_LINE + 2, 10)), [None, Some(3), None]);
}

#[test]
fn rupture_starts_a_second_screen_within_the_frame() {
    for crtc in ALL_TYPES {
        let mut rig = Rig::new(crtc);
        mark(&mut rig, 0);
        rig.write_crtc_at((PAPER_LINE + 8, 10), 4, 9);
        rig.write_crtc_at((PAPER_LINE + 88, 10), 4, 28);
        rig.write_crtc(7, 20);
        assert_eq!(rig.lines_in_frame(), FRAME_LINES);
        assert_eq!(marked_lines(&rig), (0..8).chain(80..88).collect::<Vec<_>>());
    }
}

#[test]
fn rows_repeat_when_r1_is_never_reached() {
    let mut rig = Rig::new(Zero);
    mark(&mut rig, 0);
    rig.write_crtc(1, 64);
    rig.frames(1);
    assert_eq!(marked_lines(&rig).len(), 200);
}

#[test]
fn types_0_and_2_show_a_byte_of_border_between_lines_that_have_none() {
    let last_byte = on_each_type(|rig| {
        rig.write_crtc_at((PAPER_LINE + 8, 50), 1, 64);
        rig.frames(1);
        rig.paper_line(10)[PAPER_X - 9..PAPER_X].to_vec()
    });
    let with_border = [0, 16, 16, 16, 16, 16, 16, 16, 16];
    assert_eq!(last_byte, [with_border, [0; 9], with_border]);
}

#[test]
fn r6_at_0_brings_a_border_that_can_be_lifted_only_on_type_1() {
    let pixels = on_each_type(|rig| {
        rig.write_crtc_at((PAPER_LINE + 20, 10), 6, 0);
        rig.write_crtc_at((PAPER_LINE + 20, 20), 6, 25);
        rig.frames(1);
        [9, 10, 19, 20].map(|column| rig.paper_line(20)[PAPER_X + column * 16])
    });
    assert_eq!(pixels, [[0; 4], [0, BORDER, BORDER, 0], [0; 4]]);
}

#[test]
fn only_type_0_delays_the_border_by_r8() {
    let first_paper = on_each_type(|rig| {
        rig.write_crtc(8, 0x20);
        rig.frames(1);
        rig.paper_line(0).iter().position(|&colour| colour != BORDER)
    });
    assert_eq!(first_paper, [Some(PAPER_X + 32), Some(PAPER_X), Some(PAPER_X)]);
}

#[test]
fn type_1_reloads_its_address_when_r5_is_given_on_a_line_s_last_character() {
    let marked = on_each_type(|rig| {
        mark(rig, 0);
        rig.write_crtc_at((PAPER_LINE + 41, 63), 5, 1);
        rig.write_crtc(5, 0);
        rig.frames(1);
        marked_lines(rig).contains(&42)
    });
    assert_eq!(marked, [false, true, false]);
}

#[test]
fn registers_read_back_by_type() {
    let read = |register, value| {
        on_each_type(|rig| {
            rig.write_crtc(register, value);
            rig.input(0xBF00)
        })
    };
    assert_eq!(read(1, 40), [0; 3]);
    assert_eq!(read(12 + 32, 0xFF), [0x3F, 0, 0]);
    assert_eq!(read(15, 0xA5), [0xA5; 3]);
    assert_eq!(read(31, 0), [0, 0xFF, 0]);
}

#[test]
fn type_1_s_status_tells_the_bottom_border() {
    let mut rig = Rig::new(One);
    let statuses = [LAST_LINE, PAPER_LINE, PAPER_LINE + 199, PAPER_LINE + 200].map(|line| {
        rig.go_to(line, 10);
        rig.input(0xBE00)
    });
    assert_eq!(statuses, [0x20, 0, 0, 0x20]);
}

#[test]
fn frames_go_on_ending_when_vsync_never_comes_and_lock_again_when_it_does() {
    let mut rig = Rig::new(Zero);
    let steady = rig.picture().clone();
    rig.write_crtc(7, 127);
    rig.frames(1);
    assert_eq!(rig.lines_in_frame(), TIME_OUT_LINES);
    rig.write_crtc(7, 30);
    assert_eq!(rig.frames(3), 19_968);
    assert!(*rig.picture() == steady);
}

#[test]
fn type_0_s_vsync_of_16_lines_is_read_for_a_microsecond_more() {
    let read = on_each_type(|rig| {
        rig.write_crtc_at((2, 10), 3, 0x0E);
        [(15, 63), (16, 0), (16, 1)].map(|(line, column)| rig.vsync_at(line, column))
    });
    assert_eq!(read, [[true, true, false], [true, false, false], [true, false, false]]);
}

#[test]
fn type_0_s_lost_vsync_stays_lost_unless_r7_is_away_as_a_line_starts() {
    for (line_of_return, syncs) in [(8, false), (9, true)] {
        let mut rig = Rig::new(Zero);
        rig.write_crtc_at((PAPER_LINE + 8, 1), 7, 1);
        rig.write_crtc(7, 16);
        rig.write_crtc_at((PAPER_LINE + line_of_return, 30), 7, 1);
        assert_eq!(rig.vsync_at(PAPER_LINE + 10, 0), syncs);
    }
}

#[test]
fn type_1_counts_a_new_adjustment_from_0_after_one_that_never_ended() {
    let mut rig = Rig::new(One);
    rig.write_crtc_at((LAST_LINE - 1, 10), 5, 1);
    rig.write_crtc_at((LAST_LINE + 1, 10), 5, 0);
    rig.frames(6);
    assert_eq!(lines_after(&mut rig, &[((LAST_LINE, 10), 5, 3)]), FRAME_LINES + 3);
}

#[test]
fn r5_can_end_an_adjustment_from_the_middle_of_a_line() {
    let writes = [((LAST_LINE - 1, 10), 5, 20), ((LAST_LINE + 3, 30), 5, 3)];
    assert_eq!(on_each_type(|rig| lines_after(rig, &writes)), [FRAME_LINES + 3; 3]);
}
