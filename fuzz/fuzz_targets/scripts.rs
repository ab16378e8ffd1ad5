//! Any text parses or is refused, as a script and as expressions. No line is run, so nothing is written.

#![no_main]

use beamstep::common::Model;
use beamstep::debug::expr::Expr;
use beamstep::debug::symbols::Symbols;
use beamstep::machine::Machine;
use beamstep::script::{Origin, Script};
use beamstep::setup::Options;
use tempfile::NamedTempFile;

thread_local! {
    static MACHINE: Machine = Machine::new(&Options::from(Model::Zx128)).unwrap();
    static SYMBOLS: Symbols = {
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, "lives = $3C000\nbig = $7FFFFFFFFFFFFFFF ; const").unwrap();
        Symbols::read(file.path()).unwrap()
    };
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    drop(Script::parse(&text, Origin::default()).map_err(|error| format!("{error:#}")));
    let symbols = SYMBOLS.with(Symbols::clone);
    for expression in text.lines().filter_map(|line| Expr::parse(line, &symbols).ok()) {
        MACHINE.with(|machine| {
            drop((
                expression.value(machine),
                expression.place(machine),
                expression.explain(machine),
            ));
        });
    }
});
