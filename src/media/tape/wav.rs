//! WAV: a recording of a tape, squared up as a machine's input circuit would.
//!
//! hound is not used to read it, since it trusts the data's length, which recorders often get wrong.

use anyhow::{Context, Result, bail, ensure};

use super::builder::{MAX_PULSES, too_many_pulses};
use super::{Builder, csw};
use crate::media::reader::{Reader, word};

const RIFF_HEADER_BYTES: usize = 12;
const INTEGERS: u16 = 1;
const FLOATS: u16 = 3;
/// The real encoding follows the usual fields.
const EXTENSIBLE: u16 = 0xFFFE;

pub fn read(bytes: &[u8], tape: &mut Builder) -> Result<()> {
    let mut reader = Reader::new(bytes);
    reader.take(RIFF_HEADER_BYTES)?;
    let mut format = None;
    while !reader.rest().starts_with(b"data") {
        ensure!(!reader.is_empty(), "it is cut short: the file ends before any sound");
        let place = reader.chunk_place();
        let (tag, body) = reader.chunk().context(place.clone())?;
        if &tag == b"fmt " {
            format = Some(Sound::described_by(body).context(place)?);
        }
        // Chunks start at even offsets, in files that keep the rule.
        if body.len() % 2 == 1 && reader.rest().starts_with(&[0]) {
            reader.u8()?;
        }
    }
    let place = reader.chunk_place();
    let format = format.with_context(|| format!("{place}: no format chunk comes before it"))?;
    let length = reader.take(4).and_then(|_| reader.u32()).context(place)?;
    // A recorder that writes to a pipe cannot fill in the length, and leaves 0 or a huge one.
    let data = reader.rest().get(..length as usize).filter(|data| !data.is_empty());
    let sound = Sound { data: data.unwrap_or(reader.rest()), ..format };
    let lengths = sound.pulses();
    ensure!(lengths.len() as u64 <= MAX_PULSES, too_many_pulses());
    csw::push_recording(tape, reader.offset(), sound.rate, false, &lengths)
}

struct Sound<'a> {
    data: &'a [u8],
    /// The bytes in a sample.
    width: usize,
    channels: usize,
    rate: u32,
    is_float: bool,
}

impl Sound<'_> {
    /// The layout that a format chunk gives, with no samples.
    fn described_by(chunk: &[u8]) -> Result<Self> {
        let mut fields = Reader::new(chunk);
        let (mut encoding, channels, rate) = (fields.u16()?, fields.u16()?, fields.u32()?);
        let (_bytes_a_second, _frame_bytes, bits) = (fields.u32()?, fields.u16()?, fields.u16()?);
        if encoding == EXTENSIBLE {
            encoding = word(fields.take(10)?, 8);
        }
        ensure!(rate > 0 && channels > 0, "it gives {channels} channels at {rate} Hz");
        let (width, channels) = (usize::from(bits).div_ceil(8), channels.into());
        let ((INTEGERS, 1..=4) | (FLOATS, 4)) = (encoding, width) else {
            bail!(
                "its samples, of {bits} bits in encoding {encoding}, cannot be read\n\
                 help: convert it to 16-bit PCM"
            );
        };
        Ok(Self { data: &[], width, channels, rate, is_float: encoding == FLOATS })
    }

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
    fn pulses(&self) -> Vec<u8> {
        let swings = (0..self.channels.min(2)).map(|channel| (channel, self.swing(channel)));
        let (channel, swing) = swings.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let mut trigger = Trigger::new(self.rate, swing);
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
