//! Rewind: copies of the machine's state, and the events that were applied between them.
//!
//! Any moment is reached by returning to the copy before it and running forward, which is exact.
//! The machine at a moment is the machine after every event of that moment.

mod history;
mod keyframes;
mod steps;

use std::sync::Arc;

pub use history::{ByteHistory, PastWrite, Sweep};
use keyframes::Keyframes;
pub use steps::{Direction, Stride};

use crate::common::{Observer, Ticks};
use crate::machine::{Event, Machine, Stop};

/// The recorded life of one machine, which may have been taken back into its past.
#[derive(Clone)]
pub struct Timeline {
    /// The record of how the program was loaded, if it ends where this one starts.
    loading: Option<Arc<Self>>,
    /// The earliest moment, with its picture, since no frame before it can be run to draw one.
    first: Arc<Machine>,
    keyframes: Keyframes,
    /// Everything applied since `first`, in order.
    events: Vec<(Ticks, Event)>,
    /// Where the machine was last seen.
    position: Ticks,
    end: Ticks,
    end_frame: u64,
    rewritten_from: Option<Ticks>,
    /// The last position from which steps back were prepared.
    prepared_at: Option<Ticks>,
}

/// Where a replay should end.
#[derive(Clone, Copy)]
enum Goal {
    /// The end of the first instruction that reaches this time.
    Time(Ticks),
    FrameStart(u64),
}

/// A picture is right once a whole frame has run, and a replay may start anywhere in a frame.
const FRAMES_TO_REDRAW: u64 = 2;

/// A Rust program may set registers and call a routine without end.
const MOST_SPARSE_EVENTS: usize = 1 << 18;

impl Goal {
    fn is_reached(self, machine: &Machine) -> bool {
        match self {
            Self::Time(time) => machine.now() >= time,
            Self::FrameStart(frame) => machine.beam().frame >= frame,
        }
    }

    fn time_limit(self) -> Ticks {
        match self {
            Self::Time(time) => time,
            Self::FrameStart(_) => Ticks::MAX,
        }
    }
}

impl Timeline {
    /// Starts to record `machine`, so that any moment of the last minutes is quick to reach.
    pub fn new(machine: &mut Machine) -> Self {
        let mut timeline = Self::sparse(machine);
        timeline.keep_densely();
        timeline
    }

    /// Starts a record that costs little, on which only the last seconds are quick to reach.
    pub fn sparse(machine: &mut Machine) -> Self {
        machine.keep_journal(true);
        machine.take_journal();
        let mut first = machine.clone();
        first.keep_journal(false);
        first.mixer_mut().set_on(false);
        first.trace_fetches(false);
        Self {
            keyframes: Keyframes::new(machine.spec().frame_ticks),
            loading: None,
            first: Arc::new(first),
            events: Vec::new(),
            position: machine.now(),
            end: machine.now(),
            end_frame: machine.beam().frame,
            rewritten_from: Some(0),
            prepared_at: None,
        }
    }

    /// Makes a sparse record like any other from now on.
    pub fn keep_densely(&mut self) {
        self.keyframes.is_dense = true;
    }

    /// Forgets everything, and starts again from the machine's present.
    pub fn restart(&mut self, machine: &mut Machine) {
        let is_dense = self.keyframes.is_dense;
        *self = Self::sparse(machine);
        self.keyframes.is_dense = is_dense;
    }

    /// Minutes of tape would crowd the game off the record, so it starts again after them.
    pub fn end_loading(&mut self, machine: &mut Machine) {
        self.record(machine);
        let keyframes = Keyframes::new(machine.spec().frame_ticks);
        let loading = Self { keyframes, ..self.clone() };
        self.restart(machine);
        self.loading = Some(Arc::new(loading));
    }

    /// Moves the start of the record back to a moment of the loading.
    pub fn start_within_loading(&mut self, time: Ticks) {
        let Some(mut loading) = self.loading.take().map(Arc::unwrap_or_clone) else { return };
        let first = loading.copy_at(time);
        let events = loading.events.split_off(loading.events_by(time));
        (loading.position, loading.end) = (first.now(), first.now());
        self.keyframes.count_earlier_events(events.len());
        self.events.splice(..0, events);
        (self.first, self.loading) = (Arc::new(first), Some(Arc::new(loading)));
        self.rewritten_from = Some(0);
    }

    /// The machine as the record began, before any event of that moment.
    pub fn first(&self) -> &Machine {
        &self.first
    }

    pub fn loading(&self) -> Option<&Self> {
        self.loading.as_deref()
    }

