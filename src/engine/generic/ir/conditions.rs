//! One form for each condition.
//!
//! In it `not` stands only directly on a test that has no opposite; order is `<` or `<=`; a constant is on the right of
//! `==`; a test of a tile against fixed tiles is `is`; and whether there are any items is `count(…) == 0` for what has
//! a count at hand, and `Exists` for a generator.

use super::simplify::simplify_node;
use super::{Expr, Kind, Op, Pattern, Usage};
use crate::model::{Binary, Measure, Scan, Type, Unary};
use crate::value::{TileSet, Value};

/// The negation of a condition, in normal form if that is.
pub(in crate::engine::generic) fn not(mut condition: Expr) -> Expr {
    let compared = |op: Binary| Kind::Apply(Op::Binary(op));
    condition.kind = match condition.kind {
        Kind::Const(Value::Bool(truth)) => Kind::Const(Value::Bool(!truth)),
        Kind::Apply(Op::Unary(Unary::Not)) => return condition.args.remove(0),
        Kind::Apply(Op::Binary(Binary::Equal)) => compared(Binary::NotEqual),
        Kind::Apply(Op::Binary(Binary::NotEqual)) => compared(Binary::Equal),
        Kind::Apply(Op::Binary(Binary::Less)) => {
            return normalise(Expr { kind: compared(Binary::GreaterOrEqual), ..condition });
        }
        Kind::Apply(Op::Binary(Binary::LessOrEqual)) => {
            return normalise(Expr { kind: compared(Binary::Greater), ..condition });
        }
        Kind::And | Kind::Or => {
            condition.args = condition.args.into_iter().map(not).collect();
            condition.kind = if condition.kind == Kind::And { Kind::Or } else { Kind::And };
            return normalise(condition);
        }
        _ => return condition.unary(Unary::Not, Type::Bool),
    };
    condition
}

/// The operands of a chain of `and`s.
pub(in crate::engine::generic) fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    if condition.kind == Kind::And { condition.args.iter().flat_map(conjuncts).collect() } else { vec![condition] }
}

/// Brings a node to normal form, given that its operands are.
pub(super) fn normalise(mut expr: Expr) -> Expr {
    match expr.kind {
        Kind::And | Kind::Or => connective(expr),
        Kind::If => choice(expr),
        Kind::Exists => exists(expr),
        Kind::Apply(Op::Unary(Unary::Not)) => Expr { span: expr.span, ..not(expr.args.remove(0)) },
        Kind::Apply(Op::Unary(Unary::Count)) => count(expr),
        Kind::Apply(Op::Binary(op @ (Binary::Greater | Binary::GreaterOrEqual))) => {
            expr.args.swap(0, 1);
            let op = if op == Binary::Greater { Binary::Less } else { Binary::LessOrEqual };
            order(Expr { kind: Kind::Apply(Op::Binary(op)), ..expr })
        }
        Kind::Apply(Op::Binary(Binary::Less | Binary::LessOrEqual)) => order(expr),
        Kind::Apply(Op::Binary(Binary::Equal)) => equality(expr),
        Kind::Apply(Op::Binary(Binary::NotEqual)) => {
            not(equality(Expr { kind: Kind::Apply(Op::Binary(Binary::Equal)), ..expr }))
        }
        Kind::Apply(Op::Binary(Binary::In)) => membership(expr),
        _ => expr,
    }
}

fn connective(mut expr: Expr) -> Expr {
    let deciding = Value::Bool(expr.kind == Kind::Or);
    match (expr.args[0].value(), expr.args[1].value()) {
        (Some(first), _) => return expr.args.swap_remove(usize::from(*first != deciding)),
        (_, Some(second)) if *second != deciding => return expr.args.swap_remove(0),
        (_, Some(_)) if !Usage::of(&expr.args[0]).may_fail => return expr.args.swap_remove(1),
        _ => {}
    }
    // `c is A or c is B` is `c is A | B`, and likewise for the negations under `and`.
    let test = |side: &'_ Expr| {
        let side = if expr.kind == Kind::Or { side } else { side.operand(Unary::Not)? };
        if let (Some(Op::Is(pattern)), [subject]) = (side.op(), &side.args[..]) {
            Some((subject.clone(), pattern.fixed.clone()))
        } else {
            None
        }
    };
    match (test(&expr.args[0]), test(&expr.args[1])) {
        (Some((subject, a)), Some((same, b))) if subject == same => {
            let either = Expr { span: expr.span, ..is(subject, a.union(&b)) };
            if expr.kind == Kind::Or { either } else { not(either) }
        }
        _ => expr,
    }
}

fn is(subject: Expr, fixed: TileSet) -> Expr {
    subject.with(Kind::Apply(Op::Is(Pattern { fixed, parts: Vec::new() })), [], Type::Bool)
}

fn choice(mut expr: Expr) -> Expr {
    if let Some(truth) = expr.args[0].value() {
        return expr.args.swap_remove(if *truth == Value::Bool(true) { 1 } else { 2 });
    }
    if let Some(side) = [1, 2].into_iter().find(|side| matches!(expr.args[*side].value(), Some(Value::Bool(_)))) {
        let truth = expr.args.remove(side).value() == Some(&Value::Bool(true));
        let condition = expr.args.remove(0);
        expr.args.insert(0, if truth == (side == 1) { condition } else { not(condition) });
        return connective(Expr { kind: if truth { Kind::Or } else { Kind::And }, ..expr });
    }
    // Two `if` clauses are one with `and`.
    if expr.args[2].is_empty() && expr.args[1].as_filter().is_some() {
        let mut inner = expr.args.remove(1);
        inner.args[0] = connective(expr.args.remove(0).with(Kind::And, [inner.args[0].clone()], Type::Bool));
        return inner;
    }
    expr
}

