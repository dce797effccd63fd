//! `gridspec judge`, and the flag that `test` and `stress` share with it.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use gridspec::Origin;
use gridspec::tooling::{Comparison, Judge, Line, Rejection};
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::limits::Solving;
use crate::report::{Problem, Reporter};
use crate::source::{Loaded, Puzzle, STANDARD_INPUT, Source};
use crate::test;

/// Check an output: by the spec's `judge`, or else against its answer
#[derive(Args)]
#[command(
    override_usage = "gridspec judge [OPTIONS] <SPEC> <INPUT> <OUTPUT>
       gridspec judge --kattis [OPTIONS] <SPEC> <INPUT> <ANSWER> <FEEDBACK_DIR> [FLAG]... < OUTPUT",
    after_help = "Examples:
  gridspec judge maze.puzzle input.txt output.txt
  ./a.out < input.txt | gridspec judge maze.puzzle input.txt -
  gridspec judge maze.puzzle --kattis 1.in 1.ans feedback/ < output.txt"
)]
pub(crate) struct Judging {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// The input file
    input: PathBuf,
    /// The output to check; - is standard input. With --kattis, the file of the right answer
    output: PathBuf,
    /// With --kattis: the folder for judgemessage.txt, and then case_sensitive or space_change_sensitive
    #[arg(value_name = "FEEDBACK_DIR", requires = "kattis")]
    rest: Vec<PathBuf>,
    /// Act as a Kattis output validator: take its arguments, and exit with 42 for a right output and 43 for another
    #[arg(long)]
    kattis: bool,
    #[command(flatten)]
    comparing: Comparing,
    #[command(flatten)]
    solving: Solving,
}

#[derive(Args, Clone, Copy, Default)]
pub(crate) struct Comparing {
    /// How outputs are compared, if the spec has no `judge` [default: lines]
    #[arg(long, value_enum, value_name = "RULE")]
    compare: Option<Rule>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rule {
    /// Line by line, without the white space at their ends
    Lines,
    /// Word by word, in any spacing and any case, as Kattis does
    Tokens,
}

impl Comparing {
    /// The rule that was asked for, or else `usual`.
    pub(crate) fn or(self, usual: Comparison) -> Comparison {
        match self.compare {
            Some(Rule::Lines) => Comparison::Lines,
            Some(Rule::Tokens) => Comparison::TOKENS,
            None => usual,
        }
    }
}

impl Judging {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let comparison = self.comparison().map_err(|why| reporter.fail(&Problem::error("usage", why)))?;
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        let (input, judge) = (Source::input(reporter, &self.input)?, Judge::new(&puzzle.spec));
        // An output that is no text is simply wrong.
        let output = Loaded::read(self.output_path(), Origin::Input, self.solving.max_memory);
        let output = output.map_err(|problem| reporter.fail(&problem))?;
        let (options, fail) = (self.solving.options(reporter), |error| puzzle.fail(reporter, &error, &input));
        let solve = || {
            let solution = puzzle.spec.solve(&input.text, &options).map_err(fail)?;
            puzzle.warn(reporter, solution.warnings(), &input);
            Ok::<String, Exit>(solution.output().to_owned())
        };
        let answer = match (judge.has_item(), self.kattis) {
            (true, _) => String::new(),
            (false, true) => Source::input(reporter, &self.output)?.text,
            (false, false) => solve()?,
        };
        let rejection = match output.fault.clone().filter(|_| !output.is_text()) {
            Some(reason) => Some(Rejection { reason, output: output.source.text }),
            None => judge.check(&input.text, &output.source.text, (&answer, comparison), &options).map_err(fail)?,
        };
        if rejection.is_some() && judge.has_item() {
            judge.check_own(&input.text, &solve()?, &options).map_err(fail)?;
        }
        if reporter.is_json() {
            let reason = rejection.as_ref().map(|own| own.reason.message());
            test::print(reporter, &format!("{}\n", json!({ "passed": reason.is_none(), "reason": reason })))?;
        }
        let Some(rejection) = rejection else {
            reporter.reassure(&output.source.name, "right");
            return if self.kattis { Err(Exit::KattisValid) } else { Ok(()) };
        };
        report(reporter, &puzzle, &rejection, &output.source.name);
        let Some(folder) = self.rest.first() else { return Err(Exit::Difference) };
        let path = folder.join("judgemessage.txt");
        let file = File::options().create(true).append(true).open(&path);
        let written = file.and_then(|mut file| writeln!(file, "{}", in_a_line(&rejection)));
        written.map_err(|failure| reporter.fail(&Problem::file("write", &path.display().to_string(), &failure)))?;
        Err(Exit::KattisInvalid)
    }

    fn output_path(&self) -> &Path {
        if self.kattis { Path::new(STANDARD_INPUT) } else { &self.output }
    }

    /// The error says what is wrong with the arguments.
    fn comparison(&self) -> Result<Comparison, String> {
        if self.input == Path::new(STANDARD_INPUT) && self.output_path() == Path::new(STANDARD_INPUT) {
            return Err("standard input can be the input or the output, not both".to_owned());
        } else if self.kattis && self.rest.is_empty() {
            return Err("`--kattis` needs INPUT, ANSWER and FEEDBACK_DIR, with the output on standard input".to_owned());
        }
        let mut comparison = self.comparing.or(Comparison::Lines);
        for flag in self.rest.iter().skip(1).map(|flag| flag.to_string_lossy()) {
            match (&*flag, &mut comparison) {
                ("case_sensitive", Comparison::Tokens { minds_case: own, .. })
                | ("space_change_sensitive", Comparison::Tokens { minds_space: own, .. }) => *own = true,
                ("case_sensitive" | "space_change_sensitive", _) => {}
                _ => return Err(format!("`{flag}` is not `case_sensitive` or `space_change_sensitive`")),
            }
        }
        Ok(comparison)
    }
}

/// Draws the reason beside the output, which is called `name`.
pub(crate) fn report(reporter: Reporter, puzzle: &Puzzle, rejection: &Rejection, name: &str) {
    let output = Source { name: name.to_owned(), text: rejection.output.clone() };
    let points_there = rejection.reason.labels().iter().any(|label| label.origin() == Origin::Input);
    reporter.diagnostic(&rejection.reason, Some(&puzzle.source), Some(&output).filter(|_| points_there));
}

/// The reason with its place and its notes.
pub(crate) fn in_a_line(Rejection { reason, output }: &Rejection) -> String {
    let place = reason.labels().iter().find(|label| label.origin() == Origin::Input);
    let line = place.map(|label| format!("line {}: ", Line::at(output, label.range().start).number));
    let notes = reason.notes().iter().map(String::as_str).chain(reason.help()).filter(|note| !note.contains('\n'));
    notes.fold(line.unwrap_or_default() + reason.message(), |text, note| text + "; " + note)
}
