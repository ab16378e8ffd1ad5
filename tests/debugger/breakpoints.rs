//! Each kind of breakpoint, forward and back.

use beamstep::common::Model;
use beamstep::debug::debugger::Command;

use crate::rig::{MODELS, OWN_INTERRUPTS, Rig, assemble};

/// No device answers at $FFFF.
fn counting(model: Model) -> Rig {
    let source = "again: halt\n ld a,(count)\nfetched: inc a\n ld (count),a
stored: ld bc,$FFFF\n out (c),a\nsent: in e,(c)\nheard: jr again\ncount: db 0";
    Rig::new(model, &format!("{OWN_INTERRUPTS}\n{source}"))
}

#[test]
fn each_kind_stops_where_it_says_and_is_found_again_going_back() {
    for model in MODELS {
        for (rule, place) in [
            ("stored", "pc == stored"),
            ("read count", "pc == fetched"),
            ("write count - 1, 2", "pc == stored"),
            ("out $FFFF", "pc == sent"),
            ("in $FFFF", "pc == heard"),
            ("interrupt", "pc == $9B9B"),
            ("line 100", "beam.line == 100"),
            ("t 30000", "beam.t >= 30000 && beam.t < 30032"),
        ] {
            let mut rig = counting(model);
            rig.enter(&format!("break {rule}"));
            let mut hits = Vec::new();
            for _ in 0..4 {
                hits.push(rig.enter("continue").expect(place).machine.state_hash());
            }
            hits.pop();
            while let Some(hash) = hits.pop() {
                assert_eq!(
                    rig.enter("continue back").machine.state_hash(),
                    hash,
                    "{model}, {rule}"
                );
            }
            assert!(rig.enter("continue back").last_message().contains("no breakpoint was hit"));
        }
    }
}

#[test]
fn a_condition_picks_the_hit() {
    for model in MODELS {
        let mut rig = counting(model);
        rig.enter("break write count if byte(count) % 7 == 0\ncontinue\ncontinue")
            .expect("a == 14");
        assert!(rig.last_message().contains("wrote $0E over $0D"), "{}", rig.last_message());
    }
}

#[test]
fn a_breakpoint_set_afterwards_is_found_far_back_in_the_record() {
    let mut rig = counting(Model::Zx128);
    rig.run(250);
    rig.enter("break stored if a == 9\ncontinue back").expect("pc == stored && byte(count) == 9");
}

#[test]
fn stopping_at_breakpoints_changes_nothing() {
    for model in MODELS {
        let (mut stopped, mut plain) = (counting(model), counting(model));
        plain.run(20);
        stopped.enter("break stored\nbreak read count\nbreak line 7\nbreak interrupt");
        while stopped.machine.now() < plain.machine.now() {
            stopped.run(1);
            stopped.settle();
        }
        assert_eq!(stopped.machine.state_hash(), plain.machine.state_hash(), "{model}");
    }
}

#[test]
fn one_that_is_off_or_deleted_stops_nothing() {
    let mut rig = counting(Model::Zx48);
    assert!(!rig.enter("break stored\ndisable 1").run(3));
    assert!(rig.enter("enable 1").run(3));
    assert!(!rig.enter("delete 1").run(3));
}

#[test]
fn one_that_is_clicked_goes_by_name_and_follows_a_rebuild() {
    let mut rig = Rig::new(Model::Zx48, "nop\nline: nop\nlater: nop\n nop\n jr $");
    for address in [0x8001, 0x8003] {
        rig.command(Command::ToggleBreak(rig.program().place(address))).unwrap();
    }
    rig.symbols = assemble("ds 16\nlater: nop").1;
    rig.settle();
    let all: Vec<_> = rig
        .debugger
        .breakpoints
        .iter()
        .map(|it| (&*it.text, it.place().map(|it| it.address)))
        .collect();
    assert_eq!(all, [("@line", None), ("later+1", Some(0x8011))]);
    assert!(rig.last_message().contains("unknown name `line`"));
}

#[test]
fn an_interrupt_just_at_a_breakpoint_does_not_stop_there_twice() {
    // Interrupts wait for the instruction after `EI`, and so come just as the PC gets to `mark`.
    let held_off =
        "di\n ld bc,2700\nidle: dec bc\n ld a,b\n or c\n jr nz,idle\n ei\n nop\nmark: inc e";
    let long_copy = "ld hl,$C000\n ld d,h\n ld e,l\n ld bc,$3000\nmark: ldir";
    let rigs = [(Model::Cpc464, held_off), (Model::Cpc464, long_copy), (Model::Zx48, long_copy)];
    for (model, pass) in rigs {
        let counting = "ld hl,passes\n inc (hl)\n jr own\npasses: db 0";
        let mut rig = Rig::new(model, &format!("{OWN_INTERRUPTS}\n {pass}\n {counting}"));
        rig.enter("break mark");
        for (line, passes) in ["continue"; 3].into_iter().chain(["continue back"]).zip([0, 1, 2, 1])
        {
            rig.enter(line).expect(&format!("pc == mark && byte(passes) == {passes}"));
        }
        rig.enter("delete all\nuntil mark").expect("byte(passes) == 2 && byte(ticks) >= 2");
    }
}
