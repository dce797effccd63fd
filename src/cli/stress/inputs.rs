//! Where the inputs come from: the spec, or the user's own generator.

use std::time::Duration;

use gridspec::tooling::{Generator, Hunter, Scale, decode, seed_at};
use gridspec::{Cause, Diagnostic, Origin};

use super::tester::Tester;
use crate::exit::Outcome;
use crate::limits;
use crate::process::{self, Bounds, Ending, Program, cannot_run, family};
use crate::report::Problem;

const GENERATOR_BOUNDS: Bounds = Bounds { time: Duration::from_secs(10), output: 256 << 20 };
/// Most faults show at these sizes, and what is found small is quick to shrink.
const SMALL_SIDES: [u64; 13] = [3, 4, 5, 4, 6, 8, 5, 7, 4, 10, 6, 8, 12];
const MIDDLE_SIDES: [u64; 5] = [16, 20, 25, 32, 50];
const LARGE_SIDES: [u64; 3] = [70, 100, 200];

pub(super) struct Inputs<'a> {
    pub(super) generator: &'a Generator<'a>,
    pub(super) own: Option<&'a Program>,
    is_largest: bool,
    pub(super) seed: u64,
    round: u64,
    hunter: Hunter<'a>,
}

pub(super) enum Draw {
    Valid(String),
    /// The user's generator wrote this, and `validate` refuses it.
    Invalid(String, Diagnostic),
    /// Why the spec gave none this time.
    Failed(Diagnostic),
    /// Whether it is valid could not be learnt in time.
    Unknown,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(
        generator: &'a Generator<'a>,
        own: Option<&'a Program>,
        is_largest: bool,
        seed: u64,
    ) -> Inputs<'a> {
        Inputs { generator, own, is_largest, seed, round: 0, hunter: Hunter::new(generator, seed) }
    }

    pub(super) fn next(&mut self, tester: &Tester) -> Outcome<Draw> {
        self.round += 1;
        match self.own {
            // Small enough for any language's `int`.
            Some(own) => run_own(tester, own, seed_at(self.seed, self.round) % (1 << 31)),
            None => Ok(self.hunter.next(self.scale()).map_or_else(Draw::Failed, Draw::Valid)),
        }
    }

    /// Small at first. Larger ones come in later, and seldom, for the faults that need room, such as an overflow.
    fn scale(&self) -> Scale {
        let cycle = |sides: &[u64], turn: u64| Scale::UpTo(sides[(turn % sides.len() as u64) as usize]);
        match self.round {
            _ if self.is_largest => Scale::Largest,
            round @ 1_000.. if round % 100 == 1 => cycle(&LARGE_SIDES, round / 100),
            round @ 200.. if round % 12 == 0 => cycle(&MIDDLE_SIDES, round / 12),
            round => cycle(&SMALL_SIDES, round - 1),
        }
    }
}

fn run_own(tester: &Tester, own: &Program, seed: u64) -> Outcome<Draw> {
    let (reporter, seed) = (tester.reporter, seed.to_string());
    let words = own.words.iter().map(|word| word.to_string_lossy().replace("{seed}", &seed).into());
    let program = Program { words: words.collect(), environment: vec![("GRIDSPEC_SEED", seed.clone())] };
    let bounds = Bounds { time: GENERATOR_BOUNDS.time.max(tester.timeout), ..GENERATOR_BOUNDS };
    let run = program.run("", bounds).map_err(|error| cannot_run(reporter, &program, &error))?;
    match run.ending {
        Ending::Interrupted => return Ok(Draw::Unknown),
        Ending::Exited(status) if status.success() => {}
        ending => {
            let message = format!("the generator {} with the seed {seed}", process::ending(ending, bounds.time));
            let errors = String::from_utf8_lossy(&run.errors);
            let help = errors.trim().lines().last().map(|line| format!("its last words were: {line}"));
            return Err(reporter.fail(&Problem { help, ..Problem::error("generator-failed", message) }));
        }
    }
    // A generator on Windows ends its lines in CRLF without being asked to.
    let decoded = decode(run.output, Origin::Input);
    let (fault, text) = (decoded.strict_fault(), decoded.text.replace("\r\n", "\n"));
    let options = limits::default_options().timeout(tester.timeout).watch(|_| family::interruption().is_none());
    Ok(match fault.map_or_else(|| tester.puzzle.spec.validate(&text, &options), Err) {
        Ok(()) => Draw::Valid(text),
        Err(error) if error.cause() == Cause::Limit => Draw::Unknown,
        Err(error) => Draw::Invalid(text, error),
    })
}
