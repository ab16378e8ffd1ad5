use beamstep::audio::SAMPLE_RATE;
use beamstep::machine::Machine;

use crate::zx48;

fn listen(mut machine: Machine, frames: u32) -> Vec<f64> {
    machine.mixer_mut().set_on(true);
    let mut samples = Vec::new();
    for _ in 0..frames {
        machine.run_frame();
        samples.extend(machine.mixer().samples().iter().map(|&[left, _]| f64::from(left)));
    }
    samples
}

/// The amplitude at a frequency, under a Hann window.
fn amplitude(samples: &[f64], hz: f64) -> f64 {
    use std::f64::consts::TAU;
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, sample) in samples.iter().enumerate() {
        let weighted = sample * (1.0 - (TAU * index as f64 / samples.len() as f64).cos());
        let (sin, cos) = (TAU * hz * index as f64 / f64::from(SAMPLE_RATE)).sin_cos();
        (real, imaginary) = (real + weighted * cos, imaginary + weighted * sin);
    }
    2.0 * real.hypot(imaginary) / samples.len() as f64
}

#[test]
fn a_square_wave_has_its_pitch_and_little_aliasing() {
    // A half wave of 320 T-states, which is a whole number of the ULA's groups.
    let samples = listen(
        zx48("again: xor 16\n out (254),a\n ld b,21\n djnz $\n ld c,0\n inc hl\n nop\n jp again"),
        50,
    );
    let hz = 3_500_000.0 / 640.0;
    let tone = amplitude(&samples, hz);
    assert!(tone > 3_000.0, "{tone}");
    assert!(amplitude(&samples, hz * 1.01) < tone / 100.0);
    // Sampled with no filter, the seventh harmonic would fold to here at a seventh of the tone.
    assert!(amplitude(&samples, f64::from(SAMPLE_RATE) - hz * 7.0) < tone / 100.0);
}

#[test]
fn a_speaker_left_on_dies_away_to_silence() {
    let samples = listen(zx48(" ld a,16\n out (254),a\n halt"), 50);
    assert!(samples[..100].iter().any(|&sample| sample > 5_000.0));
    assert!(samples[24_000..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn the_samples_keep_time_through_silence() {
    let expected = 500 * 69_888 * u64::from(SAMPLE_RATE) / 3_500_000;
    assert_eq!(listen(zx48(" halt"), 500).len() as u64, expected);
}
