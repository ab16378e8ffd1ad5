//! A frame, a scanline or an instruction, forward or back.

use super::keyframes::{Keyframe, NEARBY_EVERY_FRAMES};
use super::{Goal, Timeline};
use crate::common::{Flow, Interests, Observer, Registers, Step, Ticks, Verdict};
use crate::machine::Machine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// To the nearest start of a frame.
    Frame,
    /// To the start of the next or the previous scanline.
    Scanline,
    /// The whole wait after a `HALT`, with the interrupt that ends it, is one step.
    Instruction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Back,
}

/// A `HALT` that no interrupt ends is stepped through this many frames at a time.
const LONGEST_WAIT_FRAMES: Ticks = 2;

/// How far back the debugger's trace of a frame, and a step, start their replays.
const LOOK_BACK_FRAMES: [Ticks; 2] = [64, 5];

impl Timeline {
    /// Leaves keyframes close behind the machine, so that the next steps back have little to replay.
    /// It is a job for an idle moment, and gives whether there was anything to do.
    pub fn prepare_steps_back(&mut self) -> bool {
        if self.prepared_at.replace(self.position) == Some(self.position) {
            return false;
        }
        let frame_ticks = Ticks::from(self.first.spec().frame_ticks);
        let is_far_from_a_keyframe = |&time: &Ticks| {
            let kept = self
                .keyframes
                .last_where(|keyframe| keyframe.now <= time)
                .map_or(self.first.now(), Keyframe::time);
            time > kept + 2 * NEARBY_EVERY_FRAMES * frame_ticks
        };
        let times =
            LOOK_BACK_FRAMES.map(|frames| self.position.saturating_sub(frames * frame_ticks));
        let Some(time) = times.into_iter().find(is_far_from_a_keyframe) else { return false };
        let mut copy = self.copy_before(time);
        while copy.now() < self.position {
            self.keyframes.pass_slowly(&copy, self.events_by(copy.now()));
            self.replay(&mut copy, self.position, None);
        }
        true
    }

    /// Takes one step, in silence. Going back ends at the earliest moment on record.
    pub fn step(&mut self, machine: &mut Machine, stride: Stride, direction: Direction) {
        self.record(machine);
        let (now, beam, spec) = (machine.now(), machine.beam(), machine.spec());
        let line_start = now.saturating_sub((beam.t % spec.line_ticks).into());
        let longest_wait = LONGEST_WAIT_FRAMES * Ticks::from(spec.frame_ticks);
        match (stride, direction) {
            (Stride::Frame, Direction::Forward) => {
                self.seek(machine, Goal::FrameStart(beam.frame + 1));
            }
            (Stride::Frame, Direction::Back) => {
                // Only within an instruction's length of its start can this be the frame's start.
                if beam.line == 0 {
                    self.seek(machine, Goal::FrameStart(beam.frame.saturating_sub(1)));
                    if self.next_frame_start(machine) >= now {
                        return;
                    }
                }
                self.seek(machine, Goal::FrameStart(beam.frame));
            }
            (Stride::Scanline, Direction::Forward) => {
                self.seek(machine, Goal::Time(line_start + Ticks::from(spec.line_ticks)));
            }
            (Stride::Scanline, Direction::Back) => {
                self.go_to(machine, line_start.saturating_sub(spec.line_ticks.into()));
            }
            (Stride::Instruction, Direction::Forward) => {
                let mut next = InstructionEnds { before: Ticks::MAX, last: None, stop: true };
                while next.last.is_none() && machine.now() < now + longest_wait {
                    self.run(machine, now + longest_wait, Some(&mut next));
                }
            }
            (Stride::Instruction, Direction::Back) => {
                let earliest = now.saturating_sub(longest_wait);
                let mut ends = InstructionEnds { before: now, last: None, stop: false };
                let mut copy = self.copy_at(earliest);
                self.replay_to(&mut copy, now, &mut ends);
                self.go_to(machine, ends.last.unwrap_or(earliest));
            }
        }
    }

    fn next_frame_start(&self, machine: &Machine) -> Ticks {
        let mut copy = machine.clone();
        self.replay(&mut copy, Ticks::MAX, None);
        copy.now()
    }
}

/// Notes the last place before a time at which stepping by instructions would stop.
struct InstructionEnds {
    before: Ticks,
    last: Option<Ticks>,
    stop: bool,
}

impl Observer for InstructionEnds {
    fn interests(&self) -> Interests {
        Interests::EVERY_STEP
    }

    fn stepped(&mut self, step: &Step, _: &Registers) -> Verdict {
        let is_waiting = step.flow == Flow::Halted && step.pc == step.next;
        if is_waiting || step.end >= self.before {
            return Verdict::Continue;
        }
        self.last = Some(step.end);
        if self.stop { Verdict::Stop } else { Verdict::Continue }
    }
}
