//! The time, kept so that an instruction pays one addition and one branch for it.

/// T-states from an origin that the bus chooses, such as the frame's start.
///
/// It lives in host registers, so a bus's out-of-line paths take and return plain numbers and are
/// never given a reference to it.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    deadline: u32,
    /// See [`super::Bus::BEAT`].
    beat: u32,
    /// The first beat that is not before the deadline, so that `settled` turns 0 there.
    mark: u32,
    /// A time on the beat, counted from the mark.
    settled: i32,
    /// The time since then. It starts each instruction at 0, so the compiler adds up the cycles.
    fresh: u32,
    /// How long cycles have been held up since this was last taken.
    pub(super) waited: u32,
}

impl Clock {
    #[inline(always)]
    pub(super) fn new(now: u32, beat: u32) -> Self {
        Self { deadline: 0, beat, mark: 0, settled: 0, fresh: now, waited: 0 }
    }

    #[inline(always)]
    pub fn now(&self) -> u32 {
        let mark = if self.has_mark() { self.mark } else { 0 };
        mark.wrapping_add_signed(self.settled).wrapping_add(self.fresh)
    }

    /// Where every T-state is a beat, `settled` counts from the origin, for the sake of [`Self::index`].
    #[inline(always)]
    fn has_mark(&self) -> bool {
        self.beat > 1
    }

    /// [`Self::now`] for a clock with no mark, as a register and a constant. Each wait that is
    /// looked up depends on the one before, so contended code runs at the pace of that lookup.
    #[inline(always)]
    pub fn index(&self) -> usize {
        debug_assert!(!self.has_mark());
        self.settled as u32 as usize + self.fresh as usize
    }

    /// The CPU polls the bus again by the first instruction's end at or after this.
    #[inline(always)]
    pub fn deadline(&self) -> u32 {
        self.deadline
    }

    /// A bus may bring the deadline forward, when a port write moves its next event.
    #[inline(always)]
    pub fn set_deadline(&mut self, deadline: u32) {
        self.deadline = deadline;
        if self.has_mark() {
            let mark = deadline.next_multiple_of(self.beat);
            self.settled = self.settled.wrapping_sub_unsigned(mark.wrapping_sub(self.mark));
            self.mark = mark;
        }
    }

    /// T-states until the deadline.
    #[inline(always)]
    pub fn left(&self) -> u32 {
        self.deadline.saturating_sub(self.now())
    }

    /// T-states that the CPU takes by itself.
    #[inline(always)]
    pub fn pass(&mut self, ticks: u32) {
        self.fresh = self.fresh.wrapping_add(ticks);
    }

    /// T-states for which the CPU is held up.
    #[inline(always)]
    pub fn wait(&mut self, ticks: u32) {
        self.waited += ticks;
        // Whichever leaves `fresh` a constant.
        match self.beat {
            1 => self.settled = self.settled.wrapping_add_unsigned(ticks),
            _ => self.pass(ticks),
        }
    }

    /// Waits until this many T-states before a beat.
    #[inline(always)]
    pub fn await_beat(&mut self, early: u32) {
        self.wait(self.slack(early));
    }

    #[inline(always)]
    fn slack(&self, early: u32) -> u32 {
        self.fresh.wrapping_add(early).wrapping_neg() % self.beat
    }

    /// Cycles that take `ticks` by themselves, and with their waits last until `end`.
    #[inline(always)]
    pub fn pass_until(&mut self, ticks: u32, end: u32) {
        self.wait(end - self.now() - ticks);
        self.pass(ticks);
    }

    /// Waits for the beat on which an instruction can start.
    #[inline(always)]
    pub(super) fn start_instruction(&mut self) {
        self.await_beat(0);
        self.settled = self.settled.wrapping_add_unsigned(std::mem::take(&mut self.fresh));
    }

    /// The same, but no time passes if that beat is not before the deadline.
    #[inline(always)]
    pub(super) fn try_to_start_instruction(&mut self) -> bool {
        let slack = self.slack(0);
        self.start_instruction();
        let is_over = if self.has_mark() { self.settled >= 0 } else { self.now() >= self.deadline };
        if is_over {
            std::hint::cold_path();
            (self.fresh, self.waited) = (slack.wrapping_neg(), self.waited - slack);
        }
        !is_over
    }
}
