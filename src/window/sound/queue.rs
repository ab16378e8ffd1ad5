//! The samples on their way from the window's loop to the device's thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use rtrb::{Consumer, Producer, RingBuffer};

/// What should be left in the queue when a frame's samples arrive, beyond half of what the device
/// takes at once. This is how late a frame can be without a gap.
const LEAST_MARGIN_SECONDS: f64 = 0.015;
const GREATEST_MARGIN_SECONDS: f64 = 0.2;
const MARGIN_GROWTH: f64 = 1.5;
/// The margin halves in about five minutes without a gap, so one hiccup does not cost for ever.
const MARGIN_SHRINKAGE_A_FRAME: f64 = 0.999_95;
/// More than this too much in the queue means that the device has stalled.
const GREATEST_EXCESS_SECONDS: f64 = 0.1;
/// How much of each frame's reading goes into the average of the queue's length.
const SMOOTHING: f64 = 0.04;
/// The time in which an error in the queue's length is worked off.
const SETTLING_SECONDS: f64 = 2.0;
const GREATEST_STRETCH: f64 = 0.02;
const FADE_SECONDS: f32 = 0.004;

/// What the device's clock asks of the frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advice {
    /// Take this many times the frame's true length.
    Stretch(f64),
    /// The sound has started afresh: do not catch up on frames that are late.
    Restart,
}

#[derive(Default)]
struct Shared {
    /// The bits of an `f32`.
    volume: AtomicU32,
    ran_dry: AtomicBool,
    /// How many samples the device last took at once.
    gulp: AtomicU32,
}

/// A queue for a device that takes `rate` samples a second.
pub fn queue(rate: u32) -> (Feed, Drain) {
    let (producer, consumer) = RingBuffer::new(rate as usize);
    let shared = Arc::new(Shared::default());
    let feed = Feed {
        producer,
        shared: Arc::clone(&shared),
        rate,
        playing: false,
        margin: LEAST_MARGIN_SECONDS,
        excess: 0.0,
    };
    let fade = 1.0 / (FADE_SECONDS * rate as f32);
    (feed, Drain { consumer, shared, fade, gain: 0.0, last: [0.0; 2] })
}

pub struct Feed {
    producer: Producer<[i16; 2]>,
    shared: Arc<Shared>,
    rate: u32,
    playing: bool,
    margin: f64,
    /// By how many seconds the queue is too long, on average.
    excess: f64,
}

impl Feed {
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// How long the samples in the queue last.
    pub fn seconds_queued(&self) -> f64 {
        (self.producer.buffer().capacity() - self.producer.slots()) as f64 / f64::from(self.rate)
    }

    pub fn play(&mut self, samples: &[[i16; 2]], volume: f32) -> Advice {
        let was_playing = std::mem::replace(&mut self.playing, true);
        let ran_dry = self.shared.ran_dry.load(Relaxed);
        let change = if ran_dry && was_playing { MARGIN_GROWTH } else { MARGIN_SHRINKAGE_A_FRAME };
        self.margin = (self.margin * change).clamp(LEAST_MARGIN_SECONDS, GREATEST_MARGIN_SECONDS);
        let gulp = f64::from(self.shared.gulp.load(Relaxed)) / f64::from(self.rate);
        let excess = self.seconds_queued() - self.margin - gulp / 2.0;
        self.shared.volume.store(volume.to_bits(), Relaxed);
        if ran_dry || !was_playing {
            // Holding the first sample, and not silence, lets the fade hide the step up to it.
            let lead_in = (-excess * f64::from(self.rate)) as usize;
            self.push(&vec![samples.first().copied().unwrap_or_default(); lead_in]);
            self.push(samples);
            self.shared.ran_dry.store(false, Relaxed);
            self.excess = 0.0;
            return Advice::Restart;
        }
        if excess < GREATEST_EXCESS_SECONDS + self.margin {
            self.push(samples);
        }
        self.excess += (excess - self.excess) * SMOOTHING;
        let stretch = (self.excess / SETTLING_SECONDS).clamp(-GREATEST_STRETCH, GREATEST_STRETCH);
        Advice::Stretch(1.0 + stretch)
    }

    pub fn rest(&mut self) {
        self.playing = false;
        self.shared.volume.store(0, Relaxed);
    }

    fn push(&mut self, samples: &[[i16; 2]]) {
        if let Ok(room) = self.producer.write_chunk_uninit(samples.len()) {
            room.fill_from_iter(samples.iter().copied());
        }
    }
}

pub struct Drain {
    consumer: Consumer<[i16; 2]>,
    shared: Arc<Shared>,
    /// The most that the gain changes from one sample to the next.
    fade: f32,
    gain: f32,
    last: [f32; 2],
}

impl Drain {
    /// The next `count` samples, from -1 to 1. Where the queue runs dry, the last one fades away.
    pub fn take(&mut self, count: usize) -> impl Iterator<Item = [f32; 2]> {
        self.shared.gulp.store(count as u32, Relaxed);
        if self.consumer.slots() < count {
            self.shared.ran_dry.store(true, Relaxed);
        }
        let volume = f32::from_bits(self.shared.volume.load(Relaxed));
        (0..count).map(move |_| {
            let sample = self.consumer.pop().ok();
            if let Some(sample) = sample {
                self.last = sample.map(|level| f32::from(level) / 32_768.0);
            }
            let wanted = if sample.is_some() { volume } else { 0.0 };
            self.gain += (wanted - self.gain).clamp(-self.fade, self.fade);
            self.last.map(|level| level * self.gain)
        })
    }
}
