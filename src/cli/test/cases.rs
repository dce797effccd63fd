//! Finds test cases: a spec's examples, and the files of online-judge-tools, Kattis and cargo-compete.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use gridspec::Origin;
use walkdir::{DirEntry, WalkDir};
use yaml_rust2::{Yaml, YamlLoader};

use crate::exit::Outcome;
use crate::report::{Problem, Reporter};
use crate::source::{Loaded, Puzzle, Source};

const ANSWER_EXTENSIONS: [&str; 2] = ["out", "ans"];
/// Where a Kattis package keeps inputs and outputs that are meant to be wrong.
const KATTIS_INVALID: &str = "invalid_";

pub(super) struct TestCase {
    pub(super) name: String,
    stored: Stored,
}

enum Stored {
    Texts { input: String, expected: String },
    Files { input: PathBuf, expected: PathBuf },
}

impl TestCase {
    pub(super) fn input(&self, max_memory: Option<usize>) -> Result<Loaded, Problem> {
        match &self.stored {
            Stored::Files { input, .. } => Loaded::read(input, Origin::Input, max_memory),
            Stored::Texts { input, .. } => {
                let source = Source { name: self.name.clone(), text: input.clone() };
                Ok(Loaded { source, fault: None, strict_fault: None })
            }
        }
    }

    pub(super) fn expected(&self, reporter: Reporter) -> Outcome<String> {
        match &self.stored {
            Stored::Files { expected, .. } => Ok(Source::input(reporter, expected)?.text),
            Stored::Texts { expected, .. } => Ok(expected.clone()),
        }
    }

    fn of_texts(name: String, input: &str, expected: &str) -> TestCase {
        TestCase { name, stored: Stored::Texts { input: input.to_owned(), expected: expected.to_owned() } }
    }
}

pub(super) fn examples(puzzle: &Puzzle) -> Vec<TestCase> {
    let cases = puzzle.spec.examples().iter().zip(1..).map(|(example, number)| {
        let line = puzzle.source.text[..example.range().start].matches('\n').count() + 1;
        TestCase::of_texts(format!("example {number} (line {line})"), example.input(), example.output())
    });
    cases.collect()
}

/// The cases in and below `dir`, which may also be one file. `2.in` comes before `10.in`.
pub(super) fn find(reporter: Reporter, dir: &Path) -> Outcome<Vec<TestCase>> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || entry.file_type().is_dir() && name.starts_with(KATTIS_INVALID))
    };
    let walk = WalkDir::new(dir).follow_links(true).sort_by_key(|entry| natural_order(entry.file_name()));
    let mut cases = Vec::new();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => cases.extend(in_file(reporter, entry.path())?),
            Ok(_) => {}
            // A link back to a folder above leads to nothing new.
            Err(failure) => {
                let Some(cause) = failure.io_error() else { continue };
                let name = failure.path().unwrap_or(dir).display().to_string();
                return Err(reporter.fail(&Problem::file("read", &name, cause)));
            }
        }
    }
    Ok(cases)
}

fn in_file(reporter: Reporter, path: &Path) -> Outcome<Vec<TestCase>> {
    let extension = path.extension().unwrap_or_default();
    if extension == "yml" {
        return batch_suite(reporter, path);
    }
    let beside = ANSWER_EXTENSIONS.map(|extension| path.with_extension(extension));
    let mut answers = if extension == "in" { beside.to_vec() } else { Vec::new() };
    // The folder's own name is asked of the system, since DIR may be `.` or the `in` folder itself.
    let folder = path.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
    if let Some((folder, name)) = folder.filter(|folder| folder.ends_with("in")).zip(path.file_name()) {
        let answer = folder.with_file_name("out").join(name);
        answers.extend(ANSWER_EXTENSIONS.map(|extension| answer.with_extension(extension)));
        answers.push(answer);
    }
    let name = path.display().to_string();
    if let Some(expected) = answers.iter().find(|answer| answer.is_file()) {
        return Ok(vec![TestCase {
            name,
            stored: Stored::Files { input: path.to_owned(), expected: expected.clone() },
        }]);
    }
    if !answers.is_empty() {
        let problem = Problem::error("no-expected-output", format!("{name} is skipped: it has no .out or .ans file"));
        reporter.warn(&Problem { file: Some(name), ..problem });
    }
    Ok(Vec::new())
}

/// The samples that cargo-compete keeps in `testcases/NAME.yml`. Any other YAML file has none.
fn batch_suite(reporter: Reporter, path: &Path) -> Outcome<Vec<TestCase>> {
    let Source { name, text } = Source::input(reporter, path)?;
    if !text.lines().any(|line| line.trim_end() == "type: Batch") {
        return Ok(Vec::new());
    }
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|error| reporter.fail(&Problem::file("read", &name, &std::io::Error::other(error))))?;
    let scalar = |value: &Yaml| value.as_str().map(str::to_owned).or_else(|| Some(value.as_i64()?.to_string()));
    let listed = documents.iter().filter_map(|suite| suite["cases"].as_vec()).flatten();
    let cases = listed.zip(1..).filter_map(|(case, number): (&Yaml, usize)| {
        let name = format!("{name} ({})", scalar(&case["name"]).unwrap_or_else(|| number.to_string()));
        let Some((input, expected)) = scalar(&case["in"]).zip(scalar(&case["out"])) else {
            reporter.warn(&Problem::error("no-expected-output", format!("{name} is skipped: it needs `in` and `out`")));
            return None;
        };
        Some(TestCase::of_texts(name, &input, &expected))
    });
    Ok(cases.collect())
}

/// Runs of digits compare as numbers.
fn natural_order(name: &OsStr) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}