    /// The moment this many frames before `time`.
    pub fn frames_before(&self, time: Ticks, frames: u64) -> Ticks {
        time.saturating_sub(frames * Ticks::from(self.first.spec().frame_ticks))
    }

    /// The events from `first` to `last`, both included.
    pub fn events_between(&self, first: Ticks, last: Ticks) -> &[(Ticks, Event)] {
        let events = &self.events[..self.events_by(last)];
        &events[events.partition_point(|&(when, _)| when < first)..]
    }

    /// When the first of those events comes, or else `last`.
    pub fn next_event_by(&self, first: Ticks, last: Ticks) -> Ticks {
        self.events_between(first, last).first().map_or(last, |&(time, _)| time)
    }

    /// The earliest and the latest moment on record.
    pub fn times(&self) -> (Ticks, Ticks) {
        (self.first.now(), self.end)
    }

    /// The frames that hold the earliest and the latest moment.
    pub fn frames(&self) -> (u64, u64) {
        (self.first.beam().frame, self.end_frame)
    }

    /// Whether the machine is in its past, so that running it repeats what was recorded.
    pub fn is_replaying(&self) -> bool {
        self.position < self.end
    }

    pub fn events(&self) -> &[(Ticks, Event)] {
        &self.events
    }

    /// The earliest moment since the last call at which an event was added or a future dropped.
    /// What was worked out by a replay that reached it no longer holds.
    pub fn take_rewrite(&mut self) -> Option<Ticks> {
        self.rewritten_from.take()
    }

    /// For a timeline that takes another's place, of which nothing that was worked out holds.
    pub fn rewrite_all(&mut self) {
        self.rewritten_from = Some(0);
    }

    /// Takes in whatever was done to the machine behind the timeline's back. If that was in the
    /// past, it starts a new future; another machine starts a new record.
    pub fn record(&mut self, machine: &mut Machine) {
        if !machine.is_copy_of(&self.first)
            || machine.now() < self.position
            || !self.keyframes.is_dense && self.events.len() > MOST_SPARSE_EVENTS
        {
            return self.restart(machine);
        }
        let journal = machine.take_journal();
        if journal.is_empty() && machine.now() == self.position {
            return;
        }
        let position = self.position;
        if self.is_replaying() || !journal.is_empty() {
            self.events.truncate(self.events_by(position));
            self.keyframes.forget_after(position);
            self.rewritten_from = Some(self.rewritten_from.unwrap_or(position).min(position));
        }
        self.events.extend(journal);
        self.end = position;
        self.arrive(machine);
    }

    /// [`Machine::run`], on the record.
    pub fn run(
        &mut self,
        machine: &mut Machine,
        until: Ticks,
        observer: Option<&mut dyn Observer>,
    ) -> Stop {
        self.record(machine);
        let stop = self.replay(machine, until, observer);
        self.arrive(machine);
        stop
    }

    pub fn run_frame(&mut self, machine: &mut Machine) {
        self.run(machine, Ticks::MAX, None);
    }

    /// Takes the machine, in silence, to the end of the first instruction that reaches `time`, or
    /// to the nearer end of the record.
    pub fn go_to(&mut self, machine: &mut Machine, time: Ticks) {
        self.record(machine);
        self.seek(machine, Goal::Time(time.clamp(self.first.now(), self.end)));
    }

    /// As [`Self::go_to`], but it runs on past the end of the record if need be.
    pub fn reach(&mut self, machine: &mut Machine, time: Ticks) {
        self.record(machine);
        self.seek(machine, Goal::Time(time.max(self.first.now())));
    }

    /// Takes the machine to the start of a frame, or to the nearer end of the record.
    pub fn go_to_frame(&mut self, machine: &mut Machine, frame: u64) {
        self.record(machine);
        let goal =
            if frame > self.end_frame { Goal::Time(self.end) } else { Goal::FrameStart(frame) };
        self.seek(machine, goal);
    }

    /// A silent copy of the machine from some moment up to `time`, for [`Self::replay`]. Its
    /// picture is stale until it has run a whole frame.
    pub fn copy_before(&self, time: Ticks) -> Machine {
        let mut copy = Machine::clone(&self.first);
        self.restore(&mut copy, self.keyframes.last_where(|keyframe| keyframe.now <= time));
        copy
    }

    /// As [`Self::copy_before`], but at the end of the first instruction that reaches `time`.
    pub fn copy_at(&self, time: Ticks) -> Machine {
        let mut copy = self.copy_before(time);
        while copy.now() < time {
            self.replay(&mut copy, time, None);
        }
        copy
    }

