//! Skipping a waiting loop must leave the same state as running it.

use beamstep::common::{Flow, Interests, Model, Observer, Registers, Step, Verdict};
use beamstep::machine::{Event, Machine};
use beamstep::media::{self, Media};

use crate::common::Folder;
use crate::{running, with};

/// Loops that wait for an edge in different ways. Each goes on to `edge` or to `timeout`.
const SAMPLERS: [&str; 11] = [
    "inc b\n jr z,timeout\n ld a,$7f\n in a,(254)\n rra\n ret nc\n xor c\n and $20\n jr z,sample",
    "inc b\n jr z,timeout\n in a,(254)\n xor c\n and $40\n jp z,sample",
    "ld a,$ff\n in a,(254)\n xor c\n bit 6,a\n jr nz,edge\n djnz sample\n jr timeout",
    "ld a,b\n add a,3\n ld b,a\n jr c,timeout\n xor a\n in a,(254)\n xor c\n and $40\n jr z,sample",
    // The counter is on the address lines, and so decides the contention.
    "inc b\n jr z,timeout\n ld d,c\n ld c,254\n in a,(c)\n ld c,d\n xor c\n and $40\n jr z,sample",
    // Two ports: BREAK and the tape, the tape twice, a joystick, and one that the counter chooses.
    "inc b\n jr z,timeout\n ld a,$7f\n in a,(254)\n rra\n ret nc\n xor a\n in a,(254)\n xor c\n and $40\n jr z,sample",
    "ld a,$7f\n in a,(254)\n xor c\n and $40\n jr nz,edge\n inc b\n ld a,$ff\n in a,(254)\n rra\n jr c,sample",
    "inc b\n jr z,timeout\n xor a\n in a,(254)\n xor c\n and $40\n jr nz,edge\n in a,(31)\n or a\n jr z,sample",
    "inc b\n jr z,timeout\n ld a,b\n in a,(254)\n xor a\n in a,(254)\n xor c\n and $40\n jr z,sample",
    // Two counters, and then one in memory.
    "inc e\n inc b\n jr z,timeout\n xor a\n in a,(254)\n xor c\n and $40\n jr z,sample",
    "inc (hl)\n jr z,timeout\n xor a\n in a,(254)\n xor c\n and $40\n jr z,sample",
];

fn timing_edges(model: Model, sampler: &str, fast_forward: bool) -> Machine {
    let source = format!(
        " ld hl,$c000\n ld c,0\n\
         next: ld a,9\ndelay: dec a\n jr nz,delay\n ld d,4\nmore: dec d\n jp nz,more\n ld b,5\n djnz $\n ld b,l\n\
         sample: {sampler}\n\
         edge: ld a,c\n cpl\n ld c,a\n\
         timeout: push af\n pop de\n ld a,r\n xor e\n add a,b\n add a,(hl)\n ld (hl),a\n inc l\n jr next"
    );
    let mut machine =
        running(with(model, |options| options.no_fast_forward = !fast_forward), &source);
    let tape = Folder::new().assemble("a.tap", " org 32768\n ds 300,$5a").read("a.tap");
    let Media::Tape(tape) = media::parse("a.tap", &tape).unwrap().media else {
        panic!("not a tape")
    };
    machine.apply(Event::InsertTape(tape)).unwrap();
    machine.apply(Event::Tape(beamstep::machine::TapeControl::Play)).unwrap();
    machine
}

#[test]
fn every_kind_of_sampling_loop_leaves_the_same_state_wherever_a_run_stops() {
    for (model, sampler) in [Model::Zx48, Model::Zx128]
        .into_iter()
        .flat_map(|model| SAMPLERS.map(|sampler| (model, sampler)))
    {
        let mut machines =
            [true, false].map(|fast_forward| timing_edges(model, sampler, fast_forward));
        for stop in 1..700u64 {
            machines.iter_mut().for_each(|machine| machine.run_until(stop * 40_009));
            assert_eq!(
                machines[0].state_hash(),
                machines[1].state_hash(),
                "{sampler}, at stop {stop}"
            );
        }
    }
}

#[test]
fn every_kind_of_delay_leaves_the_same_state_wherever_a_run_stops() {
    // The last two only look like delays.
    let bodies = [
        "dec bc\n ld a,b\n or c",
        "dec de\n ld a,e\n or d",
        "dec hl\n ld a,h\n or l",
        "dec e",
        "dec bc\n ld a,b\n or e",
        "dec de\n ld a,d\n or d",
    ];
    for (body, jump) in bodies.into_iter().flat_map(|body| [(body, "jr"), (body, "jp")]) {
        let source = format!(
            "again: ld bc,700\n ld de,$100\n ld hl,1\ndelay: {body}\n {jump} nz,delay\n\
             ld a,i\n xor $40\n ld i,a\n jr again"
        );
        let mut machines = [false, true]
            .map(|off| running(with(Model::Zx48, |it| it.no_fast_forward = off), &source));
        for stop in 1..200u64 {
            machines.iter_mut().for_each(|machine| machine.run_until(stop * 1_009));
            assert_eq!(machines[0].state_hash(), machines[1].state_hash(), "{source}, at {stop}");
        }
    }
}

/// Adds up what it is told.
#[derive(Default)]
struct Tally {
    steps: u32,
    waited: u32,
    polled_ticks: u64,
}

impl Observer for Tally {
    fn interests(&self) -> Interests {
        Interests::JUMPS | Interests::CALLS
    }

    fn stepped(&mut self, step: &Step, _: &Registers) -> Verdict {
        self.steps += 1;
        self.waited += step.waited;
        self.polled_ticks += if step.flow == Flow::Polled { step.end - step.start } else { 0 };
        Verdict::Continue
    }
}

#[test]
fn a_wait_for_a_key_is_skipped_unless_fast_forward_is_off() {
    let sources = [
        "wait: xor a\n in a,(254)\n cpl\n and 31\n jr z,wait",
        "wait: xor a\n in a,(31)\n ld b,a\n in a,(254)\n cpl\n or b\n and 31\n jr z,wait",
    ];
    for source in sources {
        let [skipped, run] = [false, true].map(|off| {
            let mut machine =
                running(with(Model::Zx48, |options| options.no_fast_forward = off), source);
            let mut tally = Tally::default();
            machine.run(u64::MAX, Some(&mut tally));
            tally
        });
        assert!(skipped.steps < 20 && skipped.polled_ticks > 68_000, "{source}");
        assert!(run.steps > 1_000 && run.polled_ticks == 0);
        assert_eq!(skipped.waited, run.waited);
    }
}
