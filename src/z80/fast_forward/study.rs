//! Proves that a loop around an `IN` only counts while its ports stay the same.
//!
//! A pass runs from the end of the `IN` to its next end, by way of one other `IN` at most. It is
//! tried for every value of the counter, so the loop may count in any register, by any step, and
//! test it in any way.

use super::dry_run::{Cycle, DryRun, Window};
use crate::common::Registers;
use crate::z80::bus::{PassTimes, Sample, Samples};
use crate::z80::sampling::{Counter, Input, Sampling, State, state};

const LONGEST_PASS_INSTRUCTIONS: usize = 20;
const MEMORY: u8 = 6;

fn bits_of(register: usize) -> State {
    0xFF << (register * 8)
}

struct Pass {
    registers: Registers,
    /// The bits of the state that its instructions name.
    named: State,
    /// The port of the `IN` that ended it, if it came back.
    port: Option<u16>,
    cycles: Vec<Cycle>,
    fetches: u32,
    ticks: u32,
}

impl Sampling {
    /// Studies the code from just after `input`. Also gives a pass's bus cycles, but for its last.
    #[cold]
    pub fn study(
        window: &Window,
        registers: &Registers,
        input: Input,
        other: Option<Input>,
    ) -> (Self, Vec<Cycle>) {
        let pass = run_pass(window, registers.clone(), input, other);
        let touched = pass.cycles.iter().filter_map(|cycle| match *cycle {
            Cycle::Fetch(address) | Cycle::Read(address) => {
                Some(usize::from(address.wrapping_sub(window.start)))
            }
            Cycle::Idle(_) | Cycle::Input(_) => None,
        });
        let touched = touched.filter(|&index| index < window.bytes.len());
        let code =
            touched.clone().min().zip(touched.max()).map_or(0..0, |(first, last)| first..last + 1);
        let mut sampling = Self {
            mask: State::MAX << 64 | pass.named,
            state: state(registers, input),
            code_start: window.start.wrapping_add(code.start as u16),
            code: window.bytes[code].to_vec(),
            repeats: false,
            counter: None,
            samples: Samples { other: None, last: Sample { gap: 0, port: pass.port.unwrap_or(0) } },
            times: PassTimes::new(),
            other: other.filter(|other| pass.cycles.contains(&Cycle::Input(other.port))),
            counted_port_bits: 0,
            fetches: pass.fetches,
            unhindered_ticks: pass.ticks,
        };
        sampling.repeats = pass.port.is_some() && sampling.prove(window, registers, input, &pass);
        (sampling, pass.cycles)
    }

    /// Finds the counter, and narrows the mask to what a pass depends on.
    fn prove(
        &mut self,
        window: &Window,
        registers: &Registers,
        input: Input,
        first: &Pass,
    ) -> bool {
        let change = |before: &Registers, pass: &Pass| {
            (state(before, input) ^ state(&pass.registers, input)) & first.named
        };
        let flags = bits_of(Registers::F);
        let changed = change(registers, first) & !flags;
        if changed == 0 && change(registers, first) == 0 {
            return true;
        }
        let register = changed.trailing_zeros() as usize / 8;
        if changed == 0 || changed & !bits_of(register) != 0 {
            return false;
        }
        let step = first.registers.byte(register).wrapping_sub(registers.byte(register));
        self.mask &= !bits_of(register);

        let other = self.other;
        let pass_from = |count: u8, flags: u8| {
            let mut before = registers.clone();
            before.set_byte(register, count);
            before.set_byte(Registers::F, flags);
            let pass = run_pass(window, before.clone(), input, other);
            before.set_byte(register, count.wrapping_add(step));
            let same_way = pass.port.is_some()
                && pass.cycles == first.cycles
                && change(&before, &pass) & !bits_of(Registers::F) == 0;
            same_way.then_some(pass)
        };
        // Flags that counting disturbs must be ones that a pass sets before it looks at them.
        let now = registers.flags();
        let passes: Vec<_> = (0..=255).map(|count| pass_from(count, now)).collect();
        let disturbed =
            passes.iter().flatten().fold(0, |bits, pass| bits | pass.registers.flags() ^ now);
        let goes_on: [bool; 256] = std::array::from_fn(|count| {
            passes[count].as_ref().is_some_and(|pass| {
                self.counted_port_bits |= pass.port.unwrap_or(0) ^ self.samples.last.port;
                let alike =
                    |other: Pass| other.registers == pass.registers && other.port == pass.port;
                [now | disturbed, now & !disturbed]
                    .into_iter()
                    .all(|flags| pass_from(count as u8, flags).is_some_and(alike))
            })
        });
        self.mask &= !(State::from(disturbed) << (Registers::F * 8));
        let flags = std::array::from_fn(|count| {
            passes[count].as_ref().map_or(0, |pass| pass.registers.flags())
        });
        let passes = std::array::from_fn(|count| {
            let counts = (0..255u8).map(|pass| (count as u8).wrapping_add(step.wrapping_mul(pass)));
            counts.take_while(|&count| goes_on[usize::from(count)]).count() as u8
        });
        self.counter = Some(Counter { register, step, passes, flags });
        true
    }
}

