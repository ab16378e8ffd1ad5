//! The CPU while it runs: its bus cycles, and what it tells an observer.
//!
//! Everything here is inlined into one function for each bus and probe, so that the clock, the PC
//! and the fetch count stay in host registers. So it keeps to plain loops: an array's `map` or
//! `from_fn` may be left as a call.

use std::hint::cold_path;

use super::bus::Bus;
use super::clock::Clock;
use super::loops::Loops;
use super::probe::{Attached, Probe};
use super::sampling::Input;
use crate::common::{Flow, Interests, Registers, Write};

pub struct Core<'a, B, P> {
    /// Its `pc` is stale, and the low bits of its `r` lack `fetches`, until `settle`.
    pub regs: &'a mut Registers,
    pub bus: &'a mut B,
    pub probe: &'a mut P,
    pub last_input: &'a mut Input,
    pub loops: &'a mut Loops,
    pub clock: Clock,
    pub pc: u16,
    /// Opcode fetches, ever. R counts with it.
    pub fetches: u32,
}

/// R after `count` more fetches: bit 7 never counts.
#[inline(always)]
pub fn count_r(r: u8, count: u32) -> u8 {
    r & 0x80 | r.wrapping_add(count as u8) & 0x7F
}

impl<B: Bus, P: Probe> Core<'_, B, P> {
    #[inline(always)]
    pub fn r(&self) -> u8 {
        count_r(self.regs.r, self.fetches)
    }

    #[inline(always)]
    pub fn set_r(&mut self, r: u8) {
        self.regs.r = count_r(r, self.fetches.wrapping_neg());
    }

    /// Makes `regs` whole, for others to read. `set_r(regs.r)` undoes it.
    #[inline(always)]
    pub fn settle(&mut self) {
        self.regs.pc = self.pc;
        self.regs.r = self.r();
    }

    #[inline(always)]
    pub fn next_refresh(&self) -> u16 {
        u16::from_le_bytes([self.r(), self.regs.i])
    }

    /// Ends the slice, so that interrupts are looked at when this instruction ends.
    #[inline(always)]
    pub fn poll_next(&mut self) {
        self.clock.set_deadline(0);
    }

    /// A fetch that leaves the PC where it is.
    #[inline(always)]
    pub fn fetch_in_place(&mut self) -> u8 {
        let (address, refresh) = (self.pc, self.next_refresh());
        self.fetches = self.fetches.wrapping_add(1);
        self.bus.fetch(&mut self.clock, address, refresh)
    }

    #[inline(always)]
    pub fn fetch(&mut self) -> u8 {
        let opcode = self.fetch_in_place();
        self.pc = self.pc.wrapping_add(1);
        opcode
    }

    /// The fetch of an opcode that the dispatch has awaited.
    #[inline(always)]
    pub fn take_opcode(&mut self) {
        let (address, refresh) = (self.pc, self.next_refresh());
        (self.pc, self.fetches) = (address.wrapping_add(1), self.fetches.wrapping_add(1));
        self.bus.take_opcode(&mut self.clock, address, refresh);
    }

    #[inline(always)]
    pub fn operand(&mut self) -> u8 {
        let address = self.pc;
        self.pc = address.wrapping_add(1);
        self.bus.read(&mut self.clock, address)
    }

    #[inline(always)]
    pub fn operand_word(&mut self) -> u16 {
        u16::from_le_bytes([self.operand(), self.operand()])
    }

    #[inline(always)]
    pub fn read(&mut self, address: u16) -> u8 {
        let value = self.bus.read(&mut self.clock, address);
        if self.probe.wants_at(Interests::READS, address) {
            cold_path();
            self.report(
                #[inline(always)]
                |probe, now| probe.read(now, address, value),
            );
        }
        value
    }

    #[inline(always)]
    pub fn read_word(&mut self, address: u16) -> u16 {
        u16::from_le_bytes([self.read(address), self.read(address.wrapping_add(1))])
    }

    #[inline(always)]
    pub fn write(&mut self, address: u16, new: u8) {
        self.write_or_push::<false>(address, new);
    }

    #[inline(always)]
    fn write_or_push<const IS_PUSH: bool>(&mut self, address: u16, new: u8) {
        if self.probe.wants_at(Write::interest(IS_PUSH), address) {
            cold_path();
            self.observed_write::<IS_PUSH>(address, new);
        } else {
            self.bus.write(&mut self.clock, address, new);
        }
    }

    #[cfg_attr(debug_assertions, inline(never))]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn observed_write<const IS_PUSH: bool>(&mut self, address: u16, new: u8) {
        let target = self.bus.write_target(address);
        self.bus.write(&mut self.clock, address, new);
        if let Some(target) = target {
            self.report(
                #[inline(always)]
                |probe, now| probe.wrote::<IS_PUSH>(now, address, target, new),
            );
        }
    }

    #[inline(always)]
    pub fn idle(&mut self, address: u16, ticks: u32) {
        self.bus.idle(&mut self.clock, address, ticks);
    }

    /// Internal T-states straight after a fetch, which left its refresh address on the bus.
    #[inline(always)]
    pub fn idle_after_fetch(&mut self, ticks: u32) {
        let r = count_r(self.regs.r, self.fetches.wrapping_sub(1));
        self.idle(u16::from_le_bytes([r, self.regs.i]), ticks);
    }

    #[inline(always)]
    pub fn idle_after_operand(&mut self, ticks: u32) {
        self.idle(self.pc.wrapping_sub(1), ticks);
    }

    #[inline(always)]
    pub fn input(&mut self, port: u16) -> u8 {
        let value = self.bus.input(&mut self.clock, port);
        if self.probe.wants_at(Interests::PORTS, port) {
            self.report(
                #[inline(always)]
                |probe, now| probe.port_read(now, port, value),
            );
        }
        self.follow_paging();
        value
    }

    #[inline(always)]
    pub fn output(&mut self, port: u16, value: u8) {
        self.bus.output(&mut self.clock, port, value);
        if self.probe.wants_at(Interests::PORTS, port) {
            self.report(
                #[inline(always)]
                |probe, now| probe.port_written(now, port, value),
            );
        }
        self.follow_paging();
    }

    #[inline(always)]
    pub fn push(&mut self, value: u16) {
        let sp = self.regs.sp;
        self.regs.sp = sp.wrapping_sub(2);
        self.write_or_push::<true>(sp.wrapping_sub(1), (value >> 8) as u8);
        self.write_or_push::<true>(sp.wrapping_sub(2), value as u8);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> u16 {
        let sp = self.regs.sp;
        self.regs.sp = sp.wrapping_add(2);
        self.read_word(sp)
    }

    #[inline(always)]
    pub fn jump(&mut self, target: u16) {
        self.pc = target;
        self.regs.memptr = target;
    }

    #[inline(always)]
    fn report(&mut self, news: impl FnOnce(&mut Attached, u32)) {
        let now = self.clock.now();
        self.probe.tell(
            #[inline(always)]
            |probe| news(probe, now),
        );
        if self.probe.stopped() {
            self.poll_next();
        }
    }

    #[inline(always)]
    fn follow_paging(&mut self) {
        if P::ATTACHED {
            let map = self.bus.memory_map();
            self.probe.tell(
                #[inline(always)]
                |probe| probe.follow_paging(map),
            );
        }
    }

    #[inline(always)]
    pub fn begin_step(&mut self) {
        self.begin_step_at(self.clock.now());
    }

    #[inline(always)]
    pub fn begin_step_at(&mut self, now: u32) {
        let pc = self.pc;
        self.probe.tell(|probe| probe.begin_step(pc, now));
    }

    #[inline(always)]
    pub fn is_step_wanted(&self, flow: Flow) -> bool {
        self.probe.wants_at(flow.interest(), self.pc)
    }

    #[inline(always)]
    pub fn end_step(&mut self, flow: Flow) {
        if self.is_step_wanted(flow) {
            self.report_step(flow);
        }
    }

    #[inline(always)]
    pub fn report_step(&mut self, flow: Flow) {
        let (base_r, now) = (self.regs.r, self.clock.now());
        let waited = std::mem::take(&mut self.clock.waited);
        self.settle();
        let registers = &*self.regs;
        self.probe.tell(
            #[inline(always)]
            |probe| probe.end_step(flow, now, waited, registers),
        );
        self.regs.r = base_r;
        if self.probe.stopped() {
            self.poll_next();
        }
    }
}
