//! The labels that rasm and basm leave in a CPC snapshot's chunks.

use anyhow::Result;

use crate::media::printable;
use crate::media::reader::Reader;

type Symbol = (String, u16, Option<u8>);

/// Adds the chunk's symbols, if it is a kind that has any. A damaged one gives those before the damage.
pub fn read(tag: [u8; 4], body: &[u8], symbols: &mut Vec<Symbol>) {
    match &tag {
        b"SYMB" => {
            let mut reader = Reader::new(body);
            symbols.extend(std::iter::from_fn(|| binary_symbol(&mut reader).ok()));
        }
        b"REMU" => symbols.extend(String::from_utf8_lossy(body).split(';').filter_map(text_symbol)),
        _ => {}
    }
}

/// A counted name, six bytes that assemblers mostly leave zero, and a big-endian address.
fn binary_symbol(reader: &mut Reader) -> Result<Symbol> {
    let name = printable(&String::from_utf8_lossy(reader.counted(1)?));
    let [.., high, low] = reader.array::<8>()?;
    Ok((name, u16::from_be_bytes([high, low]), None))
}

/// `label NAME ADDRESS BANK` or `alias NAME VALUE`, in decimal.
fn text_symbol(entry: &str) -> Option<Symbol> {
    let mut fields = entry.split_whitespace();
    let (kind, name, value) = (fields.next()?, fields.next()?, fields.next()?.parse().ok()?);
    let bank = fields.next().and_then(|bank| bank.parse().ok());
    matches!(kind, "label" | "alias").then(|| (printable(name), value, bank))
}
