//! Turns the square waves of a machine into band-limited stereo samples with no DC offset.

use blip_buf::BlipBuf;

/// Samples a second, on every host, so that a recording is the same everywhere.
pub const SAMPLE_RATE: u32 = 48_000;

/// Samples in a frame of 40 ms at the highest rate.
const CAPACITY: u32 = 4_000;

/// Below this a sample is the last of the DC filter's decay, and counts as silence.
const SILENCE: u16 = 1;

/// Steps are placed to 1/4,096 of a sample. The mixer counts samples itself, so that a silent
/// channel needs no work to stay in step.
const FRACTION_BITS: u32 = 12;

/// Something that makes sound. The mixer keeps the level of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Beeper,
    Tape,
    AyA,
    AyB,
    AyC,
}

/// Collects one frame's changes of level, and turns them into samples when the frame ends.
///
/// It is outside the machine's state: nothing in it affects emulation. The levels of all sources
/// together must stay within 0 to 24,000 on each side, which leaves room for the filter's ringing.
pub struct Mixer {
    clock_hz: u32,
    on: bool,
    /// Samples a T-state, and the part of a sample left over at the frame's start, both in 2^-32.
    samples_per_tick: u64,
    leftover: u64,
    levels: [[i32; 2]; 5],
    /// False for a source whose next level is where it already stood, and so makes no step.
    is_heard: [bool; 5],
    /// What both sides share, so that mono sound is synthesised once.
    middle: Channel,
    /// Half of left minus right.
    side: Channel,
    samples: Vec<[i16; 2]>,
}

impl Mixer {
    /// A mixer that is off.
    pub fn new(clock_hz: u32) -> Self {
        let (middle, side) = (Channel::new(), Channel::new());
        let mut mixer = Self {
            clock_hz,
            on: false,
            samples_per_tick: 0,
            leftover: 0,
            levels: [[0; 2]; 5],
            is_heard: [true; 5],
            middle,
            side,
            samples: Vec::new(),
        };
        mixer.set_sample_rate(SAMPLE_RATE.into());
        mixer
    }

    /// Whether anyone is listening. While it is off, sources need not report their levels.
    #[inline]
    pub fn is_on(&self) -> bool {
        self.on
    }

    pub fn set_on(&mut self, on: bool) {
        if on && !self.on {
            self.levels = [[0; 2]; 5];
            (self.middle, self.side) = (Channel::new(), Channel::new());
        }
        self.on = on;
    }

    /// Switches on beside a running machine, without the click of its levels rising from zero.
    pub fn start_listening(&mut self) {
        if !self.on {
            self.set_on(true);
            self.is_heard = [false; 5];
        }
    }

    /// Sets the rate to suit a sound device, up to 96 kHz. It may be trimmed between frames.
    pub fn set_sample_rate(&mut self, rate: f64) {
        let per_tick = rate.clamp(8_000.0, 97_000.0) / f64::from(self.clock_hz);
        self.samples_per_tick = (per_tick * 2f64.powi(32)).round() as u64;
    }

    /// Samples from the frame's start to `t`, in 2^-32.
    #[inline]
    fn samples_at(&self, t: u32) -> u64 {
        u64::from(t) * self.samples_per_tick + self.leftover
    }

    /// From `t` T-states into the frame, `source` stands at this level on the left and the right.
    ///
    /// Calls for one source come in order of time; different sources need not.
    #[inline]
    pub fn set_level(&mut self, t: u32, source: Source, [left, right]: [i32; 2]) {
        let level = [(left + right) / 2, (left - right) / 2];
        let before = std::mem::replace(&mut self.levels[source as usize], level);
        if self.on && std::mem::replace(&mut self.is_heard[source as usize], true) {
            let place = (self.samples_at(t) >> (32 - FRACTION_BITS)) as u32;
            self.middle.step(place, level[0] - before[0]);
            self.side.step(place, level[1] - before[1]);
        }
    }

    /// Ends a frame of `ticks` T-states. Later times count from there.
    pub fn end_frame(&mut self, ticks: u32) {
        self.samples.clear();
        if !self.on {
            return;
        }
        let end = self.samples_at(ticks);
        self.leftover = end & u64::from(u32::MAX);
        let middle = self.middle.end_frame((end >> 32) as u32);
        let side = self.side.end_frame((end >> 32) as u32);
        let sides = |(middle, &side): (&i16, &i16)| {
            [middle.saturating_add(side), middle.saturating_sub(side)]
        };
        self.samples.extend(middle.iter().zip(side).map(sides));
    }

    /// The left and right samples of the last whole frame; none while the mixer is off.
    pub fn samples(&self) -> &[[i16; 2]] {
        &self.samples
    }
}

/// The copy starts from silence.
impl Clone for Mixer {
    fn clone(&self) -> Self {
        Self { on: self.on, ..Self::new(self.clock_hz) }
    }
}

struct Channel {
    steps: BlipBuf,
    /// Frames still to synthesise: a step late in one frame rings into the next.
    ringing: u8,
    samples: Vec<i16>,
}

impl Channel {
    fn new() -> Self {
        let mut steps = BlipBuf::new(CAPACITY);
        let accepted = steps.set_rates(f64::from(1 << FRACTION_BITS), 1.0);
        debug_assert!(accepted.is_ok());
        Self { steps, ringing: 0, samples: Vec::new() }
    }

    #[inline]
    fn step(&mut self, place: u32, delta: i32) {
        if delta != 0 && self.steps.add_delta(place, delta).is_ok() {
            self.ringing = 2;
        }
    }

    fn end_frame(&mut self, count: u32) -> &[i16] {
        self.samples.resize(count as usize, 0);
        if self.ringing == 0 || self.steps.end_frame(count << FRACTION_BITS).is_err() {
            self.samples.fill(0);
            return &self.samples;
        }
        self.steps.read_samples(&mut self.samples, false);
        if self.ringing > 1 || self.samples.iter().all(|sample| sample.unsigned_abs() <= SILENCE) {
            self.ringing -= 1;
        }
        &self.samples
    }
}
