//! Lines for assemblers that write only labels. The sources beside the symbol file are read much
//! as the assembler read them, and each instruction after a label is matched against the code.

mod arithmetic;
mod blocks;
mod choosing;
mod directives;
mod expansion;
mod item;
mod matching;
mod names;
mod project;
mod shapes;
mod statements;
mod syntax;
mod written;

use std::cmp::Reverse;
use std::path::Path;

use rustc_hash::FxHashSet;

pub use item::Fit;
pub use matching::{Reference, Remark};
pub use written::Written;

use super::builder::Builder;
use super::dezog::KEYWORDS;
use super::locator::Locator;
use super::{SourceFile, Span};
use crate::debug::symbols::build::Build;
use crate::debug::symbols::symbol_file::SymbolFile;
use project::Project;

/// What the sources beside a symbol file say of the code's addresses of data.
pub fn references(build: &Build, file: &SymbolFile) -> Vec<Reference> {
    read(build, &file.path, &mut Builder::in_folder(file.folder())).1
}

/// Adds lines for the code that has none yet, and gives the checks and references among them.
pub fn read(
    build: &Build,
    symbol_file: &Path,
    builder: &mut Builder,
) -> (Vec<Remark>, Vec<Reference>) {
    let project = Project::gather(builder.locator());
    let stem = |path: &Path| path.file_stem().map(|stem| stem.to_ascii_lowercase());
    let mut layouts = Vec::new();
    let has_cdb = !builder.functions.is_empty();
    let is_redundant = |root: &SourceFile| has_cdb && root.text().contains("File Created by SDCC");
    for root in project.roots().into_iter().filter(|root| !is_redundant(root)) {
        let items = expansion::expand(&root, &build.table, &project, builder);
        let is_namesake = root.path.as_deref().and_then(stem) == stem(symbol_file);
        let layout = matching::lay_out(&items, build.code.as_ref());
        layouts.extend(layout.map(|layout| (layout, is_namesake)));
    }
    // A folder may hold the sources of other builds too, such as one for another machine.
    layouts.sort_by_key(|(layout, is_namesake)| {
        Reverse((layout.is_seen_in_code, layout.is_measured, layout.spans.len(), *is_namesake))
    });
    let mut taken: FxHashSet<_> = builder.spans.iter().flat_map(Span::places).collect();
    let (mut remarks, mut references) = (Vec::new(), Vec::new());
    for (mut layout, _) in layouts {
        let count = layout.spans.len();
        layout.spans.retain(|span| !span.places().any(|place| taken.contains(&place)));
        if layout.spans.len() * 2 > count {
            taken.extend(layout.spans.iter().flat_map(Span::places));
            layout.spans.sort_by_key(|span| (span.place.bank, span.place.address));
            builder.spans.extend(layout.spans);
            remarks.extend(layout.remarks);
            references.extend(layout.references);
        }
    }
    (remarks, references)
}

/// Whether [`read`] could give any checks from this folder, which is far quicker to tell.
pub fn mentions_checks(folder: &Path) -> bool {
    let mentions = |file: &SourceFile| {
        let text = file.text();
        let directives = ["BREAKPOINT", "breakpoint", "Breakpoint"];
        KEYWORDS.into_iter().chain(directives).any(|word| text.contains(word))
    };
    Project::gather(&mut Locator::new(folder)).files().any(mentions)
}
