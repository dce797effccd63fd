//! `gridspec run`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use gridspec::{Case, Solution};
use serde_json::json;

use crate::exit::Outcome;
use crate::limits::Solving;
use crate::pictures::Pictures;
use crate::report::Reporter;
use crate::source::{self, Loaded, Puzzle, Source};
use crate::{batch, memory, output};

/// Print the answer to an input
#[derive(Args)]
#[command(after_help = "Examples:
  gridspec run snaky-walk input.txt
  gridspec run maze.puzzle --moves < input.txt
  gridspec run zmija input.txt --show --svg route.svg
  gridspec run maze.puzzle tests/*.in --timeout 10")]
pub(crate) struct Run {
    /// A spec file, or the name of a shipped spec
    spec: PathBuf,
    /// Input files, solved in parallel and answered in order [default: standard input]
    #[arg(value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// After the answer, print the moves of the solution, one a line
    #[arg(long)]
    moves: bool,
    #[command(flatten)]
    pictures: Pictures,
    /// Report the engine, the states, the time and the memory
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    solving: Solving,
}

struct Solved {
    solution: Solution,
    time: Duration,
}

impl Run {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let puzzle = Puzzle::load(reporter, &self.spec)?;
        self.pictures.check(reporter, self.inputs.len())?;
        let paths = source::input_paths(reporter, &self.inputs)?;
        let with_moves = self.moves || self.pictures.wanted();
        let solve = |input: &Loaded| {
            let started = Instant::now();
            let solution = puzzle.spec.solve(&input.source.text, &self.solving.options(reporter).moves(with_moves))?;
            Ok(Solved { solution, time: started.elapsed() })
        };
        batch::for_each_input(reporter, &puzzle, &paths, &self.solving, solve, |input, solved| {
            puzzle.warn(reporter, solved.solution.warnings(), input);
            self.print(reporter, &puzzle, input, &solved)
        })
    }

    fn print(&self, reporter: Reporter, puzzle: &Puzzle, input: &Source, solved: &Solved) -> Outcome {
        let text = |case: &Case| match (reporter.is_json(), self.moves) {
            (true, _) => self.json(case, input, solved),
            (false, true) => with_moves(case),
            (false, false) => case.output().to_owned(),
        };
        // A drawing follows its case. Otherwise all the cases go out in one write.
        for cases in solved.solution.cases().chunks(if self.pictures.show { 1 } else { usize::MAX }) {
            output::print(reporter, &cases.iter().map(text).collect::<String>())?;
            self.pictures.show(reporter, puzzle, input, &cases[0])?;
        }
        self.pictures.save(reporter, puzzle, input, &solved.solution)?;
        if self.stats && !reporter.is_json() {
            let heading = if self.inputs.len() > 1 { format!("input   {}\n", input.name) } else { String::new() };
            output::tell(&(output::visible_text(&heading) + &stats(solved)));
        }
        Ok(())
    }

    fn json(&self, case: &Case, input: &Source, solved: &Solved) -> String {
        let mut object =
            json!({ "output": case.output(), "engine": case.engine(), "states": case.states(), "file": input.name });
        if self.moves {
            object["moves"] = json!(case.moves());
        }
        if self.stats {
            object["seconds"] = json!(solved.time.as_secs_f64());
            object["memory"] = json!(memory::peak());
        }
        format!("{object}\n")
    }
}

fn with_moves(case: &Case) -> String {
    let moves = case.moves().unwrap_or_default().iter().flat_map(|written| [written, "\n"]);
    std::iter::once(case.output()).chain(moves).collect()
}

fn stats(solved: &Solved) -> String {
    let cases = solved.solution.cases();
    let mut engines: Vec<&str> = cases.iter().map(Case::engine).collect();
    engines.sort_unstable();
    engines.dedup();
    format!(
        "engine  {}\nstates  {}\ntime    {:.2} ms\nmemory  {:.1} MiB\n",
        engines.join(", "),
        output::grouped(cases.iter().map(Case::states).sum()),
        solved.time.as_secs_f64() * 1e3,
        memory::peak() as f64 / f64::from(1 << 20),
    )
}
