//! Starting again on a fresh machine, with the same breakpoints: on request, or after a rebuild.

use std::time::Instant;

use anyhow::{Result, bail};

use super::DebugSession;
use super::console_host::ConsoleHost;
use super::file_watch::{FileWatch, Watch};
use crate::debug::debugger::StopReason;
use crate::files;
use crate::machine::LoadingFailed;
use crate::media::Media;
use crate::script::{Host, LineError, Session, Start, alarm_of, is_failure};

/// A machine that has been started, and is ready to take the place of the session's.
pub struct Fresh {
    session: Session,
    failure: Option<anyhow::Error>,
    resumes: bool,
}

impl DebugSession {
    /// Runs `start` on a fresh machine. A file that is at fault is an error; a line that fails is not.
    pub fn prepare(&mut self, start: &Start, host: &mut dyn Host) -> Result<Fresh> {
        self.prepare_in(start.session()?, start, host)
    }

    pub(super) fn prepare_in(
        &mut self,
        mut session: Session,
        start: &Start,
        host: &mut dyn Host,
    ) -> Result<Fresh> {
        session.timeline_mut().keep_densely();
        let is_guests_fault = |error: &anyhow::Error| {
            let line = error.downcast_ref::<LineError>();
            alarm_of(error).is_some()
                || line.is_some_and(|line| is_failure(error) && !line.cause.is::<LoadingFailed>())
        };
        let host = &mut ConsoleHost::new(&mut self.debugger, host);
        let failure = match start.run(&mut session, host) {
            Err(error) if !is_guests_fault(&error) => return Err(error),
            ran => ran.err(),
        };
        session.record();
        Ok(Fresh { session, failure, resumes: true })
    }

    pub fn adopt(&mut self, Fresh { session, failure, resumes }: Fresh) {
        self.past_generations = self.generation() + 1;
        (self.session, self.failed_line) = (session, None);
        match failure {
            Some(error) => self.fail(&error),
            None if resumes => self.resume(),
            None => self.stop(StopReason::Pause),
        }
    }

    /// Call it before the first load, so that a build that ends during it is not missed.
    pub fn watch(&mut self, start: &Start, resumes: bool) {
        let files = FileWatch::new(start.file.iter().chain(&start.symbols).cloned());
        self.watch = Some(Watch { start: start.clone(), files, resumes });
    }

    pub fn watched(&self) -> Option<&Start> {
        self.watch.as_ref().map(|watch| &watch.start)
    }

    /// Once the watched files have changed and come to rest, the machine that they make.
    pub fn check_watch(&mut self, now: Instant, host: &mut dyn Host) -> Option<Result<Fresh>> {
        let watch = self.watch.as_mut()?;
        watch.files.include(self.session.files().iter().cloned());
        if !watch.files.has_settled(now) {
            return None;
        }
        if self.failed_line.is_none() {
            watch.resumes = !self.is_paused;
        }
        let (start, resumes) = (watch.start.clone(), watch.resumes);
        let fresh = self.check_tapes().and_then(|()| self.prepare(&start, host));
        Some(fresh.map(|fresh| Fresh { resumes, ..fresh }))
    }

    /// A tape that is cut short would start to load, and so replace a machine that works.
    fn check_tapes(&self) -> Result<()> {
        for path in self.session.files() {
            if let Ok(Media::Tape(tape)) = files::open(path).map(|opened| opened.media)
                && let Some(damage) = tape.damage()
            {
                bail!("{}: {damage}", path.display());
            }
        }
        Ok(())
    }
}
