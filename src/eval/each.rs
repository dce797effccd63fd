//! `each`: every item's writes are gathered, and then made together.

use super::assign::Places;
use super::blame::Loop;
use super::operators::{add, subtract};
use super::statement::Exit;
use super::{Evaluator, Site, State, binary, order, unary};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{Binary, Deferred, Expr, LocalId, Place, Stmt, Unary};
use crate::value::Value;

/// An `each` under way.
pub(super) struct Gathering {
    local: LocalId,
    writes: Vec<Gathered>,
}

struct Gathered {
    /// `None` for the board.
    place: Option<Place>,
    part: Places,
    op: Option<Binary>,
    value: Value,
    /// The item that made it, and the assignment.
    item: Value,
    span: Span,
}

impl Evaluator<'_> {
    pub(super) fn each(
        &mut self,
        local: LocalId,
        items: &Expr,
        body: &[Stmt],
        state: &mut State,
    ) -> Result<Option<Exit>> {
        let sequence = self.sequence(items, state)?;
        self.gatherings.push(Gathering { local, writes: Vec::new() });
        let exit = self.looping(Loop::For, items.span, |this| {
            sequence.until(|item| this.bind(local, item, items).and_then(|()| this.run(body, state)))
        });
        let mut writes = self.gatherings.pop().expect("it was pushed above").writes;
        if let Some(refusal) = exit? {
            return Ok(Some(refusal));
        }
        self.untyped_site(items.span, &state.board).work(8 * writes.len())?;
        // The sort is stable, and puts a place just before its parts.
        writes.sort_by(|a, b| (a.place, &a.part).cmp(&(b.place, &b.part)));
        let is_whole = |pair: &&[Gathered]| {
            pair[0].place == pair[1].place && pair[0].part != pair[1].part && pair[1].part.starts_with(&pair[0].part)
        };
        if let Some([whole, part]) = writes.windows(2).find(is_whole) {
            return Err(self.conflict("both a place and a part of it", [whole, part], state));
        }
        for writes in writes.chunk_by(|a, b| a.place == b.place && a.part == b.part) {
            let (Gathered { place, part, span, .. }, value) = (&writes[0], self.outcome(writes, state)?);
            self.store(*place, part, value, *span, state)?;
        }
        Ok(None)
    }

    pub(super) fn defer(&mut self, deferred: &Deferred, span: Span, state: &State) -> Result<()> {
        let &Deferred { each, place, ref path, op, ref value } = deferred;
        let (part, value) = self.located(place, path, value, span, state)?;
        let (site, item) = (self.untyped_site(span, &state.board), self.locals[each].clone());
        let owner = self.gatherings.iter_mut().rfind(|own| own.local == each).expect("its `each` is under way");
        if owner.writes.len() == owner.writes.capacity() {
            site.reserve(size_of_val(&owner.writes[..]))?;
        }
        owner.writes.push(Gathered { place, part, op, value, item, span });
        Ok(())
    }

    /// The value that all the writes to one place leave there: first every `=`, then every `-=` and `+=`.
    fn outcome(&self, writes: &[Gathered], state: &State) -> Result<Value> {
        let with = |ops: &'static [Option<Binary>]| writes.iter().filter(move |write| ops.contains(&write.op));
        let first = with(&[None]).next();
        for (first, other) in first.into_iter().cycle().zip(with(&[None]).skip(1)) {
            if !order::equal(&first.value, &other.value, self.budget)? {
                return Err(self.conflict("different values to one place", [first, other], state));
            }
        }
        let mut value =
            first.map_or_else(|| self.part(writes[0].place, &writes[0].part, state), |first| first.value.clone());
        let Some(change) = writes.iter().find(|write| write.op.is_some()) else { return Ok(value) };
        let site = self.untyped_site(change.span, &state.board);
        if let Value::Tile(_) = value {
            let sum = sum(unary(Unary::Number, value, &site)?, writes, &site)?;
            return unary(Unary::NumberTile, sum, &site);
        }
        if value.is_scalar() {
            return sum(value, writes, &site);
        }
        let removals = with(&[Some(Binary::Remove), Some(Binary::Difference)]);
        for write in removals.chain(with(&[Some(Binary::Insert), Some(Binary::Union)])) {
            value = binary(write.op.expect("it is a change"), value, write.value.clone(), &site)?;
        }
        Ok(value)
    }

    #[cold]
    fn conflict(&self, what: &str, [first, second]: [&Gathered; 2], state: &State) -> Diagnostic {
        let site = self.untyped_site(first.span, &state.board);
        let target = |write: &Gathered| match (write.place, &write.part[..]) {
            (None, []) => "the board".to_owned(),
            (None, [index, ..]) => site.shown(&Value::Cell(state.board.shape().point(*index))),
            (Some(place), part) => {
                let name = match place {
                    Place::Var(var) => &self.model.state[var].name,
                    Place::Local(local) => &self.model.locals[local].name,
                };
                format!("{}`{name}`", if part.is_empty() { "" } else { "a part of " })
            }
        };
        let [one, other] = [first, second].map(|write| {
            format!("the item {} writes {} to {}", site.shown(&write.item), site.shown(&write.value), target(write))
        });
        let error = Diagnostic::spec("conflicting-writes", format!("`each` writes {what}"));
        match first.span == second.span {
            true => error.at(first.span, format!("{one}, and {other}")),
            false => error.at(second.span, other).at(first.span, one),
        }
        .with_help("its items act at the same time, so let only one write each place; `for` takes them in turn")
    }
}

/// An int with every `+=` and `-=` among the writes. Only the final sum can overflow.
fn sum(mut value: Value, writes: &[Gathered], site: &Site) -> Result<Value> {
    let mut change = 0;
    for write in writes {
        match (write.op, &write.value) {
            (None, _) => {}
            (Some(Binary::Add), Value::Int(int)) => change += i128::from(*int),
            (Some(_), Value::Int(int)) => change -= i128::from(*int),
            (Some(Binary::Add), infinite) => value = add(&value, infinite, site)?,
            (Some(_), infinite) => value = subtract(&value, infinite, site)?,
        }
    }
    let Value::Int(old) = value else { return Ok(value) };
    i64::try_from(i128::from(old) + change).map(Value::Int).map_err(|_| site.overflow(format!("{old} + {change}")))
}
