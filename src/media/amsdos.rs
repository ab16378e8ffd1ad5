//! A CPC file with the 128-byte header that AMSDOS and cross-assemblers put before it.

use anyhow::{Context, Result, ensure};

use super::reader::{Reader, word};
use super::text::label;

const HEADER_BYTES: usize = 128;
const NAME: std::ops::Range<usize> = 1..9;
const EXTENSION: std::ops::Range<usize> = 9..12;
const KIND: usize = 18;
const LOAD: usize = 21;
const LOGICAL_LENGTH: usize = 24;
const ENTRY: usize = 26;
const FILE_LENGTH: usize = 64;
/// The sum of every byte before it.
const CHECKSUM: usize = 67;

/// What the firmware takes a file for, on tape as on disc.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmsdosKind {
    Basic,
    ProtectedBasic,
    Binary,
    /// Text, or a screen image.
    Other,
}

impl AmsdosKind {
    pub fn from_byte(byte: u8) -> Self {
        match byte & 0x0F {
            0 => Self::Basic,
            1 => Self::ProtectedBasic,
            2 | 3 => Self::Binary,
            _ => Self::Other,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Basic => "BASIC",
            Self::ProtectedBasic => "protected BASIC",
            Self::Binary => "binary",
            Self::Other => "text",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Amsdos {
    pub name: String,
    pub kind: AmsdosKind,
    pub load: u16,
    /// 0 if the file does not start itself.
    pub entry: u16,
    /// The file without its header, or the padding after it.
    pub data: Vec<u8>,
}

impl Amsdos {
    /// Whether the bytes start with a header whose checksum is right.
    pub fn fits(bytes: &[u8]) -> bool {
        bytes.len() >= HEADER_BYTES && {
            let sum: u16 = bytes[..CHECKSUM].iter().map(|&byte| u16::from(byte)).sum();
            sum != 0 && sum == word(bytes, CHECKSUM)
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let empty = Self::header(bytes)?;
        let mut reader = Reader::new(bytes);
        let header = reader.take(HEADER_BYTES)?;
        // Some tools fill in only one of the two lengths.
        let length = match word(header, LOGICAL_LENGTH) {
            0 => word(header, FILE_LENGTH),
            length => length,
        };
        let data = reader.take(length.into()).context("the data after its AMSDOS header")?;
        Ok(Self { data: data.to_vec(), ..empty })
    }

    /// What the header says, with no data.
    pub fn header(header: &[u8]) -> Result<Self> {
        ensure!(Self::fits(header), "it has no AMSDOS header");
        let name = format!("{}.{}", label(&header[NAME]), label(&header[EXTENSION]));
        Ok(Self {
            name: name.trim_end_matches('.').to_owned(),
            kind: AmsdosKind::from_byte(header[KIND]),
            load: word(header, LOAD),
            entry: word(header, ENTRY),
            data: Vec::new(),
        })
    }
}
