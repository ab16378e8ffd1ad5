//! Counted delays: `DJNZ $`, and a `JR NZ` or a `JP NZ` back to `DEC r`, or to `DEC rr` with a test
//! of both its halves.

use std::hint::cold_path;

use crate::z80::bus::Bus;
use crate::z80::core::Core;
use crate::z80::probe::Probe;

const LOAD_A: u8 = 0x78;
const OR: u8 = 0xB0;

/// The jump that closes a delay loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    Djnz,
    Relative,
    Absolute,
}

impl<B: Bus, P: Probe> Core<'_, B, P> {
    /// Call it after the conditional jump at the address `jump`.
    #[inline(always)]
    pub(in crate::z80) fn skip_countdown(&mut self, jump: u16, closing: Closing) {
        let body = jump.wrapping_sub(self.pc);
        if body != 1 && body != 3 {
            return;
        }
        cold_path();
        let opcode = self.bus.peek(self.pc);
        let register = usize::from(opcode >> 3);
        if body == 1 && matches!(opcode, 0x05 | 0x0D | 0x15 | 0x1D | 0x25 | 0x2D | 0x3D) {
            self.skip_byte_delay(register, closing);
        } else if body == 3 && matches!(opcode, 0x0B | 0x1B | 0x2B) {
            let (high, low) = ((opcode >> 3) - 1, opcode >> 3);
            let test = (self.bus.peek(jump.wrapping_sub(2)), self.bus.peek(jump.wrapping_sub(1)));
            if test == (LOAD_A | high, OR | low) || test == (LOAD_A | low, OR | high) {
                let count = self.regs.pair(high.into());
                let passes = self.skip_passes(count.wrapping_sub(1), 3, closing);
                self.regs.set_pair(high.into(), count.wrapping_sub(passes));
            }
        }
    }

    #[inline(always)]
    pub(in crate::z80) fn skip_byte_delay(&mut self, counter: usize, closing: Closing) {
        let count = self.regs.byte(counter);
        let body = (closing != Closing::Djnz).into();
        let passes = self.skip_passes(count.wrapping_sub(1).into(), body, closing);
        self.regs.set_byte(counter, count.wrapping_sub(passes as u8));
    }

    /// Lets the time of up to `most` passes go by, and gives how many. The loop starts at the PC,
    /// with `body` instructions of one byte before its jump.
    #[inline(always)]
    fn skip_passes(&mut self, most: u16, body: u16, closing: Closing) -> u16 {
        let (pc, refresh) = (self.pc, self.next_refresh());
        let last = pc.wrapping_add(body + if closing == Closing::Absolute { 2 } else { 1 });
        let counting_ticks = match (closing, body) {
            (Closing::Djnz, _) => 1,
            (_, 1) => 0,
            _ => 2,
        };
        let skippable =
            self.may_skip_both([pc, last]) && (counting_ticks == 0 || self.bus.may_skip(refresh));
        if !skippable || self.probe.follows([pc, last]) {
            return 0;
        }
        // Where a loop may be skipped, a cycle's time does not depend on its address.
        let mut pass = self.clock;
        // Reading the clock's own count would make a CPU with no observer keep it.
        pass.waited = 0;
        self.bus.fetch(&mut pass, pc, refresh);
        if counting_ticks > 0 {
            self.bus.idle(&mut pass, refresh, counting_ticks);
        }
        for _ in 0..body {
            self.bus.fetch(&mut pass, pc, refresh);
        }
        self.bus.read(&mut pass, last);
        if closing == Closing::Absolute {
            self.bus.read(&mut pass, last);
        } else {
            self.bus.idle(&mut pass, last, 5);
        }
        let (period, fetches) = (pass.now() - self.clock.now(), u32::from(body) + 1);
        let waited = pass.waited;

        // The body must run once more before the deadline, to leave A and the flags right.
        let room = self.clock.left().saturating_sub(if body > 1 { period } else { 1 });
        let mut passes = u32::from(most);
        if passes * period > room {
            passes = room / period;
        }
        self.fetches = self.fetches.wrapping_add(passes * fetches);
        self.clock.pass(passes * (period - waited));
        self.clock.wait(passes * waited);
        self.probe.tell(|probe| probe.skip(passes));
        passes as u16
    }
}
