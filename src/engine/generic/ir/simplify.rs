//! Brings IR to one form: functions and `let`s are substituted where that costs nothing, and constants are folded.
//! `conditions` has the rules for tests, and `schedule` the order of a move's statements.
//!
//! No rule changes a value. A rule may skip an error only by leaving out items of a generator that cannot change its
//! value, as `any` does.

use super::{Action, Expr, Kind, Op, PatternPart, Place, Stmt, Usage, conditions, conjuncts, not};
use crate::engine::generic::runtime::is_small_enough;
use crate::model::{Binary, LocalId, Measure, Scan, Type, Unary};
use crate::value::{Point, TileSet, Value};

/// A value with no more nodes than this is copied into each of its uses. The kernel builder shares the copies again.
const MAX_COPIED: usize = 12;
/// The most nodes in all those copies, and the most items in a folded list. Either could double at each `let`.
const MAX_GROWTH: usize = 256;

pub(in crate::engine::generic) fn simplify(mut expr: Expr) -> Expr {
    expr.args = expr.args.into_iter().map(simplify).collect();
    simplify_node(expr)
}

/// Simplifies a node whose operands are simple already.
pub(super) fn simplify_node(mut expr: Expr) -> Expr {
    match expr.kind {
        Kind::Let(local) => {
            let (place, usage) = (Place::Local(local), Usage::of(&expr.args[0]));
            let uses = count_uses(&expr.args[1], place);
            if !may_substitute(&expr.args[0], &usage, uses, is_strict_in(&expr.args[1], place)) {
                return expr;
            }
            let (mut body, value) = (expr.args.pop().expect("a body"), expr.args.pop().expect("a value"));
            substitute(&mut body, place, &value);
            simplify(body)
        }
        Kind::For(local) => simplify_for(local, expr),
        _ => match fold_constants(&expr) {
            Some(value) => Expr::constant(value, expr.ty, expr.span),
            None => conditions::normalise(fold_pattern(expr)),
        },
    }
}

/// Replaces each outermost node for which `replace` gives another.
pub(in crate::engine::generic) fn rewrite(expr: &mut Expr, replace: &mut impl FnMut(&Expr) -> Option<Expr>) {
    match replace(expr) {
        Some(new) => *expr = new,
        None => expr.args.iter_mut().for_each(|arg| rewrite(arg, replace)),
    }
}

fn substitute(expr: &mut Expr, place: Place, value: &Expr) {
    rewrite(expr, &mut |node| (node.place() == Some(place)).then(|| value.clone()));
}

/// How often a place is read, a read inside a loop counting twice.
fn count_uses(expr: &Expr, place: Place) -> usize {
    let weight = |index: usize| if matches!(expr.kind, Kind::For(_)) && index == 1 { 2 } else { 1 };
    let inner = expr.args.iter().enumerate().map(|(index, arg)| count_uses(arg, place).saturating_mul(weight(index)));
    inner.fold(usize::from(expr.place() == Some(place)), usize::saturating_add)
}

/// Whether evaluating the expression always reads the place.
fn is_strict_in(expr: &Expr, place: Place) -> bool {
    match expr.kind {
        Kind::Read(own) => own == place,
        Kind::Apply(_) | Kind::Let(_) => expr.args.iter().any(|arg| is_strict_in(arg, place)),
        _ => expr.args.first().is_some_and(|first| is_strict_in(first, place)),
    }
}

/// Whether `value` may stand in for a name without repeating work or losing an error.
fn may_substitute(value: &Expr, usage: &Usage, uses: usize, is_strict: bool) -> bool {
    let is_scalar = |node: &Expr| {
        node.args.is_empty() || (node.op().is_some() && node.ty.item().is_none() && node.ty != Type::Text)
    };
    let is_costly = |node: &Expr| {
        !is_scalar(node)
            || matches!(node.op(), Some(Op::Scan(..) | Op::Measure(Measure::Border | Measure::Cells)))
            || (node.args.iter().any(|arg| arg.ty.item().is_some()) && node.operands(Binary::Index).is_none())
    };
    let is_cheap = usage.size <= MAX_COPIED && value.find(&is_costly).is_none();
    let is_cheap = is_cheap && (usage.size - 1).saturating_mul(uses) <= MAX_GROWTH;
    !usage.searches && (is_cheap || uses <= 1) && (!usage.may_fail || is_strict)
}