/// Whether the list is a generator, whose items are made one at a time.
fn is_generator(list: &Expr) -> bool {
    matches!(list.kind, Kind::For(_))
}

fn exists(mut expr: Expr) -> Expr {
    let list = expr.args.remove(0);
    match every_item_once(&list) {
        Some(items) => not(is_none(items.clone())),
        None => list.with(Kind::Exists, [], Type::Bool),
    }
}

/// For a generator that makes one item of each item of a list and cannot fail, that list.
fn every_item_once(list: &Expr) -> Option<&Expr> {
    let is_one = |body: &Expr| {
        body.value().map_or(body.op() == Some(&Op::List) && body.args.len() == 1, |items| items.count() == 1)
    };
    let is_plain = is_generator(list) && is_one(&list.args[1]) && !Usage::of(&list.args[1]).may_fail;
    is_plain.then(|| &list.args[0]).filter(|items| !items.is_range())
}

fn count(mut expr: Expr) -> Expr {
    if let Some(items) = every_item_once(&expr.args[0]) {
        expr.args = vec![items.clone()];
        return count(expr);
    }
    if let Some(Op::Scan(Scan::Cells, pattern)) = expr.args[0].op() {
        return Expr {
            kind: Kind::Apply(Op::Scan(Scan::Count, pattern.clone())),
            args: expr.args.remove(0).args,
            ..expr
        };
    }
    expr
}

/// Whether a list or a set has no items.
fn is_none(items: Expr) -> Expr {
    match items.op() {
        Some(Op::ToSet) => is_none(items.args.into_iter().next().expect("the list")),
        _ if is_generator(&items) => not(exists(items.with(Kind::Exists, [], Type::Bool))),
        _ => {
            let zero = Expr::int(0, items.span);
            count(items.unary(Unary::Count, Type::Int)).binary(Binary::Equal, zero, Type::Bool)
        }
    }
}

fn is_count(expr: &Expr) -> bool {
    matches!(expr.op(), Some(Op::Unary(Unary::Count) | Op::Scan(Scan::Count, _)))
}

fn order(mut expr: Expr) -> Expr {
    let is_strict = expr.operands(Binary::Less).is_some();
    let int = |side: &Expr| if let Some(Value::Int(int)) = side.value() { Some(*int) } else { None };
    let is_zero =
        |count: Expr, span| equality(Expr { span, ..count.binary(Binary::Equal, Expr::int(0, span), Type::Bool) });
    match (int(&expr.args[0]), int(&expr.args[1])) {
        (Some(a), Some(b)) => Expr::bool(a < b || (a == b && !is_strict), expr.span),
        (_, Some(most)) if most == i64::from(is_strict) && is_count(&expr.args[0]) => {
            is_zero(expr.args.remove(0), expr.span)
        }
        (Some(least), _) if least == i64::from(!is_strict) && is_count(&expr.args[1]) => {
            not(is_zero(expr.args.remove(1), expr.span))
        }
        _ => expr,
    }
}

fn equality(mut expr: Expr) -> Expr {
    if expr.args[0].value().is_some() {
        expr.args.swap(0, 1);
    }
    let (span, Some(constant)) = (expr.span, expr.args[1].value().cloned()) else { return expr };
    let normal = match constant {
        Value::Bool(true) => expr.args.remove(0),
        Value::Bool(false) => not(expr.args.remove(0)),
        Value::Tile(tile) => is(expr.args.remove(0), TileSet::one(tile)),
        Value::Int(0) if let Some(items) = expr.args[0].operand(Unary::Count) => is_none(items.clone()),
        _ if expr.args[1].is_empty() => is_none(expr.args.remove(0)),
        _ => expr,
    };
    Expr { span, ..normal }
}

fn membership(mut expr: Expr) -> Expr {
    let items = expr.args.remove(1);
    match (items.op(), items.value()) {
        (Some(Op::Measure(Measure::Cells)), _) => expr.kind = Kind::Apply(Op::Unary(Unary::Inside)),
        (Some(Op::Scan(Scan::Cells, pattern)), _) => {
            expr.kind = Kind::Apply(Op::Is(pattern.clone()));
            expr.args.extend(items.args);
        }
        (_, Some(all)) if expr.args[0].ty == Type::Tile && all.count() <= 64 => {
            let tiles = all
                .items()
                .filter_map(|item| if let Value::Tile(tile) = item { Some(TileSet::one(tile)) } else { None });
            return Expr {
                span: expr.span,
                ..is(expr.args.remove(0), tiles.fold(TileSet::default(), |a, b| a.union(&b)))
            };
        }
        (Some(Op::List), _) if items.args.len() == 1 => {
            expr.args.extend(items.args);
            return simplify_node(Expr { kind: Kind::Apply(Op::Binary(Binary::Equal)), ..expr });
        }
        _ => expr.args.push(items),
    }
    expr
}
