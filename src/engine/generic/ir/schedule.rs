//! One order for the statements of a move: it steps before it tests where it lands, and tests all else as early as it
//! can.

use super::{Action, Expr, Op, Place, Stmt, Usage, rewrite, simplify, simplify_block};
use crate::model::{Binary, Type, Unary};
use crate::value::Value;

pub(super) fn order_move(mut body: Vec<Stmt>) -> Vec<Stmt> {
    for index in 0..body.len() {
        step_first(&mut body[..=index]);
    }
    drop_needless_reads(&mut body, &mut Vec::new());
    let mut body = simplify_block(body, &[]);
    for index in 0..body.len() {
        hoist(&mut body[..=index]);
    }
    fuse_repeat(&mut body);
    body
}

/// Turns `require P(x + d); x += d`, where that ends the block, into `x += d; require P(x)`, as `go` has it.
fn step_first(block: &mut [Stmt]) {
    let [earlier @ .., before, step] = block else { return };
    let (Action::Assign(place @ Place::Var(_)), Some(condition)) = (&step.action, before.required()) else { return };
    let (target, marker) = (&step.args[0], Expr::read(Place::Spent, Type::Cell, step.span));
    let mut rest = condition.clone();
    rewrite(&mut rest, &mut |node| (node == target).then(|| marker.clone()));
    let is_step = target.operands(Binary::Shift).is_some() && target.ty == Type::Cell && !Usage::of(target).may_fail;
    if is_step && rest != *condition && !rest.reads(*place) {
        let (moved, length) = (Expr::read(*place, Type::Cell, step.span), earlier.len() + 1);
        rewrite(&mut before.args[0], &mut |node| (node == target).then(|| moved.clone()));
        std::mem::swap(before, step);
        step_first(&mut block[..length]);
    }
}

/// In a goal every cell in a variable is on the grid, so `grid[x] is S` cannot fail and is `x is S`.
pub(super) fn assume_variables_on_grid(condition: &mut Expr) {
    test_cells_directly(condition, &[]);
}

fn test_cells_directly(expr: &mut Expr, doubtful: &[Place]) {
    let mut is_changed = false;
    rewrite(expr, &mut |node| {
        let cell = node.args.first().filter(|_| matches!(node.op(), Some(Op::Is(_))))?.operand(Unary::TileAt)?;
        cell.place().filter(|place| matches!(place, Place::Var(_)) && !doubtful.contains(place))?;
        let mut direct = node.clone();
        (direct.args[0], is_changed) = (cell.clone(), true);
        Some(direct)
    });
    if is_changed {
        *expr = simplify(expr.clone());
    }
}

/// The same within a move. `doubtful` has the variables that were assigned and not yet found to be on the grid.
fn drop_needless_reads(block: &mut Vec<Stmt>, doubtful: &mut Vec<Place>) {
    block.retain_mut(|stmt| {
        let writes = stmt.usage().writes;
        if !stmt.blocks.is_empty() && stmt.action != Action::If {
            doubtful.extend(writes.iter().copied());
        }
        stmt.args.iter_mut().for_each(|arg| test_cells_directly(arg, doubtful));
        stmt.blocks.iter_mut().for_each(|inner| drop_needless_reads(inner, &mut doubtful.clone()));
        doubtful.extend(writes);
        let proves = |test: &&Expr| matches!(test.op(), Some(Op::Unary(Unary::Open | Unary::Inside) | Op::Is(_)));
        if let Some(test) = stmt.required().filter(proves)
            && let Some(place @ Place::Var(_)) = test.args[0].place()
        {
            if !doubtful.contains(&place) && test.operand(Unary::Inside).is_some() {
                return false;
            }
            doubtful.retain(|own| *own != place);
        }
        true
    });
}

/// Moves the last statement of the block up. A `require` passes the parameters that it does not read, so that it is
/// tested once and not for each choice; and it passes changes to lists and sets, so that `play` need not undo them. A
/// `let` passes parameters too.
fn hoist(block: &mut [Stmt]) {
    let [earlier @ .., last] = &*block else { return };
    let (usage, is_require) = (last.usage(), last.required().is_some());
    let is_let = matches!(last.action, Action::Assign(Place::Local(_))) && !usage.may_fail;
    let mut target = earlier.len();
    for (index, stmt) in earlier.iter().enumerate().rev() {
        match stmt.action {
            Action::Choose(local)
                if (is_require || is_let) && !usage.reads(Place::Local(local)) && !usage.affects(&stmt.usage()) =>
            {
                target = index
            }
            Action::Assign(place)
                if is_require && stmt.args[0].ty.item().is_some() && !usage.reads(place) && !stmt.usage().may_fail =>
            {
                target = index
            }
            // An earlier `require` may be what makes this one safe to evaluate.
            Action::Require if is_require && !usage.may_fail && !stmt.usage().may_fail => {}
            _ => break,
        }
    }
    block[target..].rotate_right(1);
}

/// Turns `k in a..=b` and then `for i in 1..=k { … }` into a `Repeat`, so that a longer move goes on from a shorter
/// one.
fn fuse_repeat(body: &mut Vec<Stmt>) {
    let Some(index) = body.iter().rposition(|stmt| matches!(stmt.action, Action::Choose(_))) else { return };
    let [choose, turns, ..] = &body[index..] else { return };
    let (Action::Choose(length), Action::For(counter)) = (&choose.action, &turns.action) else { return };
    let (lengths, counts, span) = (&choose.args[0], &turns.args[0], choose.span);
    let int = |expr: &Expr| if let Some(Value::Int(int)) = expr.value() { Some(*int) } else { None };
    let taken = Expr::read(Place::Local(*length), Type::Int, span);
    let first = i64::from(counts.operands(Binary::RangeInclusive).is_some());
    let is_prefix = counts.is_range() && int(&counts.args[0]) == Some(first) && counts.args[1] == taken;
    let Some(least @ 1..) = lengths.args.first().filter(|_| lengths.is_range()).and_then(int) else { return };
    let step = Usage::of_block(&turns.blocks[0]);
    if !is_prefix || step.touches(Place::Local(*length)) {
        return;
    }
    let less = |expr: Expr, by: i64| {
        if by == 0 { expr } else { simplify(expr.binary(Binary::Subtract, Expr::int(by, span), Type::Int)) }
    };
    let most = less(lengths.args[1].clone(), lengths.operands(Binary::Range).is_some().into());
    let at_least = |expr: Expr| {
        (least > 1).then(|| Stmt::require(Expr::int(least, span).binary(Binary::LessOrEqual, expr, Type::Bool)))
    };
    let count = step
        .touches(Place::Local(*counter))
        .then(|| Stmt::assign(Place::Local(*counter), less(taken.clone(), 1 - first)));
    let step: Vec<Stmt> = count.into_iter().chain(turns.blocks[0].iter().cloned()).collect();
    let repeat = Stmt::new(Action::Repeat(*length), [most.clone()], span).with_blocks([step]);
    body.splice(index..index + 2, at_least(most).into_iter().chain([repeat]).chain(at_least(taken)));
}
