//! The ground puzzle as a factored transition system: each factor has positions, and each operator moves it among them.
//!
//! A factor is a fluent, whose positions are its values; or the pieces of one kind, whose positions are the fluents
//! that may hold one. A piece's position tells far more than the same number of bits of the board would.

use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ground::{Condition, Effect, Fluent, Ground, Operator, Parts, Pieces, Values};

/// With more ways to meet the goal, they are joined into one that is easier than each.
const MAX_GOALS: usize = 256;
/// The most pieces of a kind that are matched to targets.
const MAX_PIECES: usize = 64;
/// The most combinations of positions of the factors that every table has.
const MAX_CONTEXT: usize = 1 << 14;
/// Shares of a cost are kept exact down to this fraction.
const MAX_SCALE: u64 = 60;
/// The most that one move adds to an entry, so that entries stay within sixteen bits.
const MAX_CHARGE: u128 = 1 << 10;

#[derive(PartialEq)]
pub(super) struct Factored {
    pub(super) factors: Vec<Factor>,
    /// One for each operator.
    pub(super) prices: Vec<Price>,
    /// The number of ways to meet the goal.
    pub(super) goals: usize,
    /// An entry of a table counts in `unit / scale` of a cost.
    pub(super) unit: u64,
    pub(super) scale: u64,
}

/// In the units of a table, rounded down.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Price {
    pub(super) whole: u32,
    /// For each paying piece or fluent that moves. `None` if none can.
    pub(super) share: Option<u32>,
}

