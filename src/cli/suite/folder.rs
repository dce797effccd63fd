//! The folder of a test set. What it holds already stays as it is.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use gridspec::tooling::TestCase;
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::output::{counted, grouped, visible_text};
use crate::report::{Problem, Reporter};
use crate::{files, test};

const GROUPS: [&str; 2] = ["secret", "sample"];
/// The characters of an answer that the list shows.
const ANSWER_SHOWN: usize = 24;

pub(super) struct Folder<'f> {
    reporter: Reporter,
    dir: &'f Path,
    /// For each of `GROUPS`: the inputs that it has, and the greatest number that a name starts with.
    groups: [(Vec<PathBuf>, u64); 2],
    written: u64,
    kept: u64,
}

impl<'f> Folder<'f> {
    /// Refuses a folder that could never be made, and makes nothing yet.
    pub(super) fn open(reporter: Reporter, dir: &'f Path) -> Outcome<Folder<'f>> {
        let mut folder = Folder { reporter, dir, groups: Default::default(), written: 0, kept: 0 };
        for (group, (inputs, last)) in GROUPS.iter().zip(&mut folder.groups) {
            let path = dir.join(group);
            files::check_folder(&path).map_err(|error| fail(reporter, &path, &error))?;
            for path in fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()) {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                *last = name
                    .split('-')
                    .next()
                    .and_then(|number| number.parse::<u32>().ok())
                    .map_or(0, u64::from)
                    .max(*last);
                inputs.extend(path.extension().is_some_and(|own| own == "in").then_some(path));
            }
            inputs.sort();
        }
        Ok(folder)
    }

    /// Writes a case under the next number, unless the set has that input with an answer. Gives the name of its input.
    pub(super) fn add(&mut self, case: &TestCase) -> Outcome<String> {
        let (group, reporter) = (usize::from(case.is_sample), self.reporter);
        let holds = |path: &Path, text: &str| {
            path.metadata().is_ok_and(|own| own.len() == text.len() as u64)
                && fs::read(path).is_ok_and(|own| own == text.as_bytes())
        };
        let mut known = self.groups.iter().flat_map(|(inputs, _)| inputs);
        if let Some(path) = known.find(|path| holds(path, &case.input) && path.with_extension("ans").exists()) {
            let name = path.display().to_string();
            if !holds(&path.with_extension("ans"), &case.answer) {
                let problem = Problem::error("other-answer", format!("{name} is there already, with another answer"));
                reporter.warn(
                    &problem.with_help("it is left as it is; `gridspec test` shows whether that answer is right"),
                );
            }
            self.kept += 1;
            return Ok(name);
        }
        let (dir, (inputs, last)) = (self.dir.join(GROUPS[group]), &mut self.groups[group]);
        *last += 1;
        let [input, answer] = ["in", "ans"].map(|ending| dir.join(format!("{last:02}-{}.{ending}", case.name)));
        fs::create_dir_all(&dir).map_err(|error| fail(reporter, &dir, &error))?;
        for (path, text) in [(&answer, &case.answer), (&input, &case.input)] {
            files::create(path, text).map_err(|error| fail(reporter, path, &error))?;
        }
        let name = input.display().to_string();
        inputs.push(input);
        self.written += 1;
        let line = match reporter.is_json() {
            true => json!({ "input": name, "answer": answer.display().to_string(), "tests": case.name }).to_string(),
            false => {
                let words = case.answer.split_whitespace().take(ANSWER_SHOWN).collect::<Vec<&str>>().join(" ");
                let shown: String =
                    words.chars().take(ANSWER_SHOWN).chain(words.chars().nth(ANSWER_SHOWN).map(|_| '…')).collect();
                let width = self.dir.as_os_str().len() + 44;
                visible_text(&format!("{name:width$} {:>10} bytes  {shown}", grouped(case.input.len() as u64)))
            }
        };
        test::print(reporter, &format!("{line}\n")).map(|()| name)
    }

    pub(super) fn finish(self) -> Outcome {
        let kept = if self.kept > 0 { format!("; {} there already", grouped(self.kept)) } else { String::new() };
        let summary = format!("Wrote {}{kept}.\n", counted(self.written, "case"));
        test::print(self.reporter, if self.reporter.is_json() { "" } else { &summary })
    }
}

fn fail(reporter: Reporter, path: &Path, error: &io::Error) -> Exit {
    reporter.fail(&Problem::file("write", &path.display().to_string(), error))
}
