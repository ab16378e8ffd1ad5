use beamstep::common::{Family, KeySet, Keyboard, Model};
use beamstep::window::Launch;
use beamstep::window::event::HostKey::{self, *};
use beamstep::window::event::Modifiers;
use beamstep::window::keys::{Arrows, Finger, Mapping, Sequencer, Stroke};
use beamstep::{cpc, spectrum};

use crate::bench::{Playing, launch_of, player};
use crate::common::Folder;

static SPECTRUM: &Keyboard = &spectrum::keyboard::KEYBOARD;
const SHIFT: Modifiers = Modifiers { shift: true, ctrl: false, alt: false };
const CTRL: Modifiers = Modifiers { shift: false, ctrl: true, alt: false };
const PLAIN: Modifiers = Modifiers { shift: false, ctrl: false, alt: false };

fn mapping(family: Family, typing: bool) -> Mapping {
    let keyboard = if family == Family::Cpc { &cpc::KEYBOARD } else { SPECTRUM };
    Mapping { family, keyboard, typing, arrows: Arrows::Joystick }
}

fn keys(names: &str) -> KeySet {
    SPECTRUM.chord(names).unwrap_or_default()
}

/// The last chord that a key makes.
#[track_caller]
fn assert_makes(
    mapping: Mapping,
    (key, modifiers, text): (HostKey, Modifiers, Option<char>),
    names: &str,
) {
    let made = mapping.stroke(key, modifiers, text).map(|stroke| match stroke {
        Stroke::Button(keys) => keys,
        Stroke::Typed(chords) => chords[chords.len() - 1],
    });
    assert_eq!(made, mapping.keyboard.chord(names), "{key:?} should make {names}");
}

#[test]
fn a_game_gets_the_key_in_the_same_place_whatever_it_types() {
    for family in [Family::Spectrum, Family::Cpc] {
        assert_makes(mapping(family, false), (Q, PLAIN, Some('a')), "q");
        assert_makes(mapping(family, false), (Key1, PLAIN, Some('&')), "1");
        assert_makes(mapping(family, false), (Y, PLAIN, Some('z')), "y");
        assert_makes(mapping(family, false), (RightShift, SHIFT, None), "shift");
    }
    assert_makes(mapping(Family::Cpc, false), (Semicolon, PLAIN, Some('ñ')), ":");
}

#[test]
fn typing_gets_the_character_wherever_its_key_is() {
    assert_makes(mapping(Family::Spectrum, true), (Q, PLAIN, Some('a')), "a");
    assert_makes(mapping(Family::Spectrum, true), (Key3, PLAIN, Some('"')), "symbol+p");
    assert_makes(mapping(Family::Spectrum, true), (Key1, SHIFT, Some('1')), "1");
    assert_makes(mapping(Family::Spectrum, true), (Y, CTRL, None), "symbol+y");
    assert_makes(mapping(Family::Spectrum, true), (Backspace, PLAIN, None), "caps+0");
    assert_makes(mapping(Family::Cpc, true), (Apostrophe, SHIFT, Some('"')), "shift+2");
    assert_makes(mapping(Family::Cpc, true), (Key1, PLAIN, Some('|')), "shift+@");
    assert_makes(mapping(Family::Cpc, true), (NumPad7, PLAIN, Some('7')), "f7");
}

#[test]
fn punctuation_is_a_chord_even_in_a_spectrum_game() {
    assert_makes(mapping(Family::Spectrum, false), (Comma, PLAIN, Some(',')), "symbol+n");
}

#[test]
fn the_arrows_are_a_joystick_in_a_game_and_the_cursor_in_basic() {
    assert_makes(mapping(Family::Spectrum, false), (Left, PLAIN, None), "joy.left");
    assert_makes(mapping(Family::Spectrum, false), (LeftAlt, PLAIN, None), "joy.fire");
    assert_makes(mapping(Family::Spectrum, true), (Left, PLAIN, None), "caps+5");
    assert_makes(mapping(Family::Cpc, true), (Left, SHIFT, None), "shift+left");
    let sinclair = Mapping { arrows: Arrows::Sinclair, ..mapping(Family::Spectrum, false) };
    assert_makes(sinclair, (Left, PLAIN, None), "6");
}

