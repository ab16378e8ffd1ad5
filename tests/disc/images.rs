//! DSK files, and the directory on a disc.

use beamstep::media::disc::{Disc, DiscFormat, Marks};
use proptest::prelude::*;

use crate::{formatted, sector};

/// A standard image, laid out by the format's description: two tracks of one sector.
fn standard_image() -> Vec<u8> {
    let mut bytes = b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n".to_vec();
    bytes.resize(0x700, 0);
    bytes[0x30..0x34].copy_from_slice(&[2, 1, 0x00, 0x03]);
    for (cylinder, track) in (0..).zip(bytes[0x100..].chunks_mut(0x300)) {
        track[..12].copy_from_slice(b"Track-Info\r\n");
        track[0x14..0x1E].copy_from_slice(&[2, 1, 0x4E, 0xE5, cylinder, 0, 0xC1, 2, 0x20, 0x60]);
        track[0x100..].fill(cylinder + 10);
    }
    bytes
}

fn error(bytes: &[u8]) -> String {
    format!("{:#}", Disc::parse(bytes).unwrap_err())
}

#[test]
fn a_standard_image_gives_its_sectors_and_their_marks() {
    let disc = Disc::parse(&standard_image()).unwrap();
    let sector = &disc.track(1, 0).sectors[0];
    assert_eq!((disc.cylinders(), disc.sides(), sector.id.record), (2, 1, 0xC1));
    assert_eq!(sector.data, [11; 512]);
    assert_eq!(sector.marks, Marks::DELETED | Marks::BAD_DATA_CRC);
}

#[test]
fn a_written_image_reads_back_with_all_that_is_odd_in_it() {
    let mut disc = formatted(0xC0);
    sector(&mut disc, 1, 0xC1).data = (0..=255).cycle().take(3 * 512).collect();
    sector(&mut disc, 1, 0xC2).marks = Marks::BAD_ID_CRC;
    sector(&mut disc, 1, 0xC3).marks = Marks::NO_DATA_FIELD;
    let many = vec![sector(&mut disc, 2, 0xC1).clone(); 32];
    disc.track_mut(42, 0).sectors = many;
    let bytes = disc.to_bytes().unwrap();
    assert_eq!(bytes[0x30..0x37], [43, 1, 0, 0, 0x13, 0x17, 0x13]);
    assert_eq!(Disc::parse(&bytes).unwrap(), disc);
}

#[test]
fn tracks_that_are_declared_and_left_out_are_unformatted() {
    let disc = Disc::parse(&standard_image()[..0x400]).unwrap();
    assert_eq!([0, 1].map(|cylinder| disc.track(cylinder, 0).sectors.len()), [1, 0]);
}

#[test]
fn a_damaged_image_is_refused_with_the_place_and_the_cause() {
    let mut bytes = standard_image();
    assert!(error(&bytes[..0x600]).starts_with(
        "track 1, side 0 (offset 0x400): sector &C1 needs 512 bytes, but only 256 remain\nhelp: "
    ));
    bytes[0x415] = 2;
    assert!(error(&bytes).contains("runs past the track's 768 bytes"));
    bytes[0x400] = b'X';
    assert!(error(&bytes).contains("(offset 0x400): it does not start with `Track-Info`"));
    bytes[0x31] = 7;
    assert!(error(&bytes).contains("7 sides"));
}

#[test]
fn the_catalogue_joins_extents_and_leaves_out_erased_files() {
    let entry = |user: u8, name: &[u8; 11], extent: u8, records: u8, blocks: &[u8]| {
        let mut entry = [&[user], &name[..], &[extent, 0, 0, records], blocks].concat();
        entry.resize(32, 0);
        entry
    };
    let first_blocks: Vec<u8> = (2..18).collect();
    let directory = [
        entry(0, b"GAME    BIN", 1, 3, &[18]),
        entry(0xE5, b"OLD     BAS", 0, 1, &[19]),
        entry(0, b"GAME    BIN", 0, 128, &first_blocks),
        entry(1, b"\x1BART     \xA0 ", 0, 0, &[]),
    ];
    let mut disc = formatted(0x40);
    sector(&mut disc, 2, 0x41).data[..128].copy_from_slice(&directory.concat());
    // Block 18 starts at the 37th sector after the two reserved tracks.
    sector(&mut disc, 6, 0x41).data.fill(7);

    let catalogue = disc.catalogue().unwrap();
    let files = catalogue.files.iter().map(|file| (file.user, file.name(), file.size, file.hidden));
    assert_eq!(catalogue.format, DiscFormat::System);
    assert_eq!(
        files.collect::<Vec<_>>(),
        [(0, "GAME.BIN".into(), 131 * 128, false), (1, "?ART".into(), 0, true)]
    );
    assert_eq!(disc.read_file(&catalogue.files[0], usize::MAX).unwrap()[0x4000..], [7; 384]);
}

proptest! {
    #![proptest_config(crate::common::seeded::seeded(256))]

    #[test]
    fn no_damage_to_an_image_causes_a_panic(
        extended: bool,
        damage in prop::collection::vec((prop_oneof![0x30..0x38usize, 0x110..0x128usize, 0x200..0x240usize], any::<u8>()), 1..6),
    ) {
        let mut bytes = if extended { formatted(0xC0).to_bytes().unwrap() } else { standard_image() };
        damage.into_iter().for_each(|(offset, value)| bytes[offset] = value);
        if let Ok(disc) = Disc::parse(&bytes) {
            for file in disc.catalogue().iter().flat_map(|catalogue| &catalogue.files) {
                prop_assert!(disc.read_file(file, 128).is_none_or(|bytes| bytes.len() <= 128));
            }
        }
    }
}
