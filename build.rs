//! Puts the Spectrum's firmware in `OUT_DIR`, checked against the manifest, and says how to link.
//!
//! rustzx-core holds the images but keeps them private, so they are read out of its emulator's
//! memory. None of its code goes into the program.

#[allow(dead_code, reason = "the library uses the rest")]
#[path = "src/setup/roms/manifest.rs"]
mod manifest;

use std::path::PathBuf;
use std::time::Duration;
use std::{env, fs};

use rustzx_core::host::{
    BufferCursor, FrameBuffer, FrameBufferSource, Host, HostContext, Snapshot, Stopwatch,
    StubDebugInterface, StubIoExtender,
};
use rustzx_core::zx::machine::ZXMachine;
use rustzx_core::zx::video::colors::{ZXBrightness, ZXColor};
use rustzx_core::{EmulationMode, Emulator, RustzxSettings};

/// The crate's 48K image has `JR Z` in the NMI routine, where Sinclair's has `JR NZ`.
const NMI_BRANCH_OFFSET: usize = 0x6D;
const JR_NZ: u8 = 0x20;

const SNA_128K_BYTES: usize = 131_103;
const SNA_PORT_7FFD_OFFSET: usize = 49_181;
const SELECT_ROM_1: u8 = 0x10;

/// What Linux and macOS give the main thread. Windows gives an eighth of it.
const STACK_BYTES: usize = 8 << 20;

fn main() {
    println!("cargo::rerun-if-changed=roms/manifest.tsv");
    choose_linking();

    let mut rom_48k = visible_rom(&emulator(ZXMachine::Sinclair48K));
    rom_48k[NMI_BRANCH_OFFSET] = JR_NZ;
    save("48.rom", &rom_48k);

    let mut zx128 = emulator(ZXMachine::Sinclair128K);
    save("128-0.rom", &visible_rom(&zx128));
    let mut snapshot = vec![0; SNA_128K_BYTES];
    snapshot[SNA_PORT_7FFD_OFFSET] = SELECT_ROM_1;
    zx128.load_snapshot(Snapshot::Sna(BufferCursor::new(snapshot))).expect("a blank snapshot");
    save("128-1.rom", &visible_rom(&zx128));
}

fn choose_linking() {
    println!("cargo::rustc-check-cfg=cfg(late_linking)");
    let target = env::var("TARGET").expect("cargo sets TARGET");
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.ends_with("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    } else if target == "x86_64-unknown-linux-gnu" && cfg!(feature = "late-linking") {
        println!("cargo::rustc-cfg=late_linking");
    }
}

fn save(name: &str, bytes: &[u8]) {
    assert!(manifest::Image::named(name).matches(bytes), "{name} differs from roms/manifest.tsv");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join(name), bytes).expect("OUT_DIR is writable");
}

fn visible_rom(emulator: &Emulator<Headless>) -> Vec<u8> {
    (0..manifest::PAGE_BYTES as u16).map(|address| emulator.peek(address)).collect()
}

fn emulator(machine: ZXMachine) -> Emulator<Headless> {
    let settings = RustzxSettings {
        machine,
        emulation_mode: EmulationMode::Max,
        tape_fastload_enabled: false,
        kempston_enabled: false,
        mouse_enabled: false,
        load_default_rom: true,
    };
    Emulator::new(settings, Headless).expect("an emulator with its own ROM")
}

/// A host for an emulator that never runs.
struct Headless;

impl Host for Headless {
    type Context = Self;
    type TapeAsset = BufferCursor<Vec<u8>>;
    type FrameBuffer = Self;
    type EmulationStopwatch = Self;
    type IoExtender = StubIoExtender;
    type DebugInterface = StubDebugInterface;
}

impl HostContext<Self> for Headless {
    fn frame_buffer_context(&self) {}
}

impl FrameBuffer for Headless {
    type Context = ();

    fn new(_: usize, _: usize, _: FrameBufferSource, (): ()) -> Self {
        Self
    }

    fn set_color(&mut self, _: usize, _: usize, _: ZXColor, _: ZXBrightness) {}
}

impl Stopwatch for Headless {
    fn new() -> Self {
        Self
    }

    fn measure(&self) -> Duration {
        Duration::ZERO
    }
}
