use beamstep::Model;

use crate::{assert_has, mistake, running};

const ROUTINES: &str = "
        im 1
        ld iy,$5C3A
        ei
idle:   halt
        jr idle
double: add a,a
        ret
nested: call double
        jp double
popper: pop hl
        jp (hl)
long:   ld bc,10000
again:  dec bc
        ld a,b
        or c
        jr nz,again
        ret";

#[test]
fn elapsed_is_the_sum_of_the_routines_instructions() {
    let mut machine = running(Model::Zx48, ROUTINES);
    machine.run("set sp = $C000\nset a = 5").unwrap();
    assert_eq!(machine.call("double").unwrap(), 4 + 10);
    assert_eq!(machine.call("nested").unwrap(), 17 + 14 + 10 + 14);
    assert_eq!(machine.call("popper").unwrap(), 10 + 4);
    machine.run("expect a == 40 && pc == $8000 && sp == $C000").unwrap();
}

#[test]
fn interrupt_handlers_are_left_out_of_elapsed() {
    let mut machine = running(Model::Zx48, ROUTINES);
    machine.run("set sp = $C000\nwait 3").unwrap();
    assert_eq!(machine.call("double").unwrap(), 14, "an interrupt is due as it starts");
    assert_eq!(machine.call("long").unwrap(), 10 + 10_000 * 26 - 5 + 10);
}

#[test]
fn a_halted_program_goes_on_waiting_after_a_call() {
    let mut machine = running(Model::Zx48, ROUTINES);
    machine.run("set sp = $C000\nwait 3\nwait 5000 t\ncall double\nwait pc idle + 1\nexpect beam.frame == 4").unwrap();
}

#[test]
fn a_routine_can_be_called_on_a_cpc_that_has_not_booted() {
    let mut cpc = beamstep::Emulator::new(Model::Cpc464).unwrap();
    cpc.poke(0x4000, &[0x87, 0xC9]);
    // ADD takes a microsecond, and RET three. The second call starts between two.
    assert_eq!([cpc.call("$4000").unwrap(), cpc.call("$4000").unwrap()], [16, 16]);
}

#[test]
fn a_call_needs_a_stack_in_ram() {
    assert_has(
        &mistake(&mut running(Model::Zx48, ROUTINES), "set sp = $100\ncall double"),
        "is in ROM",
    );
}
