//! The script language, the test runner and its reports.

mod args;
pub mod capture;
mod check;
mod commands;
mod diagnosis;
mod failure;
mod line;
mod origin;
pub mod pictures;
mod recorder;
mod run;
pub mod runner;
mod session;
mod source;
mod start;

pub use args::{Args, Formula, quoted};
pub use commands::{Action, COMMANDS, Command, action, command_names};
pub use failure::{Failure, LineError, is_failure};
pub use line::Line;
pub use origin::Origin;
pub use recorder::{Beginning, Recorder};
pub use run::{MOST_FRAMES, Run};
pub use session::{Host, Session, Transcript};
pub use source::{Script, is_script};
pub use start::Start;
