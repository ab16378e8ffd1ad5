use beamstep::common::{Key, KeySet, Place, Register, Timing};
use beamstep::machine::{Event, TapeControl};
use beamstep::script::{Recorder, Session, Transcript};
use beamstep::setup::Options;

use crate::assert_has;
use crate::common::Folder;

/// Plays `events`, each after some frames and T-states, and gives the script once it has replayed
/// to the same state.
fn record(
    options: &Options,
    events: Vec<(u32, u64, Event)>,
    is_told_of_frames: impl Fn(u64) -> bool,
) -> String {
    let folder = Folder::new();
    folder
        .copy("examples/fourspriter/steady.tap", "my games/game.tap")
        .write("tests/walk.play", "");
    let mut session = Session::new(options).unwrap();
    session.load(&folder.path("my games/game.tap"), &mut Transcript::default()).unwrap();
    let mut recorder = Recorder::new(&folder.path("tests/walk.play"), session.beginning()).unwrap();

    let machine = session.machine_mut();
    for (frames, ticks, event) in events {
        for _ in 0..frames {
            machine.run_frame();
            if is_told_of_frames(machine.beam().frame) {
                recorder.frame_ended(machine);
            }
        }
        machine.run_until(machine.now() + ticks);
        machine.apply(event).unwrap();
    }
    machine.run_until(machine.now() + 100_000);
    recorder.save(&machine.take_journal(), machine).unwrap();

    let replayed = folder.beamstep(&["run", "tests/walk.play", "-e", "print state"]);
    assert_eq!(replayed.printed(), [format!("{:016x}", machine.state_hash())]);
    folder.read_text("tests/walk.play")
}

#[test]
fn recorded_keys_read_as_a_person_would_write_them() {
    let fire = KeySet::from(Key::JOYSTICKS[0][4]);
    let events = vec![(20, 0, Event::Keys(fire)), (5, 0, Event::Keys(KeySet::NONE))];
    let script = record(&Options::default(), events, |_| true);
    assert_has(
        &script,
        "load \"../my games/game.tap\"\nwait 20\nhold joy.fire\nwait 5\nrelease joy.fire\n",
    );
}

#[test]
fn a_recording_made_with_whole_paths_still_replays_after_its_project_has_moved() {
    let folder = Folder::new();
    folder.copy("examples/tiles/tiles.tap", "here/build/game.tap");
    let mut session = Session::new(&Options::default()).unwrap();
    session.load(&folder.path("here/build/game.tap"), &mut Transcript::default()).unwrap();
    let script = folder.path("here/tests/level 1/walk.play");
    std::fs::create_dir_all(script.parent().unwrap()).unwrap();
    let recorder = Recorder::new(&script, session.beginning()).unwrap();
    recorder.save(&[], session.machine()).unwrap();

    std::fs::rename(folder.path("here"), folder.path("there")).unwrap();
    let moved = "there/tests/level 1/walk.play";
    assert_has(&folder.read_text(moved), "\nload ../../build/game.tap\n");
    let replayed = folder.beamstep(&["run", moved, "-e", "print state"]);
    assert_eq!(replayed.printed(), [format!("{:016x}", session.machine().state_hash())]);
}

#[test]
fn every_kind_of_event_replays_to_the_identical_state() {
    let mut options = Options::default();
    options.timing = Some(Timing::Late);
    let mut events: Vec<_> = (0..40)
        .map(|n| {
            (
                n % 4,
                u64::from(n % 3) * 41_111,
                Event::Keys(KeySet(u128::from(n * 7919) << 20 & 0xFF_FFFF_FFFF)),
            )
        })
        .collect();
    events.extend([
        (1, 777, Event::Poke(Place::at(0x5800), (0..40).collect())),
        (0, 0, Event::Poke(Place::in_bank(5, 0xD900), [9].into())),
        (2, 5, Event::SetRegister(Register::AltHl, 0x1234)),
        (0, 90_000, Event::Tape(TapeControl::Seek(1))),
        (1, 0, Event::Tape(TapeControl::Play)),
        (3, 0, Event::Nmi),
        (3, 100, Event::Reset),
    ]);
    record(&options, events.clone(), |_| true);
    record(&options, events, |frame| frame % 3 == 0);
}
