//! What every machine has in common.
