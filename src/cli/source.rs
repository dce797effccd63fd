//! Specs and inputs, read from where the command line says.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use gridspec::tooling::{Decoded, MAX_SPEC_FILE, decode};
use gridspec::{Diagnostic, Origin, Severity, Spec};

use crate::exit::{Exit, Outcome};
use crate::report::{Problem, Reporter};
use crate::shipped::SHIPPED;
use crate::{memory, output};

/// The path that stands for standard input.
pub(crate) const STANDARD_INPUT: &str = "-";
/// A name that is more like a known one than this, by Jaro and Winkler, is taken for a slip.
pub(crate) const NEAR_NAME: f64 = 0.85;
/// A file up to this size is read without asking what the machine can spare.
const ORDINARY_FILE: usize = 32 << 20;

/// A text, and what diagnostics call it.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

/// A file as it was read. Nothing has been reported yet, so threads may read files in any order.
pub(crate) struct Loaded {
    pub(crate) source: Source,
    /// A warning or an error about its encoding.
    pub(crate) fault: Option<Diagnostic>,
    /// Why it is not plain UTF-8.
    pub(crate) strict_fault: Option<Diagnostic>,
}

/// A spec that has compiled, with its text.
pub(crate) struct Puzzle {
    pub(crate) source: Source,
    pub(crate) spec: Spec,
}

impl Puzzle {
    /// Reads and compiles the spec at `path`, or the shipped one of that name, and reports its errors and warnings.
    pub(crate) fn load(reporter: Reporter, path: &Path) -> Outcome<Puzzle> {
        let source = Source::spec(reporter, path)?;
        let compiled = Spec::compile(&source.text);
        let diagnostics = compiled.as_ref().map_or_else(Vec::as_slice, Spec::warnings);
        diagnostics.iter().for_each(|diagnostic| reporter.diagnostic(diagnostic, Some(&source), None));
        compiled.map(|spec| Puzzle { source, spec }).map_err(|_| Exit::Spec)
    }

    /// Reports an error met on `input`, and gives its exit code.
    pub(crate) fn fail(&self, reporter: Reporter, error: &Diagnostic, input: &Source) -> Exit {
        reporter.diagnostic(error, Some(&self.source), Some(input));
        Exit::of(error)
    }

    pub(crate) fn warn(&self, reporter: Reporter, warnings: &[Diagnostic], input: &Source) {
        warnings.iter().for_each(|warning| reporter.diagnostic(warning, Some(&self.source), Some(input)));
    }
}

impl Source {
    /// An input that a generator has made.
    pub(crate) fn generated(text: &str) -> Source {
        Source { name: "<generated>".to_owned(), text: text.to_owned() }
    }

    /// Reads the spec at `path`, or if no file is there, the shipped one of that name.
    pub(crate) fn spec(reporter: Reporter, path: &Path) -> Outcome<Source> {
        if let Some(shipped) = SHIPPED.iter().find(|shipped| path == Path::new(shipped.name) && !path.is_file()) {
            return Ok(Source { name: format!("{}.puzzle", shipped.name), text: shipped.text.to_owned() });
        }
        let loaded = Loaded::read(path, Origin::Spec, None).map_err(|problem| match problem.code.as_str() {
            "unreadable-file" if !path.is_file() => reporter.fail(&problem.with_help(spec_help(path))),
            _ => reporter.fail(&problem),
        })?;
        loaded.reported(reporter)
    }

    /// Reads the input at `path`, or standard input for `-`.
    pub(crate) fn input(reporter: Reporter, path: &Path) -> Outcome<Source> {
        prompt(reporter, path);
        Loaded::read(path, Origin::Input, None).map_err(|problem| reporter.fail(&problem))?.reported(reporter)
    }
}

impl Loaded {
    /// Reads no more than a spec can have, and of an input no more than `max_memory` bytes or the machine can spare.
    pub(crate) fn read(path: &Path, origin: Origin, max_memory: Option<usize>) -> Result<Loaded, Problem> {
        let is_standard = path == Path::new(STANDARD_INPUT);
        let name = if is_standard { "<stdin>".to_owned() } else { path.display().to_string() };
        let most = if origin == Origin::Spec { Some(MAX_SPEC_FILE) } else { max_memory };
        let bytes = match is_standard {
            true => read_within(io::stdin().lock(), standard_size(), most),
            false => File::open(path).and_then(|file| read_within(&file, file.metadata()?.len(), most)),
        };
        let Some(bytes) = bytes.map_err(|failure| Problem::file("read", &name, &failure))? else {
            return Err(too_large(name, origin));
        };
        let decoded = decode(bytes, origin);
        let strict_fault = decoded.strict_fault();
        let Decoded { text, fault, .. } = decoded;
        Ok(Loaded { source: Source { name, text }, fault, strict_fault })
    }

