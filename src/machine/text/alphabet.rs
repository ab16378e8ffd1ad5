//! Tells a font from other bytes.
//!
//! In any typeface E is like F, O is like Q, and I is like neither. So 26 glyphs are the capitals
//! if those that differ little from each other are the same pairs as in the firmware's font. That
//! does not depend on their weight, their size or their place in the cell.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::font::Font;

const GLYPH_BYTES: usize = 8;
const LETTERS: usize = 26;
/// How far from its capitals the rest of a font may lie, in glyphs.
const REACH: isize = 40;
pub const REACH_BYTES: usize = (REACH as usize + LETTERS) * GLYPH_BYTES;

const ALIKE: [&[u8; 2]; 8] = [b"EF", b"CG", b"OQ", b"PR", b"BR", b"DO", b"HN", b"IT"];
const UNLIKE: [&[u8; 2]; 8] = [b"IO", b"HT", b"IU", b"NT", b"DY", b"AT", b"OX", b"HI"];
/// Each digit that is like a capital.
const DIGIT_TWINS: [&[u8; 2]; 6] = [b"0O", b"1I", b"2Z", b"5S", b"6G", b"8B"];

/// The correlation with the firmware's font that makes an alphabet. In the memory of 90 games,
/// nothing else came above 0.38.
const LEAST_LIKENESS: f32 = 0.42;
/// Small letters have only to confirm what their place suggests.
const LEAST_SMALL_LIKENESS: f32 = 0.3;

/// Eight rows, with the top one in the high byte.
type Shape = u64;
type Letters = [Shape; LETTERS];

/// How much each pair of letters differs, beyond what is usual for the two, as a unit vector.
struct Kinship(Vec<f32>);

impl Kinship {
    fn of(letters: &Letters) -> Self {
        let apart = letters.map(|one| letters.map(|other| distance(one, other) as f32));
        let usual = apart.map(|row| row.iter().sum::<f32>() / (LETTERS - 1) as f32);
        let mean = usual.iter().sum::<f32>() / LETTERS as f32;
        let pairs = (0..LETTERS).flat_map(|one| (0..one).map(move |other| (one, other)));
        let excess: Vec<_> = pairs
            .map(|(one, other)| apart[one][other] - usual[one] - usual[other] + mean)
            .collect();
        let length = excess.iter().map(|value| value * value).sum::<f32>().sqrt().max(1.0);
        Self(excess.iter().map(|value| value / length).collect())
    }

    fn likeness(&self, models: &[Self]) -> f32 {
        let with = |model: &Self| self.0.iter().zip(&model.0).map(|(own, its)| own * its).sum();
        models.iter().map(with).fold(0.0, f32::max)
    }
}

/// What fonts are compared with.
pub struct Model {
    firmware: Font,
    /// Of the firmware's letters, as they are and in bold.
    capitals: [Kinship; 2],
    small: [Kinship; 2],
    /// What each start held when it was last scored, and that score.
    scores: FxHashMap<usize, (Letters, f32)>,
}

impl Model {
    pub fn new(firmware: Font) -> Self {
        let kinships = |first: u8| {
            let letters = std::array::from_fn(|index| firmware.shape(first + index as u8));
            [letters, letters.map(|shape| shape | rightward(shape))].map(|it| Kinship::of(&it))
        };
        Self {
            capitals: kinships(b'A'),
            small: kinships(b'a'),
            scores: FxHashMap::default(),
            firmware,
        }
    }

