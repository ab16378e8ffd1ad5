//! What a command gives once it has parsed its line.

use std::sync::Arc;

use anyhow::Result;

use crate::script::Run;

/// What a line does when it runs.
pub type Action = Arc<dyn Fn(&mut Run) -> Result<()> + Send + Sync>;

pub fn action(work: impl Fn(&mut Run) -> Result<()> + Send + Sync + 'static) -> Result<Action> {
    Ok(Arc::new(work))
}
