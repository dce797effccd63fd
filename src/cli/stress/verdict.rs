//! Says what the hunt found, or how much it tried.

use std::io;

use gridspec::tooling::show;
use serde_json::json;

use super::hunt::{Finding, Hunt, Tally};
use super::tester::{Fault, Tester};
use crate::exit::{Exit, Outcome};
use crate::judge::in_a_line;
use crate::output::{counted, grouped, visible_text};
use crate::process::{Run, ending, family};
use crate::report::Problem;
use crate::source::Source;
use crate::{limits, pictures};

/// The lines and the characters of a line that are shown of an input, and of an output.
const INPUT_SHOWN: (usize, usize) = (120, 240);
const OUTPUT_SHOWN: (usize, usize) = (20, 120);
const MOST_DRAWINGS: usize = 4;

/// Always fails: with a difference, or with the spec's own error.
pub(super) fn found(hunt: &Hunt, finding: &Finding) -> Outcome {
    let (tester, input) = (&hunt.tester, &finding.failure.input);
    report_invalid(hunt);
    let (exit, text, mut object) = match &finding.failure.fault {
        Fault::Spec(error) => {
            let exit = tester.puzzle.fail(tester.reporter, error, &Source::generated(input));
            let text =
                "The spec itself fails on this valid input. Mend its rules, or rule the input out with an `expect`.\n";
            (exit, text.to_owned() + &input_section(input), json!({ "verdict": "spec-error" }))
        }
        Fault::Program { expected, run, kind, rejection } => {
            let (output, errors) = (String::from_utf8_lossy(&run.output), String::from_utf8_lossy(&run.errors));
            let mut object =
                json!({ "verdict": kind.name(), "expected": expected, "output": output, "errors": errors });
            object["reason"] = json!(rejection.as_ref().map(in_a_line));
            // Two texts that are compared speak for themselves, but for a hint.
            let reason = rejection.as_ref().and_then(|own| match tester.has_judge() {
                true => Some(in_a_line(own)),
                false => own.reason.help().map(str::to_owned),
            });
            (Exit::Difference, difference(hunt, finding, expected, run, reason), object)
        }
    };
    object["input"] = json!(input);
    print(hunt, object, &text).and(Err(exit))
}

fn difference(hunt: &Hunt, finding: &Finding, expected: &str, run: &Run, reason: Option<String>) -> String {
    let input = &finding.failure.input;
    let (name, number) = (hunt.tester.program.name(), grouped(hunt.tally.compared));
    let mut text = visible_text(&format!("{name} {} on input {number}", ending(run.ending, hunt.tester.timeout)));
    if input.len() < finding.bytes_at_first {
        text += &format!(
            ", shrunk here from {} to {} bytes",
            grouped(finding.bytes_at_first as u64),
            grouped(input.len() as u64)
        );
    }
    text += ".\n";
    if !finding.is_steady {
        text += "It did not fail that way when run again: look for uninitialised memory, or for chance in it.\n";
    }
    let output = String::from_utf8_lossy(&run.output);
    text += &input_section(input);
    // Long answers are shown from just before they part.
    let agreed = expected.lines().zip(output.lines()).take_while(|(a, b)| a.trim_end() == b.trim_end()).count();
    let skipped = if agreed < OUTPUT_SHOWN.0 { 0 } else { agreed - 2 };
    let right = if hunt.tester.has_judge() { "One right answer" } else { "Right answer" };
    for (title, answer) in [(right, expected), ("Your answer", &output)] {
        let title = if skipped == 0 { title.to_owned() } else { format!("{title}, from line {}", skipped + 1) };
        text += &section(&title, &answer.split_inclusive('\n').skip(skipped).collect::<String>(), OUTPUT_SHOWN);
    }
    text.extend(reason.map(|reason| section("Why it is wrong", &reason, INPUT_SHOWN)));
    let errors = String::from_utf8_lossy(&run.errors);
    let lines: Vec<&str> = errors.trim_end().lines().collect();
    if !lines.is_empty() {
        let last = &lines[lines.len().saturating_sub(OUTPUT_SHOWN.0)..];
        text += &section("The end of your standard error", &last.join("\n"), OUTPUT_SHOWN);
    }
    text + &drawing(&hunt.tester, input)
}

