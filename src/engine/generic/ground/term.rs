//! Terms: values as functions of the state in which a move begins.
//!
//! A term stands for an expression under a `Condition`. In each state that meets the condition, and in which the
//! expression has a value, the term gives that value or is `Unknown`. Nothing is claimed where the expression raises an
//! error. That lets both sides of an `and` or an `if` be turned into terms, although only one may be evaluated.

use std::rc::Rc;

use super::{Condition, Flow, Fluent, Grounder, Values, board, collections};
use crate::diagnostic::Cause;
use crate::engine::generic::ir::{Expr, Kind, Op, Place};
use crate::engine::generic::report::Missed;
use crate::model::{Binary, Type, Unary};
use crate::value::Value;

/// An operation that would make more items than this is not followed.
const MAX_ITEMS: u64 = 1 << 16;
/// The largest domain whose tests for one value are all kept.
const MAX_SHARED: usize = 1 << 10;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Known(Value),
    Unknown,
    /// The expression raises an error in every such state.
    Failed,
    /// A function of one fluent, by the place of its value. `None` is an error, or a value that is ruled out.
    Of(Fluent, Rc<[Option<Value>]>),
    Not(Rc<Term>),
    All(Rc<[Term]>),
    /// A condition and two values.
    If(Rc<[Term; 3]>),
    List(Guarded),
    /// Its items are `Known`, and ascend.
    Set(Guarded),
    /// The set variable with this index, but for some fluents that are now true or false; the last mention holds.
    Members(usize, Rc<[(Fluent, bool)]>),
    Record(u32, Rc<[Term]>),
    /// A table of the board's shape, in reading order.
    Tiles(Rc<[Term]>),
    /// An operation whose operands depend on several fluents.
    Apply(Rc<Expr>, Rc<[Term]>),
}

/// Items, each after the condition under which it is there.
pub(super) type Guarded = Rc<[(Term, Term)]>;

impl Term {
    pub(super) const TRUE: Term = Term::Known(Value::Bool(true));
    pub(super) const FALSE: Term = Term::Known(Value::Bool(false));

    pub(super) fn value(&self) -> Option<&Value> {
        if let Term::Known(value) = self { Some(value) } else { None }
    }

    pub(super) fn truth(&self) -> Option<bool> {
        if let Term::Known(Value::Bool(truth)) = self { Some(*truth) } else { None }
    }

    pub(super) fn not(self) -> Term {
        match self {
            Term::Known(value) => Term::Known(Value::Bool(value == Value::Bool(false))),
            Term::Not(inner) => Rc::unwrap_or_clone(inner),
            Term::Unknown | Term::Failed => self,
            _ => Term::Not(self.into()),
        }
    }

    pub(super) fn all(parts: impl IntoIterator<Item = Term>) -> Term {
        let mut open: Vec<Term> = parts.into_iter().filter(|part| part.truth() != Some(true)).collect();
        match open.len() {
            _ if open.iter().any(|part| part.truth() == Some(false)) => Term::FALSE,
            0 => Term::TRUE,
            _ if open.len() == 1 || open.iter().all(|part| matches!(part, Term::Failed)) => open.swap_remove(0),
            _ => Term::All(open.into()),
        }
    }

    pub(super) fn any(parts: impl IntoIterator<Item = Term>) -> Term {
        Term::all(parts.into_iter().map(Term::not)).not()
    }

    pub(super) fn list(items: impl IntoIterator<Item = (Term, Term)>) -> Term {
        Term::collection(items, Value::list, Term::List)
    }

    pub(super) fn set(items: impl IntoIterator<Item = (Term, Term)>) -> Term {
        Term::collection(items, Value::set, Term::Set)
    }

    fn collection(
        items: impl IntoIterator<Item = (Term, Term)>,
        known: fn(Vec<Value>) -> Value,
        open: fn(Guarded) -> Term,
    ) -> Term {
        let items: Guarded = items.into_iter().filter(|(guard, _)| guard.truth() != Some(false)).collect();
        let values = items.iter().map(|(guard, item)| guard.truth().and(item.value().cloned())).collect();
        match values {
            Some(values) => Term::Known(known(values)),
            None => open(items),
        }
    }

