//! The test suites that cargo-compete keeps in `testcases/NAME.yml`.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use gridspec::Origin;
use yaml_rust2::{Yaml, YamlLoader};

use super::cases::TestCase;
use super::folder::{self, Seen};
use crate::exit::{Exit, Outcome};
use crate::report::{Problem, Reporter};
use crate::source::Loaded;
use gridspec::tooling::Comparison;

struct Suite<'s> {
    reporter: Reporter,
    path: &'s Path,
}

/// The cases of the suite at `path`: those in it, and those that it extends to. Any other file has none.
/// All the files in the folders that it extends to are added to `reached`.
pub(super) fn cases(
    reporter: Reporter,
    path: &Path,
    seen: &mut Seen,
    reached: &mut Vec<PathBuf>,
) -> Outcome<Vec<TestCase>> {
    if !path.extension().is_some_and(|extension| extension == "yml" || extension == "yaml") {
        return Ok(Vec::new());
    }
    let loaded = Loaded::read(path, Origin::Input, None).map_err(|problem| reporter.fail(&problem))?;
    // How another tool's file is encoded, such as Kattis's `problem.yaml`, is of no concern here.
    let source = if loaded.source.text.lines().any(is_batch) { loaded.reported(reporter)? } else { loaded.source };
    let (suite, text) = (Suite { reporter, path }, source.text.replace("\r\n", "\n"));
    let documents = match YamlLoader::load_from_str(&text) {
        Ok(documents) => documents,
        Err(error) if text.lines().any(is_batch) => {
            return Err(suite.fail(error.to_string()));
        }
        Err(_) => Vec::new(),
    };
    let mut cases = Vec::new();
    for document in &documents {
        match document["type"].as_str() {
            Some("Batch") => {
                let comparison = suite.comparison(document, Comparison::Lines)?;
                cases.extend(suite.listed(document, comparison)?);
                for extension in suite.items(document, "extend")? {
                    cases.extend(suite.extended(extension, comparison, seen, reached)?);
                }
            }
            Some("Interactive") => folder::skipped(reporter, path, "its problem is interactive"),
            _ if document["cases"][0]["in"].is_badvalue() => {}
            _ => folder::skipped(reporter, path, "it does not say `type: Batch`"),
        }
    }
    Ok(cases)
}

