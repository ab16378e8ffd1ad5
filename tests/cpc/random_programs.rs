//! Random programs, run with every shortcut and with none, beside models that are slow and obvious.

use std::hash::Hasher;

use beamstep::chips::crtc::Crtc;
use beamstep::common::{
    Config, Interests, Model, Observer, PortAccess, Register, Ticks, Verdict, Write,
};
use beamstep::hardware::Hardware;
use proptest::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::rig::*;

const FRAME_TICKS: Ticks = 19_968 * 4;

#[derive(Clone, Debug)]
enum Action {
    /// Fills this many bytes from here on.
    Fill(u16, u8),
    Out(u16, u8),
    Crtc(u8, u8),
    Delay(u8),
    /// Counted in BC.
    LongDelay(u8),
    WaitForVsync,
    /// The same, with a read of this port in each pass.
    WaitReading(u8),
    Halt,
}

fn load_bc(value: u16) -> [u8; 3] {
    let [low, high] = value.to_le_bytes();
    [0x01, low, high]
}

fn out(port: u16, value: u8) -> Vec<u8> {
    [&load_bc(port & 0xFF00 | u16::from(value))[..], &[0xED, 0x49]].concat()
}

/// The actions as an endless loop. It counts in E, so that no two passes write the same.
fn assemble(actions: &[Action]) -> Vec<u8> {
    let code = actions.iter().flat_map(|action| match *action {
        // ld hl,address / ld b,count / ld (hl),e / inc e / inc l / djnz
        Action::Fill(address, count) => {
            vec![
                0x21,
                address as u8,
                (address >> 8) as u8,
                0x06,
                count,
                0x73,
                0x1C,
                0x2C,
                0x10,
                0xFB,
            ]
        }
        Action::Out(port, value) => out(port, value),
        Action::Crtc(register, value) => [out(0xBC00, register), out(0xBD00, value)].concat(),
        Action::Delay(count) => vec![0x06, count, 0x10, 0xFE],
        // ld bc,count / dec bc / ld a,b / or c / jr nz
        Action::LongDelay(count) => vec![0x01, count, 1, 0x0B, 0x78, 0xB1, 0x20, 0xFB],
        // ld b,$F5 / in a,(c) / rra / jr c,out / dec d / jr nz,again
        Action::WaitForVsync => vec![0x06, 0xF5, 0xED, 0x78, 0x1F, 0x38, 0x03, 0x15, 0x20, 0xF8],
        // ld a,$F5 / in a,(0) / rra / jr c,out / ld a,port / in a,(0) / dec d / jr nz,again
        Action::WaitReading(port) => {
            vec![0x3E, 0xF5, 0xDB, 0, 0x1F, 0x38, 0x07, 0x3E, port, 0xDB, 0, 0x15, 0x20, 0xF2]
        }
        Action::Halt => vec![0xFB, 0x76],
    });
    code.chain([0xC3, CODE as u8, (CODE >> 8) as u8]).collect()
}

fn start(config: Config, registers: &[(u8, u8)], actions: &[Action]) -> Rig {
    let mut rig = Rig::with(config);
    registers.iter().for_each(|&(register, value)| rig.write_crtc(register, value));
    rig.out(GATE_ARRAY, 0);
    rig.frames(2);
    rig.poke(0x38, &[0xFB, 0xC9]);
    rig.set(Register::Im, 1);
    rig.poke(CODE, &assemble(actions));
    rig.jump(CODE);
    rig
}

fn drawing() -> impl Strategy<Value = Action> {
    let address = prop_oneof![4 => 0xC000..=0xFFFFu16, 1 => 0x0100..0x8000u16];
    prop_oneof![
        6 => (address, 1..40u8).prop_map(|(address, count)| Action::Fill(address, count)),
        4 => (0..0x80u8).prop_map(|value| Action::Out(GATE_ARRAY, value)),
        1 => (0..4u8).prop_map(|mode| Action::Out(GATE_ARRAY, MODE_0 + mode)),
        2 => any::<u8>().prop_map(Action::Delay),
    ]
}

/// Mostly values near those at which something happens, and some that are anything.
fn register_write() -> impl Strategy<Value = (u8, u8)> {
    (0..14u8, any::<u8>(), 0..8).prop_map(|(register, noise, kind)| {
        let standard = STANDARD_CRTC[usize::from(register)];
        let value = match kind {
            0 => noise,
            1 | 2 => noise % 4,
            3 | 4 => standard.wrapping_add(noise % 9).wrapping_sub(4),
            _ => standard,
        };
        (register, value)
    })
}

fn anything() -> impl Strategy<Value = Action> {
    prop_oneof![
        20 => drawing(),
        10 => register_write().prop_map(|(register, value)| Action::Crtc(register, value)),
        1 => Just(Action::Out(GATE_ARRAY, MODE_0 + 0x10)),
        1 => Just(Action::WaitForVsync),
        2 => (0xF4..=0xF6u8).prop_map(Action::WaitReading),
        1 => any::<u8>().prop_map(Action::LongDelay),
        1 => Just(Action::Halt),
    ]
}

