//! What an instruction costs, found by running it on a spare machine.

use rustc_hash::FxHashMap;

use crate::common::{Family, Interests, Observer, Register, Registers, Step, Ticks, Verdict};
use crate::debug::opcodes::NOP;
use crate::machine::{Event, Machine};

/// RAM on every model, however it is paged.
const BENCH: u16 = 0x8000;
/// A CPC starts an instruction only on a whole microsecond.
const CPC_TICKS_PER_NOP: u32 = 4;
/// AF and BC. Between them, each condition goes both ways, and each of B and BC runs out once.
const TRIALS: [(u16, u16); 2] = [(0x0100, 0x0001), (0x01FF, 0x0101)];

/// T-states when a branch is not taken or a repeat ends, and when it is taken or goes on. They are
/// Zilog's on a Spectrum, whose contention varies, and include the waits on a CPC, which do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    pub least: u32,
    pub most: u32,
}

pub struct Stopwatch {
    spare: Machine,
    known: FxHashMap<Vec<u8>, Cost>,
}

impl Stopwatch {
    pub fn new(machine: &Machine) -> Self {
        let mut spare = machine.clone();
        spare.keep_journal(false);
        spare.mixer_mut().set_on(false);
        Self { spare, known: FxHashMap::default() }
    }

    /// The cost of the instruction made of `bytes`.
    pub fn cost(&mut self, bytes: &[u8]) -> Cost {
        if let Some(&cost) = self.known.get(bytes) {
            return cost;
        }
        let [one, other] = TRIALS.map(|(af, bc)| self.trial(bytes, af, bc));
        let cost = Cost { least: one.min(other), most: one.max(other) };
        self.known.insert(bytes.to_vec(), cost);
        cost
    }

    fn trial(&mut self, bytes: &[u8], af: u16, bc: u16) -> u32 {
        // A prefix by itself is one idle fetch. Run here, it would join the byte after it.
        let is_lone_prefix = matches!(bytes, [0xDD | 0xFD]);
        let code = if is_lone_prefix { &[NOP, NOP] } else { &[&[NOP], bytes].concat()[..] };
        let spare = &mut self.spare;
        spare.apply(Event::Stall(0)).expect("any machine has a Z80");
        spare.poke(BENCH, code);
        use Register::{Af, Bc, Hl, Iff1, Pc};
        // HL points at the NOP, so that `CPIR` does not find A.
        for (register, value) in [(Af, af), (Bc, bc), (Hl, BENCH), (Iff1, 0), (Pc, BENCH)] {
            spare.set_register(register, value);
        }
        let mut last = LastStep(None);
        for _ in 0..2 {
            spare.run(Ticks::MAX, Some(&mut last));
        }
        let Some(step) = last.0 else { return 0 };
        let ticks = (step.end - step.start) as u32;
        match spare.model().family() {
            Family::Spectrum => ticks - step.waited,
            Family::Cpc => ticks.next_multiple_of(CPC_TICKS_PER_NOP),
        }
    }
}

struct LastStep(Option<Step>);

impl Observer for LastStep {
    fn interests(&self) -> Interests {
        Interests::EVERY_STEP
    }

    fn stepped(&mut self, step: &Step, _: &Registers) -> Verdict {
        self.0 = Some(*step);
        Verdict::Stop
    }
}
