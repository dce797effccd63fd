//! `gridspec run`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use gridspec::{Case, Solution, tooling};
use serde_json::to_writer;

use crate::exit::Outcome;
use crate::limits::Solving;
use crate::output::Stream;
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
        let write = |out: &mut Stream, case: &Case| match reporter.is_json() {
            true => self.write_json(out, case, input, solved),
            false => self.write_plain(out, case),
        };
        // A drawing follows its case. Otherwise all the cases share one buffer.
        for cases in solved.solution.cases().chunks(if self.pictures.show { 1 } else { usize::MAX }) {
            output::stream(reporter, |out| cases.iter().try_for_each(|case| write(out, case)))?;
            self.pictures.show(reporter, puzzle, input, &cases[0], &self.solving.options(reporter))?;
        }
        self.pictures.save(reporter, puzzle, input, &solved.solution, &self.solving.options(reporter))?;
        if self.stats && !reporter.is_json() {
            let heading = if self.inputs.len() > 1 { format!("input   {}\n", input.name) } else { String::new() };
            output::tell(&(output::visible_text(&heading) + &stats(solved)));
        }
        Ok(())
    }

    fn write_plain(&self, out: &mut Stream, case: &Case) -> io::Result<()> {
        out.write_all(case.output().as_bytes())?;
        for written in tooling::moves(case).filter(|_| self.moves).into_iter().flatten() {
            out.write_all(written.as_bytes())?;
            out.write_all(b"\n")?;
        }
        Ok(())
    }

    /// Field by field, in alphabetical order: a `serde_json::Value` would copy the output and every move.
    fn write_json(&self, out: &mut Stream, case: &Case, input: &Source, solved: &Solved) -> io::Result<()> {
        write_text(out, "{\"engine\":", case.engine())?;
        write_text(out, ",\"file\":", &input.name)?;
        if self.stats {
            write!(out, ",\"memory\":{}", memory::peak())?;
        }
        match tooling::moves(case) {
            _ if !self.moves => {}
            None => out.write_all(b",\"moves\":null")?,
            Some(moves) => {
                out.write_all(b",\"moves\":[")?;
                for (place, written) in moves.enumerate() {
                    write_text(out, if place == 0 { "" } else { "," }, written)?;
                }
                out.write_all(b"]")?;
            }
        }
        write_text(out, ",\"output\":", case.output())?;
        if self.stats {
            out.write_all(b",\"seconds\":")?;
            to_writer(&mut *out, &solved.time.as_secs_f64())?;
        }
        writeln!(out, ",\"states\":{}}}", case.states())
    }
}

/// Writes `before` as it is, and then `text` as a JSON string.
fn write_text(out: &mut Stream, before: &str, text: &str) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(to_writer(out, text)?)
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
