//! Machines to debug.

use beamstep::debug::symbols::Symbols;
use beamstep::machine::Machine;
use beamstep::signal::{Model, Register};

use crate::common::Folder;

pub const MODELS: [Model; 4] = [Model::Zx48, Model::Zx128, Model::Cpc464, Model::Cpc6128];
pub const ORIGIN: u16 = 0x8000;
const BOOT_FRAMES: u32 = 120;

pub fn machine(model: Model) -> Machine {
    Machine::new(&model.into()).unwrap()
}

pub fn assemble(source: &str) -> (Vec<u8>, Symbols) {
    let folder = Folder::new();
    folder.assemble("code.bin", &format!(" org {ORIGIN}\nstart:\n {source}\n"));
    (folder.read("code.bin"), Symbols::read(&folder.path("code.sym")).unwrap())
}

/// A machine that has booted, and is at the start of a frame and of `source`.
pub fn running(model: Model, source: &str) -> (Machine, Symbols) {
    let (code, symbols) = assemble(source);
    let mut machine = machine(model);
    (0..BOOT_FRAMES).for_each(|_| machine.run_frame());
    machine.poke(ORIGIN, &code);
    for (register, value) in [(Register::Pc, ORIGIN), (Register::Sp, 0x9800), (Register::Iff1, 0)] {
        machine.set_register(register, value);
    }
    (machine, symbols)
}
