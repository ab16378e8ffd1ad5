//! The window's settings, and the file that keeps them.

use std::char::REPLACEMENT_CHARACTER;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Deserializer, Serialize, de};
use toml_edit::DocumentMut;

use super::keys::Arrows;
use super::view::Border;
use crate::files::{read_limited, write_with_folders};
use crate::media::decode_text;

const GREATEST_SCALE: u8 = 16;
pub const GREATEST_VOLUME: u8 = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// At 0, the largest that suits the screen.
    #[serde(deserialize_with = "up_to::<_, GREATEST_SCALE>")]
    pub scale: u8,
    pub full_screen: bool,
    /// Whether the picture is only ever scaled by a whole number.
    pub whole_pixels: bool,
    pub border: Border,
    pub scanlines: bool,
    pub blend: bool,
    pub green_monitor: bool,
    #[serde(deserialize_with = "up_to::<_, GREATEST_VOLUME>")]
    pub volume: u8,
    pub mute: bool,
    pub arrows: Arrows,
    pub real_time_tape: bool,
    /// The folder for screenshots and recordings.
    #[serde(deserialize_with = "whole_path")]
    pub captures: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scale: 0,
            full_screen: false,
            whole_pixels: false,
            border: Border::Full,
            scanlines: false,
            blend: false,
            green_monitor: false,
            volume: GREATEST_VOLUME,
            mute: false,
            arrows: Arrows::Joystick,
            real_time_tape: false,
            captures: None,
        }
    }
}

fn up_to<'de, D: Deserializer<'de>, const MOST: u8>(deserializer: D) -> Result<u8, D::Error> {
    let number = u8::deserialize(deserializer).ok().filter(|&number| number <= MOST);
    number.ok_or_else(|| de::Error::custom(format!("expected a whole number from 0 to {MOST}")))
}

/// A stray byte does no harm in a comment, but in a path it would name another folder.
fn whole_path<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<PathBuf>, D::Error> {
    let path = String::deserialize(deserializer)?;
    if path.contains(REPLACEMENT_CHARACTER) {
        return Err(de::Error::custom("the path is not UTF-8, so save the file as that"));
    }
    Ok(Some(path.into()))
}

impl Settings {
    /// The settings in a file, with the default for each that is missing or bad, and what is wrong
    /// with the first bad one.
    pub fn read(path: &Path) -> (Self, Option<anyhow::Error>) {
        let text = match read_file(path) {
            Ok(bytes) => text_of(&bytes),
            Err(error) => return (Self::default(), Some(error)),
        };
        let mut table: toml::Table = text.parse().unwrap_or_default();
        table.retain(|name, value| {
            toml::Table::from_iter([(name.to_owned(), value.clone())]).try_into::<Self>().is_ok()
        });
        (table.try_into().unwrap_or_default(), check(path, &text).err())
    }

    /// Writes what differs from `before` into the file, and leaves the rest of it as it is. A file
    /// with a mistake in it is not touched.
    pub fn save_changes(&self, before: &Self, path: &Path) -> Result<()> {
        let bytes = read_file(path)?;
        let text = text_of(&bytes);
        check(path, &text)?;
        let mut document: DocumentMut = text.parse()?;
        let old = toml::Table::try_from(before)?;
        for (name, value) in toml::Table::try_from(self)? {
            if old.get(&name) != Some(&value) {
                let mut value: toml_edit::Value = value.to_string().parse()?;
                if let Some(written) = document.get(&name).and_then(toml_edit::Item::as_value) {
                    *value.decor_mut() = written.decor().clone();
                }
                document[&name] = toml_edit::value(value);
            }
        }
        write_with_folders(path, &with_stray_bytes(&document.to_string(), &bytes))
    }

    /// The factor for samples. Loudness is heard on a curve.
    pub fn gain(&self) -> f32 {
        if self.mute { 0.0 } else { (f32::from(self.volume) / f32::from(GREATEST_VOLUME)).powi(2) }
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    if path.exists() { read_limited(path) } else { Ok(Vec::new()) }
}

/// TOML takes no carriage return by itself.
fn text_of(bytes: &[u8]) -> String {
    decode_text(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

/// Puts back the bytes that decoding `original` replaced, so that the user's comments stay theirs.
fn with_stray_bytes(text: &str, original: &[u8]) -> Vec<u8> {
    let mut strays = original.utf8_chunks().map(|chunk| chunk.invalid());
    let parts = text.split(REPLACEMENT_CHARACTER).map(|part| part.as_bytes().to_vec());
    parts
        .reduce(|text, part| [&text, strays.next().unwrap_or_default(), &part].concat())
        .unwrap_or_default()
}

fn check(path: &Path, text: &str) -> Result<()> {
    toml::from_str::<Settings>(text).map(drop).map_err(|error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
        anyhow!(
            "{}:{line}: {}\nhelp: until that line is mended, changes to the settings are not kept",
            path.display(),
            error.message().trim_end()
        )
    })
}