    pub(super) fn record(id: u32, fields: Vec<Term>) -> Term {
        match fields.iter().map(|field| field.value().cloned()).collect::<Option<Vec<Value>>>() {
            Some(values) => Term::Known(Value::Record(id, values.into())),
            None => Term::Record(id, fields.into()),
        }
    }

    /// Whether it is nested more than `levels` deep. `visited` counts the terms looked at.
    pub(super) fn is_deeper_than(&self, levels: usize, visited: &mut usize) -> bool {
        *visited += 1;
        let mut is_deep = |part: &Term| levels == 0 || part.is_deeper_than(levels - 1, visited);
        match self {
            Term::Not(inner) => is_deep(inner),
            Term::If(parts) => parts.iter().any(is_deep),
            Term::All(parts) | Term::Record(_, parts) | Term::Tiles(parts) | Term::Apply(_, parts) => {
                parts.iter().any(is_deep)
            }
            Term::List(items) | Term::Set(items) => items.iter().any(|(guard, item)| is_deep(guard) || is_deep(item)),
            Term::Known(_) | Term::Unknown | Term::Failed | Term::Of(..) | Term::Members(..) => false,
        }
    }

    /// Calls `visit` on the term and on each one inside it, parents first.
    pub(super) fn walk<'t>(&'t self, visit: &mut impl FnMut(&'t Term)) {
        visit(self);
        match self {
            Term::Not(inner) => inner.walk(visit),
            Term::If(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Term::All(parts) | Term::Record(_, parts) | Term::Tiles(parts) | Term::Apply(_, parts) => {
                parts.iter().for_each(|part| part.walk(visit))
            }
            Term::List(items) | Term::Set(items) => {
                items.iter().flat_map(|(guard, item)| [guard, item]).for_each(|part| part.walk(visit))
            }
            Term::Known(_) | Term::Unknown | Term::Failed | Term::Of(..) | Term::Members(..) => {}
        }
    }
}

/// What a run knows of the state as it now is.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// On the state in which the move began.
    pub(super) condition: Condition,
    /// The locals, and the variables that have been assigned.
    pub(super) places: Vec<(Place, Term)>,
    /// The cells that have been written, each once.
    pub(super) tiles: Vec<(Fluent, Term)>,
}

/// Sets the term of a key in one of a `Scope`'s lists.
pub(super) fn put<K: PartialEq>(terms: &mut Vec<(K, Term)>, key: K, term: Term) {
    match terms.iter_mut().find(|(own, _)| *own == key) {
        Some((_, old)) => *old = term,
        None => terms.push((key, term)),
    }
}

/// Gives `Unknown`, and notes the first source to do so for `explain`.
pub(super) fn unknown(cx: &mut Grounder<'_, '_>) -> Term {
    cx.unknown.get_or_insert_with(|| Missed::at(cx.span, "this depends on too much of the state at once"));
    Term::Unknown
}

pub(super) fn allowed<'c>(cx: &'c Grounder<'_, '_>, condition: &'c Condition, fluent: Fluent) -> &'c Values {
    condition.get(fluent).unwrap_or(&cx.fluents.owner(fluent).all)
}

/// The value of a fluent when the move began.
pub(super) fn read(cx: &Grounder<'_, '_>, fluent: Fluent, condition: &Condition) -> Term {
    function_of(cx, fluent, &cx.fluents.owner(fluent).identity, condition)
}

/// `Term::Of`, unless the function is constant where the condition holds.
fn function_of(cx: &Grounder<'_, '_>, fluent: Fluent, table: &Rc<[Option<Value>]>, condition: &Condition) -> Term {
    let mut values = allowed(cx, condition, fluent).iter().filter_map(|place| table[usize::from(place)].as_ref());
    match values.next() {
        None => Term::Failed,
        Some(first) if values.all(|other| other == first) => Term::Known(first.clone()),
        Some(_) => Term::Of(fluent, Rc::clone(table)),
    }
}