/// The right solution on the grid, for the cases that have a path.
fn drawing(tester: &Tester, input: &str) -> String {
    let (spec, options) = (&tester.puzzle.spec, limits::default_options().moves(true).timeout(tester.timeout * 2));
    let Ok(solution) = spec.solve(input, &options) else { return String::new() };
    let drawings = solution.cases().iter().enumerate().filter_map(|(place, case)| {
        let drawing = show(spec, case, pictures::screen(&io::stdout()), &gridspec::Options::new()).ok()??;
        let of_case = if solution.cases().len() > 1 { format!(" of case {}", place + 1) } else { String::new() };
        Some(format!("\nThe right solution{of_case}:\n{}\n", drawing.trim_matches('\n')))
    });
    drawings.take(MOST_DRAWINGS).collect()
}

pub(super) fn nothing_found(hunt: &Hunt) -> Outcome {
    let (reporter, Tally { compared, skipped, repeated, .. }) = (hunt.tester.reporter, &hunt.tally);
    if *compared == 0 && family::interruption().is_none() {
        if let Some((text, error)) = &hunt.tally.first_invalid {
            return Err(hunt.tester.puzzle.fail(reporter, error, &Source::generated(text)));
        }
        let (message, help) = match skipped {
            0 => ("the time ran out before an input was made".to_owned(), "give a longer `--time`"),
            _ => (
                format!("the spec reached a limit on every input ({skipped})"),
                "give a longer `--timeout`, or make the inputs smaller",
            ),
        };
        return Err(reporter
            .fail(&Problem { exit: Exit::Limit, ..Problem::error("nothing-compared", message).with_help(help) }));
    }
    report_invalid(hunt);
    if hunt.inputs.own.is_some() && repeated > compared {
        let message = format!("the generator repeated itself {}", counted(*repeated, "time"));
        reporter.warn(
            &Problem::error("generator-repeats", message)
                .with_help("put {seed} in its command, and seed it with that argument"),
        );
    }
    let answers = counted(hunt.tally.answers.len() as u64, "distinct answer");
    let seconds = hunt.clock.started.elapsed().as_secs_f64();
    let mut text = format!("No difference on {} with {answers}, in {seconds:.1} s.\n", counted(*compared, "input"));
    if *skipped > 0 {
        text += &format!("Skipped {} on which the spec itself reached a limit.\n", counted(*skipped, "input"));
    }
    print(hunt, json!({ "verdict": "no-difference" }), &text)
}

/// The exit code is the verdict, whether or not anybody reads this.
fn print(hunt: &Hunt, mut object: serde_json::Value, text: &str) -> Outcome {
    let reporter = hunt.tester.reporter;
    object["seed"] = json!(hunt.inputs.seed);
    object["compared"] = json!(hunt.tally.compared);
    object["skipped"] = json!(hunt.tally.skipped);
    crate::test::print(reporter, &if reporter.is_json() { format!("{object}\n") } else { text.to_owned() })
}

fn report_invalid(hunt: &Hunt) {
    let Some((_, error)) = &hunt.tally.first_invalid else { return };
    let message =
        format!("skipped {} of the generator's; in the first, {error}", counted(hunt.tally.invalid, "invalid input"));
    let help = "`gridspec validate` shows where an input is wrong";
    hunt.tester.reporter.warn(&Problem::error("generator-invalid", message).with_help(help));
}

pub(crate) fn input_section(input: &str) -> String {
    section("Input", input, INPUT_SHOWN)
}

/// Not indented, so that it can be copied as it is.
fn section(title: &str, body: &str, (most_lines, width): (usize, usize)) -> String {
    if body.trim().is_empty() {
        return format!("\n{title}: nothing\n");
    }
    let mut text = format!("\n{title}:\n");
    let mut lines = body.lines();
    for line in lines.by_ref().take(most_lines) {
        let end = line.char_indices().nth(width).map_or(line.len(), |(end, _)| end);
        text += &format!("{}{}\n", visible_text(&line[..end]), if end < line.len() { "…" } else { "" });
    }
    match lines.count() {
        0 => text,
        more => text + &format!("… and {}\n", counted(more as u64, "more line")),
    }
}
