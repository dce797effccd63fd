//! Expressions: one arm for each kind.

use std::rc::Rc;

use super::{Lowered, Lowering, functions};
use crate::engine::generic::ir::scope::free_locals;
use crate::engine::generic::ir::{Expr, Kind, Op, Pattern, PatternPart, Place, SearchCall, not, rewrite};
use crate::engine::generic::report::Missed;
use crate::model::{self, Binary, Clause, ExprKind, Fold, Type, Unary};
use crate::value::Value;

pub(super) fn node<'a>(lowering: &mut Lowering<'a>, expr: &'a model::Expr) -> Lowered<Expr> {
    let (ty, span) = (expr.ty.clone(), expr.span);
    let (kind, args) = match &expr.kind {
        ExprKind::Const(value) => (Kind::Const(value.clone()), Vec::new()),
        ExprKind::Global(global) => (Kind::Read(Place::Global(*global)), Vec::new()),
        ExprKind::Local(local) => (Kind::Read(Place::Local(*local)), Vec::new()),
        ExprKind::Var(var) => (Kind::Read(Place::Var(*var)), Vec::new()),
        ExprKind::Spent => (Kind::Read(Place::Spent), Vec::new()),
        ExprKind::Measure(measure) => (Kind::Apply(Op::Measure(*measure)), Vec::new()),
        ExprKind::Unary(op, a) => (Kind::Apply(Op::Unary(*op)), lowering.exprs([&**a])?),
        ExprKind::Binary(op, a, b) => (Kind::Apply(Op::Binary(*op)), lowering.exprs([&**a, b])?),
        ExprKind::And(a, b) => (Kind::And, lowering.exprs([&**a, b])?),
        ExprKind::Or(a, b) => (Kind::Or, lowering.exprs([&**a, b])?),
        ExprKind::If(condition, yes, no) => (
            Kind::If,
            vec![lowering.expr(condition)?, as_type(lowering.expr(yes)?, &ty), as_type(lowering.expr(no)?, &ty)],
        ),
        ExprKind::Else(first, fallback) => {
            let local = lowering.locals.fresh();
            let int = Expr::read(Place::Local(local), Type::Int, span);
            let is_finite = int.clone().unary(Unary::Abs, Type::Int);
            let is_finite =
                is_finite.binary(Binary::Less, Expr::constant(Value::Infinity, Type::Int, span), Type::Bool);
            let choice =
                is_finite.with(Kind::If, [as_type(int, &ty), as_type(lowering.expr(fallback)?, &ty)], ty.clone());
            (Kind::Let(local), vec![lowering.expr(first)?, choice])
        }
        ExprKind::Is(subject, pattern) => {
            let mut args = vec![lowering.expr(subject)?];
            (Kind::Apply(Op::Is(self::pattern(lowering, pattern, &mut args)?)), args)
        }
        ExprKind::Scan(scan, pattern) => {
            let mut args = Vec::new();
            (Kind::Apply(Op::Scan(*scan, self::pattern(lowering, pattern, &mut args)?)), args)
        }
        ExprKind::Point(parts) => (Kind::Apply(Op::Point), lowering.exprs(parts.iter())?),
        ExprKind::List(items) => (Kind::Apply(Op::List), lowering.exprs(items)?),
        ExprKind::Set(items) => (
            Kind::Apply(Op::ToSet),
            vec![Expr::new(Kind::Apply(Op::List), lowering.exprs(items)?, list_like(&ty), span)],
        ),
        ExprKind::Text(parts) => (Kind::Apply(Op::Text), lowering.exprs(parts)?),
        ExprKind::Field(record, field) => (Kind::Apply(Op::Field(*field)), lowering.exprs([&**record])?),
        ExprKind::Fold(fold, clauses, item) => {
            return Ok(Expr { span, ..generator(lowering, *fold, clauses, item, ty)? });
        }
        ExprKind::Call(arguments, body) => {
            let outer = lowering.surroundings.parameters.len();
            lowering.surroundings.parameters.extend(arguments.iter().map(|(local, _)| *local));
            lowering.depth += arguments.len();
            let mut lowered = lowering.expr(body)?;
            lowering.depth -= arguments.len();
            lowering.surroundings.parameters.truncate(outer);
            for (local, argument) in arguments.iter().rev() {
                let argument = lowering.expr(argument)?;
                // A table over a box needs only its corners, and so the box is not built.
                if argument.is_box() && lowered.operands(Binary::Tabulate).is_some() {
                    let place = Some(Place::Local(*local));
                    rewrite(&mut lowered, &mut |node| (node.place() == place).then(|| argument.clone()));
                    continue;
                }
                lowered = Expr::new(Kind::Let(*local), [argument, lowered], ty.clone(), span);
            }
            return Ok(lowered);
        }
        ExprKind::Changed => match lowering.surroundings.motion {
            Some([changed, _]) => (Kind::Read(Place::Local(changed)), Vec::new()),
            None => (Kind::Const(Value::Bool(false)), Vec::new()),
        },
        ExprKind::Board => (Kind::Apply(Op::Board), Vec::new()),
        ExprKind::Ternary(op, operands) => (Kind::Apply(Op::Ternary(*op)), lowering.exprs(operands.iter())?),
        ExprKind::Record(fields) => (Kind::Apply(Op::Record), lowering.exprs(fields)?),
        ExprKind::Block(body) => return functions::function(lowering, body, expr),
        ExprKind::Recursive(function, arguments) => return functions::recursive(lowering, function, arguments, span),
        ExprKind::Recurse(id, arguments) if lowering.surroundings.recursions.last() == Some(id) => {
            (Kind::Recurse(*id), lowering.exprs(arguments)?)
        }
        ExprKind::Recurse(..) => {
            return Err(Missed::at(span, "functions that each call both themselves and the other are evaluated"));
        }
        ExprKind::Take(..) => unreachable!("a `take` is the whole of a condition"),
        ExprKind::Query(_) | ExprKind::Trail(_) if calls_outward(expr) => {
            return Err(Missed::at(span, "a function that calls itself inside a query is evaluated"));
        }
        ExprKind::Query(_) | ExprKind::Seek(_) | ExprKind::Trail(_) => search(lowering, expr),
    };
    Ok(Expr::new(kind, args, ty, span))
}

