//! Runs a copy of a machine on from the end of its load, to see what the program will do.

use super::port_code;
use crate::common::{Family, KeySet};
use crate::machine::firmware::{cpc, spectrum_places};
use crate::machine::text::{Font, Reader};
use crate::machine::{Machine, Mishap};
use crate::media::DeckState;

/// A program gets this share of its loading time to unpack itself and start, within these bounds.
const SHARE_OF_LOAD: u64 = 20;
const FEWEST_FRAMES: u64 = 50;
const MOST_FRAMES: u64 = 500;
/// BASIC may draw or pause for this long before it asks for the next block.
const BASIC_FRAMES: u64 = 300;
/// A loader that has listened to an ended tape for this long will not give up.
const STARVED_FRAMES: u32 = 100;

/// How long to play a program that has code for the larger model, and has not yet run it.
const PLAY_FRAMES: usize = 3000;
/// The keys that most menus take, each held for a part of its turn.
const MENU_KEYS: [&str; 13] =
    ["space", "enter", "1", "0", "joy.fire", "2", "a", "s", "n", "3", "4", "y", "5"];
const TURN_FRAMES: usize = 50;
const HOLD_FRAMES: usize = 10;

pub struct Ahead {
    pub machine: Machine,
    /// What has befallen the program with no key pressed.
    pub mishap: Option<Mishap>,
    /// Whether a loader is still waiting for a tape that has ended.
    pub is_starved: bool,
    had_port_code: bool,
}

impl Ahead {
    pub fn of(machine: &Machine) -> Self {
        let mut machine = machine.clone();
        machine.mixer_mut().set_on(false);
        machine.keep_journal(false);
        machine.set_keys(KeySet::NONE);
        Self { machine, mishap: None, is_starved: false, had_port_code: false }
    }

    /// Long enough for a program that took so long to load to show whether it has started.
    pub fn starting_frames(&self) -> u64 {
        (self.machine.beam().frame / SHARE_OF_LOAD).clamp(FEWEST_FRAMES, MOST_FRAMES)
    }

    /// Leaves the program alone for at least `frames`, unless it stops or `has_shown` enough.
    pub fn watch(&mut self, frames: u64, has_shown: impl Fn(&Machine) -> bool) {
        let sampling_loop = self.machine.is_listening().then(|| self.sampling_loop());
        self.had_port_code = self.has_port_code();
        let mut starved_frames = 0;
        for frame in 0.. {
            let is_in_rom = self.machine.pc().bank.is_rom() && !self.machine.in_basic();
            let is_in_basic = is_in_rom && frame < BASIC_FRAMES;
            let is_over = frame >= frames && !is_in_basic && starved_frames == 0;
            if is_over || self.mishap.is_some() || self.is_starved || has_shown(&self.machine) {
                return;
            }
            self.machine.run_frame();
            self.mishap = self.machine.mishap();
            starved_frames = if self.waits_in_vain(sampling_loop) { starved_frames + 1 } else { 0 };
            self.is_starved = starved_frames == STARVED_FRAMES;
        }
    }

    fn sampling_loop(&self) -> u16 {
        self.machine.hardware.cpu().last_input_place()
    }

    /// A CPC shows only that its motor runs, which many a game leaves on.
    fn waits_in_vain(&self, last_loader: Option<u16>) -> bool {
        let machine = &self.machine;
        machine.deck().status().state == DeckState::Ended
            && match machine.model().family() {
                Family::Cpc => cpc::is_reading_tape(machine),
                Family::Spectrum => {
                    spectrum_places::is_tape_loader(machine.pc())
                        || machine.is_listening() && last_loader == Some(self.sampling_loop())
                }
            }
    }

    pub fn has_port_code(&self) -> bool {
        self.had_port_code || port_code::is_in(&self.machine)
    }

    /// Presses the keys of a menu until the program `has_shown` enough, or stops.
    pub fn play(&mut self, has_shown: impl Fn(&Machine) -> bool) {
        let machine = &mut self.machine;
        for frame in 0..PLAY_FRAMES {
            if has_shown(machine) || machine.mishap().is_some() || machine.in_basic() {
                return;
            }
            let name = MENU_KEYS[frame / TURN_FRAMES % MENU_KEYS.len()];
            // SPACE would break into a Spectrum's loader.
            let is_loading = machine.model().family() == Family::Spectrum
                && machine.deck().status().state == DeckState::Moving;
            let is_down = frame % TURN_FRAMES < HOLD_FRAMES && !is_loading;
            machine.set_keys(
                machine.spec().keyboard.key(name).into_iter().filter(|_| is_down).collect(),
            );
            machine.run_frame();
        }
    }
}

/// The lines on the picture in the firmware's font, which is all the record that it keeps of an error.
pub fn lines_shown(machine: &Machine) -> Vec<String> {
    let reader = Reader::new(machine, &[Font::of_firmware(machine)]);
    let lines = reader.read(machine.picture()).lines();
    lines.iter().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect()
}

/// The last line on the picture that has one of these texts in it.
pub fn line_with(machine: &Machine, texts: &[&str]) -> Option<String> {
    let lines = lines_shown(machine);
    texts.iter().find_map(|text| lines.iter().rfind(|line| line.contains(text))).cloned()
}

/// Whether a CPC is at BASIC's prompt, under its greeting and with no command to run a program.
pub fn cpc_has_reset(machine: &Machine) -> bool {
    let shows = |texts| line_with(machine, texts).is_some();
    machine.in_basic() && shows(&["Locomotive Software"]) && !shows(&["RUN", "run"])
}