    /// A silent copy of the machine at the start of a frame, or at the earliest moment if that is
    /// later, with its picture.
    pub fn copy_at_frame(&self, frame: u64) -> Machine {
        let mut copy = Machine::clone(&self.first);
        self.restore(&mut copy, self.keyframe_for(Goal::FrameStart(frame)));
        while copy.beam().frame < frame {
            self.replay(&mut copy, Ticks::MAX, None);
        }
        copy
    }

    /// [`Machine::run`] for a copy, which gets the recorded events as their times come.
    pub fn replay(
        &self,
        machine: &mut Machine,
        until: Ticks,
        mut observer: Option<&mut dyn Observer>,
    ) -> Stop {
        loop {
            let next = self.events_by(machine.now());
            let limit = self.events.get(next).map_or(until, |&(time, _)| time.min(until));
            let observer = observer.as_mut().map(|observer| &mut **observer as &mut dyn Observer);
            let stop = machine.run(limit, observer);
            self.apply_due(machine, next);
            if stop != Stop::default() || machine.now() >= until {
                return stop;
            }
        }
    }

    /// As [`Self::replay`], on through the ends of frames and any stops.
    pub fn replay_to(&self, machine: &mut Machine, time: Ticks, observer: &mut dyn Observer) {
        while machine.now() < time {
            self.replay(machine, time, Some(observer));
        }
    }

    /// How many events have happened by `time`.
    fn events_by(&self, time: Ticks) -> usize {
        self.events.partition_point(|&(when, _)| when <= time)
    }

    fn apply_due(&self, machine: &mut Machine, next: usize) {
        for (_, event) in &self.events[next..self.events_by(machine.now())] {
            machine.apply(event.clone()).expect("the same machine has taken this event before");
        }
        machine.take_journal();
    }

    /// Notes where the machine now is, which may be past the end of the record.
    fn arrive(&mut self, machine: &Machine) {
        self.position = machine.now();
        if self.position >= self.end {
            (self.end, self.end_frame) = (self.position, machine.beam().frame);
        }
        self.keyframes.pass(machine, self.events_by(self.position));
        if let Some(frame) = self.keyframes.new_first_frame() {
            self.forget_before(frame + FRAMES_TO_REDRAW);
        }
    }

    fn forget_before(&mut self, frame: u64) {
        let first = self.copy_at_frame(frame);
        if first.now() <= self.position {
            let forgotten = self.events_by(first.now());
            self.events.drain(..forgotten);
            self.keyframes.forget_up_to(first.now(), forgotten);
            (self.first, self.loading) = (Arc::new(first), None);
        }
    }

    /// The latest keyframe from which a replay reaches `goal` with the right picture.
    fn keyframe_for(&self, goal: Goal) -> Option<&keyframes::Keyframe> {
        // A CPC's frame can last a good deal longer than the usual one.
        let margin = (FRAMES_TO_REDRAW + 1) * Ticks::from(self.first.spec().frame_ticks);
        self.keyframes.last_where(|keyframe| match goal {
            Goal::Time(time) => keyframe.now + margin <= time,
            Goal::FrameStart(frame) => keyframe.beam.frame + FRAMES_TO_REDRAW <= frame,
        })
    }

    /// Puts a keyframe's state, or the earliest, into a machine.
    fn restore(&self, machine: &mut Machine, keyframe: Option<&keyframes::Keyframe>) {
        match keyframe {
            Some(keyframe) => machine.return_to(&keyframe.checkpoint),
            None => machine.return_to_copy(&self.first),
        }
        self.apply_due(machine, keyframe.map_or(0, |keyframe| keyframe.events));
    }

    fn seek(&mut self, machine: &mut Machine, goal: Goal) {
        if matches!(goal, Goal::Time(time) if time == machine.now()) {
            return;
        }
        let was_heard = machine.mixer().is_on();
        machine.mixer_mut().set_on(false);
        let keyframe = self.keyframe_for(goal);
        let keyframe_is_nearer = keyframe.is_some_and(|keyframe| keyframe.time() > machine.now());
        if goal.is_reached(machine) || keyframe_is_nearer {
            self.restore(machine, keyframe);
        }
        while !goal.is_reached(machine) {
            self.replay(machine, goal.time_limit(), None);
            let events = self.events_by(machine.now());
            self.keyframes.pass(machine, events);
            self.keyframes.pass_slowly(machine, events);
        }
        machine.mixer_mut().set_on(was_heard);
        self.arrive(machine);
    }
}