impl Suite<'_> {
    fn listed(&self, document: &Yaml, comparison: Comparison) -> Outcome<Vec<TestCase>> {
        let mut cases = Vec::new();
        for (place, case) in self.items(document, "cases")?.iter().enumerate() {
            let own_name = scalar(&case["name"]).unwrap_or_else(|| (place + 1).to_string());
            let name = format!("{} ({own_name})", self.path.display());
            match scalar(&case["in"]).zip(scalar(&case["out"])) {
                Some((input, expected)) => {
                    cases.push(TestCase::of_texts(name, &input, &expected, self.comparison(case, comparison)?));
                }
                None => {
                    let message = format!("{name} is skipped: it needs `in` and `out`");
                    self.reporter.warn(&Problem::error("no-expected-output", message));
                }
            }
        }
        Ok(cases)
    }

    /// The cases of an item of `extend`. An input and its answer have the same name, but for the extension.
    fn extended(
        &self,
        extension: &Yaml,
        comparison: Comparison,
        seen: &mut Seen,
        reached: &mut Vec<PathBuf>,
    ) -> Outcome<Vec<TestCase>> {
        if let Some(kind) = extension["type"].as_str().filter(|&kind| kind != "Text") {
            let message = format!("the `{kind}` of {} is skipped: only `Text` is read", self.path.display());
            self.reporter.warn(&Problem::error("skipped-case", message));
            return Ok(Vec::new());
        }
        let field = |name: &str| {
            scalar(&extension[name]).ok_or_else(|| self.fail(format!("an item of `extend` has no `{name}`")))
        };
        let base: PathBuf = self.path.with_file_name("").join(field("path")?).components().collect();
        // cargo-compete names the folder before anything is downloaded to it.
        let files = if base.exists() { folder::files(self.reporter, &base)? } else { Vec::new() };
        let (inputs, answers) = (field("in")?, field("out")?);
        let (wanted, comparison) = (format!("answer among `{answers}`"), self.comparison(extension, comparison)?);
        let (inputs, answers) = (self.matching(&files, &base, &inputs)?, self.matching(&files, &base, &answers)?);
        if inputs.is_empty() && answers.is_empty() && !files.is_empty() {
            let message = format!("the `extend` of {} matches no file in {}", self.path.display(), base.display());
            self.reporter.warn(&Problem::error("skipped-case", message));
        }
        let mut by_stem: HashMap<_, Vec<&Path>> = HashMap::new();
        answers.iter().for_each(|answer| by_stem.entry(answer.file_stem()).or_default().push(answer));
        let mut cases = Vec::new();
        for input in &inputs {
            seen.insert(input);
            let alike = by_stem.get(&input.file_stem()).into_iter().flatten();
            // Folders may each have a case of the same name.
            let shared = |answer: &&&Path| answer.iter().zip(input.iter()).filter(|(a, b)| a == b).count();
            match alike.max_by_key(shared) {
                Some(answer) => {
                    seen.insert(answer);
                    cases.push(TestCase::of_files(input, answer, comparison));
                }
                None => folder::without_answer(self.reporter, input, &wanted),
            }
        }
        for answer in answers.iter().filter(|answer| seen.insert(answer)) {
            folder::skipped(self.reporter, answer, "no input goes with it");
        }
        reached.extend(files);
        Ok(cases)
    }

    /// As in a `.gitignore`, a pattern with a slash starts at `base`, and one without matches at any depth.
    fn matching<'f>(&self, files: &'f [PathBuf], base: &Path, pattern: &str) -> Outcome<Vec<&'f Path>> {
        let anchored = if pattern.contains('/') { pattern.to_owned() } else { format!("**/{pattern}") };
        let compiled = Pattern::new(anchored.trim_start_matches("./").trim_start_matches('/'))
            .map_err(|error| self.fail(format!("`{pattern}` is no pattern of files: {}", error.msg)))?;
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let matches =
            |file: &&Path| file.strip_prefix(base).is_ok_and(|rest| compiled.matches_path_with(rest, options));
        Ok(files.iter().map(PathBuf::as_path).filter(matches).collect())
    }

    /// The `match` of `owner`, or if it has none, the one that it inherits.
    fn comparison(&self, owner: &Yaml, inherited: Comparison) -> Outcome<Comparison> {
        let rule = &owner["match"];
        let error = |name: &str| match &rule["Float"][name] {
            Yaml::BadValue | Yaml::Null => Ok(0.0),
            value => {
                let number = scalar(value).and_then(|text| text.parse().ok());
                number.ok_or_else(|| self.fail(format!("`{name}` is not a number")))
            }
        };
        Ok(match rule.as_str() {
            Some("Lines") => Comparison::Lines,
            Some("Exact") => Comparison::Exact,
            Some("SplitWhitespace") => Comparison::Tokens { minds_case: true, minds_space: false },
            _ if rule.is_badvalue() || rule.is_null() => inherited,
            _ if !rule["Float"].is_badvalue() => {
                Comparison::Float { absolute: error("absolute_error")?, relative: error("relative_error")? }
            }
            _ => {
                let message = format!("a `match` of {} is not used, so lines are compared", self.path.display());
                let help = "`Exact`, `Lines`, `SplitWhitespace` and `Float` are known; a `Checker` is never run";
                self.reporter.warn(&Problem::error("unknown-match", message).with_help(help));
                Comparison::Lines
            }
        })
    }

    fn items<'y>(&self, document: &'y Yaml, key: &str) -> Outcome<&'y [Yaml]> {
        match &document[key] {
            Yaml::Array(items) => Ok(items),
            Yaml::BadValue | Yaml::Null => Ok(&[]),
            _ => Err(self.fail(format!("`{key}` is not a list"))),
        }
    }

    fn fail(&self, why: String) -> Exit {
        self.reporter.fail(&Problem::file("read", &self.path.display().to_string(), &io::Error::other(why)))
    }
}

fn is_batch(line: &str) -> bool {
    line.starts_with("type:") && line.contains("Batch")
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}
