//! Turns scanlines into pixels, and only those that differ from the last frame's.

use std::ops::Range;

use super::scanline::{HEIGHT, Scanline, WIDTH};
use super::{Video, VideoRam};
use crate::cpc::gate_array::{BORDER, Edit, Look};
use crate::cpc::palette::BLACK;
use crate::signal::Picture;

const PIXELS_PER_BYTE: usize = 8;
const PIXELS_PER_HALF: usize = PIXELS_PER_BYTE / 2;

/// The pens of a byte's eight finest pixels in this mode (Compendium 9.1).
pub const fn pens_of(mode: u8, byte: u8) -> [u8; PIXELS_PER_BYTE] {
    let (pixels, pen_mask) = [(2, 15), (4, 3), (8, 1), (2, 3)][mode as usize];
    let mut pens = [0; PIXELS_PER_BYTE];
    let mut x = 0;
    while x < PIXELS_PER_BYTE {
        let bits = byte << (x * pixels / PIXELS_PER_BYTE);
        pens[x] = (bits >> 7 | bits >> 2 & 2 | bits >> 3 & 4 | bits << 2 & 8) & pen_mask;
        x += 1;
    }
    pens
}

/// In every mode, half a byte is one of 16 patterns of pens. That makes new colours cheap to take on.
struct Patterns {
    /// The patterns of each byte's left and right halves.
    of_byte: [[u8; 2]; 256],
    pens: [[u8; PIXELS_PER_HALF]; 16],
}

static PATTERNS: [Patterns; 4] = [patterns(0), patterns(1), patterns(2), patterns(3)];

const fn patterns(mode: u8) -> Patterns {
    let mut patterns = Patterns { of_byte: [[0; 2]; 256], pens: [[0; PIXELS_PER_HALF]; 16] };
    let mut index = 0;
    while index < 512 {
        let (byte, half) = (index / 2, index % 2);
        let (pens, x) = (pens_of(mode, byte as u8), half * PIXELS_PER_HALF);
        let [a, b, c, d] = [pens[x], pens[x + 1], pens[x + 2], pens[x + 3]];
        let pattern = match mode {
            1 => a << 2 | c,
            2 => a << 3 | b << 2 | c << 1 | d,
            _ => a,
        };
        patterns.of_byte[byte][half] = pattern;
        patterns.pens[pattern as usize] = [a, b, c, d];
        index += 1;
    }
    patterns
}

/// A look, ready to paint with.
#[derive(Clone)]
struct Brush {
    look: Look,
    halves: [[u8; PIXELS_PER_HALF]; 16],
}

impl Brush {
    fn new(look: &Look) -> Self {
        let colours =
            |pens: [u8; PIXELS_PER_HALF]| pens.map(|pen| look.pens[usize::from(pen & 15)]);
        Self { look: *look, halves: PATTERNS[usize::from(look.mode & 3)].pens.map(colours) }
    }

    fn take(&mut self, look: &Look) {
        if look.mode != self.look.mode || look.pens[..16] != self.look.pens[..16] {
            *self = Self::new(look);
        }
        self.look = *look;
    }

    fn edit(&mut self, edit: Edit) {
        let mut look = self.look;
        look.apply(edit);
        self.take(&look);
    }

    fn paint_bytes(&self, bytes: &[u8], pixels: &mut [u8]) {
        let patterns = &PATTERNS[usize::from(self.look.mode & 3)].of_byte;
        for (&byte, pixels) in bytes.iter().zip(pixels.as_chunks_mut::<PIXELS_PER_BYTE>().0) {
            let [left, right] = patterns[usize::from(byte)];
            pixels[..PIXELS_PER_HALF].copy_from_slice(&self.halves[usize::from(left & 15)]);
            pixels[PIXELS_PER_HALF..].copy_from_slice(&self.halves[usize::from(right & 15)]);
        }
    }

