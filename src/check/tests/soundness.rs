//! Random scripts written with no regard for types: whatever the checker accepts must be a consistent model.

use fastrand::Rng;

use crate::check::compile;
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Model, Node, Place, StmtKind, Type, Unary};
use crate::value::Value;
use crate::{Engine, Options, Spec};

const HEADS: [(&str, &str); 3] = [
    ("input { grid }\nsymbols { one '1'; many '2'..='9' }", "12\n34"),
    ("input { grid 2 by 2 of numbers }\nsymbols { one 1; many 2..=9 }", "1 2 3 4"),
    ("symbols { one '1'; many '2'..='9' }\nfn make() { grid = picture(\"12\") }", ""),
];
const RULES: &str = "state { here = top_left }\nmove step(d in [right, down]) { go d }\n\
                     fn plus(x, y) = x + y\nfn none() = {}\nfn put(x) { grid[here] = x }";
const LEAVES: &[&str] = &[
    "1", "2", "up", "here", "true", "'1'", "one", "many", "\"t\"", "[]", "{}", "none()", "a", "a", "b", "b", "c", "r",
    "t", "grid", "infinity",
];
const STATEMENTS: &[&str] = &[
    "print _",
    "print _",
    "print _",
    "print _",
    "a += _",
    "b += _",
    "b -= _",
    "a = _",
    "c = _",
    "c[0] = _",
    "grid[here] = _",
    "grid[here] += _",
    "grid = _",
    "put(_)",
    "a *= _",
    "r.f = _",
    "r.f += _",
    "t[here] = _",
    "t[here] += _",
    "t = _",
    "(a, b) = _",
    "(r.f, c[0]) = (_, _)",
    "take step(_)",
    "each x in _ { b += $ }",
    "each x in [1, 2] { t[here] -= $ }",
    "each x in [_] { grid[here] += $; r = r }",
    "each x in [1] { grid = $ }",
    "each x in [1] { r.f = $ }",
    "for (x, y) in _ { print $ }",
    "suppose { grid = _; print _ }",
    "print f(_)",
    "print f(_)",
    "print f(_), f(_)",
];
/// The bodies of `f(x)`, which calls `g(x, 2)`.
const RECURSIONS: &[&str] = &[
    "= if n == 0 { $ } else { g(x, n - 1) }",
    "= if n == 0 { $ } else { g(x, n - 1) + $ }",
    "= if n > 0 { $ + g($, n - 1) } else { $ }",
    "= [$ for k in 0..n for x in g(x, k)]",
    "= {$ for k in 0..n for x in [g(x, k)]} + $",
    "{ if n == 0 { return $ }; let x = g(x, n - 1); return $ }",
];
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
    "min peak distinct _",
    "reachable here from grid = _",
    "(_, _)",
    "(f = _)",
    "_.f",
    "_.rows",
    "_.letter",
    "_ & _",
    "_[_..]",
    "_[..=_]",
    "reverse(_)",
    "set(_)",
    "index(_, _)",
    "subsets(_, 1)",
    "orderings(_)",
    "steps(_)",
    "sign(_)",
    "pow(_, _)",
    "bit(_, _)",
    "distance(_, _)",
    "join(_, _)",
    "box(_)",
    "box(_, _)",
    "regions(_)",
    "regions(_, _)",
    "region(here, _, _)",
    "table(_)",
    "table($ for x in _)",
    "table($ for x in [here])",
    "picture(_)",
    "mirror(_)",
    "[$ for (x, y) in _]",
    "[_] * 2",
    "_[here]",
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
        let (head, input) = HEADS[rng.usize(..HEADS.len())];
        let depth = rng.usize(1..=2);
        let body: Vec<_> =
            (0..rng.usize(1..=2)).map(|_| fill(rng.choice(STATEMENTS).unwrap(), &mut rng, depth, false)).collect();
        let body = body.join("\n");
        let recursion = if body.contains("print f(") {
            fill(rng.choice(RECURSIONS).unwrap(), &mut rng, depth - 1, false)
        } else {
            "= x".to_owned()
        };
        let values = "let a = []; let b = {}; let c = [[]]; let r = (f = []); let t = table({} for c in [cell(0, 0)])";
        let functions = format!("fn f(x) = g(x, 2)\nfn g(x, n) {recursion}");
        let text = format!("puzzle \"T\"\n{head}\n{RULES}\n{values}\n{functions}\nanswer {{\n{values}\n{body}\n}}");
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
            StmtKind::AssignItem(Place::Local(local), path, item) => {
                path.iter().try_fold(model.locals[*local].ty.clone(), |whole, step| part(&whole, step))
                    == Some(item.ty.clone())
            }
            StmtKind::ReplaceBoard(table) => table.ty == Type::Grid,
            StmtKind::Write(_, tile) => tile.ty == Type::Tile,
            _ => true,
        },
    }
}

/// The type of what an index, a cell or a field's number selects.
fn part(whole: &Type, selector: &Expr) -> Option<Type> {
    match (whole, &selector.kind, &selector.ty) {
        (Type::List(item), _, Type::Int) | (Type::Table(item), _, Type::Cell) => Some((**item).clone()),
        (Type::Grid, _, Type::Cell) => Some(Type::Tile),
        (Type::Costs, _, Type::Cell) => Some(Type::Int),
        (Type::Record(_, fields), ExprKind::Const(Value::Int(place)), _) => fields.get(*place as usize).cloned(),
        _ => None,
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
        ExprKind::Record(fields) => {
            matches!(ty, Type::Record(_, types) if fields.iter().map(|field| &field.ty).eq(types.iter()))
        }
        ExprKind::Field(record, place) => matches!(&record.ty, Type::Record(_, types) if types[*place] == *ty),
        ExprKind::Recursive(function, args) => {
            let types = function.parameters.iter().map(|local| &model.locals[*local].ty);
            function.body.ty == *ty && types.eq(args.iter().map(|arg| &arg.ty))
        }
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
            Binary::Lookup => part(&a.ty, b).as_ref() == Some(ty),
            Binary::IndexOf => a.ty.item() == Some(&b.ty),
            Binary::Repeat => a.ty == *ty && b.ty == Type::Int,
            Binary::OnTable => a.ty == Type::Cell && part(&b.ty, a).is_some(),
            Binary::Tabulate | Binary::Regions => a.ty.item() == Some(&Type::Cell) && b.ty.item().is_some(),
            Binary::Subsets | Binary::JoinWith => a.ty.item().is_some(),
            Binary::Box | Binary::Distance | Binary::Bit => a.ty == b.ty,
            Binary::Range | Binary::RangeInclusive => a.ty == b.ty && ty.item() == Some(&a.ty),
            Binary::Equal | Binary::Less | Binary::Greater => a.ty == b.ty,
            _ => a.ty == *ty && b.ty == *ty,
        },
        _ => true,
    }
}
