//! What the program is doing, followed once for all the tools that watch a run.

use std::sync::Arc;

use super::calls::{Calls, Path};
use super::idle::Idle;
use crate::common::{
    Focus, Interests, Observer, Place, PortAccess, Read, Registers, Step, Ticks, Verdict, Write,
};
use crate::machine::Machine;

/// Which calls are open, and whether the program is only waiting.
#[derive(Clone)]
pub struct Activity {
    pub calls: Calls,
    pub idle: Idle,
}

impl Activity {
    /// Starts from a machine's present. `sync` is as for [`Idle::new`].
    pub fn of(machine: &Machine, sync: Option<Place>) -> Self {
        Self { calls: Calls::of(machine), idle: Idle::new(sync) }
    }
}

/// A step, and what it did to the [`Activity`].
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub step: &'a Step,
    /// As the step left them.
    pub registers: &'a Registers,
    /// The calls that were open before it, and how many of them.
    pub path_before: Path,
    pub depth_before: usize,
    /// If it ended in an idle span: as [`Idle::step`] gives.
    pub idled: Option<Ticks>,
}

/// An observer that is told the [`Activity`], which has already taken in what it reports.
///
/// It hears all that the activity needs and all that any tool beside it asks for. A tuple of tools
/// is a tool.
pub trait Tool {
    /// What it needs besides calls, jumps, writes and ports.
    fn interests(&self) -> Interests {
        Interests::empty()
    }

    /// As [`Observer::focus`].
    fn focus(&self) -> Option<Arc<Focus>> {
        None
    }

    fn stepped(&mut self, _progress: Progress, _activity: &Activity) -> Verdict {
        Verdict::Continue
    }

    fn run_ended(&mut self, _waited: u32) {}

    fn read(&mut self, _read: &Read, _activity: &Activity) -> Verdict {
        Verdict::Continue
    }

    fn wrote(&mut self, _write: &Write, _activity: &Activity) -> Verdict {
        Verdict::Continue
    }

    fn port_read(&mut self, _access: &PortAccess, _activity: &Activity) -> Verdict {
        Verdict::Continue
    }

    fn port_written(&mut self, _access: &PortAccess, _activity: &Activity) -> Verdict {
        Verdict::Continue
    }
}

impl Tool for () {}

/// Passes an event on to both tools.
macro_rules! tell_both {
    ($method:ident, $event:ty) => {
        #[inline(always)]
        fn $method(&mut self, event: $event, activity: &Activity) -> Verdict {
            self.0.$method(event, activity) | self.1.$method(event, activity)
        }
    };
}

impl<A: Tool, B: Tool> Tool for (A, B) {
    fn interests(&self) -> Interests {
        self.0.interests() | self.1.interests()
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        Focus::of_both(self.0.focus(), self.1.focus())
    }

    fn run_ended(&mut self, waited: u32) {
        self.0.run_ended(waited);
        self.1.run_ended(waited);
    }

    tell_both!(stepped, Progress);
    tell_both!(read, &Read);
    tell_both!(wrote, &Write);
    tell_both!(port_read, &PortAccess);
    tell_both!(port_written, &PortAccess);
}

/// The observer that keeps an activity up to date for a tool.
#[derive(Clone)]
pub struct Tracked<T> {
    pub activity: Activity,
    pub tool: T,
}

impl<T> Tracked<T> {
    /// Call it after each frame.
    pub fn follow_frame(&mut self, machine: &Machine) {
        self.activity.calls.search_new_stacks(machine);
    }
}

impl<T: Tool> Observer for Tracked<T> {
    fn interests(&self) -> Interests {
        Idle::INTERESTS | self.tool.interests()
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        Focus::of_both(self.tool.focus(), self.activity.idle.focus())
    }

    #[inline(always)]
    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        let Activity { calls, idle } = &mut self.activity;
        let (path_before, depth_before) = (calls.path(), calls.task().frames.len());
        calls.step(step, registers);
        let idled = idle.step(step, registers);
        let progress = Progress { step, registers, path_before, depth_before, idled };
        self.tool.stepped(progress, &self.activity)
    }

    fn run_ended(&mut self, waited: u32) {
        self.tool.run_ended(waited);
    }

    #[inline]
    fn read(&mut self, read: &Read) -> Verdict {
        self.tool.read(read, &self.activity)
    }

    #[inline(always)]
    fn wrote(&mut self, write: &Write) -> Verdict {
        self.activity.idle.wrote(write);
        self.tool.wrote(write, &self.activity)
    }

    #[inline]
    fn port_read(&mut self, access: &PortAccess) -> Verdict {
        self.activity.idle.port_read(access.port);
        self.tool.port_read(access, &self.activity)
    }

    #[inline]
    fn port_written(&mut self, access: &PortAccess) -> Verdict {
        self.activity.idle.port_written(access.time);
        self.tool.port_written(access, &self.activity)
    }
}
