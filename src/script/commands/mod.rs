//! The commands. Each is a function that parses its arguments and gives what to do, and a line in
//! the table below.

mod action;
mod calling;
mod changing;
mod expecting;
mod guarding;
pub(super) mod keys;
pub(super) mod loading;
mod racing;
mod reaching;
pub(super) mod structure;
mod waiting;
mod writing;

use anyhow::{Result, anyhow, ensure};

use self::Purpose::{Guards, SetsUp, Tests};
pub(super) use self::action::Action;
use super::Args;
use crate::debug::hint::did_you_mean;

/// What a command does for a test.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It sets something up, or tests only by the time that it passes.
    SetsUp,
    /// It has a verdict or something to show, even if it passes no time.
    Tests,
    /// It tests only the time that passes after it.
    Guards,
}

pub struct Command {
    /// The keywords that start its lines. The longest name that fits a line wins.
    pub name: &'static str,
    pub arguments: &'static str,
    pub(super) purpose: Purpose,
    pub(super) parse: fn(&mut Args) -> Result<Action>,
}

const fn command(
    purpose: Purpose,
    name: &'static str,
    arguments: &'static str,
    parse: fn(&mut Args) -> Result<Action>,
) -> Command {
    Command { name, arguments, purpose, parse }
}

pub static COMMANDS: &[Command] = &[
    command(SetsUp, "machine", "NAME [OPTIONS]", loading::machine),
    command(Tests, "load", "FILE [at ADDR]", loading::load),
    command(SetsUp, "insert", "FILE", loading::insert),
    command(SetsUp, "tape", "play|stop|rewind|block N", loading::tape),
    command(SetsUp, "disc", "eject|protect|unprotect", loading::disc),
    command(SetsUp, "symbols", "FILE", loading::symbols),
    command(SetsUp, "wait", "N [t]", waiting::wait),
    command(Tests, "wait text", "\"S\" [within N]", waiting::text),
    command(Tests, "wait pc", "EXPR [within N]", waiting::pc),
    command(Tests, "wait until", "EXPR [within N]", waiting::until),
    command(SetsUp, "press", "KEYS [for N]", keys::press),
    command(SetsUp, "hold", "KEYS", keys::hold),
    command(SetsUp, "release", "KEYS", keys::release),
    command(SetsUp, "type", "\"S\"", keys::type_text),
    command(SetsUp, "poke", "[word|long] ADDR, V, ... [in bank N]", changing::poke),
    command(SetsUp, "set", "REG = EXPR", changing::set),
    command(SetsUp, "reset", "", changing::reset),
    command(SetsUp, "nmi", "", changing::nmi),
    command(SetsUp, "call", "EXPR [within N]", calling::call),
    command(Tests, "expect", "EXPR", expecting::expression),
    command(Tests, "expect text", "\"S\"", expecting::text),
    command(Tests, "expect no text", "\"S\"", expecting::no_text),
    command(Tests, "expect screen", "F.png [region X, Y, W, H]", expecting::screen),
    command(Tests, "expect sound", "for N", expecting::sound),
    command(Tests, "expect silence", "for N", expecting::silence),
    command(Tests, "expect no flicker", "for N [sync EXPR]", racing::no_flicker),
    command(Tests, "expect no tearing", "for N [sync EXPR]", racing::no_tearing),
    command(Tests, "expect reaches", "EXPR [before line L] [every N] for N", reaching::reaches),
    command(Guards, "never", "WHAT [except ROUTINE, ...] [if EXPR]", guarding::never),
    command(Guards, "always", "EXPR", guarding::always),
    command(Guards, "always reaches", "EXPR every N", guarding::always_reaches),
    command(SetsUp, "allow crash", "", guarding::allow_crash),
    command(Tests, "print", "EXPR|\"TEXT {EXPR}\"", writing::print),
    command(Tests, "print text", "", writing::print_text),
    command(Tests, "print state", "", writing::print_state),
    command(SetsUp, "font", "ADDR [, GLYPHS]|none", changing::font),
    command(SetsUp, "screenshot", "F.png", writing::screenshot),
    command(SetsUp, "snapshot", "FILE", writing::snapshot),
    command(SetsUp, "dump", "ADDR, LEN, FILE", writing::dump),
    command(SetsUp, "save tape", "F.tap|F.tzx|F.cdt", writing::save_tape),
    command(SetsUp, "save disc", "F.dsk", writing::save_disc),
    command(SetsUp, "record", "F.wav|F.gif", writing::record),
    command(SetsUp, "record stop", "", writing::record_stop),
    command(SetsUp, "include", "FILE", structure::include),
    command(SetsUp, "let", "NAME = EXPR", structure::define),
    command(SetsUp, "for", "NAME in A..B|A, B, ...", structure::repeat),
    command(SetsUp, "end", "", structure::end),
];

/// Such as `wait` and `wait text`, for completion.
pub fn command_names() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().map(|command| command.name)
}

pub(super) fn take_name(args: &mut Args) -> Result<&'static Command> {
    let initial = args.rest().bytes().next().map(|first| first.to_ascii_lowercase());
    let fits = |command: &&Command| {
        command.name.bytes().next() == initial
            && Args::new(args.rest(), args.origin).keyword(command.name)
    };
    let Some(command) = COMMANDS.iter().filter(fits).max_by_key(|command| command.name.len())
    else {
        let word = args.word("a command", "")?;
        let forms = COMMANDS
            .iter()
            .filter(|command| command.name.starts_with(&format!("{} ", word.to_lowercase())));
        let forms: Vec<_> = forms.map(Command::usage).collect();
        ensure!(
            forms.is_empty(),
            "`{word}` needs a second word\nhelp: write `{}`",
            forms.join("` or `")
        );
        let mut verbs: Vec<_> = command_names().filter_map(|name| name.split(' ').next()).collect();
        verbs.dedup();
        let hint = did_you_mean(word, verbs.iter().copied());
        let hint = hint.unwrap_or_else(|| format!("the commands are {}", verbs.join(", ")));
        return Err(anyhow!("unknown command `{word}`\nhelp: {hint}"));
    };
    args.keyword(command.name);
    Ok(command)
}

impl Command {
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.arguments).trim_end().into()
    }

    /// How to mend a `line` that this command could not parse.
    pub(super) fn help(&self, line: &str) -> String {
        let words: Vec<_> = line.split_whitespace().collect();
        let longer = COMMANDS.iter().filter(|other| other.name.len() > self.name.len());
        let edits_to = |other: &Command| {
            let start = words.get(..other.name.split(' ').count())?.join(" ").to_lowercase();
            Some(strsim::osa_distance(&start, other.name))
                .filter(|&edits| edits <= (other.name.len() - self.name.len()) / 3)
        };
        let nearest =
            longer.filter_map(|other| Some((edits_to(other)?, other))).min_by_key(|near| near.0);
        match nearest {
            Some((_, meant)) => format!("did you mean `{}`?", meant.usage()),
            None => format!("write `{}`", self.usage()),
        }
    }
}
