//! `expect screen`.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::stored::Stored;
use crate::common::{Picture, Rgb};
use crate::files::read_limited;
use crate::machine::{Area, Machine};
use crate::script::failure::Mismatch;
use crate::script::origin::real_path;
use crate::script::{Failure, Origin};

/// The actual picture dimmed to four greys, and red where it differs.
const DIFFERENCE_PALETTE: [Rgb; 5] = [[0; 3], [32; 3], [64; 3], [96; 3], [255, 32, 32]];
const DIFFERS: u8 = 4;

/// Fails unless the file shows what `region` of the picture does. It may hold the whole picture,
/// or only the region.
pub fn compare(picture: &Picture, path: &Path, region: Area) -> Result<()> {
    let name = path.display();
    if !path.try_exists().with_context(|| name.to_string())? {
        return Err(Failure::error(format!(
            "the expected picture {name} is missing\nhelp: `beamstep test --update` writes it"
        )));
    }
    let bytes = read_limited(path)?;
    let stored = Stored::decode(&bytes).with_context(|| {
        match bytes.starts_with(b"version https://git-lfs") {
            true => format!("{name} is a Git LFS pointer, not the picture that it points to"),
            false => format!("{name} cannot be read as a PNG"),
        }
    })?;
    let (width, height) = (stored.width, stored.height);
    let (left, top) = if (width, height) == (picture.width, picture.shown_height()) {
        (region.x, region.y)
    } else if (width, height) == (region.width, region.height) {
        (0, 0)
    } else {
        let message = format!(
            "{name} is {width} x {height}, and the picture is {} x {}",
            region.width, region.height
        );
        return Err(Failure::of_pictures(
            message,
            Mismatch { expected: Some(bytes), difference: None },
        ));
    };

    let differing = || {
        (0..region.height).flat_map(|row| {
            let y = region.y + row;
            let expected = &stored.pixels[(top + row) * width + left..][..region.width];
            let actual = &picture.line(y / picture.line_repeat)[region.x..];
            let pairs = (region.x..).zip(expected.iter().zip(actual));
            pairs
                .filter(|(_, (colour, index))| picture.palette[usize::from(**index)] != **colour)
                .map(move |(x, _)| (x, y))
        })
    };
    if differing().count() == 0 {
        return Ok(());
    }
    let (message, difference) = describe(picture, differing());
    let mismatch = Mismatch { expected: Some(bytes), difference: Some(super::encode(&difference)) };
    Err(Failure::of_pictures(format!("the picture differs from {name} {message}"), mismatch))
}

/// Whether the file shows this very frame as format 1 drew it, with mode 2 a pixel late.
pub fn is_from_format_1(machine: &Machine, path: &Path, region: Area) -> bool {
    let stored = read_limited(path).and_then(|bytes| Stored::decode(&bytes));
    stored.is_ok_and(|stored| !stored.names_its_format)
        && compare(&machine.aligned_picture(), path, region).is_ok()
}

fn describe(
    picture: &Picture,
    differing: impl Iterator<Item = (usize, usize)>,
) -> (String, Picture) {
    let grey = |&index: &u8| {
        (picture.palette[usize::from(index)].map(u32::from).iter().sum::<u32>() / 192) as u8
    };
    let mut difference =
        Picture::new(picture.width, picture.shown_height(), 1, &DIFFERENCE_PALETTE);
    difference.pixels = super::shown_rows(picture).iter().map(grey).collect();
    let (mut count, mut left, mut top, mut right, mut bottom) = (0, usize::MAX, usize::MAX, 0, 0);
    for (x, y) in differing {
        difference.pixels[y * picture.width + x] = DIFFERS;
        (count, left, top, right, bottom) = (count + 1, left.min(x), top.min(y), right.max(x), y);
    }
    let pixels = if count == 1 { "pixel" } else { "pixels" };
    let (width, height) = (right - left + 1, bottom - top + 1);
    (format!("in {count} {pixels}, within region {left}, {top}, {width}, {height}"), difference)
}

/// The pictures that one `--update` has dealt with, and the regions that it has seen in each.
///
/// A later line may not overwrite what an earlier one expects: the next plain run would fail.
#[derive(Debug, Default)]
pub struct Updates {
    seen: Mutex<FxHashMap<PathBuf, Vec<(Area, u64)>>>,
    /// Whether a picture that differs goes into a file for this machine alone.
    pub keeps_apart: bool,
}

impl Updates {
    pub fn new(keeps_apart: bool) -> Self {
        Self { keeps_apart, ..Self::default() }
    }

    /// Makes the file agree with the picture, and gives whether it had to be written.
    pub fn update(
        &self,
        picture: &Picture,
        path: &Path,
        region: Area,
        origin: &Origin,
    ) -> Result<bool> {
        let mut seen = self.seen.lock().expect("no update panics");
        let seen = seen.entry(real_path(path)?).or_default();
        let compared = compare(picture, path, region);
        let is_written = compared.is_err();
        if is_written {
            if seen.iter().any(|&(earlier, hash)| hash != hash_of(picture, earlier)) {
                return compared
                    .map(|()| false)
                    .context("two lines expect different pictures in one file");
            }
            origin.permit_writing(path)?;
            super::save(picture, path)?;
        }
        seen.push((region, hash_of(picture, region)));
        Ok(is_written)
    }
}

fn hash_of(picture: &Picture, region: Area) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for y in (region.y..region.y + region.height).take_while(|&y| y < picture.shown_height()) {
        let line = picture.line(y / picture.line_repeat).iter().skip(region.x).take(region.width);
        let colours: Vec<_> = line.map(|&index| picture.palette[usize::from(index)]).collect();
        hasher.update(colours.as_flattened());
    }
    hasher.digest()
}
