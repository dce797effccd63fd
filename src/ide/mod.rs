//! What an editor asks about a spec, in byte offsets. The spec may be half written.

mod complete;
mod highlight;

use std::ops::Range;

use crate::check::{self, Builtin, Definition, Index, Kind, Target};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::token;
pub use complete::{Completion, CompletionKind};
pub use highlight::Highlight;

/// One version of a spec's text, and all that is known of it.
pub struct Analysis {
    text: String,
    diagnostics: Vec<Diagnostic>,
    index: Index,
}

/// What to show for the name under the cursor.
pub struct Hover {
    /// The name.
    pub range: Range<usize>,
    /// The name with its type, or its forms of call.
    pub signature: String,
    /// What it is, and the comment above its declaration.
    pub description: String,
}

/// The edit of the spec that would mend a diagnostic: what to replace, and with what.
pub fn fix(diagnostic: &Diagnostic) -> Option<(Range<usize>, &str)> {
    diagnostic.0.fix.as_ref().map(|fix| (fix.span.range(), fix.replacement.as_str()))
}

/// What to call the fix that replaces `old` with `new`.
pub fn fix_title(old: &str, new: &str) -> String {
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

impl Analysis {
    /// Parses and checks a text.
    pub fn new(text: String) -> Analysis {
        let checked = check::compile(&text);
        Analysis { text, diagnostics: checked.diagnostics, index: checked.index }
    }

    /// The text that was analysed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Errors and warnings, in the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Where the name at an offset is declared.
    pub fn definition(&self, at: usize) -> Option<Range<usize>> {
        match self.name_at(at)? {
            (_, Target::Definition(id)) => Some(self.index.definitions[id].span.range()),
            (_, Target::Builtin(_)) => None,
        }
    }

    /// Describes the name at an offset.
    pub fn hover(&self, at: usize) -> Option<Hover> {
        let (span, target) = self.name_at(at)?;
        let (signature, description) = match target {
            Target::Builtin(builtin) => (builtin_signature(builtin), builtin.doc.to_owned()),
            Target::Definition(id) => {
                (self.signature(&self.index.definitions[id]), self.describe(&self.index.definitions[id]))
            }
        };
        Some(Hover { range: span.range(), signature, description })
    }

    /// The cursor is on a name also when it stands just after it.
    fn name_at(&self, at: usize) -> Option<(Span, Target)> {
        let declared = self.index.definitions.iter().enumerate().map(|(id, name)| (name.span, Target::Definition(id)));
        let used = self.index.uses.iter().map(|used| (used.span, used.target));
        used.chain(declared).find(|(span, _)| (span.start..=span.end).contains(&at))
    }

    fn signature(&self, definition: &Definition) -> String {
        let Definition { name, kind, span, ty, .. } = definition;
        let rest = &self.text[span.end..token::line_end(&self.text, span.end)];
        let written = match kind {
            Kind::Function => format!("fn {name}{}", rest.split_inclusive(')').next().unwrap_or_default()),
            Kind::Move => format!("move {name}"),
            Kind::Enum => format!("enum {name}"),
            _ => name.clone(),
        };
        ty.as_ref().map_or(written.clone(), |ty| format!("{written}: {ty}"))
    }

    fn describe(&self, definition: &Definition) -> String {
        let noun = if definition.is_procedure { "a procedure" } else { definition.kind.noun() };
        let mut description = format!("{}{}.", noun[..1].to_uppercase(), &noun[1..]);
        let above = self.text[..token::line_start(&self.text, definition.span.start)].lines().rev();
        let mut comment: Vec<&str> = above.map_while(|line| line.trim().strip_prefix("//")).collect();
        // The comment above a line speaks of what the line declares, not of its parameters.
        if !matches!(definition.kind, Kind::Parameter | Kind::Item) {
            comment.reverse();
            description.extend(comment.into_iter().flat_map(|line| [" ", line.trim()]));
        }
        description
    }
}

fn builtin_signature(builtin: &Builtin) -> String {
    if builtin.is_function() {
        builtin.signature.to_owned()
    } else {
        format!("{}: {}", builtin.name, builtin.signature)
    }
}
