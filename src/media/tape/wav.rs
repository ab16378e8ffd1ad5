//! WAV: a recording of a tape, squared up as a machine's input circuit would.

use anyhow::{Context, Result, ensure};
use hound::{SampleFormat, WavReader};

use super::builder::{MAX_PULSES, too_many_pulses};
use super::{Builder, csw};

pub fn read(bytes: &[u8], tape: &mut Builder) -> Result<()> {
    let wav = WavReader::new(bytes).context("its WAV header cannot be read")?;
    let spec = wav.spec();
    ensure!(spec.sample_rate > 0, "its header gives a sample rate of 0");
    let declared_samples = wav.len() as usize;
    let data = wav.into_inner();
    let width = usize::from(spec.bits_per_sample).div_ceil(8);
    let is_float = spec.sample_format == SampleFormat::Float;
    ensure!(width == 4 || width < 4 && !is_float, "its samples of {width} bytes cannot be read");
    // A recorder that writes to a pipe cannot fill in the length.
    let length = match declared_samples * width {
        0 => data.len(),
        length => length.min(data.len()),
    };
    let sound = Sound { data: &data[..length], width, channels: spec.channels.into(), is_float };
    let lengths = sound.pulses(spec.sample_rate);
    ensure!(lengths.len() as u64 <= MAX_PULSES, too_many_pulses());
    csw::push_recording(tape, bytes.len() - data.len(), spec.sample_rate, false, &lengths)
}

struct Sound<'a> {
    data: &'a [u8],
    /// The bytes in a sample.
    width: usize,
    channels: usize,
    is_float: bool,
}

impl Sound<'_> {
    /// Every `step`th sample of a channel, between -1 and 1.
    fn samples(&self, channel: usize, step: usize) -> impl Iterator<Item = f32> {
        let frames = self.data.chunks_exact(self.width * self.channels).step_by(step);
        frames.map(move |frame| match frame[channel * self.width..][..self.width] {
            [byte] => f32::from(byte) / 128.0 - 1.0,
            [a, b, c, d] if self.is_float => f32::from_le_bytes([a, b, c, d]),
            [.., low, high] => f32::from(i16::from_le_bytes([low, high])) / 32768.0,
            [] => 0.0,
        })
    }

    /// How far a channel swings from its middle, judged from a few thousand samples, leaving out
    /// the loudest, which may be clicks.
    fn swing(&self, channel: usize) -> f32 {
        let step = (self.data.len() / (self.width * self.channels) / 20_000) | 1;
        let mut values: Vec<f32> = self.samples(channel, step).collect();
        values.sort_unstable_by(f32::total_cmp);
        let kept = &values[values.len() / 200..values.len() - values.len() / 200];
        kept.first().zip(kept.last()).map_or(0.0, |(low, high)| (high - low) / 2.0)
    }

    /// The pulses of the louder channel: the two of a stereo recording may cancel if added.
    fn pulses(&self, rate: u32) -> Vec<u8> {
        let swings = (0..self.channels.min(2)).map(|channel| (channel, self.swing(channel)));
        let (channel, swing) = swings.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let mut trigger = Trigger::new(rate, swing);
        let (mut lengths, mut samples) = (Vec::new(), 0);
        for sample in self.samples(channel, 1) {
            if trigger.flips(sample) {
                csw::push_length(&mut lengths, std::mem::take(&mut samples));
                if lengths.len() as u64 > MAX_PULSES {
                    break;
                }
            }
            samples += 1;
        }
        if !lengths.is_empty() {
            csw::push_length(&mut lengths, samples);
        }
        lengths
    }
}

/// A Schmitt trigger behind a coupling capacitor, which takes away any offset and hum.
struct Trigger {
    middle: f32,
    /// How much of the way `middle` moves to each sample.
    drift: f32,
    /// What must be passed for the next edge: positive while the level is low.
    threshold: f32,
}

impl Trigger {
    const DRIFT_RADIANS_PER_SECOND: f32 = 600.0;
    /// The part of the swing that is taken for noise.
    const HYSTERESIS: f32 = 0.15;

    fn new(rate: u32, swing: f32) -> Self {
        let drift = (Self::DRIFT_RADIANS_PER_SECOND / rate as f32).min(0.5);
        Self { middle: 0.0, drift, threshold: (swing * Self::HYSTERESIS).max(1e-4) }
    }

    #[inline]
    fn flips(&mut self, sample: f32) -> bool {
        let offset = sample - self.middle;
        // The tiny term keeps silence from decaying into slow subnormal numbers.
        self.middle = self.middle * (1.0 - self.drift) + (sample * self.drift + 1e-20);
        let flips = offset * self.threshold > self.threshold * self.threshold;
        if flips {
            self.threshold = -self.threshold;
        }
        flips
    }
}
