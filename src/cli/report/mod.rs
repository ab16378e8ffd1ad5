//! The HTML reports: one file each, with no script and nothing to fetch.

mod explore;
mod flicker;
mod profile;
mod race;
mod style;

use std::path::Path;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use html_escape::encode_safe as escaped;

pub use explore::page as explore;
pub use flicker::page as flicker;
pub use profile::page as profile;

use crate::common::Picture;
use crate::debug::beam::ROUTINE_COLOURS;
use crate::machine::Spec;
use crate::script::{Start, pictures};

/// How much of the border shows round the paper, in scanlines.
const BORDER_LINES: usize = 8;

/// `badge` is a class and a word. `body` is HTML, and the rest is text.
fn document(job: &str, start: &Start, badge: (&str, &str), about: &str, body: &str) -> String {
    let file = start.file.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
    let (file, about, css) =
        (escaped(file.as_deref().unwrap_or("BASIC")), escaped(about), style::CSS);
    let (class, word) = badge;
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{file}: beamstep {job}</title>\n<style>{css}</style>\n\
         <header><span class=\"badge {class}\">{word}</span><h1>{file}</h1>\
         <p>{about}</p><p class=\"maker\">beamstep {job}</p></header>\n<main>\n{body}</main>\n</html>\n"
    )
}

fn facts(facts: &[(&str, String)]) -> String {
    let rows = facts
        .iter()
        .map(|(about, fact)| format!("<dt>{}</dt><dd>{}</dd>", escaped(about), escaped(fact)));
    format!("<dl>{}</dl>\n", rows.collect::<String>())
}

/// The paper and a little border, with `overlay` in the picture's pixels and scanlines. `caption`
/// and `overlay` are markup.
fn figure(
    picture: &Picture,
    spec: &Spec,
    paper: (i16, i16),
    overlay: &str,
    caption: &str,
) -> String {
    let (repeat, png) = (spec.line_repeat, BASE64_STANDARD.encode(pictures::encode(picture)));
    let (width, height) = (picture.width, picture.shown_height());
    let mut view = [0, 0, width, height];
    if paper == (spec.paper.x as i16, spec.paper.y as i16) {
        let (paper, border) = (spec.paper, BORDER_LINES * repeat);
        view = [
            paper.x - border,
            paper.y * repeat - border,
            paper.width + 2 * border,
            paper.height * repeat + 2 * border,
        ];
    }
    let view = view.map(|number| number.to_string()).join(" ");
    format!(
        "<figure><svg class=\"screen\" viewBox=\"{view}\" role=\"img\">\
         <image width=\"{width}\" height=\"{height}\" href=\"data:image/png;base64,{png}\"/>\
         <g class=\"overlay\" transform=\"scale(1 {repeat})\">{overlay}</g></svg>\
         <figcaption>{caption}</figcaption></figure>\n"
    )
}

/// As [`figure`], with nothing over the picture, and text for a caption.
fn plain_figure(picture: &Picture, spec: &Spec, caption: &str) -> String {
    figure(picture, spec, (spec.paper.x as i16, spec.paper.y as i16), "", &escaped(caption))
}

/// What a colour stands for in a chart.
fn legend(fill: &str, name: &str) -> String {
    format!("<span class=\"key\"><i style=\"background:{fill}\"></i>{}</span>", escaped(name))
}

fn colour(rank: usize) -> String {
    let [red, green, blue] = ROUTINE_COLOURS[rank % ROUTINE_COLOURS.len()];
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A bar with its name inside if there is room, and always in a tooltip.
fn bar([x, y, width, height]: [f64; 4], fill: &str, name: &str, tip: &str) -> String {
    const CHARACTER_WIDTH: f64 = 6.8;
    let mut markup = format!(
        "<rect x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"{height}\" fill=\"{fill}\"><title>{}</title></rect>",
        escaped(tip)
    );
    if width > name.chars().count() as f64 * CHARACTER_WIDTH + 6.0 {
        markup += &format!(
            "<text class=\"in\" x=\"{:.1}\" y=\"{}\">{}</text>",
            x + 4.0,
            y + height - 4.0,
            escaped(name)
        );
    }
    markup
}
