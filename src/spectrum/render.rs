//! Turns what the ULA latched into pixels, drawing only what differs from the last picture.

use std::marker::PhantomData;
use std::ops::Range;

use super::contention::Frame;
use super::keyboard::KEYBOARD;
use super::memory::Memory;
use super::ula::{COLUMNS, LINES, Line, Ula};
use crate::common::{Picture, Rgb};
use crate::hardware::{Area, Renderer, Spec};

const WIDTH: usize = 352;
const HEIGHT: usize = 296;
pub const PAPER: Area = Area { x: 48, y: 48, width: COLUMNS * 8, height: LINES };

const PIXELS_PER_TICK: usize = 2;
/// The ULA latches the border's colour once for each eight pixels.
const CHUNK_PIXELS: usize = 8;
const CHUNKS: usize = WIDTH / CHUNK_PIXELS;
const CHUNK_TICKS: usize = CHUNK_PIXELS / PIXELS_PER_TICK;

const STRIPED: u8 = 0xFF;

const FLASH: u8 = 0x80;
const BRIGHT: u8 = 0x40;

/// Blue, red and green are bits 0 to 2 of an index, and BRIGHT is bit 3.
static PALETTE: [Rgb; 16] = {
    let mut palette = [[0; 3]; 16];
    let mut index = 0;
    while index < 16 {
        let level = if index < 8 { 0xD7 } else { 0xFF };
        palette[index as usize] =
            [(index >> 1 & 1) * level, (index >> 2 & 1) * level, (index & 1) * level];
        index += 1;
    }
    palette
};

/// For each bitmap byte, eight bytes that are all ones where it has ink.
static INK_MASKS: [u64; 256] = {
    let mut masks = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, pixel) = (index / 8, index % 8);
        masks[byte] |= (byte as u64 >> (7 - pixel) & 1) * 0xFF << (pixel * 8);
        index += 1;
    }
    masks
};

/// For each attribute, in FLASH's inverted phase: its paper, and its ink XOR paper, eight times each.
static COLOURS: [[u64; 2]; 256] = {
    let mut colours = [[0; 2]; 256];
    let mut index = 0;
    while index < 256 {
        let attribute = index as u8;
        let bright = (attribute & BRIGHT) >> 3;
        let (ink, paper) = (attribute & 7 | bright, attribute >> 3 & 7 | bright);
        let background = if attribute & FLASH == 0 { paper } else { ink };
        colours[index] =
            [u64::from_le_bytes([background; 8]), u64::from_le_bytes([ink ^ paper; 8])];
        index += 1;
    }
    colours
};

pub const fn spec(frame: Frame) -> Spec {
    Spec {
        frame_ticks: frame.ticks(),
        line_ticks: frame.line_ticks,
        picture_width: WIDTH,
        picture_height: HEIGHT,
        line_repeat: 1,
        palette: &PALETTE,
        monochrome_palette: None,
        paper: PAPER,
        picture_start: frame.first_wait as i32 - ticks_to_paper(frame),
        pixels_per_tick: PIXELS_PER_TICK,
        glyph_scales: &[1],
        finest_lead: 0,
        keyboard: &KEYBOARD,
    }
}

/// From the picture's top left to the paper's.
const fn ticks_to_paper(frame: Frame) -> i32 {
    (PAPER.y * frame.line_ticks as usize + PAPER.x / PIXELS_PER_TICK) as i32
}

/// What the picture shows now. A blank picture is what the default describes.
#[derive(Clone)]
struct Drawn {
    lines: [Line; LINES],
    flash_inverted: bool,
    /// Each scanline's border: its colour, or `STRIPED`.
    borders: [u8; HEIGHT],
}

impl Default for Drawn {
    fn default() -> Self {
        Self { lines: [Line::default(); LINES], flash_inverted: false, borders: [0; HEIGHT] }
    }
}

/// The last whole frame, and what the picture shows.
#[derive(Clone)]
pub struct Painter<M> {
    lines: Box<[Line; LINES]>,
    borders: Vec<(i32, u8)>,
    flash_inverted: bool,
    drawn: Drawn,
    model: PhantomData<M>,
}

impl<M> Default for Painter<M> {
    fn default() -> Self {
        let drawn = Drawn::default();
        let Drawn { lines, flash_inverted, .. } = drawn;
        Self { lines: lines.into(), borders: Vec::new(), flash_inverted, drawn, model: PhantomData }
    }
}

impl<M> Painter<M> {
    /// Takes the frame that has just ended, and leaves the ULA the room of the one before.
    pub fn take_frame(&mut self, ula: &mut Ula, flash_inverted: bool) {
        std::mem::swap(&mut self.lines, &mut ula.lines);
        std::mem::swap(&mut self.borders, &mut ula.borders);
        self.flash_inverted = flash_inverted;
    }
}

impl<M: Memory> Renderer for Painter<M> {
    fn paint(&mut self, picture: &mut Picture) -> Range<usize> {
        let (rows, _) = picture.pixels.as_chunks_mut::<WIDTH>();
        let paper = self.drawn.draw_paper(&self.lines, self.flash_inverted, &mut rows[PAPER.y..]);
        if self.drawn.draw_border(M::FRAME, &self.borders, rows) { 0..HEIGHT } else { paper }
    }

