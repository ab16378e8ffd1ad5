//! 16-bit stereo WAV.

use std::fs::File;
use std::io::BufWriter;

use anyhow::{Result, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};

/// A WAV counts its bytes in 32 bits, header included.
const MOST_SAMPLES: u32 = u32::MAX / 2 - 100_000;

pub(super) struct Writer(WavWriter<BufWriter<File>>);

impl Writer {
    pub fn new(file: File, sample_rate: u32) -> Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        Ok(Self(WavWriter::new(BufWriter::with_capacity(1 << 18, file), spec)?))
    }

    pub fn add(&mut self, samples: &[[i16; 2]]) -> Result<()> {
        ensure!(self.0.len() < MOST_SAMPLES, "a WAV holds at most 4 GB, which is about six hours");
        let samples = samples.as_flattened();
        let mut frame = self.0.get_i16_writer(samples.len() as u32);
        samples.iter().for_each(|&sample| frame.write_sample(sample));
        Ok(frame.flush()?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.0.finalize()?)
    }
}
