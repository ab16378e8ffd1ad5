//! Reads the glyphs of some fonts.
//!
//! Glyphs are looked up by where the colour changes along their rows, which does not depend on
//! what the colours are, and then checked pixel by pixel. They may stand at any pixel.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cipher::Cipher;
use super::font::Font;
use super::glyph::{Glyph, Spot};
use super::half_read;
use super::lettering::Lettering;
use super::page::Page;
use super::sketch::Sketch;
use super::unread::Unread;
use crate::common::Picture;
use crate::hardware::Spec;
use crate::machine::Machine;

/// Knows some fonts, and reads one machine's pictures.
pub struct Reader {
    pub(super) spec: &'static Spec,
    /// By their edges.
    glyphs: FxHashMap<u64, Vec<Glyph>>,
    /// For each palette index, the first with the same colour.
    pub(super) shades: [u8; 256],
}

/// Glyphs of one size, level with each other and a whole number of glyphs apart.
struct Run<'a> {
    glyphs: Vec<(Spot, &'a Glyph)>,
    distinctive: usize,
    is_on_grid: bool,
    scale: usize,
}

impl Reader {
    pub fn new(machine: &Machine, fonts: &[Font]) -> Self {
        let (spec, family) = (machine.spec(), machine.model().family());
        let mut glyphs = FxHashMap::<_, Vec<Glyph>>::default();
        for (character, bitmap) in fonts.iter().flat_map(|font| font.glyphs(family)) {
            let glyph = Glyph::new(character, bitmap);
            let alike = glyphs.entry(glyph.edges).or_default();
            match alike.iter_mut().find(|known| known.looks_like(&glyph)) {
                Some(known) => known.also_stand_for(character),
                None => alike.push(glyph),
            }
        }
        let shades = std::array::from_fn(|index| {
            let same = |colour| spec.palette.iter().position(|other| other == colour);
            spec.palette.get(index).and_then(same).unwrap_or(index) as u8
        });
        Self { spec, glyphs, shades }
    }

