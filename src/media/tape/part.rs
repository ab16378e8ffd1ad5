//! The ways in which formats describe pulses, each turned lazily into runs of equal pulses.
//!
//! A pulse holds a level for its length, and the pulse after it has the other level.

use std::ops::Range;
use std::sync::Arc;

use super::{MILLISECOND, UNITS_PER_SECOND};
use crate::media::reader::Reader;

#[derive(Clone, Debug)]
pub enum Part {
    Tone {
        length: u32,
        count: u32,
    },
    Pulses(Box<[u16]>),
    /// Two equal pulses for each bit, the highest first.
    Bits {
        zero: u16,
        one: u16,
        data: Arc<[u8]>,
        bits: u32,
    },
    /// A symbol for each `width` bits.
    Symbols {
        alphabet: Box<Alphabet>,
        width: u8,
        data: Arc<[u8]>,
        count: u32,
    },
    /// Symbols, each with its number of repeats.
    Repeats {
        alphabet: Box<Alphabet>,
        repeats: Box<[(u8, u16)]>,
    },
    /// The level itself, a bit for each sample.
    Samples {
        length: u16,
        data: Box<[u8]>,
        bits: u32,
    },
    /// Pulses counted in samples, packed as in a CSW file.
    Sampled {
        rate: u32,
        lengths: Box<[u8]>,
    },
    /// Pulses and their counts, packed as in a PZX file.
    Counted(Box<[u8]>),
    /// Sets the next pulse's level.
    Level(bool),
    /// Gives the next pulse the level of the last.
    NoEdge,
    /// Silence of at least a millisecond, which first closes the last pulse.
    Pause(u32),
}

/// Up to 256 symbols, each a sequence of up to 255 pulses.
#[derive(Clone, Debug, Default)]
pub struct Alphabet {
    /// Each symbol's polarity, and where it lies in `pulses`.
    symbols: Vec<(Polarity, Range<u16>)>,
    pulses: Vec<u16>,
}

/// The level of a run's first pulse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polarity {
    /// The opposite of the pulse before, as usual.
    Flip,
    /// The same as the pulse before, which so goes on.
    Keep,
    Set(bool),
}

/// Equal pulses. If there are none, it only changes the level that the next will have.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub polarity: Polarity,
    pub length: u64,
    pub count: u32,
}

impl Run {
    fn new(length: impl Into<u64>, count: u32) -> Self {
        Self { polarity: Polarity::Flip, length: length.into(), count }
    }

    fn at(self, level: bool) -> Self {
        Self { polarity: Polarity::Set(level), ..self }
    }
}

/// How far a part has been played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    item: u32,
    /// The pulse within a symbol, or what was left over from turning samples into units.
    within: u32,
}

fn bit(data: &[u8], index: u32) -> bool {
    data[index as usize / 8] << (index % 8) & 0x80 != 0
}

fn symbol_at(data: &[u8], width: u8, index: u32) -> usize {
    let first = index * u32::from(width);
    let bits = (first..first + u32::from(width)).map(|index| bit(data, index));
    bits.fold(0, |symbol, bit| symbol << 1 | usize::from(bit))
}

impl Part {
    /// The next run, or none at the part's end.
    #[inline]
    pub fn next(&self, place: &mut Place) -> Option<Run> {
        let Self::Bits { zero, one, data, bits } = self else { return self.next_rare(place) };
        let item = place.item;
        (item < *bits).then(|| {
            place.item += 1;
            Run::new(if bit(data, item) { *one } else { *zero }, 2)
        })
    }

