//! The commands, and what happens when the command line is wrong. Each command's flags and help are in its own file.

use std::io::{self, IsTerminal};

use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use crate::exit::{Exit, Outcome};
use crate::report::{Problem, Reporter};
use crate::{
    analyze, check, completions, explain, fmt, generate, judge, list, lsp, new, output, play, replay, run, stress,
    suite, test, validate,
};

const AFTER_HELP: &str = "\
SPEC is a path, or the name of a shipped spec (see `gridspec list`).

Examples:
  gridspec run snaky-walk input.txt
  gridspec new maze.puzzle && gridspec test maze.puzzle

Exit codes:
  0 done    1 a difference was found    2 bad usage or file
  3 the spec is wrong    4 the input is wrong    5 a limit was reached";

/// Solve grid puzzles from a short spec of their rules
#[derive(Parser)]
#[command(name = "gridspec", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Write results and diagnostics as JSON, one object a line
    #[arg(long, global = true, display_order = 100)]
    pub(crate) json: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    Run(run::Run),
    Check(check::Check),
    Explain(explain::Explain),
    Test(test::Test),
    Validate(validate::Validate),
    Gen(generate::Gen),
    Stress(stress::Stress),
    Judge(judge::Judging),
    Suite(suite::Suite),
    Analyze(analyze::Analyze),
    Replay(replay::Replay),
    Play(play::Play),
    Fmt(fmt::Fmt),
    Lsp(lsp::Lsp),
    New(new::New),
    List(list::List),
    Completions(completions::Completions),
}

impl Cli {
    /// Parses the process's arguments. Asking for help or the version prints it and ends with success.
    pub(crate) fn read() -> Outcome<Cli> {
        Cli::try_parse().map_err(|error| {
            let mut own_arguments = std::env::args_os().take_while(|argument| argument != "--");
            if error.use_stderr() && own_arguments.any(|argument| argument == "--json") {
                return Reporter::new(true).fail(&usage(&error));
            }
            if error.use_stderr() {
                output::tell(&rendered(&error, &io::stderr()));
                return Exit::Usage;
            }
            output::print(Reporter::new(false), &rendered(&error, &io::stdout())).err().unwrap_or(Exit::Done)
        })
    }
}

/// Left to print its own text, clap would colour it by another rule than the rest.
fn rendered(error: &clap::Error, stream: &impl IsTerminal) -> String {
    let text = error.render();
    if output::has_colour(stream) { text.ansi().to_string() } else { text.to_string() }
}

/// Clap's text has the fault in its first paragraph, and tips and the usage below.
fn usage(error: &clap::Error) -> Problem {
    if error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        return Problem::error("usage", "a command is needed").with_help("see `gridspec --help`");
    }
    let text = error.to_string();
    let (fault, rest) = text.split_once("\n\n").unwrap_or((&text, ""));
    let on_one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    Problem::error("usage", on_one_line(fault.trim_start_matches("error:"))).with_help(on_one_line(rest))
}
