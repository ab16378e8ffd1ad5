//! The picture as a PNG, and against a stored one.

mod comparison;
mod stored;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub use comparison::{Updates, compare, is_from_format_1};

use crate::common::{Model, Picture};
use crate::files::write_with_folders;
use crate::setup::Options;

/// Keeps a slip such as `--screenshot game.tap` from destroying a file.
pub fn ensure_png(path: &Path) -> Result<()> {
    let is_png = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{}: a picture's name ends in .png", path.display());
    Ok(())
}

/// Where one machine's own version of an expected picture is kept: `title.on-cpc6128-crtc-1.png`.
pub(super) fn path_on(path: &Path, model: Model, options: &Options) -> PathBuf {
    let Options { timing, issue, crtc, .. } = *options;
    let words = Options { timing, issue, crtc, ..Options::default() }.to_arguments();
    let words: String = words.iter().map(|word| format!("-{}", word.trim_matches('-'))).collect();
    path.with_extension(format!("on-{model}{words}.png"))
}

pub fn save(picture: &Picture, path: &Path) -> Result<()> {
    write_with_folders(path, &encode(picture))
}

/// A PNG with the picture's own palette, and its scanlines repeated as they are shown.
pub fn encode(picture: &Picture) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, picture.width as u32, picture.shown_height() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(picture.palette.as_flattened());
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    encoder.set_filter(png::Filter::NoFilter);
    let written = (encoder.add_text_chunk(stored::FORMAT_KEYWORD.into(), stored::FORMAT.into()))
        .and_then(|()| encoder.write_header())
        .and_then(|mut writer| writer.write_image_data(&shown_rows(picture)));
    written.expect("a picture has a size, and memory takes every write");
    bytes
}

pub(super) fn shown_rows(picture: &Picture) -> Cow<'_, [u8]> {
    if picture.line_repeat == 1 {
        return Cow::Borrowed(&picture.pixels);
    }
    let rows: Vec<_> =
        (0..picture.shown_height()).map(|y| picture.line(y / picture.line_repeat)).collect();
    rows.concat().into()
}
