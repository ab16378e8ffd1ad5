//! A machine's state, kept to go back to.

use super::Machine;
use super::firmware::start_up::StartUp;
use crate::common::{Beam, Ticks};
use crate::hardware::{Chassis, Image};

/// It has no picture or sound, and costs nothing to clone.
#[derive(Clone)]
pub struct Checkpoint {
    pub now: Ticks,
    pub beam: Beam,
    memory: Image,
    chassis: Chassis,
    start_up: StartUp,
}

impl Machine {
    /// The checkpoint shares what memory it can with `like`.
    pub fn checkpoint(&self, like: Option<&Checkpoint>) -> Checkpoint {
        let (memory, chassis) = self.hardware.take_apart();
        let memory = Image::new(memory, like.map(|like| &like.memory));
        Checkpoint { now: self.now(), beam: self.beam(), memory, chassis, start_up: self.start_up }
    }

    /// Goes back to a checkpoint of this machine. The picture is stale until a whole frame has run.
    pub fn return_to(&mut self, Checkpoint { memory, chassis, start_up, .. }: &Checkpoint) {
        (self.hardware, self.start_up) = (chassis(memory), *start_up);
    }
}
