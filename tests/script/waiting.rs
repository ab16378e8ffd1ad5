use beamstep::Model;

use crate::common::Folder;
use crate::{assert_has, failure, running, spectrum};

#[test]
fn only_the_lines_that_say_so_pass_time() {
    let mut machine = running(Model::Zx48, "jr $");
    machine.run("hold a\nrelease a\npoke $9000, 1\nset b = 1\nprint text\nwait until 1\nexpect beam.t == 0").unwrap();
    let lines = "press a\nprint beam.frame\npress a for 10\nprint beam.frame\nexpect silence for 3\nprint beam.frame";
    assert_eq!(machine.run(lines).unwrap(), ["8", "22", "25"]);
}

#[test]
fn a_wait_in_t_states_ends_with_the_instruction_that_reaches_it() {
    // JR takes 12.
    let lines = "wait 24 t\nprint beam.t\nwait 1 t\nprint beam.t\nwait 69888 t\nprint beam.frame";
    assert_eq!(running(Model::Zx48, "jr $").run(lines).unwrap(), ["24", "36", "1"]);
}

#[test]
fn a_wait_for_the_pc_runs_at_least_one_instruction() {
    let mut machine = running(Model::Zx48, "again: inc b\nnext: jr again");
    assert_eq!(machine.run("wait pc again\nprint b\nwait pc next\nprint b").unwrap(), ["1", "2"]);
}

#[test]
fn a_halted_cpu_has_not_reached_the_next_instruction() {
    let mut machine = running(
        Model::Zx48,
        "ld iy,$5C3A\n im 1\n ld b,9\n djnz $\n ei\nidle: halt\nawake: jr idle",
    );
    assert_eq!(
        machine.run("wait pc awake\nprint beam.frame\nwait pc awake\nprint beam.frame").unwrap(),
        ["1", "2"]
    );
}

#[test]
fn keys_reach_the_guest_while_they_are_held() {
    let mut machine = running(Model::Zx48, "scan: ld bc,$FEFE\n in d,(c)\n in a,(31)\n jr scan");
    let lines =
        "hold caps+z+joy.fire\nwait 1\nprint d & 31\nprint a\nrelease z\nwait 1\nprint d & 31";
    assert_eq!(machine.run(lines).unwrap(), ["28", "16", "30"]);
}

#[test]
fn every_wait_has_a_limit() {
    for (line, frames) in [
        ("wait until 0", 3000),
        ("wait pc 0 within 7", 7),
        ("wait text \"NEVER\" within 9", 9),
        ("call $8000 within 2", 2),
    ] {
        let mut machine = running(Model::Zx48, "spin: nop\n jr spin");
        let message = failure(&mut machine, line);
        assert_has(&message, &format!("within {frames} frames"));
        assert_has(&message, "at spin");
        assert_eq!(machine.value("beam.frame").unwrap(), frames);
    }
}

#[test]
fn a_wait_that_runs_out_says_what_has_become_of_the_program() {
    let folder = Folder::new();
    for (code, diagnosis) in [
        ("di\nstuck: halt", "halted with interrupts off, at stuck ($8001)"),
        ("di\n jr $", "a jump to itself"),
        ("rst 0", "has reset"),
        ("rst 8\n db 3", "back in BASIC, with the report \"4 Out of memory"),
    ] {
        folder.assemble("game.tap", &format!("org $8000\nstart: {code}\nend start"));
        folder
            .run("allow crash\nload game.tap\nwait text \"MENU\" within 200")
            .assert_status(1)
            .assert_says(diagnosis);
    }
    assert_has(&failure(&mut spectrum(), "wait until 0 within 200"), "has no program");
}

#[test]
fn a_reset_is_named_on_every_model_even_while_it_is_under_way() {
    for model in ["zx48", "zx128", "cpc464", "cpc6128"] {
        assert_has(
            &failure(&mut spectrum(), &format!("machine {model}\nwait until 0 within 150")),
            "has reset",
        );
    }
    assert_has(&failure(&mut spectrum(), "wait until 0 within 10"), "has reset");
}

#[test]
fn a_cpcs_report_is_named_too() {
    let lines = "machine cpc464\ntype \"goto 10\\n\"\nwait text \"MENU\" within 50";
    assert_has(&failure(&mut spectrum(), lines), "with the report \"Line does not exist");
}

#[test]
fn each_wait_for_the_pc_takes_a_new_pass_whenever_interrupts_come() {
    let mut machine = running(
        Model::Zx48,
        "ld a,$80\n ld i,a\n im 2\n ld hl,0\n ei\nmark: inc hl\n nop\n jp mark\nhandler: ei\n ret\n org $80FF\n dw handler",
    );
    machine.run("wait pc mark\nfor n in 1..30000\nwait pc mark\nexpect hl == n\nend").unwrap();
    assert!(machine.value("beam.frame").unwrap() >= 8);
}
