//! Tries inputs until one fails, then shrinks it.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use gridspec::tooling::Trial;
use gridspec::{Diagnostic, Options};

use super::inputs::{Draw, Inputs};
use super::tester::{Answer, Failure, Fault, Tester};
use crate::exit::{Exit, Outcome};
use crate::output::grouped;
use crate::process::{Kind, family};
use crate::{generate, progress};

/// Shrinking may take as long as the hunt could, and at least this.
const LEAST_TIME_TO_SHRINK: Duration = Duration::from_secs(10);
/// While a hang is shrunk, each step would cost the whole timeout. This stands in for it, or a multiple of the slowest run.
const BRIEF_TIMEOUT: Duration = Duration::from_millis(150);
/// A generator that has written this many inputs, none of them valid, has the format wrong.
const HOPELESS: u64 = 100;

pub(super) struct Hunt<'a> {
    pub(super) tester: Tester<'a>,
    pub(super) inputs: Inputs<'a>,
    pub(super) clock: Clock,
    pub(super) tally: Tally,
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) compared: u64,
    /// The spec reached a limit on these.
    pub(super) skipped: u64,
    pub(super) repeated: u64,
    pub(super) invalid: u64,
    pub(super) first_invalid: Option<(String, Diagnostic)>,
    /// How often each answer was compared, by its hash.
    pub(super) answers: HashMap<u64, u64>,
}

pub(super) struct Finding {
    pub(super) failure: Failure,
    /// The size of the input that first failed.
    pub(super) bytes_at_first: usize,
    /// Whether it failed again when it was run once more.
    pub(super) is_steady: bool,
}

/// The end of the present phase, which the generator's watcher shares.
#[derive(Clone)]
pub(super) struct Clock {
    pub(super) started: Instant,
    time: Duration,
    deadline: Arc<Mutex<Instant>>,
}

impl Clock {
    pub(super) fn new(time: Duration) -> Clock {
        let started = Instant::now();
        Clock { started, time, deadline: Arc::new(Mutex::new(started + time)) }
    }

    pub(super) fn watched(&self, options: Options) -> Options {
        let clock = self.clone();
        options.watch(move |_| !clock.is_up())
    }

    fn is_up(&self) -> bool {
        family::interruption().is_some()
            || Instant::now() >= *self.deadline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end_at(&self, deadline: Instant) {
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
    }
}

impl<'a> Hunt<'a> {
    pub(super) fn new(tester: Tester<'a>, inputs: Inputs<'a>, clock: Clock) -> Hunt<'a> {
        Hunt { tester, inputs, clock, tally: Tally::default() }
    }

    /// `None` if the time ran out first.
    pub(super) fn run(&mut self) -> Outcome<Option<Finding>> {
        let (hasher, mut seen, mut commonplace) = (RandomState::new(), HashSet::new(), 0u64);
        while !self.clock.is_up() && (self.tally.invalid < HOPELESS || !seen.is_empty()) {
            self.show_progress(format_args!("{} inputs agree", grouped(self.tally.compared)));
            let Some(input) = self.draw(seen.is_empty())? else { continue };
            if !seen.insert(hasher.hash_one(&input)) {
                self.tally.repeated += 1;
                continue;
            }
            let fault = match self.tester.answer(&input) {
                Answer::Unknown => {
                    self.tally.skipped += 1;
                    continue;
                }
                Answer::Error(error) => Some(Fault::Spec(error)),
                Answer::Known(expected) => {
                    // An answer that most inputs have, such as -1, teaches little: the program runs on a few of them.
                    let times = self.tally.answers.entry(hasher.hash_one(&expected)).or_default();
                    let is_common = *times >= 10 && *times * 3 > self.tally.compared && self.inputs.own.is_none();
                    commonplace += u64::from(is_common);
                    if is_common && commonplace % 4 != 0 {
                        continue;
                    }
                    *times += 1;
                    let fault = self.tester.compare(&input, expected, self.tester.timeout)?;
                    if self.tester.is_unjudged {
                        self.tally.skipped += 1;
                    } else {
                        self.tally.compared += 1;
                    }
                    fault
                }
            };
            if let Some(fault) = fault
                && let Some(finding) = self.shrink(Failure { input, fault })?
            {
                return Ok(Some(finding));
            }
        }
        Ok(None)
    }

    fn draw(&mut self, is_first: bool) -> Outcome<Option<String>> {
        match self.inputs.next(&self.tester)? {
            Draw::Valid(input) => return Ok(Some(input)),
            Draw::Failed(_) | Draw::Unknown if self.clock.is_up() => {}
            Draw::Failed(error) if is_first => {
                return Err(generate::fail(self.tester.reporter, self.tester.puzzle, &error));
            }
            Draw::Failed(_) => {}
            Draw::Unknown => self.tally.skipped += 1,
            Draw::Invalid(input, error) => {
                self.tally.invalid += 1;
                self.tally.first_invalid.get_or_insert((input, error));
            }
        }
        Ok(None)
    }

    /// `None` for a hang that does not happen again: the machine was busy.
    pub(super) fn shrink(&mut self, first: Failure) -> Outcome<Option<Finding>> {
        let (generator, seed, timeout) = (self.inputs.generator, self.inputs.seed, self.tester.timeout);
        let is_hang = first.fault.kind() == Some(Kind::Hang);
        let time = if is_hang { BRIEF_TIMEOUT.max(self.tester.slowest * 4).min(timeout) } else { timeout };
        self.clock.end_at(Instant::now() + self.clock.time.max(LEAST_TIME_TO_SHRINK));
        let mut shrinking = Shrinking { hunt: self, like: &first.fault, time, best: None, trouble: None };
        generator.shrink(&first.input, seed, &mut shrinking);
        let Shrinking { best, trouble, .. } = shrinking;
        trouble.map_or(Ok(()), Err)?;
        self.clock.end_at(self.clock.started + self.clock.time);

        let bytes_at_first = first.input.len();
        let finding = |failure, is_steady| Some(Finding { failure, bytes_at_first, is_steady });
        let suspects = best.iter().chain((is_hang || best.is_none()).then_some(&first));
        for suspect in suspects {
            if let Some(again) = self.tester.repeat(&first.fault, &suspect.input, timeout)? {
                return Ok(finding(again, true));
            }
        }
        let is_interrupted = family::interruption().is_some();
        Ok(match is_hang {
            true if is_interrupted => finding(first, true),
            true => None,
            false => finding(best.unwrap_or(first), is_interrupted),
        })
    }

    fn show_progress(&self, status: std::fmt::Arguments) {
        if !self.tester.reporter.is_json() {
            progress::show(|| format!("{} s, {status}", self.clock.started.elapsed().as_secs()));
        }
    }
}

struct Shrinking<'s, 'a> {
    hunt: &'s mut Hunt<'a>,
    like: &'s Fault,
    time: Duration,
    best: Option<Failure>,
    /// The program could no longer be started.
    trouble: Option<Exit>,
}

impl Trial for Shrinking<'_, '_> {
    fn fails(&mut self, input: &str) -> bool {
        let bytes = self.best.as_ref().map_or(input.len(), |best| best.input.len());
        self.hunt.show_progress(format_args!("found one; shrinking it, now {} bytes", grouped(bytes as u64)));
        let failure = self.hunt.tester.repeat(self.like, input, self.time).unwrap_or_else(|exit| {
            self.trouble = Some(exit);
            None
        });
        failure.map(|failure| self.best = Some(failure)).is_some()
    }

    fn is_over(&self) -> bool {
        self.trouble.is_some() || self.hunt.clock.is_up()
    }
}
