//! Whether the disc drive is at work.

use crate::machine::{DriveStatus, Machine};

/// AMSDOS gives the motor a second, and a seek across the disc takes half as long again.
const WAITING_FRAMES: u32 = 80;
/// A loader asks for its next sector within a turn of the disc.
const BETWEEN_TRANSFERS_FRAMES: u32 = 10;

/// Many games leave the motor on, so that alone does not show that they are loading.
#[derive(Default)]
pub(super) struct DriveActivity {
    last: DriveStatus,
    /// Frames since the motor or a transfer started, while that is recent.
    quiet_frames: Option<u32>,
    is_spinning_up: bool,
}

impl DriveActivity {
    pub fn of(machine: &Machine) -> Self {
        Self { last: machine.drive().unwrap_or_default(), ..Self::default() }
    }

    pub fn frame_ended(&mut self, machine: &Machine) {
        let Some(drive) = machine.drive() else { return };
        let last = std::mem::replace(&mut self.last, drive);
        let has_transferred = drive.transfers != last.transfers;
        if has_transferred || drive.motor_is_on && !last.motor_is_on {
            (self.quiet_frames, self.is_spinning_up) = (Some(0), !has_transferred);
        } else {
            self.quiet_frames =
                self.quiet_frames.map(|it| it + 1).filter(|&it| it < WAITING_FRAMES);
        }
    }

    pub fn is_at_work(&self) -> bool {
        let is_waiting = self.is_spinning_up || self.last.is_busy;
        self.last.motor_is_on
            && self.quiet_frames.is_some_and(|it| is_waiting || it < BETWEEN_TRANSFERS_FRAMES)
    }
}