/// The term made as simple as it can be under a condition that is narrower than the one that it was made under.
pub(super) fn narrow(cx: &mut Grounder<'_, '_>, term: &Term, scope: &Scope) -> Flow<Term> {
    cx.effort.spend(2)?;
    let each = |cx: &mut Grounder<'_, '_>, terms: &[Term]| -> Flow<Vec<Term>> {
        terms.iter().map(|own| narrow(cx, own, scope)).collect()
    };
    let pairs = |cx: &mut Grounder<'_, '_>, items: &[(Term, Term)]| -> Flow<Vec<(Term, Term)>> {
        items.iter().map(|(guard, item)| Ok((narrow(cx, guard, scope)?, narrow(cx, item, scope)?))).collect()
    };
    Ok(match term {
        Term::Known(_) | Term::Unknown | Term::Failed => term.clone(),
        Term::Of(fluent, table) => function_of(cx, *fluent, table, &scope.condition),
        Term::Not(inner) => narrow(cx, inner, scope)?.not(),
        Term::All(parts) => Term::all(each(cx, parts)?),
        Term::If(parts) => match narrow(cx, &parts[0], scope)? {
            Term::Known(truth) => narrow(cx, &parts[if truth == Value::Bool(true) { 1 } else { 2 }], scope)?,
            test @ (Term::Unknown | Term::Failed) => test,
            test => Term::If([test, narrow(cx, &parts[1], scope)?, narrow(cx, &parts[2], scope)?].into()),
        },
        Term::List(items) => Term::list(pairs(cx, items)?),
        Term::Set(items) => Term::set(pairs(cx, items)?),
        Term::Members(..) => Term::set(collections::items(cx, term, scope)?.expect("it is a set").to_vec()),
        Term::Record(id, fields) => Term::record(*id, each(cx, fields)?),
        Term::Tiles(tiles) => Term::Tiles(each(cx, tiles)?.into()),
        Term::Apply(node, operands) => {
            let operands = each(cx, operands)?;
            apply(cx, node, operands, scope)?
        }
    })
}

/// A node for an operation that the spec does not have, and that gives a bool.
pub(super) fn test(cx: &Grounder<'_, '_>, op: Op) -> Expr {
    Expr::new(Kind::Apply(op), [], Type::Bool, cx.span)
}

/// The term of an operation. Only the node's operation and type are used.
pub(super) fn apply(cx: &mut Grounder<'_, '_>, node: &Expr, operands: Vec<Term>, scope: &Scope) -> Flow<Term> {
    let op = node.op().expect("the node is an operation");
    if operands.iter().any(|operand| matches!(operand, Term::Failed)) {
        return Ok(Term::Failed);
    }
    if let Some(term) = board::apply(cx, node, &operands, scope)? {
        return Ok(term);
    }
    if operands.iter().any(|operand| operand.value().is_none())
        && let Some(term) = collections::apply(cx, node, &operands, scope)?
    {
        return Ok(term);
    }
    if *op == Op::Unary(Unary::Not) {
        return Ok(operands[0].clone().not());
    }
    pointwise(cx, node, operands, &scope.condition)
}