fn run_pass(window: &Window, registers: Registers, input: Input, mut other: Option<Input>) -> Pass {
    let memory = |address| window.get(address).unwrap_or(0);
    let sp = registers.sp;
    let mut run = DryRun::new(registers, &memory, input.value);
    let mut named = bits_of(Registers::A) | bits_of(Registers::F);
    for _ in 0..LONGEST_PASS_INSTRUCTIONS {
        let pc = run.cpu.registers.pc;
        // No instruction that is allowed has more than three bytes.
        let [Some(opcode), Some(second), Some(_)] =
            [0, 1, 2].map(|byte| window.get(pc.wrapping_add(byte)))
        else {
            break;
        };
        let Some(bits) = registers_named(opcode, second) else { break };
        named |= bits;
        let here =
            other.take_if(|other| other.after == pc.wrapping_add(2) && is_input(opcode, second));
        run.bus.port_value = here.unwrap_or(input).value;
        run.step();
        if let Some(port) = run.bus.port.take_if(|port| here.is_some_and(|here| here.port == *port))
        {
            run.bus.cycles.push(Cycle::Input(port));
        }
        if run.bus.port.is_some() || run.cpu.registers.sp != sp {
            break;
        }
    }
    let port = run.bus.port.filter(|_| run.cpu.registers.pc == input.after);
    Pass {
        registers: run.cpu.registers,
        named,
        port,
        cycles: run.bus.cycles,
        fetches: run.cpu.fetches,
        ticks: run.bus.ticks,
    }
}

/// `IN A,(n)` or `IN r,(C)`.
fn is_input(opcode: u8, second: u8) -> bool {
    opcode == 0xDB || opcode == 0xED && second & 0xC7 == 0x40
}

/// The registers that an instruction names besides A and F, if it touches nothing but registers,
/// the PC and an input port.
fn registers_named(opcode: u8, second: u8) -> Option<State> {
    let register = |field: u8| (field & 7 != MEMORY).then(|| bits_of(usize::from(field & 7)));
    match (opcode >> 6, opcode & 7) {
        _ if opcode == 0x10 => register(0),
        _ if opcode == 0xCB => register(second),
        _ if opcode == 0xED && is_input(opcode, second) => {
            Some(register(0)? | register(1)? | register(second >> 3).unwrap_or(0))
        }
        // EX AF,AF' and DAA.
        _ if opcode == 0x08 || opcode == 0x27 => None,
        // NOP, relative jumps, rotates and flag changes; then conditional returns and jumps,
        // arithmetic with a constant, JP and IN A,(n).
        (0, 0 | 7) | (3, 0 | 2 | 6) => Some(0),
        _ if opcode == 0xC3 || opcode == 0xDB => Some(0),
        // LD BC, DE or HL with a constant.
        _ if matches!(opcode, 0x01 | 0x11 | 0x21) => {
            Some(register(opcode >> 3)? | register(opcode >> 3 | 1)?)
        }
        // INC, DEC and LD with a constant; LD between registers; arithmetic.
        (0, 4..=6) => register(opcode >> 3),
        (1, _) => Some(register(opcode >> 3)? | register(opcode)?),
        (2, _) => register(opcode),
        _ => None,
    }
}
