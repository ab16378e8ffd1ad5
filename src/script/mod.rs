//! The script language and the test runner.
