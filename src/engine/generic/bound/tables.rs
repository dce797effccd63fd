//! Builds the tables of all the groups, on all cores.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use super::factors::{Factored, Role, Targets};
use super::groups::{self, Charge, Group};
use super::table::{Abstraction, INFINITE};
use crate::budget::{Budget, as_size};
use crate::diagnostic::Result;
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ground::Values;

/// Fewer entries than this take less time than starting threads is worth.
const MIN_PARALLEL: usize = 1 << 16;
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// Dead cells are found without the context if their table would have more entries than this.
const MAX_DEAD_ENTRIES: u64 = 1 << 18;

pub(crate) struct Tables {
    pub(super) factored: Arc<Factored>,
    pub(super) groups: Vec<Group>,
    pub(super) capacity: u64,
    /// One for each group.
    pub(super) tables: Vec<Table>,
}

pub(super) struct Table {
    /// A row for each abstract state. Its columns are the goals, or for a matching the targets of one piece.
    pub(super) entries: Vec<u16>,
    pub(super) width: usize,
    /// For a matching: the column of each piece's target, goal by goal.
    pub(super) columns: Vec<usize>,
}

/// The factor of each token in a group's table.
pub(super) fn tokens(factored: &Factored, group: &Group) -> Vec<usize> {
    let count = |factor: usize| if group.is_matching { 1 } else { factored.factors[factor].count };
    group.factors.iter().flat_map(|own| std::iter::repeat_n(*own, count(*own))).collect()
}

/// The targets of the tokens for each column of a group's table, and its `Table::columns`.
fn columns(factored: &Factored, group: &Group) -> (Vec<Vec<Targets>>, Vec<usize>) {
    if !group.is_matching {
        let tokens = tokens(factored, group);
        let of_goal = |goal: usize| tokens.iter().map(|own| factored.factors[*own].targets[goal].clone()).collect();
        return ((0..factored.goals).map(of_goal).collect(), Vec::new());
    }
    let (piece, context) = group.factors.split_last().expect("a matching has a kind of piece");
    let (piece, mut distinct, mut columns) = (&factored.factors[*piece], Vec::<Values>::new(), Vec::new());
    for Targets { allowed, required } in &piece.targets {
        // The pieces that no required target needs may end on any allowed one.
        for target in required.iter().map(Values::one).chain(std::iter::repeat(allowed.clone())).take(piece.count) {
            columns.push(distinct.iter().position(|own| *own == target).unwrap_or_else(|| {
                distinct.push(target);
                distinct.len() - 1
            }));
        }
    }
    let with_context = |allowed: Values| {
        let context = context.iter().map(|own| in_any_goal(factored, *own));
        context.chain([Targets { allowed, required: Values::default() }]).collect()
    };
    (distinct.into_iter().map(with_context).collect(), columns)
}

/// Where one token of a factor may be when some goal is met.
fn in_any_goal(factored: &Factored, factor: usize) -> Targets {
    let allowed = factored.factors[factor].targets.iter().flat_map(|own| own.allowed.iter()).collect();
    Targets { allowed, required: Values::default() }
}

fn rows(factored: &Factored, tokens: &[usize]) -> u64 {
    tokens.iter().fold(1, |all: u64, own| all.saturating_mul(factored.factors[*own].positions.len() as u64))
}

/// An estimate of the work of one column: each state tries the steps that may have brought a token to its position.
fn column_work(factored: &Factored, tokens: &[usize]) -> u64 {
    let tries = |own: &usize| {
        let factor = &factored.factors[*own];
        factor.transitions.iter().map(|(_, own)| own.moves().count()).sum::<usize>().div_ceil(factor.positions.len())
    };
    // Every step is found through the context, if there is one.
    let context = tokens.iter().find(|own| factored.factors[**own].role == Role::Context);
    let tries = context.map_or_else(|| tokens.iter().map(tries).sum(), tries);
    rows(factored, tokens).saturating_mul(1 + tries as u64)
}

pub(super) fn work(factored: &Factored, groups: &[Group]) -> u64 {
    let of_group = |group: &Group| {
        let tokens = tokens(factored, group);
        let images: usize = tokens.iter().map(|own| factored.factors[*own].transitions.len()).sum();
        column_work(factored, &tokens).saturating_mul(columns(factored, group).0.len() as u64) + 20 * images as u64
    };
    groups.iter().map(of_group).sum()
}

