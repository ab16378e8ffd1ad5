//! Looks for one text in frame after frame, for a small part of the cost of reading them.
//!
//! Only what has changed is searched, for the edges of one glyph of the text, 64 places at a
//! time. The picture is read only where that glyph turns up inside its word.

use std::ops::Range;

use super::glyph::{Glyph, Spot};
use super::reader::Reader;
use crate::common::{Picture, ones};
use crate::machine::Machine;

const CHUNK_PIXELS: usize = u64::BITS as usize;

/// A bit for each chunk of a line.
type Chunks = u32;

pub struct Search {
    reader: Reader,
    text: String,
    anchor: Option<Anchor>,
    /// The last picture's pixels, and a bit for each that differs from the next in its line.
    pixels: Vec<u8>,
    edges: Vec<u64>,
    /// For the band of eight lines from each scanline: where the anchor's edges may start.
    leads: Vec<Chunks>,
    /// Scanlines at which the anchor's line of the text was seen, but not all of the text.
    suspects: Vec<usize>,
}

/// The glyph to look for, and where it stands in the text.
struct Anchor {
    line: String,
    /// The other characters of its word, each with its distance in glyphs and its possible shapes.
    neighbours: Vec<(isize, Vec<Glyph>)>,
    /// One for each font and scale.
    patterns: Vec<Pattern>,
}

struct Pattern {
    scale: usize,
    /// A row, a distance along it, and all ones if there must be no edge there.
    probes: Vec<(usize, u32, u64)>,
}

impl Search {
    pub fn new(reader: Reader, text: &str) -> Self {
        let anchor = Anchor::choose(&reader, text);
        Self {
            reader,
            text: text.into(),
            anchor,
            pixels: Vec::new(),
            edges: Vec::new(),
            leads: Vec::new(),
            suspects: Vec::new(),
        }
    }

    /// Whether reading the picture would find the text. Call it after every frame, until it gives true.
    pub fn is_in(&mut self, machine: &Machine) -> bool {
        let picture = machine.picture();
        let tops = self.take_changes(picture, machine.redrawn_lines());
        if tops.is_empty() {
            return false;
        }
        if let Some(anchor) = &self.anchor {
            let stride = stride(picture);
            self.suspects.retain(|y| tops.binary_search_by_key(y, |top| top.0).is_err());
            for (y, changed) in tops {
                let (edges, leads) = (&self.edges[y * stride..][..8 * stride], &mut self.leads[y]);
                // A glyph may reach into the next chunk.
                *leads |= (changed | changed >> 1) & (1 << (stride - 1)) - 1;
                if anchor.is_in_band(&self.reader, picture, edges, y, leads)
                    && self.reader.read_tops(picture, y..y + 1).contains(&anchor.line)
                {
                    self.suspects.push(y);
                }
            }
            if self.suspects.is_empty() {
                return false;
            }
        }
        self.reader.first_unreadable(&self.text).is_none()
            && self.reader.read(picture).contains(&self.text)
    }

    /// Brings the edges up to date. Gives the top of each band of eight lines that changed, with
    /// where its edges did.
    fn take_changes(&mut self, picture: &Picture, redrawn: Range<usize>) -> Vec<(usize, Chunks)> {
        let is_first = self.pixels.is_empty();
        self.pixels.resize(picture.pixels.len(), 0);
        self.edges.resize(picture.height * stride(picture), 0);
        self.leads.resize(picture.height, 0);
        let mut tops: Vec<(usize, Chunks)> = Vec::new();
        for y in if is_first { 0..picture.height } else { redrawn } {
            let pixels = &mut self.pixels[y * picture.width..][..picture.width];
            let edges = &mut self.edges[y * stride(picture)..][..stride(picture)];
            let line = picture.line(y);
            if is_first || pixels != line {
                let changed = renew_edges(pixels, line, edges);
                pixels.copy_from_slice(line);
                let first = y.saturating_sub(7).max(tops.last().map_or(0, |last| last.0 + 1));
                tops.extend((first..=y.min(picture.height - 8)).map(|top| (top, 0)));
                let bands = tops.iter_mut().rev().take_while(|(top, _)| top + 8 > y);
                bands.for_each(|(_, chunks)| *chunks |= changed);
            }
        }
        tops
    }
}

/// Words of edges in a line, with an empty one at the end for glyphs that straddle two.
fn stride(picture: &Picture) -> usize {
    picture.width.div_ceil(CHUNK_PIXELS) + 1
}

