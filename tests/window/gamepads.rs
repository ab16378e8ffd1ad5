use beamstep::window::keys::Pad;
use gilrs::{Axis, Button};

const NOTHING: [bool; 6] = [false; 6];

#[test]
fn a_stick_pushed_up_and_left_closes_those_two_switches() {
    let mut pad = Pad::default();
    pad.set_axis(Axis::LeftStickY, 0.8);
    pad.set_axis(Axis::LeftStickX, -0.8);
    assert_eq!(pad.switches(), [true, false, true, false, false, false]);
}

#[test]
fn a_stick_that_trembles_at_the_edge_does_not_chatter() {
    let mut pad = Pad::default();
    let right = [0.45, 0.55, 0.45, 0.55, 0.1].map(|value| {
        pad.set_axis(Axis::LeftStickX, value);
        pad.switches()[3]
    });
    assert_eq!(right, [false, true, true, true, false]);
}

#[test]
fn fire_stays_closed_until_its_last_button_is_let_go() {
    let mut pad = Pad::default();
    pad.set_button(Button::South, true);
    pad.set_button(Button::West, true);
    pad.set_button(Button::South, false);
    assert!(pad.switches()[4]);
    pad.set_button(Button::West, false);
    assert_eq!(pad.switches(), NOTHING);
}
