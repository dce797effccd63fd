//! Solves an input that has been made, within a ration of work.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::plan::Plan;
use crate::api::solve_case;
use crate::diagnostic::Result;
use crate::input::{self, Strictness};
use crate::{Case, Engine};

/// The work of setting out on an input, which no budget counts.
const SETTING_OUT: u64 = 4_000;

pub(super) struct Outcome {
    pub(super) output: String,
    pub(super) states: u64,
    /// Whether some case has a path. Never so unless moves were asked for.
    pub(super) has_solution: bool,
    /// With `Method::Observed`: a hash for each thing that the spec has done, and for roughly how often.
    pub(super) behaviours: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Quickest,
    WithMoves,
    /// By the plain evaluator, with its moves and branches counted.
    Observed,
}

/// Adds the work done to `work`, even if it fails.
pub(super) fn solve(plan: &Plan, text: &str, method: Method, ration: u64, work: &mut u64) -> Result<Outcome> {
    let engine = if method == Method::Observed { Engine::Reference } else { Engine::Auto };
    let (budget, fast) = (plan.options.clone().ration(ration).budget(), plan.spec.fast_path(engine));
    let (mut evaluator, mut cases) = (plan.spec.evaluator(&budget, engine), Vec::<Case>::new());
    evaluator.branches = (method == Method::Observed).then(Default::default);
    let read = input::read(text, Strictness::Tolerant, &mut evaluator, &mut Vec::new(), &mut |evaluator| {
        cases.push(solve_case(evaluator, fast.as_ref(), method != Method::Quickest)?);
        Ok(())
    });
    *work += budget.whole_work() + text.len() as u64 / 2 + SETTING_OUT;
    read?;
    let output: String = cases.iter().map(Case::output).collect();
    let mut behaviours = Vec::new();
    if let Some(branches) = &evaluator.branches {
        behaviours.extend(branches.iter().map(|(branch, count)| FxBuildHasher.hash_one((branch, magnitude(*count)))));
        behaviours.extend(cases.iter().flat_map(of_solution));
    }
    Ok(Outcome {
        output,
        states: cases.iter().map(Case::states).sum(),
        has_solution: cases.iter().any(|case| case.route.is_some()),
        behaviours,
    })
}

/// The form of the answer, how often the solution makes each move, and which moves follow each other in it.
fn of_solution(case: &Case) -> Vec<u64> {
    let moves: Vec<&str> = case.each_move().into_iter().flatten().collect();
    let form: String =
        case.output().chars().take(40).map(|char| if char.is_ascii_digit() { '0' } else { char }).collect();
    let mut sorted = moves.clone();
    sorted.sort_unstable();
    let counts =
        sorted.chunk_by(|a, b| a == b).map(|same| FxBuildHasher.hash_one((same[0], magnitude(same.len() as u64))));
    let turns = moves.windows(2).map(|pair| FxBuildHasher.hash_one(pair));
    counts.chain(turns).chain([FxBuildHasher.hash_one(form)]).collect()
}

fn magnitude(count: u64) -> u32 {
    count.saturating_mul(count).checked_ilog2().unwrap_or(0)
}

impl Outcome {
    /// The integers in the output.
    pub(super) fn integers(&self) -> impl Iterator<Item = i64> + '_ {
        self.output.split(|char: char| !char.is_ascii_digit() && char != '-').filter_map(|word| word.parse().ok())
    }
}
