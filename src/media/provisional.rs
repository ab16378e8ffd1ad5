//! The least that the machines need: TAP files on a simple deck.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::AyRegisters;
use super::disc::Disc;
use crate::signal::{Issue, Joystick, Model, Registers, Ticks, Timing};

#[derive(Clone)]
pub enum Media {
    Tape(Arc<Tape>),
    Snapshot(Snapshot),
    Disc(Disc),
    Recording(Arc<Recording>),
}

impl Media {
    pub fn model(&self) -> Option<Model> {
        None
    }
}

pub struct Opened {
    pub name: String,
    pub media: Media,
    pub notes: Vec<String>,
    pub others: Vec<PathBuf>,
}

pub fn open(path: &Path) -> Result<Opened> {
    let bytes = read_limited(path)?;
    let (mut rest, mut blocks) = (&bytes[..], Vec::new());
    while let [low, high, after @ ..] = rest {
        let length = usize::from(u16::from_le_bytes([*low, *high]));
        ensure!(length <= after.len(), "not a TAP file");
        blocks.push(after[..length].to_vec());
        rest = &after[length..];
    }
    let media = Media::Tape(Arc::new(Tape(blocks)));
    Ok(Opened { name: path.display().to_string(), media, notes: vec![], others: vec![] })
}

pub fn read_limited(path: &Path) -> Result<Vec<u8>> {
    Ok(std::fs::read(path)?)
}

pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}

pub struct Recording;

#[derive(Clone)]
pub enum Snapshot {
    Spectrum(Box<SpectrumSnapshot>),
}

#[derive(Clone)]
pub struct SpectrumSnapshot {
    pub model: Model,
    pub registers: Registers,
    pub ram: Vec<u8>,
    pub frame_ticks: Option<u32>,
    pub port_fe: u8,
    pub port_7ffd: u8,
    pub ay: Option<AyRegisters>,
    pub timing: Option<Timing>,
    pub issue: Option<Issue>,
    pub joystick: Option<Joystick>,
}

pub struct Tape(Vec<Vec<u8>>);

impl Tape {
    pub fn blocks(&self) -> &[Vec<u8>] {
        &self.0
    }
}

#[derive(Clone)]
pub struct Deck {
    tape: Option<Arc<Tape>>,
    block: usize,
    pulse: usize,
    level: bool,
    next_edge: Ticks,
}

impl Hash for Deck {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.block, self.pulse, self.level, self.next_edge).hash(hasher);
    }
}

impl Deck {
    pub fn new(_: Model) -> Self {
        Self { tape: None, block: 0, pulse: 0, level: false, next_edge: Ticks::MAX }
    }
    pub fn tape(&self) -> Option<&Arc<Tape>> {
        self.tape.as_ref()
    }
    pub fn insert(&mut self, _: Ticks, tape: Arc<Tape>) {
        *self = Self { tape: Some(tape), ..Self::new(Model::Zx48) };
    }
    pub fn play(&mut self, now: Ticks) {
        self.next_edge = now;
    }
    pub fn stop(&mut self, _: Ticks) {
        self.next_edge = Ticks::MAX;
    }
    pub fn seek(&mut self, _: Ticks, block: usize) {
        (self.block, self.pulse) = (block, 0);
    }
    pub fn level(&self) -> bool {
        self.level
    }
    pub fn next_edge(&self) -> Ticks {
        self.next_edge
    }
    pub fn set_motor(&mut self, _: Ticks, _: bool) {}
    pub fn set_listening(&mut self, _: Ticks, _: bool) {}
    pub fn record(&mut self, _: Ticks, _: bool) {}
    #[inline]
    pub fn advance(&mut self, now: Ticks, mut on_edge: impl FnMut(Ticks, bool)) {
        while now >= self.next_edge {
            self.level = !self.level;
            on_edge(self.next_edge, self.level);
            let Some(block) = self.tape.as_ref().and_then(|tape| tape.0.get(self.block)) else {
                (self.next_edge, self.level) = (Ticks::MAX, false);
                return;
            };
            self.pulse += 1;
            self.next_edge += match self.pulse - 1 {
                ..6000 => 2168,
                6000 | 6001 => 700,
                pulse => match block.get((pulse - 6002) / 16) {
                    Some(byte) => 855 << (byte << ((pulse - 6002) / 2 % 8) >> 7),
                    None => {
                        (self.block, self.pulse) = (self.block + 1, 0);
                        3_500_000
                    }
                },
            };
        }
    }
}
