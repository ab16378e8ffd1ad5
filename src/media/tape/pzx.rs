//! PZX 1.0: chunks of pulses, data and pauses, each of which says at what level it starts.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::part::Alphabet;
use super::{Block, Builder, Control, MILLISECOND, Part, Polarity, Record};
use crate::media::printable;
use crate::media::reader::{Reader, end_before_padding};

/// In a word of a pulse, it marks a count or a long length.
const EXTENDED: u16 = 0x8000;
/// The bit of a count or a duration that holds the level.
const HIGH: u32 = 1 << 31;

pub fn read(bytes: &[u8], tape: &mut Builder) -> Result<()> {
    let mut reader = Reader::new(bytes);
    let end = end_before_padding(bytes);
    while reader.offset() < end {
        let start = reader.clone();
        match reader.chunk().and_then(|(tag, body)| read_chunk(tag, Reader::new(body), tape)) {
            Ok(Some(block)) => tape.push(start.offset(), block)?,
            Ok(None) => {
                tape.note(format!("{} is of an unknown kind, and is skipped", start.chunk_place()))
            }
            Err(error) => {
                tape.damage = Some(format!("{}: {error}", start.chunk_place()));
                break;
            }
        }
    }
    Ok(())
}

fn read_chunk(tag: [u8; 4], mut body: Reader, tape: &mut Builder) -> Result<Option<Block>> {
    Ok(Some(match &tag {
        b"PZXT" => {
            let [major, minor] = body.array()?;
            ensure!(major == 1, "it is version {major}.{minor}, and only version 1 is known");
            let mut strings = body.rest().split(|&byte| byte == 0).map(text);
            if let Some(title) = strings.next().filter(|title| !title.is_empty()) {
                tape.describe("Title", title);
            }
            while let Some(key) = strings.next().filter(|key| !key.is_empty()) {
                tape.describe(&key, strings.next().unwrap_or_default());
            }
            Block::new("archive info")
        }
        b"PULS" => {
            let pulses = Part::Counted(body.rest().into());
            while !body.is_empty() {
                read_pulse(&mut body)?;
            }
            Block::new("pulses").with(Part::Level(false)).with(pulses)
        }
        b"DATA" => read_data(body)?,
        b"PAUS" => {
            let (level, length) = split_level(body.u32()?);
            let is_long = u64::from(length) >= MILLISECOND;
            let pause = if is_long { Part::Pause(length) } else { Part::Tone { length, count: 1 } };
            Block::new("pause").with(Part::Level(level)).with(pause)
        }
        b"BRWS" => Block::new("text").with_text(text(body.rest())),
        b"STOP" => match body.u16()? {
            1 => Block::new("stop if 48K").with_control(Control::StopIf48k),
            _ => Block::new("stop").with_control(Control::Stop),
        },
        _ => return Ok(None),
    }))
}

fn text(bytes: &[u8]) -> String {
    printable(&String::from_utf8_lossy(bytes))
}

fn split_level(field: u32) -> (bool, u32) {
    (field & HIGH != 0, field & !HIGH)
}

/// A pulse's length, and how many times it is played.
#[inline]
pub fn read_pulse(body: &mut Reader) -> Result<(u32, u32)> {
    let (mut count, mut first) = (1, body.u16()?);
    if first > EXTENDED {
        (count, first) = (u32::from(first - EXTENDED), body.u16()?);
    }
    Ok(match first.checked_sub(EXTENDED) {
        Some(high) => (u32::from(high) << 16 | u32::from(body.u16()?), count),
        None => (first.into(), count),
    })
}

fn read_data(mut body: Reader) -> Result<Block> {
    let ((level, count), tail) = (split_level(body.u32()?), body.u16()?);
    let mut alphabet = Box::<Alphabet>::default();
    for pulses in body.array::<2>()? {
        alphabet.push(Polarity::Flip, body.words(pulses)?);
    }
    let data = Arc::<[u8]>::from(body.take(count.div_ceil(8) as usize)?);
    let mut block = Block::new("data").with(Part::Level(level));
    block.records.push(Record(data.clone()));
    block = block.with(Part::Symbols { alphabet, width: 1, data, count });
    Ok(if tail == 0 { block } else { block.with(Part::Pulses([tail].into())) })
}