/// The term of an operation that does not look at a changing board, from the evaluator's meaning of it.
pub(super) fn pointwise(
    cx: &mut Grounder<'_, '_>,
    node: &Expr,
    operands: Vec<Term>,
    condition: &Condition,
) -> Flow<Term> {
    let mut only = None;
    for operand in &operands {
        match operand {
            Term::Known(_) => {}
            Term::Unknown | Term::Failed => return Ok(operand.clone()),
            Term::Of(fluent, _) if *only.get_or_insert(*fluent) == *fluent => {}
            _ => {
                let bare = Expr::new(node.kind.clone(), [], node.ty.clone(), node.span);
                return Ok(Term::Apply(bare.into(), operands.into()));
            }
        }
    }
    let at = |place: u16| -> Option<Vec<Value>> {
        let value = |operand: &Term| match operand {
            Term::Of(_, table) => table[usize::from(place)].clone(),
            _ => operand.value().cloned(),
        };
        operands.iter().map(value).collect()
    };
    let Some(fluent) = only else { return evaluate(cx, node, at(0).expect("all are known")) };
    let variable = cx.fluents.owner(fluent);
    // Each piece of a list may be compared with each cell, so those tables are made once.
    if let (
        Some(Op::Binary(Binary::Equal)),
        [Term::Of(_, table), Term::Known(value)] | [Term::Known(value), Term::Of(_, table)],
    ) = (node.op(), &operands[..])
        && Rc::ptr_eq(table, &variable.identity)
    {
        let Some(place) = variable.place_of(value) else { return Ok(Term::FALSE) };
        let new = || (0..table.len()).map(|own| Some(Value::Bool(own == usize::from(place)))).collect();
        cx.effort.spend(4 + if table.len() > MAX_SHARED { table.len() } else { table.len() / 16 })?;
        let table = if table.len() > MAX_SHARED {
            new()
        } else {
            Rc::clone(cx.equalities.entry((table.len(), place)).or_insert_with(new))
        };
        return Ok(function_of(cx, fluent, &table, condition));
    }
    let mut table = vec![None; variable.domain.len()];
    cx.effort.spend(table.len() / 2)?;
    for place in allowed(cx, condition, fluent).clone().iter() {
        match at(place).map(|values| evaluate(cx, node, values)).transpose()? {
            Some(Term::Known(value)) => table[usize::from(place)] = Some(value),
            Some(Term::Unknown) => return Ok(Term::Unknown),
            _ => {}
        }
    }
    Ok(function_of(cx, fluent, &table.into(), condition))
}

/// Gives `Known`, `Failed` or `Unknown`.
fn evaluate(cx: &mut Grounder<'_, '_>, node: &Expr, operands: Vec<Value>) -> Flow<Term> {
    let op = node.op().expect("the node is an operation");
    if let (Op::Is(pattern), [Value::Tile(tile)]) = (op, &operands[..]) {
        cx.effort.spend(3)?;
        return Ok(Term::Known(Value::Bool(pattern.fixed.contains(*tile))));
    }
    if is_vast(op, &operands) {
        return Ok(unknown(cx));
    }
    let before = cx.effort.budget.work();
    let result = op.apply(operands, node, cx.evaluator, &cx.start.board);
    cx.effort.spend(6 + (cx.effort.budget.work() - before) as usize)?;
    match result {
        Ok(value) => Ok(Term::Known(value)),
        Err(limit) if limit.cause() == Cause::Limit => Err(limit.into()),
        Err(_) => cx.effort.spend(30).map(|()| Term::Failed).map_err(Into::into),
    }
}

/// Whether the result may be too large to build. The evaluator and the kernels loop over such a result without building
/// it, so a move may be legal although building it would fail.
fn is_vast(op: &Op, operands: &[Value]) -> bool {
    let code = |value: &Value| match value {
        Value::Int(int) => Some(*int),
        Value::Tile(tile) => Some(tile.code()),
        _ => None,
    };
    match (op, operands) {
        (Op::Binary(Binary::Range | Binary::RangeInclusive), [first, last]) => {
            code(first).zip(code(last)).is_none_or(|(first, last)| first < last && first.abs_diff(last) > MAX_ITEMS)
        }
        (Op::Binary(Binary::Repeat), [items, times]) => {
            code(times).is_none_or(|times| times.saturating_mul(items.count() as i64) > MAX_ITEMS as i64)
        }
        (Op::Binary(Binary::Box), [a, b]) => {
            let sides = a.point().parts().into_iter().zip(b.point().parts());
            sides.fold(1u64, |cells, (a, b)| cells.saturating_mul(a.abs_diff(b).saturating_add(1))) > MAX_ITEMS
        }
        (Op::Binary(Binary::Subsets), [items, size]) => {
            let size = code(size).unwrap_or(i64::MAX).clamp(0, 64) as u32;
            items.count() > 16 && (items.count() as u64).saturating_pow(size) > MAX_ITEMS
        }
        (Op::Unary(Unary::Orderings), [items]) => items.count() > 8,
        _ => false,
    }
}