    /// The fonts whose capitals start in this part of RAM.
    pub fn fonts_in(&mut self, ram: &[u8], starts: Range<usize>) -> Vec<Font> {
        let starts = starts.start..starts.end.min(ram.len() - LETTERS * GLYPH_BYTES + 1);
        let starts = with_alike_pairs(ram, starts).into_iter();
        let scored = starts.map(|start| (start, self.score(Capitals { ram, start })));
        let scored: Vec<_> = scored.filter(|it| it.1 >= LEAST_LIKENESS).collect();
        let mut fonts = Vec::new();
        let mut small_letters = None;
        // A start that is a few rows out scores well too.
        for near in scored.chunk_by(|one, next| next.0 - one.0 < GLYPH_BYTES) {
            let best = near.iter().max_by(|one, other| one.1.total_cmp(&other.1));
            let best = Capitals { ram, start: best.expect("no chunk is empty").0 };
            let cuts = best.cuts();
            if cuts.iter().any(|cut| self.is_firmwares(cut) || small_letters == Some(cut.start)) {
                continue;
            }
            let is_ascii = best.digits() == Some(b'0');
            small_letters = is_ascii.then_some(best.start + usize::from(b'a' - b'A') * GLYPH_BYTES);
            fonts.extend(cuts.iter().map(|cut| self.font(cut)));
        }
        fonts
    }

    /// Bytes beside a game's variables come up again and again.
    fn score(&mut self, capitals: Capitals) -> f32 {
        let letters = capitals.letters(b'A');
        let (known, score) = self.scores.entry(capitals.start).or_default();
        if std::mem::replace(known, letters) != letters {
            let kinship = capitals.are_varied().then(|| Kinship::of(&letters));
            *score = kinship.map_or(0.0, |kinship| kinship.likeness(&self.capitals));
        }
        *score
    }

    /// A Spectrum's user-defined graphics start as copies of A to U.
    fn is_firmwares(&self, capitals: &Capitals) -> bool {
        let same = (b'A'..=b'Z').filter(|&code| capitals.shape(code) == self.firmware.shape(code));
        same.count() > LETTERS / 3
    }

    /// Games keep graphics in the places of characters that they do not need, and those are left out.
    fn font(&self, capitals: &Capitals) -> Font {
        let digits = capitals.digits();
        let small = Kinship::of(&capitals.letters(b'a'));
        let has_small =
            small.likeness(&self.small).max(small.likeness(&self.capitals)) >= LEAST_SMALL_LIKENESS;
        Font::from_shapes(|code| match (code, digits) {
            (b'A'..=b'Z', _) => capitals.shape(code),
            (b'0'..=b'9', Some(zero)) => capitals.shape(zero + (code - b'0')),
            (b'a'..=b'z', Some(b'0')) if has_small => capitals.shape(code),
            (b'!'..=b'@', Some(b'0'))
                if resemble(capitals.shape(code), self.firmware.shape(code)) =>
            {
                capitals.shape(code)
            }
            _ => 0,
        })
    }
}

/// The starts that pass a quick test, which nearly all of memory fails. It goes row by row, so that
/// neighbouring starts share their work.
fn with_alike_pairs(ram: &[u8], starts: Range<usize>) -> Vec<usize> {
    const MOST_PIXELS_FROM_E_TO_F: u32 = 16;
    let rows_apart = |pairs: &[&[u8; 2]]| {
        let mut pixels = vec![0; starts.len() + GLYPH_BYTES - 1];
        for pair in pairs {
            let rows = |code: u8| &ram[starts.start + usize::from(code - b'A') * GLYPH_BYTES..];
            for (pixels, (one, other)) in
                pixels.iter_mut().zip(rows(pair[0]).iter().zip(rows(pair[1])))
            {
                *pixels += (one ^ other).count_ones() as u8;
            }
        }
        pixels
    };
    let [e_to_f, alike, unlike] = [&ALIKE[..1], &ALIKE, &UNLIKE].map(rows_apart);
    let (mut found, mut sums) = (Vec::new(), [0; 3]);
    for row in 0..starts.len() + GLYPH_BYTES - 1 {
        let add = |sum: u32, rows: &[u8]| sum + u32::from(rows[row]);
        sums = [add(sums[0], &e_to_f), add(sums[1], &alike), add(sums[2], &unlike)];
        let Some(top) = (row + 1).checked_sub(GLYPH_BYTES) else { continue };
        if (1..=MOST_PIXELS_FROM_E_TO_F).contains(&sums[0]) & (2 * sums[1] < sums[2]) {
            found.push(starts.start + top);
        }
        let drop = |sum: u32, rows: &[u8]| sum - u32::from(rows[top]);
        sums = [drop(sums[0], &e_to_f), drop(sums[1], &alike), drop(sums[2], &unlike)];
    }
    found
}

