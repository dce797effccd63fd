//! A report as people read it: a headline, the source with its labels drawn by miette, then notes and help.

use std::fmt;

use anstyle::{AnsiColor, Style};
use gridspec::Diagnostic;
use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::Report;
use crate::output::visible_text;

const ERROR: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const REMARK: Style = AnsiColor::Cyan.on_default();
const MESSAGE: Style = Style::new().bold();

pub(super) fn draw(report: &Report, has_colour: bool) -> String {
    let paint = |style: Style, text: &str| if has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() };
    let heading = format!("{}[{}]", report.severity(), report.code);
    let heading = paint(if report.is_error { ERROR } else { WARNING }, &heading);
    let mut text = format!("{heading}: {}\n", paint(MESSAGE, &visible_text(report.message)));
    // A blank file has no line to draw.
    if let Some(mark) = report.marks.iter().find(|mark| mark.source.text.trim_end().is_empty()) {
        text += &format!("  in {}\n", visible_text(&mark.source.name));
    }
    text.extend(report.diagnostic.map(|diagnostic| snippets(diagnostic, report, has_colour)));
    let notes = report.notes.iter().map(|note| ("note:", note.as_str()));
    for (kind, remark) in notes.chain(report.help.map(|help| ("help:", help))) {
        text += &format!("  {} {}\n", paint(REMARK, kind), visible_text(remark.trim_end()).replace('\n', "\n        "));
    }
    text + "\n"
}

fn snippets(diagnostic: &Diagnostic, report: &Report, has_colour: bool) -> String {
    let mut diagnostic = diagnostic.clone();
    for (place, mark) in report.marks.iter().enumerate() {
        if report.marks[..place].iter().all(|earlier| earlier.origin != mark.origin) {
            diagnostic = diagnostic.with_source(mark.origin, &mark.source.name, &mark.source.text);
        }
    }
    let theme = if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let mut drawn = String::new();
    // Writing to a string cannot fail.
    let _ = GraphicalReportHandler::new_themed(theme).render_report(&mut drawn, &Snippets(diagnostic));
    // The first line is miette's headline, which is empty here.
    drawn.lines().skip(1).flat_map(|line| [line.trim_end_matches(' '), "\n"]).collect()
}

/// Only the source and the labels of a diagnostic. miette would re-wrap the notes, which may hold a grid.
#[derive(Debug)]
struct Snippets(Diagnostic);

impl miette::Diagnostic for Snippets {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        self.0.source_code()
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        miette::Diagnostic::labels(&self.0)
    }
}

impl std::error::Error for Snippets {}

impl fmt::Display for Snippets {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}