    fn duplicate(&self) -> Box<dyn Renderer> {
        Box::new(self.clone())
    }
}

/// The frame as it will be if the CPU changes nothing more.
pub fn draw_afresh<M: Memory>(mut ula: Ula, flash_inverted: bool) -> Picture {
    let (mut painter, mut picture) = (Painter::<M>::default(), spec(M::FRAME).blank_picture());
    painter.take_frame(&mut ula, flash_inverted);
    painter.paint(&mut picture);
    picture
}

/// The beam's place in the picture at paper time `time`.
pub fn beam_place(frame: Frame, time: i32) -> (i32, i32) {
    let (since_corner, line) = (time + ticks_to_paper(frame), frame.line_ticks as i32);
    (since_corner.rem_euclid(line) * PIXELS_PER_TICK as i32, since_corner.div_euclid(line))
}

impl Drawn {
    /// Gives the scanlines that may have changed.
    fn draw_paper(
        &mut self,
        lines: &[Line; LINES],
        flash_inverted: bool,
        rows: &mut [[u8; WIDTH]],
    ) -> Range<usize> {
        const GROUP: usize = 8;
        let flipped = std::mem::replace(&mut self.flash_inverted, flash_inverted) != flash_inverted;
        let flashing = if flipped { u64::from_le_bytes([FLASH; GROUP]) } else { 0 };
        let attribute_bits = if flash_inverted { 0xFF } else { !FLASH };
        let word = |bytes: &[u8; COLUMNS], group: usize| {
            u64::from_le_bytes(bytes.as_chunks::<GROUP>().0[group])
        };

        let (mut top, mut bottom) = (HEIGHT, 0);
        for (y, ((line, drawn), row)) in
            (PAPER.y..).zip(lines.iter().zip(&mut self.lines).zip(rows))
        {
            let mut changes = [0; COLUMNS / GROUP];
            for (group, change) in changes.iter_mut().enumerate() {
                let attributes = word(&line.attributes, group);
                *change = word(&line.bitmap, group) ^ word(&drawn.bitmap, group)
                    | attributes ^ word(&drawn.attributes, group)
                    | attributes & flashing;
            }
            if changes.iter().fold(0, |any, change| any | change) == 0 {
                continue;
            }
            (*drawn, top, bottom) = (*line, top.min(y), y + 1);
            let (cells, _) = row[PAPER.x..][..PAPER.width].as_chunks_mut::<8>();
            for group in (0..COLUMNS / GROUP).filter(|&group| changes[group] != 0) {
                for column in group * GROUP..(group + 1) * GROUP {
                    let [background, difference] =
                        COLOURS[usize::from(line.attributes[column] & attribute_bits)];
                    cells[column] = (background
                        ^ difference & INK_MASKS[usize::from(line.bitmap[column])])
                    .to_le_bytes();
                }
            }
        }
        top..bottom
    }

    /// Gives false if it is one colour, as it was.
    #[inline(always)]
    fn draw_border(
        &mut self,
        frame: Frame,
        colours: &[(i32, u8)],
        rows: &mut [[u8; WIDTH]],
    ) -> bool {
        let line_chunks = frame.line_ticks as usize / CHUNK_TICKS;
        let first_chunk = |index: usize| {
            let chunk = |time: i32| (time + ticks_to_paper(frame)).max(0) as usize / CHUNK_TICKS;
            colours.get(index).map_or(usize::MAX, |&(time, _)| chunk(time))
        };
        // The next change, and the colour until then.
        let (mut next, mut chunk, mut colour) = (1, first_chunk(1), colours[0].1);
        if chunk == usize::MAX && self.borders == [colour; HEIGHT] {
            return false;
        }
        for (y, (row, drawn)) in rows.iter_mut().zip(&mut self.borders).enumerate() {
            let start = y * line_chunks;
            while chunk <= start {
                (colour, next, chunk) = (colours[next].1, next + 1, first_chunk(next + 1));
            }
            if chunk >= start + CHUNKS {
                if std::mem::replace(drawn, colour) != colour {
                    paint_border(y, row, |_| colour);
                }
                continue;
            }
            // Twice as long as a line, so that every fill can have the same length.
            let mut chunks = [colour; CHUNKS * 2];
            while chunk < start + CHUNKS {
                colour = colours[next].1;
                chunks[chunk - start..][..CHUNKS].fill(colour);
                (next, chunk) = (next + 1, first_chunk(next + 1));
            }
            paint_border(y, row, |chunk| chunks[chunk]);
            *drawn = STRIPED;
        }
        true
    }
}

#[inline(always)]
fn paint_border(y: usize, row: &mut [u8; WIDTH], colour: impl Fn(usize) -> u8) {
    let (chunks, _) = row.as_chunks_mut::<CHUNK_PIXELS>();
    let (left, right) = (PAPER.x / CHUNK_PIXELS, (PAPER.x + PAPER.width) / CHUNK_PIXELS);
    let mut paint = |chunk: usize| chunks[chunk] = [colour(chunk); CHUNK_PIXELS];
    (0..left).for_each(&mut paint);
    if !(PAPER.y..PAPER.y + PAPER.height).contains(&y) {
        (left..right).for_each(&mut paint);
    }
    (right..CHUNKS).for_each(paint);
}
