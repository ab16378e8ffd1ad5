//! The requests that read and set variables.

use anyhow::Result;
use serde_json::{Value, json};

use super::Adapter;
use super::arguments::{Scopes, SetVariable, Variables};
use super::rows::Parent;
use super::stack::c_frame;
use crate::debug_session::DebugSession;

impl Adapter {
    pub(super) fn scopes(&mut self, asked: &Scopes, debug: &mut DebugSession) -> Result<Value> {
        let all = [
            ("Locals", Some("locals"), Parent::Locals(c_frame(Some(asked.frame_id), debug)?)),
            ("Globals", None, Parent::Globals),
            ("Registers", Some("registers"), Parent::Registers),
            ("Stack", None, Parent::Stack),
            ("Beam", None, Parent::Beam),
        ];
        let filled = all.into_iter().filter(|(.., parent)| !parent.rows(debug).is_empty());
        let scopes = filled.map(|(name, hint, parent)| {
            let handle = self.handles.add(parent);
            json!({ "name": name, "presentationHint": hint, "variablesReference": handle, "expensive": false })
        });
        Ok(json!({ "scopes": Vec::from_iter(scopes) }))
    }

    pub(super) fn variables(&mut self, asked: &Variables, debug: &DebugSession) -> Result<Value> {
        let rows = self.handles.rows(asked.variables_reference, debug)?;
        let count = if asked.count == 0 { rows.len() } else { asked.count };
        let variables = rows.into_iter().skip(asked.start).take(count).map(|row| {
            let (name, expression) = (row.name.clone(), row.expression().to_owned());
            let mut variable = self.handles.describe(row, "value", debug);
            (variable["name"], variable["evaluateName"]) = (name.into(), expression.into());
            variable
        });
        Ok(json!({ "variables": Vec::from_iter(variables) }))
    }

    pub(super) fn set_variable(
        &mut self,
        asked: &SetVariable,
        debug: &mut DebugSession,
    ) -> Result<Value> {
        let row =
            |debug: &DebugSession| self.handles.row(asked.variables_reference, &asked.name, debug);
        // An editor offers the old text to be changed, and that has the hex after the number.
        let text = asked.value.split(" ($").next().unwrap_or_default();
        let number = debug.session.expr(text)?.value(debug.machine())?;
        row(debug)?.set(number, debug)?;
        let changed = row(debug)?;
        self.invalidate();
        Ok(self.handles.describe(changed, "value", debug))
    }

    /// Has the editor read everything again, after a change that took no time.
    pub(super) fn invalidate(&mut self) {
        if self.dialect.takes_invalidated {
            self.pending_events.push(("invalidated", json!({ "areas": ["all"] })));
        }
    }
}
