//! A player with no window, and a folder for all that it keeps.

use std::path::PathBuf;

use beamstep::script::{Start, Transcript};
use beamstep::window::Launch;
use beamstep::window::event::{HostKey, Modifiers};
use beamstep::window::keys::{Arrows, Finger};
use beamstep::window::notices::Kind;
use beamstep::window::player::Player;
use beamstep::window::user_dirs::UserDirs;

use crate::common::{Folder, project_file};

pub fn launch_of(file: &str) -> Launch {
    Launch {
        start: Start { file: Some(project_file(file)), ..Start::default() },
        ..Launch::default()
    }
}

pub fn player(folder: &Folder, launch: &Launch) -> Player {
    let [settings, data, captures] =
        ["settings.toml", "data", "captures"].map(|name| folder.path(name));
    let mut player =
        Player::new(launch.start.session().unwrap(), UserDirs { settings, data, captures });
    player.launch(launch, &mut Transcript::default()).unwrap();
    player
}

/// A player that has opened a file of the folder, and has yet to run.
pub fn opened(folder: &Folder, name: &str) -> Player {
    let start = Start { file: Some(folder.path(name)), ..Start::default() };
    player(folder, &Launch { start, ..Launch::default() })
}

/// The same, once it has loaded.
pub fn started(folder: &Folder, name: &str) -> Player {
    let mut player = opened(folder, name);
    player.run_until(|player| player.errand().is_none());
    player
}

pub trait Playing {
    /// The tapes that this game has saved, the latest first.
    fn saved_tapes(&self) -> Vec<PathBuf>;
    fn run(&mut self, frames: u32);
    fn run_until(&mut self, holds: impl Fn(&Player) -> bool);
    fn shows(&self, text: &str) -> bool;
    fn value(&self, expression: &str) -> i64;
    fn press(&mut self, key: HostKey, text: Option<char>);
    fn release(&mut self, key: HostKey);
    /// Pastes text, and runs until it has been typed.
    fn enter(&mut self, text: &str);
    fn errors(&self) -> Vec<&str>;
    fn has_told(&self, text: &str) -> bool;
}

impl Playing for Player {
    fn saved_tapes(&self) -> Vec<PathBuf> {
        self.game.folder.tapes().into_iter().map(|(path, _)| path).collect()
    }

    fn run(&mut self, frames: u32) {
        (0..frames).for_each(|_| assert!(self.run_frame()));
    }

    #[track_caller]
    fn run_until(&mut self, holds: impl Fn(&Player) -> bool) {
        for _ in 0..3000 {
            if holds(self) {
                return;
            }
            self.run(10);
        }
        panic!("it never happened: {:#?} {:?}", self.debug.session.text(), self.news);
    }

    fn shows(&self, text: &str) -> bool {
        self.debug.session.text().iter().any(|line| line.contains(text))
    }

    fn value(&self, expression: &str) -> i64 {
        self.debug.session.expr(expression).unwrap().value(self.machine()).unwrap()
    }

    fn press(&mut self, key: HostKey, text: Option<char>) {
        let mapping = self.keys.mapping(self.machine(), Arrows::Joystick);
        if let Some(stroke) = mapping.stroke(key, Modifiers::default(), text) {
            self.keys.sequencer.press(Finger::Key(key), stroke);
        }
    }

    fn release(&mut self, key: HostKey) {
        self.keys.sequencer.release(Finger::Key(key));
    }

    fn enter(&mut self, text: &str) {
        self.paste(text).unwrap();
        self.run_until(|player| player.errand().is_none());
    }

    fn has_told(&self, text: &str) -> bool {
        self.news.iter().any(|(_, told)| told.contains(text))
    }

    fn errors(&self) -> Vec<&str> {
        self.news.iter().filter(|(kind, _)| *kind == Kind::Error).map(|(_, text)| &**text).collect()
    }
}
