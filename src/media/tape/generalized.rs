//! TZX's generalized data block: a leader and data, each spelt in its own alphabet of pulses.

use std::sync::Arc;

use anyhow::Result;

use super::part::Alphabet;
use super::{Block, Part, Polarity, Record};
use crate::media::reader::Reader;

/// How one of the two streams is laid out.
struct Stream {
    symbols: u32,
    max_pulses: u8,
    alphabet_size: u32,
}

impl Stream {
    fn read(body: &mut Reader) -> Result<Self> {
        let (symbols, max_pulses, size) = (body.u32()?, body.u8()?, body.u8()?);
        Ok(Self { symbols, max_pulses, alphabet_size: if size == 0 { 256 } else { size.into() } })
    }

    fn read_alphabet(&self, body: &mut Reader) -> Result<Box<Alphabet>> {
        const POLARITIES: [Polarity; 4] =
            [Polarity::Flip, Polarity::Keep, Polarity::Set(false), Polarity::Set(true)];
        let mut alphabet = Box::<Alphabet>::default();
        for _ in 0..self.alphabet_size {
            let polarity = POLARITIES[usize::from(body.u8()? & 3)];
            // A zero ends a symbol that is shorter than the longest.
            alphabet.push(polarity, body.words(self.max_pulses)?.take_while(|&pulse| pulse != 0));
        }
        Ok(alphabet)
    }
}

pub fn read(mut body: Reader, mut block: Block) -> Result<Block> {
    let pause = body.u16()?;
    let (leader, data) = (Stream::read(&mut body)?, Stream::read(&mut body)?);
    if leader.symbols > 0 {
        let alphabet = leader.read_alphabet(&mut body)?;
        let repeats = (0..leader.symbols).map(|_| Ok((body.u8()?, body.u16()?)));
        block = block.with(Part::Repeats { alphabet, repeats: repeats.collect::<Result<_>>()? });
    }
    if data.symbols > 0 {
        let alphabet = data.read_alphabet(&mut body)?;
        let width = data.alphabet_size.next_power_of_two().ilog2();
        let length = (u64::from(data.symbols) * u64::from(width)).div_ceil(8);
        let bytes = Arc::<[u8]>::from(body.take(length as usize)?);
        block.records.push(Record(bytes.clone()));
        block = block.with(Part::Symbols {
            alphabet,
            width: width as u8,
            data: bytes,
            count: data.symbols,
        });
    }
    Ok(block.with_pause(pause))
}
