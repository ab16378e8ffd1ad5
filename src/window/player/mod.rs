//! The machine in the window, with its game, its past and whatever is being done for the user.
//! None of it needs a display.

mod captures;
mod cheats;
mod debugging;
mod drive;
mod drive_activity;
mod game;
mod keeping;
mod opening;
mod play_recording;
mod slots;

use anyhow::{Context, Result};

use drive_activity::DriveActivity;
pub use game::Game;
use play_recording::PlayRecording;

use super::keys::GuestKeys;
use super::notices::Kind;
use super::store::{Discs, Tapes};
use super::user_dirs::UserDirs;
use crate::audio::SAMPLE_RATE;
use crate::debug::timeline::Timeline;
use crate::debug_session::DebugSession;
use crate::machine::{Event, Machine, Operator, PlaybackStatus};
use crate::media::DeckState;
use crate::script::capture::Capture;
use crate::script::{Run, Session, Transcript};
use crate::setup::Options;

/// A Spectrum's firmware stops listening for a second once it has heard a leader begin.
const LOADER_PAUSE_FRAMES: u32 = 60;

/// What the operator is at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errand {
    /// Booting and typing the command for a tape, until the machine first listens to it.
    StartingTape,
    WatchingTape,
    /// Starting any other program.
    Starting,
    Pasting,
}

pub struct Player {
    pub debug: DebugSession,
    pub keys: GuestKeys,
    pub game: Game,
    pub dirs: UserDirs,
    pub real_time_tape: bool,
    /// Samples a second for the mixer to make.
    pub sample_rate: u32,
    /// What the user has yet to be told.
    pub news: Vec<(Kind, String)>,
    /// What the user has chosen for the next machine.
    options: Options,
    operator: Option<(Operator, Errand)>,
    /// The frame that the operator and the keys have had their turn for.
    prepared_frame: Option<u64>,
    /// Frames since the program last listened to the tape.
    deaf_frames: u32,
    drive_activity: DriveActivity,
    autosave: Autosave,
    /// What restores have replaced, the latest last.
    earlier_plays: Vec<EarlierPlay>,
    captures: Vec<Capture>,
    play_recording: Option<PlayRecording>,
}

/// What the guest has saved, on its way to the game's folder.
#[derive(Default)]
struct Autosave {
    tapes: Tapes,
    discs: Discs,
    /// The last failure, which is tried again each second and told only once.
    failure: Option<String>,
}

/// A machine that a restore has replaced, with its past.
struct EarlierPlay {
    machine: Machine,
    timeline: Timeline,
    operator: Option<(Operator, Errand)>,
}

impl Player {
    /// A player for a machine that has just been switched on.
    pub fn new(session: Session, dirs: UserDirs) -> Self {
        let mut keys = GuestKeys::default();
        keys.meet(session.machine(), true);
        Self {
            keys,
            game: Game::basic(session.machine().model(), &dirs),
            dirs,
            real_time_tape: false,
            sample_rate: SAMPLE_RATE,
            news: Vec::new(),
            options: session.options().clone(),
            operator: None,
            prepared_frame: None,
            deaf_frames: u32::MAX,
            drive_activity: DriveActivity::default(),
            autosave: Autosave::default(),
            earlier_plays: Vec::new(),
            captures: Vec::new(),
            play_recording: None,
            debug: DebugSession::new(session),
        }
    }

    pub fn machine(&self) -> &Machine {
        self.debug.machine()
    }

    pub fn errand(&self) -> Option<Errand> {
        self.operator.as_ref().map(|&(_, errand)| errand)
    }

    pub fn tell(&mut self, kind: Kind, text: impl Into<String>) {
        self.news.push((kind, text.into()));
    }

    fn tell_notes(&mut self, notes: Vec<String>) {
        self.news.extend(notes.into_iter().map(|note| (Kind::Note, note)));
    }

