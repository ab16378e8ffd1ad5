//! What is known of a loop that samples a port, once `fast_forward` has studied it.

use super::bus::{PassTimes, Samples};
use crate::common::{BANK_BYTES, Registers};

/// The last `IN r,(C)` or `IN A,(n)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Input {
    /// The address of the next instruction.
    pub after: u16,
    pub port: u16,
    pub value: u8,
}

/// All that can decide how a pass goes: B, C, D, E, H, L, F and A from the low byte, and then the
/// `IN`'s place and value.
pub type State = u128;

#[inline(always)]
pub fn state(registers: &Registers, input: Input) -> State {
    let mut bytes = 0;
    for place in 0..8 {
        bytes |= u64::from(registers.byte(place)) << (place * 8);
    }
    State::from(bytes) | State::from(input.after) << 64 | State::from(input.value) << 80
}

#[derive(Debug)]
pub struct Counter {
    pub register: usize,
    pub step: u8,
    /// By the counter's value: the passes that will be made before the loop is left.
    pub passes: [u8; 256],
    /// By the counter's value: F after one pass.
    pub flags: [u8; 256],
}

/// What is known of the code after an `IN`, from one kind of state.
#[derive(Debug)]
pub struct Sampling {
    /// The bits of the state that matter, and their values.
    pub mask: State,
    pub state: State,
    /// The code lies within one 16K.
    pub code_start: u16,
    pub code: Vec<u8>,
    /// Whether passes can be skipped. If not, the rest means nothing.
    pub repeats: bool,
    pub counter: Option<Counter>,
    /// The pass's reads, with the bus's waits in their gaps.
    pub samples: Samples,
    pub times: PassTimes,
    /// The other `IN` of a pass that has two.
    pub other: Option<Input>,
    /// The last port's bits that change with the counter.
    pub counted_port_bits: u16,
    pub fetches: u32,
    pub unhindered_ticks: u32,
}

impl Sampling {
    #[inline(always)]
    pub fn starts_from(&self, state: State) -> bool {
        (state ^ self.state) & self.mask == 0
    }

    #[inline(always)]
    pub fn is_in(&self, slot: &[u8]) -> bool {
        slot[usize::from(self.code_start % BANK_BYTES)..].starts_with(&self.code)
    }

    /// The addresses of the loop's first and last bytes.
    #[inline(always)]
    pub fn code_ends(&self) -> [u16; 2] {
        [self.code_start, self.code_start.wrapping_add(self.code.len() as u16).wrapping_sub(1)]
    }

    /// The address lines that may differ between `port` and the ports of the coming passes.
    #[inline(always)]
    pub fn port_changes(&self, port: u16) -> u16 {
        self.counted_port_bits | self.samples.last.port ^ port
    }

    #[inline(always)]
    pub fn passes_left(&self, registers: &Registers) -> u32 {
        self.counter.as_ref().map_or(u32::MAX, |counter| {
            counter.passes[usize::from(registers.byte(counter.register))].into()
        })
    }

    /// F after the next pass, if the loop counts, always reads one port, and will make that pass.
    #[inline(always)]
    pub fn flags_after_pass(&self, registers: &Registers, port: u16) -> Option<u8> {
        let counter = self
            .counter
            .as_ref()
            .filter(|_| self.port_changes(port) == 0 && self.other.is_none())?;
        let count = usize::from(registers.byte(counter.register));
        (counter.passes[count] > 0).then_some(counter.flags[count])
    }

    #[inline(always)]
    pub fn count(&self, registers: &mut Registers, passes: u32) {
        if let Some(Counter { register, step, .. }) = self.counter {
            registers.set_byte(
                register,
                registers.byte(register).wrapping_add(step.wrapping_mul(passes as u8)),
            );
        }
    }
}
