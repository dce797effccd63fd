//! From the checked model to the IR. This changes only the notation; `simplify` then chooses among equal forms.

#![deny(clippy::wildcard_enum_match_arm)]

use std::cell::Cell;
use std::rc::Rc;

use super::control::{self, Earlier};
use super::gather::Gathering;
use super::scope::{declared_by, free_locals, outer_locals};
use super::{
    Action, Expr, Kind, Label, Locals, Move, Op, Pattern, PatternPart, Place, Problem, SearchCall, Signature, Stmt,
    Usage, memoise, not, rewrite, routine, schedule, simplify, simplify_block,
};
use crate::diagnostic::Span;
use crate::engine::generic::report::Missed;
use crate::model::{self, Binary, Clause, ExprKind, Fold, LocalId, Model, MoveId, StmtKind, Type, Unary};
use crate::value::Value;

/// Beyond this many nodes, or nodes inside one another, compiling takes longer than the evaluator or outgrows the
/// stack.
const MAX_NODES: usize = 20_000;
const MAX_DEPTH: usize = 80;

pub(crate) struct Lowering<'a> {
    model: &'a Model,
    /// Whether there is one current state. Otherwise a search sets out from all the starts.
    is_settled: bool,
    pub(in crate::engine::generic) locals: Locals,
    /// The queries, `seek`s and `trail`s met, by `SearchCall::id`.
    pub(crate) searches: Vec<&'a model::Expr>,
    /// Whether the steps and the writes of the script are kept, for its solution or for `trail`.
    pub(crate) is_recorded: bool,
    nodes: usize,
    depth: usize,
    surroundings: Surroundings,
}

/// What the statement being lowered stands in. Each list has the innermost last.
#[derive(Default)]
struct Surroundings {
    /// The blocks that `break` and `continue` leave.
    loops: Vec<[Label; 2]>,
    /// The block that `return` leaves, and the local for its value.
    returns: Vec<(Label, LocalId)>,
    gatherings: Vec<Gathering>,
    /// The parameters of the functions, and the ids of those that call themselves.
    parameters: Vec<LocalId>,
    recursions: Vec<usize>,
    /// In a move: the locals for `changed`, and for the time that it waits until.
    motion: Option<[LocalId; 2]>,
}

type Lowered<T> = Result<T, Missed>;

impl<'a> Lowering<'a> {
    pub(crate) fn new(model: &'a Model, is_settled: bool) -> Lowering<'a> {
        let locals = Locals(Rc::new(Cell::new(model.locals.len())));
        let surroundings = Surroundings::default();
        Lowering {
            model,
            is_settled,
            locals,
            searches: Vec::new(),
            is_recorded: false,
            nodes: 0,
            depth: 0,
            surroundings,
        }
    }

    pub(in crate::engine::generic) fn problem(
        &mut self,
        moves: &[MoveId],
        until: Option<&'a model::Expr>,
        ending: Option<&'a model::Expr>,
    ) -> Lowered<Problem> {
        let mut condition = |condition: Option<&'a model::Expr>| {
            let mut lowered = condition.map(|condition| self.value(condition)).transpose()?;
            lowered.iter_mut().for_each(schedule::assume_variables_on_grid);
            Ok(lowered)
        };
        let (until, ending) = (condition(until)?, condition(ending)?);
        let moves = moves.iter().map(|id| self.declared_move(*id)).collect::<Lowered<_>>()?;
        let variables = self.model.state.iter().map(|variable| variable.ty.clone()).collect();
        Ok(Problem { moves, until, ending, here: self.model.here, variables, locals: self.locals.clone() })
    }

    /// An expression, simplified.
    pub(in crate::engine::generic) fn value(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        self.expr(expr).map(simplify)
    }

    /// A statement of a script, simplified.
    pub(in crate::engine::generic) fn script(&mut self, stmt: &'a model::Stmt) -> Lowered<Vec<Stmt>> {
        let outer = outer_locals(self.model, stmt);
        Ok(simplify_block(self.block(std::slice::from_ref(stmt))?, &outer))
    }

