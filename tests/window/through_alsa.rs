//! The real window's sound, through ALSA's `file` plugin and a pipe that is read at a card's pace.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use crate::common::Ran;
use crate::desktop::{Desktop, wait_until};

const RATE: usize = 48_000;
/// What the plugin is given: two channels of `f32`.
const FRAME_BYTES: usize = 8;
const GULP: Duration = Duration::from_millis(10);
const CYCLES_A_READING: usize = 10;

/// Channel A, with a period of 100.
const TONE: &str = "
        org 32768
start:  ld de,$0064
        call write
        ld de,$073E
        call write
        ld de,$080F
        call write
        jr $
write:  ld bc,$FFFD
        out (c),d
        ld b,$BF
        out (c),e
        ret
        end start";
const TONE_HZ: f64 = 1_773_450.0 / 16.0 / 100.0;

/// The times, in samples, at which the left channel rises through zero.
fn listen(mut pipe: File, count: usize) -> Vec<f64> {
    let (mut rises, mut last, mut time) = (Vec::new(), 0.0, 0.0);
    let mut gulp = vec![0; RATE * GULP.as_millis() as usize / 1000 * FRAME_BYTES];
    while rises.len() < count {
        pipe.read_exact(&mut gulp).unwrap();
        for frame in gulp.chunks(FRAME_BYTES) {
            let level = f64::from(f32::from_le_bytes(frame[..4].try_into().unwrap()));
            rises.extend((last < 0.0 && level > 0.0).then(|| time + last / (last - level)));
            (last, time) = (level, time + 1.0);
        }
        std::thread::sleep(GULP);
    }
    rises
}

#[test]
fn a_tone_has_its_true_pitch_and_the_game_outlives_the_device() {
    let mut desktop = Desktop::new("us");
    let (folder, path) = (&desktop.folder, desktop.folder.path("card"));
    Ran::of(folder.command("mkfifo").arg(&path)).assert_status(0);
    let device = format!("pcm.!default {{ type file; slave.pcm {{ type null }}; file {path:?} }}");
    folder.write("alsa.conf", device).assemble("tone.tap", TONE);
    // Opened both ways, it neither waits for the window nor ends when the device is reopened.
    let pipe = File::options().read(true).write(true).open(path).unwrap();
    let card = std::thread::spawn(move || listen(pipe, 2000));
    desktop.open(&["tone.tap", "--machine", "zx128", "--record", "played.play"]);
    wait_until("the tone", || card.is_finished());

    // A busy host leaves gaps, which the median passes over.
    let rises = card.join().unwrap();
    let span = |rises: &[f64]| rises[CYCLES_A_READING] - rises[0];
    let mut spans: Vec<_> = rises.windows(CYCLES_A_READING + 1).map(span).collect();
    spans.sort_by(f64::total_cmp);
    let pitch = (RATE * CYCLES_A_READING) as f64 / spans[spans.len() / 2];
    assert!((pitch - TONE_HZ).abs() < 0.2, "{pitch} Hz");

    wait_until("the complaint", || desktop.folder.read_text("stderr").contains("no sound"));
    desktop.keys("q");
    wait_until("the key", || desktop.folder.read_text("played.play").contains("release q"));
}
