//! Pieces: values that moves only carry from fluent to fluent, so that their number never changes.

use super::{Effect, Fluent, Ground, Operator, Parts, Values};
use crate::engine::generic::compiled::Attempt;
use crate::engine::generic::effort::Effort;

#[derive(Clone)]
pub(crate) struct Pieces {
    /// The index of the variable, and the value.
    pub(crate) variable: usize,
    pub(crate) value: u16,
    /// The fluents that can change and may hold one, ascending; and how many of those do.
    pub(crate) fluents: Vec<Fluent>,
    pub(crate) count: usize,
}

/// Finds the pieces, and the variables of which moves only ever permute the fluents.
pub(super) fn find(ground: &mut Ground, effort: &Effort<'_>) -> Attempt<()> {
    for (index, variable) in ground.fluents.variables.iter().enumerate() {
        let changing = || variable.fluents().filter(|own| ground.reachable[*own].len() > 1);
        let kinds: Values = match variable.parts {
            Parts::Whole | Parts::Fields(_) => continue,
            // A list of cells says where things are, so each item is best followed by itself.
            Parts::Items if matches!(variable.domain.first(), Some(crate::value::Value::Cell(_))) => continue,
            Parts::Members => Values::one(1),
            Parts::Tiles | Parts::Items => changing().flat_map(|own| ground.reachable[own].iter()).collect(),
        };
        let before = ground.pieces.len();
        for value in kinds.iter() {
            let fluents: Vec<Fluent> = changing().filter(|own| ground.reachable[*own].contains(value)).collect();
            effort.spend(ground.starts.len() * fluents.len() + 8 * ground.operators.len())?;
            let count = |start: &Vec<u16>| fluents.iter().filter(|own| start[**own] == value).count();
            let counts: Vec<usize> = ground.starts.iter().map(count).collect();
            let pieces = Pieces { variable: index, value, fluents, count: counts[0] };
            if counts.iter().all(|own| *own == pieces.count && *own > 0)
                && ground.operators.iter().all(|operator| pieces.carried(ground, operator).is_some())
            {
                ground.pieces.push(pieces);
            }
        }
        ground.permuted.extend((ground.pieces.len() - before == kinds.len()).then_some(index));
    }
    Ok(())
}

impl Pieces {
    /// From which fluent to which the operator may carry one. `None` if it may make one or lose one.
    pub(crate) fn carried(&self, ground: &Ground, operator: &Operator) -> Option<Vec<(Fluent, Fluent)>> {
        let allowed = |fluent: Fluent| ground.allowed(&operator.condition, fluent);
        let effects = operator.effects.iter().filter(|(fluent, _)| self.fluents.binary_search(fluent).is_ok());
        // A piece on a fluent that is written must be put down again: by a copy, or as a constant if it is surely there.
        let mut lifted: Vec<Fluent> =
            effects.clone().map(|own| own.0).filter(|own| allowed(*own).contains(self.value)).collect();
        let mut pairs = Vec::new();
        for (fluent, effect) in effects {
            let origin = match effect {
                _ if !ground.written(&operator.condition, effect).contains(self.value) => continue,
                Effect::Copy(source) => lifted.iter().position(|own| own == source),
                Effect::Constant(_) => lifted.iter().position(|own| allowed(*own).single() == Some(self.value)),
                Effect::Map(..) => None,
            };
            pairs.push((lifted.remove(origin?), *fluent));
        }
        lifted.is_empty().then_some(pairs)
    }
}
