//! The queue and the pacer, between a made-up window and a made-up device on a made-up clock.

use std::time::{Duration, Instant};

use beamstep::window::pace::Pacer;
use beamstep::window::sound::Advice;
use beamstep::window::sound::queue::queue;

const RATE: u32 = 48_000;
const FRAME_SAMPLES: usize = 960;
const FRAME_SECONDS: f64 = 0.02;
const PERIOD_SAMPLES: usize = 480;
const LEVEL: i16 = 16_384;

struct Heard {
    /// When each stretch below full level began, after the first fade-in.
    gaps: Vec<f64>,
    /// How long a frame's first sample waited in the queue, at worst.
    longest_wait: f64,
    greatest_step: f32,
}

/// Plays a steady level on a device whose clock is off by `error`, in a window that wakes up
/// `lateness(frame)` seconds late.
fn listen(seconds: f64, error: f64, lateness: impl Fn(u32) -> f64) -> Heard {
    let (mut feed, mut drain) = queue(RATE);
    let start = Instant::now();
    let at = |time: f64| start + Duration::from_secs_f64(time);
    let mut heard = Heard { gaps: Vec::new(), longest_wait: 0.0, greatest_step: 0.0 };
    let (mut pacer, mut frame, mut window_time, mut device_time) =
        (Pacer::new(start), 0, 0.0, 0.003);
    let (full, mut last) = (f32::from(LEVEL) / 32_768.0, 0.0);
    while device_time < seconds {
        if window_time <= device_time {
            heard.longest_wait = heard.longest_wait.max(feed.seconds_queued());
            let stretch = match feed.play(&[[LEVEL; 2]; FRAME_SAMPLES], 1.0) {
                Advice::Stretch(stretch) => stretch,
                Advice::Restart => {
                    pacer = Pacer::new(at(window_time));
                    1.0
                }
            };
            pacer.frame_ran(Duration::from_secs_f64(FRAME_SECONDS * stretch), at(window_time));
            frame += 1;
            window_time += pacer.time_to_wait(at(window_time)).as_secs_f64() + lateness(frame);
            continue;
        }
        for [level, _] in drain.take(PERIOD_SAMPLES) {
            heard.gaps.extend((last == full && level < full).then_some(device_time));
            heard.greatest_step = heard.greatest_step.max((level - last).abs());
            last = level;
        }
        device_time += PERIOD_SAMPLES as f64 / f64::from(RATE) / (1.0 + error);
    }
    heard
}

#[test]
fn a_device_whose_clock_is_off_gets_no_gap_and_no_growing_delay() {
    for error in [-0.002, 0.0, 0.002] {
        let heard = listen(180.0, error, |frame| f64::from(frame * 7 % 6) / 1000.0);
        assert_eq!(heard.gaps, [0.0; 0], "at {error}");
        // The device's own two periods make up the rest of 50 ms.
        assert!(heard.longest_wait <= 0.031, "{} s at {error}", heard.longest_wait);
    }
}

#[test]
fn a_slow_machine_gets_a_longer_queue_and_its_gaps_are_faded() {
    let heard = listen(40.0, 0.0, |frame| if frame % 50 == 0 { 0.06 } else { 0.0 });
    assert!(
        !heard.gaps.is_empty() && heard.gaps.iter().all(|&time| time < 10.0),
        "{:?}",
        heard.gaps
    );
    assert!(heard.greatest_step < 0.01);
}

#[test]
fn a_pause_fades_to_silence() {
    let (mut feed, mut drain) = queue(RATE);
    feed.play(&[[LEVEL; 2]; FRAME_SAMPLES], 1.0);
    assert_eq!(drain.take(PERIOD_SAMPLES).last(), Some([0.5; 2]));
    feed.rest();
    let fade: Vec<_> = drain.take(PERIOD_SAMPLES).map(|[level, _]| level).collect();
    assert!(fade[0] > 0.49 && fade[PERIOD_SAMPLES - 1] == 0.0);
    assert!(fade.windows(2).all(|pair| (0.0..0.01).contains(&(pair[0] - pair[1]))));
}

#[test]
fn late_wake_ups_do_not_slow_the_machine() {
    let (start, length) = (Instant::now(), Duration::from_micros(19_968));
    let (mut pacer, mut now) = (Pacer::new(start), start);
    for _ in 0..5008 {
        now += pacer.time_to_wait(now) + Duration::from_millis(3);
        pacer.frame_ran(length, now);
    }
    assert!(((now - start).as_secs_f64() - 100.0).abs() < 0.02);
}

#[test]
fn time_spent_asleep_is_not_made_up_for() {
    let (start, length) = (Instant::now(), Duration::from_millis(20));
    let (mut pacer, woken) = (Pacer::new(start), start + Duration::from_secs(60));
    pacer.frame_ran(length, woken);
    assert_eq!(pacer.time_to_wait(woken), length);
}