    /// What follows the parameters of a move: its block, `after`, and any wait.
    fn move_body(&mut self, declared: &'a model::Move) -> Lowered<Vec<Stmt>> {
        let (span, motion) = (declared.span, [self.locals.fresh(), self.locals.fresh()]);
        let [changed, wait] = motion.map(Place::Local);
        self.surroundings.motion = Some(motion);
        let mut body = [self.block(&declared.body)?, self.block(&self.model.after)?].concat();
        self.surroundings.motion = None;
        let usage = Usage::of_block(&body);
        if usage.reads(changed) {
            let earlier = Earlier::new(&body, &[], (self.model, &self.locals), span);
            let mut replace = |node: &Expr| (node.place() == Some(changed)).then(|| earlier.differs());
            body.iter_mut().for_each(|stmt| stmt.for_each_arg(&mut |arg| rewrite(arg, &mut replace)));
            body = earlier.before(body);
        }
        if usage.writes(wait) {
            let (int, own) = (|place: Place| Expr::read(place, Type::Int, span), self.locals.fresh());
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

    fn declared_move(&mut self, id: MoveId) -> Lowered<Move> {
        let declared = &self.model.moves[id];
        let rest = self.move_body(declared)?;
        let (assigned, mut body, mut parameters) = (Usage::of_block(&rest), Vec::new(), Vec::new());
        for clause in &declared.parameters {
            match clause {
                Clause::If(condition) => body.push(Stmt::require(self.expr(condition)?)),
                Clause::For(local, items) => {
                    let (items, place) = (self.expr(items)?, Place::Local(*local));
                    let (ty, span) = (self.model.locals[*local].ty.clone(), items.span);
                    // The body may assign a parameter, but the step is named by the value that was chosen.
                    let chosen = if assigned.writes(place) { self.locals.fresh() } else { *local };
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
    fn take(&mut self, id: MoveId, arguments: &'a [model::Expr], made: LocalId, span: Span) -> Lowered<Vec<Stmt>> {
        if self.is_recorded {
            return Err(Missed::at(span, "a `take` whose move is listed or drawn is made by the evaluator"));
        }
        let (declared, mut arguments) = (&self.model.moves[id], self.exprs(arguments)?.into_iter());
        let (mut out, mut body) = (Vec::new(), Vec::new());
        for clause in &declared.parameters {
            let test = self.expr(clause.expr())?;
            let Clause::For(local, _) = clause else {
                body.push(Stmt::require(test));
                continue;
            };
            let (argument, held) = (arguments.next().expect("an argument for each"), Place::Local(self.locals.fresh()));
            let read = Expr::read(held, argument.ty.clone(), argument.span);
            out.push(Stmt::assign(held, argument));
            body.push(Stmt::require(read.clone().binary(Binary::In, test, Type::Bool)));
            body.push(Stmt::assign(Place::Local(*local), read));
        }
        body.extend(self.move_body(declared)?);
        let (action, body) = (Action::Take(Signature { id, parameters: Vec::new() }, made), simplify_block(body, &[]));
        out.push(Stmt::new(action, [], span).with_blocks([schedule::order_move(body)]));
        Ok(out)
    }

    /// The block of a loop, and the label that its `break`s leave.
    fn turn(&mut self, body: &'a [model::Stmt], span: Span) -> Lowered<(Vec<Stmt>, Label)> {
        let [end, next] = [self.locals.fresh(), self.locals.fresh()];
        self.surroundings.loops.push([end, next]);
        let body = self.block(body)?;
        self.surroundings.loops.pop();
        Ok((control::labelled(next, body, span), end))
    }

    /// The block of a procedure or a function, whose value goes into `result`.
    fn returning(&mut self, body: &'a [model::Stmt], result: LocalId, span: Span) -> Lowered<Vec<Stmt>> {
        let end = self.locals.fresh();
        self.surroundings.returns.push((end, result));
        let body = self.block(body)?;
        self.surroundings.returns.pop();
        Ok(control::labelled(end, body, span))
    }

    /// What a `settle` or a `suppose` compares with or goes back to. The writes of a `seek` are not in the log.
    fn earlier(&self, body: &[Stmt], others: &[Place], span: Span) -> Lowered<Earlier> {
        match body.iter().find_map(|stmt| stmt.find(&|own| matches!(own.action, Action::Seek(_)))) {
            Some(seek) => {
                Err(Missed::at(seek.span, "a `settle` or a `suppose` round a `seek` is run by the evaluator"))
            }
            None => Ok(Earlier::new(body, others, (self.model, &self.locals), span)),
        }
    }

    fn type_of(&self, place: Place) -> Type {
        match place {
            Place::Global(global) => self.model.globals[global].ty.clone(),
            Place::Var(var) => self.model.state[var].ty.clone(),
            Place::Local(local) => self.model.locals.get(local).map_or(Type::Int, |own| own.ty.clone()),
            Place::Spent => Type::Int,
            Place::Board => Type::Grid,
        }
    }

    fn nested<T>(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        (self.nodes, self.depth) = (self.nodes + 1, self.depth + 1);
        if self.nodes > MAX_NODES || self.depth > MAX_DEPTH {
            return Err(Missed::at(span, "this is too large to compile"));
        }
        let lowered = inner(self);
        self.depth -= 1;
        lowered
    }

    fn block(&mut self, block: &'a [model::Stmt]) -> Lowered<Vec<Stmt>> {
        let mut lowered = Vec::new();
        block
            .iter()
            .try_for_each(|stmt| self.nested(stmt.span, |this| this.stmt(stmt).map(|own| lowered.extend(own))))?;
        Ok(lowered)
    }

    fn stmt(&mut self, stmt: &'a model::Stmt) -> Lowered<Vec<Stmt>> {
        let (span, mut out) = (stmt.span, Vec::new());
        let outside = || Missed::at(span, "this belongs to a statement that the evaluator runs");
        let lowered = match &stmt.kind {
            StmtKind::Require(condition) => Stmt::new(Action::Require, [self.expr(condition)?], span),
            StmtKind::StopIf(condition) => Stmt::new(Action::Require, [not(self.expr(condition)?)], span),
            StmtKind::Go(dir) => {
                let place = Place::Var(self.model.here.expect("`go` is checked to have a `here`"));
                let here = Expr::read(place, Type::Cell, span);
                out.push(Stmt::assign(place, here.clone().binary(Binary::Shift, self.expr(dir)?, Type::Cell)));
                Stmt::require(here.unary(Unary::Open, Type::Bool))
            }
            StmtKind::Cost(cost) => Stmt::new(Action::Cost, [self.expr(cost)?], span),
            StmtKind::Assign(target, value) => Stmt::new(Action::Assign(place(*target)), [self.expr(value)?], span),
            StmtKind::AssignItem(target, indices, item) => {
                Stmt::new(Action::AssignItem(place(*target)), self.exprs(indices.iter().chain([item]))?, span)
            }
            StmtKind::Write(cell, tile) => Stmt::new(Action::Write, self.exprs([cell, tile])?, span),
            StmtKind::If(condition, yes, no) => {
                let condition = self.condition(condition, &mut out)?;
                Stmt::new(Action::If, [condition], span).with_blocks([self.block(yes)?, self.block(no)?])
            }
            StmtKind::While(condition, body) => {
                let mut head = Vec::new();
                let (span, condition) = (condition.span, self.condition(condition, &mut head)?);
                let (body, end) = self.turn(body, span)?;
                let whole = Stmt::new(Action::While, [condition], span).with_blocks([head, body]);
                return Ok(control::labelled(end, vec![whole], span));
            }
            StmtKind::For(local, items, body) => {
                let (items, span, (body, end)) = (self.expr(items)?, items.span, self.turn(body, span)?);
                let whole = Stmt::new(Action::For(*local), [items], span).with_blocks([body]);
                return Ok(control::labelled(end, vec![whole], span));
            }
            StmtKind::Print(items) => {
                let text = |text: &str| Expr::constant(Value::Text(text.into()), Type::Text, span);
                let mut parts: Vec<Expr> = self.exprs(items)?.into_iter().flat_map(|item| [item, text(" ")]).collect();
                parts.pop();
                parts.push(text("\n"));
                Stmt::new(Action::Print, [Expr::new(Kind::Apply(Op::Text), parts, Type::Text, span)], span)
            }
            StmtKind::ReplaceBoard(table) => return Ok(control::replace_board(self.expr(table)?, &self.locals)),
            StmtKind::Each(local, items, body) => {
                self.surroundings.gatherings.push(Gathering::new(*local));
                let (items, body) = (self.expr(items)?, self.block(body)?);
                return self.surroundings.gatherings.pop().expect("pushed above").finish(items, body, &self.locals);
            }
            StmtKind::Defer(own) if own.place.is_none() && own.path.is_empty() => {
                return Err(Missed::at(span, "an `each` that replaces the board is run by the evaluator"));
            }
            StmtKind::Defer(own) => {
                let operands = self.exprs(own.path.iter().chain([&own.value]))?.into_iter().map(simplify).collect();
                let whole = own.place.map_or(Place::Board, place);
                let (whole, all) = (Expr::read(whole, self.type_of(whole), span), &mut self.surroundings.gatherings);
                let owner = all.iter().rposition(|gathering| gathering.item == own.each).ok_or_else(outside)?;
                all[owner + 1..].iter_mut().for_each(|inner| inner.is_self_contained = false);
                return Ok(all[owner].defer((whole, own.op), operands, &self.locals, span));
            }
            StmtKind::Settle(outer, body) => {
                let span = Span::new(span.start, span.start + "settle".len());
                let ((pass, end), outer) = (self.turn(body, span)?, outer.iter().copied().map(Place::Local));
                let earlier = self.earlier(&pass, &outer.collect::<Vec<Place>>(), span)?;
                return Ok(control::labelled(end, vec![control::settle(&earlier, pass, end)], span));
            }
            StmtKind::Suppose(_) if self.is_recorded => {
                return Err(Missed::at(span, "a `suppose` is run by the evaluator where moves are listed or drawn"));
            }
            StmtKind::Suppose(body) => {
                let body = self.block(body)?;
                return Ok(control::suppose(&self.earlier(&body, &[Place::Spent], span)?, body));
            }
            StmtKind::Break | StmtKind::Continue => {
                let labels = self.surroundings.loops.last().ok_or_else(outside)?;
                Stmt::new(Action::Leave(labels[usize::from(matches!(stmt.kind, StmtKind::Continue))]), [], span)
            }
            StmtKind::Procedure(body) => return self.returning(body, 0, span),
            StmtKind::Return(value) => {
                let (end, result) = *self.surroundings.returns.last().ok_or_else(outside)?;
                out.extend(self.exprs(value)?.into_iter().map(|value| Stmt::assign(Place::Local(result), value)));
                Stmt::new(Action::Leave(end), [], span)
            }
            StmtKind::WaitUntil(time) => {
                let wait = Place::Local(self.surroundings.motion.ok_or_else(outside)?[1]);
                Stmt::assign(wait, Expr::read(wait, Type::Int, span).binary(Binary::Max, self.expr(time)?, Type::Int))
            }
            StmtKind::Attempt(attempt) => return self.condition(attempt, &mut out).map(|_| out),
            StmtKind::Play(play) => {
                let until = play.until.as_ref().map_or(Ok(Expr::bool(false, span)), |until| self.expr(until))?;
                let within = play
                    .within
                    .as_ref()
                    .map_or(Ok(Expr::constant(Value::Infinity, Type::Int, span)), |within| self.expr(within))?;
                let moves = play.moves.iter().map(|id| self.declared_move(*id)).collect::<Lowered<Vec<Move>>>()?;
                let (signatures, bodies): (_, Vec<_>) = moves.into_iter().map(|own| (own.signature, own.body)).unzip();
                Stmt::new(Action::Play(signatures), [until, within], span).with_blocks(bodies)
            }
        };
        out.push(lowered);
        Ok(out)
    }

    /// The condition of an `if` or a `while`. A `seek` or a `take` becomes a statement of its own.
    fn condition(&mut self, condition: &'a model::Expr, out: &mut Vec<Stmt>) -> Lowered<Expr> {
        if let ExprKind::Unary(Unary::Not, inner) = &condition.kind {
            return self.condition(inner, out).map(not);
        }
        let found = self.locals.fresh();
        if let ExprKind::Take(id, arguments) = &condition.kind {
            out.extend(self.take(*id, arguments, found, condition.span)?);
        } else if let ExprKind::Seek(_) = condition.kind {
            out.push(Stmt::new(Action::Seek(found), [self.expr(condition)?], condition.span));
        } else {
            return self.expr(condition);
        }
        Ok(Expr::read(Place::Local(found), Type::Bool, condition.span))
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a model::Expr>) -> Lowered<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        self.nested(expr.span, |this| this.node(expr))
    }

    fn node(&mut self, expr: &'a model::Expr) -> Lowered<Expr> {
        let (ty, span) = (expr.ty.clone(), expr.span);
        let (kind, args) = match &expr.kind {
            ExprKind::Const(value) => (Kind::Const(value.clone()), Vec::new()),
            ExprKind::Global(global) => (Kind::Read(Place::Global(*global)), Vec::new()),
            ExprKind::Local(local) => (Kind::Read(Place::Local(*local)), Vec::new()),
            ExprKind::Var(var) => (Kind::Read(Place::Var(*var)), Vec::new()),
            ExprKind::Spent => (Kind::Read(Place::Spent), Vec::new()),
            ExprKind::Measure(measure) => (Kind::Apply(Op::Measure(*measure)), Vec::new()),
            ExprKind::Unary(op, a) => (Kind::Apply(Op::Unary(*op)), self.exprs([&**a])?),
            ExprKind::Binary(op, a, b) => (Kind::Apply(Op::Binary(*op)), self.exprs([&**a, b])?),
            ExprKind::And(a, b) => (Kind::And, self.exprs([&**a, b])?),
            ExprKind::Or(a, b) => (Kind::Or, self.exprs([&**a, b])?),
            ExprKind::If(condition, yes, no) => {
                (Kind::If, vec![self.expr(condition)?, as_type(self.expr(yes)?, &ty), as_type(self.expr(no)?, &ty)])
            }
            ExprKind::Else(first, fallback) => {
                let local = self.locals.fresh();
                let int = Expr::read(Place::Local(local), Type::Int, span);
                let is_finite = int.clone().unary(Unary::Abs, Type::Int);
                let is_finite =
                    is_finite.binary(Binary::Less, Expr::constant(Value::Infinity, Type::Int, span), Type::Bool);
                let choice =
                    is_finite.with(Kind::If, [as_type(int, &ty), as_type(self.expr(fallback)?, &ty)], ty.clone());
                (Kind::Let(local), vec![self.expr(first)?, choice])
            }
            ExprKind::Is(subject, pattern) => {
                let mut args = vec![self.expr(subject)?];
                (Kind::Apply(Op::Is(self.pattern(pattern, &mut args)?)), args)
            }
            ExprKind::Scan(scan, pattern) => {
                let mut args = Vec::new();
                (Kind::Apply(Op::Scan(*scan, self.pattern(pattern, &mut args)?)), args)
            }
            ExprKind::Point(parts) => (Kind::Apply(Op::Point), self.exprs(parts.iter())?),
            ExprKind::List(items) => (Kind::Apply(Op::List), self.exprs(items)?),
            ExprKind::Set(items) => (
                Kind::Apply(Op::ToSet),
                vec![Expr::new(Kind::Apply(Op::List), self.exprs(items)?, list_like(&ty), span)],
            ),
            ExprKind::Text(parts) => (Kind::Apply(Op::Text), self.exprs(parts)?),
            ExprKind::Field(record, field) => (Kind::Apply(Op::Field(*field)), self.exprs([&**record])?),
            ExprKind::Fold(fold, clauses, item) => {
                return Ok(Expr { span, ..self.generator(*fold, clauses, item, ty)? });
            }
            ExprKind::Call(arguments, body) => {
                let outer = self.surroundings.parameters.len();
                self.surroundings.parameters.extend(arguments.iter().map(|(local, _)| *local));
                self.depth += arguments.len();
                let mut lowered = self.expr(body)?;
                self.depth -= arguments.len();
                self.surroundings.parameters.truncate(outer);
                for (local, argument) in arguments.iter().rev() {
                    let argument = self.expr(argument)?;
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
            ExprKind::Changed => match self.surroundings.motion {
                Some([changed, _]) => (Kind::Read(Place::Local(changed)), Vec::new()),
                None => (Kind::Const(Value::Bool(false)), Vec::new()),
            },
            ExprKind::Board => (Kind::Apply(Op::Board), Vec::new()),
            ExprKind::Ternary(op, operands) => (Kind::Apply(Op::Ternary(*op)), self.exprs(operands.iter())?),
            ExprKind::Record(fields) => (Kind::Apply(Op::Record), self.exprs(fields)?),
            ExprKind::Block(body) => return self.function(body, expr),
            ExprKind::Recursive(function, arguments) => return self.recursive(function, arguments, span),
            ExprKind::Recurse(id, arguments) if self.surroundings.recursions.last() == Some(id) => {
                (Kind::Recurse(*id), self.exprs(arguments)?)
            }
            ExprKind::Recurse(..) => {
                return Err(Missed::at(span, "functions that each call both themselves and the other are evaluated"));
            }
            ExprKind::Take(..) => unreachable!("a `take` is the whole of a condition"),
            ExprKind::Query(_) | ExprKind::Seek(_) | ExprKind::Trail(_) => self.search(expr),
        };
        Ok(Expr::new(kind, args, ty, span))
    }

    /// The block of a function: as an expression if it is only `let`s, `if`s and `return`s, so that analyses see it.
    fn function(&mut self, body: &'a [model::Stmt], call: &model::Expr) -> Lowered<Expr> {
        let mut assigned = self.surroundings.parameters.clone();
        body.iter().for_each(|stmt| stmt.for_each_stmt(&mut |own| assigned.extend(declared_by(own))));
        if is_expression(body, &|local| assigned.iter().filter(|own| **own == local).count() == 1) {
            return self.as_expression(body, call);
        }
        let (span, result) = (call.span, self.locals.fresh());
        let mut lowered = vec![Stmt::assign(Place::Local(result), Expr::int(0, span))];
        lowered.extend(self.returning(body, result, span)?);
        let outer = self.surroundings.parameters.clone();
        let mut lowered = simplify_block(lowered, &[&outer[..], &[result]].concat());
        memoise(&mut lowered, &self.locals);
        let result = Expr::read(Place::Local(result), call.ty.clone(), span);
        Ok(routine::call(lowered, result, &outer, |place| self.type_of(place)))
    }

    fn as_expression(&mut self, body: &'a [model::Stmt], call: &model::Expr) -> Lowered<Expr> {
        let (first, rest) = body.split_first().expect("every way returns");
        self.nested(first.span, |this| {
            let (kind, args) = if let StmtKind::Return(Some(value)) = &first.kind {
                return this.expr(value).map(|value| as_type(value, &call.ty));
            } else if let StmtKind::If(condition, yes, no) = &first.kind {
                let (condition, yes) = (this.expr(condition)?, this.as_expression(yes, call)?);
                (Kind::If, vec![condition, yes, this.as_expression(if no.is_empty() { rest } else { no }, call)?])
            } else if let StmtKind::Assign(model::Place::Local(local), value) = &first.kind {
                (Kind::Let(*local), vec![this.expr(value)?, this.as_expression(rest, call)?])
            } else {
                unreachable!("`is_expression` allows no other")
            };
            Ok(Expr::new(kind, args, call.ty.clone(), call.span))
        })
    }

    /// One that calls itself only by way of a function round it is substituted, since that one remembers its values.
    fn recursive(&mut self, function: &'a model::Recursive, arguments: &'a [model::Expr], span: Span) -> Lowered<Expr> {
        let calls_itself =
            function.body.any(&|part| matches!(part.kind, ExprKind::Recurse(id, _) if id == function.copy));
        let (arguments, outer) = (self.exprs(arguments)?, self.surroundings.parameters.len());
        self.surroundings.parameters.extend(&function.parameters);
        self.surroundings.recursions.extend(calls_itself.then_some(function.copy));
        let body = self.expr(&function.body)?;
        self.surroundings.parameters.truncate(outer);
        if !calls_itself {
            return Ok(routine::substituted(function, body, arguments));
        }
        self.surroundings.recursions.pop();
        Ok(routine::peeled((function, simplify(body)), &self.locals, arguments, |place| self.type_of(place), span))
    }

    fn generator(&mut self, fold: Fold, clauses: &'a [Clause], item: &'a model::Expr, ty: Type) -> Lowered<Expr> {
        self.depth += clauses.len();
        let item = self.expr(item)?;
        self.depth -= clauses.len();
        let witness = Expr::bool(true, item.span).singleton();
        let mut list = match fold {
            Fold::Any => item.filter(witness),
            Fold::All => not(item).filter(witness),
            Fold::List | Fold::Set | Fold::Sum | Fold::Min | Fold::Max | Fold::Count => item.singleton(),
        };
        for clause in clauses.iter().rev() {
            let ty = list.ty.clone();
            list = match clause {
                Clause::If(condition) => self.expr(condition)?.filter(list),
                Clause::For(local, items) => self.expr(items)?.with(Kind::For(*local), [list], ty),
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
    fn pattern(&mut self, pattern: &'a model::Pattern, args: &mut Vec<Expr>) -> Lowered<Pattern> {
        let mut parts = Vec::new();
        for part in self.exprs(&pattern.computed)? {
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

    fn search(&mut self, search: &'a model::Expr) -> (Kind, Vec<Expr>) {
        let locals = free_locals(|visit| search.walk(&mut |expr| visit(model::Node::Expr(expr))), |_| false);
        let locals = locals.into_iter().map(|local| (Place::Local(local), &self.model.locals[local].ty));
        let vars = self
            .model
            .state
            .iter()
            .enumerate()
            .filter(|_| self.is_settled)
            .map(|(var, own)| (Place::Var(var), &own.ty));
        let (places, args) =
            vars.chain(locals).map(|(place, ty)| (place, Expr::read(place, ty.clone(), search.span))).unzip();
        let gathered = if let ExprKind::Query(query) = &search.kind {
            query.ask.gathered()
        } else {
            search.children().first().copied()
        };
        let gives_variables = gathered.is_some_and(|asked| matches!(asked.kind, ExprKind::Var(_)));
        self.searches.push(search);
        (Kind::Search(Rc::new(SearchCall { id: self.searches.len() - 1, places, gives_variables })), args)
    }
}

/// Whether a function's block returns on every way, by only `if`s and `let`s that are never assigned again.
fn is_expression(body: &[model::Stmt], is_constant: &impl Fn(LocalId) -> bool) -> bool {
    let Some((first, rest)) = body.split_first() else { return false };
    if let StmtKind::If(_, yes, no) = &first.kind {
        is_expression(yes, is_constant) && is_expression(if no.is_empty() { rest } else { no }, is_constant)
    } else if let StmtKind::Assign(model::Place::Local(local), _) = first.kind {
        is_constant(local) && is_expression(rest, is_constant)
    } else {
        matches!(first.kind, StmtKind::Return(Some(_)))
    }
}

fn place(place: model::Place) -> Place {
    match place {
        model::Place::Var(var) => Place::Var(var),
        model::Place::Local(local) => Place::Local(local),
    }
}

/// One side of an `if` or an `else`. Sides of different types can only be printed, so each becomes its text.
fn as_type(side: Expr, ty: &Type) -> Expr {
    if *ty == Type::Text && side.ty != Type::Text { side.with(Kind::Apply(Op::Text), [], Type::Text) } else { side }
}

fn list_like(set: &Type) -> Type {
    Type::List(set.item().expect("a set has items").clone().into())
}