#[derive(Default)]
struct Log {
    writes: Vec<Write>,
    /// The microsecond and the value of each write to the gate array.
    gate_array: Vec<(u64, u8)>,
}

impl Observer for Log {
    fn interests(&self) -> Interests {
        Interests::WRITES | Interests::PORTS
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        self.writes.push(*write);
        Verdict::Continue
    }

    /// `OUT (C),C` writes in its third microsecond and ends in its fourth.
    fn port_written(&mut self, &PortAccess { time, value, .. }: &PortAccess) -> Verdict {
        self.gate_array.push((time / 4 - 1, value));
        Verdict::Continue
    }
}

/// Draws the frame that starts in microsecond `start` a byte at a time, for standard syncs.
fn draw_slowly(mut ram: Vec<u8>, log: &Log, start: u64, width: u64, address: u64) -> Vec<u8> {
    let (mut writes, mut commands) =
        (log.writes.iter().peekable(), log.gate_array.iter().peekable());
    let (mut pens, mut pen) = (std::array::from_fn::<u8, 17, _>(|pen| pen as u8), 0);
    let (mut mode, mut next_mode) = (1, 1);
    let mut pixels = Vec::new();
    for half in 0..312 * 128 {
        let (now, line, column) = (start + half / 2, half / 128, half / 2 % 64);
        while let Some(write) = writes.next_if(|write| write.time / 4 <= now) {
            ram[write.offset as usize] = write.new;
        }
        while let Some(&(_, value)) = commands.next_if(|&&(time, _)| time <= now + half % 2) {
            match value >> 6 {
                0 => pen = usize::from(value & 0x1F).min(16),
                1 => pens[pen] = value & 0x1F,
                _ => next_mode = value & 3,
            }
        }
        if half % 128 == 51 * 2 {
            mode = next_mode;
        }
        let picture_line = (half + 8) / 128;
        if !(36..308).contains(&picture_line) || (half + 8) % 128 >= 96 {
            continue;
        }
        if !(72..272).contains(&line) || column >= width {
            pixels.extend([(pens, mode, 16); 8]);
            continue;
        }
        let word = address + (line - 72) / 8 * width + column;
        let byte = ram
            [((word & 0x3000) << 2 | (line % 8) << 11 | (word & 0x3FF) << 1 | half & 1) as usize];
        pixels.extend((0..8).map(|x| {
            let bit = |number: u8| usize::from(byte >> number & 1);
            let pen = match mode {
                0 => {
                    bit(7 - x / 4) | bit(3 - x / 4) << 1 | bit(5 - x / 4) << 2 | bit(1 - x / 4) << 3
                }
                1 => bit(7 - x / 2) | bit(3 - x / 2) << 1,
                2 => bit(7 - x),
                _ => bit(7 - x / 4) | bit(3 - x / 4) << 1,
            };
            (pens, mode, pen)
        }));
    }
    // Mode 2 shows the next pixel's pen, in this pixel's colours.
    let next_pens = pixels.iter().skip(1).map(|&(.., pen)| pen).chain([16]);
    let colours = pixels.iter().zip(next_pens);
    colours.map(|(&(pens, mode, pen), next)| pens[if mode == 2 { next } else { pen }]).collect()
}

fn state_hash(rig: &Rig) -> u64 {
    let mut hasher = Xxh3::new();
    rig.cpc.hash_state(&mut hasher);
    hasher.finish()
}

fn run_frame_in_slices(rig: &mut Rig, slices: &[Ticks], mut observer: Option<&mut Log>) {
    for slice in slices.iter().cycle() {
        let observer = observer.as_mut().map(|log| *log as &mut dyn Observer);
        if rig.cpc.run(rig.cpc.now() + slice, &mut rig.output, observer).frame_ended {
            return;
        }
    }
}

fn slices() -> impl Strategy<Value = Vec<Ticks>> {
    prop::collection::vec(prop_oneof![1..300u64, 300..FRAME_TICKS], 1..8)
}

fn config(crtc: usize, fast_forward: bool) -> Config {
    let mut config = Config::new(Model::Cpc464);
    (config.crtc, config.fast_forward) = (ALL_TYPES[crtc], fast_forward);
    config
}

