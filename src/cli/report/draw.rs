//! A report as people read it: a headline, the source with its labels drawn by miette, then notes and help.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use super::Report;
use super::excerpt::{Excerpt, excerpts};
use crate::output::visible_text;

const RED: &str = "1;31";
const YELLOW: &str = "1;33";
const CYAN: &str = "36";
const BOLD: &str = "1";

pub(super) fn draw(report: &Report, has_colour: bool) -> String {
    let paint = |style, text: &str| if has_colour { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() };
    let heading = format!("{}[{}]", report.severity(), report.code);
    let heading = paint(if report.is_error { RED } else { YELLOW }, &heading);
    let mut text = format!("{heading}: {}\n", paint(BOLD, &visible_text(report.message)));
    let excerpts = excerpts(&report.marks);
    let is_drawn = |place: &usize| excerpts.iter().flat_map(|excerpt| &excerpt.marks).any(|mark| mark.0 == *place);
    if let Some(place) = (0..report.marks.len()).find(|place| !is_drawn(place)) {
        text += &format!("  in {}\n", visible_text(&report.marks[place].source.name));
    }
    text.extend(excerpts.iter().map(|excerpt| snippet(excerpt, report, has_colour)));
    let notes = report.notes.iter().map(|note| ("note:", note.as_str()));
    for (kind, remark) in notes.chain(report.help.map(|help| ("help:", help))) {
        text += &format!("  {} {}\n", paint(CYAN, kind), visible_text(remark.trim_end()).replace('\n', "\n        "));
    }
    text + "\n"
}

fn snippet(excerpt: &Excerpt, report: &Report, has_colour: bool) -> String {
    let labels = excerpt.marks.iter().map(|(place, range)| {
        let text = Some(report.marks[*place].text).filter(|text| !text.is_empty());
        LabeledSpan::new_with_span(text.map(visible_text), range.clone())
    });
    let theme = if has_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme).without_primary_span_start();
    let mut drawn = String::new();
    // Writing to a string fails only if the source does, and `read_span` never does.
    let _ = handler.render_report(&mut drawn, &Snippet { excerpt, labels: labels.collect() });
    // The first line is miette's headline, which is empty here.
    drawn.lines().skip(1).flat_map(|line| [line.trim_end_matches(' '), "\n"]).collect()
}

/// An excerpt as miette wants it: a diagnostic that is its own source.
struct Snippet<'a> {
    excerpt: &'a Excerpt,
    labels: Vec<LabeledSpan>,
}

impl miette::Diagnostic for Snippet<'_> {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

impl SourceCode for Snippet<'_> {
    /// Gives the whole excerpt for any span, so that all its labels are drawn together.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let Excerpt { heading, first_line, text, .. } = self.excerpt;
        let (span, lines) = ((0..text.len()).into(), text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(heading.clone(), text.as_bytes(), span, *first_line, 0, lines)))
    }
}

impl std::error::Error for Snippet<'_> {}

impl fmt::Debug for Snippet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.excerpt.heading)
    }
}

impl fmt::Display for Snippet<'_> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}
