//! A shape's look, without its size or its weight, so that letters of two fonts can be compared.
//!
//! It is how much of the outline faces each way, in each part of the shape.

use super::font::Bitmap;

/// A shape is stretched over this many dots each way, which make this many zones.
const DOTS: usize = 12;
const ZONES: usize = 4;
const DIRECTIONS: usize = 8;
const PARTS: usize = ZONES * ZONES * DIRECTIONS;

/// A unit vector whose parts add up to zero, or the mean of some.
pub(super) struct Sketch([f32; PARTS]);

/// With a blank margin.
type Ink = [[f32; DOTS + 2]; DOTS + 2];

impl Sketch {
    /// None if there are no pixels.
    pub fn of(pixels: &[(usize, usize)]) -> Option<Self> {
        let ink = stretched(pixels)?;
        let mut outline = [0.0; PARTS];
        for (y, x) in (0..=DOTS).flat_map(|y| (0..=DOTS).map(move |x| (y, x))) {
            let [falling, rising] = [ink[y + 1][x + 1] - ink[y][x], ink[y][x + 1] - ink[y + 1][x]];
            let (across, down) = (falling + rising, falling - rising);
            if (across, down) == (0.0, 0.0) {
                continue;
            }
            // The slope is split between the axis and the diagonal that are nearest.
            let slanted = across.abs().min(down.abs());
            let axis = if across.abs() > down.abs() {
                usize::from(across > 0.0)
            } else {
                2 + usize::from(down > 0.0)
            };
            let diagonal = 4 + usize::from(across > 0.0) + 2 * usize::from(down > 0.0);
            for (row, tall) in zones(y) {
                for (column, wide) in zones(x) {
                    let zone = &mut outline[(row * ZONES + column) * DIRECTIONS..];
                    zone[axis] += tall * wide * (across.abs() - down.abs()).abs();
                    zone[diagonal] += tall * wide * slanted * std::f32::consts::SQRT_2;
                }
            }
        }
        let outline = outline.map(f32::sqrt);
        let mean = outline.iter().sum::<f32>() / outline.len() as f32;
        Some(Self(outline.map(|part| part - mean)).normalised())
    }

    /// Of a glyph as it is, and in bold.
    pub fn of_glyph(bitmap: Bitmap) -> impl Iterator<Item = Self> {
        [0, 1].into_iter().filter_map(move |weight| {
            let rows = bitmap.map(|row| u16::from(row) << 8 | u16::from(row) << (8 - weight));
            let places = (0..8).flat_map(|y| (0..9).map(move |x| (x, y)));
            Self::of(&Vec::from_iter(places.filter(|&(x, y)| rows[y] << x & 0x8000 != 0)))
        })
    }

    pub fn mean(all: &[Self]) -> Self {
        let sum = |part: usize| all.iter().map(|sketch| sketch.0[part]).sum::<f32>();
        Self(std::array::from_fn(|part| sum(part) / all.len().max(1) as f32))
    }

    pub fn normalised(self) -> Self {
        let length = self.likeness(&self).sqrt().max(f32::EPSILON);
        Self(self.0.map(|part| part / length))
    }

    /// The correlation, which is 1 for the same look.
    pub fn likeness(&self, other: &Self) -> f32 {
        self.0.iter().zip(&other.0).map(|(own, its)| own * its).sum()
    }
}

fn stretched(pixels: &[(usize, usize)]) -> Option<Ink> {
    let span = |side: fn(&(usize, usize)) -> usize| {
        let (first, last) = (pixels.iter().map(side).min()?, pixels.iter().map(side).max()?);
        Some((first, last + 1 - first))
    };
    let ((left, width), (top, height)) = (span(|at| at.0)?, span(|at| at.1)?);
    let mut ink = Ink::default();
    for &(x, y) in pixels {
        for (row, down) in dots(y - top, height) {
            for (column, across) in dots(x - left, width) {
                ink[row + 1][column + 1] += (down * across) as f32;
            }
        }
    }
    Some(ink)
}

/// The dots that pixel `at` of `length` lies in, each with how much of it does.
fn dots(at: usize, length: usize) -> impl Iterator<Item = (usize, usize)> {
    let (start, end) = (at * DOTS, (at + 1) * DOTS);
    (start / length..end.div_ceil(length))
        .map(move |dot| (dot, end.min((dot + 1) * length) - start.max(dot * length)))
}

/// The two zones that the edge before dot `at` lies between, each with how near it is.
fn zones(at: usize) -> [(usize, f32); 2] {
    let place = (at * (ZONES - 1)) as f32 / DOTS as f32;
    let first = (place as usize).min(ZONES - 2);
    let beyond = place - first as f32;
    [(first, 1.0 - beyond), (first + 1, beyond)]
}
