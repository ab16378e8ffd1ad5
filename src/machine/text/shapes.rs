//! Cuts a picture into shapes that could be letters, of any size and in any colours.

use std::ops::RangeInclusive;

use super::sketch::Sketch;

/// In scanlines, from a tiny font's letters to a title's.
const HEIGHTS: RangeInclusive<usize> = 4..=96;
/// A letter's width in per cent of its height, in the machine's usual pixels.
const WIDTH_PERCENTS: RangeInclusive<usize> = 25..=240;
/// The same, for letters that touch and have to be cut apart.
const CUT_WIDTH_PERCENTS: RangeInclusive<usize> = 55..=150;
const MOST_TOUCHING: usize = 16;
/// Two letters of one row are looked for no further apart than this many of their widths.
const FURTHEST_WIDTHS: usize = 8;

/// For each pixel, the class of those that it joins, or none if it is background.
pub(super) type Classes = Vec<Option<u8>>;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub left: usize,
    pub top: usize,
    width: usize,
    height: usize,
}

impl Bounds {
    fn right(self) -> usize {
        self.left + self.width
    }

    /// Whether it could be a later letter of the same row as `other`.
    fn follows(self, other: Self) -> bool {
        let tallest = self.height.max(other.height);
        other.right() <= self.left + other.width / 4
            && 8 * (self.top + self.height).abs_diff(other.top + other.height) <= tallest
            && 10 * self.height.min(other.height) >= 6 * tallest
            && 2 * self.width.min(other.width) >= self.width.max(other.width)
    }

    /// It as one letter, and each way to cut it into several of one width.
    fn cuts(self, scale: usize) -> impl Iterator<Item = Vec<Self>> {
        let counts = (1..=MOST_TOUCHING).filter(move |&count| {
            let percents = if count == 1 { WIDTH_PERCENTS } else { CUT_WIDTH_PERCENTS };
            percents.contains(&(100 * self.width / (count * scale * self.height)))
        });
        counts.map(move |count| {
            let edge = |index: usize| self.left + (index * self.width + count / 2) / count;
            let letter = |it| Self { left: edge(it), width: edge(it + 1) - edge(it), ..self };
            (0..count).map(letter).collect()
        })
    }
}

pub(super) struct Shape {
    pub bounds: Bounds,
    pub sketch: Sketch,
}

/// From left to right. `scale` is how wide a pixel of text usually is.
pub(super) fn find(mut classes: Classes, width: usize, scale: usize) -> Vec<Shape> {
    let (mut shapes, mut pixels) = (Vec::new(), Vec::new());
    for start in 0..classes.len() {
        let Some(whole) = take_blob(&mut classes, width, start, &mut pixels) else { continue };
        if !HEIGHTS.contains(&whole.height) {
            continue;
        }
        pixels.sort_unstable();
        let within = |left: usize, right: usize| {
            let [first, end] = [left, right].map(|edge| pixels.partition_point(|at| at.0 < edge));
            &pixels[first..end]
        };
        // Letters that touch do so at a few points.
        let is_joint = |letter: &Bounds| {
            let mut near = letter.left.saturating_sub(scale + 1)..=letter.left + scale;
            near.any(|x| 2 * within(x, x + 1).len() <= whole.height)
        };
        for bounds in whole.cuts(scale).filter(|cut| cut[1..].iter().all(is_joint)).flatten() {
            let sketch = Sketch::of(within(bounds.left, bounds.right()));
            shapes.extend(sketch.map(|sketch| Shape { bounds, sketch }));
        }
    }
    shapes.sort_by_key(|shape| shape.bounds.left);
    shapes
}

/// The shapes that the one at `place` could follow, each with how many of their widths apart their
/// middles are.
pub(super) fn level_before(shapes: &[Shape], place: usize) -> impl Iterator<Item = (usize, f32)> {
    let own = shapes[place].bounds;
    let earlier = shapes[..place].iter().map(|shape| shape.bounds).enumerate().rev();
    let near = earlier.take_while(move |(_, it)| own.left - it.left <= FURTHEST_WIDTHS * own.width);
    near.filter(move |&(_, other)| own.follows(other)).map(move |(place, other)| {
        let apart = (own.left + own.right()) - (other.left + other.right());
        (place, apart as f32 / (own.width + other.width) as f32)
    })
}

/// Moves into `pixels` all that join the one at `start`, even by a corner.
fn take_blob(
    classes: &mut Classes,
    width: usize,
    start: usize,
    pixels: &mut Vec<(usize, usize)>,
) -> Option<Bounds> {
    let (class, height) = (classes[start].take()?, classes.len() / width);
    let (mut left, top) = (start % width, start / width);
    let (mut right, mut bottom, mut visited) = (left, top, 0);
    pixels.clear();
    pixels.push((left, top));
    while let Some(&(x, y)) = pixels.get(visited) {
        (left, right, bottom, visited) = (left.min(x), right.max(x), bottom.max(y), visited + 1);
        for y in y.saturating_sub(1)..height.min(y + 2) {
            for x in x.saturating_sub(1)..width.min(x + 2) {
                if classes[y * width + x].take_if(|own| *own == class).is_some() {
                    pixels.push((x, y));
                }
            }
        }
    }
    Some(Bounds { left, top, width: right + 1 - left, height: bottom + 1 - top })
}
