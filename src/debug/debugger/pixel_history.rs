//! Who wrote a pixel.

use super::frame_trace::FrameTrace;
use crate::common::{Plane, Ticks};
use crate::debug::beam::pixel_width;
use crate::debug::timeline::{ByteHistory, PastWrite, Timeline};
use crate::machine::{Area, Machine};

/// Each byte that the beam reads covers this many pixels of the picture.
const PIXELS_A_BYTE: i32 = 8;

/// A byte that the beam made a pixel from.
#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub plane: Plane,
    /// Its place in RAM.
    pub offset: u32,
    /// When the beam read it, and on which scanline.
    pub fetched: Ticks,
    pub line: u64,
    /// The pixel in the machine's own, from the paper's top left.
    pub pixel: (i32, i32),
}

impl FrameTrace {
    /// The bytes behind a place in the picture: two on a Spectrum, one on a CPC, none in the border.
    pub fn sources(&self, (x, y): (usize, usize)) -> impl Iterator<Item = Source> {
        let fetches = &self.chart.fetches;
        let left = fetches.iter().map(|fetch| i32::from(fetch.x)).min().unwrap_or_default();
        fetches.iter().filter(move |fetch| fetch.y == y as i16).filter_map(move |fetch| {
            let x = x + fetch.lead();
            let index = (x as i32 - i32::from(fetch.x)).div_euclid(PIXELS_A_BYTE);
            let index = u32::try_from(index).ok().filter(|&index| index < fetch.length.into())?;
            let (fetched, across) =
                (fetch.time_of(index), (x as i32 - left) / i32::from(pixel_width(&fetch.plane)));
            Some(Source {
                plane: fetch.plane,
                offset: fetch.offset + index,
                fetched,
                line: self.line_at(fetched),
                pixel: (across, (fetch.y - fetches[0].y).into()),
            })
        })
    }
}

/// The question about one pixel. It stays as it was asked while the machine moves about in time.
pub struct PixelHistory {
    /// All of the picture that the machine's pixel covers.
    pub pixel: Area,
    pub frame: u64,
    pub(super) asked_at: Ticks,
    bytes: Vec<(Source, ByteHistory)>,
}

impl PixelHistory {
    pub(super) fn new(trace: &FrameTrace, machine: &Machine, (x, y): (usize, usize)) -> Self {
        let asked_at = machine.now();
        let sources = trace.sources((x, y));
        let bytes: Vec<_> =
            sources.map(|source| (source, ByteHistory::new(source.offset, asked_at))).collect();
        let width = bytes.first().map_or(1, |(source, _)| pixel_width(&source.plane).into());
        let pixel = Area { x: x - x % width, y, width, height: 1 };
        Self { pixel, frame: trace.chart.frame, asked_at, bytes }
    }

    /// Each byte, with its writes from the latest back, and whether the search for them is over.
    pub fn bytes(&self) -> impl Iterator<Item = (&Source, &[PastWrite], bool)> {
        self.bytes
            .iter()
            .map(|(source, history)| (source, &history.writes[..], history.is_complete))
    }

    /// Searches a little further back. It gives false once there is no need.
    pub(super) fn search(&mut self, timeline: &Timeline) -> bool {
        let open = self.bytes.iter_mut().filter(|(_, history)| !history.is_complete);
        open.map(|(_, history)| history.search(timeline)).count() > 0
    }
}
