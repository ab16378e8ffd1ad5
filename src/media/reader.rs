//! Little-endian fields, with an error in place of a panic when they run out.

use anyhow::{Result, bail};

/// A place in a file, or in a block of one.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    rest: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes, offset: 0 }
    }

    /// How many bytes have been read.
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let Some((taken, rest)) = self.rest.split_at_checked(length) else {
            bail!("it is cut short: {length} bytes are needed, but {} remain", self.rest.len());
        };
        (self.rest, self.offset) = (rest, self.offset + length);
        Ok(taken)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into()?)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn words(&mut self, count: u8) -> Result<impl Iterator<Item = u16> + use<'a>> {
        let (pairs, _) = self.take(usize::from(count) * 2)?.as_chunks();
        Ok(pairs.iter().copied().map(u16::from_le_bytes))
    }

    /// Bytes that follow their own count, which is `width` bytes wide.
    pub fn counted(&mut self, width: usize) -> Result<&'a [u8]> {
        // A failure reads nothing.
        let mut ahead = self.clone();
        let count = ahead.take(width)?.iter().rfold(0, |count, &byte| count << 8 | byte as usize);
        let bytes = ahead.take(count)?;
        *self = ahead;
        Ok(bytes)
    }

    /// A four-letter tag and its counted bytes, as SZX, PZX and the CPC's SNA have them.
    pub fn chunk(&mut self) -> Result<([u8; 4], &'a [u8])> {
        Ok((self.array()?, self.counted(4)?))
    }

    /// How to name the chunk that comes next in a message.
    pub fn chunk_place(&self) -> String {
        let tag = self.rest[..self.rest.len().min(4)].escape_ascii();
        format!("chunk {tag} (offset {:#X})", self.offset)
    }
}

/// Where the file ends, leaving out any fill that a transfer program or a disc tool added.
pub fn end_before_padding(bytes: &[u8]) -> usize {
    match bytes.last() {
        Some(fill @ (0x00 | 0x1A | 0xE5 | 0xFF)) => {
            bytes.iter().rposition(|byte| byte != fill).map_or(0, |last| last + 1)
        }
        _ => bytes.len(),
    }
}

/// The word at `offset`, in a header whose length has been checked.
pub fn word(header: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([header[offset], header[offset + 1]])
}

pub fn put_word(header: &mut [u8], offset: usize, value: u16) {
    header[offset..offset + 2].copy_from_slice(&value.to_le_bytes());
}