fn simplify_for(local: LocalId, mut expr: Expr) -> Expr {
    let item = Expr::read(Place::Local(local), Type::Cell, expr.span);
    // `c in cells() if c is S` runs over `cells(S)`.
    if expr.args[0].op() == Some(&Op::Measure(Measure::Cells))
        && let Some((condition, list)) = expr.args[1].as_filter()
        && let [first, rest @ ..] = &conjuncts(condition)[..]
        && let Some(Op::Is(pattern)) = first.op()
        && first.args == [item]
    {
        let scan = Kind::Apply(Op::Scan(Scan::Cells, pattern.clone()));
        expr.args[1] = rest.iter().rev().fold(list.clone(), |list, part| simplify_node((*part).clone().filter(list)));
        expr.args[0].kind = scan;
    }
    expr
}

/// The value of a node whose operands are constants, for the operations that analyses look for. Others are folded
/// when a kernel is written, where the input is known too.
fn fold_constants(expr: &Expr) -> Option<Value> {
    let op = expr.op()?;
    let operands: Vec<&Value> = expr.args.iter().map(Expr::value).collect::<Option<_>>()?;
    let as_point = |point: Point| if expr.ty == Type::Cell { Value::Cell(point) } else { Value::Dir(point) };
    match (op, &operands[..]) {
        (Op::List, _) if operands.iter().all(|item| is_small_enough(item, &mut 16)) => {
            Some(Value::list(operands.into_iter().cloned()))
        }
        (Op::ToSet, [list]) if list.items().all(|item| !matches!(item, Value::List(_) | Value::Set(_))) => {
            Some(Value::set(list.items()))
        }
        (Op::Binary(Binary::Concat), [a, b]) if a.count() + b.count() <= MAX_GROWTH => {
            Some(Value::list(a.items().chain(b.items())))
        }
        (Op::Binary(Binary::Add), [Value::Int(a), Value::Int(b)]) => a.checked_add(*b).map(Value::Int),
        (Op::Binary(Binary::Subtract), [Value::Int(a), Value::Int(b)]) => a.checked_sub(*b).map(Value::Int),
        (Op::Binary(Binary::Shift), [a, b]) => a.point().checked_add(b.point()).map(as_point),
        (Op::Binary(Binary::Scale), [dir, Value::Int(factor)]) => dir.point().checked_mul(*factor).map(as_point),
        (Op::Point, [Value::Int(layer), Value::Int(row), Value::Int(col)]) => {
            Some(as_point(Point::new(*layer, *row, *col)))
        }
        (Op::Unary(Unary::NumberTile), [Value::Int(number)]) if *number != i64::MIN => {
            Some(Value::Tile(crate::value::Tile::Number(*number)))
        }
        _ => None,
    }
}

/// Moves a constant tile from a pattern's operands into its fixed tiles, as after `fn f(t) = c is t` is substituted.
fn fold_pattern(mut expr: Expr) -> Expr {
    let first = usize::from(matches!(expr.op(), Some(Op::Is(_))));
    if let Kind::Apply(Op::Is(pattern) | Op::Scan(_, pattern)) = &mut expr.kind
        && pattern.parts.iter().all(|part| *part == PatternPart::Tile)
    {
        for operand in expr.args.split_off(first) {
            match operand.value() {
                Some(Value::Tile(tile)) => pattern.fixed = pattern.fixed.union(&TileSet::one(*tile)),
                _ => expr.args.push(operand),
            }
        }
        pattern.parts.truncate(expr.args.len() - first);
    }
    expr
}

/// Simplifies statements. The `outer` locals outlive them, so every assignment to one is kept.
pub(in crate::engine::generic) fn simplify_block(block: Vec<Stmt>, outer: &[LocalId]) -> Vec<Stmt> {
    let mut assigned = outer.to_vec();
    count_assignments(&block, &mut assigned);
    let is_constant = |local: LocalId| assigned.iter().filter(|own| **own == local).count() == 1;
    simplify_statements(block, &is_constant)
}

fn count_assignments(block: &[Stmt], assigned: &mut Vec<LocalId>) {
    for stmt in block {
        if let Action::Assign(Place::Local(local)) | Action::AssignItem(Place::Local(local)) | Action::For(local) =
            stmt.action
        {
            assigned.push(local);
        }
        stmt.blocks.iter().for_each(|inner| count_assignments(inner, assigned));
    }
}

