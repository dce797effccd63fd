//! Reductions: proved properties of a problem that leave fewer states or fewer moves to search.
//!
//! Each file opens with its argument. They read simplified IR, so they see what a spec means and not its wording. All
//! of them may skip states, and so errors, that cannot change the answer. If a search under a reduction meets a fault,
//! it is run again without any.

pub(super) mod collect_all;
pub(super) mod contraction;
pub(super) mod dead_pieces;
mod dominance;
mod eating;
mod hubs;
pub(super) mod interchangeable;
mod runs;
pub(super) mod small_sets;
pub(super) mod time_expanded;
mod unread;

use super::ir::{Action, Expr, Kind, Op, Place, Problem, Stmt};
use super::report::{Missed, Remark, Technique};
use super::space::Counter;
use crate::diagnostic::Span;
use crate::model::{LocalId, Model, Type, VarId};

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

/// What was proved, in words and as a result; or what stood in the way. `None` if the problem has nothing that the
/// reduction is for.
type Verdict<T> = Option<Result<(T, String), Missed>>;

pub(super) struct Reduced {
    pub(super) problem: Problem,
    pub(super) counter: Option<Counter>,
    /// The reductions that `problem` has had.
    pub(super) applied: Vec<Technique>,
    pub(super) remarks: Vec<Remark>,
    /// These were proved, but need the input before they can be made.
    pub(super) time_expanded: Option<time_expanded::TimeExpanded>,
    pub(super) collect_all: Option<collect_all::CollectAll>,
    pub(super) contraction: Option<contraction::Contraction>,
    pub(super) small_set: Option<small_sets::SmallSet>,
    pub(super) unordered: Option<Unordered>,
}

/// The problem for searches that do not take states in order of cost, with what is proved for any order.
pub(super) struct Unordered {
    pub(super) problem: Problem,
    pub(super) counters: Vec<Counter>,
    pub(super) interchangeable: Option<interchangeable::Interchangeable>,
}

pub(super) fn reduce(mut problem: Problem, question: Question<'_>) -> Reduced {
    fn note<T>(remarks: &mut Vec<Remark>, technique: Technique, verdict: Verdict<T>) -> Option<T> {
        let verdict = verdict?;
        remarks.push(Remark {
            technique,
            verdict: verdict.as_ref().map(|(_, proved)| proved.clone()).map_err(Missed::clone),
        });
        verdict.ok().map(|(found, _)| found)
    }
    let (mut remarks, mut applied) = (Vec::new(), Vec::new());
    let interchangeable = note(&mut remarks, "interchangeable", interchangeable::analyse(&problem, question));
    let unordered = |problem: &mut Problem, counters: Vec<Counter>| {
        let whole = matches!(question.need, Need::BestCost).then(|| problem.clone());
        problem.estimate = None;
        whole.map(|problem| Unordered { problem, counters, interchangeable })
    };
    if let Some(span) = beyond_proofs(&problem) {
        let verdict = Err(Missed::at(span, "no reduction reasons about this"));
        remarks.push(Remark { technique: "reductions", verdict });
        let ((counter, time_expanded, collect_all, contraction, small_set), unordered) =
            (Default::default(), unordered(&mut problem, Vec::new()));
        return Reduced {
            problem,
            counter,
            applied,
            remarks,
            time_expanded,
            collect_all,
            contraction,
            small_set,
            unordered,
        };
    }
    applied.extend(note(&mut remarks, "unread", unread::apply(&mut problem, question)).map(|()| "unread"));
    let (counters, subsets) = dominance::with_sets(&problem, question);
    note(&mut remarks, "subsets", subsets.filter(|_| matches!(question.need, Need::BestCost)));
    let unordered = unordered(&mut problem, counters);
    let time_expanded = note(&mut remarks, "bit-parallel", time_expanded::analyse(&problem, question));
    let collect_all = note(&mut remarks, "collect-all", collect_all::analyse(&problem, question));
    let contraction = note(&mut remarks, "contraction", contraction::analyse(&problem, question));
    // It comes before the two that add statements which it could not reason about.
    let counter = note(&mut remarks, "dominance", dominance::analyse(&problem, question));
    applied.extend(note(&mut remarks, "runs", runs::apply(&mut problem, question)).map(|()| "runs"));
    applied.extend(note(&mut remarks, "hubs", hubs::apply(&mut problem, question)).map(|()| "hubs"));
    let small_set = note(&mut remarks, "small-sets", small_sets::analyse(&problem, question));
    Reduced { problem, counter, applied, remarks, time_expanded, collect_all, contraction, small_set, unordered }
}

