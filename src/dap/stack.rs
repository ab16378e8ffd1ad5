//! Cooperative tasks as threads, and their calls as stack frames.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::arguments::StackTrace;
use super::{Adapter, Phase, dialect, memory};
use crate::debug::debugger::{Call, TaskStack};
use crate::debug::symbols::{SourceLine, StackFrame};
use crate::debug_session::DebugSession;

/// There is one CPU, so every stop and every step is this thread's, whichever task that is.
pub const RUNNING_THREAD: usize = 1;
/// More than a task's calls are ever followed to.
const FRAMES_A_THREAD: usize = 1000;

/// Each task with its thread's id.
fn threads(debug: &mut DebugSession) -> impl Iterator<Item = (usize, &TaskStack)> {
    debug.look();
    let (running, waiting): (Vec<_>, Vec<_>) =
        debug.debugger.tasks().iter().partition(|task| task.is_running);
    (RUNNING_THREAD..).zip(running.into_iter().chain(waiting))
}

/// Where C's locals are in the frame with this id, or else in the innermost.
pub fn c_frame(id: Option<usize>, debug: &mut DebugSession) -> Result<StackFrame> {
    let innermost = RUNNING_THREAD * FRAMES_A_THREAD;
    let Some(id) = id.filter(|&id| id != innermost && id != 0) else {
        return Ok(StackFrame::innermost(debug.machine()));
    };
    let task = threads(debug).find(|&(thread, _)| thread == id / FRAMES_A_THREAD);
    let call = task.and_then(|(_, task)| task.calls.get(id % FRAMES_A_THREAD));
    let Call { pc, return_slot, .. } = call.with_context(|| format!("there is no frame {id}"))?;
    // With no return address to count from, it stands in no function, and sees only the globals.
    let (pc, slot) = return_slot.map(|slot| (*pc, slot)).unwrap_or_default();
    Ok(StackFrame::outer(pc, slot))
}

impl Adapter {
    pub(super) fn threads(&self, debug: &mut DebugSession) -> Value {
        if self.phase != Phase::Live {
            return json!({ "threads": [{ "id": RUNNING_THREAD, "name": "Z80" }] });
        }
        let all: Vec<_> = threads(debug).collect();
        let thread = |&(id, task): &(usize, &TaskStack)| {
            let name = match (all.len(), task.is_running) {
                (1, _) => "Z80".into(),
                (_, true) => format!("{} (running)", task.name),
                (_, false) => format!("{} (waiting)", task.name),
            };
            json!({ "id": id, "name": name })
        };
        json!({ "threads": Vec::from_iter(all.iter().map(thread)) })
    }

    pub(super) fn stack_trace(
        &self,
        asked: &StackTrace,
        debug: &mut DebugSession,
    ) -> Result<Value> {
        let task = threads(debug).find(|&(id, _)| id == asked.thread_id);
        let (_, task) = task.with_context(|| format!("there is no thread {}", asked.thread_id))?;
        let (calls, is_running) = (task.calls.clone(), task.is_running);
        let (machine, source) = (debug.machine(), debug.session.symbols().source());
        let frame = |(depth, call): (usize, &Call)| {
            let is_current = is_running && depth == 0;
            let line = match is_current {
                true => self.current_line(debug),
                false => source.line_at(call.pc),
            };
            json!({
                "id": asked.thread_id * FRAMES_A_THREAD + depth,
                "name": format!("{}{}", call.routine, if call.is_interrupt { " (interrupt)" } else { "" }),
                "source": line.map(|line| dialect::source(&line.file)),
                "line": line.map_or(0, |line| self.dialect.their_line(line)),
                "column": line.map_or(0, |_| self.dialect.first_column),
                "instructionPointerReference": memory::reference(call.pc, machine),
                "presentationHint": line.is_none().then_some("subtle"),
            })
        };
        let levels = if asked.levels == 0 { calls.len() } else { asked.levels };
        let frames = calls.iter().enumerate().skip(asked.start_frame).take(levels).map(frame);
        Ok(json!({ "stackFrames": Vec::from_iter(frames), "totalFrames": calls.len() }))
    }

    /// A macro's code goes by the line that uses it, unless a breakpoint inside it has stopped there.
    fn current_line<'a>(&self, debug: &'a DebugSession) -> Option<&'a SourceLine> {
        let span = debug.session.symbols().source().span_at(debug.program().current_place())?;
        let mut hit = self.shown_stop.iter().flat_map(|reason| self.breakpoints.hit_by(reason));
        let inside = span.definition.as_ref().filter(|&line| hit.any(|it| it.line() == Some(line)));
        inside.or(Some(&span.line))
    }
}
