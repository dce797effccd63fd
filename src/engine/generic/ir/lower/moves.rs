//! Moves, as a search or a `play` chooses among them, and as `take` makes one.

use super::{Lowered, Lowering};
use crate::diagnostic::Span;
use crate::engine::generic::ir::control::Earlier;
use crate::engine::generic::ir::{
    Action, Expr, Move, Place, Signature, Stmt, Usage, rewrite, schedule, simplify_block,
};
use crate::engine::generic::report::Missed;
use crate::model::{self, Binary, Clause, LocalId, MoveId, Type};

/// What follows the parameters of a move: its block, `after`, and any wait.
fn move_body<'a>(lowering: &mut Lowering<'a>, declared: &'a model::Move) -> Lowered<Vec<Stmt>> {
    let (span, motion) = (declared.span, [lowering.locals.fresh(), lowering.locals.fresh()]);
    let [changed, wait] = motion.map(Place::Local);
    lowering.surroundings.motion = Some(motion);
    let mut body = [lowering.block(&declared.body)?, lowering.block(&lowering.model.after)?].concat();
    lowering.surroundings.motion = None;
    let usage = Usage::of_block(&body);
    if usage.reads(changed) {
        let earlier = Earlier::new(&body, &[], (lowering.model, &lowering.locals), span);
        let mut replace = |node: &Expr| (node.place() == Some(changed)).then(|| earlier.differs());
        body.iter_mut().for_each(|stmt| stmt.for_each_arg(&mut |arg| rewrite(arg, &mut replace)));
        body = earlier.before(body);
    }
    if usage.writes(wait) {
        let (int, own) = (|place: Place| Expr::read(place, Type::Int, span), lowering.locals.fresh());
        let waited = int(wait).binary(Binary::Subtract, int(Place::Spent), Type::Int);
        body.insert(0, Stmt::assign(wait, int(Place::Spent)));
        body.push(Stmt::new(
            Action::Recost(own),
            [waited.binary(Binary::Add, int(Place::Local(own)), Type::Int)],
            span,
        ));
    }
    Ok(body)
}

pub(super) fn declared_move<'a>(lowering: &mut Lowering<'a>, id: MoveId) -> Lowered<Move> {
    let declared = &lowering.model.moves[id];
    let rest = move_body(lowering, declared)?;
    let (assigned, mut body, mut parameters) = (Usage::of_block(&rest), Vec::new(), Vec::new());
    for clause in &declared.parameters {
        match clause {
            Clause::If(condition) => body.push(Stmt::require(lowering.expr(condition)?)),
            Clause::For(local, items) => {
                let (items, place) = (lowering.expr(items)?, Place::Local(*local));
                let (ty, span) = (lowering.model.locals[*local].ty.clone(), items.span);
                // The body may assign a parameter, but the step is named by the value that was chosen.
                let chosen = if assigned.writes(place) { lowering.locals.fresh() } else { *local };
                body.push(Stmt::new(Action::Choose(chosen), [items], span));
                body.extend(
                    (chosen != *local).then(|| Stmt::assign(place, Expr::read(Place::Local(chosen), ty, span))),
                );
                parameters.push(chosen);
            }
        }
    }
    body.extend(rest);
    let body = schedule::order_move(simplify_block(body, &[]));
    Ok(Move { signature: Signature { id, parameters }, body, span: declared.span })
}

/// `take`, which says in `made` whether it has made the move.
pub(super) fn take<'a>(
    lowering: &mut Lowering<'a>,
    id: MoveId,
    arguments: &'a [model::Expr],
    made: LocalId,
    span: Span,
) -> Lowered<Vec<Stmt>> {
    if lowering.is_recorded {
        return Err(Missed::at(span, "a `take` whose move is listed or drawn is made by the evaluator"));
    }
    let (declared, mut arguments) = (&lowering.model.moves[id], lowering.exprs(arguments)?.into_iter());
    let (mut out, mut body) = (Vec::new(), Vec::new());
    for clause in &declared.parameters {
        let test = lowering.expr(clause.expr())?;
        let Clause::For(local, _) = clause else {
            body.push(Stmt::require(test));
            continue;
        };
        let (argument, held) = (arguments.next().expect("an argument for each"), Place::Local(lowering.locals.fresh()));
        let read = Expr::read(held, argument.ty.clone(), argument.span);
        out.push(Stmt::assign(held, argument));
        body.push(Stmt::require(read.clone().binary(Binary::In, test, Type::Bool)));
        body.push(Stmt::assign(Place::Local(*local), read));
    }
    body.extend(move_body(lowering, declared)?);
    let (action, body) = (Action::Take(Signature { id, parameters: Vec::new() }, made), simplify_block(body, &[]));
    out.push(Stmt::new(action, [], span).with_blocks([schedule::order_move(body)]));
    Ok(out)
}
