//! Keys and clicks.

use anyhow::Result;

use super::Workbench;
use super::ui_action::{Scroll, UiAction};
use super::view::{BYTES_A_ROW, ByteEdit, Tab};
use crate::common::Place;
use crate::debug::debugger::{Command, Effect, Lens, Target, Tone};
use crate::script::Host;
use crate::window::event::{Button, HostEvent, HostKey};
use crate::window::player::Player;
use crate::window::ui::{Edit, Point};

const ROWS_A_NOTCH: i32 = 3;

impl Workbench {
    /// Whether keys are the debugger's, and not the game's.
    pub fn has_keyboard(&self, player: &Player) -> bool {
        self.is_shown && (player.is_paused() || self.console.has_focus || self.view.edit.is_some())
    }

    /// Gives whether the event was the debugger's. Script lines run with `host`.
    pub fn handle(&mut self, event: &HostEvent, player: &mut Player, host: &mut dyn Host) -> bool {
        let action = match *event {
            HostEvent::MouseMove { at } => {
                self.pointer = Some(at);
                self.drag = self.drag.map(|(y, _)| (y, Some(at.x)));
                None
            }
            HostEvent::MouseDown { at, button } => self.click(at, button, player),
            HostEvent::MouseUp { .. } | HostEvent::FocusLost => {
                self.follow_drag(player);
                self.drag = None;
                None
            }
            HostEvent::Wheel { at, notches } => self
                .probe(at, player)
                .scroll
                .and_then(|scroll| self.scroll(scroll, notches, player)),
            HostEvent::KeyUp { .. } => return false,
            _ if !self.has_keyboard(player) => return false,
            _ => self.key(event, player),
        };
        if let Some(Err(error)) = action.map(|action| self.carry_out(action, player, host)) {
            player.debug.debugger.say(Tone::Error, format!("{error:#}"));
        }
        true
    }

    /// The game is about to run, so it gets the keyboard back.
    pub fn give_up_keyboard(&mut self) {
        (self.console.has_focus, self.view.edit) = (false, None);
    }

    /// Goes where the mouse has been dragged to. A journey for each of its moves would fall behind.
    pub fn follow_drag(&mut self, player: &mut Player) {
        let Some(at) = self.drag.as_mut().and_then(|(y, x)| Some(Point::new(x.take()?, *y))) else {
            return;
        };
        let hover = self.probe(at, player);
        if let Some(UiAction::Do(command)) = hover.click.filter(|_| hover.drags) {
            let moved = player.command(command);
            player.attempt(moved.map(drop));
        }
    }

    fn click(&mut self, at: Point, button: Button, player: &mut Player) -> Option<UiAction> {
        let hover = self.probe(at, player);
        self.give_up_keyboard();
        self.drag = (hover.drags && button == Button::Left).then_some((at.y, None));
        if button == Button::Left { hover.click } else { hover.right_click }
    }

    fn scroll(&mut self, scroll: Scroll, notches: i32, player: &Player) -> Option<UiAction> {
        let (view, rows) = (&mut self.view, notches * ROWS_A_NOTCH);
        let shift = |place: &mut Option<Place>, bytes: i32| {
            *place = place.map(|place| place.after((notches * bytes) as u16));
        };
        match scroll {
            Scroll::Listing => view.listing.scroll(player.debug.program(), rows),
            Scroll::Source => view.source.top = view.source.top.saturating_add_signed(rows),
            Scroll::Memory => {
                view.edit = None;
                shift(&mut view.memory, ROWS_A_NOTCH * i32::from(BYTES_A_ROW));
            }
            Scroll::Graphics(bytes) => shift(&mut view.graphics, bytes),
            Scroll::Console => {
                self.console.hidden_rows =
                    self.console.hidden_rows.saturating_add_signed(-rows as isize);
            }
            Scroll::Rows => {
                view.hidden_rows = view.hidden_rows.saturating_add_signed(rows as isize)
            }
            Scroll::Steps(stride) => return Some(UiAction::step(stride, notches)),
        }
        None
    }

