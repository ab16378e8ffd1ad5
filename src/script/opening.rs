//! A command line's file, options and lines, as the first lines of a script elsewhere.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::args::{Use, quoted};
use super::recorder::{machine_line, name_from};
use super::statement::{Statement, without_comment};
use super::{Session, Start, is_script};
use crate::setup::Options;

impl Start {
    /// The lines with which the script at `script` starts as this does. Those that write are left out.
    pub fn opening_lines(&self, session: &Session, script: &Path) -> Result<Vec<String>> {
        ensure!(
            self.to_line.is_none() && self.at.is_none() && self.on.is_none(),
            "a script cannot start as `--to-line`, `--at` or `--on` do"
        );
        let mut lines = Vec::new();
        if self.machine != Options::default() {
            lines.push(machine_line(script, session.machine().model(), &self.machine)?);
        }
        for path in &self.symbols {
            lines.push(format!("symbols {}", name_from(script, path)?));
        }
        if let Some(path) = &self.file {
            let verb = if is_script(path) { "include" } else { "load" };
            lines.push(format!("{verb} {}", name_from(script, path)?));
        }
        for line in self.lines.iter().flat_map(|lines| lines.lines()) {
            lines.extend(moved(without_comment(line.trim()).trim_end(), script)?);
        }
        Ok(lines)
    }
}

/// A typed line, with its path as `script` must spell it.
fn moved(line: &str, script: &Path) -> Result<Option<String>> {
    let Ok(statement) = Statement::parse(line, &Arc::default()) else {
        return Ok((!line.is_empty()).then(|| line.into()));
    };
    if statement.writes() {
        return Ok(None);
    }
    let path = statement.uses.iter().find_map(|used| match used {
        Use::Includes(path) => Some(path.as_path()),
        _ => used.file(),
    });
    let Some((path, typed)) = path.zip(path.and_then(Path::to_str)) else {
        return Ok(Some(line.into()));
    };
    let typed = if line.contains(&quoted(typed)) { quoted(typed) } else { typed.into() };
    let (before, after) = line.rsplit_once(&typed).unwrap_or((line, ""));
    Ok(Some(format!("{before}{}{after}", name_from(script, path)?)))
}
