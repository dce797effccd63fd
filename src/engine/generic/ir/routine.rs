//! Functions that are not substituted into their callers: those with statements, and those that call themselves.

use std::rc::Rc;

use super::hoist::{is_costly, memoise_recursion};
use super::{Expr, Kind, Locals, Op, Place, Stmt, Usage, rewrite};
use crate::diagnostic::Span;
use crate::model::{Binary, LocalId, Recursive, Type};

/// The most nodes in a body that is `peeled`.
const MAX_PEELED: usize = 64;

/// It is closed: all that it reads but the board comes in as an operand of its call, where analyses can see it.
#[derive(Debug)]
pub(crate) struct Routine {
    /// Of a function that calls itself: the number that its `Kind::Recurse`s have, and what they give values to.
    pub(crate) id: usize,
    pub(crate) parameters: Vec<LocalId>,
    /// The local in which its body finds the generation of the call.
    pub(crate) generation: LocalId,
    pub(in crate::engine::generic) captured: Vec<Place>,
    pub(in crate::engine::generic) body: Vec<Stmt>,
    /// It is evaluated after the body.
    pub(in crate::engine::generic) result: Expr,
    pub(crate) usage: Usage,
}

impl Routine {
    /// Whether each call of itself is the last thing that it does, and all else takes only a few steps.
    pub(crate) fn has_only_tail_calls(&self) -> bool {
        is_tail_recursive(&self.result)
    }
}

fn is_tail_recursive(body: &Expr) -> bool {
    let tails = match body.kind {
        Kind::If | Kind::And | Kind::Or | Kind::Let(_) => 1,
        Kind::Recurse(_) => body.args.len(),
        _ => return is_quick(body),
    };
    let (first, tails) = body.args.split_at(tails);
    first.iter().all(is_quick) && tails.iter().all(is_tail_recursive)
}

/// Whether it has no loop or search, and makes no value that has others in it.
fn is_quick(expr: &Expr) -> bool {
    let is_slow = |node: &Expr| match node.kind {
        Kind::Const(_) | Kind::Read(_) => false,
        _ if node.operands(Binary::Index).is_some() => false,
        Kind::Apply(Op::Binary(Binary::In)) => {
            matches!(node.args[1].ty, Type::List(_)) && node.args[1].value().is_none()
        }
        _ => !node.ty.is_scalar() || is_costly(node),
    };
    !Usage::of(expr).has_loop && expr.find(&is_slow).is_none()
}

impl PartialEq for Routine {
    fn eq(&self, other: &Routine) -> bool {
        (self.id, &self.captured, &self.body, &self.result) == (other.id, &other.captured, &other.body, &other.result)
    }
}

/// The routine, and a read of each place that it captures. `outer` has the locals from outside that it may assign.
fn close(
    (id, parameters, generation): (usize, Vec<LocalId>, LocalId),
    (body, result): (Vec<Stmt>, Expr),
    outer: &[LocalId],
    type_of: impl Fn(Place) -> Type,
    span: Span,
) -> (Rc<Routine>, Vec<Expr>) {
    let mut usage = Usage::of_block(&body);
    usage.add_expr(&result);
    let is_captured = |place: &Place| match place {
        Place::Local(local) if parameters.contains(local) || *local == generation => false,
        Place::Local(local) => outer.contains(local) || !usage.writes(*place),
        _ => *place != Place::Board,
    };
    let captured: Vec<Place> = usage.reads.iter().copied().filter(is_captured).collect();
    let reads = captured.iter().map(|place| Expr::read(*place, type_of(*place), span)).collect();
    (Rc::new(Routine { id, parameters, generation, captured, body, result, usage }), reads)
}

/// A call of statements that leave their value in `result`.
pub(super) fn call(body: Vec<Stmt>, result: Expr, outer: &[LocalId], type_of: impl Fn(Place) -> Type) -> Expr {
    let (ty, span) = (result.ty.clone(), result.span);
    let (routine, captured) = close((0, Vec::new(), LocalId::MAX), (body, result), outer, type_of, span);
    Expr::new(Kind::Call(routine), captured, ty, span)
}

/// A call as its body, with the parameters bound.
pub(super) fn substituted(function: &Recursive, body: Expr, arguments: Vec<Expr>) -> Expr {
    function.parameters.iter().zip(arguments).rev().fold(body, |body, (local, value)| {
        let ty = body.ty.clone();
        value.with(Kind::Let(*local), [body], ty)
    })
}

/// A call of a function that calls itself. A small body with one such call is substituted once, so that a call which
/// ends at once never looks at the remembered values.
pub(super) fn peeled(
    (function, body): (&Recursive, Expr),
    locals: &Locals,
    arguments: Vec<Expr>,
    type_of: impl Fn(Place) -> Type,
    span: Span,
) -> Expr {
    fn calls(expr: &Expr) -> usize {
        let own = match expr.kind {
            Kind::Recurse(_) => 1,
            Kind::For(_) | Kind::Call(_) | Kind::Recursive(_) | Kind::Search(_) => 2,
            _ => 0,
        };
        own + expr.args.iter().map(calls).sum::<usize>()
    }
    if calls(&body) != 1 || is_tail_recursive(&body) || Usage::of(&body).size > MAX_PEELED {
        return recursive((function, body), locals, arguments, type_of, span);
    }
    let mut first = body.clone();
    rewrite(&mut first, &mut |node| {
        let call = || recursive((function, body.clone()), locals, node.args.clone(), &type_of, node.span);
        matches!(node.kind, Kind::Recurse(_)).then(call)
    });
    substituted(function, first, arguments)
}

fn recursive(
    (function, result): (&Recursive, Expr),
    locals: &Locals,
    arguments: Vec<Expr>,
    type_of: impl Fn(Place) -> Type,
    span: Span,
) -> Expr {
    let (ty, generation) = (result.ty.clone(), Expr::new(Kind::Generation, [], Type::Int, span));
    let signature = (function.copy, function.parameters.clone(), locals.fresh());
    let result = memoise_recursion(result, &signature.1, signature.2, locals);
    let (routine, captured) = close(signature, (Vec::new(), result), &[], type_of, span);
    generation.with(Kind::Recursive(routine), arguments.into_iter().chain(captured), ty)
}

impl Expr {
    /// What the remembered values of a `Kind::Recursive` depend on, if it still has a new generation for each call.
    pub(super) fn memo_inputs(&self) -> Option<Vec<Place>> {
        let Kind::Recursive(routine) = &self.kind else { return None };
        let captured = self.args[1 + routine.parameters.len()..].iter().flat_map(|arg| Usage::of(arg).reads);
        let board = routine.usage.reads(Place::Board).then_some(Place::Board);
        (self.args[0].kind == Kind::Generation).then(|| captured.chain(board).collect())
    }
}
