//! Watching the CPU without changing what it does.

use std::ops::BitOr;
use std::sync::Arc;

use super::{Focus, Interests, Place, Registers, Ticks};

/// What a step did to the flow of control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Anything not named below: an untaken branch and one pass of a block instruction too.
    Straight,
    /// A taken `JP nn`, `JR` or `DJNZ`.
    Jump,
    /// `JP (HL)`, `JP (IX)` or `JP (IY)`.
    ComputedJump,
    /// A taken `CALL`, or an `RST`.
    Call,
    /// A taken `RET`, `RETI` or `RETN`.
    Return,
    /// An interrupt or NMI was accepted. The step's `pc` is the address that it will return to.
    Interrupt,
    /// `LD SP,...`.
    StackLoad,
    /// A `HALT`, or a stretch of the wait after it.
    Halted,
    /// Skipped passes of a loop that only polls a port and changes nothing.
    Polled,
    /// `ED FF`, which does nothing, and which WinAPE's assembler writes for `brk`.
    Trap,
}

impl Flow {
    /// The interest that asks for steps of this kind.
    #[inline]
    pub const fn interest(self) -> Interests {
        match self {
            Self::Straight => Interests::STRAIGHT,
            Self::Jump => Interests::JUMPS,
            Self::Trap => Interests::TRAPS,
            _ => Interests::CALLS,
        }
    }
}

/// One instruction or interrupt entry that has just ended.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Where the instruction began.
    pub pc: Place,
    /// Where the next will.
    pub next: Place,
    pub flow: Flow,
    pub start: Ticks,
    pub end: Ticks,
    /// T-states lost to contention or wait states since the last step that was reported.
    pub waited: u32,
    /// How many passes of a waiting loop were skipped in it. Those of a `Polled` step are like the
    /// pass that follows it, and those of a jump run from `next` to `pc`.
    pub skipped_passes: u32,
}

/// A store to RAM. A store to ROM that reaches no RAM is not reported.
#[derive(Clone, Copy, Debug)]
pub struct Write {
    /// When its bus cycle ended.
    pub time: Ticks,
    /// Where the instruction began.
    pub pc: Place,
    pub place: Place,
    /// The place in the machine's RAM, whatever is paged in.
    pub offset: u32,
    pub old: u8,
    pub new: u8,
    /// Whether a `PUSH`, a call or an interrupt made it.
    pub is_push: bool,
}

impl Write {
    /// The interests that ask for writes of this kind.
    #[inline]
    pub const fn interest(is_push: bool) -> Interests {
        if is_push { Interests::WRITES.union(Interests::PUSHES) } else { Interests::WRITES }
    }
}

/// A read of data: not of an opcode or its operands.
#[derive(Clone, Copy, Debug)]
pub struct Read {
    /// When its bus cycle ended.
    pub time: Ticks,
    /// Where the instruction began.
    pub pc: Place,
    pub place: Place,
    pub value: u8,
}

/// An `IN` or an `OUT`.
#[derive(Clone, Copy, Debug)]
pub struct PortAccess {
    /// When its bus cycle ended.
    pub time: Ticks,
    /// Where the instruction began.
    pub pc: Place,
    pub port: u16,
    pub value: u8,
}

/// Whether to carry on. A stop takes effect when the current instruction ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Continue,
    Stop,
}

/// A run stops if either asks.
impl BitOr for Verdict {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        if self == Self::Stop { self } else { other }
    }
}

impl Verdict {
    #[inline]
    pub fn stop_if(stops: bool) -> Self {
        if stops { Self::Stop } else { Self::Continue }
    }
}

/// Hears what the CPU does. A step's reads, writes and port accesses come before the step itself.
pub trait Observer {
    /// Asked each time the machine starts to run.
    fn interests(&self) -> Interests;

    /// Where it wants more than that. It is asked at the same times.
    fn focus(&self) -> Option<Arc<Focus>> {
        None
    }

    /// `registers` are as the step left them.
    fn stepped(&mut self, _step: &Step, _registers: &Registers) -> Verdict {
        Verdict::Continue
    }

    /// The run is over, with this many T-states of waiting that no step has reported.
    fn run_ended(&mut self, _waited: u32) {}

    fn read(&mut self, _read: &Read) -> Verdict {
        Verdict::Continue
    }

    fn wrote(&mut self, _write: &Write) -> Verdict {
        Verdict::Continue
    }

    fn port_read(&mut self, _access: &PortAccess) -> Verdict {
        Verdict::Continue
    }

    fn port_written(&mut self, _access: &PortAccess) -> Verdict {
        Verdict::Continue
    }
}
