//! When each frame is due. Speed comes from the host's clock, and never from its display.

use std::time::{Duration, Instant};

/// After a longer hold-up, catching up would be a lurch, so the time is given up for lost.
const LONGEST_DEBT: Duration = Duration::from_millis(250);

pub struct Pacer {
    due: Instant,
}

impl Pacer {
    /// A pacer whose first frame is due `now`.
    pub fn new(now: Instant) -> Self {
        Self { due: now }
    }

    pub fn time_to_wait(&self, now: Instant) -> Duration {
        self.due.saturating_duration_since(now)
    }

    /// Notes that a frame of this length has run. The next is due that long after this one was, so
    /// late wake-ups do not add up.
    pub fn frame_ran(&mut self, length: Duration, now: Instant) {
        if now > self.due + LONGEST_DEBT {
            self.due = now;
        }
        self.due += length;
    }
}
