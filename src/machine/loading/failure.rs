//! A load that fails.

use std::fmt;

/// The machine could not load the tape or the disc. Unlike a bad file, it is a test's failure.
#[derive(Debug)]
pub struct LoadingFailed(pub String);

impl fmt::Display for LoadingFailed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for LoadingFailed {}
