//! The public test suites in `../shared/suites`, or in the folder that `BEAMSTEP_SUITES` names.

mod formats;
mod fuse;
mod logging_bus;
mod single_step;

use std::path::PathBuf;

fn suite_path(name: &str) -> PathBuf {
    let beside_project =
        || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/suites");
    std::env::var_os("BEAMSTEP_SUITES").map_or_else(beside_project, PathBuf::from).join(name)
}

/// Fails with the first few of `failures`, if there are any.
fn assert_none(failures: &[String], cases: usize) {
    let shown = failures[..failures.len().min(20)].join("\n");
    assert!(failures.is_empty(), "{} of {cases} cases fail:\n{shown}", failures.len());
}
