//! The guest's picture: as the beam has drawn it, as memory holds it, or as it has changed.

use std::borrow::Cow;

use super::scene::Scene;
use super::style::{NOTE, colour_of_kind};
use crate::common::Picture;
use crate::debug::debugger::{Command, Target, is_between_frames};
use crate::debug::glitches::difference;
use crate::debug::timeline::Stride;
use crate::machine::{Area, Spec};
use crate::window::debugger_ui::pen::{HEADER_HEIGHT, Label, PADDING, Pen};
use crate::window::debugger_ui::ui_action::{Scroll, UiAction};
use crate::window::debugger_ui::view::{Showing, View};
use crate::window::ui::{Colour, Font, Point, Rect, theme};

const VERDICT_HEIGHT: i32 = 22;
/// The picture is as large as still leaves this many lines of border above and below the paper.
const LEAST_BORDER_LINES: i32 = 4;
const DIMMING: u32 = 160;
const OVERLAY: u32 = 90;
const CHANGED: Colour = 0xFF_4D_F0;

/// Where the picture lies. `zoom` is the height of a scanline.
#[derive(Clone, Copy)]
pub struct Projection {
    origin: Point,
    zoom: i32,
    spec: &'static Spec,
}

impl Projection {
    /// The largest picture that fits in `area`. Unless it `keeps_border`, only its paper need fit.
    fn fitting(area: Rect, spec: &'static Spec, keeps_border: bool) -> Self {
        let (paper, repeat) = (spec.paper, spec.line_repeat as i32);
        let (width, height) = match keeps_border {
            true => (spec.picture_width as i32 / repeat, spec.picture_height as i32),
            false => (
                paper.width as i32 / repeat + 2 * LEAST_BORDER_LINES,
                paper.height as i32 + 2 * LEAST_BORDER_LINES,
            ),
        };
        let zoom = (area.width / width).min(area.height / height);
        let zoom = (zoom - zoom % repeat).max(1);
        let mut projection = Self::centred_on(paper, area, zoom, spec);
        let whole = projection.whole();
        let centred = area.centred(whole.width, whole.height);
        if whole.width <= area.width {
            projection.origin.x = centred.x;
        }
        projection.origin.y = match whole.height <= area.height {
            true => centred.y,
            false => whole.y.clamp(area.bottom() - whole.height, area.y),
        };
        projection
    }

    pub fn centred_on(part: Area, area: Rect, zoom: i32, spec: &'static Spec) -> Self {
        let part = Self { origin: Point::zero(), zoom, spec }.rect(part);
        Self {
            origin: area.centred(part.width, part.height).top_left() - part.top_left(),
            zoom,
            spec,
        }
    }

    fn point(self, x: i32, y: i32) -> Point {
        self.origin + Point::new(x * self.zoom / self.spec.line_repeat as i32, y * self.zoom)
    }

    pub fn rect(self, Area { x, y, width, height }: Area) -> Rect {
        let (start, end) =
            (self.point(x as i32, y as i32), self.point((x + width) as i32, (y + height) as i32));
        Rect::new(start.x, start.y, (end.x - start.x).max(1), end.y - start.y)
    }

    fn whole(self) -> Rect {
        self.rect(Area {
            x: 0,
            y: 0,
            width: self.spec.picture_width,
            height: self.spec.picture_height,
        })
    }

    /// The place in the picture that the mouse is on.
    pub fn pointed(self, pen: &Pen) -> Option<(usize, usize)> {
        let distance = pen.pointer_in(self.whole())? - self.origin;
        Some((
            distance.x as usize * self.spec.line_repeat / self.zoom as usize,
            (distance.y / self.zoom) as usize,
        ))
    }

    pub fn draw(self, pen: &mut Pen, picture: &Picture) {
        let repeat = picture.line_repeat;
        // At the smallest size a CPC's picture loses every other column, which only mode 2 notices.
        let picture = if self.zoom % repeat as i32 == 0 {
            Cow::Borrowed(picture)
        } else {
            let pixels = picture.pixels.iter().copied().step_by(repeat).collect();
            Cow::Owned(Picture {
                width: picture.width / repeat,
                line_repeat: 1,
                pixels,
                ..*picture
            })
        };
        pen.picture(self.origin, &picture, self.zoom / picture.line_repeat as i32);
    }
}

