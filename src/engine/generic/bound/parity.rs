//! The one abstraction that tables miss: the parity of the order of pieces that all differ.
//!
//! Each operator permutes the pieces, evenly or oddly. Keep only that parity and the position of the context, such as a
//! gap. If no goal can be reached even so, none can. That settles half of all sliding puzzles, which a search would
//! take for ever to exhaust.

use rustc_hash::{FxHashMap, FxHashSet};

use super::factors::{Factor, Factored, Role, Subject};
use crate::engine::generic::ground::{Fluent, Ground};

pub(super) fn is_wrong(ground: &Ground, factored: &Factored) -> bool {
    (0..ground.fluents.variables.len()).any(|variable| reaches_goal(ground, factored, variable) == Some(false))
}

/// `None` unless the variable's fluents that change each hold a piece of its own kind, and each goal places them all.
fn reaches_goal(ground: &Ground, factored: &Factored, variable: usize) -> Option<bool> {
    let value = |factor: &Factor| match factor.subject {
        Subject::Pieces { variable: own, value } if own == variable && factor.count == 1 => Some(value),
        _ => None,
    };
    let pieces: Vec<(&Factor, u16)> = factored.factors.iter().filter_map(|own| Some((own, value(own)?))).collect();
    let changing = ground.fluents.variables[variable].fluents().filter(|own| ground.reachable[*own].len() > 1);
    if pieces.len() < 2 || pieces.len() != changing.count() {
        return None;
    }
    let fluent = |factor: &Factor, position: u16| factor.positions[usize::from(position)];
    let mut permutations = vec![FxHashMap::<Fluent, Fluent>::default(); ground.operators.len()];
    for (piece, _) in &pieces {
        for (operator, transition) in &piece.transitions {
            permutations[*operator]
                .extend(transition.moves().map(|(from, to)| (fluent(piece, from), fluent(piece, to))));
        }
    }
    let mut flips = Vec::new();
    for permutation in permutations {
        let mut moves: Vec<(Fluent, Fluent)> = permutation.into_iter().collect();
        moves.sort_unstable();
        let targets: Vec<Fluent> = moves.iter().map(|(_, to)| *to).collect();
        // An operator that needs one piece in two places never applies, and is no permutation.
        if !moves.iter().all(|(from, _)| targets.contains(from)) {
            return None;
        }
        flips.push(is_odd(&targets));
    }
    let (context, context_value) = *pieces.iter().find(|(own, _)| own.role == Role::Context).unwrap_or(&pieces[0]);
    let at =
        |piece: &Factor, value: u16, start: &[u16]| piece.positions.iter().copied().find(|own| start[*own] == value);
    let mut waiting = Vec::new();
    for start in &ground.starts {
        let order: Vec<Fluent> = pieces.iter().map(|(own, value)| at(own, *value, start)).collect::<Option<_>>()?;
        waiting.push((context.position(at(context, context_value, start)?)?, is_odd(&order)));
    }
    let (transitions, mut reached) = (FxHashMap::from_iter(context.transitions.iter().cloned()), FxHashSet::default());
    while let Some((position, parity)) = waiting.pop() {
        if !reached.insert((position, parity)) {
            continue;
        }
        for (operator, flip) in flips.iter().enumerate() {
            let transition = transitions.get(&operator);
            let moved = transition.iter().flat_map(|own| &own.pairs).filter(|own| own.0 == position).map(|own| own.1);
            let stays =
                transition.is_none_or(|own| own.stays_except.as_ref().is_some_and(|own| !own.contains(&position)));
            waiting.extend(moved.chain(stays.then_some(position)).map(|to| (to, parity != *flip)));
        }
    }
    let is_reached = |goal: usize| {
        let target = |piece: &Factor| piece.targets[goal].allowed.single();
        let order: Vec<Fluent> =
            pieces.iter().map(|(own, _)| Some(fluent(own, target(own)?))).collect::<Option<_>>()?;
        Some(reached.contains(&(target(context)?, is_odd(&order))))
    };
    Some((0..factored.goals).any(|goal| is_reached(goal) != Some(false)))
}

/// Whether an odd number of pairs are out of order.
fn is_odd(order: &[Fluent]) -> bool {
    let inversions = |(index, own): (usize, &Fluent)| order[..index].iter().filter(|earlier| *earlier > own).count();
    order.iter().enumerate().map(inversions).sum::<usize>() % 2 == 1
}