/// Bytes that may be the glyphs of A to Z.
#[derive(Clone, Copy)]
struct Capitals<'a> {
    ram: &'a [u8],
    start: usize,
}

impl Capitals<'_> {
    /// The glyph where ASCII would have this code.
    #[inline]
    fn shape(&self, code: u8) -> Shape {
        let distance = (isize::from(code) - isize::from(b'A')) * GLYPH_BYTES as isize;
        let rows = self.ram.get(self.start.wrapping_add_signed(distance)..);
        rows.and_then(<[u8]>::first_chunk).map_or(0, |&rows| Shape::from_be_bytes(rows))
    }

    fn letters(&self, first: u8) -> Letters {
        std::array::from_fn(|index| self.shape(first + index as u8))
    }

    #[inline]
    fn apart(&self, pairs: &[&[u8; 2]]) -> u32 {
        pairs.iter().map(|&&[one, other]| distance(self.shape(one), self.shape(other))).sum()
    }

    fn are_varied(&self) -> bool {
        const LEAST_SHAPES: usize = 20;
        let letters = self.letters(b'A');
        let repeats = (0..LETTERS).filter(|&index| letters[..index].contains(&letters[index]));
        repeats.take(LETTERS - LEAST_SHAPES + 1).count() <= LETTERS - LEAST_SHAPES
    }

    /// The ways to cut these bytes into glyphs: a blank row may be one's last or the next one's first.
    fn cuts(self) -> Vec<Self> {
        const MOST_TAILS: usize = 2;
        const MOST_BLANK_ROWS: usize = 3;
        let slide = |rows: isize, dropped: Shape| {
            let next = move |cut: &Self| {
                let inked = cut.letters(b'A').iter().filter(|&shape| shape & dropped != 0).count();
                let start = cut.start.checked_add_signed(rows).filter(|_| inked <= MOST_TAILS)?;
                Some(Self { start, ..self })
            };
            std::iter::successors(next(&self), next).take(MOST_BLANK_ROWS)
        };
        [self].into_iter().chain(slide(1, 0xFF << 56)).chain(slide(-1, 0xFF)).collect()
    }

    /// The code whose place the 0 has.
    fn digits(&self) -> Option<u8> {
        let apart = |zero: u8| {
            let twin = |&&[digit, letter]: &&[u8; 2]| [zero + (digit - b'0'), letter];
            self.apart(&DIGIT_TWINS.each_ref().map(twin).each_ref()) * UNLIKE.len() as u32
        };
        let unlike = self.apart(&UNLIKE) * DIGIT_TWINS.len() as u32;
        let (before, after) = (b'A' - REACH as u8..=b'A' - 10, b'Z' + 1..=b'A' + REACH as u8);
        let zero = before.chain(after).min_by_key(|&zero| apart(zero))?;
        // Where ASCII has them, less is asked.
        let fits = |zero, percent| 100 * apart(zero) < percent * unlike;
        fits(zero, 55).then_some(zero).or(fits(b'0', 75).then_some(b'0'))
    }
}

#[inline]
fn distance(one: Shape, other: Shape) -> u32 {
    (one ^ other).count_ones()
}

const LEFT_COLUMN: Shape = 0x8080_8080_8080_8080;

fn rightward(shape: Shape) -> Shape {
    shape >> 1 & !LEFT_COLUMN
}

/// Whether two marks, pushed to the left, mostly lie within a pixel of each other.
fn resemble(one: Shape, other: Shape) -> bool {
    let flush = |shape: Shape| {
        let columns = shape.to_be_bytes().iter().fold(0, |all, row| all | row);
        shape << columns.leading_zeros()
    };
    let lies_near = |shape: Shape, model: Shape| {
        let wide = model | rightward(model) | (model & !LEFT_COLUMN) << 1;
        3 * (shape & (wide | wide << 8 | wide >> 8)).count_ones() >= 2 * shape.count_ones()
    };
    lies_near(flush(one), flush(other)) && lies_near(flush(other), flush(one))
}
