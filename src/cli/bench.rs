//! `beamstep bench`.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;

use super::terminal::{Terminal, say};
use crate::script::{MOST_FRAMES, Start, shell};

const EXAMPLES: &str = "\
Examples:
  beamstep bench game.z80 --frames 20000
  beamstep bench game.tap -e 'press space' --frames 20000 --json";

/// Time the emulator, with every frame's picture and sound made and thrown away
#[derive(clap::Args)]
#[command(after_help = shell::examples(EXAMPLES))]
pub struct Bench {
    /// Frames to time, after the file and the lines
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_FRAMES))]
    frames: u64,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    start: Start,
}

pub fn run(Bench { frames, json, start }: Bench) -> Result<ExitCode> {
    let mut terminal = Terminal::beside_data(json);
    let mut session = start.open(&mut terminal)?;
    session.finish()?;
    terminal.close()?;

    let machine = session.machine_mut();
    machine.mixer_mut().set_on(true);
    let (started, first_tick) = (Instant::now(), machine.now());
    for _ in 0..frames {
        machine.run_frame();
        black_box((machine.picture(), machine.mixer().samples()));
    }
    let seconds = started.elapsed().as_secs_f64();
    let frames_per_second = frames as f64 / seconds;
    let times_real_speed =
        (machine.now() - first_tick) as f64 / f64::from(machine.model().clock_hz()) / seconds;

    say(&match json {
        true => serde_json::json!({
            "machine": machine.model(),
            "frames": frames,
            "seconds": seconds,
            "frames_per_second": frames_per_second,
            "times_real_speed": times_real_speed,
        })
        .to_string(),
        false => format!(
            "{frames} frames in {seconds:.3} s: {frames_per_second:.0} frames/s, {times_real_speed:.0} times a real {}",
            machine.model().title()
        ),
    })?;
    Ok(ExitCode::SUCCESS)
}
