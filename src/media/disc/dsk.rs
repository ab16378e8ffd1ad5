//! The DSK file format, standard and extended, from Kevin Thacker's descriptions.
//!
//! A standard image gives every track one size, and every sector of a track one size. An extended
//! one gives each its own.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::{Disc, Marks, Sector, SectorId, Track, sector_bytes};

/// Writers disagree about the rest of each signature.
const STANDARD_SIGNATURE: &[u8] = b"MV - CPC";
const EXTENDED_SIGNATURE: &[u8] = b"EXTENDED";
const TRACK_SIGNATURE: &[u8] = b"Track-Info";

/// Headers and extended tracks are padded to a multiple of this.
const BLOCK_BYTES: usize = 0x100;

const CYLINDERS: usize = 0x30;
const SIDES: usize = 0x31;
const TRACK_SIZE: usize = 0x32;
const TRACK_SIZES: usize = 0x34;
const MAX_TRACKS: usize = BLOCK_BYTES - TRACK_SIZES;

const TRACK_PLACE: usize = 0x10;
const RECORDING_MODE: usize = 0x13;
const SIZE_CODE: usize = 0x14;
const SECTOR_COUNT: usize = 0x15;
const GAP: usize = 0x16;
const FILLER: usize = 0x17;
const SECTOR_LIST: usize = 0x18;
const SECTOR_ENTRY_BYTES: usize = 8;
const FM: u8 = 1;

/// A standard image holds only as much of an 8K sector as fits on a track.
const STANDARD_8K_BYTES: usize = 0x1800;

// An image keeps a sector's marks as the controller's status registers 1 and 2 showed them.
const CRC_ERROR: u8 = 0x20;
const MISSING_MARK: u8 = 0x01;
const DELETED_MARK: u8 = 0x40;

impl Disc {
    /// Whether the bytes start as a DSK file does.
    pub fn is_image(bytes: &[u8]) -> bool {
        bytes.starts_with(STANDARD_SIGNATURE) || bytes.starts_with(EXTENDED_SIGNATURE)
    }

    /// Reads a DSK file. An error names the place and the cause, but not the file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        ensure!(Self::is_image(bytes), "not a DSK disc image");
        let header = part(bytes, 0, BLOCK_BYTES, "the disc header")?;
        let extended = header.starts_with(EXTENDED_SIGNATURE);
        let (cylinders, sides) = (header[CYLINDERS], header[SIDES]);
        ensure!(matches!(sides, 1 | 2), "the disc header declares {sides} sides, not 1 or 2");
        let count = usize::from(cylinders) * usize::from(sides);
        ensure!(
            count <= MAX_TRACKS,
            "the disc header declares {count} tracks, and a disc has at most {MAX_TRACKS}"
        );

        let mut tracks = vec![Arc::default(); count];
        let mut offset = BLOCK_BYTES;
        for (index, track) in tracks.iter_mut().enumerate() {
            let size = if extended {
                usize::from(header[TRACK_SIZES + index]) * BLOCK_BYTES
            } else {
                u16::from_le_bytes([header[TRACK_SIZE], header[TRACK_SIZE + 1]]).into()
            };
            // Some writers declare 42 tracks, and store only those that they formatted.
            if (extended && size == 0) || (index > 0 && offset == bytes.len()) {
                continue;
            }
            let (cylinder, side) = (index / usize::from(sides), index % usize::from(sides));
            let stored = bytes.get(offset..).unwrap_or_default();
            *track = Arc::new(parse_track(stored, size, extended).map_err(|cause| {
                anyhow!("track {cylinder}, side {side} (offset {offset:#X}): {cause}")
            })?);
            offset += size;
        }
        Ok(Self { sides, tracks: Arc::new(tracks) })
    }

    /// The disc as an extended DSK file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        ensure!(self.tracks.len() <= MAX_TRACKS, "a DSK file holds at most {MAX_TRACKS} tracks");
        let mut bytes = b"EXTENDED CPC DSK File\r\nDisk-Info\r\nbeamstep".to_vec();
        bytes.resize(BLOCK_BYTES, 0);
        (bytes[CYLINDERS], bytes[SIDES]) = (self.cylinders(), self.sides);
        let sides = usize::from(self.sides);
        for (index, track) in self.tracks.iter().enumerate() {
            if !track.sectors.is_empty() {
                let place = [index / sides, index % sides].map(|number| number as u8);
                let stored = track_bytes(track, place);
                bytes[TRACK_SIZES + index] = u8::try_from(stored.len() / BLOCK_BYTES)
                    .with_context(|| format!("track {} is too long for a DSK file", place[0]))?;
                bytes.extend(stored);
            }
        }
        Ok(bytes)
    }
}

