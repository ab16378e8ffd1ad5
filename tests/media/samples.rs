//! Small files, laid out by hand from each format's own description.

use std::io::{Cursor, Write};
use std::sync::Arc;

use beamstep::media::{self, Media, Snapshot, Tape};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

/// 10 PRINT "went"
pub const BASIC: &[u8] = b"\x00\x0A\x08\x00\xF5\"went\"\x0D";

pub fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The bytes after their count, which is `width` bytes wide.
pub fn counted(width: usize, bytes: &[u8]) -> Vec<u8> {
    [&bytes.len().to_le_bytes()[..width], bytes].concat()
}

pub fn chunk(tag: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [tag.to_vec(), counted(4, body)].concat()
}

pub fn record(flag: u8, data: &[u8]) -> Vec<u8> {
    [&[flag], data, &[data.iter().fold(flag, |parity, byte| parity ^ byte)]].concat()
}

/// The header and the data of a Spectrum's file.
pub fn file(kind: u8, name: &str, parameter: u16, data: &[u8]) -> [Vec<u8>; 2] {
    let numbers = words(&[data.len() as u16, parameter, data.len() as u16]);
    [record(0, &[&[kind], format!("{name:10}").as_bytes(), &numbers].concat()), record(0xFF, data)]
}

pub fn tap(records: &[Vec<u8>]) -> Vec<u8> {
    records.iter().flat_map(|record| counted(2, record)).collect()
}

/// A TAP of a program that starts itself and prints "went".
pub fn program(name: &str) -> Vec<u8> {
    tap(&file(0, name, 10, BASIC))
}

pub fn program_as_tzx(name: &str) -> Vec<u8> {
    tzx(&file(0, name, 10, BASIC).map(|record| standard(1000, &record)))
}

pub fn tzx(blocks: &[Vec<u8>]) -> Vec<u8> {
    [b"ZXTape!\x1A\x01\x14".to_vec(), blocks.concat()].concat()
}

pub fn block(id: u8, fields: &[u16]) -> Vec<u8> {
    [vec![id], words(fields)].concat()
}

pub fn standard(pause_ms: u16, record: &[u8]) -> Vec<u8> {
    [block(0x10, &[pause_ms]), counted(2, record)].concat()
}

pub fn tone(length: u16, count: u16) -> Vec<u8> {
    block(0x12, &[length, count])
}

/// A pause of 0 is the stop block.
pub fn pause(milliseconds: u16) -> Vec<u8> {
    block(0x20, &[milliseconds])
}

pub fn jump(distance: i16) -> Vec<u8> {
    block(0x23, &[distance.cast_unsigned()])
}

pub const STOP_IF_48K: [u8; 5] = [0x2A, 0, 0, 0, 0];

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn csw(rate: u32, lengths: &[u8]) -> Vec<u8> {
    let header =
        [b"Compressed Square Wave\x1A\x02\x00", &rate.to_le_bytes()[..], &[0; 4], &[2], &[0; 18]];
    [header.concat(), zlib(lengths)].concat()
}

/// Input frames after a snapshot, each as its fetches, its count of reads and their values.
pub fn rzx(snapshot: &[u8], frames: &[Vec<u8>]) -> Vec<u8> {
    let block =
        |id: u8, body: &[u8]| [&[id], &(body.len() as u32 + 5).to_le_bytes()[..], body].concat();
    let [snapshot_length, count] = [snapshot.len(), frames.len()].map(|n| (n as u32).to_le_bytes());
    let snapshot = [b"\x02\0\0\0z80\0", &snapshot_length[..], &zlib(snapshot)].concat();
    let input = [&count[..], &[0], &[7, 0, 0, 0], &[0; 4], &frames.concat()].concat();
    [b"RZX!\x00\x0D\0\0\0\0".to_vec(), block(0x30, &snapshot), block(0x80, &input)].concat()
}

#[track_caller]
pub fn as_tape(media: Media) -> Arc<Tape> {
    match media {
        Media::Tape(tape) => tape,
        other => panic!("not a tape: {other:?}"),
    }
}

#[track_caller]
pub fn tape(bytes: &[u8]) -> Arc<Tape> {
    as_tape(media::parse("sample", bytes).unwrap().media)
}

pub fn records(tape: &Tape) -> Vec<Vec<u8>> {
    tape.records().map(|record| record.0.to_vec()).collect()
}

#[track_caller]
pub fn snapshot(bytes: &[u8]) -> Snapshot {
    match media::parse("sample", bytes).unwrap().media {
        Media::Snapshot(snapshot) => snapshot,
        other => panic!("not a snapshot: {other:?}"),
    }
}

/// The whole message that the file is refused with.
#[track_caller]
pub fn refusal(name: &str, bytes: &[u8]) -> String {
    format!("{:#}", media::parse(name, bytes).map(|opened| opened.format).unwrap_err())
}