proptest! {
    #![proptest_config(crate::common::seeded::seeded(256))]

    #[test]
    fn the_picture_is_the_one_that_a_slow_renderer_draws(
        actions in prop::collection::vec(drawing(), 1..60),
        (crtc, width, address) in (0..3usize, 1..=44u8, prop_oneof![0x3000..0x4000u16, 0..0x2000u16]),
        slices in slices(),
    ) {
        let [high, low] = address.to_be_bytes();
        let mut rig = start(config(crtc, true), &[(1, width), (12, high), (13, low)], &actions);
        let (ram, start, mut log) = (rig.cpc.ram().to_vec(), rig.frame_start() / 4, Log::default());
        run_frame_in_slices(&mut rig, &slices, Some(&mut log));
        let expected = draw_slowly(ram, &log, start, width.into(), address.into());
        let difference = expected.iter().zip(&rig.picture().pixels).position(|(a, b)| a != b);
        prop_assert_eq!((expected.len(), difference), (768 * 272, None));
    }

    #[test]
    fn shortcuts_slicing_sound_and_observers_change_nothing(
        actions in prop::collection::vec(anything(), 1..40),
        registers in prop::collection::vec(register_write(), 0..3),
        crtc in 0..3usize,
        slices in slices(),
    ) {
        let [mut fast, mut slow] = [true, false].map(|on| start(config(crtc, on), &registers, &actions));
        let (mut sliced, mut unseen) = (fast.clone(), fast.clone());
        sliced.output.mixer.set_on(true);
        sliced.output.fetches = Some(Vec::new());
        for frame in 0..6 {
            fast.frames(1);
            slow.frames(1);
            run_frame_in_slices(&mut sliced, &slices, Some(&mut Log::default()));
            for other in [&slow, &sliced] {
                prop_assert_eq!(state_hash(&fast), state_hash(other), "frame {}", frame);
                prop_assert!(fast.picture() == other.picture());
            }
        }
        unseen.frames(6);
        prop_assert!(state_hash(&fast) == state_hash(&unseen) && fast.picture() == unseen.picture());
        fast.cpc.draw_memory(&mut fast.picture().clone());
    }

    #[test]
    fn the_same_bytes_are_listed_as_fetched_with_shortcuts_as_without(
        actions in prop::collection::vec(anything(), 1..40),
        registers in prop::collection::vec(register_write(), 0..3),
        crtc in 0..3usize,
    ) {
        let [fast, slow] = [true, false].map(|on| {
            let mut rig = start(config(crtc, on), &registers, &actions);
            rig.output.fetches = Some(Vec::new());
            rig.frames(2);
            let bytes = rig.output.fetches.unwrap().into_iter().flat_map(|fetch| {
                (0..u32::from(fetch.length)).map(move |index| {
                    let x = i32::from(fetch.x) + index as i32 * 8;
                    (fetch.time_of(index), fetch.offset + index, x, fetch.y, fetch.plane)
                })
            });
            bytes.collect::<Vec<_>>()
        });
        prop_assert!(fast == slow);
    }

    #[test]
    fn the_crtc_does_the_same_in_spans_as_a_character_at_a_time(
        writes in prop::collection::vec((register_write(), prop_oneof![1..70u32, 1..3000u32]), 1..200),
        crtc in 0..3usize,
    ) {
        let mut chip = Crtc::new(ALL_TYPES[crtc]);
        let standard = (0..).zip(STANDARD_CRTC).map(|write| (write, 4));
        for ((register, value), mut wait) in standard.chain(writes) {
            chip.select(register);
            chip.write(value);
            while wait > 0 {
                let (span, mut stepped) = (chip.span().min(wait), chip.clone());
                for index in 0..span as u16 {
                    let pins = |chip: &Crtc| (chip.shown(), chip.hsync(), chip.vsync());
                    prop_assert_eq!(pins(&stepped), pins(&chip));
                    prop_assert!(chip.shown() == 0 || stepped.offset() == chip.offset() + index * 2);
                    stepped.run(1);
                }
                chip.run(span);
                prop_assert_eq!(&chip, &stepped);
                wait -= span;
            }
        }
    }

    #[test]
    fn the_crtc_does_what_it_foresees(
        writes in prop::collection::vec((register_write(), prop_oneof![1..70u32, 1..40_000u32]), 1..20),
        crtc in 0..3usize,
    ) {
        let mut chip = Crtc::new(ALL_TYPES[crtc]);
        let standard = (0..).zip(STANDARD_CRTC).map(|write| (write, 4));
        for ((register, value), mut wait) in standard.chain(writes) {
            chip.select(register);
            chip.write(value);
            let mut is_hidden = [false; 4];
            // When the lines that are alike will have run, and how the chip will stand then.
            let mut foreseen: Option<(u32, Crtc)> = None;
            while wait > 0 {
                (0..4).for_each(|page| is_hidden[usize::from(page)] |= !chip.may_ever_show(page));
                prop_assert!(chip.shown() == 0 || !is_hidden[usize::from(chip.offset() >> 14)]);
                if let Some((_, ahead)) = foreseen.take_if(|(time, _)| *time >= wait) {
                    prop_assert_eq!(&ahead, &chip);
                }
                if foreseen.is_none()
                    && chip.is_at_line_start()
                    && let Some(line) = chip.plain_line()
                    && let Some(has_paper) = chip.plain_paper(&line)
                {
                    let lines = chip.lines_alike(if has_paper { line.paper } else { 0 });
                    let (lines, mut ahead) = (1 + (lines - 1).min(wait % 97), chip.clone());
                    ahead.run_plain_lines(&line, lines);
                    foreseen = Some((wait.saturating_sub(lines * line.length), ahead));
                }
                let span = chip.span().min(wait);
                chip.run(span);
                wait -= span;
            }
        }
    }
}
