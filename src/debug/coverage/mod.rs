//! Which of a program's lines, functions and branches have run.

mod blocks;
mod counts;
mod decoding;
mod lcov;
mod memory;
mod ownership;
mod recorder;
mod report;
mod routines;
mod unreached;

pub use recorder::Recorder;
pub use report::{Report, Share};
pub use unreached::Unreached;

use super::symbols::{Code, Symbols};
use crate::machine::Machine;
use blocks::Blocks;

/// Tests are of a few programs at most, but each in a folder of its own is a program too.
const MOST_PROGRAMS: usize = 8;

/// What has run of some programs, over any number of runs.
#[derive(Clone, Default)]
pub struct Coverage {
    /// Kept as blocks for as long as can be, as those are much quicker to add up than lines.
    programs: Vec<Program>,
    report: Report,
}

#[derive(Clone)]
struct Program {
    symbols: Symbols,
    blocks: Blocks,
    /// The bytes in which to look for branches.
    code: Code,
}

impl Coverage {
    /// Adds a run of the program that `symbols` describe, which has left `machine` as it is.
    pub fn add(&mut self, recorder: Recorder, symbols: &Symbols, machine: &Machine) {
        let blocks = recorder.blocks;
        let has_run = blocks.iter().next().is_some();
        if symbols.code().is_some() || symbols.has_files() && has_run {
            let now = Code::of(machine);
            // Packed code is only there after it has run, and any code may be gone after a crash.
            let code = symbols.code().map_or(now.clone(), |loaded| truer(loaded, &now, &blocks));
            self.add_program(Program { symbols: symbols.clone(), blocks, code });
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.report.merge(other.report);
        other.programs.into_iter().for_each(|program| self.add_program(program));
    }

    fn add_program(&mut self, new: Program) {
        if let Some(known) =
            self.programs.iter_mut().find(|it| it.symbols.has_files_of(&new.symbols))
        {
            known.blocks.merge(&new.blocks);
            if known.symbols.code().is_none() {
                known.symbols = new.symbols;
            }
            known.code = truer(&known.code, &new.code, &known.blocks);
            return;
        }
        if self.programs.len() == MOST_PROGRAMS {
            let Program { symbols, blocks, code } = self.programs.remove(0);
            self.report.add(&blocks, &symbols, &code);
        }
        self.programs.push(new);
    }

    pub fn into_report(mut self) -> Report {
        for Program { symbols, blocks, code } in &self.programs {
            self.report.add(blocks, symbols, code);
        }
        self.report
    }
}

/// Of two copies of memory, the one that has more jumps where jumps were seen.
fn truer(first: &Code, second: &Code, blocks: &Blocks) -> Code {
    let jumps = || blocks.iter().filter(|(block, ..)| block.jumps).map(|(block, ..)| block.end);
    let changed = jumps().filter(|&place| first.byte(place) != second.byte(place));
    let is_jump = |code: &Code, place| i64::from(decoding::transfers(&code.instruction(place)));
    let lead: i64 = changed.map(|place| is_jump(second, place) - is_jump(first, place)).sum();
    if lead > 0 { second } else { first }.clone()
}
