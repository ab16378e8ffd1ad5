//! TAP: the bytes of each block that the Spectrum's ROM saved, after their count.

use anyhow::{Result, bail, ensure};

use super::record::has_right_parity;
use super::{Block, Builder};
use crate::media::reader::Reader;
use crate::signal::Model;

/// The gap that the ROM leaves after a header.
const PAUSE_MS: u16 = 1000;
const HEADER_START: [u8; 3] = [19, 0, 0];
/// What transfer programs and disc tools fill out a file with.
const PADDING: [u8; 4] = [0x00, 0x1A, 0xE5, 0xFF];

/// Whether it starts with a header, or is blocks from end to end of which the first is sound.
pub fn fits(bytes: &[u8]) -> bool {
    let empty_blocks = bytes.iter().take_while(|&&byte| byte == 0).count() / 2;
    let bytes = &bytes[empty_blocks * 2..];
    let mut reader = Reader::new(bytes);
    let Ok(first) = reader.counted(2) else { return false };
    if bytes.starts_with(&HEADER_START) && first[1] <= 3 && has_right_parity(first) {
        return true;
    }
    while !reader.is_empty() && !is_padding(reader.rest()) {
        skip_empty_blocks(&mut reader);
        if reader.counted(2).is_err() {
            return false;
        }
    }
    has_right_parity(first) && !is_padding(first) || bytes.starts_with(&HEADER_START)
}

pub fn is_padding(bytes: &[u8]) -> bool {
    PADDING.iter().any(|fill| bytes.iter().all(|byte| byte == fill))
}

fn skip_empty_blocks(reader: &mut Reader) {
    while reader.rest().starts_with(&[0, 0]) && reader.u16().is_ok() {}
}

pub fn read(bytes: &[u8], tape: &mut Builder) -> Result<()> {
    tape.declared = Some(Model::Zx48);
    let mut reader = Reader::new(bytes);
    let mut has_sound_block = false;
    while !is_padding(reader.rest()) {
        skip_empty_blocks(&mut reader);
        let (offset, rest) = (reader.offset(), reader.rest());
        let data = match reader.counted(2) {
            Ok(data) => data,
            Err(error) => {
                let damage = format!("{}: {error}", tape.place("standard data", offset));
                if !has_sound_block {
                    bail!(damage);
                }
                tape.note(format!("{damage}; what there is will be played"));
                return match rest {
                    [_, _, data @ ..] if !data.is_empty() => {
                        tape.push(offset, Block::standard(data, PAUSE_MS))
                    }
                    _ => Ok(()),
                };
            }
        };
        has_sound_block = has_sound_block || has_right_parity(data);
        tape.push(offset, Block::standard(data, PAUSE_MS))?;
    }
    ensure!(tape.has_signal(), "its {} bytes are only padding, with no block", bytes.len());
    Ok(())
}
