//! The window's loop: wait for events or the next frame, act, run, draw.

mod acting;
mod browser;
mod canvas;
mod debugging;
mod drawing;
mod input;
mod media_pages;
mod pages;
mod running;
mod settings_page;
mod sizing;
mod slot_pages;
mod status;

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use self::canvas::Canvas;
use super::Launch;
use super::action::Action;
use super::chrome::help::Help;
use super::chrome::menu::Menu;
use super::debugger_ui::Workbench;
use super::event::HostEvent;
use super::host::Host;
use super::keys::{Finger, PadEvent, watch_gamepads};
use super::notices::{Kind, Notices};
use super::pace::Pacer;
use super::player::Player;
use super::settings::Settings;
use super::sound::Sound;
use super::user_dirs::{self, UserDirs};
use crate::debug::debugger::Tone;
use crate::debug_session::{DebugSession, Remote};
use crate::files::interruption;
use crate::script;

/// How often what the guest has saved is written out, so that little depends on a clean exit.
const KEEPING_INTERVAL: Duration = Duration::from_secs(1);

struct App<'a> {
    host: Host,
    player: Player,
    terminal: &'a mut dyn script::Host,
    settings: Settings,
    sound: Sound,
    /// Why there is no sound device.
    silence: Option<String>,
    gamepads: Receiver<PadEvent>,
    pacer: Pacer,
    /// Rewind or fast forward, with what holds it.
    held: Option<(Finger, Action)>,
    /// The open pages, the one on show last. The machine waits while there are any.
    menus: Vec<Menu>,
    help: Option<Help>,
    workbench: Workbench,
    debugger_has_work: bool,
    /// Events yet to be handled, among which a script line that runs for long looks for Escape.
    backlog: VecDeque<HostEvent>,
    notices: Notices,
    canvas: Canvas,
    frame: sizing::Frame,
    fetching: Option<Fetch>,
    is_closing: bool,
    /// The editor that drives the debug session, if one does.
    remote: Option<&'a mut dyn Remote>,
}

/// A download of firmware, and what was waiting for it.
struct Fetch {
    thread: JoinHandle<Result<()>>,
    then: Action,
}

/// Opens the window, and returns when it is closed. Anything wrong with what `launch` names is an
/// error before the window opens; later ones are shown in it, and noted on `terminal`.
pub fn run(launch: &Launch, terminal: &mut dyn script::Host) -> Result<()> {
    interruption::catch_with_hang_up();
    let (mut player, settings) = new_player(launch)?;
    player.launch(launch, terminal)?;
    let window = sizing::open(&player, &settings)?;
    show(player, settings, window, terminal, None)
}

/// Takes over a session that `remote` drives, and returns when either has finished with it. Where
/// there is no display, it gives false and leaves the session as it is.
pub fn run_for(
    remote: &mut dyn Remote,
    debug: &mut DebugSession,
    terminal: &mut dyn script::Host,
) -> Result<bool> {
    let (mut player, settings) = new_player(&Launch::default())?;
    remote.report(debug);
    player.lend(|own| std::mem::swap(own, debug));
    let Ok(window) = sizing::open(&player, &settings) else {
        *debug = player.debug;
        return Ok(false);
    };
    interruption::catch_with_hang_up();
    show(player, settings, window, terminal, Some(remote)).map(|()| true)
}

fn new_player(launch: &Launch) -> Result<(Player, Settings)> {
    let mut dirs = UserDirs::of_user();
    let (settings, complaint) = Settings::read(&dirs.settings);
    if let Some(folder) = &settings.captures {
        dirs.captures = user_dirs::typed(folder, &dirs.settings.with_file_name(""));
    }
    let mut player = Player::new(launch.start.session()?, dirs);
    player.real_time_tape = launch.real_time_tape || settings.real_time_tape;
    player.attempt(complaint.map_or(Ok(()), Err));
    Ok((player, settings))
}

fn show(
    player: Player,
    settings: Settings,
    (host, frame): (Host, sizing::Frame),
    terminal: &mut dyn script::Host,
    remote: Option<&mut dyn Remote>,
) -> Result<()> {
    let mut app = App {
        host,
        player,
        terminal,
        settings,
        sound: Sound::start(),
        silence: None,
        gamepads: watch_gamepads(),
        pacer: Pacer::new(Instant::now()),
        held: None,
        menus: Vec::new(),
        help: None,
        workbench: Workbench::default(),
        debugger_has_work: false,
        backlog: VecDeque::new(),
        notices: Notices::default(),
        canvas: Canvas::default(),
        frame,
        fetching: None,
        is_closing: false,
        remote: remote.map(|remote| remote as &mut dyn Remote),
    };
    let played = app.play();
    app.close().and(played)
}

impl App<'_> {
    fn play(&mut self) -> Result<()> {
        if self.settings.full_screen {
            self.act(Action::FullScreen);
        }
        self.attend_to_debugger();
        let (mut last_pass, mut last_kept) = (Instant::now(), Instant::now());
        while !self.is_closing && !interruption::is_requested() {
            let time_left = self.attend_to_remote(self.time_to_wait());
            let news = self.host.wait(time_left);
            self.canvas.is_stale |= news.exposed;
            self.backlog.extend(news.events);
            while let Some(event) = self.backlog.pop_front() {
                self.handle(event);
            }
            if news.closed {
                break;
            }
            self.hear_gamepads();
            self.check_sound();
            self.check_fetch();
            self.advance();
            self.attend_to_debugger();
            if last_kept.elapsed() >= KEEPING_INTERVAL {
                self.player.keep_saves();
                last_kept = Instant::now();
            }
            let passed = std::mem::replace(&mut last_pass, Instant::now()).elapsed();
            self.notices.age(passed, self.player.is_paused());
            self.pass_on_news();
            self.pass_on_messages();
            let is_debugging = self.workbench.is_shown;
            self.frame.follow(&mut self.host, &mut self.player, &self.settings, is_debugging);
            self.draw()?;
        }
        Ok(())
    }

    fn check_sound(&mut self) {
        if let Some(reason) = self.sound.check() {
            let message = format!("no sound: {reason}");
            self.terminal.note(&message);
            self.silence = Some(message);
        }
        self.player.sample_rate = self.sound.rate();
    }

    fn pass_on_news(&mut self) {
        for (kind, text) in self.player.news.drain(..) {
            if kind != Kind::Done {
                self.terminal.note(&text);
            }
            if self.workbench.is_shown {
                self.workbench
                    .console
                    .say(if kind == Kind::Error { Tone::Error } else { Tone::Note }, &text);
                self.canvas.is_stale = true;
            } else {
                self.notices.add(kind, text);
            }
        }
    }

    fn close(mut self) -> Result<()> {
        self.sound.rest();
        self.player.close();
        let rescued = self.player.rescue_saves();
        self.player.attempt(rescued);
        let (errors, notes): (Vec<_>, _) =
            self.player.news.drain(..).partition(|it| it.0 == Kind::Error);
        notes.iter().for_each(|(_, note)| self.terminal.note(note));
        if !errors.is_empty() {
            bail!("{}", errors.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n"));
        }
        self.player.debug.verdict()
    }
}