#[test]
fn escape_is_the_guests_and_no_function_key_is() {
    assert_makes(mapping(Family::Cpc, false), (Escape, PLAIN, None), "esc");
    for key in [F1, F5, F10, F12] {
        assert_eq!(mapping(Family::Cpc, false).stroke(key, PLAIN, None), None);
    }
}

fn down(sequencer: &mut Sequencer, key: HostKey, names: &str) {
    sequencer.press(Finger::Key(key), Stroke::Button(keys(names)));
}

fn tap(sequencer: &mut Sequencer, key: HostKey, names: &str) {
    down(sequencer, key, names);
    sequencer.release(Finger::Key(key));
}

/// What is down over the next frames, each state once.
fn states(sequencer: &mut Sequencer) -> Vec<KeySet> {
    let mut states: Vec<_> = (0..60).map(|_| sequencer.next_frame(true)).collect();
    states.dedup();
    states
}

#[test]
fn a_held_key_is_down_in_the_next_frame_and_up_in_the_one_after_its_release() {
    let mut sequencer = Sequencer::default();
    tap(&mut sequencer, Space, "space");
    sequencer.next_frame(true);
    down(&mut sequencer, P, "p");
    assert_eq!(states(&mut sequencer), [keys("space+p"), keys("p")]);
    sequencer.release(Finger::Key(P));
    assert_eq!(sequencer.next_frame(true), KeySet::NONE);
}

#[test]
fn taps_inside_one_frame_all_arrive_in_order() {
    let mut sequencer = Sequencer::default();
    for (key, name) in [(A, "a"), (A, "a"), (B, "b")] {
        tap(&mut sequencer, key, name);
    }
    assert_eq!(states(&mut sequencer), ["a", "", "a", "b", ""].map(keys));
}

#[test]
fn a_quick_chord_stays_a_chord_until_its_end() {
    let mut sequencer = Sequencer::default();
    down(&mut sequencer, LeftShift, "caps");
    sequencer.next_frame(true);
    tap(&mut sequencer, Key5, "5");
    sequencer.release(Finger::Key(LeftShift));
    let states = states(&mut sequencer);
    assert_eq!((states[0], states.last()), (keys("caps+5"), Some(&KeySet::NONE)));
    assert!(!states.contains(&keys("5")));
}

#[test]
fn no_key_stays_down_when_the_window_loses_the_keyboard() {
    let mut sequencer = Sequencer::default();
    down(&mut sequencer, LeftAlt, "joy.fire");
    sequencer.release_all();
    assert_eq!(states(&mut sequencer), ["joy.fire", ""].map(keys));
}

#[test]
fn a_line_typed_all_at_once_from_power_on_reaches_basic_whole() {
    let lines = [(Model::Zx48, "p\"aa,Bb;[x]\";11*3"), (Model::Cpc464, "print\"aa,Bb;[x]\";11*3")];
    for (model, line) in lines {
        let (folder, mut launch) = (Folder::new(), Launch::default());
        launch.start.machine = model.into();
        let mut player = player(&folder, &launch);
        for (key, text) in line.chars().map(|it| (Unknown, Some(it))).chain([(Enter, None)]) {
            player.press(key, text);
            player.release(key);
        }
        player.run_until(|player| player.shows("aa,Bb;[x]") && player.shows("33"));
    }
}

#[test]
fn a_listing_from_a_web_page_is_pasted_with_plain_quotes() {
    let mut player = player(&Folder::new(), &Launch::default());
    player.enter("PRINT\u{A0}“it’s ”;50–8\r\n");
    player.run_until(|player| player.shows("it's 42"));
}

#[test]
fn the_keys_follow_the_machine_from_a_game_to_basic() {
    let folder = Folder::new();
    let mut player = player(&folder, &launch_of("examples/fourspriter/steady.tap"));
    player.run_until(|player| player.shows("PRESS SPACE") && player.errand().is_none());
    assert!(!player.keys.is_typing());
    player.apply(beamstep::machine::Event::Reset).unwrap();
    player.run(400);
    assert!(player.keys.is_typing());
    player.enter("INPUT a$\n");
    player.run(400);
    assert!(player.keys.is_typing());
}