/// The least and the most height that the panel can use, with its picture as large as `room` allows.
pub fn heights_in(room: Rect, spec: &'static Spec) -> (i32, i32) {
    let trim = HEADER_HEIGHT + VERDICT_HEIGHT;
    let zoom = Projection::fitting(Rect { height: room.height - trim, ..room }, spec, false).zoom;
    let lines = (spec.paper.height as i32 + 2 * LEAST_BORDER_LINES, spec.picture_height as i32);
    (lines.0 * zoom + trim, lines.1 * zoom + trim)
}

pub fn draw(pen: &mut Pen, area: Rect, scene: Scene, view: &View) {
    let (mut header, mut body) = pen.panel(area, "");
    for (showing, name, summary) in Showing::ALL {
        pen.tab(
            &mut header,
            Label(name, ""),
            view.showing == showing,
            UiAction::Show(showing),
            summary,
        );
    }
    pen.label(header.inset(-PADDING, 0), Label("", "^S"), theme::TEXT);
    let overlay = Label("Overlay", "^F");
    let hint = "Mark the pixels that flickered or tore in this frame (Ctrl+F)";
    pen.tab(
        &mut header.cut_right(overlay.width()),
        overlay,
        !view.hides_overlay,
        UiAction::ToggleOverlay,
        hint,
    );
    let (border, hint) =
        (Label("Border", "^A"), "Show all of the border, at a smaller size if need be (Ctrl+A)");
    pen.tab(
        &mut header.cut_right(border.width() + 1),
        border,
        view.keeps_border,
        UiAction::ToggleBorder,
        hint,
    );
    draw_verdict(pen, body.cut_bottom(VERDICT_HEIGHT).inset(PADDING, 0), scene);

    pen.fill(body, theme::BACKGROUND);
    pen.on_scroll(body, Scroll::Steps(Stride::Frame));
    if view.showing != Showing::Both {
        return draw_pane(&mut pen.within(body), body, scene, view, view.showing);
    }
    let left = body.cut_left(body.width / 2);
    for (pane, showing, caption) in [
        (left, Showing::Beam, "as the beam drew it"),
        (body, Showing::Memory, "as memory holds it now"),
    ] {
        let pane = pane.inset(2, 0);
        draw_pane(&mut pen.within(pane), pane, scene, view, showing);
        let top =
            Projection::fitting(pane, scene.program.machine.spec(), view.keeps_border).whole().y;
        let label =
            Rect::new(pane.x, (top - VERDICT_HEIGHT).max(pane.y), pane.width, VERDICT_HEIGHT);
        pen.fill(label, theme::BACKGROUND);
        pen.text_centred(label, caption, Font::BODY, theme::DIM_TEXT);
    }
}

fn draw_pane(pen: &mut Pen, area: Rect, scene: Scene, view: &View, showing: Showing) {
    let machine = scene.program.machine;
    let projection = Projection::fitting(area, machine.spec(), view.keeps_border);
    let (so_far, beam) = if is_between_frames(machine) {
        (Cow::Borrowed(machine.picture()), None)
    } else {
        let (so_far, beam) = machine.picture_so_far();
        (Cow::Owned(so_far), Some(beam))
    };
    if showing == Showing::Memory {
        projection.draw(pen, &machine.memory_picture());
    } else {
        projection.draw(pen, &so_far);
    }
    if let Some(trace) = scene.debugger.trace().filter(|_| showing == Showing::Difference) {
        pen.tint(projection.whole(), theme::BACKGROUND, DIMMING);
        for run in difference(trace.picture_before(), &so_far) {
            pen.fill(projection.rect(run), CHANGED);
        }
    }
    if let Some(beam) = beam {
        draw_beam(
            pen,
            projection,
            area.intersection(projection.whole()),
            beam,
            showing == Showing::Beam,
        );
    }
    if !view.hides_overlay && showing != Showing::Difference {
        for glitch in scene.glitches().iter().rev() {
            let colour = colour_of_kind(glitch.kind());
            if showing == Showing::Beam {
                glitch.pixels().for_each(|run| pen.tint(projection.rect(run), colour, OVERLAY));
            }
            glitch
                .regions()
                .iter()
                .for_each(|&region| pen.outline(projection.rect(region).inset(-2, -2), colour));
        }
    }
    if let Some(pixel_history) = scene.debugger.pixel_history() {
        let pixel = projection.rect(pixel_history.pixel);
        pen.outline(pixel.inset(-4, -4), theme::BACKGROUND);
        pen.outline(pixel.inset(-3, -3), theme::TEXT);
    }
    offer_pixel(pen, projection, scene);
}

