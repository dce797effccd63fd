//! Runs the user's program once, with bounds on its time and its output.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::family::{self, Family};

/// The end of standard error is kept, since that is where a crash is explained.
const ERRORS_KEPT: usize = 4 << 10;
/// Standard error is often used for tracing, so much more of it is allowed than is kept.
const MOST_ERRORS: usize = 256 << 20;
const LONGEST_NAP: Duration = Duration::from_millis(10);

/// A program and its arguments. No shell ever sees them.
#[derive(Clone)]
pub(crate) struct Program {
    pub(crate) words: Vec<OsString>,
    pub(crate) environment: Vec<(&'static str, String)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) time: Duration,
    /// Bytes of standard output.
    pub(crate) output: usize,
}

pub(crate) struct Run {
    pub(crate) ending: Ending,
    pub(crate) output: Vec<u8>,
    /// The end of standard error.
    pub(crate) errors: Vec<u8>,
    pub(crate) time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    OutOfTime,
    TooMuchOutput,
    /// By a signal to gridspec, which says nothing about the program.
    Interrupted,
}

/// What one of the two streams held when it closed or passed its bound.
struct Drained {
    is_output: bool,
    bytes: Vec<u8>,
    overflowed: bool,
}

impl Program {
    pub(crate) fn new(words: Vec<OsString>) -> Program {
        Program { words, environment: Vec::new() }
    }

    /// Nothing that the program started is left running afterwards.
    pub(crate) fn run(&self, input: &str, bounds: Bounds) -> io::Result<Run> {
        // A file, as most judges give: the program may seek or map it, and need not read it at all.
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input.as_bytes())?;
        stdin.rewind()?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).envs(self.environment.iter().cloned());
        let mut family = Family::start(command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let started = Instant::now();
        let (sender, streams) = mpsc::channel();
        drain(family.head.stdout.take(), true, bounds.output, sender.clone())?;
        drain(family.head.stderr.take(), false, MOST_ERRORS, sender)?;

        let mut drained = Vec::new();
        let ending = wait(&mut family, &streams, &mut drained, started, bounds.time)?;
        let time = started.elapsed();
        drop(family);
        // The writers are dead, so the streams close at once; the timeout is for one that could not be found.
        drained.extend(std::iter::from_fn(|| streams.recv_timeout(Duration::from_secs(1)).ok()));
        let overflowed = drained.iter().any(|stream| stream.overflowed);
        let mut take = |is_output: bool| {
            let stream = drained.iter_mut().find(|stream| stream.is_output == is_output);
            stream.map(|stream| std::mem::take(&mut stream.bytes)).unwrap_or_default()
        };
        let ending = if overflowed && ending != Ending::Interrupted { Ending::TooMuchOutput } else { ending };
        Ok(Run { ending, output: take(true), errors: take(false), time })
    }

    /// All its words.
    pub(crate) fn command(&self) -> String {
        self.words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
    }

    /// A part of a file's name: `slow` for `python3 solutions/slow.py`.
    pub(crate) fn short_name(&self) -> String {
        let stem = Path::new(&self.words[self.words.len() - 1]).file_stem().unwrap_or_default().to_string_lossy();
        let words = stem.split(|char: char| !char.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let name: String = words.collect::<Vec<&str>>().join("-").to_lowercase().chars().take(40).collect();
        if name.is_empty() { "program".to_owned() } else { name }
    }

    pub(crate) fn name(&self) -> String {
        self.words[0].to_string_lossy().into_owned()
    }
}

fn wait(
    family: &mut Family,
    streams: &Receiver<Drained>,
    drained: &mut Vec<Drained>,
    started: Instant,
    limit: Duration,
) -> io::Result<Ending> {
    let mut nap = Duration::from_micros(20);
    loop {
        if family::interruption().is_some() {
            return Ok(Ending::Interrupted);
        }
        if let Some(status) = family.head.try_wait()? {
            return Ok(Ending::Exited(status));
        }
        if drained.iter().any(|stream| stream.overflowed) {
            return Ok(Ending::TooMuchOutput);
        }
        if started.elapsed() > limit {
            return Ok(Ending::OutOfTime);
        }
        match streams.recv_timeout(LONGEST_NAP) {
            Ok(stream) => drained.push(stream),
            Err(RecvTimeoutError::Timeout) => {}
            // Both streams have closed, so the exit is most likely moments away.
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(nap);
                nap = LONGEST_NAP.min(nap * 2);
            }
        }
    }
}

fn drain(
    stream: Option<impl Read + Send + 'static>,
    is_output: bool,
    most: usize,
    sender: Sender<Drained>,
) -> io::Result<()> {
    let Some(mut stream) = stream else { return Ok(()) };
    let read = move || {
        let (mut bytes, mut total, mut buffer) = (Vec::new(), 0, [0; 16 << 10]);
        while total <= most {
            match stream.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => break,
                Ok(count) => {
                    total += count;
                    bytes.extend_from_slice(&buffer[..count]);
                    bytes.drain(..if is_output { 0 } else { bytes.len().saturating_sub(ERRORS_KEPT) });
                }
            }
        }
        // Nobody listens if the run has been given up.
        let _ = sender.send(Drained { is_output, bytes, overflowed: total > most });
    };
    thread::Builder::new().spawn(read).map(drop)
}