fn simplify_statements(block: Vec<Stmt>, is_constant: &dyn Fn(LocalId) -> bool) -> Vec<Stmt> {
    let (mut waiting, mut done) = (std::collections::VecDeque::from(block), Vec::new());
    while let Some(mut stmt) = waiting.pop_front() {
        stmt.args = stmt.args.into_iter().map(simplify).collect();
        if let Action::Assign(place @ Place::Local(local)) = stmt.action
            && is_constant(local)
            && propagate(place, &stmt.args[0], waiting.make_contiguous())
        {
            continue;
        }
        // The moves of a `play` were simplified when they were lowered.
        if !matches!(stmt.action, Action::Play(_)) {
            stmt.blocks = stmt.blocks.into_iter().map(|inner| simplify_statements(inner, is_constant)).collect();
        }
        push_simplified(stmt, &mut done);
    }
    done
}

/// Substitutes a `let` into the statements after it. False if it must stay.
fn propagate(place: Place, value: &Expr, rest: &mut [Stmt]) -> bool {
    fn uses_in(stmt: &Stmt, place: Place) -> usize {
        let inner = stmt.blocks.iter().flatten().map(|inner| uses_in(inner, place));
        let repeats = if stmt.blocks.is_empty() || stmt.action == Action::If { 1 } else { 2 };
        stmt.args
            .iter()
            .map(|arg| count_uses(arg, place))
            .chain(inner)
            .fold(0, usize::saturating_add)
            .saturating_mul(repeats)
    }
    let (usage, uses): (Usage, Vec<usize>) = (Usage::of(value), rest.iter().map(|stmt| uses_in(stmt, place)).collect());
    let users = &mut rest[..uses.iter().rposition(|uses| *uses > 0).map_or(0, |last| last + 1)];
    // A statement without blocks reads its operands before it writes.
    let earlier = users.len() - usize::from(users.last().is_some_and(|last| last.blocks.is_empty()));
    let between = Usage::of_block(&users[..earlier]);
    let is_strict = users.first().is_some_and(|next| {
        next.args.first().is_some_and(|arg| is_strict_in(arg, place)) && !matches!(next.action, Action::Play(_))
    });
    let is_repeated = users[..earlier].iter().any(|stmt| matches!(stmt.action, Action::Choose(_)));
    let uses = uses.into_iter().fold(usize::from(is_repeated), usize::saturating_add);
    let may = !between.affects(&usage) && may_substitute(value, &usage, uses, is_strict);
    if may {
        users.iter_mut().for_each(|stmt| stmt.for_each_arg(&mut |arg| substitute(arg, place, value)));
    }
    may
}

/// Appends what a statement with simple parts comes to.
fn push_simplified(mut stmt: Stmt, out: &mut Vec<Stmt>) {
    match (&stmt.action, stmt.args.first().and_then(Expr::value)) {
        (Action::Require, Some(Value::Bool(true))) => {}
        (Action::Require, None) if stmt.args[0].kind == Kind::And => {
            out.extend(conjuncts(&stmt.args[0]).into_iter().cloned().map(Stmt::require));
        }
        (Action::If, Some(truth)) => out.append(&mut stmt.blocks[usize::from(*truth == Value::Bool(false))]),
        (Action::If, None) if stmt.blocks[0].is_empty() && !stmt.blocks[1].is_empty() => {
            stmt.blocks.swap(0, 1);
            stmt.args = stmt.args.into_iter().map(not).collect();
            push_simplified(stmt, out);
        }
        // A block that only demands something is one `require`.
        (Action::If, None)
            if stmt.blocks[1].is_empty()
                && !stmt.blocks[0].is_empty()
                && stmt.blocks[0].iter().all(|inner| inner.required().is_some()) =>
        {
            let unless = not(stmt.args.remove(0));
            let demands = stmt.blocks.swap_remove(0).into_iter().flat_map(|inner| inner.args);
            let all = demands.reduce(|a, b| a.with(Kind::And, [b], Type::Bool)).expect("the block is not empty");
            push_simplified(Stmt::require(simplify_node(unless.with(Kind::Or, [all], Type::Bool))), out);
        }
        (Action::Assign(place), _) if stmt.args[0].place() == Some(*place) => {}
        // `x = if c { E } else { x }` is the statement `if`.
        (Action::Assign(place), _)
            if stmt.args[0].kind == Kind::If
                && stmt.args[0].args[1..].iter().any(|side| side.place() == Some(*place)) =>
        {
            let mut args = stmt.args.remove(0).args;
            let side = |value: Expr| {
                if value.place() == Some(*place) { Vec::new() } else { vec![Stmt::assign(*place, value)] }
            };
            let blocks: Vec<Vec<Stmt>> = args.split_off(1).into_iter().map(side).collect();
            push_simplified(Stmt::new(Action::If, args, stmt.span).with_blocks(blocks), out);
        }
        _ => out.push(stmt),
    }
}
