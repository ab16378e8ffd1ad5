//! A block copy is fetched afresh for every pass, as Zilog's manual describes it.

use beamstep::common::{Interests, Observer, Register, Verdict, Write};

use crate::{idle_until, register, zx48};

#[test]
fn an_ldir_that_overwrites_itself_stops() {
    let mut machine = zx48(" ld hl,$9000\n ld de,$8004\n ld bc,100\n ldir\n halt");
    machine.run_frame();
    // The sixth zero lands on the ED, and the B0 after it is then OR B.
    assert_eq!([Register::Bc, Register::Pc].map(|name| register(&machine, name)), [94, 0x800C]);
}

#[test]
fn an_ldir_takes_21_t_states_a_pass_and_is_interrupted_between_two() {
    let mut machine = zx48(" im 1\n ei\n ld hl,$9000\n ld de,$A000\n ld bc,5000\n ldir");
    idle_until(&mut machine, 100);
    machine.run_frame();
    machine.run_until(machine.now() + 1);
    let passes = (69_888 - 100 - 42u32).div_ceil(21) as u16;
    assert_eq!((machine.registers().pc, register(&machine, Register::Bc)), (0x38, 5000 - passes));
    assert_eq!(machine.peek_word(machine.registers().sp), 0x800C);
}

/// Where each write's instruction began.
struct Writers(Vec<u16>);

impl Observer for Writers {
    fn interests(&self) -> Interests {
        Interests::WRITES
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        self.0.push(write.pc.address);
        Verdict::Continue
    }
}

#[test]
fn each_ldi_of_a_run_takes_16_t_states_and_answers_for_its_own_write() {
    let mut machine = zx48(" ld de,$A000\n ld bc,2\n ldi\n ldi\n ldi\n ldi");
    let mut writers = Writers(Vec::new());
    machine.run(20 + 3 * 16, Some(&mut writers));
    assert_eq!(writers.0, [0x8006, 0x8008, 0x800A]);
    assert_eq!([Register::Bc, Register::Pc].map(|it| register(&machine, it)), [0xFFFF, 0x800C]);
}