    pub fn read(&self, picture: &Picture) -> Page<'_> {
        self.read_tops(picture, 0..picture.height - 7)
    }

    /// The first character of `text` that none of the fonts has.
    pub fn first_unreadable(&self, text: &str) -> Option<char> {
        text.chars().find(|&character| {
            !character.is_whitespace() && self.glyphs_for(character).next().is_none()
        })
    }

    /// Where the picture has writing that these fonts cannot read, if it could be `text`: the top
    /// left, in the PNG's pixels.
    pub fn unread_writing(&self, picture: &Picture, text: &str) -> Option<(usize, usize)> {
        let (page, scale) = (self.read(picture), self.spec.glyph_scales[0]);
        let looks_of = |character| {
            self.glyphs_for(character).flat_map(|glyph| Sketch::of_glyph(glyph.bitmap)).collect()
        };
        // Some of its lines may be in a font that is known, and the longest of the rest tells most.
        let lines = text.lines().map(str::trim).filter(|line| !page.contains(line));
        let line = lines.max_by_key(|line| line.len())?;
        let unread = Unread::new(picture, &self.shades, &page.glyphs);
        let (x, y) = half_read::find(picture, &page.glyphs, line)
            .or_else(|| Cipher::new(line, &unread).find(scale))
            .or_else(|| Lettering::new(line, looks_of).find(&unread, scale))?;
        Some((x, y * picture.line_repeat))
    }

    pub(super) fn glyphs_for(&self, character: char) -> impl Iterator<Item = &Glyph> {
        self.glyphs.values().flatten().filter(move |glyph| glyph.characters.contains(&character))
    }

    /// Reads the glyphs whose top rows are among these scanlines.
    pub(super) fn read_tops(&self, picture: &Picture, tops: Range<usize>) -> Page<'_> {
        let mut runs: Vec<_> = tops.clone().flat_map(|y| self.runs_at(picture, y)).collect();
        // A dash in one mode is two in the next, so rows with nothing else follow the clearest row.
        let clearest =
            runs.iter().filter(|run| run.distinctive > 0).max_by_key(|run| run.distinctive);
        let usual_scale = clearest.map_or(self.spec.glyph_scales[0], |run| run.scale);
        runs.sort_by_key(|run| {
            Reverse((run.distinctive, run.is_on_grid, run.scale == usual_scale))
        });

        // Part of one glyph can look like another. Where two claim a pixel, the better run has it.
        let mut is_claimed = vec![false; (tops.len() + 7) * picture.width];
        let mut found = Vec::new();
        for (spot, glyph) in runs.into_iter().flat_map(|run| run.glyphs) {
            let rows = Spot { y: spot.y - tops.start, ..spot }.rows(picture.width);
            if rows.clone().all(|row| !is_claimed[row].contains(&true)) {
                rows.for_each(|row| is_claimed[row].fill(true));
                found.push((spot, glyph));
            }
        }
        Page::new(self.spec.paper, found)
    }

    fn runs_at(&self, picture: &Picture, y: usize) -> Vec<Run<'_>> {
        let edges = edge_columns(picture, y);
        let glyph_at = |x: usize, scale: usize| {
            let spot = Spot { x, y, scale };
            let alike = self.glyphs.get(&edges_of(&edges, spot))?;
            Some((spot, alike.iter().find(|glyph| glyph.is_at(picture, &self.shades, spot))?))
        };

        // Each run as its scale and the first place in the line where a glyph of it could be.
        let mut phases = BTreeSet::new();
        let paper = self.spec.paper;
        let is_grid_row =
            (paper.y..paper.y + paper.height).contains(&y) && (y - paper.y).is_multiple_of(8);
        let left = |scale: usize| paper.x - if scale == 1 { self.spec.finest_lead } else { 0 };
        let has_edges = edges.iter().any(|&column| column != 0);
        for &scale in self.spec.glyph_scales {
            phases.extend(is_grid_row.then_some((scale, left(scale) % (8 * scale))));
            for x in (0..=picture.width - 8 * scale).take_while(|_| has_edges) {
                let is_blank = edges_of(&edges, Spot { x, y, scale }) == 0;
                if !is_blank && glyph_at(x, scale).is_some_and(|(_, glyph)| glyph.is_distinctive) {
                    phases.insert((scale, x % (8 * scale)));
                }
            }
        }

        let run = |(scale, phase): (usize, usize)| {
            let places = (phase..=picture.width - 8 * scale).step_by(8 * scale);
            let is_on_paper =
                |spot: &Spot| (left(scale)..left(scale) + paper.width).contains(&spot.x);
            let glyphs = places.filter_map(|x| glyph_at(x, scale));
            // A stripe in the border is not an underscore.
            let glyphs: Vec<_> =
                glyphs.filter(|(spot, glyph)| glyph.edges != 0 || is_on_paper(spot)).collect();
            let distinctive = glyphs.iter().filter(|(_, glyph)| glyph.is_distinctive).count();
            Run {
                glyphs,
                distinctive,
                is_on_grid: is_grid_row && phase == left(scale) % (8 * scale),
                scale,
            }
        };
        phases.into_iter().map(run).collect()
    }
}

/// For each pixel, a bit for each of the eight lines from `y` in which the next pixel differs.
fn edge_columns(picture: &Picture, y: usize) -> Vec<u8> {
    let mut columns = vec![0; picture.width];
    for row in 0..8 {
        let line = picture.line(y + row);
        for (column, (pixel, next)) in columns.iter_mut().zip(line.iter().zip(&line[1..])) {
            *column |= u8::from(pixel != next) << row;
        }
    }
    columns
}

/// What [`Glyph::edges`] would be for a glyph at `spot`.
#[inline]
fn edges_of(columns: &[u8], spot: Spot) -> u64 {
    let columns = &columns[spot.x..][..spot.width()];
    match columns.first_chunk() {
        Some(&eight) if spot.scale == 1 => u64::from_le_bytes(eight) & u64::MAX >> 8,
        _ => (0..7)
            .fold(0, |edges, n| edges | u64::from(columns[(n + 1) * spot.scale - 1]) << (8 * n)),
    }
}
