//! What a CPC prints when it gives up loading.

use anyhow::{Result, bail};

use crate::machine::Machine;
use crate::machine::loading::LoadingFailed;
use crate::machine::loading::ahead::line_with;

/// What the firmware prints before it hangs, when it cannot load a program in machine code.
const FATAL: &str = "PROGRAM LOAD FAILED";
/// What it and BASIC print before the prompt, when they give up on a file.
const ERRORS: [&str; 8] = [
    "not found",
    "Bad command",
    "Read error",
    "Memory full",
    "File type error",
    "Direct command found",
    "EOF met",
    "Line too long",
];

/// Fails in the firmware's words, if it has given up loading.
pub fn check_screen(machine: &Machine) -> Result<()> {
    let errors = if machine.in_basic() { &ERRORS[..] } else { &[] };
    match line_with(machine, &[&[FATAL], errors].concat()) {
        Some(message) => bail!(LoadingFailed(format!("the firmware reports \"{message}\""))),
        None => Ok(()),
    }
}
