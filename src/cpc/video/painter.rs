//! Turns scanlines into pixels, and only those that differ from the last that were painted.

use std::ops::Range;
use std::sync::Arc;

use super::brush::{Brush, PIXELS_PER_BYTE};
use super::circuits::{Video, VideoRam};
use super::scanline::{HEIGHT, Scanline, Scanlines, WIDTH, dark_scanlines};
use crate::common::{MODE_2_LEAD_PIXELS, Picture};
use crate::cpc::gate_array::BORDER;
use crate::cpc::palette::BLACK;
use crate::hardware::Renderer;

/// Paints the pixels at `xs`, along which the brush stays the same.
#[inline]
fn paint_stretch(
    brush: &mut Brush,
    line: &Scanline,
    lead: usize,
    xs: Range<usize>,
    pixels: &mut [u8],
) {
    if brush.look().blanked {
        return pixels[xs].fill(BLACK);
    }
    let shift = usize::from(line.shift) + if brush.look().mode == 2 { lead } else { 0 };
    let mut x = xs.start;
    while x < xs.end {
        let (byte, skipped) = ((x + shift) / PIXELS_PER_BYTE, (x + shift) % PIXELS_PER_BYTE);
        let (is_paper, bytes) = run_at(line, byte);
        let mut length = (bytes * PIXELS_PER_BYTE - skipped).min(xs.end - x);
        if !is_paper {
            pixels[x..x + length].fill(brush.look().pens[usize::from(BORDER)]);
        } else if skipped == 0 && length >= PIXELS_PER_BYTE {
            length -= length % PIXELS_PER_BYTE;
            brush.paint(&line.bytes[byte..], pixels[x..x + length].as_chunks_mut().0);
        } else {
            length = length.min(PIXELS_PER_BYTE - skipped);
            let whole = brush.pixels(line.bytes[byte]);
            pixels[x..x + length].copy_from_slice(&whole[skipped..skipped + length]);
        }
        x += length;
    }
}

/// Mode 2 is drawn `lead` pixels early. A change of colour keeps its place (Compendium 9.2.2).
fn paint_line(brush: &mut Brush, line: &Scanline, lead: usize, pixels: &mut [u8]) {
    brush.take(&line.look);
    let mut x = 0;
    for change in &line.changes {
        let end = usize::from(change.x).max(x);
        paint_stretch(brush, line, lead, x..end, pixels);
        brush.edit(change.edit);
        x = end;
    }
    paint_stretch(brush, line, lead, x..WIDTH, pixels);
}

/// Whether the byte at this index is paper, and how many bytes from it on are the same.
#[inline]
fn run_at(line: &Scanline, byte: usize) -> (bool, usize) {
    let (column, half) = (byte / 2, byte % 2);
    let (these, next) = (line.paper[half] >> column, line.paper[1 - half] >> (column + half));
    let is_paper = these & 1 != 0;
    let alike = |bits: u64| if is_paper { bits.trailing_ones() } else { bits.trailing_zeros() };
    (is_paper, (alike(these) * 2).min(alike(next) * 2 + 1) as usize)
}

/// The last whole frame, and what the picture shows.
#[derive(Clone)]
pub struct Painter {
    frame: Scanlines,
    /// Empty until the picture has been painted once.
    painted: Arc<Vec<Scanline>>,
    brush: Brush,
}

impl Default for Painter {
    fn default() -> Self {
        Self { frame: dark_scanlines(), painted: Arc::default(), brush: Brush::default() }
    }
}

impl Painter {
    /// Takes the frame that has just ended, and leaves the monitor the room of the one before.
    pub fn take_frame(&mut self, video: &mut Video) {
        std::mem::swap(&mut self.frame, &mut video.monitor.scanlines);
    }
}

impl Renderer for Painter {
    fn paint(&mut self, picture: &mut Picture) -> Range<usize> {
        #[allow(clippy::reversed_empty_ranges, reason = "it is empty until a line widens it")]
        let (painted, mut redrawn) = (Arc::make_mut(&mut self.painted), HEIGHT..0);
        if painted.is_empty() {
            (*painted, redrawn) = (dark_scanlines(), 0..HEIGHT);
            picture.pixels.fill(BLACK);
        }
        let rows = picture.pixels.as_chunks_mut::<WIDTH>().0;
        for (y, ((line, painted), pixels)) in self.frame.iter().zip(painted).zip(rows).enumerate() {
            if !line.is_like(painted) {
                paint_line(&mut self.brush, line, MODE_2_LEAD_PIXELS, pixels);
                painted.copy_from(line);
                redrawn = redrawn.start.min(y)..redrawn.end.max(y + 1);
            }
        }
        redrawn
    }

    fn align(&self, picture: &mut Picture) {
        let mut brush = Brush::default();
        for (line, pixels) in self.frame.iter().zip(picture.pixels.as_chunks_mut::<WIDTH>().0) {
            paint_line(&mut brush, line, 0, pixels);
        }
    }

    fn duplicate(&self) -> Box<dyn Renderer> {
        Box::new(self.clone())
    }
}

impl Video {
    /// Paints the part of the frame in progress that the beam has passed.
    pub fn paint_so_far(&self, picture: &mut Picture) {
        let (beam_x, beam_y) = self.beam();
        let mut brush = Brush::default();
        let rows = picture.pixels.as_chunks_mut::<WIDTH>().0;
        for ((y, line), pixels) in (0..=beam_y).zip(self.monitor.scanlines.iter()).zip(rows) {
            let mut whole = [0; WIDTH];
            paint_line(&mut brush, line, MODE_2_LEAD_PIXELS, &mut whole);
            let passed = if y < beam_y { WIDTH } else { (beam_x.max(0) as usize).min(WIDTH) };
            pixels[..passed].copy_from_slice(&whole[..passed]);
        }
    }

    /// Paints memory as it stands, with the registers and pens as they stand.
    pub fn paint_still(&self, ram: &VideoRam, picture: &mut Picture) {
        let mut painter = Painter::default();
        painter.take_frame(&mut self.settled(ram).0);
        painter.paint(picture);
    }
}
