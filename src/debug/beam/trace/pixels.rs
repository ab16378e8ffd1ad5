//! Which pixels differ between two values of a byte of video memory.

use crate::common::{Plane, pens_of};

/// How many pixels of the picture make one of the machine's.
pub fn width(plane: &Plane) -> u8 {
    match plane {
        Plane::Packed { mode: 0 | 3, .. } => 4,
        Plane::Packed { mode: 1, .. } => 2,
        _ => 1,
    }
}

/// Widens some bits of a byte to all the bits of the pixels that they belong to.
#[inline]
pub fn whole(plane: &Plane, bits: u8) -> u8 {
    match plane {
        Plane::Bitmap | Plane::Packed { mode: 2, .. } => bits,
        Plane::Attribute => 0xFF * u8::from(bits != 0),
        Plane::Packed { mode: 1, .. } => bits | bits.rotate_left(4),
        Plane::Packed { .. } => {
            let folded = bits | bits.rotate_left(4);
            folded | folded.rotate_left(2)
        }
    }
}

/// A bit for each bit of a pen's number that these bits of a byte stand for, in whatever pixel.
#[inline]
pub fn pen_bits(plane: &Plane, bits: u8) -> u8 {
    match plane {
        Plane::Attribute => bits,
        Plane::Bitmap | Plane::Packed { mode: 2, .. } => u8::from(bits != 0),
        Plane::Packed { mode: 1, .. } => u8::from(bits & 0x0F != 0) | u8::from(bits > 0x0F) << 1,
        Plane::Packed { .. } => (bits | bits >> 1) & 0x55,
    }
}

/// Which of the eight picture pixels have another colour, as far as this byte alone decides.
pub fn recoloured(plane: &Plane, one: u8, other: u8) -> u8 {
    let Plane::Packed { mode, pens } = plane else { return whole(plane, one ^ other) };
    let pairs = pens_of(*mode, one).into_iter().zip(pens_of(*mode, other));
    pairs.fold(0, |mask, (a, b)| mask << 1 | u8::from(pens[usize::from(a)] != pens[usize::from(b)]))
}

/// A Spectrum attribute's ink and paper, as numbers that are equal only for equal looks.
pub fn ink_and_paper(attribute: u8) -> [u8; 2] {
    const BRIGHT: u8 = 0x40;
    let look = |colour: u8| if colour == 0 { 0 } else { colour | attribute & BRIGHT };
    [look(attribute & 7), look(attribute >> 3 & 7)]
}

/// Whether the bitmap makes any difference under this attribute.
pub fn shows_bitmap(attribute: u8) -> bool {
    let [ink, paper] = ink_and_paper(attribute);
    ink != paper
}
