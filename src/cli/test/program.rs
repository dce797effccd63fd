//! `gridspec test SPEC DIR -- COMMAND…`: the user's program on each case, one at a time so that its times are fair.

use std::time::Duration;

use gridspec::tooling::{Judge, Rejection};
use serde_json::json;

use super::cases::TestCase;
use super::{Test, print};
use crate::exit::{Exit, Outcome};
use crate::judge::in_a_line;
use crate::process::{self, Kind, Program, Run, family};
use crate::report::Reporter;
use crate::source::Puzzle;
use crate::{limits, output};

/// What the spec's `judge` may take beyond the program's own time.
const JUDGING_TIME: Duration = Duration::from_secs(20);

struct Verdict {
    run: Run,
    failure: Option<Kind>,
    rejection: Option<Rejection>,
}

pub(super) fn test(reporter: Reporter, puzzle: &Puzzle, flags: &Test, cases: &[TestCase]) -> Outcome {
    process::prepare(reporter)?;
    let (program, judge) = (Program::new(flags.command.clone()), Judge::new(&puzzle.spec));
    let time = flags.solving.timeout.unwrap_or(limits::PROGRAM_TIME);
    let (mut passed, mut has_failed, mut slowest, mut trouble) = (0, false, Duration::ZERO, Ok(()));
    for case in cases {
        let loaded = case.input(flags.solving.max_memory).map_err(|problem| reporter.fail(&problem));
        let texts =
            loaded.and_then(|loaded| loaded.reported(reporter)).and_then(|input| Ok((input, case.expected(reporter)?)));
        let Ok((input, expected)) = texts.inspect_err(|exit| trouble = trouble.and(Err(*exit))) else { continue };
        let run = process::solve(reporter, &program, &input.text, (&expected, judge.has_item()), time)?;
        process::end_if_interrupted()?;
        let judged = Kind::of(run.ending).is_none().then(|| {
            let options = flags.solving.options(reporter).timeout(time + JUDGING_TIME);
            let options = options.watch(|_| family::interruption().is_none());
            let (output, comparison) = (String::from_utf8_lossy(&run.output), flags.comparing.or(case.comparison));
            let rejection = judge.check(&input.text, &output, (&expected, comparison), &options)?;
            if rejection.is_some() && judge.has_item() {
                judge.check_own(&input.text, puzzle.spec.solve(&input.text, &options)?.output(), &options)?;
            }
            Ok(rejection)
        });
        process::end_if_interrupted()?;
        let judged = judged.transpose().map_err(|error| puzzle.fail(reporter, &error, &input));
        let Ok(rejection) = judged.inspect_err(|exit| trouble = trouble.and(Err(*exit))).map(Option::flatten) else {
            let line = match reporter.is_json() {
                true => json!({ "case": case.name, "passed": false, "verdict": "none" }).to_string(),
                false => {
                    output::visible_text(&format!("FAIL  {:5.2} s  {}: no verdict", run.time.as_secs_f64(), case.name))
                }
            };
            print(reporter, &format!("{line}\n"))?;
            continue;
        };
        let failure = Kind::of(run.ending).or(rejection.as_ref().map(|_| Kind::WrongAnswer));
        (passed, has_failed, slowest) =
            (passed + usize::from(failure.is_none()), has_failed || failure.is_some(), slowest.max(run.time));
        let verdict = Verdict { run, failure, rejection };
        print(reporter, &if reporter.is_json() { verdict.json(case) } else { verdict.text(case, time) })?;
    }
    if !reporter.is_json() {
        let (failed, seconds) = (cases.len() - passed, slowest.as_secs_f64());
        print(reporter, &format!("{passed} passed, {failed} failed; the slowest took {seconds:.2} s\n"))?;
    }
    if has_failed { Err(Exit::Difference) } else { trouble }
}

impl Verdict {
    fn text(&self, case: &TestCase, limit: Duration) -> String {
        let seconds = self.run.time.as_secs_f64();
        if self.failure.is_none() {
            return output::visible_text(&format!("ok    {seconds:5.2} s  {}\n", case.name));
        }
        let errors = String::from_utf8_lossy(&self.run.errors);
        let last_words = errors.trim().lines().last().map(|line| format!("its last words: {line}"));
        let detail = self.rejection.as_ref().map(in_a_line).or(last_words).map(|line| format!("{:15}{line}\n", ""));
        let what = process::ending(self.run.ending, limit);
        output::visible_text(&format!("FAIL  {seconds:5.2} s  {}: {what}\n{}", case.name, detail.unwrap_or_default()))
    }

    fn json(&self, case: &TestCase) -> String {
        let object = json!({
            "case": case.name,
            "passed": self.failure.is_none(),
            "verdict": self.failure.map_or("ok", Kind::name),
            "seconds": self.run.time.as_secs_f64(),
            "reason": self.rejection.as_ref().map(in_a_line),
        });
        format!("{object}\n")
    }
}
