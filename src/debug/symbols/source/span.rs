//! Stretches of code, and the lines that they came from.

use super::file::SourceLine;
use crate::common::Place;

/// Bytes of code that came from one line.
#[derive(Clone, Debug)]
pub struct Span {
    pub place: Place,
    pub length: u16,
    /// For a macro's code, the line that used the macro.
    pub line: SourceLine,
    /// The line inside that macro.
    pub definition: Option<SourceLine>,
}

/// A function of C or BASIC.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub place: Place,
    pub length: u16,
    pub line: SourceLine,
}

impl Span {
    /// Those of its bytes.
    pub fn places(&self) -> impl Iterator<Item = Place> + use<> {
        let place = self.place;
        (0..self.length).map(move |distance| place.after(distance))
    }
}
