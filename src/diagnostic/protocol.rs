//! A diagnostic as miette sees it.

use std::fmt::Display;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::excerpt::Excerpts;
use super::visible::visible_text;
use super::{Diagnostic, Label, Severity};

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.0.code))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.0.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    /// miette has no place for notes, so they stand above the help.
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        let remarks: Vec<&str> = self.0.notes.iter().chain(&self.0.help).map(|remark| remark.trim_end()).collect();
        (!remarks.is_empty()).then(|| Box::new(visible_text(&remarks.join("\n"))) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        (!self.0.excerpts.is_empty()).then_some(&self.0.excerpts)
    }

    /// Without `with_source`, the host can give miette one text only, so the labels are those in the primary one's.
    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        let (labels, excerpts) = (&self.0.labels, &self.0.excerpts);
        let origin = labels.first()?.origin;
        if excerpts.is_empty() {
            let own = labels.iter().enumerate().filter(move |(_, label)| label.origin == origin);
            return Some(Box::new(own.map(|(place, label)| labeled(label, label.range().into(), place == 0))));
        }
        Some(Box::new(excerpts.with_offsets().flat_map(move |(offset, excerpt)| {
            excerpt.marks.iter().map(move |mark| {
                let span = offset + mark.range.start..offset + mark.range.end;
                labeled(&labels[mark.label], span.into(), mark.label == excerpt.lead())
            })
        })))
    }
}

fn labeled(label: &Label, span: SourceSpan, is_primary: bool) -> LabeledSpan {
    let text = (!label.text.is_empty()).then(|| visible_text(&label.text));
    if is_primary { LabeledSpan::new_primary_with_span(text, span) } else { LabeledSpan::new_with_span(text, span) }
}

/// The excerpts, end to end, are one source. A span that leaves its excerpt is refused, which keeps them drawn apart.
impl SourceCode for Excerpts {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds =
            |offset: usize, length: usize| offset <= span.offset() && span.offset() + span.len() < offset + length;
        let found = self.with_offsets().find(|(offset, excerpt)| holds(*offset, excerpt.text.len()));
        let (offset, excerpt) = found.ok_or(MietteError::OutOfBounds)?;
        // miette asks with no context for the line and the column of a heading. Otherwise it gets the whole excerpt.
        let place = if lines_before == 0 { span.offset() - offset } else { 0 };
        let above = &excerpt.text.as_bytes()[..place];
        let start = memchr::memrchr(b'\n', above).map_or(0, |end| end + 1);
        let line = excerpt.first_line + memchr::memchr_iter(b'\n', above).count();
        let column = excerpt.marks.iter().find(|mark| mark.range.start == place).map_or(0, |mark| mark.column);
        let text = &excerpt.text[start..];
        let (name, span) = (excerpt.name.clone(), (offset + start, text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(name, text.as_bytes(), span, line, column, text.lines().count())))
    }
}
