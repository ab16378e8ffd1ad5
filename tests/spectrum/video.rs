//! The picture, against Ivan Kosarev's timings and a slow renderer that follows them tick by tick.

use beamstep::common::{Interests, Model, Observer, PortAccess, Register, Ticks, Verdict, Write};
use beamstep::machine::Machine;
use beamstep::setup::Options;
use proptest::prelude::*;

use crate::{stepped_at, zx48};

const FRAME: u64 = 69_888;

fn finished(mut machine: Machine) -> Machine {
    machine.run_frame();
    machine
}

#[test]
fn a_write_just_behind_the_beam_shows_in_the_next_frame() {
    let mut machine = zx48(" ld (hl),a\n halt");
    machine.set_register(Register::Hl, 0x5800);
    machine.set_register(Register::A, 2 << 3);
    let cell = |machine: &Machine| [48, 49].map(|y| machine.picture().line(y)[48]);
    assert_eq!(cell(&finished(stepped_at(&machine, 14_330).0)), [2, 2]);
    let late = finished(stepped_at(&machine, 14_331).0);
    assert_eq!(cell(&late), [0, 2]);
    assert_eq!(cell(&finished(late)), [2, 2]);
}

#[test]
fn the_border_changes_on_eight_pixel_steps() {
    let mut machine = zx48(" out (254),a\n halt");
    machine.set_register(Register::A, 0x82);
    // One line above the paper. The output cycle is the instruction's last four T-states.
    for (cycle, x) in [(14_110, 40), (14_111, 48), (14_114, 48), (14_115, 56)] {
        let machine = finished(stepped_at(&machine, cycle - 7).0);
        assert_eq!(machine.picture().line(47).iter().position(|&colour| colour == 2), Some(x));
    }
}

#[test]
fn flash_swaps_ink_and_paper_every_16_frames() {
    let mut machine = zx48(" halt");
    machine.poke(0x5800, &[0x80 | 0x40 | 1 << 3 | 6]);
    for frame in 0..64 {
        machine.run_frame();
        assert_eq!(machine.picture().line(48)[48], if frame / 16 % 2 == 0 { 9 } else { 14 });
    }
}

#[test]
fn snow_falls_only_while_i_points_at_contended_memory() {
    let picture_with = |i| {
        let mut machine = zx48("again: inc hl\n or 0\n jr again");
        machine.poke(0x4000, &(0..6912u32).map(|index| (index * 7) as u8).collect::<Vec<_>>());
        machine.set_register(Register::I, i);
        machine.run_frame();
        (machine.picture().clone(), machine.memory_picture())
    };
    let (clear, snowy) = (picture_with(0x3F), picture_with(0x40));
    assert!(clear.0 == clear.1 && snowy.0 != snowy.1);
}

/// Everything that can change the picture, with the T-state at which its cycle did so.
#[derive(Default)]
struct Changes {
    writes: Vec<(Ticks, u16, u8)>,
    borders: Vec<(Ticks, u8)>,
}

impl Observer for Changes {
    fn interests(&self) -> Interests {
        Interests::WRITES | Interests::PORTS
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        self.writes.push((write.time - 2, write.place.address, write.new));
        Verdict::Continue
    }

    fn port_written(&mut self, &PortAccess { time: end, value, .. }: &PortAccess) -> Verdict {
        self.borders.push((end, value & 7));
        Verdict::Continue
    }
}

/// Draws the paper of the frame that starts at `start`, a fetch at a time.
fn slow_paper(memory: &mut [u8], changes: &Changes, start: Ticks) -> Vec<u8> {
    let mut writes =
        changes.writes.iter().filter(|write| write.0 >= start.saturating_sub(FRAME / 8)).peekable();
    let mut pixels = Vec::new();
    for y in 0..192 {
        for column in 0..32 {
            let fetch = start + 14_337 + (y * 224 + column / 2 * 8 + column % 2 * 2) as Ticks;
            while let Some(&(_, address, value)) = writes.next_if(|write| write.0 < fetch) {
                memory[usize::from(address)] = value;
            }
            let bitmap = memory[0x4000 + y / 64 * 2048 + y % 8 * 256 + y / 8 % 8 * 32 + column];
            let attribute = memory[0x5800 + y / 8 * 32 + column];
            let colour =
                |bit: u8| if bitmap >> bit & 1 == 1 { attribute & 7 } else { attribute >> 3 & 7 };
            pixels.extend((0..8).rev().map(|bit| colour(bit) + (attribute >> 6 & 1) * 8));
        }
    }
    writes.for_each(|&(_, address, value)| memory[usize::from(address)] = value);
    pixels
}

