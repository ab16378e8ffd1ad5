//! One page, needing no other file, that shows every failure with its pictures.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use html_escape::encode_text;

use super::evidence::Problem;
use super::execution::Outcome;
use crate::debug::figures::counted;
use crate::files::OutFolder;

const NAME: &str = "report.html";
const HEAD: &str = include_str!("page.html");
/// Tells our own page from a file of the user's with the same name.
const MARK: &str = r#"<meta name="generator" content="beamstep test">"#;

/// Writes the page and gives its path, if anything went wrong. Otherwise it removes an earlier one.
pub fn write(out: &OutFolder, outcomes: &[Outcome]) -> Result<Option<PathBuf>> {
    let is_ours = |path: &PathBuf| {
        path.is_file() && fs::read_to_string(path).is_ok_and(|page| page.contains(MARK))
    };
    let usual = out.path().join(NAME);
    let name = if !usual.exists() || is_ours(&usual) { NAME } else { "beamstep-report.html" };
    let path = out.path().join(name);
    let problems: Vec<_> =
        outcomes.iter().filter_map(|outcome| Some((outcome, outcome.problem.as_ref()?))).collect();
    if problems.is_empty() {
        is_ours(&path).then(|| fs::remove_file(&path)).transpose()?;
        return Ok(None);
    }

    let tests = counted(outcomes.len() as u64, "test");
    let mut page = format!("{HEAD}<h1>{} of {tests} failed</h1>\n", problems.len());
    if problems.len() > 1 {
        page.push_str("<ol>\n");
        for (number, (outcome, _)) in problems.iter().enumerate() {
            writeln!(
                page,
                "<li><a href=\"#test{number}\">{}</a></li>",
                encode_text(&outcome.test.name)
            )?;
        }
        page.push_str("</ol>\n");
    }
    for (number, (outcome, problem)) in problems.iter().enumerate() {
        writeln!(
            page,
            "<section id=\"test{number}\">\n<h2>{}</h2>",
            encode_text(&outcome.test.name)
        )?;
        write_problem(&mut page, problem, &outcome.transcript.printed)?;
        page.push_str("</section>\n");
    }
    out.write(name, page.as_bytes()).map(Some)
}

fn write_problem(page: &mut String, problem: &Problem, printed: &[String]) -> Result<()> {
    writeln!(
        page,
        "<pre class=\"message\">{}</pre>\n<div class=\"pictures\">",
        encode_text(&problem.message)
    )?;
    for (role, path) in &problem.pictures {
        let moment =
            problem.frame.filter(|_| *role == "actual").map(|frame| format!(", at frame {frame}"));
        writeln!(
            page,
            "<figure><figcaption>{role}{}</figcaption>\
             <img alt=\"the {role} picture\" src=\"data:image/png;base64,{}\"></figure>",
            moment.unwrap_or_default(),
            STANDARD.encode(fs::read(path)?)
        )?;
    }
    page.push_str("</div>\n");
    for (title, lines) in [("The picture's text", &problem.text[..]), ("Printed", printed)] {
        if !lines.is_empty() {
            writeln!(page, "<h3>{title}</h3>\n<pre>\n{}</pre>", encode_text(&lines.join("\n")))?;
        }
    }
    if let Some(command) = &problem.command {
        writeln!(
            page,
            "<h3>Open the window at that frame</h3>\n<pre class=\"command\">{}</pre>",
            encode_text(command)
        )?;
    }
    Ok(())
}
