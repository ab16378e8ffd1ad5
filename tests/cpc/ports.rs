//! Port decoding, paging, the PPI and the keyboard.

use beamstep::common::{Config, CrtcType, Model, Register};
use beamstep::cpc::KEYBOARD;
use beamstep::hardware::Hardware;

use crate::rig::*;

const PORT_A: u16 = 0xF400;
const PORT_C: u16 = 0xF600;
const CONTROL: u16 = 0xF700;
const LD_HL_A: u8 = 0x77;

fn rig() -> Rig {
    Rig::new(CrtcType::Zero)
}

fn store(rig: &mut Rig, address: u16, value: u8) {
    rig.set(Register::Hl, address);
    rig.set(Register::A, value.into());
    rig.execute(&[LD_HL_A]);
}

fn read_keyboard(rig: &mut Rig, row: u8) -> u8 {
    let writes = [(PORT_A, 14), (PORT_C, 0xC0), (PORT_C, 0), (CONTROL, 0x92), (PORT_C, 0x40 | row)];
    writes.into_iter().for_each(|(port, value)| rig.out(port, value));
    let value = rig.input(PORT_A);
    rig.out(CONTROL, 0x82);
    value
}

#[test]
fn writes_go_under_the_roms() {
    let mut rig = rig();
    rig.out(GATE_ARRAY, 0x80);
    store(&mut rig, 0x0100, 1);
    store(&mut rig, 0xC100, 2);
    for (setting, expected) in
        [(0x80, [LOWER_ROM, BASIC_ROM]), (0x84, [1, BASIC_ROM]), (0x88, [LOWER_ROM, 2])]
    {
        rig.out(GATE_ARRAY, setting);
        assert_eq!([rig.cpc.peek(0x0100), rig.cpc.peek(0xC100)], expected);
    }
}

#[test]
fn the_cpu_reads_what_is_paged_in_from_the_instruction_after_the_out() {
    const OUT_AND_READ: [u8; 3] = [0xED, 0x79, 0x56];
    let mut blank = Rig::with(Config::new(Model::Cpc6128));
    for bank in 0..8 {
        let start = blank.cpc.bank_offset(bank).unwrap();
        let code = (u32::from(CODE % 0x4000)..).zip(OUT_AND_READ);
        for (offset, byte) in code.chain([(0x3F00, bank), (0x3FFF, bank)]) {
            blank.cpc.set_ram(start + offset, byte, &mut blank.output);
        }
    }
    let settings = (0xC0..0xC8).chain([0x80, 0x84, 0x88]);
    for (setting, slot) in settings.flat_map(|setting| (0..4).map(move |slot| (setting, slot))) {
        for address in [0x3F00, 0x3FFF].map(|within| slot * 0x4000 + within) {
            let mut rig = blank.clone();
            rig.set(Register::Bc, GATE_ARRAY);
            rig.set(Register::A, setting);
            rig.set(Register::Hl, address);
            rig.jump(CODE);
            rig.run_until(rig.cpc.now() + 22);
            assert_eq!(rig.get(Register::D) as u8, rig.cpc.peek(address), "{setting} {address}");
        }
    }
}

#[test]
fn basic_answers_to_every_rom_number_but_the_disc_s() {
    for (model, seventh) in [(Model::Cpc464, BASIC_ROM), (Model::Cpc6128, DISC_ROM)] {
        let mut rig = Rig::with(Config::new(model));
        rig.out(GATE_ARRAY, 0x80);
        for (number, expected) in [(7, seventh), (0, BASIC_ROM), (15, BASIC_ROM)] {
            rig.out(0xDF00, number);
            assert_eq!(rig.cpc.peek(0xC000), expected);
        }
    }
}

#[test]
fn a_6128_has_eight_bankings_and_a_464_one() {
    let bankings = ["0123", "0127", "4567", "0327", "0423", "0523", "0623", "0723"];
    for (model, expected) in [(Model::Cpc6128, bankings), (Model::Cpc464, ["0123"; 8])] {
        let mut rig = Rig::with(Config::new(model));
        for (number, expected) in (0xC0..).zip(expected) {
            rig.out(GATE_ARRAY, number);
            let bank = |page: u16| {
                rig.cpc.memory_map().read_place(page << 14).bank.ram().unwrap().to_string()
            };
            assert_eq!((0..4).map(bank).collect::<String>(), expected);
        }
    }
}

#[test]
fn the_picture_comes_from_the_first_64k_whatever_is_banked_in() {
    let mut rig = Rig::with(Config::new(Model::Cpc6128));
    rig.out(GATE_ARRAY, 0xC3);
    store(&mut rig, 0xC000, 0xF0);
    store(&mut rig, 0x4001, 0xFF);
    rig.frames(1);
    assert_eq!([rig.paper_line(0)[PAPER_X], rig.paper_line(0)[PAPER_X + 8]], [0, 3]);
}

#[test]
fn one_write_reaches_every_device_whose_lines_are_low() {
    let mut rig = Rig::with(Config::new(Model::Cpc6128));
    rig.out(GATE_ARRAY, 0x80);
    rig.out(0x54FF, 7);
    rig.out(0x6FFF, 0x5F);
    assert_eq!(rig.cpc.peek(0xC000), DISC_ROM);
    assert_eq!(rig.input(PORT_A), 7);
    assert_eq!(rig.cpc.chips()[0].colours[7], 0x1F);
}

#[test]
fn an_in_writes_the_gate_array_with_what_another_device_puts_on_the_bus() {
    let mut rig = rig();
    rig.out(GATE_ARRAY, BORDER);
    rig.out(PORT_A, 0x4A);
    assert_eq!(rig.input(PORT_A & 0x7FFF), 0x4A);
    rig.frames(1);
    assert_eq!(rig.paper_line(0)[0], 0x0A);
}

#[test]
fn setting_the_ppi_s_mode_clears_its_outputs() {
    let mut rig = rig();
    rig.out(PORT_A, 0x55);
    rig.out(PORT_C, 0x1A);
    assert!(rig.cpc.is_listening());
    rig.out(CONTROL, 0x82);
    assert_eq!([rig.input(PORT_A), rig.input(PORT_C)], [0, 0]);
    assert!(!rig.cpc.is_listening());
}

#[test]
fn single_bits_of_port_c_can_be_set_and_cleared() {
    let mut rig = rig();
    for (command, expected) in [(4 * 2 + 1, 0x10), (1, 0x11), (4 * 2, 0x01)] {
        rig.out(CONTROL, command);
        assert_eq!(rig.input(PORT_C), expected);
    }
}

#[test]
fn port_b_says_amstrad_at_50_hz() {
    for (model, expected) in [(Model::Cpc464, 0x7E), (Model::Cpc6128, 0x5E)] {
        let mut rig = Rig::with(Config::new(model));
        rig.go_to(100, 0);
        assert_eq!(rig.input(PORT_B), expected);
    }
}

#[test]
fn keys_and_joysticks_have_the_numbers_of_the_user_manual() {
    let mut rig = rig();
    let keys = [("up", 0), ("enter", 18), ("space", 47), ("esc", 66), ("z", 71), ("del", 79)];
    let joysticks = [("joy.up", 72), ("joy.fire", 76), ("joy2.right", 51), ("joy2.fire2", 53)];
    for (name, number) in keys.into_iter().chain(joysticks) {
        rig.cpc.set_keys(KEYBOARD.key(name).unwrap().into());
        for row in 0..16 {
            let expected = if row == number / 8 { !(1 << (number % 8)) } else { 0xFF };
            assert_eq!(read_keyboard(&mut rig, row), expected, "{name}, row {row}");
        }
    }
}
