//! Chooses among random inputs. Left to chance, most would have no solution or a trivial one, and some would take for
//! ever to solve.

use std::cmp::Reverse;

use super::Scale;
use super::dice::Dice;
use super::plan::Plan;
use super::workshop::{Workshop, is_fatal};
use crate::diagnostic::Result;
use crate::{Case, Engine, Solution};

/// The work in which the plain evaluator answers an easy input.
const EASY_WORK: u64 = 200_000;
/// The states in which the fastest engine answers a fair one. Loops that meet no state are bounded by the work.
const FAIR_STATES: u64 = 200_000;
const FAIR_WORK: u64 = 20 * FAIR_STATES;
/// The effort after which the choice is made from the candidates at hand.
const ALLOWANCE: u64 = 500_000;
const MOST_CANDIDATES: usize = 100;
const MOST_UNANSWERED: usize = 8;
/// Only sizes that were set give a longer text than this, and solving several such would take longer than it is worth.
const LONGEST_COMPARED: usize = 20_000;

struct Candidate {
    input: String,
    answer: String,
    /// Whether its solution makes a move.
    moves: bool,
    /// The states that the plain evaluator met, which no optimisation changes; `None` if it gave up.
    states: Option<u64>,
}

pub(super) fn typical(plan: &Plan, seed: u64) -> Result<String> {
    let mut dice = Dice::new(seed);
    let mut side = dice.among([3, 4, 5, 6, 6, 7, 8, 8, 9, 10, 12, 14]);
    let wanted = dice.among([1, 3, 5, 8, 8]);
    let wants_moves = !dice.one_in(4);
    let (mut candidates, mut unanswered, mut effort) = (Vec::<Candidate>::new(), Vec::new(), 0);
    let is_enough = |candidates: &[Candidate], effort: u64| match candidates.len() {
        0 => false,
        count if count >= MOST_CANDIDATES || effort > ALLOWANCE => true,
        count => count >= wanted && (!wants_moves || candidates.iter().any(|candidate| candidate.moves)),
    };
    while !is_enough(&candidates, effort) && unanswered.len() < MOST_UNANSWERED {
        let mut workshop = Workshop::new(plan, dice.up_to(u64::MAX), Scale::UpTo(side));
        let input = match workshop.any_sample().map(|sample| sample.text) {
            Ok(input) if input.len() > LONGEST_COMPARED => return Ok(input),
            Ok(input) => input,
            Err(error) if is_fatal(&error) || candidates.len() + unanswered.len() == 0 => return Err(error),
            Err(_) => break,
        };
        let candidate = Candidate::solved(plan, &input);
        let states = candidate.as_ref().and_then(|candidate| candidate.states);
        effort += workshop.effort + states.map_or(EASY_WORK / 2, |states| 10 * states);
        match candidate {
            Some(candidate) => candidates.push(candidate),
            None => {
                side -= side / 4;
                unanswered.push(input);
            }
        }
    }
    let best = candidates.iter().min_by_key(|candidate| {
        let alike = candidates.iter().filter(|other| other.answer == candidate.answer).count();
        (wants_moves && !candidate.moves, alike, Reverse(candidate.states.unwrap_or(u64::MAX)))
    });
    Ok(best.map(|best| best.input.clone()).or(unanswered.pop()).expect("an input was made"))
}

impl Candidate {
    /// `None` unless the answer comes quickly.
    fn solved(plan: &Plan, input: &str) -> Option<Candidate> {
        let solve =
            |engine, work| plan.spec.solve(input, &plan.options.clone().engine(engine).moves(true).ration(work));
        let states = |solution: &Solution| solution.cases().iter().map(Case::states).sum::<u64>();
        let easy = solve(Engine::Reference, EASY_WORK).ok();
        let plain_states = easy.as_ref().map(states);
        let solution =
            easy.or_else(|| solve(Engine::Auto, FAIR_WORK).ok().filter(|fair| states(fair) <= FAIR_STATES))?;
        let moves = solution.cases().iter().any(|case| case.each_move().is_some_and(|moves| moves.len() > 0));
        Some(Candidate { input: input.to_owned(), answer: solution.output().to_owned(), moves, states: plain_states })
    }
}
