//! Any memory as a screen, tiles or sprites.

use super::Program;
use crate::cpc::pens_of;
use crate::signal::{Family, Fetch, Picture, Plane};

const CELL_LINES: u16 = 8;
const SPECTRUM_SCREEN: (u16, u16) = (32, 192);
const CPC_SCREEN: (u16, u16) = (80, 200);
const ATTRIBUTES: u16 = 0x1800;
/// Bright white ink on black paper.
const PLAIN_ATTRIBUTE: u8 = 0x47;
/// On a CPC, the same line of every character row shares a block of this size.
const CPC_LINE_BLOCK: u16 = 0x800;

/// The order in which a picture's bytes are stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// As the machine's own screen.
    #[default]
    Screen,
    /// Cells of eight lines, each one byte wide, from left to right and then down.
    Tiles,
    /// Whole lines, from the top.
    Sprites,
    /// The same, with a byte of mask before each byte.
    Masked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub layout: Layout,
    /// In bytes and lines. A screen has a size of its own.
    pub width: u16,
    pub height: u16,
    /// For a CPC. With none, the one that is on show.
    pub mode: Option<u8>,
}

impl Default for Shape {
    fn default() -> Self {
        Self { layout: Layout::Screen, width: 2, height: 16, mode: None }
    }
}

impl Shape {
    /// How pixels are packed and coloured: as in the middle of what the beam read, but for the mode.
    pub fn plane(self, program: Program, fetches: &[Fetch]) -> Plane {
        match fetches.get(fetches.len() / 2).map(|fetch| fetch.plane) {
            Some(Plane::Packed { mode, pens }) => {
                Plane::Packed { mode: self.mode.unwrap_or(mode), pens }
            }
            _ if program.machine.model().family() == Family::Spectrum => Plane::Bitmap,
            _ => Plane::Packed {
                mode: self.mode.unwrap_or(1),
                pens: std::array::from_fn(|pen| pen as u8),
            },
        }
    }

    fn size(self, plane: Plane) -> (u16, u16) {
        match (self.layout, plane) {
            (Layout::Screen, Plane::Packed { .. }) => CPC_SCREEN,
            (Layout::Screen, _) => SPECTRUM_SCREEN,
            (Layout::Tiles, _) => (self.width, self.height.next_multiple_of(CELL_LINES)),
            _ => (self.width, self.height),
        }
    }

    /// How far it is from one picture to the next.
    pub fn bytes(self, plane: Plane) -> u16 {
        let (width, height) = self.size(plane);
        width * height * if self.layout == Layout::Masked { 2 } else { 1 }
    }

    fn distance(self, plane: Plane, column: u16, y: u16) -> u16 {
        let (width, (row, line)) = (self.size(plane).0, (y / CELL_LINES, y % CELL_LINES));
        match (self.layout, plane) {
            (Layout::Screen, Plane::Packed { .. }) => line * CPC_LINE_BLOCK + row * width + column,
            (Layout::Screen, _) => (row / 8 * 64 + line * 8 + row % 8) * width + column,
            (Layout::Tiles, _) => (row * width + column) * CELL_LINES + line,
            (Layout::Sprites, _) => y * width + column,
            (Layout::Masked, _) => (y * width + column) * 2 + 1,
        }
    }

    /// The picture that starts at `address`, with square pixels.
    pub fn picture(self, program: Program, plane: Plane, address: u16) -> Picture {
        let (width, height) = self.size(plane);
        let peek = |distance: u16| program.peek(address.wrapping_add(distance));
        let (pixels_a_byte, line_repeat) = match plane {
            Plane::Packed { mode: 2, .. } => (8, 2),
            Plane::Packed { .. } => (4, 1),
            _ => (8, 1),
        };
        let palette = program.machine.spec().palette;
        let mut picture =
            Picture::new(usize::from(width) * pixels_a_byte, height.into(), line_repeat, palette);
        let places = (0..height).flat_map(|y| (0..width).map(move |column| (column, y)));
        for ((column, y), pixels) in places.zip(picture.pixels.chunks_exact_mut(pixels_a_byte)) {
            let byte = peek(self.distance(plane, column, y));
            let colours = match plane {
                Plane::Packed { mode, pens } => {
                    pens_of(mode, byte).map(|pen| pens[usize::from(pen)])
                }
                _ if self.layout != Layout::Screen => inked(byte, PLAIN_ATTRIBUTE),
                _ => inked(byte, peek(ATTRIBUTES + y / CELL_LINES * width + column)),
            };
            let kept = colours.into_iter().step_by(colours.len() / pixels_a_byte);
            pixels.iter_mut().zip(kept).for_each(|(pixel, colour)| *pixel = colour);
        }
        picture
    }
}

fn inked(bits: u8, attribute: u8) -> [u8; 8] {
    let bright = attribute >> 3 & 8;
    std::array::from_fn(|x| attribute >> if bits << x & 0x80 != 0 { 0 } else { 3 } & 7 | bright)
}
