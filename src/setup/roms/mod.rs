//! The machines' ROMs: the Spectrum's are built in, and the CPC's are kept in a folder.

mod manifest;
mod python;
mod search;
mod store;
mod transfer;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

pub use manifest::{Image, PAGE_BYTES};
pub use search::Found;
pub use store::{MissingFirmware, Status, Store};

use crate::common::{Family, Model};
use crate::files::read_limited;
use crate::media::Format;

/// The model's own ROM: 16K on a 48K Spectrum, and otherwise 32K, lower or first page first.
///
/// If a CPC's is not there, the error is a [`MissingFirmware`].
pub fn system(model: Model) -> Result<Arc<[u8]>> {
    Ok(match model {
        Model::Zx48 => ZX48.into(),
        Model::Zx128 => [ZX128_EDITOR, ZX128_BASIC].concat().into(),
        Model::Cpc464 => stored("cpc464.rom")?,
        Model::Cpc6128 => stored("cpc6128.rom")?,
    })
}

/// The CPC's 16K disc ROM.
pub fn amsdos() -> Result<Arc<[u8]>> {
    stored("amsdos.rom")
}

/// A ROM of the user's, to stand in for [`system`]. A CPC's lower ROM alone gets the model's BASIC.
pub fn custom(path: &Path, model: Model) -> Result<Arc<[u8]>> {
    let (bytes, name) = (read_limited(path)?, path.display().to_string());
    let (is_cpc, length) = (model.family() == Family::Cpc, bytes.len());
    let (fits, sizes) = match model {
        Model::Zx48 => (length == PAGE_BYTES, "16K"),
        Model::Zx128 => (length == 2 * PAGE_BYTES, "32K"),
        _ => (length == PAGE_BYTES || length == 2 * PAGE_BYTES, "32K or 16K"),
    };
    let wanted = format!("`--rom` wants a ROM image of {sizes} for the {}", model.title());
    // A ROM has no signature, so one of the right size may have the shape of anything.
    let format =
        Format::identify(&name, &bytes).filter(|_| !fits || Format::by_name(&name).is_some());
    if let Some((format, kind)) = format.map(Format::title) {
        bail!(
            "{name}: {wanted}, not this {format} {kind}\nhelp: to open the file, leave out `--rom`"
        );
    }
    ensure!(fits, "{name}: {wanted}, and this has {length} bytes");
    if is_cpc && length == PAGE_BYTES {
        return Ok([&bytes, &system(model)?[PAGE_BYTES..]].concat().into());
    }
    Ok(bytes.into())
}

fn stored(name: &str) -> Result<Arc<[u8]>> {
    Ok(Store::of_user()?.read(Image::named(name))?.into())
}

// The build script has checked these against the manifest.
static ZX48: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/48.rom"));
static ZX128_EDITOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/128-0.rom"));
static ZX128_BASIC: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/128-1.rom"));

fn built_in(image: Image) -> Option<&'static [u8]> {
    match image.name {
        "48.rom" => Some(ZX48),
        "128-0.rom" => Some(ZX128_EDITOR),
        "128-1.rom" => Some(ZX128_BASIC),
        _ => None,
    }
}
