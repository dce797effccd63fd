//! Finds the cases in a folder by the names of its files, and mentions each file that looks like one and is not run.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::cargo_compete;
use super::cases::TestCase;
use crate::exit::Outcome;
use crate::report::{Problem, Reporter};
use gridspec::tooling::Comparison;

/// Each word that marks an input in the name of a file or a folder, and those that its answer may have instead.
/// A Kattis package may hold a program's `.out` beside the right `.ans`.
const MARKS: [(&str, &[&str]); 6] = [
    ("in", &["ans", "out"]),
    ("inp", &["ans", "out"]),
    ("input", &["output", "answer", "expected"]),
    ("inputs", &["outputs", "answers"]),
    ("stdin", &["stdout"]),
    ("dat", &["diff", "ans", "out"]),
];
/// Where a Kattis package keeps inputs and outputs that are meant to be wrong.
const KATTIS_INVALID: &str = "invalid_";

/// The files that have been run, or mentioned, or are the spare answers of a case.
#[derive(Default)]
pub(super) struct Seen(HashSet<PathBuf>);

impl Seen {
    /// Whether `path` is new. It may have been reached by another way.
    pub(super) fn insert(&mut self, path: &Path) -> bool {
        self.0.insert(resolved_folder(path).join(path.file_name().unwrap_or_default()))
    }
}

/// The cases in and below `dir`, which may also be one file.
pub(super) fn find(reporter: Reporter, dir: &Path) -> Outcome<Vec<TestCase>> {
    let (files, mut seen) = (files(reporter, dir)?, Seen::default());
    // A suite says how its files are compared, so it has the first claim on them.
    let mut reached = Vec::new();
    let suites = files.iter().map(|file| cargo_compete::cases(reporter, file, &mut seen, &mut reached));
    let suites = suites.collect::<Outcome<Vec<_>>>()?;
    let mut cases = Vec::new();
    for (file, suite) in files.iter().zip(suites) {
        cases.extend(suite);
        let answers = answers(file);
        if answers.is_empty() || !seen.insert(file) {
            continue;
        }
        let present: Vec<&PathBuf> = answers.iter().filter(|answer| answer.is_file()).collect();
        present.iter().for_each(|answer| _ = seen.insert(answer));
        match present.first() {
            Some(answer) => cases.push(TestCase::of_files(file, answer, Comparison::Lines)),
            None => without_answer(reporter, file, &answer_names(file, &answers)),
        }
    }
    for file in files.iter().filter(|file| looks_like_case(file) && seen.insert(file)) {
        let why =
            if is_answer(file) { "no input goes with it" } else { "its name is not that of an input or an answer" };
        skipped(reporter, file, why);
    }
    for file in reached.iter().filter(|file| seen.insert(file) && (looks_like_case(file) || !answers(file).is_empty()))
    {
        skipped(reporter, file, "the patterns of the suite's `extend` do not match it");
    }
    Ok(cases)
}

/// The files in and below `dir`. `2.in` comes before `10.in`.
pub(super) fn files(reporter: Reporter, dir: &Path) -> Outcome<Vec<PathBuf>> {
    let walk = WalkDir::new(dir).follow_links(true).sort_by_key(|entry| natural_order(entry.file_name()));
    let wanted = walk.into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_invalid = entry.depth() > 0 && entry.file_type().is_dir() && name.starts_with(KATTIS_INVALID);
        if is_invalid {
            skipped(reporter, entry.path(), "a Kattis package keeps there what is meant to be wrong");
        }
        entry.depth() == 0 || !(name.starts_with('.') || is_invalid)
    });
    let mut files = Vec::new();
    for entry in wanted {
        match entry {
            Ok(entry) if entry.file_type().is_file() => files.push(entry.into_path()),
            Ok(_) => {}
            // A link back to a folder above leads to nothing new.
            Err(failure) => {
                let Some(cause) = failure.io_error() else { continue };
                let name = failure.path().unwrap_or(dir).display().to_string();
                return Err(reporter.fail(&Problem::file("read", &name, cause)));
            }
        }
    }
    Ok(files)
}

pub(super) fn skipped(reporter: Reporter, path: &Path, why: &str) {
    let name = path.display().to_string();
    let problem = Problem::error("skipped-case", format!("{name} is skipped: {why}"));
    reporter.warn(&Problem { file: Some(name), ..problem });
}

/// `wanted` says what the answer would be called.
pub(super) fn without_answer(reporter: Reporter, input: &Path, wanted: &str) {
    let name = input.display().to_string();
    let problem = Problem::error("no-expected-output", format!("{name} is skipped: it has no {wanted}"));
    reporter.warn(&Problem { file: Some(name), ..problem });
}

fn answer_names(input: &Path, answers: &[PathBuf]) -> String {
    match answers.iter().filter(|answer| answer.parent() == input.parent()).find_map(|answer| answer.file_name()) {
        _ if input.extension() == Some(OsStr::new("in")) => ".out or .ans file".to_owned(),
        Some(name) => format!("answer such as {}", name.display()),
        None => "answer in the folder beside its own".to_owned(),
    }
}

