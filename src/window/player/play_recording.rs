//! `--record`: the script of what is played.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use anyhow::{Result, anyhow};

use crate::common::Ticks;
use crate::debug_session::DebugSession;
use crate::files::write_with_folders;
use crate::machine::Event;
use crate::script::Recorder;

pub struct PlayRecording {
    pub recorder: Recorder,
    pub path: PathBuf,
    /// All of them, where the timeline keeps only the last minutes.
    events: Vec<(Ticks, Event)>,
    /// The machine's time and the count of events at the last write.
    written_at: Option<(Ticks, usize)>,
    /// Waiting for the disk would leave a gap in the sound.
    writing: Option<JoinHandle<Result<()>>>,
}

impl PlayRecording {
    pub fn new(recorder: Recorder, path: &Path) -> Self {
        Self { recorder, path: path.into(), events: Vec::new(), written_at: None, writing: None }
    }

    /// Starts to write the script as it now is. An error may be that of the write before.
    pub fn update(&mut self, debug: &mut DebugSession) -> Result<()> {
        debug.record();
        let (machine, recent) = (debug.machine(), debug.timeline().events());
        let first_recent = recent.first().map_or(Ticks::MAX, |&(time, _)| time);
        let (earliest, _) = debug.timeline().times();
        self.events.retain(|&(time, _)| time <= earliest && time < first_recent);
        self.events.extend_from_slice(recent);
        let moment = Some((machine.now(), self.events.len()));
        let is_busy = self.writing.as_ref().is_some_and(|thread| !thread.is_finished());
        if is_busy || std::mem::replace(&mut self.written_at, moment) == moment {
            return Ok(());
        }
        let written = self.wait_for_write();
        let (path, script) = (self.path.clone(), self.recorder.script(&self.events, machine)?);
        self.writing =
            Some(std::thread::spawn(move || write_with_folders(&path, script.as_bytes())));
        written
    }

    pub fn finish(&mut self, debug: &mut DebugSession) -> Result<()> {
        // The last write makes up for any before it.
        self.wait_for_write().ok();
        self.written_at = None;
        self.update(debug).and(self.wait_for_write())
    }

    fn wait_for_write(&mut self) -> Result<()> {
        let joined = self.writing.take().map_or(Ok(Ok(())), JoinHandle::join);
        joined.unwrap_or_else(|_| Err(anyhow!("cannot write {}", self.path.display())))
    }
}
