//! What BASIC's `SOUND` gives in a recording.

use hound::WavReader;

use crate::common::Folder;

#[test]
fn a_note_has_the_pitch_length_and_side_that_the_user_manual_gives() {
    // A period of 142 is A at 440.1 Hz, 200 is two seconds, and channel A is on the left.
    let folder = Folder::new();
    let lines = "machine cpc464\nrecord a.wav\ntype \"sound 1,142,200,7\\n\"\nwait 150";
    folder.run(lines).assert_status(0);
    let mut reader = WavReader::open(folder.path("a.wav")).unwrap();
    let rate = f64::from(reader.spec().sample_rate);
    let samples: Vec<i16> = reader.samples().map(Result::unwrap).collect();
    let frames = samples.as_chunks::<2>().0;
    let steps = frames.windows(3).map(|three| three[2][0] - three[0][0] > 3000);
    let steps: Vec<_> = steps.collect();
    let rises: Vec<_> = (1..steps.len()).filter(|&at| steps[at] && !steps[at - 1]).collect();
    let seconds = (rises[rises.len() - 1] - rises[1]) as f64 / rate;
    let pitch = (rises.len() - 2) as f64 / seconds;
    assert!(
        (pitch - 440.14).abs() < 0.05 && (seconds - 2.0).abs() < 0.02,
        "{pitch} Hz, {seconds} s"
    );
    assert!(frames.iter().all(|frame| frame[1].abs() < 100));
}
