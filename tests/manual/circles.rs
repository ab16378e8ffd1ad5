//! Holds files to importing one way only, by their `use` lines.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::common::project_file;

/// A path as `use` spells it after `crate`.
type Name = Vec<String>;

fn module_of(file: &Path) -> Name {
    let path = file.strip_prefix(project_file("src")).unwrap().with_extension("");
    path.iter().map(|name| name.to_str().unwrap().into()).filter(|name| name != "mod").collect()
}

/// All that a module names in its statements that start with `keywords`.
fn names_after(keywords: &str, module: &Name, source: &str) -> Vec<Name> {
    let follow = |path: String| {
        let mut reached = module.clone();
        for name in path.split("::").filter_map(|name| name.split_whitespace().next()) {
            match name {
                "crate" => reached.clear(),
                "super" => drop(reached.pop()),
                "self" => {}
                _ => reached.push(name.into()),
            }
        }
        reached
    };
    let paths = |statement: &str| {
        let statement = statement.split([';', '}']).next().unwrap();
        let (stem, list) = statement.split_once('{').unwrap_or(("", statement));
        let names = list.split(',').filter(|name| !name.trim().is_empty());
        names.map(|name| format!("{stem}{name}")).collect::<Vec<_>>()
    };
    source.split(&format!("\n{keywords} ")).skip(1).flat_map(paths).map(follow).collect()
}

pub fn assert_no_import_circles() {
    let files = WalkDir::new(project_file("src")).into_iter().map(|it| it.unwrap().into_path());
    let sources: BTreeMap<_, _> = (files.filter(|file| file.extension() == Some("rs".as_ref())))
        .map(|file| (module_of(&file), fs::read_to_string(file).unwrap()))
        .collect();
    // What a file passes on with `pub use` is imported from the file that defines it.
    let mut origins = BTreeMap::new();
    for (module, source) in &sources {
        for name in names_after("pub use", module, source) {
            origins.insert([module, &name[name.len() - 1..]].concat(), name);
        }
    }
    let holder = |mut name: Name| {
        while let Some(origin) = origins.get(&name).filter(|_| !sources.contains_key(&name)) {
            name.clone_from(origin);
        }
        sources.keys().rfind(|module| name.starts_with(module))
    };
    let mut left: BTreeMap<_, Vec<_>> = (sources.iter())
        .map(|(module, source)| {
            let imported = names_after("use", module, source).into_iter().filter_map(holder);
            (module, imported.filter(|&other| other != module).collect())
        })
        .collect();
    // A file that imports none of the others, or that none imports, is in no circle.
    while let Some(&outside) = left.keys().find(|&module| {
        !left[module].iter().any(|other| left.contains_key(other))
            || !left.values().any(|imported| imported.contains(module))
    }) {
        left.remove(outside);
    }
    assert!(left.is_empty(), "these files are in a circle: {:?}", left.keys());
}