    /// Whether there is a text to work on.
    pub(crate) fn is_text(&self) -> bool {
        self.fault.as_ref().is_none_or(|fault| fault.severity() != Severity::Error)
    }

    /// Reports what is wrong with the encoding.
    pub(crate) fn reported(self, reporter: Reporter) -> Outcome<Source> {
        let Some(fault) = &self.fault else { return Ok(self.source) };
        reporter.diagnostic(fault, Some(&self.source), Some(&self.source));
        if self.is_text() { Ok(self.source) } else { Err(Exit::of(fault)) }
    }
}

fn too_large(name: String, origin: Origin) -> Problem {
    let (problem, exit) = match origin {
        Origin::Spec => {
            let problem = Problem::error("spec-too-large", format!("{name} is above the limit of 1 MiB for a spec"));
            (problem.with_help("if this is an input, name the spec before it"), Exit::Spec)
        }
        _ => (Problem::error("memory-limit", format!("{name} does not fit the memory limit")), Exit::Limit),
    };
    Problem { exit, file: Some(name), ..problem }
}

/// The inputs named on the command line, or standard input if there are none.
pub(crate) fn input_paths(reporter: Reporter, named: &[PathBuf]) -> Outcome<Vec<&Path>> {
    let standard = Path::new(STANDARD_INPUT);
    let paths = if named.is_empty() { vec![standard] } else { named.iter().map(PathBuf::as_path).collect() };
    if paths.iter().filter(|&&path| path == standard).count() > 1 {
        return Err(
            reporter.fail(&Problem::error("usage", "standard input can be read only once, but `-` is repeated"))
        );
    }
    paths.iter().for_each(|path| prompt(reporter, path));
    Ok(paths)
}

/// Without this, a forgotten INPUT looks like a hang.
fn prompt(reporter: Reporter, path: &Path) {
    if path == Path::new(STANDARD_INPUT) && !reporter.is_json() && io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        output::tell(&format!("Type or paste the input, then press {end}.\n"));
    }
}

/// The size of a file on standard input, so that it is read into one block; 0 for a pipe, or if the system does not tell.
fn standard_size() -> u64 {
    #[cfg(unix)]
    if let Ok(stdin) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned() {
        return File::from(stdin).metadata().map_or(0, |file| file.len());
    }
    0
}

/// All the bytes of `reader`, which has about `size`; `None` if they are too many.
fn read_within(mut reader: impl Read, size: u64, most: Option<usize>) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    let mut read_up_to = |most: usize| {
        if size > most as u64 {
            return Ok(false);
        }
        bytes.try_reserve_exact((size as usize).saturating_sub(bytes.len()))?;
        let more = (most.saturating_sub(bytes.len()) as u64).saturating_add(1);
        reader.by_ref().take(more).read_to_end(&mut bytes).map(|_| bytes.len() <= most)
    };
    let fits = match most {
        Some(most) => read_up_to(most)?,
        None => read_up_to(ORDINARY_FILE)? || read_up_to(memory::default_limit())?,
    };
    Ok(fits.then_some(bytes))
}

/// What the user may have meant by a spec that is not at `path`.
fn spec_help(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    let nearby = [path.with_extension("puzzle"), path.join(stem).with_extension("puzzle")];
    if let Some(file) = nearby.iter().find(|file| file.is_file()) {
        return format!("did you mean {}?", file.display());
    }
    let stem = stem.to_string_lossy().to_lowercase();
    match SHIPPED.iter().find(|shipped| strsim::jaro_winkler(shipped.name, &stem) > NEAR_NAME) {
        Some(shipped) => format!("did you mean the shipped spec `{}`?", shipped.name),
        None => format!("SPEC is a file, or one of {}", SHIPPED.map(|shipped| shipped.name).join(", ")),
    }
}
