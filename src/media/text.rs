//! Text files, as editors and assemblers save them.

use std::path::Path;

use anyhow::Result;

/// UTF-8, or whatever a byte order mark says. Other bytes become U+FFFD.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&super::read_limited(path)?).0.into_owned())
}
