//! The standard streams. `println!` and `eprintln!` panic on a closed pipe, so nothing else writes to them.

use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

pub(crate) use gridspec::tooling::{counted, grouped, visible_text};

use crate::exit::{Exit, Outcome};
use crate::progress;
use crate::report::{Problem, Reporter};

pub(crate) type Stream = BufWriter<StdoutLock<'static>>;

/// Writes a result to standard output. Fails with `Exit::Done` once nobody reads it.
pub(crate) fn print(reporter: Reporter, text: &str) -> Outcome {
    stream(reporter, |out| out.write_all(text.as_bytes()))
}

/// Like `print`, for a result that is written piece by piece.
pub(crate) fn stream(reporter: Reporter, write: impl FnOnce(&mut Stream) -> io::Result<()>) -> Outcome {
    let written = progress::hidden(|| {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        write(&mut out).and_then(|()| out.flush())
    });
    written.map_err(|failure| failed(reporter, &failure))
}

/// Reports a failure to write to standard output, unless it is only a closed pipe.
pub(crate) fn failed(reporter: Reporter, failure: &io::Error) -> Exit {
    match failure.kind() {
        io::ErrorKind::BrokenPipe => Exit::Done,
        _ => reporter.fail(&Problem::file("write", "the standard output", failure)),
    }
}

/// Writes to standard error. If that fails there is nowhere left to say so.
pub(crate) fn tell(text: &str) {
    let _ = progress::hidden(|| io::stderr().write_all(text.as_bytes()));
}

/// Whether to colour what goes to `stream`, by the conventions of `NO_COLOR` and `CLICOLOR`. Every command asks here.
pub(crate) fn has_colour(stream: &impl IsTerminal) -> bool {
    let setting = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let is_forced = ["CLICOLOR_FORCE", "FORCE_COLOR"].into_iter().filter_map(setting).any(|value| value != "0");
    let is_wanted = is_screen(stream) && setting("CLICOLOR").is_none_or(|value| value != "0");
    setting("NO_COLOR").is_none() && (is_wanted || is_forced)
}

/// Whether `stream` is a terminal that understands escape sequences.
pub(crate) fn is_screen(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb") && enable_escapes()
}

/// A Windows console obeys escape sequences only once it is asked to, and an old one cannot.
#[cfg(windows)]
fn enable_escapes() -> bool {
    crossterm::ansi_support::supports_ansi()
}

#[cfg(not(windows))]
fn enable_escapes() -> bool {
    true
}

/// `grouped`, with a sign if it needs one.
pub(crate) fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "-" } else { "" }, grouped(number.unsigned_abs()))
}
