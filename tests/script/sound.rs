use beamstep::Model;

use crate::common::Folder;
use crate::{failure, running};

/// Each half of the wave takes 4 + 7 + 11 + 7 + (13 * 131 - 5) + 12 + 11 = 1,750 T-states: 1 kHz.
const TONE: &str =
    "again: nop\n xor $10\n out ($FF),a\n ld b,131\n djnz $\n out ($FE),a\n jr again";

#[test]
fn a_tone_is_sound_and_a_speaker_that_stays_put_is_silence() {
    let mut machine = running(Model::Zx48, TONE);
    machine.run("expect sound for 1").unwrap();
    failure(&mut machine, "expect silence for 1");

    let mut machine = running(Model::Zx48, "ld a,$18\n out ($FE),a\n jr $");
    machine.run("wait 1\nexpect silence for 5").unwrap();
    failure(&mut machine, "expect sound for 5");
}

#[test]
fn the_quietest_ay_tone_is_sound() {
    let write = |(register, value)| {
        format!("ld bc,$FFFD\n ld a,{register}\n out (c),a\n ld b,$BF\n ld a,{value}\n out (c),a\n")
    };
    let source = [(0, 200), (7, 0x3E), (8, 1)].map(write).concat() + "jr $";
    running(Model::Zx128, &source).run("wait 1\nexpect sound for 1").unwrap();
}

#[test]
fn a_wav_has_the_tones_pitch_and_the_frames_length() {
    let folder = Folder::new();
    folder.assemble("tone.bin", &format!("org $8000\n{TONE}"));
    folder
        .run("load tone.bin at $8000\nset pc = $8000\nwait 5\nrecord a.wav\nwait 50")
        .assert_status(0);
    let mut wav = hound::WavReader::open(folder.path("a.wav")).unwrap();
    assert_eq!((wav.spec().sample_rate, wav.spec().channels), (48_000, 2));
    assert!(wav.duration().abs_diff(50 * 69_888 * 48 / 3500) <= 1);
    let left: Vec<i16> = wav.samples().step_by(2).map(Result::unwrap).skip(24_000).collect();
    let rises = left.array_windows().filter(|[a, b]| *a < 0 && *b >= 0).count();
    let pitch = rises * 48_000 / left.len();
    assert!((990..=1005).contains(&pitch), "{pitch} Hz");
}

#[test]
fn a_recording_is_kept_when_its_script_fails() {
    let folder = Folder::new();
    folder.run("record a.wav\nwait 5\nexpect 0").assert_status(1);
    assert!(hound::WavReader::open(folder.path("a.wav")).unwrap().duration() > 4000);
}
