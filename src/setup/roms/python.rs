//! Finding a Python that has pip, however it was installed.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

/// On Windows, pyenv's is a batch file, and python.org's installer puts only `py` on the path.
const NAMES: &[&str] = if cfg!(windows) {
    &["python3.exe", "python.exe", "python.bat", "py.exe"]
} else {
    &["python3", "python"]
};

const PRINT_BASE: &str = "import sys; sys.stdout.buffer.write(sys._base_executable.encode())";

/// Looks on the path, and then beside this program, where a wheel's environment has one. Where none
/// will do, it gives the usual name, whose failure will say why.
pub fn find() -> OsString {
    let path = env::var_os("PATH").unwrap_or_default();
    let own_folder =
        env::current_exe().and_then(dunce::canonicalize).map(|it| it.with_file_name(""));
    let folders = env::split_paths(&path).chain(own_folder).filter(|folder| folder.is_absolute());
    let mut pythons = folders.flat_map(|folder| NAMES.iter().map(move |name| folder.join(name)));
    pythons.find_map(with_pip).map_or(NAMES[0].into(), Into::into)
}

/// The environments of uv and pipx may have no pip, but the Python that they were made from does. A
/// name may also lead only to the advertisement of Microsoft's Store.
fn with_pip(python: PathBuf) -> Option<PathBuf> {
    let has_pip = |python: &PathBuf| ask(python, ["-m", "pip", "--version"]).is_some();
    python.symlink_metadata().ok()?;
    if has_pip(&python) {
        return Some(python);
    }
    ask(&python, ["-I", "-c", PRINT_BASE]).map(PathBuf::from).filter(has_pip)
}

/// What it prints, if it succeeds.
fn ask(python: &Path, arguments: [&str; 3]) -> Option<String> {
    // `python -m` looks for modules in the working folder, so that is an empty one.
    let folder = tempfile::tempdir().ok()?;
    let output = Command::new(python).args(arguments).current_dir(folder.path()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
