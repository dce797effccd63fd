//! The line that shows on a terminal that a long search is alive.
//!
//! The searching thread draws it between steps, and it changes no mode of the terminal. So it needs no thread of its
//! own, and Ctrl-C needs no handler.

use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridspec::Options;
use gridspec::tooling::{self, Progress};

use crate::{memory, output};

/// Shorter runs show nothing.
const DELAY: Duration = Duration::from_secs(1);
const INTERVAL: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[K";

/// When the line was drawn, if it is on the screen.
static DRAWN: Mutex<Option<Instant>> = Mutex::new(None);

/// The options, with a line whose clock starts now.
pub(crate) fn watched(options: Options) -> Options {
    let started = Instant::now();
    tooling::with_watcher(options, move |Progress { states, least_cost }| {
        if started.elapsed() >= DELAY {
            let seconds = started.elapsed().as_secs();
            let bound = || if least_cost > 0 { format!(", cost at least {least_cost}") } else { String::new() };
            show(|| {
                format!("{seconds} s, {} states, {} MiB{}", output::grouped(states), memory::held() >> 20, bound())
            });
        }
        true
    })
}

/// Erases the line, and keeps it away while `write` runs.
pub(crate) fn hidden<T>(write: impl FnOnce() -> T) -> T {
    let mut drawn = drawn();
    if drawn.take().is_some() {
        let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
    }
    write()
}

/// Draws the line, unless it was drawn a moment ago or nobody would see it.
pub(crate) fn show(status: impl FnOnce() -> String) {
    let mut drawn = drawn();
    if drawn.is_some_and(|when| when.elapsed() < INTERVAL) || !output::is_screen(&io::stderr()) {
        return;
    }
    let line = format!("{ERASE_LINE}{} ", status());
    let _ = io::stderr().write_all(line.as_bytes());
    *drawn = Some(Instant::now());
}

fn drawn() -> MutexGuard<'static, Option<Instant>> {
    DRAWN.lock().unwrap_or_else(PoisonError::into_inner)
}
