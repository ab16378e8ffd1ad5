//! The page that lists a folder's files.

use std::fs;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::window::action::{Action, Page};
use crate::window::chrome::menu::{Contents, Item};
use crate::window::user_dirs::{shown, typed};

/// Files that are listed before anything is typed. Any other can be opened by its name.
const EXTENSIONS: [&str; 18] = [
    "tap", "tzx", "cdt", "pzx", "csw", "wav", "sna", "z80", "szx", "dsk", "rzx", "scr", "pok",
    "bin", "bas", "zip", "gz", "play",
];

/// A name without its case and accents.
fn folded(name: &str) -> String {
    name.nfd()
        .filter(|&character| !is_combining_mark(character))
        .flat_map(char::to_lowercase)
        .collect()
}

/// What `text` finds from `folder`. It is a path, whose last part need only be part of a name.
pub fn files(folder: &Path, text: &str, insert: bool) -> Contents {
    let text = text.trim().trim_matches(['"', '\'']);
    let (parents, wanted) =
        text.split_at(text.rfind(std::path::is_separator).map_or(0, |at| at + 1));
    let choose = |path: PathBuf| if insert { Action::Insert(path) } else { Action::Open(path) };
    let enter = |path: PathBuf| Action::Show(Page::Files { folder: Some(path), insert });
    let listed = typed(Path::new(parents), folder);
    let listed = dunce::canonicalize(&listed).unwrap_or(listed);

    let (mut items, wanted) = (Vec::new(), folded(wanted));
    // A whole path may also be from where the program was started, or lead inside an archive.
    let whole = [folder, Path::new("")].map(|folder| typed(Path::new(text), folder));
    let named = whole.iter().find(|path| !wanted.is_empty() && path.exists());
    if let Some(path) = named {
        let action = if path.is_dir() { enter(path.clone()) } else { choose(path.clone()) };
        items.push(Item::new(text, "", action));
    } else if let Some(parent) = listed.parent().filter(|_| wanted.is_empty()) {
        items.push(Item::new("..", "", enter(parent.into())));
    }
    match entries(&listed, &wanted) {
        Ok(entries) => {
            let others = entries.into_iter().filter(|it| named.is_none() || it.0 != wanted);
            items.extend(others.map(|(_, path, is_folder)| {
                let name = path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .nfc()
                    .collect::<String>();
                match is_folder {
                    true => Item::new(name + "/", "", enter(path)),
                    false => Item::new(name, "", choose(path)),
                }
            }));
        }
        Err(error) => items.push(Item::text(format!("Cannot read the folder: {error}"))),
    }
    if !wanted.is_empty() && items.iter().all(|item| item.action.is_none()) {
        let [path, _] = whole;
        items.push(Item::new(text, "no such name here", choose(path)));
    }
    let title = format!("{} {}", if insert { "Insert from" } else { "Open" }, shown(&listed));
    Contents { title, items, prompt: Some("Type part of a name, or a path"), wide: true }
}

/// Each entry's folded name and path, and whether it is a folder. Those that a machine can take
/// come first.
fn entries(folder: &Path, wanted: &str) -> std::io::Result<Vec<(String, PathBuf, bool)>> {
    let is_known =
        |name: &str| name.rsplit_once('.').is_some_and(|(_, it)| EXTENSIONS.contains(&it));
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)?.flatten() {
        let (name, path) = (folded(&entry.file_name().to_string_lossy()), entry.path());
        if name.contains(wanted) && (!name.starts_with('.') || wanted.starts_with('.')) {
            let is_folder = path.is_dir();
            if is_folder || is_known(&name) || !wanted.is_empty() {
                entries.push((name, path, is_folder));
            }
        }
    }
    entries.sort_by_cached_key(|(name, _, is_folder)| {
        (!is_folder && !is_known(name), !is_folder, name.clone())
    });
    Ok(entries)
}