    /// Tells the user of an error, and carries on.
    pub fn attempt(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.tell(Kind::Error, format!("{error:#}"));
        }
    }

    pub fn is_loading_tape(&self) -> bool {
        let is_moving = self.machine().deck().status().state == DeckState::Moving;
        is_moving && self.deaf_frames < LOADER_PAUSE_FRAMES
    }

    /// Whether there is nothing to watch, so that the machine may run as fast as the host can.
    pub fn is_hurrying(&self) -> bool {
        let is_waiting = self.is_loading_tape() || self.is_saving_tape() || self.is_using_disc();
        match self.errand() {
            Some(Errand::Starting) => true,
            Some(Errand::Pasting) if self.keys.is_typing() => true,
            errand => !self.real_time_tape && (is_waiting || errand == Some(Errand::StartingTape)),
        }
    }

    /// Types `text` on the guest.
    pub fn paste(&mut self, text: &str) -> Result<()> {
        let is_free = matches!(self.errand(), None | Some(Errand::WatchingTape));
        anyhow::ensure!(is_free, "the machine is still busy, so nothing was pasted");
        let operator =
            Operator::typing(self.machine(), &text.chars().map(plain).collect::<String>())?;
        self.take_control();
        self.operator = Some((operator, Errand::Pasting));
        Ok(())
    }

    pub fn stop_pasting(&mut self) {
        if self.operator.take_if(|(_, errand)| *errand == Errand::Pasting).is_some() {
            self.debug.machine_mut().set_keys(Default::default());
        }
    }

    pub fn apply(&mut self, event: Event) -> Result<()> {
        if matches!(event, Event::Reset) {
            self.operator = None;
            self.debug.machine_mut().set_keys(Default::default());
            self.keys.meet(self.debug.machine(), true);
        }
        self.debug.machine_mut().apply(event)
    }

    pub fn switch_cheat(&mut self, index: usize) -> Result<()> {
        let cheat = self.game.cheats.get_mut(index).context("there is no such cheat")?;
        cheat.switch(self.debug.machine_mut())
    }

    /// Gives the operator and the host's keys their turn, once a frame.
    fn prepare_frame(&mut self) {
        self.debug.record();
        self.watch_saves();
        let is_replaying = self.debug.timeline().is_replaying();
        let frame = Some(self.machine().beam().frame);
        if std::mem::replace(&mut self.prepared_frame, frame) == frame {
            return;
        }
        if !is_replaying {
            let acted = self.let_operator_act();
            self.attempt(acted);
            self.prepared_frame = Some(self.machine().beam().frame);
        }
        // A key would spoil what the operator is typing, so it waits.
        if matches!(self.errand(), None | Some(Errand::WatchingTape)) {
            self.keys.prepare_frame(self.debug.machine_mut(), is_replaying);
        }
    }

    fn let_operator_act(&mut self) -> Result<()> {
        let Some((mut operator, mut errand)) = self.operator.take() else { return Ok(()) };
        let before = self.machine().now();
        let is_busy = operator.act(self.debug.machine_mut());
        self.tell_notes(operator.take_notes());
        if errand == Errand::WatchingTape && self.machine().now() < before {
            errand = Errand::StartingTape;
        } else if errand == Errand::StartingTape && self.is_loading_tape() {
            errand = Errand::WatchingTape;
        }
        if is_busy? {
            self.operator = Some((operator, errand));
        } else if errand != Errand::Pasting {
            self.debug.session.watch_program();
        }
        Ok(())
    }

    /// Runs to the end of the frame, and tells whether nothing stopped it.
    pub fn run_frame(&mut self) -> bool {
        self.prepare_frame();
        let was_playing_back = self.playback_progress().is_some();
        let mixer = self.debug.machine_mut().mixer_mut();
        mixer.set_on(true);
        mixer.set_sample_rate(self.sample_rate.into());
        let mut stop = self.debug.run_frame();
        stop.observed &= !self.plays_through_crash();
        self.watch_saves();
        if stop.observed {
            self.drop_keys_if_paused();
        }
        if !stop.frame_ended {
            return false;
        }
        let is_listening = self.machine().is_listening();
        self.deaf_frames = if is_listening { 0 } else { self.deaf_frames.saturating_add(1) };
        self.drive_activity.frame_ended(self.debug.machine());
        self.frame_ended();
        self.comment(was_playing_back);
        !stop.observed
    }

    /// Tells what a frame has shown: that the machine is too small, or that a recording is over.
    fn comment(&mut self, was_playing_back: bool) {
        if self.operator.is_none() {
            let mut heard = Transcript::default();
            Run::new(&mut self.debug.session, &mut heard).warn_of_small_machine();
            self.tell_notes(heard.notes);
        }
        match self.machine().playback().filter(|_| was_playing_back) {
            Some(PlaybackStatus::Ended { .. }) => {
                self.tell(Kind::Note, "The recording has ended. The keys are yours.");
            }
            Some(PlaybackStatus::LostStep { frame, .. }) => {
                self.tell(Kind::Error, format!("The recording lost step in its frame {frame}."));
            }
            _ => {}
        }
    }

    /// How far an RZX recording has got, from 0 to 1, while it is playing.
    pub fn playback_progress(&self) -> Option<f64> {
        match self.machine().playback()? {
            PlaybackStatus::Playing { frame, frames } => {
                Some(f64::from(frame) / f64::from(frames.max(1)))
            }
            _ => None,
        }
    }

    /// Ends any replay of the recorded future, so that play goes on from here. An operator that is
    /// still at work needs that future, and keeps it.
    pub fn take_control(&mut self) {
        if self.debug.timeline().is_replaying() && self.operator.is_none() {
            let applied = self.apply(Event::Keys(Default::default()));
            self.attempt(applied);
        }
    }
}

/// The character that a web page or a word processor has replaced with a finer one.
fn plain(character: char) -> char {
    match character {
        '\t' | '\u{A0}' => ' ',
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '–' | '—' | '−' => '-',
        '↑' => '^',
        other => other,
    }
}
