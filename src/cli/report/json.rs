//! A report as one line of JSON.

use gridspec::tooling::Line;
use serde_json::{Value, json};

use super::{Mark, Report};

pub(super) fn line(report: &Report) -> String {
    let primary = report.marks.first();
    let (line, column) = primary.map(|mark| position(&mark.source.text, mark.range.start)).unzip();
    let object = json!({
        "severity": report.severity(),
        "code": report.code,
        "message": report.message,
        "help": report.help,
        "notes": report.notes,
        "file": primary.map(|mark| mark.source.name.as_str()).or(report.file),
        "line": line,
        "column": column,
        "labels": report.marks.iter().map(label).collect::<Vec<_>>(),
    });
    format!("{object}\n")
}

fn label(mark: &Mark) -> Value {
    let (line, column) = position(&mark.source.text, mark.range.start);
    let (end_line, end_column) = position(&mark.source.text, mark.range.end);
    json!({
        "message": mark.text,
        "file": mark.source.name,
        "line": line,
        "column": column,
        "end_line": end_line,
        "end_column": end_column,
    })
}

/// The line and the column of `place`, from 1 and in characters.
fn position(text: &str, place: usize) -> (usize, usize) {
    let line = Line::at(text, place);
    (line.number, line.column(place) + 1)
}
