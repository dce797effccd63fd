//! Random scripts written with no regard for types: whatever the checker accepts must be a consistent model.

use fastrand::Rng;

use crate::check::compile;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Model, Node, Place, StmtKind, Type, Unary};
use crate::{Engine, Options, Spec};

const HEADS: [(&str, &str); 2] = [
    ("input { grid }\nsymbols { one '1'; many '2'..='9' }", "12\n34"),
    ("input { grid 2 by 2 of numbers }\nsymbols { one 1; many 2..=9 }", "1 2 3 4"),
];
const RULES: &str = "state { here = top_left }\nmove step(d in [right, down]) { go d }\n\
                     fn plus(x, y) = x + y\nfn none() = {}";
const LEAVES: &[&str] =
    &["1", "2", "up", "here", "true", "'1'", "one", "many", "\"t\"", "[]", "{}", "none()", "a", "a", "b", "b", "c"];
/// Each `_` is an operand, and each `$` an operand that can see `x`.
const FORMS: &[&str] = &[
    "_ + _",
    "_ + _",
    "_ - _",
    "_ * _",
    "-_",
    "_ == _",
    "_ < _",
    "_ in _",
    "_ is _",
    "_ is _ | _",
    "_..=_",
    "_ else _",
    "if true { _ } else { _ }",
    "[_]",
    "{_}",
    "[_, _]",
    "_[0]",
    "_[_]",
    "grid[here]",
    "_.row",
    "_.left",
    "_.value",
    "count(_)",
    "cells(_)",
    "min(_)",
    "max(_, _)",
    "sum(_)",
    "any(_)",
    "sort(_)",
    "join(_)",
    "plus(_, _)",
    "[$ for x in _]",
    "{$ for x in _}",
    "min($ for x in _)",
    "reachable _",
    "min cost per cell",
];

fn fill(form: &str, rng: &mut Rng, depth: usize, sees_x: bool) -> String {
    let part = |char| match char {
        '_' | '$' => operand(rng, depth, sees_x || char == '$'),
        other => other.to_string(),
    };
    form.chars().map(part).collect()
}

fn operand(rng: &mut Rng, depth: usize, sees_x: bool) -> String {
    match rng.choice(FORMS).filter(|_| depth > 0 && rng.u8(..3) > 0) {
        Some(form) => format!("({})", fill(form, rng, depth - 1, sees_x)),
        None if sees_x && rng.bool() => "x".to_owned(),
        None => (*rng.choice(LEAVES).unwrap()).to_owned(),
    }
}

#[test]
fn an_accepted_spec_has_consistent_types() {
    let (mut rng, mut accepted) = (Rng::with_seed(1), 0);
    let rounds = 2000;
    for _ in 0..rounds {
        let (head, input) = HEADS[rng.usize(..2)];
        let forms =
            ["print _", "print _", "a += _", "b += _", "b -= _", "a = _", "c = _", "c[0] = _", "grid[here] = _"];
        let body: Vec<_> =
            (0..rng.usize(1..=3)).map(|_| fill(forms[rng.usize(..forms.len())], &mut rng, 2, false)).collect();
        let body = body.join("\n");
        let text =
            format!("puzzle \"T\"\n{head}\n{RULES}\nanswer {{\nlet a = []; let b = {{}}; let c = [[]]\n{body}\n}}");
        let checked = compile(&text);
        let Some(model) = checked.model else {
            assert!(checked.diagnostics.iter().any(|diagnostic| diagnostic.is_error()), "{text}");
            continue;
        };
        accepted += 1;
        for stmt in &model.answer {
            stmt.walk(&mut |node| assert!(is_consistent(&model, node), "{text}"));
        }
        // The evaluator panics on a value of the wrong type; an error at run time is fine.
        let _ = Spec::compile(&text).unwrap().solve(input, &Options::new().engine(Engine::Reference));
    }
    assert!(accepted > rounds / 10, "only {accepted} were accepted");
}

fn is_consistent(model: &Model, node: Node) -> bool {
    match node {
        Node::Expr(expr) => has_right_type(model, expr),
        Node::Stmt(stmt) => match &stmt.kind {
            StmtKind::Assign(Place::Local(local), value) => model.locals[*local].ty == value.ty,
            StmtKind::AssignItem(Place::Local(local), _, item) => model.locals[*local].ty.item() == Some(&item.ty),
            StmtKind::Write(_, tile) => tile.ty == Type::Tile,
            _ => true,
        },
    }
}

fn has_right_type(model: &Model, expr: &Expr) -> bool {
    let ty = &expr.ty;
    let is_bound = |clause: &Clause| match clause {
        Clause::For(local, items) => items.ty.item() == Some(&model.locals[*local].ty),
        Clause::If(condition) => condition.ty == Type::Bool,
    };
    match &expr.kind {
        ExprKind::Local(local) => model.locals[*local].ty == *ty,
        ExprKind::List(items) | ExprKind::Set(items) => {
            ty.item().is_some_and(|ty| items.iter().all(|item| item.ty == *ty))
        }
        ExprKind::If(_, a, b) | ExprKind::Else(a, b) => *ty == Type::Text || (a.ty == *ty && b.ty == *ty),
        ExprKind::Call(bound, body) => {
            body.ty == *ty && bound.iter().all(|(local, arg)| model.locals[*local].ty == arg.ty)
        }
        ExprKind::Fold(Fold::List | Fold::Set, clauses, item) => {
            clauses.iter().all(is_bound) && ty.item() == Some(&item.ty)
        }
        ExprKind::Fold(_, clauses, item) => clauses.iter().all(is_bound) && item.ty == *ty,
        ExprKind::Is(subject, pattern) => {
            let is_tiles = |part: &Expr| part.ty.item().unwrap_or(&part.ty) == &Type::Tile;
            matches!(subject.ty, Type::Cell | Type::Tile) && pattern.computed.iter().all(is_tiles)
        }
        ExprKind::Unary(Unary::Min | Unary::Max | Unary::Sum, items) => items.ty.item() == Some(ty),
        ExprKind::Unary(Unary::Sort, items) => items.ty.item() == ty.item(),
        ExprKind::Unary(Unary::NumberTile | Unary::Negate, int) => int.ty == Type::Int,
        ExprKind::Binary(op, a, b) => match op {
            Binary::Insert | Binary::Remove => a.ty == *ty && ty.item() == Some(&b.ty),
            Binary::Shift | Binary::Unshift => matches!(b.ty, Type::Dir | Type::Cell),
            Binary::Scale => (&a.ty, &b.ty) == (&Type::Dir, &Type::Int),
            Binary::In => b.ty.item() == Some(&a.ty),
            Binary::Index => a.ty.item() == Some(ty) && b.ty == Type::Int,
            Binary::Lookup => b.ty == Type::Cell,
            Binary::Range | Binary::RangeInclusive => a.ty == b.ty && ty.item() == Some(&a.ty),
            Binary::Equal | Binary::Less => a.ty == b.ty,
            _ => a.ty == *ty && b.ty == *ty,
        },
        _ => true,
    }
}