    /// Paints the pixels at `xs`, along which the look stays the same.
    fn paint(&self, line: &Scanline, xs: Range<usize>, pixels: &mut [u8]) {
        if self.look.blanked {
            return pixels[xs].fill(BLACK);
        }
        let shift = usize::from(line.shift);
        let mut x = xs.start;
        while x < xs.end {
            let (byte, skipped) = ((x + shift) / PIXELS_PER_BYTE, (x + shift) % PIXELS_PER_BYTE);
            let (is_paper, bytes) = run_at(line, byte);
            let mut length = (bytes * PIXELS_PER_BYTE - skipped).min(xs.end - x);
            if !is_paper {
                pixels[x..x + length].fill(self.look.pens[usize::from(BORDER)]);
            } else if skipped == 0 && length >= PIXELS_PER_BYTE {
                length -= length % PIXELS_PER_BYTE;
                self.paint_bytes(&line.bytes[byte..], &mut pixels[x..x + length]);
            } else {
                let mut whole = [0; PIXELS_PER_BYTE];
                self.paint_bytes(&line.bytes[byte..], &mut whole);
                length = length.min(PIXELS_PER_BYTE - skipped);
                pixels[x..x + length].copy_from_slice(&whole[skipped..skipped + length]);
            }
            x += length;
        }
    }

    fn paint_line(&mut self, line: &Scanline, pixels: &mut [u8]) {
        self.take(&line.look);
        let mut x = 0;
        for change in &line.changes {
            let end = usize::from(change.x).max(x);
            self.paint(line, x..end, pixels);
            self.edit(change.edit);
            x = end;
        }
        self.paint(line, x..WIDTH, pixels);
    }
}

/// Whether the byte at this index is paper, and how many bytes from it on are the same.
fn run_at(line: &Scanline, byte: usize) -> (bool, usize) {
    let (column, half) = (byte / 2, byte % 2);
    let (these, next) = (line.paper[half] >> column, line.paper[1 - half] >> (column + half));
    let is_paper = these & 1 != 0;
    let alike = |bits: u64| if is_paper { bits.trailing_ones() } else { bits.trailing_zeros() };
    (is_paper, (alike(these) * 2).min(alike(next) * 2 + 1) as usize)
}

/// Remembers what a picture shows.
#[derive(Clone)]
pub struct Painter {
    /// Empty until the picture has been painted once.
    painted: Vec<Scanline>,
    brush: Brush,
}

impl Default for Painter {
    fn default() -> Self {
        Self { painted: Vec::new(), brush: Brush::new(&Look::DARK) }
    }
}

impl Painter {
    /// Brings `picture`, which nobody else changes, up to the frame that has just ended.
    pub fn paint(&mut self, video: &Video, picture: &mut Picture) {
        if self.painted.is_empty() {
            self.painted = vec![Scanline::DARK; HEIGHT];
            picture.pixels.fill(BLACK);
        }
        let rows = picture.pixels.as_chunks_mut::<WIDTH>().0;
        for ((line, painted), pixels) in
            video.monitor.scanlines.iter().zip(&mut self.painted).zip(rows)
        {
            if line != painted {
                self.brush.paint_line(line, pixels);
                painted.copy_from(line);
            }
        }
    }
}

impl Video {
    /// Paints the part of the frame in progress that the beam has passed.
    pub fn paint_so_far(&self, picture: &mut Picture) {
        let (beam_x, beam_y) = self.beam();
        let mut brush = Brush::new(&Look::DARK);
        let rows = picture.pixels.as_chunks_mut::<WIDTH>().0;
        for ((y, line), pixels) in (0..=beam_y).zip(self.monitor.scanlines.iter()).zip(rows) {
            let mut whole = [0; WIDTH];
            brush.paint_line(line, &mut whole);
            let passed = if y < beam_y { WIDTH } else { (beam_x.max(0) as usize).min(WIDTH) };
            pixels[..passed].copy_from_slice(&whole[..passed]);
        }
    }

    /// Paints memory as it stands, with the registers and pens as they stand.
    pub fn paint_still(&self, ram: &VideoRam, picture: &mut Picture) {
        Painter::default().paint(&self.settled(ram).0, picture);
    }
}
