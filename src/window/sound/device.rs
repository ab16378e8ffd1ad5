//! The thread that opens the sound device, watches it, and opens it again.

use std::sync::mpsc::{Sender, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig,
};

use super::queue::{Drain, Feed, queue};
use crate::audio::SAMPLE_RATE;

/// How much the device takes at once. It holds twice as much.
const SHORTEST_PERIOD_MS: u32 = 5;
const LONGEST_PERIOD_MS: u32 = 80;
/// This many gaps in the device's own buffer, each soon after the last, call for a longer period.
const GAPS_TO_GROW: u32 = 3;
const GAPS_FORGOTTEN_AFTER: Duration = Duration::from_secs(20);
const RETRY_AFTER: Duration = Duration::from_secs(3);
/// A stream that breaks sooner than this has a faulty device, not a new one.
const SETTLING_TIME: Duration = Duration::from_millis(200);
const MIXERS_RATES: std::ops::RangeInclusive<u32> = 16_000..=96_000;
/// For a device whose own rate the mixer cannot make, in order of preference.
const RATES: [u32; 6] = [SAMPLE_RATE, 44_100, 96_000, 32_000, 22_050, 16_000];

pub enum Change {
    Opened(Feed),
    Lost(String),
}

/// What to do about an error of a stream.
#[derive(Debug, PartialEq, Eq)]
pub enum Remedy {
    Nothing,
    CountGap,
    Reopen,
    GiveUp,
}

/// `age` is how long the stream has been open.
pub fn remedy_for(error: ErrorKind, age: Duration) -> Remedy {
    match error {
        ErrorKind::Xrun => Remedy::CountGap,
        ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied => Remedy::Nothing,
        // This is how Windows says that headphones have been plugged in.
        ErrorKind::StreamInvalidated if age > SETTLING_TIME => Remedy::Reopen,
        _ => Remedy::GiveUp,
    }
}

/// A device's own rate comes first, since on macOS another would change it for every program.
pub fn rate_for(own: u32, takes: impl Fn(u32) -> bool) -> Option<u32> {
    Some(own)
        .filter(|own| MIXERS_RATES.contains(own))
        .or_else(|| RATES.into_iter().find(|&it| takes(it)))
}

/// Keeps the default device playing, and reports each change, until nobody listens.
pub fn keep_open(changes: &Sender<Change>) {
    let mut period_ms = SHORTEST_PERIOD_MS;
    loop {
        match play(period_ms, changes) {
            Ok(next_period_ms) => period_ms = next_period_ms,
            Err(error) if changes.send(Change::Lost(format!("{error:#}"))).is_err() => return,
            Err(_) => std::thread::sleep(RETRY_AFTER),
        }
    }
}

/// ALSA would print eight lines about a missing card.
fn hush_this_thread() {
    #[cfg(target_os = "linux")]
    alsa::Output::local_error_handler().ok();
}

/// Plays until the device fails or must be opened again, and then gives the period to use.
fn play(period_ms: u32, changes: &Sender<Change>) -> Result<u32> {
    #[cfg(late_linking)]
    crate::window::late_linking::load_alsa()?;
    hush_this_thread();
    let device =
        cpal::default_host().default_output_device().context("there is no sound device")?;
    let name = device.description().map_or("the device".into(), |it| it.name().to_owned());
    let (sender, errors) = sync_channel(1);
    let (_stream, feed) = open(&device, period_ms, &sender).with_context(|| name.clone())?;
    changes.send(Change::Opened(feed)).ok().context("the window has closed")?;
    let (mut gaps, mut last_gap, opened) = (0, Instant::now(), Instant::now());
    while gaps < GAPS_TO_GROW {
        let error = errors.recv()?;
        match remedy_for(error.kind(), opened.elapsed()) {
            Remedy::CountGap => {
                gaps = if last_gap.elapsed() < GAPS_FORGOTTEN_AFTER { gaps + 1 } else { 1 };
                last_gap = Instant::now();
            }
            Remedy::Nothing => {}
            Remedy::Reopen => return Ok(period_ms),
            Remedy::GiveUp => bail!("{name}: {error}"),
        }
    }
    Ok((period_ms * 2).min(LONGEST_PERIOD_MS))
}

fn open(
    device: &Device,
    period_ms: u32,
    errors: &SyncSender<cpal::Error>,
) -> Result<(Stream, Feed)> {
    let usual = device.default_output_config()?;
    let alike: Vec<_> = device
        .supported_output_configs()?
        .filter(|it| {
            it.channels() == usual.channels() && it.sample_format() == usual.sample_format()
        })
        .collect();
    let rate = rate_for(usual.sample_rate(), |rate| alike.iter().any(|it| it.contains_rate(rate)));
    let sample_rate = rate.context("it takes none of the usual sample rates")?;
    let build = match usual.sample_format() {
        SampleFormat::F32 => build::<f32>,
        SampleFormat::F64 => build::<f64>,
        SampleFormat::I16 => build::<i16>,
        SampleFormat::I24 => build::<cpal::I24>,
        SampleFormat::I32 => build::<i32>,
        SampleFormat::U8 => build::<u8>,
        SampleFormat::U16 => build::<u16>,
        other => bail!("its samples are of a kind that is not supported, {other}"),
    };
    let start = |buffer_size| -> Result<_> {
        let (feed, drain) = queue(sample_rate);
        let config = StreamConfig { channels: usual.channels(), sample_rate, buffer_size };
        let stream = build(device, config, drain, errors.clone())?;
        stream.play()?;
        Ok((stream, feed))
    };
    start(BufferSize::Fixed(sample_rate * period_ms / 1000)).or_else(|_| start(BufferSize::Default))
}

fn build<Sample: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mut drain: Drain,
    errors: SyncSender<cpal::Error>,
) -> Result<Stream> {
    let channels = usize::from(config.channels);
    let (opened, mut samples_taken, complaints) = (Instant::now(), 0, errors.clone());
    let fill = move |buffer: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        if samples_taken == 0 {
            hush_this_thread();
        }
        let count = buffer.len() / channels;
        for (frame, [left, right]) in buffer.chunks_exact_mut(channels).zip(drain.take(count)) {
            let levels = if channels == 1 { [(left + right) / 2.0; 2] } else { [left, right] };
            for (channel, sample) in frame.iter_mut().enumerate() {
                *sample = Sample::from_sample(levels.get(channel).copied().unwrap_or(0.0));
            }
        }
        // A sink such as ALSA's `null` swallows samples as fast as a core can make them.
        samples_taken += count as u64;
        if samples_taken / u64::from(config.sample_rate) > 2 * opened.elapsed().as_secs() + 2 {
            let complaint = cpal::Error::with_message(ErrorKind::Other, "it does not keep time");
            complaints.try_send(complaint).ok();
        }
    };
    Ok(device.build_output_stream(config, fill, move |error| drop(errors.try_send(error)), None)?)
}
