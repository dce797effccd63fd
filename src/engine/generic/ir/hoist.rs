//! Loop-invariant code motion: costly values that cannot change are computed once, however they were written.

use super::{Action, Expr, Kind, Locals, Op, Place, Problem, Stmt, Usage, conjuncts};
use crate::model::{Binary, LocalId, Measure, Type, Unary};
use crate::value::{Tile, Value};

/// A value that is the same in every state of a search. It is computed before the search, into the local. A
/// `Kind::Generation` stands for a number that differs from search to search.
#[derive(Clone, Debug)]
pub(crate) struct Invariant {
    pub(crate) local: LocalId,
    pub(in crate::engine::generic) value: Expr,
}

/// Whether a node takes more than a few steps, beyond what its operands take.
pub(super) fn is_costly(expr: &Expr) -> bool {
    let has_items = |expr: &Expr| expr.ty.item().is_some();
    match &expr.kind {
        Kind::For(_) | Kind::Exists | Kind::Search(_) | Kind::Call(_) => true,
        // Building these would be the costly way.
        _ if expr.is_arrangements() => false,
        Kind::Apply(Op::Unary(Unary::Fill) | Op::Board) => true,
        Kind::Apply(Op::Unary(_)) if matches!(expr.ty, Type::Table(_) | Type::Grid) => true,
        Kind::Apply(Op::Scan(..) | Op::Measure(Measure::Border | Measure::Cells)) => true,
        Kind::Apply(Op::Unary(Unary::Count) | Op::Binary(Binary::Index)) => is_costly(&expr.args[0]),
        Kind::Apply(Op::Binary(Binary::In) | Op::List | Op::Record | Op::Field(_)) => false,
        Kind::Apply(_) => expr.args.iter().any(has_items),
        Kind::Let(_) => expr.args.iter().any(is_costly),
        _ => false,
    }
}

/// Whether an operand's items are taken one at a time, so that building it whole could take far longer.
fn is_streamed(parent: &Expr, index: usize) -> bool {
    let is_lazy =
        !matches!(parent.args[index].kind, Kind::Apply(_)) || parent.args[index].operands(Binary::Concat).is_some();
    let streams = matches!(parent.kind, Kind::For(_) | Kind::Exists | Kind::If | Kind::Let(_))
        || parent.operands(Binary::Concat).is_some();
    is_lazy && streams && matches!(parent.args[index].ty, Type::List(_))
}

/// Takes the invariants out of a problem.
pub(in crate::engine::generic) fn hoist_invariants(problem: &mut Problem) -> Vec<Invariant> {
    fn invariant(value: Expr, found: &mut Vec<Invariant>, locals: &Locals) -> Expr {
        let local = found.iter().find(|own| own.value == value).map(|own| own.local).unwrap_or_else(|| {
            found.push(Invariant { local: locals.fresh(), value: value.clone() });
            found[found.len() - 1].local
        });
        Expr::read(Place::Local(local), value.ty, value.span)
    }
    fn visit(
        expr: &mut Expr,
        may_hoist: bool,
        is_fixed: &impl Fn(Place) -> bool,
        found: &mut Vec<Invariant>,
        locals: &Locals,
    ) {
        if may_hoist && is_costly(expr) && Usage::of(expr).reads.into_iter().all(is_fixed) {
            // A range may be vast, and under a condition that never holds. Such a value is computed when first needed.
            let is_vast = |node: &Expr| {
                node.is_range()
                    && !node
                        .args
                        .iter()
                        .all(|end| matches!(end.value(), Some(Value::Int(-1000..=1000) | Value::Tile(Tile::Char(_)))))
            };
            let may_be_vast = |node: &Expr| {
                matches!(node.kind, Kind::Call(_) | Kind::Recursive(_))
                    || matches!(node.op(), Some(Op::Binary(Binary::Box | Binary::Repeat)))
                    || node.is_arrangements()
            };
            let is_lazy = expr.find(&|node| is_vast(node) || may_be_vast(node)).is_some();
            let value = if is_lazy { Expr::new(Kind::Generation, [], Type::Int, expr.span) } else { expr.clone() };
            let read = invariant(value, found, locals);
            *expr = if is_lazy { read.with(Kind::Memo, [expr.clone()], expr.ty.clone()) } else { read };
            return;
        }
        if expr.memo_inputs().is_some_and(|inputs| inputs.into_iter().all(is_fixed)) {
            expr.args[0] = invariant(expr.args[0].clone(), found, locals);
        }
        add_semi_join(expr, is_fixed);
        for index in 0..expr.args.len() {
            let may_hoist = !is_streamed(expr, index);
            visit(&mut expr.args[index], may_hoist, is_fixed, found, locals);
        }
    }
    let (usage, locals, mut found) = (problem.usage(), problem.locals.clone(), Vec::new());
    let is_fixed =
        |place: Place| !matches!(place, Place::Var(_) | Place::Spent) && usage.reads(place) && !usage.writes(place);
    problem.for_each_arg(&mut |arg| visit(arg, true, &is_fixed, &mut found, &locals));
    found
}