#[derive(PartialEq)]
pub(super) struct Factor {
    pub(super) subject: Subject,
    /// The number of pieces, or 1.
    pub(super) count: usize,
    /// The fluent or the value that each position stands for, ascending.
    pub(super) positions: Vec<usize>,
    /// By operator. One that is not listed leaves the factor alone, wherever it is.
    pub(super) transitions: Vec<(usize, Transition)>,
    /// One for each way to meet the goal.
    pub(super) targets: Vec<Targets>,
    /// Whether the goal asks anything of it.
    pub(super) is_wanted: bool,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Fluent(Fluent),
    Pieces { variable: usize, value: u16 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It is in one table, which charges for its moves.
    Paying,
    /// Every move of the others involves it, as with a gap or a player. It is in every table, and gets no share.
    Context,
    /// It is in a table only if that has all the others and room to spare.
    Spare,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Transition {
    /// From one position to another, or to itself.
    pub(super) pairs: Vec<(u16, u16)>,
    /// If present, it also stays on any position but these.
    pub(super) stays_except: Option<Vec<u16>>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Targets {
    /// Each piece must be on one of these.
    pub(super) allowed: Values,
    /// Each of these must have a piece.
    pub(super) required: Values,
}

impl Factor {
    pub(super) fn position(&self, subject: usize) -> Option<u16> {
        position(&self.positions, subject)
    }
}

impl Transition {
    pub(super) fn moves(&self) -> impl Iterator<Item = (u16, u16)> + '_ {
        self.pairs.iter().copied().filter(|(from, to)| from != to)
    }
}

fn position(positions: &[usize], subject: usize) -> Option<u16> {
    positions.binary_search(&subject).ok().map(|position| position as u16)
}

pub(super) fn factor(ground: &Ground, effort: &Effort<'_>) -> Attempt<Factored> {
    let mut factors = ground.pieces.iter().map(|own| pieces(ground, own, effort)).collect::<Attempt<Vec<Factor>>>()?;
    let others = ground.fluents.variables.iter().enumerate().filter(|(index, _)| !ground.permuted.contains(index));
    let mut loose: Vec<Fluent> =
        others.flat_map(|(_, own)| own.fluents()).filter(|own| ground.reachable[*own].len() > 1).collect();
    // A variable that points at the only piece of a kind says nothing more than the piece's position.
    for pointer in &ground.pointers {
        let subject = Subject::Pieces { variable: pointer.target, value: pointer.value };
        if factors.iter().any(|own| own.subject == subject && own.count == 1) {
            loose.retain(|own| *own != pointer.fluent);
        }
    }
    factors.extend(fluents(ground, &loose, effort)?);
    let goals = add_targets(ground, &mut factors, effort)?;
    assign_roles(ground, &mut factors, &goals);
    let (prices, unit, scale) = prices(ground, &factors);
    Ok(Factored { factors, prices, goals: goals.len(), unit, scale })
}

fn bare(subject: Subject, count: usize, positions: Vec<usize>) -> Factor {
    let (transitions, targets) = Default::default();
    Factor { subject, count, positions, transitions, targets, is_wanted: false, role: Role::Spare }
}

fn pieces(ground: &Ground, pieces: &Pieces, effort: &Effort<'_>) -> Attempt<Factor> {
    let &Pieces { variable, value, count, .. } = pieces;
    let mut factor = bare(Subject::Pieces { variable, value }, count, pieces.fluents.clone());
    for (index, operator) in ground.operators.iter().enumerate() {
        effort.spend(8 + 3 * (operator.condition.len() + operator.effects.len()))?;
        let transition = carry(ground, operator, pieces, &factor);
        if transition.stays_except.as_ref().is_none_or(|touched| !touched.is_empty()) {
            factor.transitions.push((index, transition));
        }
    }
    Ok(factor)
}

/// What an operator does to one piece. It does not ask that other pieces be where the operator needs them.
fn carry(ground: &Ground, operator: &Operator, pieces: &Pieces, factor: &Factor) -> Transition {
    let (value, at) = (pieces.value, |fluent: Fluent| factor.position(fluent).expect("it may hold a piece"));
    let carried = pieces.carried(ground, operator).expect("every operator conserves pieces");
    let pairs: Vec<(u16, u16)> = carried.into_iter().map(|(from, to)| (at(from), at(to))).collect();
    let conditions = operator.condition.iter().filter_map(|(fluent, values)| Some((factor.position(*fluent)?, values)));
    if factor.count == 1
        && let Some((from, _)) = conditions.clone().find(|(_, values)| values.single() == Some(value))
    {
        let to = pairs.iter().find(|(own, _)| *own == from).map_or(from, |(_, to)| *to);
        return Transition { pairs: vec![(from, to)], stays_except: None };
    }
    let barred = conditions.filter(|(_, values)| !values.contains(value)).map(|(position, _)| position);
    let touched: Values = operator.effects.iter().filter_map(|own| factor.position(own.0)).chain(barred).collect();
    Transition { pairs, stays_except: Some(touched.iter().collect()) }
}

/// A factor for each of these fluents, which ascend.
fn fluents(ground: &Ground, all: &[Fluent], effort: &Effort<'_>) -> Attempt<Vec<Factor>> {
    let new = |fluent: &Fluent| {
        bare(Subject::Fluent(*fluent), 1, ground.reachable[*fluent].iter().map(usize::from).collect())
    };
    let mut factors: Vec<Factor> = all.iter().map(new).collect();
    for (index, operator) in ground.operators.iter().enumerate() {
        for fluent in operator.fluents() {
            let Ok(factor) = all.binary_search(&fluent).map(|place| &mut factors[place]) else { continue };
            let olds = ground.allowed(&operator.condition, fluent);
            let at = |value: u16| factor.position(value.into()).expect("the value can be reached");
            let values: Vec<(u16, u16)> = match operator.effect_on(fluent) {
                None if olds.len() > 1 && 2 * olds.len() > factor.positions.len() => {
                    effort.spend(8 + factor.positions.len() / 8)?;
                    let barred = ground.reachable[fluent].iter().filter(|own| !olds.contains(*own)).map(at).collect();
                    factor.transitions.push((index, Transition { pairs: Vec::new(), stays_except: Some(barred) }));
                    continue;
                }
                None => olds.iter().map(|old| (old, old)).collect(),
                Some(Effect::Map(source, pairs)) if *source == fluent => {
                    pairs.iter().copied().filter(|(old, _)| olds.contains(*old)).collect()
                }
                Some(effect) => {
                    let news = ground.written(&operator.condition, effect);
                    effort.spend(olds.len() * news.len())?;
                    olds.iter().flat_map(|old| news.iter().map(move |new| (old, new))).collect()
                }
            };
            effort.spend(8 + 2 * values.len())?;
            let pairs = values.into_iter().map(|(old, new)| (at(old), at(new))).collect();
            factor.transitions.push((index, Transition { pairs, stays_except: None }));
        }
    }
    Ok(factors)
}

/// Gives each factor its targets, for every goal that the puzzle has enough pieces to meet. Returns those goals.
fn add_targets(ground: &Ground, factors: &mut [Factor], effort: &Effort<'_>) -> Attempt<Vec<Condition>> {
    let size: usize = factors.iter().map(|factor| 4 + factor.positions.len()).sum();
    let mut goals = Vec::new();
    for goal in &ground.goals {
        effort.spend(2 * size)?;
        goals.extend(factors.iter().all(|factor| targets(ground, factor, goal).is_some()).then(|| goal.clone()));
    }
    if goals.len() > MAX_GOALS {
        goals = goals.into_iter().reduce(|a, b| a.hull(&b)).into_iter().collect();
    }
    for factor in factors {
        let own = |goal: &Condition| targets(ground, factor, goal).expect("there are the pieces for this goal");
        factor.targets = goals.iter().map(own).collect();
    }
    Ok(goals)
}

/// `None` if the goal needs more of these pieces than there are, or has no room for them all.
fn targets(ground: &Ground, factor: &Factor, goal: &Condition) -> Option<Targets> {
    let such = |test: &dyn Fn(usize) -> bool| -> Values {
        (0..).zip(&factor.positions).filter(|(_, own)| test(**own)).map(|(position, _)| position).collect()
    };
    let (allowed, required) = match factor.subject {
        Subject::Fluent(fluent) => (such(&|own| ground.allowed(goal, fluent).contains(own as u16)), Values::default()),
        Subject::Pieces { value, .. } => (
            such(&|own| ground.allowed(goal, own).contains(value)),
            such(&|own| ground.allowed(goal, own).single() == Some(value)),
        ),
    };
    match factor.count {
        count if required.len() > count || allowed.len() < count => None,
        count if required.len() == count => Some(Targets { allowed: required.clone(), required }),
        count if allowed.len() == count => Some(Targets { required: allowed.clone(), allowed }),
        _ => Some(Targets { allowed, required }),
    }
}

/// Any choice of roles gives a sound bound. This one aims to give each move's whole cost to what the goal is about.
fn assign_roles(ground: &Ground, factors: &mut [Factor], goals: &[Condition]) {
    // What takes part in every change of its variable is a gap, a player or the floor, and the rest are the pieces.
    let is_medium: Vec<bool> = factors.iter().map(|factor| is_always_moved(ground, factor)).collect();
    let kinds = || factors.iter().enumerate().filter(|(_, own)| matches!(own.subject, Subject::Pieces { .. }));
    let fills =
        |own: &Factor| matches!(own.subject, Subject::Pieces { variable, .. } if ground.permuted.contains(&variable));
    let floor = kinds()
        .filter(|(index, own)| is_medium[*index] && own.count > 1 && fills(own))
        .max_by_key(|(_, own)| own.count);
    let floor = floor.map(|(index, _)| index);
    let pieces: Vec<Subject> = kinds().filter(|(index, _)| Some(*index) != floor).map(|(_, own)| own.subject).collect();
    let is_for_piece = |fluent: Fluent, values: &Values| {
        let variable = ground.fluents.index_of(ground.fluents.owner(fluent).place).expect("it is a variable");
        values.single().is_some_and(|value| pieces.contains(&Subject::Pieces { variable, value }))
    };
    let only_bars_pieces = |fluent: Fluent, values: &Values| {
        let mut barred = ground.reachable[fluent].iter().filter(|own| !values.contains(*own));
        barred.all(|own| is_for_piece(fluent, &Values::one(own)))
    };
    for (index, factor) in factors.iter_mut().enumerate() {
        let asks = |goal: &Condition| match factor.subject {
            Subject::Fluent(fluent) => goal
                .get(fluent)
                .is_some_and(|values| !is_for_piece(fluent, values) && !only_bars_pieces(fluent, values)),
            Subject::Pieces { value, .. } => goal.iter().any(|(fluent, values)| {
                factor.position(*fluent).is_some()
                    && (values.single() == Some(value) || !(values.contains(value) || is_for_piece(*fluent, values)))
            }),
        };
        factor.is_wanted = Some(index) != floor && factor.count <= MAX_PIECES && goals.iter().any(asks);
        factor.role = if factor.is_wanted { Role::Paying } else { Role::Spare };
    }
    let is_whole = |factor: &Factor| matches!(factor.subject, Subject::Fluent(own) if ground.fluents.owner(own).parts == Parts::Whole);
    let mut is_paid = vec![false; ground.operators.len()];
    for factor in factors.iter().filter(|own| own.is_wanted && !is_whole(own)) {
        factor.transitions.iter().for_each(|(operator, own)| is_paid[*operator] |= own.moves().next().is_some());
    }
    let (paid, mut size) = (is_paid.iter().filter(|own| **own).count(), 1);
    for (factor, is_medium) in factors.iter_mut().zip(is_medium) {
        let pins = |(operator, own): &&(usize, Transition)| is_paid[*operator] && own.pairs.len() == 1;
        let is_steering = matches!(factor.subject, Subject::Fluent(_))
            && paid > 0
            && factor.transitions.iter().filter(pins).count() == paid;
        if (is_steering || (is_medium && factor.count == 1)) && size * factor.positions.len() <= MAX_CONTEXT {
            size *= factor.positions.len();
            factor.role = Role::Context;
        }
    }
}

/// Whether these are tiles or items of which one surely moves whenever their variable is written.
fn is_always_moved(ground: &Ground, factor: &Factor) -> bool {
    let Subject::Pieces { variable, value } = factor.subject else { return false };
    let variable = &ground.fluents.variables[variable];
    let lifts = |operator: &Operator| {
        let mut written = operator.effects.iter().map(|own| own.0).filter(|own| variable.fluents().contains(own));
        written.clone().next().is_none()
            || written.any(|own| ground.allowed(&operator.condition, own).single() == Some(value))
    };
    variable.parts != Parts::Members && ground.operators.iter().all(lifts)
}

/// Shares each operator's cost among the most paying pieces and fluents that it can move at once. Gives the unit and the
/// scale too.
fn prices(ground: &Ground, factors: &[Factor]) -> (Vec<Price>, u64, u64) {
    // A fluent holds one piece, so the pieces of all kinds that move are no more than the fluents that they leave.
    let mut movers = vec![Vec::new(); ground.operators.len()];
    for factor in factors.iter().filter(|own| own.role == Role::Paying) {
        for (operator, transition) in &factor.transitions {
            movers[*operator].extend(transition.moves().map(|(from, _)| match factor.subject {
                Subject::Fluent(fluent) => (fluent, false),
                Subject::Pieces { .. } => (factor.positions[usize::from(from)], true),
            }));
        }
    }
    let count = |mut own: Vec<(Fluent, bool)>| {
        own.sort_unstable();
        own.dedup();
        own.len() as u64
    };
    let counts: Vec<u64> = movers.into_iter().map(count).collect();
    let divides_all = |scale: &u64| counts.iter().all(|count| scale.is_multiple_of(*count.max(&1)));
    let scale = (1..MAX_SCALE).find(divides_all).unwrap_or(MAX_SCALE);
    let scaled = |operator: &Operator| operator.cost as u128 * u128::from(scale);
    let unit = ground.operators.iter().map(scaled).max().unwrap_or(0).div_ceil(MAX_CHARGE).max(1);
    let price = |(operator, count): (&Operator, &u64)| {
        let whole = (scaled(operator) / unit) as u32;
        Price { whole, share: whole.checked_div(*count as u32) }
    };
    (ground.operators.iter().zip(&counts).map(price).collect(), unit as u64, scale)
}