/// Straight-line code that stores to the screen, changes the border and wastes time.
fn program(steps: &[(u8, u16, u8)]) -> Vec<u8> {
    let instruction = |&(kind, place, value): &(u8, u16, u8)| {
        let store = |address: u16| vec![0x3E, value, 0x32, address as u8, (address >> 8) as u8];
        match kind {
            0 => store(0x4000 + place % 6144),
            1 => store(0x5800 + place % 768),
            2 => vec![0x3E, value, 0xD3, 0xFE],
            _ => vec![0x06, value % 8 + 1, 0x10, 0xFE],
        }
    };
    steps.iter().flat_map(instruction).chain([0xC3, 0x00, 0x80]).collect()
}

proptest! {
    #![proptest_config(crate::common::seeded::seeded(24))]

    #[test]
    fn random_programs_sliced_at_random_match_the_slow_renderer(
        steps in prop::collection::vec((0..4u8, any::<u16>(), any::<u8>()), 2_000..4_000),
        slice in 1..30_000u64,
    ) {
        let mut machine = Machine::new(&Options::from(Model::Zx48)).unwrap();
        machine.poke(0x8000, &program(&steps));
        machine.set_register(Register::Pc, 0x8000);
        let (mut unsliced, mut memory) = (machine.clone(), vec![0; 0x10000]);
        for frame in 0..3 {
            let mut changes = Changes::default();
            while !machine.run(machine.now() + slice, Some(&mut changes)).frame_ended {}
            unsliced.run_frame();
            prop_assert!(machine.state_hash() == unsliced.state_hash() && machine.picture() == unsliced.picture());

            let paper: Vec<u8> = (48..240).flat_map(|y| machine.picture().line(y)[48..304].to_vec()).collect();
            prop_assert!(paper == slow_paper(&mut memory, &changes, frame * FRAME));
            // Above the paper nothing waits, so an output cycle's write is three T-states before its end.
            for (y, x) in (0..47).flat_map(|y| (0..352).map(move |x| (y, x))) {
                let latched = frame * FRAME + (14_339 - (48 - y) * 224 - 24 + x / 8 * 4) as Ticks;
                let colour = changes.borders.iter().take_while(|border| border.0 - 3 <= latched).last();
                prop_assert!(colour.is_none_or(|&(_, colour)| colour == machine.picture().line(y)[x]));
            }
        }
    }
}

/// The ULA128 picture has one such write.
#[test]
fn a_border_write_that_the_ula_holds_up_misses_the_last_step_before_the_paper() {
    let mut machine = zx48(" out (254),a\n halt");
    machine.set_register(Register::A, 0x82);
    for (cycle, colour) in [(14_333, 2), (14_334, 0)] {
        assert_eq!(finished(stepped_at(&machine, cycle - 7).0).picture().line(48)[47], colour);
    }
}

#[test]
fn a_picture_is_the_same_however_many_before_it_went_unseen() {
    // It scribbles on the screen and the border in one frame out of several, FLASH and all.
    let mut watched = zx48(
        "again: ld a,r\n and $1f\n or $40\n ld h,a\n ld a,r\n rlca\n ld l,a\n ld (hl),a\n out (254),a\n\
         inc e\n jr nz,again\n ld bc,7000\nrest: dec bc\n ld a,b\n or c\n jr nz,rest\n jr again",
    );
    let mut glimpsed = watched.clone();
    for unseen in [1, 2, 16, 3, 32, 5, 17] {
        for _ in 0..unseen {
            watched.run_frame();
            watched.picture();
            glimpsed.run_frame();
        }
        let mut copy = glimpsed.clone();
        copy.run_until(copy.now() + 40_000);
        assert!(copy.picture() == watched.picture() && glimpsed.picture() == watched.picture());
    }
}