/// `bytes` runs from the track's start to the file's end.
fn parse_track(bytes: &[u8], size: usize, extended: bool) -> Result<Track> {
    let header = part(bytes, 0, BLOCK_BYTES, "its header")?;
    if header.iter().all(|&byte| byte == 0) {
        return Ok(Track::default());
    }
    ensure!(header.starts_with(TRACK_SIGNATURE), "it does not start with `Track-Info`");

    let list_bytes = usize::from(header[SECTOR_COUNT]) * SECTOR_ENTRY_BYTES;
    let list = part(bytes, SECTOR_LIST, list_bytes, "its list of sectors")?;
    let mut offset = (SECTOR_LIST + list_bytes).next_multiple_of(BLOCK_BYTES);
    let mut sectors = Vec::new();
    for &[cylinder, head, record, size_code, st1, st2, low, high] in list.as_chunks().0 {
        let length = match header[SIZE_CODE] {
            _ if extended => u16::from_le_bytes([low, high]).into(),
            code => sector_bytes(code).min(STANDARD_8K_BYTES),
        };
        let name = format!("sector &{record:02X}");
        ensure!(offset + length <= size, "{name} runs past the track's {size} bytes");
        sectors.push(Sector {
            id: SectorId { cylinder, head, record, size_code },
            marks: marks_from_status(st1, st2),
            data: part(bytes, offset, length, &name)?.to_vec(),
        });
        offset += length;
    }
    if sectors.is_empty() {
        return Ok(Track::default());
    }
    Ok(Track {
        sectors,
        size_code: header[SIZE_CODE],
        gap: header[GAP],
        filler: header[FILLER],
        single_density: extended && header[RECORDING_MODE] == FM,
    })
}

fn part<'a>(bytes: &'a [u8], offset: usize, length: usize, name: &str) -> Result<&'a [u8]> {
    bytes.get(offset..offset + length).with_context(|| {
        let left = bytes.len().saturating_sub(offset);
        format!("{name} needs {length} bytes, but only {left} remain\nhelp: the file is cut short")
    })
}

fn track_bytes(track: &Track, place: [u8; 2]) -> Vec<u8> {
    let pad = |bytes: &mut Vec<u8>| bytes.resize(bytes.len().next_multiple_of(BLOCK_BYTES), 0);
    let mut bytes = [TRACK_SIGNATURE, b"\r\n"].concat();
    bytes.resize(SECTOR_LIST, 0);
    bytes[TRACK_PLACE..][..2].copy_from_slice(&place);
    bytes[RECORDING_MODE] = if track.single_density { FM } else { 0 };
    (bytes[SIZE_CODE], bytes[GAP], bytes[FILLER]) = (track.size_code, track.gap, track.filler);
    bytes[SECTOR_COUNT] = track.sectors.len() as u8;
    for Sector { id, marks, data } in &track.sectors {
        bytes.extend([id.cylinder, id.head, id.record, id.size_code]);
        bytes.extend(status_from_marks(*marks));
        bytes.extend((data.len() as u16).to_le_bytes());
    }
    pad(&mut bytes);
    track.sectors.iter().for_each(|sector| bytes.extend(&sector.data));
    pad(&mut bytes);
    bytes
}

fn marks_from_status(st1: u8, st2: u8) -> Marks {
    let mut marks = Marks::empty();
    marks.set(Marks::DELETED, st2 & DELETED_MARK != 0);
    marks.set(Marks::BAD_DATA_CRC, st2 & CRC_ERROR != 0);
    marks.set(Marks::BAD_ID_CRC, st1 & !st2 & CRC_ERROR != 0);
    marks.set(Marks::NO_DATA_FIELD, st2 & MISSING_MARK != 0);
    marks
}

fn status_from_marks(marks: Marks) -> [u8; 2] {
    let bit = |any: Marks, bit: u8| if marks.intersects(any) { bit } else { 0 };
    let missing = bit(Marks::NO_DATA_FIELD, MISSING_MARK);
    [
        missing | bit(Marks::BAD_ID_CRC | Marks::BAD_DATA_CRC, CRC_ERROR),
        missing | bit(Marks::BAD_DATA_CRC, CRC_ERROR) | bit(Marks::DELETED, DELETED_MARK),
    ]
}
