//! What the analysis says about one frame.

use std::fmt;

use serde::Serialize;

use crate::common::{Place, Ticks};
use crate::debug::calls::Path;

/// What is wrong, or only remarkable, in rising order of badness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// The program races the beam on purpose.
    Raster,
    /// The program hides a sprite on purpose.
    Blink,
    /// The beam showed part of one finished picture and part of the next.
    Tearing,
    /// The beam showed something that was never meant to be seen.
    Flicker,
}

impl Kind {
    pub fn is_fault(self) -> bool {
        self >= Self::Tearing
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// What the beam showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// Pixels that were put right only after it had passed.
    Late,
    /// No sprite, between its erasing in one place and its drawing in another.
    Jump,
    /// No sprite, because the program waited with it erased.
    Dropout,
    /// No sprite, as was meant.
    Hidden,
    /// Part of an update.
    Seam,
    /// Parts of two screens.
    Flip,
    /// Bytes that are rewritten between its readings of them.
    Multicolour,
    /// Colours, a mode or a screen that change part of the way down each frame.
    Split,
}

/// The rule that made a mark. Of two that mark the same pixels, the earlier is the more exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    /// An eraser changed the pixels, and a drawer changed them again in the same pass.
    Gap,
    /// They held a value only on the way from one picture to the next.
    PassingValue,
    /// A hardware scroll brought them round to the other edge before they were drawn.
    Scroll,
    /// A whole sprite was missing between its erasing and its drawing.
    MissingSprite,
    /// The same, where it was drawn clear of where it was erased.
    Jump,
    /// Pixels or a whole sprite were missing, with a wait between the erasing and the drawing.
    WaitInGap,
    /// A pass of the main loop left it out.
    LeftOut,
    /// It was away for long enough to be blinking.
    LongAway,
    Seam,
    Flip,
    Multicolour,
    Split,
}

impl Rule {
    pub fn cause(self) -> Cause {
        match self {
            Self::Gap | Self::PassingValue | Self::Scroll | Self::MissingSprite => Cause::Late,
            Self::Jump => Cause::Jump,
            Self::WaitInGap => Cause::Dropout,
            Self::LeftOut | Self::LongAway => Cause::Hidden,
            Self::Seam => Cause::Seam,
            Self::Flip => Cause::Flip,
            Self::Multicolour => Cause::Multicolour,
            Self::Split => Cause::Split,
        }
    }

    pub fn kind(self) -> Kind {
        match self.cause() {
            Cause::Late | Cause::Jump | Cause::Dropout => Kind::Flicker,
            Cause::Hidden => Kind::Blink,
            Cause::Seam | Cause::Flip => Kind::Tearing,
            Cause::Multicolour | Cause::Split => Kind::Raster,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// An instruction, and the calls that led to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Writer {
    pub path: Path,
    pub pc: Place,
}

/// Pixels that the beam got wrong, or that were raced to it.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub rule: Rule,
    /// The top left in the picture, in its pixels and scanlines.
    pub x: i16,
    pub y: i16,
    /// Its width in bytes of eight picture pixels, and its height.
    pub bytes: u8,
    pub lines: u8,
    /// Which of each byte's eight pixels, with the leftmost in bit 7.
    pub pixels: u8,
    /// How many pixels of the picture make one of the machine's.
    pub pixel_width: u8,
    /// The first byte's place in RAM.
    pub offset: u32,
    /// Who began the wrong state and who ended it, unless a port did.
    pub writers: Option<[Writer; 2]>,
    /// When it began, when the beam read it, and when it ended.
    pub began: Ticks,
    pub fetched: Ticks,
    pub ended: Ticks,
    /// How many frames it stands for, up to its own. A blink is marked once, as it ends.
    pub frames: u8,
    /// Whether what had long stood there gave way to something else, which stayed.
    pub is_replacement: bool,
}

impl Mark {
    pub fn kind(&self) -> Kind {
        self.rule.kind()
    }

    /// How long after the beam it was put right.
    pub fn late_ticks(&self) -> Ticks {
        self.ended.saturating_sub(self.fetched)
    }

    /// How many pixels of the picture it marks.
    pub fn area(&self) -> u32 {
        self.pixels.count_ones() * u32::from(self.bytes) * u32::from(self.lines)
    }

    pub fn bounds(&self) -> Bounds {
        let (right, bottom) = (self.x + i16::from(self.bytes) * 8, self.y + i16::from(self.lines));
        Bounds { left: self.x, top: self.y, right, bottom }
    }

    /// Each marked pixel's place in the picture.
    pub fn places(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let Self { x, y, bytes, lines, pixels, .. } = *self;
        let across =
            (0..i32::from(bytes) * 8).filter(move |across| pixels << (across % 8) & 0x80 != 0);
        (0..i32::from(lines)).flat_map(move |down| {
            across.clone().map(move |across| (i32::from(x) + across, i32::from(y) + down))
        })
    }
}

/// A rectangle in the picture's pixels and scanlines. It stops short of `right` and `bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub left: i16,
    pub top: i16,
    pub right: i16,
    pub bottom: i16,
}

impl Bounds {
    pub fn size(self) -> (i16, i16) {
        (self.right - self.left, self.bottom - self.top)
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// The space between them in scanlines, where `stretch` pixels across make one. It is negative
    /// if they overlap.
    #[inline]
    pub fn distance(self, other: Self, stretch: i16) -> i16 {
        let across = (self.left - other.right).max(other.left - self.right);
        (across >> stretch.ilog2()).max(self.top - other.bottom).max(other.top - self.bottom)
    }
}

/// Marks that lie close together: what a person would take for one thing.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub bounds: Bounds,
    pub marks: Vec<Mark>,
}

impl Cluster {
    /// `stretch` is as for [`Bounds::distance`].
    pub fn all_of(marks: impl IntoIterator<Item = Mark>, stretch: i16) -> Vec<Self> {
        let mut clusters: Vec<Self> = Vec::new();
        for mark in marks {
            let is_near = |bounds: Bounds| {
                move |other: &Self| {
                    other.bounds.distance(bounds, stretch) <= super::thresholds::NEAR_PIXELS
                }
            };
            let mut joined = match clusters.iter().rposition(is_near(mark.bounds())) {
                Some(near) => clusters.swap_remove(near),
                None => Self { bounds: mark.bounds(), marks: Vec::new() },
            };
            joined.marks.push(mark);
            joined.bounds = joined.bounds.with(mark.bounds());
            while let Some(near) = clusters.iter().position(is_near(joined.bounds)) {
                let other = clusters.swap_remove(near);
                joined.bounds = joined.bounds.with(other.bounds);
                joined.marks.extend(other.marks);
            }
            clusters.push(joined);
        }
        clusters
    }
}

/// The verdict on one frame.
#[derive(Clone, Debug, Default)]
pub struct Judged {
    /// What `beam.frame` was while it was drawn.
    pub frame: u64,
    pub start: Ticks,
    /// The paper's top left in the picture.
    pub paper: (i16, i16),
    /// Whether the program stored to the screen, or changed what the beam reads or its colours.
    pub is_drawn: bool,
    pub marks: Vec<Mark>,
}

impl Judged {
    /// Its worst fault, if it has one.
    pub fn worst(&self) -> Option<Kind> {
        self.marks.iter().map(Mark::kind).max().filter(|kind| kind.is_fault())
    }
}
