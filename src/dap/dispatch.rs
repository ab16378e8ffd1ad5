//! Which requests the adapter takes, and who answers each.

use anyhow::{Context, Result, bail};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::dialect::Dialect;
use super::{Adapter, Phase, memory};
use crate::debug::debugger::{LineStep, Target};
use crate::debug::timeline::{Direction, Stride};
use crate::debug_session::DebugSession;

const CAPABILITIES: [&str; 18] = [
    "supportsConfigurationDoneRequest",
    "supportsFunctionBreakpoints",
    "supportsConditionalBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsLogPoints",
    "supportsDataBreakpoints",
    "supportsDataBreakpointBytes",
    "supportsInstructionBreakpoints",
    "supportsStepBack",
    "supportsSteppingGranularity",
    "supportsEvaluateForHovers",
    "supportsSetVariable",
    "supportsCompletionsRequest",
    "supportsExceptionInfoRequest",
    "supportsReadMemoryRequest",
    "supportsWriteMemoryRequest",
    "supportsDisassembleRequest",
    "supportsRestartRequest",
];

fn read<Arguments: DeserializeOwned>(given: Value) -> Result<Arguments> {
    let given = if given.is_null() { json!({}) } else { given };
    serde_json::from_value(given).context("the request's arguments are wrong")
}

impl Adapter {
    /// Carries out a request, and gives the body of its response.
    pub(super) fn dispatch(
        &mut self,
        command: &str,
        given: Value,
        debug: &mut DebugSession,
    ) -> Result<Value> {
        match command {
            "initialize" => {
                self.dialect = Dialect::of(&read(given)?);
                self.pending_events.push(("initialized", json!({})));
                Ok(CAPABILITIES.into_iter().map(|capability| (capability, true)).collect())
            }
            "launch" => self.launch(read(given)?, debug),
            "attach" => bail!("there is nothing to attach to\nhelp: use `launch`"),
            "configurationDone" => self.finish_configuring(debug),
            "terminate" => {
                self.terminate();
                Ok(json!({}))
            }
            "disconnect" => {
                self.phase = Phase::Disconnected;
                Ok(json!({}))
            }
            "setBreakpoints" => self.set_line_breakpoints(read(given)?, debug),
            "setFunctionBreakpoints" => Ok(self.set_function_breakpoints(read(given)?, debug)),
            "setInstructionBreakpoints" => {
                Ok(self.set_instruction_breakpoints(read(given)?, debug))
            }
            "setDataBreakpoints" => Ok(self.set_data_breakpoints(read(given)?, debug)),
            // Crashes and guards always stop, and `allow crash` is the way round that.
            "setExceptionBreakpoints" => Ok(json!({})),
            "threads" => Ok(self.threads(debug)),
            _ if self.launch.is_none() => {
                bail!("`{command}` is no request to make before `launch`")
            }
            _ if self.phase == Phase::Terminated => bail!("the program has ended"),
            _ => self.dispatch_for_program(command, given, debug),
        }
    }

    fn dispatch_for_program(
        &mut self,
        command: &str,
        given: Value,
        debug: &mut DebugSession,
    ) -> Result<Value> {
        let instruction = |direction| Target::Step(Stride::Instruction, direction);
        match command {
            "restart" => self.restart(read(given)?, debug),
            "continue" => self.go(Target::Hit(Direction::Forward), debug),
            "reverseContinue" => self.go(Target::LastHitOrStart, debug),
            "pause" => self.pause(debug),
            "next" => self.step(read(given)?, LineStep::Over, Target::Over, debug),
            "stepIn" => {
                self.step(read(given)?, LineStep::Into, instruction(Direction::Forward), debug)
            }
            "stepBack" => {
                self.step(read(given)?, LineStep::Back, instruction(Direction::Back), debug)
            }
            "stepOut" => self.go(Target::Out, debug),
            "exceptionInfo" => self.exception_info(),
            "stackTrace" => self.stack_trace(&read(given)?, debug),
            "scopes" => self.scopes(&read(given)?, debug),
            "variables" => self.variables(&read(given)?, debug),
            "setVariable" => self.set_variable(&read(given)?, debug),
            "dataBreakpointInfo" => Ok(self.data_breakpoint_info(&read(given)?, debug)),
            "evaluate" => self.evaluate(&read(given)?, debug),
            "completions" => Ok(self.completions(&read(given)?, debug)),
            "readMemory" => memory::read(&read(given)?, debug),
            "writeMemory" => memory::write(&read(given)?, debug),
            "disassemble" => memory::disassemble(&read(given)?, self.dialect, debug),
            _ => bail!("beamstep does not take the request `{command}`"),
        }
    }
}