/// Where the answer to `path` may be, the likeliest first. There are none if it is no input.
fn answers(path: &Path) -> Vec<PathBuf> {
    let Some(own_name) = path.file_name() else { return Vec::new() };
    let name = own_name.to_string_lossy();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut names: Vec<PathBuf> = match path.extension().and_then(OsStr::to_str) {
        Some(extension) if marks_answer(extension) => return Vec::new(),
        // `.dat` says only that this is data, if the name says which: `in.dat`, `out.dat`.
        Some(extension) if extension.eq_ignore_ascii_case("dat") && words(&stem).any(is_mark) => {
            if words(&stem).rfind(|word| is_mark(word)).is_some_and(marks_answer) {
                return Vec::new();
            }
            let by_stem = renamed(&stem).into_iter().map(|other| format!("{other}.{extension}"));
            by_stem.chain(renamed(&name)).map(PathBuf::from).collect()
        }
        // This keeps a name that is not Unicode. `1.in` may have `1.out` or `1.in.out`.
        Some(extension) if !renamed(extension).is_empty() => {
            let (own, others) = (Path::new(own_name), renamed(extension));
            let replaced = others.iter().map(|other| own.with_extension(other));
            replaced.chain(others.iter().map(|other| own.with_added_extension(other))).collect()
        }
        _ if is_lettered_input(&name) => vec![name.replace('i', "o").replace('I', "O").into()],
        _ if is_data(&name) => renamed(&name).into_iter().map(PathBuf::from).collect(),
        _ => Vec::new(),
    };
    let mut answers: Vec<PathBuf> = names.iter().map(|name| path.with_file_name(name)).collect();
    let folder = resolved_folder(path);
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    if MARKS.iter().any(|(mark, _)| folder_name.eq_ignore_ascii_case(mark)) {
        names.extend(["ans", "out"].map(|extension| Path::new(own_name).with_extension(extension)));
        names.push(own_name.into());
        let beside = renamed(&folder_name).into_iter().map(|other| folder.with_file_name(other));
        answers.extend(beside.flat_map(|other| names.iter().map(move |name| other.join(name))));
    }
    answers
}

/// The folder's own name is asked of the system, since DIR may be `.` or the `in` folder itself.
fn resolved_folder(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(path.parent().unwrap_or(path));
    folder.canonicalize().unwrap_or(folder)
}

/// `name` with its last mark of an input replaced by each of an answer: `task.in.1a`, `input3.txt`, `INPUT.TXT`.
fn renamed(name: &str) -> Vec<String> {
    let marked = words(name).rev().find_map(|word| {
        MARKS.iter().find(|(mark, _)| word.eq_ignore_ascii_case(mark)).map(|(_, others)| (word, others))
    });
    let Some((word, others)) = marked else { return Vec::new() };
    let start = word.as_ptr().addr() - name.as_ptr().addr();
    let in_its_case = |other: &str| match word.bytes().filter(u8::is_ascii_uppercase).count() {
        0 => other.to_owned(),
        1 => other[..1].to_uppercase() + &other[1..],
        _ => other.to_uppercase(),
    };
    others.iter().map(|other| [&name[..start], &in_its_case(other), &name[start + word.len()..]].concat()).collect()
}

/// `I.1` or `1.i`. One letter is a mark only if the rest of the name is a number.
fn is_lettered_input(name: &str) -> bool {
    name.contains(|char: char| char.is_ascii_digit()) && matches!(words(name).collect::<Vec<_>>()[..], ["i" | "I"])
}

fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|char: char| !char.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_mark(word: &str) -> bool {
    MARKS.iter().flat_map(|(mark, others)| others.iter().chain([mark])).any(|mark| word.eq_ignore_ascii_case(mark))
}

fn marks_answer(word: &str) -> bool {
    is_mark(word) && renamed(word).is_empty()
}

/// Whether a mark in `name` is one of a case, as it is not in `input.rs`.
fn is_data(name: &str) -> bool {
    let mut extensions = name.split('.').skip(1);
    let is_plain =
        |last: &str| last.eq_ignore_ascii_case("txt") || last.starts_with(|char: char| char.is_ascii_digit());
    extensions.clone().last().is_none_or(is_plain) || extensions.any(|extension| words(extension).any(is_mark))
}

fn is_answer(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // `a.out` is what C compilers call a program.
    name != "a.out" && is_data(&name) && words(&name).any(marks_answer)
        || resolved_folder(path).file_name().and_then(OsStr::to_str).is_some_and(marks_answer)
}

/// An answer, or a file that is named as cases are: `01`, `01.a`, `test3.txt`.
fn looks_like_case(path: &Path) -> bool {
    const WORDS: [&str; 11] = ["a", "case", "example", "i", "o", "ok", "sample", "sol", "test", "testcase", "txt"];
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    is_answer(path)
        || name.contains(|char: char| char.is_ascii_digit()) && words(&name).all(|word| WORDS.contains(&word))
}

/// Runs of digits compare as numbers.
fn natural_order(name: &OsStr) -> Vec<(usize, Vec<u8>)> {
    let runs = name.as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { usize::MAX }, run.to_vec())).collect()
}
