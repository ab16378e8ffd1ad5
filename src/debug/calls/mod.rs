//! A shadow call stack: which routine is running, who called it, and in which cooperative task.
//!
//! Z80 code returns with `POP` and `JP (HL)`, jumps with `PUSH` and `RET`, and points SP at
//! graphics. So calls are matched by where their return addresses lie, and a load of SP means
//! nothing until the next call or return shows whether it led to another stack.

mod task;
mod tree;

pub use task::{Frame, Task};
pub use tree::{Entry, Link, Path};

use self::task::is_below;
use self::tree::Tree;
use super::symbols::Names;
use crate::common::{Flow, Interests, Observer, Place, Registers, Step, Verdict};
use crate::machine::Machine;

/// Past this many stacks, the least used is forgotten.
const MOST_TASKS: usize = 64;
/// The room that compiled code may take for its variables by loading SP.
const LOCALS_BYTES: u16 = 256;
/// How far outside its known extent a stack may be found, through pushes and pops alone.
const PUSHED_BYTES: u16 = 8;
/// A jump this soon after a routine's entry shows that the routine only passes the call on.
const TRAMPOLINE_BYTES: u16 = 4;
/// How much data may follow the call of a helper that comes back with more on the stack.
const INLINE_BYTES: u16 = 2;

/// Follows calls, returns, interrupts and swaps of stack.
///
/// It needs the steps of [`Interests::CALLS`]. With `JUMPS` too, it names interrupt handlers and
/// main loops better.
#[derive(Clone)]
pub struct Calls {
    tree: Tree,
    tasks: Vec<Task>,
    running: usize,
    tasks_seen: u16,
    path: Path,
    sp_loaded: bool,
}

impl Calls {
    /// Starts from a machine's present, with the open calls that can be read off its stack.
    pub fn of(machine: &Machine) -> Self {
        let mut tree = Tree::default();
        let task = Task::new(0, machine.pc(), machine.registers().sp, &mut tree);
        let path = task.path();
        let mut calls =
            Self { tree, tasks: vec![task], running: 0, tasks_seen: 1, path, sp_loaded: false };
        calls.search_new_stacks(machine);
        calls
    }

    /// Reads older calls off the stacks of newly seen tasks. Call it between frames.
    pub fn search_new_stacks(&mut self, machine: &Machine) {
        for index in 0..self.tasks.len() {
            if !std::mem::replace(&mut self.tasks[index].searched, true) {
                let base = self.tasks[index].base;
                let above = self.tasks.iter().map(|task| task.low).filter(|&low| low > base);
                // A neighbour's interrupts and pushes leave stale words under its lowest call.
                let ceiling = above.min().map_or(0, |low| base + (low - base & !1));
                self.tasks[index].find_callers(ceiling, machine, &mut self.tree);
            }
        }
        self.path = self.task().path();
    }

    /// The whole stack of the running task, cut at an interrupt's entry.
    #[inline]
    pub fn path(&self) -> Path {
        self.path
    }

    #[inline]
    pub fn link(&self, path: Path) -> &Link {
        self.tree.link(path)
    }

