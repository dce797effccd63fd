//! `gridspec gen --maximize`

use std::num::NonZero;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridspec::tooling::{self, Found, Generator, Objective, Pace, Pool, Quest, Scale};
use gridspec::{Cause, Diagnostic};

use super::{Gen, fail};
use crate::exit::{Exit, Outcome};
use crate::process::{self, family};
use crate::report::{Problem, Reporter};
use crate::source::{Puzzle, Source};
use crate::{limits, output, parallel, progress};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// The sides that the inputs have, unless they are set or the spec rules that out. A person can still follow such a level.
const USUAL_SIDE: u64 = 10;
/// One input may take about a tenth of the time: this much work for each second.
const WORK_PER_SECOND: f64 = 2e6;

/// The hardest first. There is at least one.
pub(super) fn search(reporter: Reporter, own: Puzzle, flags: &Gen, what: &str, seed: u64) -> Outcome<Vec<Found>> {
    let (puzzle, objective) = match what.trim() {
        "answer" => (own, Objective::Answer),
        "states" => (own, Objective::States),
        _ => (asking(reporter, &own, what)?, Objective::Answer),
    };
    process::prepare(reporter)?;
    let (started, time, count) = (Instant::now(), flags.time.unwrap_or(DEFAULT_TIME), flags.count.get());
    let options =
        limits::default_options().watch(move |_| family::interruption().is_none() && started.elapsed() < time);
    let options = flags.timeout.into_iter().fold(options, gridspec::Options::timeout);
    let generator = flags.drawing.settings.generator(reporter, &puzzle, &options)?;
    let from = flags.from.as_deref().map(|path| level(reporter, &puzzle, &generator, path)).transpose()?;
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    let scale = if flags.drawing.max { Scale::Largest } else { Scale::UpTo(USUAL_SIDE) };
    let quest = Quest {
        objective,
        scale,
        from: from.as_deref(),
        starts: if count > 1 { count.div_ceil(threads) + 1 } else { 1 },
    };
    let clock = Clock { started, time, pool: Mutex::new(Pool::new(count)), shows_progress: !reporter.is_json() };
    let seeds = Vec::from_iter((0..threads as u64).map(|thread| seed.wrapping_add(thread << 40)));
    let mut error = None::<Diagnostic>;
    parallel::in_order(
        &seeds,
        |seed| generator.maximize(quest, *seed, &clock),
        |_, _| false,
        |_, searched| {
            error = error.take().or(searched.err().filter(|error| error.code() != "interrupted"));
            Ok(())
        },
    )?;
    let found = clock.pool.into_inner().unwrap_or_else(PoisonError::into_inner).into_inputs();
    match error {
        Some(error) if found.is_empty() => Err(fail(reporter, &puzzle, &error)),
        None if found.is_empty() => Err(reporter.fail(&nothing_found(objective))),
        Some(error)
            if error.cause() == Cause::Spec
                && error.labels().iter().all(|own| own.origin() == gridspec::Origin::Spec) =>
        {
            let problem = Problem::error("spec-fails", format!("some inputs were passed over: {error}"));
            reporter.warn(&problem.with_help("`gridspec stress` finds and shrinks an input on which the spec fails"));
            Ok(found)
        }
        _ => Ok(found),
    }
}

fn nothing_found(objective: Objective) -> Problem {
    let (message, help) = match objective {
        Objective::Answer => (
            "found no input whose answer has a number",
            "give a longer `--time` or a smaller size, start `--from` a level, or maximize `states` or an expression",
        ),
        _ => ("found no input that is solved in time", "give a longer `--time`, or a smaller size with `--set`"),
    };
    Problem { exit: Exit::Limit, ..Problem::error("nothing-found", message).with_help(help) }
}

/// The puzzle with an expression as its answer.
fn asking(reporter: Reporter, puzzle: &Puzzle, expression: &str) -> Outcome<Puzzle> {
    let name = format!("{} with --maximize", puzzle.source.name);
    let source = Source { name, text: tooling::asking(&puzzle.source.text, expression) };
    match tooling::compile_asking(&source.text) {
        Ok(spec) => Ok(Puzzle { source, spec }),
        Err(errors) => {
            errors.iter().for_each(|error| reporter.diagnostic(error, Some(&source), None));
            Err(Exit::Usage)
        }
    }
}

/// The level of `--from`, however it was saved, once it is seen to be valid.
fn level(reporter: Reporter, puzzle: &Puzzle, generator: &Generator, path: &Path) -> Outcome<String> {
    let saved = Source::input(reporter, path)?;
    let text = generator.rewritten(&saved.text).map_err(|error| puzzle.fail(reporter, &error, &saved))?;
    let checked = puzzle.spec.validate(&text, &limits::default_options()).and_then(|()| generator.admit(&text));
    let rewritten = Source { text, ..saved };
    checked.map_err(|error| puzzle.fail(reporter, &error, &rewritten)).map(|()| rewritten.text)
}

struct Clock {
    started: Instant,
    time: Duration,
    pool: Mutex<Pool>,
    shows_progress: bool,
}

impl Clock {
    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pace for Clock {
    fn done(&self, _: u64) -> f64 {
        let elapsed = self.started.elapsed();
        if self.shows_progress {
            progress::show(|| {
                let best = self
                    .pool()
                    .best()
                    .map_or("nothing yet".to_owned(), |best| format!("best {}", output::signed(best)));
                format!("{} of {} s, {best}; Ctrl-C takes the best so far", elapsed.as_secs(), self.time.as_secs_f64())
            });
        }
        if family::interruption().is_some() { f64::INFINITY } else { elapsed.as_secs_f64() / self.time.as_secs_f64() }
    }

    fn most_work(&self) -> u64 {
        (self.time.as_secs_f64().max(1.0) * WORK_PER_SECOND) as u64
    }

    fn offer(&self, found: &Found) {
        self.pool().offer(found);
    }
}
