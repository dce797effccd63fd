//! An open spec, and its answers in the protocol's terms.

use gridspec::Severity;
use gridspec::tooling::{self, Analysis, CompletionKind};
use lsp_types::{
    CodeActionKind, CompletionItem, CompletionItemKind, DiagnosticSeverity, Hover, HoverContents, MarkupContent,
    MarkupKind, Position, Range, TextDocumentContentChangeEvent, TextEdit,
};
use serde_json::{Value, json};

use super::positions;

pub(super) struct Document {
    /// Only ever compared and sent back. Editors leave characters such as `[` unescaped, which `lsp_types::Uri`
    /// refuses, so whatever holds one is built as plain JSON.
    uri: String,
    analysis: Analysis,
}

impl Document {
    pub(super) fn new(uri: String, text: String) -> Document {
        Document { uri, analysis: Analysis::new(text) }
    }

    pub(super) fn change(&mut self, changes: Vec<TextDocumentContentChangeEvent>) {
        let mut text = self.analysis.text().to_owned();
        for change in changes {
            let offsets = |range: Range| (positions::offset(&text, range.start), positions::offset(&text, range.end));
            let (start, end) = change.range.map_or((0, text.len()), offsets);
            text.replace_range(start..end.max(start), &change.text);
        }
        self.analysis = Analysis::new(text);
    }

    pub(super) fn diagnostics(&self) -> Vec<Value> {
        self.analysis.diagnostics().iter().map(|diagnostic| self.diagnostic(diagnostic)).collect()
    }

    /// The quick fixes of the diagnostics on the lines of a range.
    pub(super) fn fixes(&self, asked: Range) -> Vec<Value> {
        let action = |found: &gridspec::Diagnostic| {
            let (bytes, text) = tooling::fix(found)?;
            let edit = TextEdit::new(self.range(bytes.clone()), text.to_owned());
            let is_asked = |range: Range| range.start.line <= asked.end.line && asked.start.line <= range.end.line;
            (is_asked(self.primary_range(found)) || is_asked(edit.range)).then(|| {
                json!({
                    "title": tooling::fix_title(&self.analysis.text()[bytes], text),
                    "kind": CodeActionKind::QUICKFIX,
                    "diagnostics": [self.diagnostic(found)],
                    "edit": { "changes": { &self.uri: [edit] } },
                    "isPreferred": true,
                })
            })
        };
        self.analysis.diagnostics().iter().filter_map(action).collect()
    }

    pub(super) fn hover(&self, at: Position) -> Option<Hover> {
        let hover = self.analysis.hover(self.offset(at))?;
        let value = format!("```gridspec\n{}\n```\n{}", hover.signature, hover.description);
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Some(Hover { contents, range: Some(self.range(hover.range)) })
    }

    pub(super) fn definition(&self, at: Position) -> Option<Value> {
        self.analysis.definition(self.offset(at)).map(|bytes| self.location(bytes))
    }

    pub(super) fn completions(&self, at: Position) -> Vec<CompletionItem> {
        let item = |(rank, completion): (usize, tooling::Completion)| CompletionItem {
            label: completion.label,
            kind: Some(match completion.kind {
                CompletionKind::Keyword => CompletionItemKind::KEYWORD,
                CompletionKind::Function => CompletionItemKind::FUNCTION,
                CompletionKind::Property => CompletionItemKind::PROPERTY,
                CompletionKind::Constant => CompletionItemKind::CONSTANT,
                CompletionKind::Variable => CompletionItemKind::VARIABLE,
            }),
            detail: Some(completion.detail).filter(|detail| !detail.is_empty()),
            sort_text: Some(format!("{rank:06}")),
            ..CompletionItem::default()
        };
        self.analysis.completions(self.offset(at)).into_iter().enumerate().map(item).collect()
    }

    /// `None` while the spec does not parse.
    pub(super) fn formatting(&self) -> Option<Vec<TextEdit>> {
        let text = self.analysis.text();
        let formatted = tooling::format(text).ok()?;
        Some(if formatted == text { Vec::new() } else { vec![TextEdit::new(self.range(0..text.len()), formatted)] })
    }

    fn diagnostic(&self, diagnostic: &gridspec::Diagnostic) -> Value {
        let help = diagnostic.help().map(|help| format!("help: {help}"));
        let said = [diagnostic.message().to_owned()].into_iter().chain(diagnostic.notes().iter().cloned()).chain(help);
        let related = diagnostic.labels().iter().skip(1);
        let related = related.map(|label| json!({ "location": self.location(label.range()), "message": label.text() }));
        let is_error = diagnostic.severity() == Severity::Error;
        json!({
            "range": self.primary_range(diagnostic),
            "severity": if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING },
            "code": diagnostic.code(),
            "source": "gridspec",
            "message": said.collect::<Vec<_>>().join("\n"),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }

    fn primary_range(&self, diagnostic: &gridspec::Diagnostic) -> Range {
        diagnostic.labels().first().map(|label| self.range(label.range())).unwrap_or_default()
    }

    fn offset(&self, position: Position) -> usize {
        positions::offset(self.analysis.text(), position)
    }

    fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        positions::range(self.analysis.text(), bytes)
    }

    fn location(&self, bytes: std::ops::Range<usize>) -> Value {
        json!({ "uri": self.uri, "range": self.range(bytes) })
    }
}