    fn key(&mut self, event: &HostEvent, player: &mut Player) -> Option<UiAction> {
        let &HostEvent::KeyDown { key, modifiers, text, .. } = event else {
            self.console.editor.handle(event);
            return None;
        };
        if let Some(action) = UiAction::of_key(key, modifiers) {
            return Some(action);
        }
        if let Some(edit) = self.view.edit {
            return self.edit_byte(edit, key, text, player);
        }
        if self.console.editor.handle(event) != Edit::Ignored {
            return None;
        }
        match key {
            HostKey::Enter | HostKey::NumPadEnter => {
                return Some(UiAction::Enter(self.console.submit()));
            }
            HostKey::Tab => self.console.complete(player.debug.program()),
            HostKey::Up => self.console.recall(-1),
            HostKey::Down => self.console.recall(1),
            HostKey::Escape => {
                self.console.editor.take();
                self.give_up_keyboard();
                player.debug.debugger.cancel();
            }
            _ => {}
        }
        None
    }

    fn edit_byte(
        &mut self,
        edit: ByteEdit,
        key: HostKey,
        text: Option<char>,
        player: &Player,
    ) -> Option<UiAction> {
        let moved = |bytes: i32| Some(ByteEdit::at(edit.address.wrapping_add(bytes as u16)));
        let (digit, row) = (text.and_then(|text| text.to_digit(16)), i32::from(BYTES_A_ROW));
        self.view.edit = match (digit.map(|digit| digit as u8), edit.high_digit, key) {
            (Some(low), Some(high), _) => {
                self.view.edit = moved(1);
                let place = player.debug.program().through(self.view.memory?).place(edit.address);
                return Some(Command::Poke(place, high << 4 | low).into());
            }
            (high_digit @ Some(_), ..) => Some(ByteEdit { high_digit, ..edit }),
            (_, Some(_), HostKey::Backspace) => moved(0),
            (.., HostKey::Left | HostKey::Backspace) => moved(-1),
            (.., HostKey::Right) => moved(1),
            (.., HostKey::Up) => moved(-row),
            (.., HostKey::Down) => moved(row),
            (.., HostKey::Escape | HostKey::Enter | HostKey::NumPadEnter) => None,
            _ => Some(edit),
        };
        None
    }

    fn carry_out(
        &mut self,
        action: UiAction,
        player: &mut Player,
        host: &mut dyn Host,
    ) -> Result<()> {
        let view = &mut self.view;
        match action {
            UiAction::Do(command) => {
                if matches!(command, Command::Inspect(..)) {
                    view.open(Tab::Pixel);
                }
                self.take_effect(player.command(command)?);
            }
            UiAction::Enter(line) if line.is_empty() => {}
            UiAction::Enter(line) if line.eq_ignore_ascii_case("help") => view.open(Tab::Help),
            UiAction::Enter(line) => {
                player.debug.debugger.say(Tone::Echo, format!("> {line}"));
                let watches = player.debug.debugger.watches.len();
                self.take_effect(player.enter_line(&line, host)?);
                if player.debug.debugger.watches.len() > watches && !self.view.has_watches_in_view {
                    self.view.open(Tab::Watches);
                }
            }
            UiAction::Suggest(line) => {
                self.console.editor.set(&line);
                self.console.has_focus = true;
            }
            UiAction::Tab(tab) => view.open(tab),
            UiAction::Show(showing) => view.showing = showing,
            UiAction::ShowNext => view.showing = view.showing.next(),
            UiAction::ShowCode(code) => view.code = code,
            UiAction::ShowNextCode => view.code = view.code.next(),
            UiAction::ToggleOverlay => view.hides_overlay ^= true,
            UiAction::ToggleBorder => view.keeps_border ^= true,
            UiAction::ToggleBreakAtCursor => {
                player
                    .command(Command::ToggleBreak(view.listing.chosen(player.debug.program())))?;
            }
            UiAction::RunToCursor => {
                let target = Target::Place(view.listing.chosen(player.debug.program()));
                self.take_effect(player.command(target.into())?);
            }
            UiAction::MoveCursor(lines) => view.move_cursor(player.debug.program(), lines),
            UiAction::Select(address) => view.listing.cursor = Some(address),
            UiAction::EditByte(address) => view.edit = Some(ByteEdit::at(address)),
            UiAction::Reshape(shape) => view.shape = shape,
            UiAction::FocusConsole => self.console.has_focus = true,
        }
        Ok(())
    }

    fn take_effect(&mut self, effect: Effect) {
        match effect {
            Effect::Run => self.give_up_keyboard(),
            Effect::Show(Lens::Code, place) => self.view.listing.show(place),
            Effect::Show(Lens::Bytes, place) => {
                self.view.open(Tab::Memory);
                self.view.memory = Some(place);
            }
            Effect::Show(Lens::Graphics, place) => {
                self.view.open(Tab::Graphics);
                self.view.graphics = Some(place);
            }
            Effect::Nothing | Effect::Pause => {}
        }
    }
}
