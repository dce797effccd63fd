//! Errors and warnings as data: what is wrong, where, and what to type. Drawing them is the host's job.

mod excerpt;
pub(crate) mod lines;
mod protocol;
pub(crate) mod visible;

use std::fmt;
use std::ops::Range;

use excerpt::Excerpts;

/// A byte range in a spec's or an input's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    /// The smallest span that covers both.
    pub(crate) fn to(self, other: Span) -> Span {
        Span::new(self.start.min(other.start), self.end.max(other.end))
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

pub(crate) type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// Whether a diagnostic stops the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// There is no answer.
    Error,
    /// The answer stands, but something looks like a slip.
    Warning,
}

/// What a diagnostic blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The spec, at compile time or at run time.
    Spec,
    /// The input.
    Input,
    /// A limit was reached, so the answer is unknown.
    Limit,
}

/// The text that a label points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// The spec's text.
    Spec,
    /// The input's text.
    Input,
}

/// A place that a diagnostic points at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub(crate) origin: Origin,
    pub(crate) span: Span,
    pub(crate) text: String,
}

impl Label {
    /// The text that the label points into.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The bytes that it covers in that text.
    pub fn range(&self) -> Range<usize> {
        self.span.range()
    }

    /// What it says about them; may be empty.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// An edit of the spec that would mend the fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    pub(crate) span: Span,
    pub(crate) replacement: String,
}

/// An error or a warning. It implements [`miette::Diagnostic`]; see [`Diagnostic::with_source`].
// Boxed, so that the evaluator's results stay small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(pub(crate) Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Details {
    pub(crate) severity: Severity,
    pub(crate) cause: Cause,
    pub(crate) code: &'static str,
    pub(crate) message: String,
    pub(crate) labels: Vec<Label>,
    pub(crate) help: Option<String>,
    pub(crate) notes: Vec<String>,
    pub(crate) fix: Option<Fix>,
    /// A note shows the state in which the error was met.
    pub(crate) shows_state: bool,
    pub(crate) blame: Blame,
    /// The lines round the labels, once the host has given the texts.
    excerpts: Excerpts,
}

/// How far it is known what used the time, so whether a loop further out may still take the blame for a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blame {
    /// The labels, if any, point at whatever looked at the clock.
    Open,
    /// An engine has pointed at a search or a loop, whose work is not known yet.
    Unmeasured,
    /// The labels point at one run of a loop, a search or an operator, which did this much work.
    Run {
        work: u64,
        /// The query or `seek` in which the limit struck.
        search: Option<Span>,
    },
    /// Work has no bearing on it: it is the memory limit, or no limit at all.
    Settled,
}

impl Diagnostic {
    /// Whether this is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// What it blames.
    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    /// A stable name such as `unknown-name`, listed in `docs/errors.md`.
    pub fn code(&self) -> &str {
        self.0.code
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it is wrong. The first label is the primary one.
    pub fn labels(&self) -> &[Label] {
        &self.0.labels
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Circumstances, such as the state in which a move failed. A note may span lines, and must not be re-wrapped.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// Gives the text that the labels of `origin` point into, and the name to show for it, so that miette draws them.
    /// Only the few lines round each label are kept, and they are made safe to print on a terminal.
    ///
    /// # Examples
    /// ```
    /// use gridspec::{Origin, Spec};
    ///
    /// let text = "puzzle \"Typo\"\nanswer nothing";
    /// for error in Spec::compile(text).unwrap_err() {
    ///     eprintln!("{:?}", miette::Report::new(error.with_source(Origin::Spec, "typo.puzzle", text)));
    /// }
    /// ```
    #[must_use]
    pub fn with_source(mut self, origin: Origin, name: &str, text: &str) -> Diagnostic {
        let details = &mut *self.0;
        details.excerpts.cut(&details.labels, origin, name, text);
        self
    }
}

impl Diagnostic {
    fn new(cause: Cause, code: &'static str, message: String) -> Diagnostic {
        Diagnostic(Box::new(Details {
            severity: Severity::Error,
            cause,
            code,
            message,
            labels: Vec::new(),
            help: None,
            notes: Vec::new(),
            fix: None,
            shows_state: false,
            blame: if cause == Cause::Limit { Blame::Open } else { Blame::Settled },
            excerpts: Excerpts::default(),
        }))
    }

    pub(crate) fn spec(code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Cause::Spec, code, message.into())
    }

    pub(crate) fn input(code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Cause::Input, code, message.into())
    }

    pub(crate) fn limit(code: &'static str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Cause::Limit, code, message.into())
    }

    pub(crate) fn with_blame(mut self, blame: Blame) -> Diagnostic {
        self.0.blame = blame;
        self
    }

    pub(crate) fn warning(mut self) -> Diagnostic {
        self.0.severity = Severity::Warning;
        self
    }

    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// Adds a label in the spec.
    pub(crate) fn at(self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.label(Origin::Spec, span, text.into())
    }

    /// Adds a label in the input.
    pub(crate) fn at_input(self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.label(Origin::Input, span, text.into())
    }

    fn label(mut self, origin: Origin, span: Span, text: String) -> Diagnostic {
        self.0.labels.push(Label { origin, span, text });
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Diagnostic {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Diagnostic {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn with_fix(mut self, span: Span, replacement: impl Into<String>) -> Diagnostic {
        let replacement = replacement.into();
        self.0.fix = Some(Fix { span, replacement });
        self
    }
}

/// The message. It may quote a spec, so what would act on a terminal is shown as text.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible::visible_text(self.message()))
    }
}

impl std::error::Error for Diagnostic {}
