//! The `gridspec` binary: files, terminals and exit codes around the library. Each command has a file of its own.

#![deny(unsafe_code)]

#[cfg(target_os = "linux")]
mod allocator;
mod analyze;
mod arguments;
mod batch;
mod check;
mod completions;
mod exit;
mod explain;
mod files;
mod fmt;
mod generate;
mod judge;
mod limits;
mod list;
mod lsp;
mod memory;
mod new;
mod output;
mod parallel;
mod pictures;
mod play;
mod process;
mod progress;
mod replay;
mod report;
mod run;
mod shipped;
mod source;
mod stress;
mod suite;
mod test;
mod validate;

use std::process::ExitCode;

use arguments::{Cli, Command};
use exit::Outcome;
use report::Reporter;

fn main() -> ExitCode {
    let outcome = Cli::read().and_then(|cli| dispatch(&cli.command, Reporter::new(cli.json)));
    outcome.map_or_else(ExitCode::from, |()| ExitCode::SUCCESS)
}

fn dispatch(command: &Command, reporter: Reporter) -> Outcome {
    match command {
        Command::Run(run) => run.execute(reporter),
        Command::Check(check) => check.execute(reporter),
        Command::Explain(explain) => explain.execute(reporter),
        Command::Test(test) => test.execute(reporter),
        Command::Validate(validate) => validate.execute(reporter),
        Command::Gen(generate) => generate.execute(reporter),
        Command::Stress(stress) => stress.execute(reporter),
        Command::Judge(judge) => judge.execute(reporter),
        Command::Suite(suite) => suite.execute(reporter),
        Command::Analyze(analyze) => analyze.execute(reporter),
        Command::Replay(replay) => replay.execute(reporter),
        Command::Play(play) => play.execute(reporter),
        Command::Fmt(fmt) => fmt.execute(reporter),
        Command::Lsp(lsp) => lsp.execute(reporter),
        Command::New(new) => new.execute(reporter),
        Command::List(list) => list.execute(reporter),
        Command::Completions(completions) => completions.execute(reporter),
    }
}
