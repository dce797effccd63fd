//! An open spec, and its answers in the protocol's terms.

use gridspec::Severity;
use gridspec::tooling::{self, Analysis, CompletionKind};
use lsp_types::{
    CodeAction, CodeActionKind, CompletionItem, CompletionItemKind, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, Hover, HoverContents, Location, MarkupContent, MarkupKind, NumberOrString, Position, Range,
    TextDocumentContentChangeEvent, TextEdit, Uri, WorkspaceEdit,
};

use super::positions;

pub(super) struct Document {
    uri: Uri,
    analysis: Analysis,
}

impl Document {
    pub(super) fn new(uri: Uri, text: String) -> Document {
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

    pub(super) fn diagnostics(&self) -> Vec<Diagnostic> {
        self.analysis.diagnostics().iter().map(|diagnostic| self.diagnostic(diagnostic)).collect()
    }

    /// The quick fixes of the diagnostics on the lines of a range.
    pub(super) fn fixes(&self, asked: Range) -> Vec<CodeAction> {
        let action = |found: &gridspec::Diagnostic| {
            let (bytes, text) = tooling::fix(found)?;
            let diagnostic = self.diagnostic(found);
            let edit = TextEdit::new(self.range(bytes.clone()), text.to_owned());
            let is_asked = |range: Range| range.start.line <= asked.end.line && asked.start.line <= range.end.line;
            (is_asked(diagnostic.range) || is_asked(edit.range)).then(|| CodeAction {
                title: title(&self.analysis.text()[bytes], text),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![diagnostic]),
                edit: Some(WorkspaceEdit::new([(self.uri.clone(), vec![edit])].into())),
                is_preferred: Some(true),
                ..CodeAction::default()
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

    pub(super) fn definition(&self, at: Position) -> Option<Location> {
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

    fn diagnostic(&self, diagnostic: &gridspec::Diagnostic) -> Diagnostic {
        let help = diagnostic.help().map(|help| format!("help: {help}"));
        let said = [diagnostic.message().to_owned()].into_iter().chain(diagnostic.notes().iter().cloned()).chain(help);
        let related = diagnostic.labels().iter().skip(1).map(|label| DiagnosticRelatedInformation {
            location: self.location(label.range()),
            message: label.text().to_owned(),
        });
        let is_error = diagnostic.severity() == Severity::Error;
        Diagnostic {
            range: diagnostic.labels().first().map(|label| self.range(label.range())).unwrap_or_default(),
            severity: Some(if is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::WARNING }),
            code: Some(NumberOrString::String(diagnostic.code().to_owned())),
            source: Some("gridspec".to_owned()),
            message: said.collect::<Vec<_>>().join("\n"),
            related_information: Some(related.collect()),
            ..Diagnostic::default()
        }
    }

    fn offset(&self, position: Position) -> usize {
        positions::offset(self.analysis.text(), position)
    }

    fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        positions::range(self.analysis.text(), bytes)
    }

    fn location(&self, bytes: std::ops::Range<usize>) -> Location {
        Location::new(self.uri.clone(), self.range(bytes))
    }
}

fn title(old: &str, new: &str) -> String {
    let short = |text: &str| {
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if line.len() > 60 { format!("{}…", &line[..line.floor_char_boundary(60)]) } else { line }
    };
    match (short(old), short(new)) {
        (old, new) if old == new => "Move the line end".to_owned(),
        (old, new) if old.is_empty() => format!("Insert `{new}`"),
        (old, new) if new.is_empty() => format!("Remove `{old}`"),
        (_, new) => format!("Change to `{new}`"),
    }
}
