//! The CPC as its CPU sees it: memory cycles, ports and the interrupt.

use std::hint::cold_path;

use super::board::{Board, IDLE_BUS};
use super::schedule::{BLOCK_BYTES, INTERRUPT_SEEN_TICKS};
use super::video::TICKS_PER_MICROSECOND;
use super::wait_states::{ACKNOWLEDGE_LEAD_TICKS, io_cycle_end};
use crate::common::{MemoryMap, Ticks};
use crate::hardware::{InPlace, Output};
use crate::z80::{Bus, Clock, IO_TICKS, Poll, Steady};

/// The gate array acts on an acknowledge when M1 ends, after the wait states (27.7.1).
const ACKNOWLEDGE_SEEN_TICKS: u32 = 4;

impl Board {
    #[inline(never)]
    fn acknowledge(&mut self, now: u32, output: &mut Output) {
        // Only the end of an HSYNC changes what it clears.
        if self.microsecond(now) >= self.video.earliest_hsync_end(1) || !self.fast_forward {
            self.catch_up(now, output);
        }
        self.video.gate_array.acknowledge();
        self.look_ahead();
    }

    #[inline(never)]
    fn poll(&mut self, now: u32, limit: u32, output: &mut Output) -> Option<Poll> {
        if now >= self.schedule.next_event {
            self.refresh(now, output);
        }
        if now >= limit || self.video.frame_has_ended() {
            return None;
        }
        let seen_from = self.video.gate_array.interrupt.map_or(u32::MAX, |microsecond| {
            self.clock_time(microsecond * TICKS_PER_MICROSECOND + INTERRUPT_SEEN_TICKS)
        });
        let interrupt = now >= seen_from;
        let deadline = self.schedule.next_event.min(limit);
        Some(Poll {
            interrupt,
            deadline: if interrupt { deadline } else { deadline.min(seen_from) },
        })
    }
}

/// The board, for one run. Its out-of-line paths belong to `Board`, so that this stays in registers.
pub struct Wiring<'a> {
    board: &'a mut Board,
    output: &'a mut Output,
    limit: u32,
    /// The memory's, as of the last I/O cycle.
    in_place: InPlace,
}

impl<'a> Wiring<'a> {
    #[inline(always)]
    pub fn new(board: &'a mut Board, output: &'a mut Output, limit: u32) -> Self {
        Self { in_place: board.memory.in_place(), board, output, limit }
    }

    #[inline(always)]
    fn end_io(&mut self, clock: &mut Clock) {
        clock.pass_until(IO_TICKS, io_cycle_end(clock.now()));
        clock.set_deadline(clock.deadline().min(self.board.next_event()));
        self.in_place = self.board.memory.in_place();
    }
}

impl Bus for Wiring<'_> {
    const BEAT: u32 = TICKS_PER_MICROSECOND as u32;

    #[inline(always)]
    fn fetch(&mut self, clock: &mut Clock, address: u16, _refresh: u16) -> u8 {
        clock.await_beat(0);
        clock.pass(4);
        self.peek(address)
    }

    #[inline(always)]
    fn read(&mut self, clock: &mut Clock, address: u16) -> u8 {
        clock.await_beat(0);
        clock.pass(3);
        self.peek(address)
    }

    #[inline(always)]
    fn write(&mut self, clock: &mut Clock, address: u16, value: u8) {
        clock.await_beat(0);
        clock.pass(3);
        let offset = if self.in_place.has(address) {
            usize::from(address)
        } else {
            cold_path();
            self.board.memory.write_offset(address)
        };
        if clock.now() >= self.board.schedule.safe_until[offset / BLOCK_BYTES] {
            self.board.before_screen_write(clock.now(), offset as u16, self.output);
        }
        self.board.memory.store(offset, value);
    }

    #[inline(always)]
    fn idle(&mut self, clock: &mut Clock, _address: u16, ticks: u32) {
        clock.pass(ticks);
    }

    #[inline(always)]
    fn input(&mut self, clock: &mut Clock, port: u16) -> u8 {
        let value = self.board.input(clock.now(), port, self.output);
        self.end_io(clock);
        value
    }

    #[inline(always)]
    fn output(&mut self, clock: &mut Clock, port: u16, value: u8) {
        self.board.output(clock.now(), port, value, self.output);
        self.end_io(clock);
    }

    #[inline(always)]
    fn acknowledge(&mut self, clock: &mut Clock) -> u8 {
        clock.await_beat(ACKNOWLEDGE_LEAD_TICKS);
        self.board.acknowledge(clock.now() + ACKNOWLEDGE_SEEN_TICKS, self.output);
        clock.pass(7);
        IDLE_BUS
    }

    #[inline(always)]
    fn poll(&mut self, now: u32, _pc: u16, _refresh: u16) -> Option<Poll> {
        self.board.poll(now, self.limit, self.output)
    }

    #[inline(always)]
    fn origin(&self) -> Ticks {
        self.board.frame_start
    }

    #[inline(always)]
    fn peek(&self, address: u16) -> u8 {
        let offset = if self.in_place.has(address) {
            usize::from(address)
        } else {
            cold_path();
            self.board.memory.read_offset(address)
        };
        self.board.memory.load(offset)
    }

    #[inline(always)]
    fn peek_slot(&self, address: u16) -> &[u8] {
        self.board.memory.slot(address)
    }

    #[inline(always)]
    fn memory_map(&self) -> MemoryMap {
        self.board.memory.map()
    }

    #[inline(always)]
    fn write_target(&self, address: u16) -> Option<(u32, u8)> {
        let offset = self.board.memory.write_offset(address);
        Some((offset as u32, *self.board.memory.ram().get(offset)?))
    }

    #[inline(always)]
    fn may_skip(&self, _address: u16) -> bool {
        self.board.fast_forward
    }

    #[inline(always)]
    fn steady(&self, port: u16) -> Option<Steady> {
        self.board.steady(port)
    }

    #[inline(always)]
    fn io_end(&self, now: u32, _port: u16) -> u32 {
        io_cycle_end(now)
    }
}
