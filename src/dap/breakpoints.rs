//! The requests that set breakpoints.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::arguments::{
    Access, DataBreakpointInfo, SetBreakpoints, SetDataBreakpoints, SetFunctionBreakpoints,
    SetInstructionBreakpoints, Terms,
};
use super::editor_breakpoints::Site;
use super::rows::Row;
use super::stack::c_frame;
use super::{Adapter, memory};
use crate::debug_session::DebugSession;

impl Adapter {
    pub(super) fn set_line_breakpoints(
        &mut self,
        asked: SetBreakpoints,
        debug: &mut DebugSession,
    ) -> Result<Value> {
        let path = asked.source.path.or(asked.source.name).context("the source has no path")?;
        let lines: Vec<_> = match asked.breakpoints {
            Some(all) => all.into_iter().map(|it| (it.line, it.terms)).collect(),
            None => asked.lines.into_iter().map(|line| (line, Terms::default())).collect(),
        };
        let dialect = self.dialect;
        let site = |line| Site::Line(path.clone(), dialect.our_line(line));
        let sites = lines.into_iter().map(|(line, terms)| (site(line), terms));
        Ok(self.replace(&site(0), sites, debug))
    }

    pub(super) fn set_function_breakpoints(
        &mut self,
        asked: SetFunctionBreakpoints,
        debug: &mut DebugSession,
    ) -> Value {
        let sites = asked.breakpoints.into_iter().map(|it| (Site::Function(it.name), it.terms));
        self.replace(&Site::Function(String::new()), sites, debug)
    }

    pub(super) fn set_instruction_breakpoints(
        &mut self,
        asked: SetInstructionBreakpoints,
        debug: &mut DebugSession,
    ) -> Value {
        let sites = asked.breakpoints.into_iter();
        let sites =
            sites.map(|it| (Site::Instruction(it.instruction_reference, it.offset), it.terms));
        self.replace(&Site::Instruction(String::new(), 0), sites, debug)
    }

    pub(super) fn set_data_breakpoints(
        &mut self,
        asked: SetDataBreakpoints,
        debug: &mut DebugSession,
    ) -> Value {
        let sites = asked.breakpoints.into_iter();
        let sites = sites
            .map(|it| (Site::Data(it.data_id, it.access_type.unwrap_or(Access::Write)), it.terms));
        self.replace(&Site::Data(String::new(), Access::Write), sites, debug)
    }

    fn replace(
        &mut self,
        kind: &Site,
        asked: impl Iterator<Item = (Site, Terms)>,
        debug: &mut DebugSession,
    ) -> Value {
        json!({ "breakpoints": self.breakpoints.replace(kind, asked, self.dialect, debug) })
    }

    /// Tells the editor of the breakpoints that a new build has changed.
    pub(super) fn follow_rebuild(&mut self, debug: &mut DebugSession) {
        if self.launch.is_some() {
            let changed = self.breakpoints.follow_rebuild(self.dialect, debug).into_iter();
            let event = |it| ("breakpoint", json!({ "reason": "changed", "breakpoint": it }));
            self.pending_events.extend(changed.map(event));
        }
    }

    /// The id of a variable's bytes is what `break write` takes, so that it outlasts a rebuild.
    pub(super) fn data_breakpoint_info(
        &self,
        asked: &DataBreakpointInfo,
        debug: &mut DebugSession,
    ) -> Value {
        match self.span_of(asked, debug) {
            Ok(id) => json!({
                "dataId": id,
                "description": id,
                "accessTypes": ["read", "write", "readWrite"],
                "canPersist": true,
            }),
            Err(error) => json!({ "dataId": null, "description": format!("{error:#}") }),
        }
    }

    fn span_of(&self, asked: &DataBreakpointInfo, debug: &mut DebugSession) -> Result<String> {
        let frame = c_frame(asked.frame_id, debug)?;
        let row = match asked.variables_reference {
            0 => Row::new(&asked.name, debug.read(&asked.name, frame)?),
            handle => self.handles.row(handle, &asked.name, debug)?,
        };
        let text = row.expression();
        if let Some((place, bytes)) = row.extent() {
            let bytes = asked.bytes.unwrap_or(bytes);
            let is_lasting =
                debug.session.symbols().has(text.split(['[', '.']).next().unwrap_or(text))
                    && !text.contains("->")
                    && memory::referent(text, debug).is_ok_and(|it| it.address == place.address);
            let start = if is_lasting { text.into() } else { format!("${:04X}", place.address) };
            return Ok(format!("{start}, {bytes}"));
        }
        ensure!(asked.variables_reference == 0, "`{text}` is not in memory");
        // A watch on `byte(lives)` means that byte, and not the address that it holds.
        let read = debug.session.expr(text)?;
        let (start, bytes) = read.memory_read().unwrap_or((text, 1));
        memory::referent(start, debug)?;
        Ok(format!("{start}, {}", asked.bytes.unwrap_or(bytes.into())))
    }
}
