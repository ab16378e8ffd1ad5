//! Unit tests for Z80 routines.

use anyhow::{Result, ensure};

use super::action::{Action, action};
use super::waiting;
use crate::common::{Family, Flow, Interests, Observer, Register, Registers, Step, Ticks, Verdict};
use crate::script::args::Use;
use crate::script::{Args, Run};

/// Where a CPC's firmware will put the stack. Until it does, SP points under the upper ROM.
const CPC_STACK: u16 = 0xC000;

pub fn call(args: &mut Args) -> Result<Action> {
    let (routine, limit) = (args.expression()?, waiting::limit(args)?);
    args.uses.push(Use::Calls);
    action(move |run| {
        let (place, frames) = (run.place(&routine)?, run.frames(&limit)?);
        ensure!(
            run.machine().is_paged_in(place),
            "`{}` is in {}, which is not paged in\nhelp: `call` the routine that pages it in first",
            routine.0,
            place.bank
        );
        let was_halted = run.machine().registers().halted;
        let mut call = enter(run, place.address)?;
        let start = call.next_fetch(run.machine().now());
        if !waiting::watch(run, frames, &mut call)? {
            return Err(
                run.ran_out(format!("`{}` did not return within {frames} frames", routine.0))
            );
        }
        let ticks = call.next_fetch(run.machine().now()) - start - call.interrupt_ticks;
        let clock_hz = run.machine().model().clock_hz();
        run.session.variables.set_elapsed(ticks, clock_hz);
        if was_halted && call.interrupt_ticks == 0 {
            // The program is still owed the interrupt that its HALT was waiting for.
            run.machine_mut().set_register(Register::Pc, call.home.0.wrapping_sub(1));
        }
        Ok(())
    })
}

/// Does what a `CALL` would, in no time.
fn enter(run: &mut Run, address: u16) -> Result<Call> {
    let machine = run.machine_mut();
    let Registers { pc, mut sp, .. } = *machine.registers();
    if machine.model().family() == Family::Cpc && (machine.now(), sp) == (0, u16::MAX) {
        sp = CPC_STACK;
    }
    let top = sp.wrapping_sub(2);
    ensure!(
        [top, top.wrapping_add(1)].iter().all(|&at| !machine.place_at(at).bank.is_rom()),
        "the stack, at ${sp:04X}, is in ROM\nhelp: point it at free RAM first, as in `set sp = 0xC000`"
    );
    machine.poke(top, &pc.to_le_bytes());
    machine.set_register(Register::Sp, top);
    machine.set_register(Register::Pc, address);
    let fetch_ticks = if machine.model().family() == Family::Cpc { 4 } else { 1 };
    Ok(Call { home: (pc, sp), fetch_ticks, interrupted: None, interrupt_ticks: 0 })
}

/// Waits for the return. A place in the program is a PC with its SP.
struct Call {
    home: (u16, u16),
    /// A CPC starts each instruction on a microsecond, so the wait for that is part of the one before.
    fetch_ticks: Ticks,
    /// Where an interrupt handler that is running will return to, and when it began.
    interrupted: Option<((u16, u16), Ticks)>,
    /// Left out of `elapsed`, which would otherwise depend on where in the frame the call fell.
    interrupt_ticks: Ticks,
}

impl Call {
    fn next_fetch(&self, time: Ticks) -> Ticks {
        time.next_multiple_of(self.fetch_ticks)
    }
}

impl Observer for Call {
    fn interests(&self) -> Interests {
        Interests::CALLS | Interests::JUMPS
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        let place = (registers.pc, registers.sp);
        match self.interrupted {
            None if step.flow == Flow::Interrupt => {
                self.interrupted =
                    Some(((step.pc.address, registers.sp.wrapping_add(2)), step.start));
            }
            Some((resumption, since)) if place == resumption => {
                self.interrupt_ticks += self.next_fetch(step.end) - self.next_fetch(since);
                self.interrupted = None;
            }
            _ if place == self.home => return Verdict::Stop,
            _ => {}
        }
        Verdict::Continue
    }
}
