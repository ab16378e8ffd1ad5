//! Gamepads, as the guest's two joysticks.

use std::sync::mpsc::{Receiver, Sender, channel};

use gilrs::{Axis, Button, EventType, Gilrs};

/// A stick closes a switch beyond the first and opens it inside the second, so it cannot chatter.
const STICK_CLOSES: f32 = 0.5;
const STICK_OPENS: f32 = 0.35;

/// The buttons for each switch, in the order of `Key::JOYSTICKS`.
const BUTTONS: [&[Button]; 6] = [
    &[Button::DPadUp],
    &[Button::DPadDown],
    &[Button::DPadLeft],
    &[Button::DPadRight],
    &[Button::South, Button::West, Button::RightTrigger, Button::RightTrigger2],
    &[Button::East, Button::North],
];

const STICK: [(Axis, f32); 4] = [
    (Axis::LeftStickY, 1.0),
    (Axis::LeftStickY, -1.0),
    (Axis::LeftStickX, -1.0),
    (Axis::LeftStickX, 1.0),
];

/// One gamepad's state.
#[derive(Default)]
pub struct Pad {
    buttons: Vec<Button>,
    stick: [bool; 4],
}

impl Pad {
    pub fn set_button(&mut self, button: Button, down: bool) {
        self.buttons.retain(|&held| held != button);
        self.buttons.extend(down.then_some(button));
    }

    pub fn set_axis(&mut self, moved: Axis, value: f32) {
        for (closed, (_, sign)) in self.stick.iter_mut().zip(STICK).filter(|(_, it)| it.0 == moved)
        {
            *closed = value * sign > if *closed { STICK_OPENS } else { STICK_CLOSES };
        }
    }

    pub fn switches(&self) -> [bool; 6] {
        std::array::from_fn(|switch| {
            let pressed = BUTTONS[switch].iter().any(|button| self.buttons.contains(button));
            pressed || self.stick.get(switch) == Some(&true)
        })
    }
}

pub enum PadEvent {
    Switch { joystick: usize, switch: usize, closed: bool },
    Connected(String),
}

/// The events of every gamepad, whenever it is plugged in. Where the host has no way to find any,
/// there are none.
pub fn watch_gamepads() -> Receiver<PadEvent> {
    let (sender, events) = channel();
    std::thread::spawn(move || watch(&sender));
    events
}

fn watch(sender: &Sender<PadEvent>) -> Option<()> {
    #[cfg(late_linking)]
    crate::window::late_linking::load_udev().ok()?;
    let mut gilrs = Gilrs::new().ok()?;
    // The first pad that is used is the first joystick, whatever else claims to be a gamepad.
    let mut joysticks = [None, None];
    loop {
        let Some(gilrs::Event { id, event, .. }) = gilrs.next_event_blocking(None) else {
            continue;
        };
        if event == EventType::Connected {
            sender.send(PadEvent::Connected(gilrs.gamepad(id).name().to_owned())).ok()?;
        }
        let own = joysticks.iter().position(|it| matches!(it, Some((owner, _)) if *owner == id));
        let Some(joystick) = own.or_else(|| joysticks.iter().position(Option::is_none)) else {
            continue;
        };
        let (_, mut pad) = joysticks[joystick].take().unwrap_or((id, Pad::default()));
        let before = pad.switches();
        match event {
            EventType::ButtonPressed(button, _) => pad.set_button(button, true),
            EventType::ButtonReleased(button, _) => pad.set_button(button, false),
            EventType::AxisChanged(axis, value, _) => pad.set_axis(axis, value),
            EventType::Disconnected => pad = Pad::default(),
            _ => {}
        }
        let after = pad.switches();
        for switch in (0..after.len()).filter(|&switch| after[switch] != before[switch]) {
            sender.send(PadEvent::Switch { joystick, switch, closed: after[switch] }).ok()?;
        }
        if event != EventType::Disconnected && (own.is_some() || after != before) {
            joysticks[joystick] = Some((id, pad));
        }
    }
}
