//! The Spectrum as its CPU sees it: memory cycles, their waits, and the interrupt.

use std::hint::cold_path;

use super::board::{Board, IDLE_BUS};
use super::contention::Waits;
use super::memory::{BANK_BYTES, Memory, Shortcuts};
use super::ports::is_ula;
use crate::audio::Mixer;
use crate::common::{MemoryMap, Ticks};
use crate::z80::{Bus, Clock, IO_TICKS, PassTimes, Poll, Samples, Steady};

/// The board, for one run. Its out-of-line paths belong to `Board`, so that this stays in registers.
pub struct Wiring<'a, M> {
    board: &'a mut Board<M>,
    mixer: &'a mut Mixer,
    /// The board's. As a copy, it is loaded only where a cycle has to wait.
    waits: Waits,
    /// The memory's, as of the last poll or I/O cycle.
    shortcuts: Shortcuts,
    limit: u32,
    interrupt_end: u32,
    fast_forward: bool,
}

impl<M: Memory> Board<M> {
    /// Brings the chips up to an instruction's end. Gives the time by which to do so again.
    #[inline(always)]
    pub fn keep_up(&mut self, now: u32, pc: u16, r: u8) -> u32 {
        if now >= self.ula.due {
            self.follow_beam(now);
        }
        self.ula.due.min(self.interrupt.watch(M::FRAME, now, pc, r))
    }

    /// A write to RAM that has no shortcut, once it has waited.
    #[inline(never)]
    fn write_slowly(&mut self, now: u32, address: u16, value: u8) {
        let offset = self.memory.offset(address);
        if M::IS_PAGED && !self.memory.is_contended(address) {
            self.memory.ram_mut()[offset] = value;
        } else {
            self.store(now, offset, value);
        }
    }

    #[inline(always)]
    pub fn store(&mut self, now: u32, offset: usize, value: u8) {
        self.memory.ram_mut()[offset] = value;
        let in_screen = offset.wrapping_sub(self.memory.screen_offset());
        self.ula.screen_written::<M>(self.paper_time(now), in_screen, value);
    }
}

impl<'a, M: Memory> Wiring<'a, M> {
    #[inline(always)]
    pub fn new(
        board: &'a mut Board<M>,
        mixer: &'a mut Mixer,
        limit: u32,
        interrupt_end: u32,
        fast_forward: bool,
    ) -> Self {
        let (waits, shortcuts) = (board.waits, board.memory.shortcuts());
        Self { board, mixer, waits, shortcuts, limit, interrupt_end, fast_forward }
    }

    #[inline(always)]
    fn read_cycle(&mut self, clock: &mut Clock, address: u16, ticks: u32) -> u8 {
        let value = if self.shortcuts.reads.has(address) {
            self.board.memory.in_place()[usize::from(address)]
        } else {
            cold_path();
            self.await_memory(clock, address);
            self.board.memory.read(address)
        };
        clock.pass(ticks);
        value
    }

    #[inline(always)]
    fn await_memory(&self, clock: &mut Clock, address: u16) {
        if self.may_wait(address) {
            clock.wait(self.waits.of_cycle(clock.index()));
        }
    }

    /// For an address that has no shortcut. Outside the paper the waits are all 0, so on a 48K
    /// that says enough.
    #[inline(always)]
    fn may_wait(&self, address: u16) -> bool {
        !M::IS_PAGED || self.board.memory.is_contended(address)
    }

    #[inline(always)]
    fn follow_paging(&mut self, clock: &mut Clock) {
        if M::IS_PAGED {
            clock.set_deadline(clock.deadline().min(self.board.ula.due));
            self.shortcuts = self.board.memory.shortcuts();
        }
    }
}

