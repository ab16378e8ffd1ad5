//! One line of a script.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};

use super::args::Use;
use super::commands::{self, Action};
use super::{Args, LineError, Origin, quoted};

/// A parsed command, with where it stands.
#[derive(Clone)]
pub struct Line {
    pub(super) origin: Arc<Origin>,
    pub(super) number: usize,
    pub(super) text: Arc<str>,
    pub(super) action: Action,
    pub(super) uses: Vec<Use>,
}

impl Line {
    /// Parses a line that the user typed. A blank line or a comment gives none.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        Self::parse_from(&Arc::default(), 1, text)
    }

    /// A command with a file as its only argument.
    pub fn with_file(command: &str, path: &Path) -> Result<Self> {
        let name =
            path.to_str().with_context(|| format!("{} is not a UTF-8 name", path.display()))?;
        Self::parse(&format!("{command} {}", quoted(name)))?.context("a command is not a comment")
    }

    pub(super) fn parse_from(
        origin: &Arc<Origin>,
        number: usize,
        text: &str,
    ) -> Result<Option<Self>> {
        let text: Arc<str> = without_comment(text.trim()).trim_end().into();
        if text.is_empty() {
            return Ok(None);
        }
        let mut args = Args::new(&text, origin);
        let (parsed, origin) = (parse_command(&mut args), origin.clone());
        let uses = args.uses;
        match parsed {
            Ok(action) => Ok(Some(Self { origin, number, text, action, uses })),
            Err(cause) => Err(LineError { origin, number, text, cause: cause.into() }.into()),
        }
    }

    /// Counting from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// The command, without its comment.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn blame(&self, cause: impl Into<Arc<anyhow::Error>>) -> LineError {
        let (origin, text) = (self.origin.clone(), self.text.clone());
        LineError { origin, number: self.number, text, cause: cause.into() }
    }
}

fn parse_command(args: &mut Args) -> Result<Action> {
    ensure!(
        !args.rest().contains([char::REPLACEMENT_CHARACTER, '\0']),
        "the line is not UTF-8 text\nhelp: save the script as UTF-8"
    );
    let whole = args.rest();
    let command = commands::take_name(args)?;
    let parsed = (command.parse)(args).and_then(|action| match args.rest() {
        "" => Ok(action),
        rest if rest.starts_with(['#', ';']) || rest.starts_with("//") => {
            Err(anyhow!("`{rest}` is left over\nhelp: a comment starts with `#` between spaces"))
        }
        rest => Err(anyhow!("`{rest}` is left over")),
    });
    parsed.map_err(|error| match format!("{error:#}") {
        message if message.contains("\nhelp: ") => error,
        message => anyhow!("{message}\nhelp: {}", command.help(whole)),
    })
}

/// A `#` starts a comment at the start of a line or between spaces. Elsewhere it starts a number.
fn without_comment(text: &str) -> &str {
    let (mut in_string, mut previous) = (false, ' ');
    let mut characters = text.char_indices().peekable();
    while let Some((at, character)) = characters.next() {
        let next = characters.peek().map_or(' ', |&(_, next)| next);
        match character {
            '\\' if in_string => drop(characters.next()),
            '"' if in_string || (previous, next) != ('\'', '\'') => in_string = !in_string,
            '#' if at == 0 || !in_string && previous.is_whitespace() && next.is_whitespace() => {
                return &text[..at];
            }
            _ => {}
        }
        previous = character;
    }
    text
}
