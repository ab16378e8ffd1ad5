//! Port 7FFD, from the 128K's service manual.

use beamstep::common::{Bank, Fetch, Model, Place, Plane, Register, Rom, Ticks};
use beamstep::machine::{Event, Machine};

use crate::{idle_until, register, running, step, stepped_at, with};

const HALT: u8 = 0x76;

fn zx128() -> Machine {
    running(Model::Zx128, " out (c),a")
}

fn out(machine: &mut Machine, port: u16, value: u8) {
    machine.set_register(Register::Pc, 0x8000);
    machine.set_register(Register::Bc, port);
    machine.set_register(Register::A, value.into());
    step(machine);
}

#[test]
fn banks_5_and_2_can_be_mapped_twice() {
    let mut machine = zx128();
    for (bank, address) in [(5, 0x7000), (2, 0xB000)] {
        out(&mut machine, 0x7FFD, bank);
        machine.poke(0xF000, &[bank]);
        assert_eq!(machine.peek(address), bank);
    }
}

#[test]
fn the_cpu_reaches_the_paged_bank_from_the_instruction_after_the_out() {
    let ends = [0x0000, 0x3FFF, 0x4000, 0x7FFF, 0x8100, 0xBFFF, 0xC100, 0xFFFF];
    let blank = running(Model::Zx128, " out (c),a\n ld d,(hl)\n ld (hl),e\n jp (hl)");
    for (paging, t) in (0..32).flat_map(|paging| [(paging, 100), (paging, 20_000)]) {
        for address in ends {
            let mut machine = blank.clone();
            idle_until(&mut machine, t);
            let rom = if paging & 0x10 == 0 { Rom::Editor128 } else { Rom::Basic48 };
            let banks = [Bank::Rom(rom), Bank::Ram(5), Bank::Ram(2), Bank::Ram(paging & 7)];
            let place = Place { address, bank: banks[usize::from(address >> 14)] };
            if !place.bank.is_rom() {
                machine.apply(Event::Poke(place, [0x55].into())).unwrap();
            }
            let before = machine.byte_at(place);
            machine.set_register(Register::Bc, 0x7FFD);
            machine.set_register(Register::A, paging.into());
            machine.set_register(Register::E, HALT.into());
            machine.set_register(Register::Hl, address);
            machine.run_until(machine.now() + if place.bank.is_rom() { 26 } else { 80 });
            assert_eq!(register(&machine, Register::D), u16::from(before), "{place:?}");
            assert_eq!(machine.byte_at(place), if place.bank.is_rom() { before } else { HALT });
            assert_eq!(machine.registers().halted, !place.bank.is_rom(), "{place:?}");
        }
    }
}

#[test]
fn bit_5_locks_the_port_until_a_reset() {
    let mut machine = zx128();
    out(&mut machine, 0x7FFD, 0x23);
    out(&mut machine, 0x7FFD, 0x04);
    assert_eq!(machine.place_at(0xC000).bank.ram(), Some(3));
    machine.apply(Event::Reset).unwrap();
    out(&mut machine, 0x3FFD, 0x04);
    assert_eq!(machine.place_at(0xC000).bank.ram(), Some(4));
}

#[test]
fn only_the_odd_banks_are_contended() {
    for bank in 0..8 {
        let mut machine = zx128();
        out(&mut machine, 0x7FFD, bank);
        machine.set_register(Register::Pc, 0xF000);
        assert_eq!(stepped_at(&machine, 14_361).1, 4 + u64::from(bank % 2) * 6, "bank {bank}");
    }
}

#[test]
fn a_flip_shows_the_second_screen_from_the_beam_onward() {
    let mut machine = zx128();
    machine.poke(0x8002, &[0x76]);
    out(&mut machine, 0x7FFD, 7);
    machine.poke(0xD800, &[2 << 3; 768]);
    idle_until(&mut machine, 14_361 + 99 * 228 + 150);
    out(&mut machine, 0x7FFD, 8);
    machine.run_frame();
    let paper_at = |y: usize| machine.picture().line(48 + y)[48];
    assert_eq!([0, 99, 100, 191].map(paper_at), [0, 0, 2, 2]);
}

#[test]
fn the_ay_reads_back_on_a_128k_and_on_a_48k_only_when_fitted() {
    let source = " ld bc,$fffd\n ld a,1\n out (c),a\n ld b,$bf\n ld a,$f5\n out (c),a\n ld b,$ff\n in a,(c)\n halt";
    let fitted = with(Model::Zx48, |options| options.ay = true);
    for (options, expected) in [(Model::Zx128.into(), 5), (fitted, 5), (Model::Zx48.into(), 0xFF)] {
        let mut machine = running(options, source);
        machine.run_frame();
        assert_eq!(register(&machine, Register::A), expected);
    }
}

/// As Rak's `ptime` shows it: port 7FFD is contended, so a flip can come two pairs of cells later.
#[test]
fn a_flip_takes_effect_as_the_output_cycle_ends() {
    let mut machine = zx128();
    machine.poke(0x8002, &[0x76]);
    machine.poke(0x5800, &[2 << 3; 32]);
    machine.set_register(Register::Pc, 0x8000);
    machine.set_register(Register::Bc, 0x7FFD);
    machine.set_register(Register::A, 8);
    for (cycle, pixels) in [(14_357, 0), (14_358, 16), (14_360, 32), (14_368, 48)] {
        let (mut machine, _) = stepped_at(&machine, cycle - 8);
        machine.run_frame();
        let red = machine.picture().line(48).iter().filter(|&&colour| colour == 2).count();
        assert_eq!(red, pixels, "from T-state {cycle}");
    }
}

/// As in the reference picture of Scroll 2017. Port FC is the ULA's too, so its cycle ends as the
/// next wait begins.
#[test]
fn a_flip_can_come_between_the_two_cells_of_a_pair() {
    let mut machine = zx128();
    machine.poke(0x8002, &[0x76]);
    machine.poke(0x5800, &[2 << 3; 32]);
    machine.set_register(Register::Pc, 0x8000);
    machine.set_register(Register::Bc, 0x00FC);
    machine.set_register(Register::A, 8);
    let (mut machine, _) = stepped_at(&machine, 14_361 - 8);
    let mut unflipped = machine.clone();
    unflipped.apply(Event::Reset).unwrap();
    let (cells, unflipped_cells) =
        (top_line_fetches(&mut machine), top_line_fetches(&mut unflipped));
    assert_eq!(machine.picture().line(48).iter().filter(|&&colour| colour == 2).count(), 24);

    // The flip changes where each later cell is read from, but not when.
    let apart = machine.bank_offset(7).unwrap() - machine.bank_offset(5).unwrap();
    let moved = unflipped_cells.iter().enumerate();
    let moved =
        moved.map(|(cell, &(time, offset))| (time, offset + if cell < 3 { 0 } else { apart }));
    assert_eq!(cells, moved.collect::<Vec<_>>());
}

/// Runs the frame out, and gives the time and the place in RAM of each bitmap byte of its top line.
fn top_line_fetches(machine: &mut Machine) -> Vec<(Ticks, u32)> {
    machine.trace_fetches(true);
    machine.run_frame();
    let fetches = machine
        .take_fetches()
        .into_iter()
        .filter(|fetch| fetch.y == 48 && fetch.plane == Plane::Bitmap);
    let bytes = |fetch: Fetch| {
        (0..fetch.length.into()).map(move |index| (fetch.time_of(index), fetch.offset + index))
    };
    fetches.flat_map(bytes).collect()
}