/// A part of the problem that the proofs do not allow for. They take a move to run from top to bottom, to cost the sum
/// of its `cost`s, and to look at the board only by the operations on cells and patterns.
fn beyond_proofs(problem: &Problem) -> Option<Span> {
    let is_opaque = |node: &Expr| match &node.kind {
        Kind::Call(routine) | Kind::Recursive(routine) => routine.usage.reads(Place::Board),
        _ => node.op() == Some(&Op::Board),
    };
    let stmt = problem.find(|stmt| {
        use Action::{Block, Check, Each, Loop, Mark, Recost};
        matches!(stmt.action, Block(_) | Check | Each { .. } | Loop | Mark(_) | Recost(_))
    });
    let in_moves = problem.statements().find_map(|stmt| stmt.find_expr(&is_opaque));
    let expr = in_moves.or_else(|| problem.conditions().find_map(|condition| condition.find(&is_opaque)));
    stmt.map(|stmt| stmt.span).or(expr.map(|expr| expr.span))
}

/// The first success among verdicts on several candidates, or else the first failure. All are made.
fn best<T>(verdicts: impl IntoIterator<Item = Result<(T, String), Missed>>) -> Verdict<T> {
    verdicts.into_iter().reduce(|best, next| if best.is_err() && next.is_ok() { next } else { best })
}

/// The one condition of a search for the least cost: there `until C` and `where C` mean the same.
fn sole_goal<'p>(problem: &'p Problem, question: Question<'_>) -> Result<&'p Expr, Missed> {
    match (question.need, &problem.until, &problem.ending) {
        (Need::BestCost, Some(goal), None) | (Need::BestCost, None, Some(goal)) => Ok(goal),
        _ => Err(Missed::at(question.span, "it serves only `min cost` and `any path` with one of `until` and `where`")),
    }
}

/// The first read of a place in some statements.
fn find_read<'b>(block: impl IntoIterator<Item = &'b Stmt>, place: Place) -> Option<Span> {
    block.into_iter().find_map(|stmt| match stmt.find_expr(&|node| node.place() == Some(place)) {
        Some(read) => Some(read.span),
        None => stmt.usage().reads(place).then_some(stmt.span),
    })
}

/// The first statement that writes a place.
fn find_write<'b>(block: impl IntoIterator<Item = &'b Stmt>, place: Place) -> Option<Span> {
    block
        .into_iter()
        .find_map(|stmt| stmt.find(&|own| own.blocks.is_empty() && own.usage().writes(place)))
        .map(|stmt| stmt.span)
}

fn no_deadline<'b>(block: impl IntoIterator<Item = &'b Stmt>) -> Result<(), Missed> {
    refuse(find_read(block, Place::Spent), "a deadline makes the time of arrival matter")
}

/// Fails if there is such a piece of source.
fn refuse(span: Option<Span>, reason: &str) -> Result<(), Missed> {
    span.map_or(Ok(()), |span| Err(Missed::at(span, reason)))
}

fn read_cell(var: VarId, span: Span) -> Expr {
    Expr::read(Place::Var(var), Type::Cell, span)
}

/// Whether two blocks differ only in the names of their locals, none of which may come from outside.
fn is_same_code(a: &[Stmt], b: &[Stmt]) -> bool {
    fn rename(local: &mut LocalId, seen: &mut Vec<LocalId>) {
        *local = seen.iter().position(|own| own == local).unwrap_or_else(|| {
            seen.push(*local);
            seen.len() - 1
        });
    }
    fn in_expr(expr: &mut Expr, seen: &mut Vec<LocalId>) {
        if let Kind::Read(Place::Local(local)) | Kind::Let(local) | Kind::For(local) = &mut expr.kind {
            rename(local, seen);
        }
        expr.args.iter_mut().for_each(|arg| in_expr(arg, seen));
    }
    fn in_stmt(stmt: &mut Stmt, seen: &mut Vec<LocalId>) {
        if let Action::Assign(Place::Local(local)) | Action::AssignItem(Place::Local(local)) | Action::For(local) =
            &mut stmt.action
        {
            rename(local, seen);
        }
        stmt.args.iter_mut().for_each(|arg| in_expr(arg, seen));
        stmt.blocks.iter_mut().flatten().for_each(|inner| in_stmt(inner, seen));
    }
    let [a, b] = [a, b].map(|block| {
        let (mut block, mut seen) = (block.to_vec(), Vec::new());
        block.iter_mut().for_each(|stmt| in_stmt(stmt, &mut seen));
        block
    });
    a == b
}