/// Turns a search of a fixed list, `x in XS if key(x) == E`, into one that first asks whether E is among the keys. The
/// set of keys is invariant, so most such searches then take one look-up.
fn add_semi_join(expr: &mut Expr, is_fixed: &impl Fn(Place) -> bool) {
    let Kind::For(local) = expr.kind else { return };
    let (items, item) = (&expr.args[0], Place::Local(local));
    let Some((condition, _)) = expr.args[1].as_filter() else { return };
    let Some((a, b)) = conjuncts(condition)[0].operands(Binary::Equal) else { return };
    let (key, wanted) = if a.reads(item) { (a, b) } else { (b, a) };
    let is_safe = |part: &Expr| !Usage::of(part).may_fail && !Usage::of(part).has_loop;
    let is_fixed_key = Usage::of(key).reads.into_iter().all(|place| place == item || is_fixed(place));
    if !items.place().is_some_and(is_fixed)
        || !is_fixed_key
        || wanted.reads(item)
        || !is_safe(key)
        || !is_safe(wanted)
        || key.ty.item().is_some()
    {
        return;
    }
    let keys = items.clone().with(Kind::For(local), [key.clone().singleton()], Type::List(key.ty.clone().into()));
    let is_key = wanted.clone().binary(
        Binary::In,
        keys.with(Kind::Apply(Op::ToSet), [], Type::Set(key.ty.clone().into())),
        Type::Bool,
    );
    // The `Let` keeps this from being done again to the loop inside.
    let (ty, own) = (expr.ty.clone(), items.clone());
    let mut inner = expr.clone();
    inner.args[0] = own.clone().with(Kind::Let(local), [Expr::read(item, own.ty.clone(), own.span)], own.ty);
    *expr = Expr { ty, ..is_key.filter(inner) };
}

/// A loop round the node being visited.
struct Loop {
    /// What its turns may assign or bind.
    changes: Vec<Place>,
    /// The local that tells its runs apart, once a `Memo` needs it.
    generation: Option<LocalId>,
}

/// Wraps each costly value that a loop round it cannot change in a `Memo`, so that it is computed at most once in each
/// run of the outermost such loop. It is still computed where it stands, so no error is added.
pub(in crate::engine::generic) fn memoise(block: &mut Vec<Stmt>, locals: &Locals) {
    Memoiser { loops: Vec::new(), locals }.block(block);
}

/// `memoise`, for the generators in one value.
pub(in crate::engine::generic) fn memoise_value(mut value: Expr, locals: &Locals) -> Expr {
    Memoiser { loops: Vec::new(), locals }.expr(&mut value, true);
    value
}

/// `memoise_value`, for the body of a recursion, which is a loop over the values of its parameters.
pub(super) fn memoise_recursion(mut body: Expr, parameters: &[LocalId], generation: LocalId, locals: &Locals) -> Expr {
    let calls = Loop { changes: parameters.iter().copied().map(Place::Local).collect(), generation: Some(generation) };
    Memoiser { loops: vec![calls], locals }.expr(&mut body, true);
    body
}

struct Memoiser<'m> {
    loops: Vec<Loop>,
    locals: &'m Locals,
}

