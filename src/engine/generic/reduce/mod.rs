//! Reductions: proved properties of the rules that leave fewer states or fewer moves to search.
//!
//! Each file opens with its argument. All of them may skip states, and so errors, that cannot change the answer. If a
//! search under a reduction meets a fault, it is run again without any.

pub(super) mod clock;
pub(super) mod collect_all;
pub(super) mod dead_pieces;
mod dominance;
mod eating;
mod hubs;
pub(super) mod landmarks;
mod runs;
mod unread;

use super::note::{Note, Obstacle, Technique};
use super::rules::{Rule, Rules};
use crate::diagnostic::Span;
use crate::model::{Expr, ExprKind, Model, Type};

/// What a search must get right, which decides what it may leave out.
#[derive(Clone, Copy)]
pub(super) enum Need<'q> {
    /// The least cost of a path, and one such path.
    BestCost,
    /// The least cost at each cell.
    CostPerCell,
    /// The values of this expression where paths end.
    Values(&'q Expr),
    /// Every nearest state, whole.
    NearestStates,
    /// Every path: for counts, greatest costs, best paths and `trail`.
    Paths,
}

/// A search, as the reductions see it.
#[derive(Clone, Copy)]
pub(super) struct Question<'q> {
    pub(super) model: &'q Model,
    pub(super) need: Need<'q>,
    pub(super) span: Span,
    /// Whether every variable starts as `state` declares it.
    pub(super) has_declared_starts: bool,
}

/// `None` if the rules have nothing that the reduction is for.
type Verdict<T> = Option<Result<T, Obstacle>>;

/// The reductions that were proved but need the input before they can be made.
#[derive(Default)]
pub(super) struct Prospects {
    pub(super) clock: Option<clock::Clock>,
    pub(super) collect_all: Option<collect_all::CollectAll>,
    pub(super) landmarks: Option<landmarks::Landmarks>,
    pub(super) dead_pieces: Option<dead_pieces::Pieces>,
}

/// Makes the reductions that the model alone justifies, and looks for the others.
pub(super) fn reduce(rules: &mut Rules, question: Question<'_>) -> (Prospects, Vec<Note>) {
    let mut notes = Vec::new();
    let mut prospects = Prospects::default();
    let mut note = |technique: Technique, verdict: Verdict<String>| {
        notes.extend(verdict.map(|verdict| Note { technique, verdict }))
    };
    note(Technique::Unread, unread::apply(rules, question));
    note(Technique::Clock, keep(clock::analyse(rules, question), &mut prospects.clock));
    note(Technique::CollectAll, keep(collect_all::analyse(rules, question), &mut prospects.collect_all));
    note(Technique::Landmarks, keep(landmarks::analyse(rules, question), &mut prospects.landmarks));
    note(Technique::DeadPieces, keep(dead_pieces::analyse(rules, question), &mut prospects.dead_pieces));
    note(Technique::Runs, runs::apply(rules, question));
    note(Technique::Hubs, hubs::apply(rules, question));
    note(Technique::Dominance, dominance::apply(rules, question));
    (prospects, notes)
}

fn keep<T>(verdict: Verdict<(T, String)>, prospect: &mut Option<T>) -> Verdict<String> {
    verdict.map(|verdict| {
        let (found, proved) = verdict?;
        *prospect = Some(found);
        Ok(proved)
    })
}

/// The first success among verdicts on several candidates, or else the first obstacle.
fn best<T>(verdicts: impl IntoIterator<Item = Result<T, Obstacle>>) -> Verdict<T> {
    verdicts.into_iter().reduce(|best, next| if best.is_err() && next.is_ok() { next } else { best })
}

/// The one condition of a search for the least cost: there `until C` and `where C` mean the same.
fn sole_goal<'r>(rules: &'r Rules, question: Question<'_>) -> Result<&'r Expr, Obstacle> {
    match (question.need, &rules.until, &rules.ending) {
        (Need::BestCost, Some(goal), None) | (Need::BestCost, None, Some(goal)) => Ok(goal),
        _ => {
            Err(Obstacle::at(question.span, "it serves only `min cost` and `any path` with one of `until` and `where`"))
        }
    }
}

fn no_deadline(rules: &Rules) -> Result<(), Obstacle> {
    rules.moves.iter().try_for_each(no_deadline_in)
}

fn no_deadline_in(rule: &Rule) -> Result<(), Obstacle> {
    refuse(rule.find(super::usage::is_spent), "a deadline makes the time of arrival matter")
}

/// An obstacle, if there is such a node.
fn refuse(node: Option<crate::model::Node<'_>>, reason: &str) -> Result<(), Obstacle> {
    node.map_or(Ok(()), |node| Err(Obstacle::at(super::usage::span(node), reason)))
}

/// An expression that a reduction adds to the rules.
fn made(kind: ExprKind, ty: Type, span: Span) -> Expr {
    Expr { kind, ty, span }
}
