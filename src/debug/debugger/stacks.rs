//! The open calls of each cooperative task, by name.

use std::cmp::Reverse;

use super::program::Program;
use crate::common::Place;
use crate::debug::calls::{Calls, Entry, Task};
use crate::debug::opcodes::CALL;

/// How far up the stack a C function's return address is looked for, past its locals.
const MOST_FRAME_BYTES: u16 = 1024;
const MOST_CALLS: usize = 64;

pub struct TaskStack {
    /// Its outermost code.
    pub name: String,
    pub is_running: bool,
    /// For a task that waits, where its last return address lies.
    pub sp: u16,
    /// Innermost first.
    pub calls: Vec<Call>,
}

#[derive(Clone)]
pub struct Call {
    pub routine: String,
    /// Where in the routine it stands.
    pub pc: Place,
    pub is_interrupt: bool,
    /// Where its return address lies, if that is known.
    pub return_slot: Option<u16>,
}

pub(super) fn of(calls: &Calls, program: Program) -> Vec<TaskStack> {
    let names = program.names();
    let registers = program.machine.registers();
    let is_in_function = |pc| program.symbols.source().function_at(pc).is_some();
    let stack = |task: &Task| {
        let is_running = task.number == calls.task().number;
        let (pc, sp) = match task.frames.last() {
            _ if is_running => (program.machine.pc(), registers.sp),
            Some(top) => (top.routine, top.slot),
            None => (calls.link(task.root).routine, task.base),
        };
        let open = || task.frames.iter().rev();
        let paths = open().map(|frame| frame.path).chain([task.root]);
        let places = [pc].into_iter().chain(open().map(|frame| frame.site));
        let slots = open().map(|frame| Some(frame.slot)).chain([None]);
        let call = |((path, pc), return_slot)| Call {
            routine: match calls.link(path) {
                link if link.entry == Entry::Root || is_in_function(pc) => routine_at(pc, program),
                link => names.short(link.routine),
            },
            pc,
            is_interrupt: calls.link(path).entry == Entry::Interrupt,
            return_slot,
        };
        let mut open: Vec<_> = paths.zip(places).zip(slots).map(call).collect();
        add_c_callers(
            &mut open,
            task.frames.first().map_or(sp, |it| it.slot.wrapping_add(2)),
            program,
        );
        TaskStack { name: calls.routine_name(task.root, &names), is_running, sp, calls: open }
    };
    // The order in which tasks were first seen depends on where the replay began.
    let mut tasks: Vec<_> = calls.tasks().collect();
    tasks.sort_by_key(|task| Reverse(task.base.wrapping_sub(1)));
    tasks.into_iter().map(stack).collect()
}

fn routine_at(pc: Place, program: Program) -> String {
    let (names, function) = (program.names(), program.symbols.source().function_at(pc));
    let name = function.map(|function| &*function.name).or(names.symbol(pc));
    name.map_or_else(|| names.short(pc), Into::into)
}

/// Finds the calls that were made before anyone watched, from `sp` up. A C function's entry is
/// known, so the word that follows a call to just there is its return address.
fn add_c_callers(calls: &mut Vec<Call>, mut sp: u16, program: Program) {
    let machine = program.machine;
    while calls.len() < MOST_CALLS
        && let Some(outermost) = calls.last_mut()
        && let Some(function) = program.symbols.source().function_at(outermost.pc)
    {
        let site = |slot: u16| machine.peek_word(slot).wrapping_sub(3);
        let calls_it = |&slot: &u16| {
            machine.peek(site(slot)) == CALL
                && machine.peek_word(site(slot).wrapping_add(1)) == function.place.address
        };
        let Some(slot) = (sp..sp.saturating_add(MOST_FRAME_BYTES)).find(calls_it) else { return };
        (outermost.return_slot, sp) = (Some(slot), slot.saturating_add(2));
        let pc = machine.place_at(site(slot));
        calls.push(Call {
            routine: routine_at(pc, program),
            pc,
            is_interrupt: false,
            return_slot: None,
        });
    }
}
