//! Gathers what the readers of each toolchain find.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::file::{SourceFile, SourceLine};
use super::locator::Locator;
use super::span::{Function, Span};

#[derive(Default)]
pub struct Builder {
    locator: Option<Locator>,
    by_recorded_name: FxHashMap<String, Arc<SourceFile>>,
    pub spans: Vec<Span>,
    pub functions: Vec<Function>,
}

impl Builder {
    pub fn in_folder(folder: &Path) -> Self {
        Self { locator: Some(Locator::new(folder)), ..Self::default() }
    }

    /// Names the folder of the symbol file that is read next.
    pub fn look_in(&mut self, folder: &Path) {
        if !self.locator.as_ref().is_some_and(|locator| locator.is_for(folder)) {
            self.locator = Some(Locator::new(folder));
            self.by_recorded_name.clear();
        }
    }

    pub fn locator(&mut self) -> &mut Locator {
        self.locator.as_mut().expect("a folder is named before any file is read")
    }

    /// None for line 0, which stands for no line.
    pub fn line(&mut self, recorded_name: &str, number: &str) -> Option<SourceLine> {
        let number = number.parse().ok().filter(|&number| number > 0)?;
        if !self.by_recorded_name.contains_key(recorded_name) {
            let file = self.locator().file(recorded_name);
            self.by_recorded_name.insert(recorded_name.into(), file);
        }
        Some(SourceLine { file: self.by_recorded_name[recorded_name].clone(), number })
    }
}
