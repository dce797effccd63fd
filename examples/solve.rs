//! Solves an input with the library: `cargo run --example solve [SPEC INPUT]`. With no arguments it solves a small
//! Snaky Walk.

use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use gridspec::{Diagnostic, Options, Origin, Spec};

fn main() -> std::io::Result<ExitCode> {
    let (spec, input) = match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => (include_str!("../specs/snaky-walk.puzzle").to_owned(), "2 3\nS.G\n..#\n".to_owned()),
        [spec, input] => (fs::read_to_string(spec)?, fs::read_to_string(input)?),
        _ => {
            eprintln!("usage: solve [SPEC INPUT]");
            return Ok(ExitCode::from(2));
        }
    };
    let Err(diagnostics) = solve(&spec, &input) else { return Ok(ExitCode::SUCCESS) };
    diagnostics.iter().for_each(|diagnostic| report(diagnostic, &spec, &input));
    Ok(ExitCode::FAILURE)
}

fn solve(spec_text: &str, input: &str) -> Result<(), Vec<Diagnostic>> {
    let spec = Spec::compile(spec_text)?;
    let options = Options::new().moves(true).timeout(Duration::from_secs(10));
    let solution = spec.solve(input, &options).map_err(|error| vec![error])?;
    spec.warnings().iter().chain(solution.warnings()).for_each(|warning| report(warning, spec_text, input));
    for case in solution.cases() {
        print!("{}: {}", spec.title(), case.output());
        if let Some(moves) = case.moves() {
            println!("moves: {}", moves.join(", "));
        }
    }
    Ok(())
}

fn report(diagnostic: &Diagnostic, spec: &str, input: &str) {
    let diagnostic =
        diagnostic.clone().with_source(Origin::Spec, "spec", spec).with_source(Origin::Input, "input", input);
    eprintln!("{:?}", miette::Report::new(diagnostic));
}
