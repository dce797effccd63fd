//! A bound in words, for `explain`.

use super::Bound;
use super::factors::{Factor, Role, Subject};
use super::groups::Charge;
use crate::engine::generic::ground::{Parts, Variable};
use crate::engine::generic::ir::Place;
use crate::eval::{counted, shown};
use crate::model::Model;
use crate::value::Value;

/// The most names in a list.
const NAMED: usize = 6;

/// What the bound is, and why it is sound.
pub(in crate::engine::generic) fn describe(bound: &Bound, model: &Model) -> String {
    if bound.has_wrong_parity {
        return "moves only permute the pieces, and the goal's order has a parity that they cannot give it".to_owned();
    }
    let Some(tables) = bound.tables.as_ref().filter(|_| !bound.is_infinite()) else {
        return "no move can bring about what the goal needs".to_owned();
    };
    let factors = &bound.factored.factors;
    let names = |members: &mut dyn Iterator<Item = &usize>| {
        list(members.map(|own| name(bound, &factors[*own], model)).collect(), ", ")
    };
    let is_context = |factor: &&usize| factors[**factor].role == Role::Context;
    let mut text =
        "a smaller puzzle keeps a few things and lets the unknown rest allow any move, so it is never harder. "
            .to_owned();
    if let [only] = &tables.groups[..]
        && only.charge == Charge::Whole
    {
        text += &format!("The bound is the cost of the one that keeps {}", names(&mut only.factors.iter()));
    } else {
        let term = |group: &super::Group| match names(&mut group.factors.iter().filter(|own| !is_context(own))) {
            own if group.is_matching => format!("({own}, one at a time, matched to targets)"),
            own if own.is_empty() => format!("({})", names(&mut group.factors.iter())),
            own => format!("({own})"),
        };
        text += "A move's cost is shared among the things that it may change, so the costs of these add up: ";
        text += &list(tables.groups.iter().map(term).collect(), " + ");
        let context = names(&mut tables.groups[0].factors.iter().filter(is_context));
        text += &if context.is_empty() { context } else { format!(". Each also keeps {context}, which gets no share") };
    }
    if bound.factored.goals > 1 {
        text += &format!(". It is the least over the {} to meet the goal", counted(bound.factored.goals as u64, "way"));
    }
    text
}

fn list(mut names: Vec<String>, between: &str) -> String {
    if names.len() > NAMED + 1 {
        let more = format!("{} more", names.len() - NAMED);
        names.splice(NAMED.., [more]);
    }
    names.join(between)
}

fn name(bound: &Bound, factor: &Factor, model: &Model) -> String {
    let whole =
        |variable: &Variable| if let Place::Var(var) = variable.place { &model.state[var].name } else { "grid" };
    let quoted = |value: &Value| shown(model, value);
    match factor.subject {
        Subject::Fluent(fluent) => {
            let variable = bound.ground.fluents.owner(fluent);
            match (variable.parts, variable.key(fluent)) {
                (Parts::Whole, _) => format!("`{}`", whole(variable)),
                (Parts::Members, key) => format!("`{} in {}`", quoted(key), whole(variable)),
                (Parts::Fields(_), _) => format!("a field of `{}`", whole(variable)),
                (Parts::Tiles | Parts::Items, key) => format!("`{}[{}]`", whole(variable), quoted(key)),
            }
        }
        Subject::Pieces { variable, value } => {
            let variable = &bound.ground.fluents.variables[variable];
            let piece = quoted(&variable.domain[usize::from(value)]);
            match (variable.parts, factor.count) {
                (Parts::Members, _) => format!("`{}`", whole(variable)),
                (_, 1) => piece,
                (_, count) => format!("{count} of {piece}"),
            }
        }
    }
}
