//! What each line of the assembly sources says that its code is.

use rustc_hash::FxHashMap;

use super::expansion::expand;
use super::item::{Fit, Item, Origin};
use super::project::Project;
use super::shapes::Expected;
use crate::debug::symbols::build::Build;
use crate::debug::symbols::source::builder::Builder;
use crate::debug::symbols::source::{Language, SourceLine, Span};
use crate::z80::disassemble::Instruction;

/// By the line, and by the line inside the macro that it uses.
#[derive(Default)]
pub struct Written(FxHashMap<(SourceLine, Option<SourceLine>), Vec<Expected>>);

impl Written {
    pub(in crate::debug::symbols) fn read(build: &Build) -> Self {
        let (mut written, mut folders) = (Self::default(), Vec::new());
        for folder in build.files.iter().map(|file| file.folder()) {
            if !folders.contains(&folder) {
                folders.push(folder);
                let mut builder = Builder::in_folder(folder);
                let project = Project::gather(builder.locator());
                for root in project.roots() {
                    written.add(expand(&root, &build.table, &project, &mut builder));
                }
            }
        }
        written
    }

    fn add(&mut self, items: Vec<Item>) {
        for item in items {
            match item {
                Item::Instruction(expected, Origin { line, definition })
                    if line.file.language == Language::Assembly =>
                {
                    let known = self.0.entry((line, definition)).or_default();
                    if !known.contains(&expected) {
                        known.push(expected);
                    }
                }
                Item::Either(branches) => branches.into_iter().for_each(|it| self.add(it)),
                _ => {}
            }
        }
    }

    /// How well an instruction would fit `span`, if its line could be read. A `DEFINE` can stand
    /// for a register, so the mnemonic alone makes the shape.
    pub fn test_for(&self, span: &Span) -> Option<impl Fn(&Instruction) -> Fit + use<'_>> {
        let written = self.0.get(&(span.line.clone(), span.definition.clone()))?;
        Some(|actual: &Instruction| {
            if written.iter().any(|it| it.has_shape_of(actual) && it.has_numbers_of(actual)) {
                Fit::Exact
            } else if written.iter().any(|it| it.has_mnemonic_of(actual)) {
                Fit::Shape
            } else {
                Fit::None
            }
        })
    }
}