pub(super) fn bytes(factored: &Factored, groups: &[Group]) -> usize {
    let entries = |own: &Group| rows(factored, &tokens(factored, own)) * columns(factored, own).0.len() as u64;
    as_size(2 * groups.iter().map(entries).sum::<u64>())
}

impl Tables {
    pub(super) fn build(
        factored: &Arc<Factored>,
        groups: Vec<Group>,
        capacity: u64,
        budget: &Budget,
    ) -> Result<Tables> {
        let mut plans = Vec::new();
        for group in &groups {
            budget.check()?;
            plans.push((Abstraction::new(factored, &tokens(factored, group), group.charge), columns(factored, group)));
        }
        let jobs: Vec<(&Abstraction, &[Targets])> =
            plans.iter().flat_map(|(own, (targets, _))| targets.iter().map(move |column| (own, &column[..]))).collect();
        let mut solved = solve_all(factored, &jobs, budget)?.into_iter();
        let mut tables = Vec::new();
        for (abstraction, (targets, columns)) in plans {
            let (width, mut entries) = (targets.len(), Vec::new());
            for (column, costs) in solved.by_ref().take(width).enumerate() {
                budget.check()?;
                if width == 1 {
                    entries = costs;
                } else {
                    entries.resize(abstraction.len * width, 0);
                    entries[column..].iter_mut().step_by(width).zip(costs).for_each(|(entry, cost)| *entry = cost);
                }
            }
            tables.push(Table { entries, width, columns });
        }
        Ok(Tables { factored: Arc::clone(factored), groups, capacity, tables })
    }
}

/// Only this thread may use the budget, so it watches the limits while the others work. It does the jobs itself if they
/// are small, or if no thread can be had.
fn solve_all(factored: &Factored, jobs: &[(&Abstraction, &[Targets])], budget: &Budget) -> Result<Vec<Vec<u16>>> {
    let results: Vec<OnceLock<Vec<u16>>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let (next, is_stopped, limit) = (AtomicUsize::new(0), AtomicBool::new(false), Cell::new(None));
    let work = |goes_on: &dyn Fn() -> bool| loop {
        let index = next.fetch_add(1, Ordering::Relaxed);
        let job = jobs.get(index).filter(|_| goes_on());
        let Some(costs) = job.and_then(|(own, targets)| own.solve(factored, targets, goes_on)) else { break };
        results[index].get_or_init(|| costs);
    };
    let is_within_limits = || {
        if !is_stopped.load(Ordering::Relaxed)
            && let Err(reached) = budget.check()
        {
            limit.set(Some(reached));
            is_stopped.store(true, Ordering::Relaxed);
        }
        !is_stopped.load(Ordering::Relaxed)
    };
    let is_large = jobs.len() > 1 && jobs.iter().map(|(own, _)| own.len).sum::<usize>() >= MIN_PARALLEL;
    let cores = if is_large { thread::available_parallelism().map_or(0, usize::from) } else { 0 };
    // With a few more jobs than cores, one thread for each keeps every core busy to the end.
    let threads = if jobs.len() < 2 * cores { jobs.len() } else { cores };
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, || work(&|| !is_stopped.load(Ordering::Relaxed)));
        let workers: Vec<_> = (0..threads).filter_map(|own| spawn(own).ok()).collect();
        while workers.iter().any(|worker| !worker.is_finished()) && is_within_limits() {
            thread::sleep(POLL_INTERVAL);
        }
        work(&is_within_limits);
    });
    limit.take().map_or_else(|| Ok(results.into_iter().filter_map(OnceLock::into_inner).collect()), Err)
}

/// The positions from which one piece of a kind can reach no place where the goal allows it.
pub(super) fn dead_positions(factored: &Factored, factor: usize, effort: &Effort<'_>) -> Attempt<Vec<usize>> {
    let mut tokens = [groups::context(factored), vec![factor]].concat();
    if rows(factored, &tokens) > MAX_DEAD_ENTRIES {
        tokens = vec![factor];
    }
    effort.spend(column_work(factored, &tokens) as usize)?;
    let abstraction = Abstraction::new(factored, &tokens, Charge::Shares);
    let targets: Vec<Targets> = tokens.iter().map(|own| in_any_goal(factored, *own)).collect();
    let costs = abstraction.solve(factored, &targets, &|| true).expect("it is never told to stop");
    let rows = costs.chunks(abstraction.len / factored.factors[factor].positions.len());
    Ok(rows.enumerate().filter(|(_, row)| row.iter().all(|cost| *cost == INFINITE)).map(|(own, _)| own).collect())
}
