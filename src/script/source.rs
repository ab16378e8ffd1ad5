//! Reading a whole script, with the files that it includes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, anyhow, ensure};
use rustc_hash::FxHashMap;

use super::args::{Use, quoted};
use super::failure::LineError;
use super::line::{Block, Line, Source};
use super::origin::{Origin, settled};
use super::statement::without_comment;
use crate::debug::expr::Variables;
use crate::debug::figures::grouped;
use crate::files::read_within;
use crate::media::decode_text;

/// With all that it includes. A recording of ten busy hours has fewer.
const MOST_LINES: usize = 1_000_000;
const MOST_FILE_BYTES: u64 = 16 << 20;
/// How deep loops and includes may lie within each other.
const DEEPEST: usize = 32;

/// Lines that all parse.
#[derive(Clone, Default)]
pub struct Script {
    pub lines: Vec<Line>,
}

impl Script {
    pub fn parse(text: &str, origin: Origin) -> Result<Self> {
        ScriptReader::new(origin.out().as_deref()).parse(text, origin)
    }
}

impl Line {
    /// Parses a line that the user typed. A blank line or a comment gives none.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let source = Arc::new(Source { origin: Arc::default(), text: text.into() });
        let whole = std::iter::once(source.text.as_str());
        Ok(ScriptReader::new(None).block(&source, whole, &[])?.lines.pop())
    }

    /// A command with a file as its only argument.
    pub fn with_file(command: &str, path: &Path) -> Result<Self> {
        let name =
            path.to_str().with_context(|| format!("{} is not a UTF-8 name", path.display()))?;
        Self::parse(&format!("{command} {}", quoted(name)))?.context("a command is not a comment")
    }
}

/// Reads scripts, which may write below their own folders and `out`. A file that many of them
/// include is held once.
pub(super) struct ScriptReader<'a> {
    out: Option<&'a Path>,
    /// None for a file that could not be read.
    included: Mutex<FxHashMap<PathBuf, Option<Arc<Block>>>>,
}

impl<'a> ScriptReader<'a> {
    pub fn new(out: Option<&'a Path>) -> Self {
        Self { out, included: Mutex::default() }
    }

    pub fn read(&self, path: &Path) -> Result<Script> {
        Ok(Script { lines: self.file(path, &[settled(path)])?.lines })
    }

    pub fn parse(&self, text: &str, origin: Origin) -> Result<Script> {
        Ok(Script { lines: self.text(text.into(), origin, &[])?.lines })
    }

    /// Every file that an `include` has named so far.
    pub fn included_files(&self) -> Vec<PathBuf> {
        self.included.lock().expect("no reading panics").keys().cloned().collect()
    }

    /// `open` has the files that are being read, from the outermost to this one.
    fn file(&self, path: &Path, open: &[PathBuf]) -> Result<Block> {
        let text = decode_text(&read_within(path, MOST_FILE_BYTES)?).into_owned();
        self.text(text, Origin::script(path, self.out), open)
    }

    fn text(&self, text: String, origin: Origin, open: &[PathBuf]) -> Result<Block> {
        let source = Arc::new(Source { origin: Arc::new(origin), text });
        let texts = source.text.lines().flat_map(|line| line.trim_end().split('\r'));
        if let (Some(file), Some(_)) = (source.origin.file(), texts.clone().nth(MOST_LINES)) {
            return Err(too_long().context(file.display().to_string()));
        }
        Ok(self.block(&source, texts, open)?)
    }

    /// `texts` are parts of the source's text.
    fn block<'t>(
        &self,
        source: &'t Arc<Source>,
        texts: impl Iterator<Item = &'t str>,
        open: &[PathBuf],
    ) -> Result<Block, LineError> {
        // Each `for` that has yet to end, with the block that it stands in.
        let (mut block, mut outer) = (Block::default(), Vec::<(Line, Block)>::new());
        let mut size = 0;
        for (text, number) in texts.map(|text| without_comment(text.trim()).trim_end()).zip(1..) {
            if text.is_empty() {
                continue;
            }
            let start = (text.as_ptr().addr() - source.text.as_ptr().addr()) as u32;
            let span = start..start + text.len() as u32;
            let mut line = Line { source: source.clone(), number, span, block: None };
            let statement = line.statement(&Variables::default());
            match statement.map_err(|cause| line.blame(cause))?.uses.pop() {
                Some(Use::Repeats(_)) if outer.len() == DEEPEST => {
                    return Err(line.blame(too_deep()));
                }
                Some(Use::Repeats(repeats)) => {
                    let body = Block { repeats: Some(repeats), ..Block::default() };
                    outer.push((line, std::mem::replace(&mut block, body)));
                    continue;
                }
                Some(Use::EndsLoop) => {
                    let unmatched = || line.blame(anyhow!("this `end` has no `for`"));
                    let (header, before) = outer.pop().ok_or_else(unmatched)?;
                    let body = std::mem::replace(&mut block, before);
                    line = Line { block: Some(Arc::new(body)), ..header };
                }
                Some(Use::Includes(path)) => {
                    let included = self.include(&path, open);
                    line.block = Some(included.map_err(|error| match error.downcast() {
                        Ok(within) => line.enclose(within, None),
                        Err(cause) => line.blame(cause),
                    })?);
                    size += line.block.as_ref().map_or(0, |included| included.size);
                }
                _ => {}
            }
            size += 1;
            if size > MOST_LINES {
                return Err(line.blame(too_long()));
            }
            if line.block.as_ref().is_some_and(|inner| inner.depth >= DEEPEST) {
                return Err(line.blame(too_deep()));
            }
            block.push(line);
        }
        match outer.pop() {
            Some((header, _)) => Err(header.blame(anyhow!("this `for` has no `end`"))),
            None => Ok(block),
        }
    }

    fn include(&self, path: &Path, open: &[PathBuf]) -> Result<Arc<Block>> {
        let path = settled(path);
        ensure!(!open.contains(&path), "the includes go round in a circle, to {}", path.display());
        ensure!(open.len() <= DEEPEST, too_deep());
        let known = || self.included.lock().expect("no reading panics");
        if let Some(block) = known().entry(path.clone()).or_default() {
            return Ok(block.clone());
        }
        let block = self.file(&path, &[open, std::slice::from_ref(&path)].concat())?;
        Ok(known().entry(path).or_default().get_or_insert(Arc::new(block)).clone())
    }
}

fn too_long() -> anyhow::Error {
    anyhow!("the script is longer than the limit of {} lines", grouped(MOST_LINES as u64))
}

fn too_deep() -> anyhow::Error {
    anyhow!("loops and includes lie deeper than the limit of {DEEPEST}")
}
