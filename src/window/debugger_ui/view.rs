//! Where the panels are looking.

use crate::common::{Place, Ticks};
use crate::debug::beam::ROUTINE_COLOURS;
use crate::debug::debugger::{Listing, Occupant, Program, Shape};
use crate::debug::symbols::SourceLine;

pub const BYTES_A_ROW: u16 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Race,
    Pixel,
    Memory,
    Graphics,
    Chips,
    Tape,
    Tasks,
    Breaks,
    Watches,
    Stack,
    Help,
}

impl Tab {
    /// Each with its name, the key that opens it with Ctrl, and what it shows.
    pub const ALL: [(Self, &str, char, &str); 11] = [
        (Self::Race, "Race", '1', "This frame's screen writes against the beam"),
        (Self::Pixel, "Pixel", '2', "Who wrote the pixel that was clicked"),
        (Self::Memory, "Memory", '3', "Bytes, which can be edited"),
        (Self::Graphics, "Graphics", '4', "Any memory as a screen, tiles or sprites"),
        (Self::Chips, "Chips", '5', "The chips' registers"),
        (Self::Tape, "Tape", '6', "The deck, and the tape's blocks"),
        (Self::Tasks, "Tasks", '7', "Cooperative tasks, each with its calls"),
        (Self::Breaks, "Breaks", '8', "The breakpoints"),
        (Self::Watches, "Watch", 'W', "Expressions, and a C function's locals"),
        (Self::Stack, "Stack", 'T', "The words on the stack"),
        (Self::Help, "?", '9', "The commands and the keys"),
    ];
}

/// What the picture's panel shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Showing {
    #[default]
    Beam,
    Memory,
    Both,
    Difference,
}

impl Showing {
    pub const ALL: [(Self, &str, &str); 4] = [
        (Self::Beam, "Beam", "The picture as far as the beam has drawn it"),
        (Self::Memory, "Memory", "Video memory as it stands"),
        (Self::Both, "Both", "The beam's picture beside video memory"),
        (Self::Difference, "Difference", "The pixels that differ from the frame before"),
    ];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }
}

/// What the panel of code shows, where there is source to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CodeView {
    #[default]
    Source,
    Instructions,
    Both,
}

impl CodeView {
    pub const ALL: [(Self, &str, &str); 3] = [
        (Self::Source, "Source", "The program's own lines"),
        (Self::Instructions, "Z80", "The instructions in memory, with their times"),
        (Self::Both, "Both", "The source with the instructions"),
    ];

    pub fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()].0
    }
}

/// A page of source. It turns to a line whenever the machine moves or another line is chosen.
#[derive(Default)]
pub struct SourcePage {
    pub top: u32,
    pub followed: Option<(SourceLine, Ticks)>,
}

/// The byte that typing changes, and its first digit once that has been typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByteEdit {
    pub address: u16,
    pub high_digit: Option<u8>,
}

impl ByteEdit {
    pub fn at(address: u16) -> Self {
        Self { address, high_digit: None }
    }
}

#[derive(Default)]
pub struct View {
    pub tab: Tab,
    /// Rows scrolled off the top of the open tab.
    pub hidden_rows: usize,
    pub showing: Showing,
    pub hides_overlay: bool,
    pub keeps_border: bool,
    /// Whether the watches have a panel of their own, as on a large screen.
    pub has_watches_in_view: bool,
    pub code: CodeView,
    pub listing: Listing,
    pub source: SourcePage,
    /// With none chosen, the bytes that HL points at.
    pub memory: Option<Place>,
    pub edit: Option<ByteEdit>,
    /// With none chosen, the screen.
    pub graphics: Option<Place>,
    pub shape: Shape,
    /// Who has each of the race chart's colours.
    pub colour_owners: [Option<Occupant>; ROUTINE_COLOURS.len()],
}

impl View {
    /// The line that has been chosen, or else the PC's, if it is to be shown and can be.
    pub fn source_line<'a>(&self, program: Program<'a>) -> Option<&'a SourceLine> {
        let line = match self.listing.cursor_place(program) {
            Some(place) => program.symbols.source().line_at(place),
            None => program.current_line(),
        };
        line.filter(|line| self.code != CodeView::Instructions && line.text().is_some())
    }

    /// Chooses the next line of code, or the one before.
    pub fn move_cursor(&mut self, program: Program, direction: i32) {
        let Some(SourceLine { file, number }) = self.source_line(program) else {
            return self.listing.move_cursor(program, direction);
        };
        let numbers = (1..).map_while(|distance| number.checked_add_signed(direction * distance));
        let mut found = numbers.map_while(|number| program.symbols.source().places(file, number));
        if let Some((_, places)) = found.find(|(line, _)| line.number != *number) {
            self.listing.show(places[0]);
        }
    }

    pub fn open(&mut self, tab: Tab) {
        (self.tab, self.hidden_rows, self.edit) = (tab, 0, None);
    }
}