    fn next_rare(&self, place: &mut Place) -> Option<Run> {
        let item = place.item;
        let run = match self {
            Self::Tone { length, count } if item == 0 => Run::new(*length, *count),
            Self::Pulses(pulses) => Run::new(*pulses.get(item as usize)?, 1),
            Self::Symbols { alphabet, width, data, count } if item < *count => {
                return Some(alphabet.next(symbol_at(data, *width, item), 1, place));
            }
            Self::Repeats { alphabet, repeats } => {
                let &(symbol, times) = repeats.get(item as usize)?;
                return Some(alphabet.next(symbol.into(), times, place));
            }
            Self::Samples { length, data, bits } if item < *bits => {
                let level = bit(data, item);
                let samples = (item..*bits).take_while(|&index| bit(data, index) == level).count();
                place.item += samples as u32 - 1;
                Run::new(u64::from(*length) * samples as u64, 1).at(level)
            }
            // The level after a recording is that of its last sample.
            Self::Samples { data, bits, .. } if item == *bits && item > 0 => {
                Run::new(0u8, 0).at(bit(data, item - 1))
            }
            Self::Sampled { rate, lengths } => {
                let (samples, size) = super::csw::first_length(lengths.get(item as usize..)?)?;
                let scaled = u64::from(samples) * UNITS_PER_SECOND + u64::from(place.within);
                place.item += size as u32 - 1;
                place.within = (scaled % u64::from(*rate)) as u32;
                Run::new(scaled / u64::from(*rate), 1)
            }
            Self::Counted(bytes) => {
                let mut reader =
                    Reader::new(bytes.get(item as usize..).filter(|rest| !rest.is_empty())?);
                let (length, count) = super::pzx::read_pulse(&mut reader).ok()?;
                place.item += reader.offset() as u32 - 1;
                Run::new(length, count)
            }
            Self::Level(level) if item == 0 => Run::new(0u8, 0).at(*level),
            Self::NoEdge if item == 0 => Run { polarity: Polarity::Keep, ..Run::new(0u8, 0) },
            Self::Pause(length) => match item {
                0 => Run::new(MILLISECOND, 1),
                1 => Run::new(u64::from(*length).saturating_sub(MILLISECOND), 1).at(false),
                2 => Run::new(0u8, 0).at(false),
                _ => return None,
            },
            _ => return None,
        };
        place.item += 1;
        Some(run)
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> {
        let mut place = Place::default();
        std::iter::from_fn(move || self.next(&mut place))
    }

    /// Its length and its pulses. Counting stops once they are more than `max_pulses`.
    pub fn measure(&self, max_pulses: u64) -> (u64, u64) {
        match self {
            Self::Bits { zero, one, data, bits } => {
                let whole = &data[..*bits as usize / 8];
                let ones = whole.iter().map(|byte| u64::from(byte.count_ones())).sum::<u64>()
                    + (bits / 8 * 8..*bits).filter(|&index| bit(data, index)).count() as u64;
                let zeroes = u64::from(*bits) - ones;
                (2 * (ones * u64::from(*one) + zeroes * u64::from(*zero)), 2 * u64::from(*bits))
            }
            Self::Symbols { count, .. } if u64::from(*count) > max_pulses => (0, u64::from(*count)),
            Self::Symbols { alphabet, width: 0, count, .. } => alphabet.measure([(0, *count)]),
            Self::Symbols { alphabet, width, data, count } => {
                alphabet.measure((0..*count).map(|index| (symbol_at(data, *width, index), 1)))
            }
            Self::Repeats { alphabet, repeats } => alphabet
                .measure(repeats.iter().map(|&(symbol, times)| (symbol.into(), times.into()))),
            Self::Samples { length, data, bits } => {
                let befores = [0].iter().chain(data);
                let changes =
                    data.iter().zip(befores).map(|(now, before)| now ^ (now >> 1 | before << 7));
                let pulses = changes.map(|changes| u64::from(changes.count_ones())).sum::<u64>();
                (u64::from(*length) * u64::from(*bits), pulses + 1)
            }
            _ => {
                let (mut units, mut pulses) = (0u64, 0);
                for run in self.runs() {
                    units = units.saturating_add(run.length.saturating_mul(run.count.into()));
                    pulses += u64::from(run.count.max(1));
                    if pulses > max_pulses {
                        break;
                    }
                }
                (units, pulses)
            }
        }
    }

    /// Whether it has pulses for a loader to hear.
    pub fn is_signal(&self) -> bool {
        !matches!(self, Self::Level(_) | Self::NoEdge | Self::Pause(_))
    }
}

impl Alphabet {
    pub fn push(&mut self, polarity: Polarity, pulses: impl IntoIterator<Item = u16>) {
        let start = self.pulses.len() as u16;
        self.pulses.extend(pulses);
        self.symbols.push((polarity, start..self.pulses.len() as u16));
    }

    /// The length and the pulses of symbols that are each played some times. An empty symbol still
    /// takes a step to play, so it counts as a pulse.
    fn measure(&self, symbols: impl IntoIterator<Item = (usize, u32)>) -> (u64, u64) {
        let mut uses = vec![0; self.symbols.len() + 1];
        for (symbol, times) in symbols {
            uses[symbol.min(self.symbols.len())] += u64::from(times);
        }
        (0..).zip(uses).fold((0u64, 0), |(units, count), (symbol, times)| {
            let (_, pulses) = self.symbol(symbol);
            let length: u64 = pulses.iter().copied().map(u64::from).sum();
            (
                units.saturating_add(length.saturating_mul(times)),
                count + pulses.len().max(1) as u64 * times,
            )
        })
    }

    /// One that the alphabet lacks is empty.
    #[inline]
    fn symbol(&self, symbol: usize) -> (Polarity, &[u16]) {
        let (polarity, range) = self.symbols.get(symbol).cloned().unwrap_or((Polarity::Flip, 0..0));
        (polarity, &self.pulses[range.start.into()..range.end.into()])
    }

    /// The next run of a symbol that is played `times` times.
    #[inline]
    fn next(&self, symbol: usize, times: u16, place: &mut Place) -> Run {
        let (polarity, pulses) = self.symbol(symbol);
        let total = pulses.len() as u32 * u32::from(times);
        let run = match *pulses {
            _ if total == 0 => Run::new(0u8, 0),
            [only] if polarity == Polarity::Flip => Run::new(only, total),
            [first, second] if polarity == Polarity::Flip && first == second => {
                Run::new(first, total)
            }
            _ => match place.within % pulses.len() as u32 {
                0 => Run { polarity, ..Run::new(pulses[0], 1) },
                index => Run::new(pulses[index as usize], 1),
            },
        };
        place.within += run.count;
        if place.within >= total {
            *place = Place { item: place.item + 1, within: 0 };
        }
        run
    }
}
