//! A test case, and those that a spec carries.

use std::path::{Path, PathBuf};

use gridspec::Origin;
use gridspec::tooling::Line;

use crate::exit::Outcome;
use crate::report::{Problem, Reporter};
use crate::source::{Loaded, Puzzle, Source};
use gridspec::tooling::Comparison;

pub(super) struct TestCase {
    pub(super) name: String,
    pub(super) comparison: Comparison,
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

    pub(super) fn of_texts(name: String, input: &str, expected: &str, comparison: Comparison) -> TestCase {
        TestCase { name, comparison, stored: Stored::Texts { input: input.to_owned(), expected: expected.to_owned() } }
    }

    pub(super) fn of_files(input: &Path, expected: &Path, comparison: Comparison) -> TestCase {
        let stored = Stored::Files { input: input.to_owned(), expected: expected.to_owned() };
        TestCase { name: input.display().to_string(), comparison, stored }
    }
}

pub(super) fn examples(puzzle: &Puzzle) -> Vec<TestCase> {
    let cases = puzzle.spec.examples().iter().zip(1..).map(|(example, number)| {
        let line = Line::at(&puzzle.source.text, example.range().start).number;
        let name = format!("example {number} (line {line})");
        TestCase::of_texts(name, example.input(), example.output(), Comparison::Lines)
    });
    cases.collect()
}
