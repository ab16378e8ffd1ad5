//! Carrying out what the user asks.

use anyhow::{Context, Result, anyhow};

use super::{App, Fetch, sizing};
use crate::machine::{DriveControl, Event};
use crate::setup::roms::{MissingFirmware, Store};
use crate::window::action::{Action, Page};
use crate::window::chrome::help::Help;
use crate::window::chrome::menu::Menu;
use crate::window::event::HostEvent;
use crate::window::notices::Kind;
use crate::window::settings::Settings;

impl App<'_> {
    /// Acts on a menu's item. The menu stays for what can be seen behind it or changed again.
    pub(super) fn choose(&mut self, action: Action) {
        match action {
            Action::Show(page) => self.show(page),
            Action::Set(_)
            | Action::NextKeyMode
            | Action::RealTimeTape
            | Action::Cheat(_)
            | Action::Drive(DriveControl::Protect(_)) => {
                self.act(action);
            }
            _ => {
                self.menus.clear();
                self.act(action);
            }
        }
    }

    fn show(&mut self, page: Page) {
        // Going from folder to folder leaves no trail to go back through.
        self.menus.pop_if(|top| top.page.is_like(&page));
        self.player.keys.sequencer.release_all();
        self.menus.push(Menu::new(page));
        self.fill_menu();
    }

    pub(super) fn act(&mut self, action: Action) {
        self.canvas.is_stale = true;
        match self.carry_out(action.clone()) {
            Err(error) if error.is::<MissingFirmware>() && self.fetching.is_none() => {
                self.show(Page::MissingFirmware(Box::new(action)));
            }
            outcome => self.player.attempt(outcome),
        }
        self.fill_menu();
    }

    fn carry_out(&mut self, action: Action) -> Result<()> {
        let player = &mut self.player;
        match action {
            Action::Help => {
                self.menus.clear();
                self.help = self.help.is_none().then(Help::default);
                if self.help.is_some() {
                    sizing::make_room_for_help(&mut self.host)?;
                }
            }
            Action::Debugger => self.show_debugger(!self.workbench.is_shown),
            Action::FullScreen => {
                self.host.fill_screen(!self.frame.is_full_screen)?;
                self.frame.is_full_screen ^= true;
            }
            Action::Quit => {
                player.rescue_saves().map_err(|error| {
                    anyhow!(
                        "{error:#}\nhelp: make room or export the disc; closing the window loses it"
                    )
                })?;
                self.is_closing = true;
            }
            Action::Show(page) => {
                let was_shown =
                    self.menus.drain(..).next_back().is_some_and(|top| top.page.is_like(&page));
                if !was_shown {
                    self.show(page);
                }
            }
            Action::Pause => {
                self.menus.clear();
                self.workbench.give_up_keyboard();
                player.set_paused(!player.is_paused());
            }
            Action::Step(stride, direction) => player.step(stride, direction),
            Action::Rewind | Action::FastForward => {}
            Action::Open(path) => {
                player.open(&path, self.terminal)?;
                self.notices = Default::default();
            }
            Action::Insert(path) => player.insert(&path)?,
            Action::Switch(model) => player.switch_to(model)?,
            Action::Crtc(crtc) => player.switch_crtc(crtc)?,
            Action::FetchFirmware(then) => {
                let fetch = || Store::of_user()?.fetch().map(drop);
                self.fetching = Some(Fetch { thread: std::thread::spawn(fetch), then: *then });
            }
            Action::Reset => player.apply(Event::Reset)?,
            Action::Nmi => player.apply(Event::Nmi)?,
            Action::Tape(control) => player.apply(Event::Tape(control))?,
            Action::Drive(control) => player.work_drive(control)?,
            Action::BlankDisc => player.insert_blank_disc()?,
            Action::ExportDisc(path) => player.export_disc(&path)?,
            Action::RealTimeTape => {
                player.real_time_tape ^= true;
                let speed = if player.real_time_tape { "their own speed" } else { "full speed" };
                player.tell(Kind::Done, format!("Tapes and discs load at {speed}"));
            }
            Action::Save(slot) => player.save(slot)?,
            Action::Restore(slot) => player.restore(slot)?,
            Action::RestoreFrom(slot) => player.restore_from(&slot)?,
            Action::UndoRestore => player.undo_restore(),
            Action::Poke(text) => {
                player.debug.session.execute_text(&format!("poke {text}"), self.terminal)?;
                player.tell(Kind::Done, format!("Poked {text}"));
            }
            Action::Cheat(index) => player.switch_cheat(index)?,
            Action::Paste => {
                let text = self.host.clipboard_text().context("cannot paste")?;
                if !self.menus.is_empty() {
                    self.handle_in_menu(&HostEvent::Paste(text));
                } else if !self.offer_to_debugger(&HostEvent::Paste(text.clone())) {
                    self.player.paste(&text)?;
                }
            }
            Action::NextKeyMode => {
                player.keys.mode = player.keys.mode.next(player.keys.is_typing())
            }
            Action::Mute => {
                self.settle(Settings { mute: !self.settings.mute, ..self.settings.clone() })?
            }
            Action::Set(settings) => self.settle(settings)?,
            Action::Screenshot => player.screenshot()?,
            Action::Record(format) => player.start_or_stop_capture(format)?,
            Action::Explain(text) => self.notices.add(Kind::Done, text),
        }
        Ok(())
    }

    fn settle(&mut self, settings: Settings) -> Result<()> {
        let before = std::mem::replace(&mut self.settings, settings);
        self.settings.save_changes(&before, &self.player.dirs.settings)
    }

    pub(super) fn check_fetch(&mut self) {
        let Some(fetch) = self.fetching.take_if(|fetch| fetch.thread.is_finished()) else { return };
        match fetch.thread.join().unwrap_or_else(|_| Err(anyhow!("the download broke off"))) {
            Ok(()) => self.act(fetch.then),
            failed => self.player.attempt(failed),
        }
    }
}