impl<M: Memory> Bus for Wiring<'_, M> {
    #[inline(always)]
    fn fetch(&mut self, clock: &mut Clock, address: u16, _refresh: u16) -> u8 {
        self.read_cycle(clock, address, 4)
    }

    #[inline(always)]
    fn await_opcode(&mut self, clock: &mut Clock, address: u16) -> u8 {
        self.read_cycle(clock, address, 0)
    }

    #[inline(always)]
    fn take_opcode(&mut self, clock: &mut Clock, _address: u16, _refresh: u16) {
        clock.pass(4);
    }

    #[inline(always)]
    fn read(&mut self, clock: &mut Clock, address: u16) -> u8 {
        self.read_cycle(clock, address, 3)
    }

    #[inline(always)]
    fn write(&mut self, clock: &mut Clock, address: u16, value: u8) {
        let Shortcuts { reads, writes_from } = self.shortcuts;
        if address >= writes_from && (!M::IS_PAGED || reads.has(address)) {
            self.board.memory.in_place_mut()[usize::from(address)] = value;
        } else {
            cold_path();
            if usize::from(address) >= BANK_BYTES {
                self.await_memory(clock, address);
                self.board.write_slowly(clock.now(), address, value);
            }
        }
        clock.pass(3);
    }

    #[inline(always)]
    fn idle(&mut self, clock: &mut Clock, address: u16, ticks: u32) {
        // Without its low byte, a refresh address costs nothing to work out.
        if !self.shortcuts.reads.has(address & 0xFF00) {
            cold_path();
            if self.may_wait(address & 0xFF00) {
                clock.wait(self.waits.of_idle(clock.index(), ticks));
            }
        }
        clock.pass(ticks);
    }

    #[inline(always)]
    fn input(&mut self, clock: &mut Clock, port: u16) -> u8 {
        let (end, value) = self.board.input(clock.now(), port, self.mixer);
        clock.pass_until(IO_TICKS, end);
        self.follow_paging(clock);
        value
    }

    #[inline(always)]
    fn output(&mut self, clock: &mut Clock, port: u16, value: u8) {
        clock.pass_until(IO_TICKS, self.board.output(clock.now(), port, value, self.mixer));
        self.follow_paging(clock);
    }

    #[inline(always)]
    fn acknowledge(&mut self, clock: &mut Clock) -> u8 {
        clock.pass(7);
        if let Some(playback) = &mut self.board.playback {
            playback.interrupt_accepted();
        }
        IDLE_BUS
    }

    #[inline(always)]
    fn poll(&mut self, now: u32, pc: u16, refresh: u16) -> Option<Poll> {
        let due = self.board.keep_up(now, pc, refresh as u8);
        self.shortcuts = self.board.memory.shortcuts();
        if now >= self.limit {
            return None;
        }
        let interrupt = now < self.interrupt_end && !self.board.interrupt.is_missed(now);
        let mut deadline = if interrupt { self.interrupt_end.min(due) } else { due };
        if self.board.memory.is_contended(refresh) {
            deadline = self.board.snow(now, refresh as u8);
        }
        Some(Poll { interrupt, deadline: deadline.min(self.limit) })
    }

    #[inline(always)]
    fn origin(&self) -> Ticks {
        self.board.frame_start
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        if !M::IS_PAGED || self.shortcuts.reads.has(address) {
            return self.board.memory.in_place()[usize::from(address)];
        }
        cold_path();
        self.board.memory.read(address)
    }

    #[inline(always)]
    fn peek_slot(&self, address: u16) -> &[u8] {
        self.board.memory.slot(address - address % BANK_BYTES as u16)
    }

    #[inline(always)]
    fn memory_map(&self) -> MemoryMap {
        self.board.memory.map()
    }

    #[inline(always)]
    fn write_target(&self, address: u16) -> Option<(u32, u8)> {
        let memory = &self.board.memory;
        (usize::from(address) >= BANK_BYTES)
            .then(|| (memory.offset(address) as u32, memory.read(address)))
    }

    #[inline(always)]
    fn may_skip(&self, address: u16) -> bool {
        self.fast_forward && !self.board.memory.is_contended(address)
    }

    #[inline(always)]
    fn steady(&self, port: u16) -> Option<Steady> {
        self.board.steady(port)
    }

    #[inline(always)]
    fn io_end(&self, now: u32, port: u16) -> u32 {
        self.board.io_end(now, port)
    }

    #[inline(always)]
    fn sample_until(
        &self,
        now: u32,
        samples: Samples,
        until: u32,
        most: u32,
        times: &PassTimes,
    ) -> (u32, u32) {
        self.board.sample_until(now, samples, until, most, times)
    }

    #[inline(always)]
    fn skipped_inputs(&mut self, port: u16, count: u32) {
        self.board.ula_reads += if is_ula(port) { count } else { 0 };
    }
}
