//! Putting the window's pixels together, and sending only those that changed.

use anyhow::Result;

use super::App;
use super::sizing::chrome_scale;
use crate::window::chrome::help::Help;
use crate::window::chrome::status;
use crate::window::ui::{Rect, Surface, theme};
use crate::window::view::{Look, Placement};

/// How much the picture is darkened behind the menu, out of 256.
pub const MENU_SHADE: u32 = 160;

impl App<'_> {
    pub(super) fn draw(&mut self) -> Result<()> {
        let size = self.host.size();
        if std::mem::replace(&mut self.canvas.size, size) != size {
            self.canvas.pixels = vec![0; size.0 as usize * size.1 as usize];
            self.canvas.is_stale = true;
        }
        let changed =
            if self.workbench.is_shown { self.draw_debugger() } else { self.draw_player() };
        (self.canvas.is_stale, self.canvas.has_new_picture) = (false, false);
        if changed.is_empty() { Ok(()) } else { self.host.present(&self.canvas.pixels, &changed) }
    }

    fn draw_player(&mut self) -> Vec<Rect> {
        let ((width, height), scale) = (self.canvas.size, chrome_scale(self.canvas.size));
        self.canvas.scale = scale;
        let mut room = Rect::new(0, 0, width / scale, height / scale);
        let (status, notice) = self.status(room.width);
        let bar = room.cut_bottom(status::HEIGHT);
        let (above_bar, family) = (room, self.player.machine().model().family());
        let panel = room.cut_bottom(self.help.as_ref().map_or(0, |_| Help::height(family)));
        let spec = self.player.machine().spec();
        let place = if self.settings.whole_pixels { Placement::fit } else { Placement::fill };
        let placement = place(spec, self.settings.border, self.canvas.in_pixels(room));

        let canvas = &mut self.canvas;
        canvas.is_stale |= canvas.placement.replace(placement) != Some(placement);
        canvas.is_stale |=
            canvas.notice != notice || canvas.has_new_picture && !self.menus.is_empty();
        if canvas.is_stale {
            canvas.pixels.fill(0);
            canvas.view.forget();
            canvas.hotspots[1].clear();
        }
        let mut changed = self.draw_picture(placement);
        let (canvas, machine) = (&mut self.canvas, self.player.machine());
        let mut surface = Surface::new(&mut canvas.pixels, width as usize, scale);
        let mut redrawn = Vec::new();
        if canvas.is_stale || canvas.status != status {
            canvas.hotspots[0].clear();
            status.draw(&mut surface, bar, &mut canvas.hotspots[0]);
            redrawn.push(bar);
        }
        let keys = machine.keys();
        if let Some(help) =
            self.help.as_mut().filter(|_| canvas.is_stale || canvas.lit_keys != keys)
        {
            canvas.hotspots[1].clear();
            help.draw(&mut surface, panel, (family, spec.keyboard), keys, &mut canvas.hotspots[1]);
            redrawn.push(panel);
        }
        if let Some(menu) = self.menus.last_mut().filter(|_| canvas.is_stale) {
            surface.tint(above_bar, theme::BACKGROUND, MENU_SHADE);
            menu.draw(&mut surface, above_bar);
        }
        if canvas.is_stale || !changed.is_empty() {
            let mut surface = surface.clipped(room);
            canvas.banner = notice.as_ref().map(|notice| notice.draw(&mut surface, room));
        }
        (canvas.status, canvas.notice, canvas.lit_keys) = (status, notice, keys);
        changed.extend(redrawn.into_iter().map(|area| canvas.in_pixels(area)));
        if canvas.is_stale { vec![canvas.whole()] } else { changed }
    }

    fn draw_picture(&mut self, placement: Placement) -> Vec<Rect> {
        let (canvas, machine) = (&mut self.canvas, self.player.machine());
        if !canvas.is_stale && !canvas.has_new_picture {
            return Vec::new();
        }
        let spec = machine.spec();
        let green = spec.monochrome_palette.filter(|_| self.settings.green_monitor);
        let look = Look {
            palette: green.unwrap_or(spec.palette),
            scanlines: self.settings.scanlines,
            // Someone who steps through frames wants to see each for what it is.
            blend: self.settings.blend && !self.player.is_paused(),
        };
        let so_far = (machine.beam().line > 0).then(|| machine.picture_so_far().0);
        let picture = so_far.as_ref().unwrap_or(machine.picture());
        canvas.view.draw(picture, placement, look, &mut canvas.pixels, canvas.size.0 as usize)
    }
}