impl Memoiser<'_> {
    fn block(&mut self, block: &mut Vec<Stmt>) {
        let mut index = 0;
        while index < block.len() {
            let (stmt, mut rest) = (&block[index], Vec::new());
            let is_choice = matches!(stmt.action, Action::Choose(_) | Action::Repeat(_));
            let is_loop = matches!(
                stmt.action,
                Action::While | Action::Loop | Action::For(_) | Action::Each { .. } | Action::Play(_)
            );
            if !is_choice && !is_loop {
                let is_seek = matches!(stmt.action, Action::Seek(_));
                block[index].args.iter_mut().for_each(|arg| self.expr(arg, !is_seek));
                block[index].blocks.iter_mut().for_each(|inner| self.block(inner));
                index += 1;
                continue;
            }
            if is_choice {
                rest = block.split_off(index + 1);
            }
            let stmt = &mut block[index];
            let mut changes = Usage::of_block([&*stmt].into_iter().chain(&rest)).writes.to_vec();
            if let Action::For(local)
            | Action::Each { item: local, .. }
            | Action::Choose(local)
            | Action::Repeat(local) = stmt.action
            {
                changes.push(Place::Local(local));
            }
            let repeated = usize::from(matches!(stmt.action, Action::While | Action::Play(_)));
            stmt.args[repeated..]
                .iter_mut()
                .for_each(|arg| self.expr(arg, arg.op() != Some(&Op::Measure(Measure::Cells))));
            self.loops.push(Loop { changes, generation: None });
            stmt.args[..repeated].iter_mut().for_each(|arg| self.expr(arg, true));
            stmt.blocks.iter_mut().chain([&mut rest]).for_each(|inner| self.block(inner));
            if let Some(generation) = self.loops.pop().and_then(|own| own.generation) {
                let begin =
                    Stmt::assign(Place::Local(generation), Expr::new(Kind::Generation, [], Type::Int, stmt.span));
                block.insert(index, begin);
                index += 1;
            }
            index += 1 + rest.len();
            block.append(&mut rest);
        }
    }

    fn expr(&mut self, expr: &mut Expr, may_memoise: bool) {
        if may_memoise
            && is_costly(expr)
            && let Some((outermost, generation)) = self.generation(&Usage::of(expr).reads)
        {
            let inner = self.loops.split_off(outermost);
            self.operands(expr);
            self.loops.extend(inner);
            *expr = Expr::read(Place::Local(generation), Type::Int, expr.span).with(
                Kind::Memo,
                [expr.clone()],
                expr.ty.clone(),
            );
            return;
        }
        self.operands(expr);
    }

    /// The outermost of the innermost loops that change none of these places, and its generation.
    fn generation(&mut self, reads: &[Place]) -> Option<(usize, LocalId)> {
        let changing = self.loops.iter().rposition(|own| own.changes.iter().any(|place| reads.contains(place)));
        let outermost = changing.map_or(0, |index| index + 1);
        Some((outermost, *self.loops.get_mut(outermost)?.generation.get_or_insert_with(|| self.locals.fresh())))
    }

    fn operands(&mut self, expr: &mut Expr) {
        if let Some((_, generation)) = expr.memo_inputs().and_then(|inputs| self.generation(&inputs)) {
            expr.args[0] = Expr::read(Place::Local(generation), Type::Int, expr.span);
        }
        if !self.loops.is_empty() {
            add_semi_join(expr, &|place| matches!(place, Place::Global(_)));
        }
        let (Kind::For(local) | Kind::Let(local)) = expr.kind else {
            return (0..expr.args.len()).for_each(|index| self.operand(expr, index));
        };
        self.operand(expr, 0);
        if matches!(expr.kind, Kind::Let(_)) {
            self.loops.last_mut().into_iter().for_each(|own| own.changes.push(Place::Local(local)));
            return self.operand(expr, 1);
        }
        self.loops.push(Loop { changes: vec![Place::Local(local)], generation: None });
        self.operand(expr, 1);
        if let Some(generation) = self.loops.pop().and_then(|own| own.generation) {
            *expr = Expr::new(Kind::Generation, [], Type::Int, expr.span).with(
                Kind::Let(generation),
                [expr.clone()],
                expr.ty.clone(),
            );
        }
    }

    fn operand(&mut self, parent: &mut Expr, index: usize) {
        let is_all_cells =
            matches!(parent.kind, Kind::For(_)) && parent.args[index].op() == Some(&Op::Measure(Measure::Cells));
        let may_memoise = !is_streamed(parent, index) && !is_all_cells;
        self.expr(&mut parent.args[index], may_memoise);
    }
}