/// Makes the pixel under the mouse clickable.
pub fn offer_pixel(pen: &mut Pen, projection: Projection, scene: Scene) {
    let Some((x, y)) = projection.pointed(pen) else { return };
    let source = scene.debugger.trace().and_then(|trace| trace.sources((x, y)).next());
    let place = source.map_or("The border".into(), |source| {
        let (address, (x, y)) = (scene.program.place_of(source.offset).address, source.pixel);
        format!("x {x}, y {y}, at ${address:04X}")
    });
    pen.hover.hint =
        format!("{place}. Click to see who wrote it, or right-click to put the beam there");
    pen.hover.click = Some(Command::Inspect(x, y).into());
    pen.hover.right_click = Some(Target::Pixel(x, y).into());
}

/// Marks the beam, at the edge of what is `visible` if it is beyond that.
fn draw_beam(pen: &mut Pen, projection: Projection, visible: Rect, (x, y): (i32, i32), dims: bool) {
    let beam = projection.point(x, y);
    let line = Rect::new(visible.x, beam.y, visible.width, projection.zoom);
    if dims {
        let rest_of_line = Rect::new(beam.x, beam.y, visible.right() - beam.x, line.height);
        let below =
            Rect::new(visible.x, line.bottom(), visible.width, visible.bottom() - line.bottom());
        for part in [rest_of_line, below] {
            pen.tint(part.intersection(visible), theme::BACKGROUND, DIMMING);
        }
    }
    let x = beam.x.min(visible.right() - 4).max(visible.x + 4);
    let y = beam.y.min(visible.bottom() - 2).max(visible.y);
    pen.tint(Rect::new(visible.x, y, visible.width, 1), theme::ACCENT, 170);
    pen.fill_rounded(Rect::new(x - 4, y - 4, 9, 9), theme::BACKGROUND);
    pen.fill_rounded(Rect::new(x - 3, y - 3, 7, 7), theme::ACCENT);
}

fn draw_verdict(pen: &mut Pen, mut row: Rect, scene: Scene) {
    let frame = scene.frame;
    let title = format!("Frame {frame} ");
    pen.text_left(row.cut_left(Font::BODY.measure(&title)), &title, Font::BODY, theme::DIM_TEXT);
    let (verdict, colour) = match scene.debugger.verdicts().glitches(frame) {
        None if scene.paused => ("is being analysed".into(), theme::FAINT_TEXT),
        None => (String::new(), theme::FAINT_TEXT),
        Some([]) => ("is clean".into(), theme::GOOD),
        Some(all @ [worst, ..]) => {
            if pen.pointer_in(row).is_some() {
                pen.hover.hint = all
                    .iter()
                    .map(|glitch| glitch.summary(&scene.program.names()))
                    .collect::<Vec<_>>()
                    .join("; ");
            }
            (worst.summary(&scene.program.names()), colour_of_kind(worst.kind()))
        }
    };
    let font = if Font::BODY.measure(&verdict) <= row.width { Font::BODY } else { NOTE };
    pen.text_left(row, &verdict, font, colour);
}