/// Changes the edges of the line `before` to those of `line`, and gives where they differ.
fn renew_edges(before: &[u8], line: &[u8], edges: &mut [u64]) -> Chunks {
    /// Moves bit 0 of each of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut changed = 0;
    for (start, word) in (0..line.len()).step_by(CHUNK_PIXELS).zip(edges) {
        let pixels = start..line.len().min(start + CHUNK_PIXELS + 1);
        if before[pixels.clone()] == line[pixels] {
            continue;
        }
        let mut differs = [0; CHUNK_PIXELS];
        for (differs, (pixel, next)) in
            differs.iter_mut().zip(line[start..].iter().zip(&line[start + 1..]))
        {
            *differs = u8::from(pixel != next);
        }
        let eights = differs.as_chunks().0;
        let new = u64::from_le_bytes(std::array::from_fn(|n| {
            (u64::from_le_bytes(eights[n]).wrapping_mul(GATHER) >> 56) as u8
        }));
        changed |= Chunks::from(std::mem::replace(word, new) != new) << (start / CHUNK_PIXELS);
    }
    changed
}

impl Anchor {
    /// The most intricate glyph of the longest word, if the text has a glyph with any edges.
    fn choose(reader: &Reader, text: &str) -> Option<Self> {
        let intricacy =
            |character| reader.glyphs_for(character).map(|glyph| glyph.edges.count_ones()).min();
        let words =
            text.lines().flat_map(|line| line.split_whitespace().map(move |word| (line, word)));
        let candidates = words.flat_map(|(line, word)| {
            word.chars().enumerate().map(move |(place, character)| (line, word, place, character))
        });
        let (line, word, place, character) = candidates
            .filter(|&(.., character)| intricacy(character) > Some(0))
            .max_by_key(|&(_, word, _, character)| (word.len(), intricacy(character)))?;

        let others = word.chars().enumerate().filter(|&(other, _)| other.abs_diff(place) == 1);
        let neighbours = others.map(|(other, character)| {
            (other as isize - place as isize, reader.glyphs_for(character).cloned().collect())
        });
        let scales = reader.spec.glyph_scales;
        let patterns = reader
            .glyphs_for(character)
            .flat_map(|glyph| scales.iter().map(|&scale| Pattern::new(glyph, scale)));
        Some(Self {
            line: line.into(),
            neighbours: neighbours.collect(),
            patterns: patterns.collect(),
        })
    }

    /// Follows `leads`, and drops those at which the glyph's edges are not.
    fn is_in_band(
        &self,
        reader: &Reader,
        picture: &Picture,
        edges: &[u64],
        y: usize,
        leads: &mut Chunks,
    ) -> bool {
        let mut is_found = false;
        for chunk in ones(std::mem::take(leads).into()) {
            for pattern in &self.patterns {
                for place in ones(pattern.places(&edges[chunk..], edges.len() / 8)) {
                    let spot = Spot { x: chunk * CHUNK_PIXELS + place, y, scale: pattern.scale };
                    *leads |= 1 << chunk;
                    is_found = is_found || self.has_neighbours(reader, picture, spot);
                }
            }
        }
        is_found
    }

    /// A gap of under a quarter of a glyph is not a space.
    fn has_neighbours(&self, reader: &Reader, picture: &Picture, spot: Spot) -> bool {
        self.neighbours.iter().all(|(side, shapes)| {
            let distances =
                (spot.width()..spot.width() * 5 / 4).map(|distance| side * distance as isize);
            let mut places = distances.filter_map(|distance| spot.x.checked_add_signed(distance));
            places.any(|x| {
                shapes.iter().any(|glyph| glyph.is_at(picture, &reader.shades, Spot { x, ..spot }))
            })
        })
    }
}

impl Pattern {
    fn new(glyph: &Glyph, scale: usize) -> Self {
        let probe = |bit: usize| {
            let has_edge = glyph.edges >> bit & 1 != 0;
            (bit % 8, ((bit / 8 + 1) * scale - 1) as u32, if has_edge { 0 } else { u64::MAX })
        };
        let (edges, flats): (Vec<_>, Vec<_>) = (0..56).map(probe).partition(|probe| probe.2 == 0);
        // Taking them by turns rules out plain and dithered areas alike within a few probes.
        let turns =
            (0..edges.len().max(flats.len())).flat_map(|turn| [edges.get(turn), flats.get(turn)]);
        Self { scale, probes: turns.flatten().copied().collect() }
    }

    /// A bit for each of 64 places in a band where the glyph's edges are.
    #[inline]
    fn places(&self, edges: &[u64], stride: usize) -> u64 {
        let mut places = u64::MAX;
        for &(row, distance, flat) in &self.probes {
            let pair = u128::from(edges[row * stride + 1]) << 64 | u128::from(edges[row * stride]);
            places &= (pair >> (distance % 64)) as u64 ^ flat;
            if places == 0 {
                break;
            }
        }
        places
    }
}
