//! The flags that every command which solves has in common: the engine and the limits.

use std::time::Duration;

use clap::{Args, ValueEnum};
use gridspec::{Engine, Options, tooling};

use crate::report::Reporter;
use crate::{memory, progress};

/// What `test` and `suite` give a program for one input.
pub(crate) const PROGRAM_TIME: Duration = Duration::from_secs(5);

#[derive(Args, Clone, Copy)]
pub(crate) struct Solving {
    /// The engine that searches; all give the same answers
    #[arg(long, value_enum, default_value = "auto")]
    engine: EngineName,
    /// Give up on an input after this long, and exit with 5
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) timeout: Option<Duration>,
    /// Give up above this much memory, such as 512M or 4G [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub(crate) max_memory: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum EngineName {
    /// A hand-tuned fast path if one fits, else generic
    Auto,
    /// The compiled engine that serves every spec
    Generic,
    /// The plain evaluator, with no analysis at all
    Reference,
}

impl Solving {
    /// With this time limit, unless one is given.
    pub(crate) fn within(self, timeout: Duration) -> Solving {
        Solving { timeout: self.timeout.or(Some(timeout)), ..self }
    }

    /// The options for one input. Progress is timed from this call.
    pub(crate) fn options(&self, reporter: Reporter) -> Options {
        let mut options = default_options().engine(match self.engine {
            EngineName::Auto => Engine::Auto,
            EngineName::Generic => Engine::Generic,
            EngineName::Reference => Engine::Reference,
        });
        if let Some(timeout) = self.timeout {
            options = options.timeout(timeout);
        }
        if let Some(bytes) = self.max_memory {
            options = options.max_memory(bytes);
        }
        if reporter.is_json() { options } else { progress::watched(options) }
    }
}

/// The fastest engine, under the memory limit that protects the machine.
pub(crate) fn default_options() -> Options {
    tooling::with_default_memory(Options::new().memory_gauge(memory::held), memory::default_limit)
}

/// Parses a flag such as `2` or `0.5`.
pub(crate) fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let duration = seconds.map(|seconds| Duration::from_secs_f64(seconds.min(u32::MAX.into())));
    duration.ok_or_else(|| "give a number of seconds above 0, such as 2 or 0.5".to_owned())
}

/// Parses a flag such as `512M`, `1.5G` or `4GiB`.
fn bytes(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(|char: char| char.is_alphabetic()).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => Some(0),
        "K" | "KB" | "KIB" => Some(10),
        "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        "T" | "TB" | "TIB" => Some(40),
        _ => None,
    };
    let bytes = number.trim().parse::<f64>().ok().zip(shift).map(|(number, shift)| number * (1u64 << shift) as f64);
    match bytes {
        Some(bytes) if bytes >= f64::from(1 << 20) => Ok(bytes as usize),
        Some(bytes) if bytes > 0.0 && unit.is_empty() => Err(format!("that is {text} bytes; did you mean {text}M?")),
        _ => Err("give a size of at least 1M, such as 512M or 4G".to_owned()),
    }
}
