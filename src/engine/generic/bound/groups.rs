//! Which factors share a table. Any partition is sound; a table gains most from pieces that get in each other's way,
//! so those whose targets are close go together.

use super::factors::{Factor, Factored, Role, Subject};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;
use crate::engine::generic::ground::{Fluent, Ground};

/// A table of one piece goes without the context if it would have more entries than this.
const MAX_SINGLE: u64 = 1 << 22;

/// A term of the bound's sum.
#[derive(Clone, PartialEq)]
pub(super) struct Group {
    /// The context first. For a matching, the kind of piece is the last.
    pub(super) factors: Vec<usize>,
    pub(super) is_matching: bool,
    pub(super) charge: Charge,
}

/// What a table charges for an operator.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Charge {
    /// All of its cost, since this is the only table.
    Whole,
    /// A share for each of its paying pieces that moves.
    Shares,
    /// That, and all of a cost that is not shared. Only one table may do this.
    SharesAndRest,
}

/// The entries that a factor multiplies a table by.
pub(super) fn size(factor: &Factor) -> u64 {
    (factor.positions.len() as u64).saturating_pow(factor.count as u32)
}

pub(super) fn context(factored: &Factored) -> Vec<usize> {
    (0..factored.factors.len()).filter(|own| factored.factors[*own].role == Role::Context).collect()
}

/// Groups whose tables have at most `capacity` entries, or else one paying factor.
pub(super) fn partition(
    ground: &Ground,
    factored: &Factored,
    capacity: u64,
    effort: &Effort<'_>,
) -> Attempt<Vec<Group>> {
    let factors = &factored.factors;
    let product = |members: &[usize]| members.iter().fold(1, |all: u64, own| all.saturating_mul(size(&factors[*own])));
    let room = capacity / factored.goals as u64;
    let with_role = |role: Role| (0..factors.len()).filter(|own| factors[*own].role == role).collect::<Vec<usize>>();
    let (context, mut waiting, mut groups) = (context(factored), with_role(Role::Paying), Vec::new());
    let mut nearness = Nearness::new(ground, factors, effort)?;
    // It counts the neighbours that each factor has among those still waiting.
    let mut crowding = nearness.clone();
    waiting.iter().try_for_each(|own| crowding.add(*own, 1, effort))?;
    let mut fill = |members: &mut Vec<usize>, waiting: &mut Vec<usize>, crowding: &mut Nearness<'_>| -> Attempt<()> {
        nearness.scores.fill(0);
        members.iter().filter(|own| !context.contains(own)).try_for_each(|own| nearness.add(*own, 1, effort))?;
        loop {
            effort.spend(waiting.len() + nearness.scores.len() / 16)?;
            let used = product(members);
            let fitting = (0..waiting.len()).filter(|own| used.saturating_mul(size(&factors[waiting[*own]])) <= room);
            let rank = |own: &usize| (-nearness.score(waiting[*own]), crowding.score(waiting[*own]));
            let Some(next) = fitting.min_by_key(rank).map(|own| waiting.remove(own)) else { return Ok(()) };
            members.push(next);
            nearness.add(next, 1, effort)?;
            crowding.add(next, -1, effort)?;
        }
    };
    // Each group begins at the edge of what is left, so that the rest stays in one piece.
    while let Some(first) = (0..waiting.len()).min_by_key(|own| crowding.score(waiting[*own])) {
        let first = waiting.remove(first);
        crowding.add(first, -1, effort)?;
        let fits = product(&context).saturating_mul(factors[first].positions.len() as u64) <= MAX_SINGLE;
        let mut members = [if fits { &context[..] } else { &[] }, &[first]].concat();
        let is_matching = factors[first].count > 1 && product(&members) > room;
        if !is_matching {
            fill(&mut members, &mut waiting, &mut crowding)?;
        }
        groups.push(Group { factors: members, is_matching, charge: Charge::Shares });
    }
    let has_wanted_context = context.iter().any(|own| factors[*own].is_wanted);
    if groups.is_empty() || (has_wanted_context && groups.iter().all(|own| own.is_matching)) {
        groups.push(Group { factors: context.clone(), is_matching: false, charge: Charge::Shares });
    }
    match &mut groups[..] {
        [only] if !only.is_matching => {
            only.charge = Charge::Whole;
            fill(&mut only.factors, &mut with_role(Role::Spare), &mut crowding)?;
        }
        _ => groups
            .iter_mut()
            .find(|own| !own.is_matching)
            .into_iter()
            .for_each(|own| own.charge = Charge::SharesAndRest),
    }
    Ok(groups)
}

/// For each factor, how many operators involve both its home and that of a chosen factor. A piece's home is a target.
#[derive(Clone)]
struct Nearness<'g> {
    ground: &'g Ground,
    homes: Vec<Fluent>,
    /// The operators that involve each fluent.
    operators: std::rc::Rc<[Vec<usize>]>,
    /// By fluent.
    scores: Vec<i64>,
}

impl<'g> Nearness<'g> {
    fn new(ground: &'g Ground, factors: &[Factor], effort: &Effort<'_>) -> Attempt<Nearness<'g>> {
        let home = |factor: &Factor| match factor.subject {
            Subject::Fluent(fluent) => fluent,
            Subject::Pieces { .. } => {
                let targets = &factor.targets[0];
                factor.positions[targets.required.iter().chain(targets.allowed.iter()).next().map_or(0, usize::from)]
            }
        };
        let mut operators = vec![Vec::new(); ground.fluents.len()];
        effort.spend(4 * ground.operators.len())?;
        for (index, operator) in ground.operators.iter().enumerate() {
            operator.fluents().for_each(|fluent| operators[fluent].push(index));
        }
        let (homes, scores) = (factors.iter().map(home).collect(), vec![0; operators.len()]);
        Ok(Nearness { ground, homes, operators: operators.into(), scores })
    }

    fn add(&mut self, factor: usize, weight: i64, effort: &Effort<'_>) -> Attempt<()> {
        let home = self.homes[factor];
        for operator in &self.operators[home] {
            let others = self.ground.operators[*operator].fluents().filter(|own| *own != home);
            others.for_each(|fluent| self.scores[fluent] += weight);
        }
        effort.spend(2 * self.operators[home].len())
    }

    fn score(&self, factor: usize) -> i64 {
        self.scores[self.homes[factor]]
    }
}
