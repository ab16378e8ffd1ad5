//! Notices a text in lettering that no font has read: a row of shapes, of any size, each of which
//! is more like its letter than like letters in general.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::shapes::{self, Bounds, Classes, Shape};
use super::sketch::Sketch;
use super::unread::Unread;

/// Shaded letters are whole only against their background, which is among the commonest colours.
const BACKGROUNDS: usize = 3;
/// In many fonts these are a mere stroke, and take little room.
const STROKES: &str = "Iil1";
/// From one letter to the next, in their widths, and how much more a pair may be apart.
const PITCH: RangeInclusive<f32> = 0.85..=1.4;
const LEEWAY: f32 = 0.3;
/// Letters fall apart, run into the scenery or dip below the line, but no more than this in a row.
const MOST_MISSING: usize = 2;
/// No row of a picture holds more characters.
const LONGEST_ROW: usize = 128;

/// What a row loses for each of the text's letters, found or not. Chance makes up about that much.
const TOLL: f32 = 0.1;
/// The score of a row that could be the text, for each root of its number of letters.
const LEAST_SCORE: f32 = 0.13;

/// One of the text's characters.
struct Letter {
    /// How many characters into the text it stands, and that with spaces and strokes as halves.
    column: f32,
    least_column: f32,
    /// Over the fonts that have it.
    look: Sketch,
}

pub(super) struct Lettering {
    letters: Vec<Letter>,
    /// The mean of all letters and digits.
    typical: Sketch,
}

impl Lettering {
    /// `looks_of` gives a character's look in each font.
    pub fn new(line: &str, looks_of: impl Fn(char) -> Vec<Sketch>) -> Self {
        let is_telling =
            |character: char| character.is_alphanumeric() && !STROKES.contains(character);
        let (has_telling, mut least_column) = (line.contains(is_telling), 0.0);
        let letters =
            line.chars().take(LONGEST_ROW).enumerate().filter_map(|(column, character)| {
                let look = Sketch::mean(&looks_of(character)).normalised();
                let letter = Letter { column: column as f32, least_column, look };
                least_column += if is_telling(character) { 1.0 } else { 0.5 };
                (if has_telling { is_telling(character) } else { character != ' ' })
                    .then_some(letter)
            });
        let alphabet = ('0'..='z').filter(char::is_ascii_alphanumeric).flat_map(&looks_of);
        Self { letters: letters.collect(), typical: Sketch::mean(&Vec::from_iter(alphabet)) }
    }

    /// The top left of the likeliest row, in pixels and scanlines. `scale` is how wide a pixel of
    /// text usually is.
    pub fn find(&self, picture: &Unread, scale: usize) -> Option<(usize, usize)> {
        let least = LEAST_SCORE * (self.letters.len() as f32).sqrt();
        let rows = classings(picture)
            .filter_map(|classes| self.best_row(&shapes::find(classes, picture.width, scale)));
        let (_, first) = rows.max_by(by_score).filter(|&(score, _)| score >= least)?;
        Some((first.left, first.top))
    }

    /// Its score, and its first shape.
    fn best_row(&self, shapes: &[Shape]) -> Option<(f32, Bounds)> {
        let (count, mut best) = (self.letters.len(), None);
        // For each shape and letter, the best row that ends with that shape as that letter.
        let mut rows: Vec<(f32, Bounds)> = Vec::with_capacity(shapes.len() * count);
        for (place, Shape { bounds, sketch }) in shapes.iter().enumerate() {
            let earlier = Vec::from_iter(shapes::level_before(shapes, place));
            let usual = self.typical.likeness(sketch) + TOLL;
            for (index, letter) in self.letters.iter().enumerate() {
                let mut row = (-TOLL * index as f32, *bounds);
                for last in index.saturating_sub(MOST_MISSING + 1)..index {
                    let (toll, reach) =
                        (TOLL * (index - last - 1) as f32, letter.reach(&self.letters[last]));
                    for (other, _) in earlier.iter().filter(|(_, widths)| reach.contains(widths)) {
                        let (score, first) = rows[other * count + last];
                        row = std::cmp::max_by(row, (score - toll, first), by_score);
                    }
                }
                row.0 += letter.look.likeness(sketch) - usual;
                rows.push(row);
                let whole = (row.0 - TOLL * (count - index - 1) as f32, row.1);
                best = best.into_iter().chain([whole]).max_by(by_score);
            }
        }
        best
    }
}

impl Letter {
    /// How far after `earlier` it may stand, in the widths of letters.
    fn reach(&self, earlier: &Self) -> RangeInclusive<f32> {
        let least = PITCH.start() * (self.least_column - earlier.least_column);
        least..=PITCH.end() * (self.column - earlier.column) + LEEWAY
    }
}

fn by_score(one: &(f32, Bounds), other: &(f32, Bounds)) -> std::cmp::Ordering {
    one.0.total_cmp(&other.0)
}

/// The ways in which the pixels that have not been read may join: by being other than a
/// background, or by their own colours.
fn classings(picture: &Unread) -> impl Iterator<Item = Classes> {
    let pixels = picture.shades.iter().zip(&picture.is_read);
    let colours: Classes = pixels.map(|(&shade, &is_read)| (!is_read).then_some(shade)).collect();
    let mut counts = [0; 256];
    colours.iter().flatten().for_each(|&shade| counts[usize::from(shade)] += 1);
    let mut used = Vec::from_iter((0..=u8::MAX).filter(|&shade| counts[usize::from(shade)] > 0));
    used.sort_by_key(|&shade| Reverse(counts[usize::from(shade)]));
    let against = |&background: &u8| -> Classes {
        colours.iter().map(|shade| shade.filter(|&it| it != background).map(|_| 0)).collect()
    };
    Vec::from_iter(used.iter().take(BACKGROUNDS).map(against)).into_iter().chain([colours])
}