fn generator<'a>(
    lowering: &mut Lowering<'a>,
    fold: Fold,
    clauses: &'a [Clause],
    item: &'a model::Expr,
    ty: Type,
) -> Lowered<Expr> {
    lowering.depth += clauses.len();
    let item = lowering.expr(item)?;
    lowering.depth -= clauses.len();
    let witness = Expr::bool(true, item.span).singleton();
    let mut list = match fold {
        Fold::Any => item.filter(witness),
        Fold::All => not(item).filter(witness),
        Fold::List | Fold::Set | Fold::Sum | Fold::Min | Fold::Max | Fold::Count => item.singleton(),
    };
    for clause in clauses.iter().rev() {
        let ty = list.ty.clone();
        list = match clause {
            Clause::If(condition) => lowering.expr(condition)?.filter(list),
            Clause::For(local, items) => lowering.expr(items)?.with(Kind::For(*local), [list], ty),
        };
    }
    Ok(match fold {
        Fold::List => list,
        Fold::Set => list.with(Kind::Apply(Op::ToSet), [], ty),
        Fold::Any => list.with(Kind::Exists, [], ty),
        Fold::All => not(list.with(Kind::Exists, [], ty)),
        Fold::Sum => list.unary(Unary::Sum, ty),
        Fold::Min => list.unary(Unary::Min, ty),
        Fold::Max => list.unary(Unary::Max, ty),
        Fold::Count => list.unary(Unary::Count, ty),
    })
}

/// Appends the operands of the computed parts to `args`.
fn pattern<'a>(lowering: &mut Lowering<'a>, pattern: &'a model::Pattern, args: &mut Vec<Expr>) -> Lowered<Pattern> {
    let mut parts = Vec::new();
    for part in lowering.exprs(&pattern.computed)? {
        if part.is_range() {
            parts.push(PatternPart::Range { is_inclusive: part.operands(Binary::RangeInclusive).is_some() });
            args.extend(part.args);
        } else {
            parts.push(PatternPart::Tile);
            args.push(part);
        }
    }
    Ok(Pattern { fixed: pattern.fixed.clone(), parts })
}

fn search<'a>(lowering: &mut Lowering<'a>, search: &'a model::Expr) -> (Kind, Vec<Expr>) {
    let locals = free_locals(|visit| search.walk(&mut |expr| visit(model::Node::Expr(expr))), |_| false);
    let locals = locals.into_iter().map(|local| (Place::Local(local), &lowering.model.locals[local].ty));
    let vars = lowering
        .model
        .state
        .iter()
        .enumerate()
        .filter(|_| lowering.is_settled)
        .map(|(var, own)| (Place::Var(var), &own.ty));
    let (places, args) =
        vars.chain(locals).map(|(place, ty)| (place, Expr::read(place, ty.clone(), search.span))).unzip();
    let gathered = if let ExprKind::Query(query) = &search.kind {
        query.ask.gathered()
    } else {
        search.children().first().copied()
    };
    let gives_variables = gathered.is_some_and(|asked| matches!(asked.kind, ExprKind::Var(_)));
    lowering.searches.push(search);
    (Kind::Search(Rc::new(SearchCall { id: lowering.searches.len() - 1, places, gives_variables })), args)
}

/// Whether an expression calls a recursive function that is round it.
fn calls_outward(expr: &model::Expr) -> bool {
    let is_inside = |id: usize| expr.any(&|part| matches!(&part.kind, ExprKind::Recursive(own, _) if own.copy == id));
    expr.any(&|part| matches!(part.kind, ExprKind::Recurse(id, _) if !is_inside(id)))
}

/// One side of an `if` or an `else`. Sides of different types can only be printed, so each becomes its text.
pub(super) fn as_type(side: Expr, ty: &Type) -> Expr {
    if *ty == Type::Text && side.ty != Type::Text { side.with(Kind::Apply(Op::Text), [], Type::Text) } else { side }
}

fn list_like(set: &Type) -> Type {
    Type::List(set.item().expect("a set has items").clone().into())
}