    /// `path` and then its callers, out to a task's root or an interrupt's entry.
    pub fn outward(&self, path: Path) -> impl Iterator<Item = Path> + '_ {
        std::iter::successors(Some(path), |&path| {
            let link = self.link(path);
            (link.entry == Entry::Call).then_some(link.caller)
        })
    }

    /// The links of [`Self::outward`].
    pub fn links(&self, path: Path) -> impl Iterator<Item = &Link> {
        self.outward(path).map(|path| self.link(path))
    }

    /// Whether `path` is an interrupt's handler, or has been called by one.
    pub fn is_in_handler(&self, path: Path) -> bool {
        self.links(path).any(|link| link.entry == Entry::Interrupt)
    }

    /// What to call the innermost routine of a path.
    pub fn routine_name(&self, path: Path, names: &Names) -> String {
        let link = self.link(path);
        match (link.entry, names.symbol(link.routine)) {
            (Entry::Root, Some(symbol)) => symbol.into(),
            (Entry::Interrupt, None) => format!("interrupt {}", names.address(link.routine)),
            _ => names.short(link.routine),
        }
    }

    /// The task that is running.
    #[inline]
    pub fn task(&self) -> &Task {
        &self.tasks[self.running]
    }

    /// The running task, and the others that have been switched to more than once.
    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        let running = self.task().number;
        self.tasks.iter().filter(move |task| task.turns > 1 || task.number == running)
    }

    /// Takes in a step, with the registers that it left.
    #[inline(always)]
    pub fn step(&mut self, step: &Step, registers: &Registers) {
        if step.flow != Flow::Straight && !self.is_unmoved_by(step) {
            self.follow(step, step.next, registers.sp);
        }
    }

    /// Whether this is a jump that changes nothing, as most steps are.
    #[inline(always)]
    pub fn is_unmoved_by(&self, step: &Step) -> bool {
        step.flow == Flow::Jump
            && match self.task().frames.last() {
                Some(top) => {
                    top.returns_to != step.next.address
                        && (top.entry != Entry::Interrupt || top.routine != step.pc)
                }
                None => self.link(self.path).routine <= step.next,
            }
    }

    #[inline(never)]
    fn follow(&mut self, step: &Step, pc: Place, sp: u16) {
        match step.flow {
            Flow::Straight | Flow::Halted | Flow::Polled | Flow::Trap => return,
            Flow::StackLoad => return self.sp_loaded = true,
            Flow::Jump => return self.jumped(step.pc, pc, sp),
            Flow::Call => self.called(step, pc, sp),
            Flow::Interrupt => self.interrupted(step.pc, pc, sp),
            Flow::Return => self.returned(step.pc, pc, sp),
            Flow::ComputedJump => self.jumped_by_register(step.pc, pc, sp),
        }
        self.path = self.task().path();
    }

    #[inline]
    fn jumped(&mut self, from: Place, pc: Place, sp: u16) {
        let task = &mut self.tasks[self.running];
        match task.frames.last() {
            None => return self.tree.extend_root(task.root, pc),
            Some(top) if top.returns_to == pc.address && is_below(top.slot, sp) => {
                _ = task.frames.pop()
            }
            // An interrupt vector leaves room for no more than a jump to the real handler.
            Some(top) if top.routine == from && top.entry == Entry::Interrupt => self.pass_on(pc),
            Some(_) => return,
        }
        self.path = self.task().path();
    }

    #[inline]
    fn called(&mut self, step: &Step, pc: Place, sp: u16) {
        let sp_before = sp.wrapping_add(2);
        if std::mem::take(&mut self.sp_loaded) {
            let owner = self.owner(sp_before, LOCALS_BYTES);
            self.switch_to(owner, step.pc, sp_before);
        }
        let is_restart = pc.address & !0x38 == 0;
        let returns_to = step.pc.address.wrapping_add(if is_restart { 1 } else { 3 });
        let task = &mut self.tasks[self.running];
        task.unwind_to(sp_before);
        if is_below(sp, task.low) {
            task.low = sp;
        }
        let (path, entry, site) = (self.path, Entry::Call, step.pc);
        let frame =
            Frame { path, entry, routine: pc, site, returns_to, slot: sp, sp_was_loaded: false };
        task.open(frame, &mut self.tree);
    }

    fn interrupted(&mut self, site: Place, pc: Place, sp: u16) {
        let sp_was_loaded = std::mem::take(&mut self.sp_loaded);
        let task = &mut self.tasks[self.running];
        // A handler that never returned left a frame here.
        task.frames.pop_if(|top| top.entry == Entry::Interrupt && top.slot == sp);
        let (path, entry) = (self.path, Entry::Interrupt);
        let frame = Frame {
            path,
            entry,
            routine: pc,
            site,
            returns_to: site.address,
            slot: sp,
            sp_was_loaded,
        };
        task.open(frame, &mut self.tree);
    }

    #[inline]
    fn returned(&mut self, from: Place, pc: Place, sp: u16) {
        let slot = sp.wrapping_sub(2);
        let sp_loaded = std::mem::take(&mut self.sp_loaded);
        if self.close(self.running, |frame| frame.slot == slot) {
            return;
        }
        if sp_loaded {
            if !self.resume(|frame| frame.slot == slot) {
                self.switch_to(self.owner(sp, PUSHED_BYTES), pc, sp);
                self.tasks[self.running].unwind_to(sp);
            }
            return;
        }
        let task = &mut self.tasks[self.running];
        if task.frames.is_empty() && is_below(task.base, sp) {
            (task.root, task.base) = (self.tree.root(task.number, pc), sp);
        } else if from.bank.is_rom() && !pc.bank.is_rom() && task.has_pushed_to(sp) {
            // The firmware starts a program with `PUSH` and `RET`, over the address to come back to.
            let (path, entry, site) = (self.path, Entry::Call, from);
            let frame = Frame {
                path,
                entry,
                routine: pc,
                site,
                returns_to: 0,
                slot: sp,
                sp_was_loaded: false,
            };
            task.open(frame, &mut self.tree);
        } else {
            self.went_elsewhere(from, pc, sp);
        }
    }

    fn jumped_by_register(&mut self, from: Place, pc: Place, sp: u16) {
        let slot = sp.wrapping_sub(2);
        let ends = |frame: &Frame| frame.returns_to == pc.address && frame.slot == slot;
        if !self.sp_loaded {
            self.went_elsewhere(from, pc, sp);
        } else if self.close(self.running, ends) || self.resume(ends) {
            self.sp_loaded = false;
        } else {
            self.tasks[self.running].frames.pop_if(|top| is_just_past_call(top, pc));
        }
    }

    /// A `RET` or `JP (HL)` that did not take its address from an open call's slot.
    fn went_elsewhere(&mut self, from: Place, pc: Place, sp: u16) {
        let task = &mut self.tasks[self.running];
        let is_trampoline =
            |top: &Frame| from.address.wrapping_sub(top.routine.address) < TRAMPOLINE_BYTES;
        match task.frames.last() {
            Some(top) if is_below(top.slot, sp) => task.unwind_to(sp),
            Some(top) if top.returns_to != pc.address && is_trampoline(top) => self.pass_on(pc),
            // A C prologue takes its return address off, and leaves a stack frame in its place.
            Some(top) if is_just_past_call(top, pc) => _ = task.frames.pop(),
            _ => {}
        }
    }

    /// Gives the innermost call to the routine at `pc`.
    fn pass_on(&mut self, pc: Place) {
        let task = &mut self.tasks[self.running];
        if let Some(frame) = task.frames.pop() {
            task.open(Frame { routine: pc, ..frame }, &mut self.tree);
        }
    }

    /// Ends a task's innermost call that `ends` picks, with all that it called.
    #[inline]
    fn close(&mut self, task: usize, ends: impl Fn(&Frame) -> bool) -> bool {
        let frames = &mut self.tasks[task].frames;
        let Some(depth) = frames.iter().rposition(ends) else { return false };
        self.sp_loaded = frames[depth].sp_was_loaded;
        frames.truncate(depth);
        true
    }

    /// Switches to the task that is waiting in the call that `ends` picks.
    fn resume(&mut self, ends: impl Fn(&Frame) -> bool + Copy) -> bool {
        let found = (0..self.tasks.len()).find(|&task| self.close(task, ends));
        found.inspect(|&task| self.switch_to(Some(task), Place::default(), 0)).is_some()
    }

    /// The task whose stack `sp` is on. Stacks grow down, so the nearest base above it wins.
    fn owner(&self, sp: u16, below: u16) -> Option<usize> {
        let owners = self.tasks.iter().enumerate();
        let owners = owners.filter(|(_, task)| task.holds(sp, below, PUSHED_BYTES));
        let nearest =
            owners.min_by_key(|(_, task)| task.base.wrapping_add(PUSHED_BYTES).wrapping_sub(sp));
        nearest.map(|(index, _)| index)
    }

    /// Makes `task` the running one, or else a new task that starts at `pc` and `sp`.
    fn switch_to(&mut self, task: Option<usize>, pc: Place, sp: u16) {
        if task == Some(self.running) {
            return;
        }
        self.running = task.unwrap_or_else(|| {
            if self.tasks.len() == MOST_TASKS {
                let least_used = (0..MOST_TASKS).min_by_key(|&index| self.tasks[index].turns);
                self.tasks.remove(least_used.unwrap_or_default());
            }
            self.tasks.push(Task::new(self.tasks_seen, pc, sp, &mut self.tree));
            self.tasks_seen = self.tasks_seen.saturating_add(1);
            self.tasks.len() - 1
        });
        self.tasks[self.running].turns += 1;
    }
}

fn is_just_past_call(frame: &Frame, pc: Place) -> bool {
    pc.address.wrapping_sub(frame.returns_to) <= INLINE_BYTES
}

impl Observer for Calls {
    fn interests(&self) -> Interests {
        Interests::CALLS | Interests::JUMPS
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        self.step(step, registers);
        Verdict::Continue
    }
}
