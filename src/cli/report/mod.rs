//! Tells the user about errors and warnings on standard error, drawn or as JSON.

mod draw;
mod json;

use std::io::{self, IsTerminal};
use std::ops::Range;

use gridspec::{Diagnostic, Origin, Severity};

use crate::exit::Exit;
use crate::output;
use crate::source::Source;

#[derive(Clone, Copy)]
pub(crate) struct Reporter {
    is_json: bool,
}

/// A fault outside the spec and the input, such as a missing file.
pub(crate) struct Problem {
    pub(crate) code: String,
    pub(crate) message: String,
    pub(crate) help: Option<String>,
    pub(crate) file: Option<String>,
    pub(crate) exit: Exit,
}

/// What both forms show of a diagnostic or a problem.
struct Report<'a> {
    is_error: bool,
    code: &'a str,
    message: &'a str,
    help: Option<&'a str>,
    notes: Vec<String>,
    /// The file concerned, if no mark names one.
    file: Option<&'a str>,
    /// The first is the primary one.
    marks: Vec<Mark<'a>>,
    /// What the marks come from.
    diagnostic: Option<&'a Diagnostic>,
}

/// A label, with the text that it points into.
struct Mark<'a> {
    origin: Origin,
    source: &'a Source,
    range: Range<usize>,
    text: &'a str,
}

impl Reporter {
    pub(crate) fn new(is_json: bool) -> Reporter {
        Reporter { is_json }
    }

    pub(crate) fn is_json(self) -> bool {
        self.is_json
    }

    /// Reports a diagnostic of the library. A label into a text that is not given is left out.
    pub(crate) fn diagnostic(self, diagnostic: &Diagnostic, spec: Option<&Source>, input: Option<&Source>) {
        let marks = diagnostic.labels().iter().filter_map(|label| {
            let source = if label.origin() == Origin::Input { input } else { spec }?;
            let start = source.text.floor_char_boundary(label.range().start);
            let end = source.text.ceil_char_boundary(label.range().end.max(start));
            Some(Mark { origin: label.origin(), source, range: start..end, text: label.text() })
        });
        let marks: Vec<Mark> = marks.collect();
        // Among many inputs, the user must learn which one it was.
        let unnamed = input.filter(|input| marks.iter().all(|mark| mark.source.name != input.name));
        let naming = unnamed.map(|input| format!("the input is {}", input.name));
        self.report(&Report {
            is_error: diagnostic.severity() == Severity::Error,
            code: diagnostic.code(),
            message: diagnostic.message(),
            help: diagnostic.help(),
            notes: diagnostic.notes().iter().cloned().chain(naming).collect(),
            file: input.or(spec).map(|source| source.name.as_str()),
            marks,
            diagnostic: Some(diagnostic),
        });
    }

    /// Reports an error, and gives its exit code.
    pub(crate) fn fail(self, problem: &Problem) -> Exit {
        self.problem(problem, true);
        problem.exit
    }

    pub(crate) fn warn(self, problem: &Problem) {
        self.problem(problem, false);
    }

    /// Says that all is well with `file`, to a person. Scripts get silence.
    pub(crate) fn reassure(self, file: &str, verdict: &str) {
        if !self.is_json && io::stderr().is_terminal() {
            output::tell(&output::visible_text(&format!("{file}: {verdict}\n")));
        }
    }

    fn problem(self, problem: &Problem, is_error: bool) {
        let Problem { code, message, help, file, .. } = problem;
        let (help, file) = (help.as_deref(), file.as_deref());
        self.report(&Report {
            is_error,
            code,
            message,
            help,
            notes: Vec::new(),
            file,
            marks: Vec::new(),
            diagnostic: None,
        });
    }

    fn report(self, report: &Report) {
        match self.is_json {
            true => output::tell(&json::line(report)),
            false => output::tell(&draw::draw(report, output::has_colour(&io::stderr()))),
        }
    }
}

impl Report<'_> {
    fn severity(&self) -> &'static str {
        if self.is_error { "error" } else { "warning" }
    }
}

impl Problem {
    /// Bad usage, unless `exit` is set to something else.
    pub(crate) fn error(code: &str, message: impl Into<String>) -> Problem {
        Problem { code: code.to_owned(), message: message.into(), help: None, file: None, exit: Exit::Usage }
    }

    /// `verb` is "read" or "write".
    pub(crate) fn file(verb: &str, name: &str, failure: &io::Error) -> Problem {
        let why = match failure.kind() {
            io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
            io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
            io::ErrorKind::AlreadyExists => "it exists already".to_owned(),
            _ => failure.to_string(),
        };
        let message = format!("cannot {verb} {name}: {why}");
        let problem = match verb {
            "read" => Problem::error("unreadable-file", message),
            _ => Problem::error("unwritable-file", message),
        };
        Problem { file: Some(name.to_owned()), ..problem }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }
}
