//! Times `beamstep bench` beside Debian's Fuse and MAME, on real programs in play.
//!
//! Both emulators run the same frames from the same snapshot, in turns. The figure is CPU time, the
//! least of several rounds, less the time to start and run a few frames. Arguments filter by name.

mod timing;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use timing::{beamstep, time};

const PROGRAMS: &str = include_str!("programs.tsv");
const ROUNDS: usize = 5;
const START_UP_FRAMES: u32 = 50;

struct Peer {
    name: &'static str,
    /// The part of the corpus that it runs.
    folder: &'static str,
    snapshot: &'static str,
    frames: u32,
    command: fn(snapshot: &str, frames: u32) -> Command,
}

const PEERS: [Peer; 2] = [
    Peer { name: "Fuse", folder: "zx/", snapshot: "game.szx", frames: 4_000, command: fuse },
    Peer { name: "MAME", folder: "cpc/", snapshot: "game.sna", frames: 2_000, command: mame },
];

fn fuse(snapshot: &str, frames: u32) -> Command {
    // Fuse ignores SIGTERM.
    let mut command = Command::new("timeout");
    command.args("-s KILL 120 fuse-sdl --machine 48 --no-sound --speed 1000000".split(' '));
    command.args("--no-autosave-settings --no-statusbar --graphics-filter normal".split(' '));
    let exit = format!("break time 0 if spectrum:frames >= {frames}\ncommands 1\nexit 0\nend");
    command.args(["--snapshot", snapshot, "--debugger-command", &exit]);
    command.env("SDL_VIDEODRIVER", "dummy");
    command
}

fn mame(snapshot: &str, frames: u32) -> Command {
    // Debian keeps it in a folder that is not on root's path.
    let mut command = Command::new("mame");
    command.env("PATH", format!("{}:/usr/games", env::var("PATH").unwrap_or_default()));
    command.args("cpc464 -noreadconfig -rompath . -snapshot_directory .".split(' '));
    command.args(["-dump", snapshot, "-bench", &(frames / 50).to_string()]);
    command
}

fn bench(snapshot: &str, frames: u32) -> Command {
    beamstep(&["bench", snapshot, "--frames", &frames.to_string()])
}

/// Frames a second: ours, and the peer's.
fn race(peer: &Peer, program: &Path, script: &str, folder: &Path) -> Result<[f64; 2]> {
    let mut prepare = beamstep(&["run"]);
    prepare.arg(program).args(script.split(';').flat_map(|line| ["-e", line.trim()]));
    prepare.args(["-e", &format!("snapshot {}", peer.snapshot)]);
    time(prepare, folder)?;

    let mut least = [[f64::MAX; 2]; 2];
    for _ in 0..ROUNDS {
        for (command, least) in [bench, peer.command].into_iter().zip(&mut least) {
            for (frames, least) in [0, peer.frames].into_iter().zip(least) {
                *least = least.min(time(command(peer.snapshot, START_UP_FRAMES + frames), folder)?);
            }
        }
    }
    Ok(least.map(|[start_up, whole]| f64::from(peer.frames) / (whole - start_up)))
}

fn main() -> Result<()> {
    let corpus = env::var_os("BEAMSTEP_CORPUS").context("BEAMSTEP_CORPUS names no folder")?;
    let corpus = PathBuf::from(corpus).canonicalize()?;
    let filters: Vec<_> =
        env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let wanted =
        |file: &str| filters.is_empty() || filters.iter().any(|filter| file.contains(filter));
    let folder = tempfile::tempdir()?;
    time(beamstep(&["roms", "export", "."]), folder.path())?;

    for peer in &PEERS {
        let programs = PROGRAMS.lines().filter_map(|line| line.split_once('\t'));
        let mut ratios = Vec::new();
        for (file, script) in
            programs.filter(|(file, _)| file.starts_with(peer.folder) && wanted(file))
        {
            if ratios.is_empty() {
                println!(
                    "{:40} {:>9} {:>9} {:>6}",
                    "frames a second", "Beamstep", peer.name, "ratio"
                );
            }
            let [ours, theirs] = race(peer, &corpus.join(file), script, folder.path())?;
            println!("{file:40} {ours:9.0} {theirs:9.0} {:6.1}", ours / theirs);
            ratios.push(ours / theirs);
        }
        ratios.sort_by(f64::total_cmp);
        if let Some(worst) = ratios.first() {
            let median = f64::midpoint(ratios[(ratios.len() - 1) / 2], ratios[ratios.len() / 2]);
            println!("median {median:.1} times {}, worst {worst:.1}\n", peer.name);
        }
    }
    Ok(())
}
