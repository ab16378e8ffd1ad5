//! The CPU is compiled twice for each bus: with nobody watching, and with an observer attached.
//!
//! The CPU only asks whether an event is wanted. What it takes to describe one is kept here, out
//! of the host's registers.

use crate::common::{
    Flow, Focus, Interests, MemoryMap, Observer, Place, PortAccess, Read, Registers, Step, Ticks,
    Verdict, Write,
};

/// The socket for an observer. `()` is the empty one, and compiles to nothing.
pub trait Probe {
    const ATTACHED: bool;

    /// Whether the observer wants this everywhere.
    fn wants(&self, interest: Interests) -> bool;

    /// Whether it wants this everywhere, or at `address`.
    fn wants_at(&self, interest: Interests, address: u16) -> bool;

    /// Does nothing if nobody is attached.
    fn tell(&mut self, news: impl FnOnce(&mut Attached));

    /// Whether the observer has asked to stop.
    fn stopped(&self) -> bool;

    /// Whether each instruction from `first` to `last` must be run for the observer, and not skipped.
    fn follows(&self, ends: [u16; 2]) -> bool;
}

impl Probe for () {
    const ATTACHED: bool = false;

    #[inline(always)]
    fn wants(&self, _: Interests) -> bool {
        false
    }

    #[inline(always)]
    fn wants_at(&self, _: Interests, _: u16) -> bool {
        false
    }

    #[inline(always)]
    fn tell(&mut self, _: impl FnOnce(&mut Attached)) {}

    #[inline(always)]
    fn stopped(&self) -> bool {
        false
    }

    #[inline(always)]
    fn follows(&self, _: [u16; 2]) -> bool {
        false
    }
}

/// An observer, for the length of one run. Times are those of the bus's clock.
pub struct Attached<'a> {
    observer: &'a mut dyn Observer,
    interests: Interests,
    /// Where it wants each kind of event, by the number of the kind's highest bit.
    foci: [&'a Focus; 8],
    stopped: bool,
    origin: Ticks,
    map: MemoryMap,
    /// Where and when the step under way began.
    pc: u16,
    start: u32,
    /// Where the last instruction that could change the paging was before it did, and when it began.
    pager: (Place, u32),
    /// The passes that were last skipped, and when their step began.
    skipped: (u32, u32),
}

impl<'a> Attached<'a> {
    pub(super) fn new(
        observer: &'a mut dyn Observer,
        focus: Option<&'a Focus>,
        origin: Ticks,
        map: MemoryMap,
    ) -> Self {
        let interests = observer.interests();
        let mut foci = [focus.unwrap_or(Focus::NOWHERE); _];
        for (bit, focus) in foci.iter_mut().enumerate() {
            let kind = Interests::from_bits_retain(1 << bit);
            let kind = if kind == Interests::PUSHES { Write::interest(true) } else { kind };
            if interests.intersects(kind) {
                *focus = Focus::EVERYWHERE;
            }
        }
        Self {
            interests,
            observer,
            foci,
            stopped: false,
            origin,
            map,
            pc: 0,
            start: 0,
            pager: (Place::default(), u32::MAX),
            skipped: (0, u32::MAX),
        }
    }

    pub(super) fn end_run(&mut self, waited: u32) {
        self.observer.run_ended(waited);
    }

    #[inline(always)]
    pub(super) fn begin_step(&mut self, pc: u16, now: u32) {
        (self.pc, self.start) = (pc, now);
    }

    #[inline(always)]
    pub(super) fn skip(&mut self, passes: u32) {
        self.skipped = (passes, self.start);
    }

    #[inline(always)]
    pub(super) fn end_step(&mut self, flow: Flow, now: u32, waited: u32, registers: &Registers) {
        let (pc, next) = (self.pc(), self.map.read_place(registers.pc));
        let skipped_passes = if self.skipped.1 == self.start { self.skipped.0 } else { 0 };
        let (start, end) = (self.time(self.start), self.time(now));
        let step = Step { pc, next, flow, start, end, waited, skipped_passes };
        self.stopped |= self.observer.stepped(&step, registers) == Verdict::Stop;
    }

    #[inline(never)]
    pub(super) fn read(&mut self, now: u32, address: u16, value: u8) {
        let (time, pc, place) = (self.time(now), self.pc(), self.map.read_place(address));
        self.stopped |= self.observer.read(&Read { time, pc, place, value }) == Verdict::Stop;
    }

    #[inline(never)]
    pub(super) fn wrote<const IS_PUSH: bool>(
        &mut self,
        now: u32,
        address: u16,
        (offset, old): (u32, u8),
        new: u8,
    ) {
        let (time, pc, place) = (self.time(now), self.pc(), self.map.write_place(address));
        let write = Write { time, pc, place, offset, old, new, is_push: IS_PUSH };
        self.stopped |= self.observer.wrote(&write) == Verdict::Stop;
    }

    #[inline(never)]
    pub(super) fn port_read(&mut self, now: u32, port: u16, value: u8) {
        let access = PortAccess { time: self.time(now), pc: self.pc(), port, value };
        self.stopped |= self.observer.port_read(&access) == Verdict::Stop;
    }

    #[inline(never)]
    pub(super) fn port_written(&mut self, now: u32, port: u16, value: u8) {
        let access = PortAccess { time: self.time(now), pc: self.pc(), port, value };
        self.stopped |= self.observer.port_written(&access) == Verdict::Stop;
    }

    /// Takes in the paging that an I/O cycle has left.
    #[inline(always)]
    pub(super) fn follow_paging(&mut self, map: MemoryMap) {
        (self.pager, self.map) = ((self.pc(), self.start), map);
    }

    #[inline(always)]
    fn time(&self, now: u32) -> Ticks {
        self.origin + Ticks::from(now)
    }

    #[inline(always)]
    fn pc(&self) -> Place {
        let (pager, start) = self.pager;
        if start == self.start {
            std::hint::cold_path();
            return pager;
        }
        self.map.read_place(self.pc)
    }
}

impl Probe for Attached<'_> {
    const ATTACHED: bool = true;

    #[inline(always)]
    fn wants(&self, interest: Interests) -> bool {
        self.interests.intersects(interest)
    }

    #[inline(always)]
    fn wants_at(&self, interest: Interests, address: u16) -> bool {
        self.foci[interest.bits().ilog2() as usize].at(address).intersects(interest)
    }

    #[inline(always)]
    fn tell(&mut self, news: impl FnOnce(&mut Attached)) {
        news(self);
    }

    #[inline(always)]
    fn stopped(&self) -> bool {
        self.stopped
    }

    #[inline(never)]
    fn follows(&self, [first, last]: [u16; 2]) -> bool {
        let addresses = (0..last.wrapping_sub(first) + 1).map(|ahead| first.wrapping_add(ahead));
        addresses.fold(false, |any, address| any | self.wants_at(Interests::STRAIGHT, address))
    }
}
