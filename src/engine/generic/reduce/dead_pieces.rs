//! **Dead pieces.** Never move a piece to a cell from which it could reach no target even alone.
//!
//! Suppose that a set of cells holds the pieces; that the goal needs each piece on a target; and that moves use the set
//! only to demand that cells be free of pieces, and to move one piece in a stretch of code that changes nothing else.
//! Now follow one piece through a solution and take the others away. Each move stays legal, because fewer cells are
//! taken, and a move of another piece becomes one that leaves this piece alone. So the piece reaches a target in the
//! puzzle that has only that piece. That puzzle is small enough to search whole, and a cell that no solution of it puts
//! the piece on is *dead*: no solution of the real puzzle has any piece there.
//!
//! That search sees a piece only where a move ends. So a move may have just one such stretch: with two, a piece could
//! pass over a dead cell between them.

use std::rc::Rc;

use super::{Question, Verdict, made, no_deadline, refuse, sole_goal};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Rule, Rules};
use crate::engine::generic::usage;
use crate::eval::{Choice, Starts};
use crate::model::{Binary, Clause, Expr, ExprKind, Fold, Node, Place, Stmt, StmtKind, Type, Unary, VarId};
use crate::value::Value;

pub(crate) struct Pieces {
    pub(crate) var: VarId,
    /// The puzzle with one piece.
    pub(crate) alone: Rc<Rules>,
}

pub(super) fn analyse(rules: &Rules, question: Question<'_>) -> Verdict<(Pieces, String)> {
    let state = &question.model.state;
    let moves_a_piece = |var: VarId| {
        rules
            .find(|node| matches!(node, Node::Stmt(stmt) if update(stmt, var).is_some_and(|update| update.0.is_some())))
            .is_some()
    };
    let var = (0..state.len()).find(|var| state[*var].ty == Type::Set(Type::Cell.into()) && moves_a_piece(*var))?;
    let goal = rules.conditions().flat_map(usage::conjuncts).find_map(|part| all_on_targets(part, var))?;
    let proved = format!(
        "each of `{}` must reach a target, so none is moved to a cell from which it could not even alone",
        state[var].name
    );
    Some(check(rules, question, var, goal).map(|found| (found, proved)))
}

/// For `all(… for p in pieces)` or `pieces == targets`, the same demand on any one piece.
fn all_on_targets(condition: &Expr, var: VarId) -> Option<Expr> {
    let is_pieces = |expr: &Expr| expr.kind == ExprKind::Var(var);
    let is_fixed = |expr: &Expr| usage::free_places(expr).iter().all(|place| matches!(place, Place::Local(_)));
    let expr = |kind: ExprKind, ty: Type| Box::new(made(kind, ty, condition.span));
    match &condition.kind {
        ExprKind::Fold(Fold::All, clauses, test) => {
            matches!(&clauses[..], [Clause::For(_, set)] if is_pieces(set) && is_fixed(test)).then(|| condition.clone())
        }
        ExprKind::Binary(Binary::Equal, a, b) => {
            let (pieces, targets) =
                [(a, b), (b, a)].into_iter().find(|(pieces, targets)| is_pieces(pieces) && is_fixed(targets))?;
            let astray = expr(ExprKind::Binary(Binary::Difference, pieces.clone(), targets.clone()), pieces.ty.clone());
            let (count, none) = (
                expr(ExprKind::Unary(Unary::Count, astray), Type::Int),
                expr(ExprKind::Const(Value::Int(0)), Type::Int),
            );
            Some(*expr(ExprKind::Binary(Binary::Equal, count, none), Type::Bool))
        }
        _ => None,
    }
}

/// The cell that an assignment takes out of the set, and the one that it then puts in.
fn update(stmt: &Stmt, var: VarId) -> Option<(Option<&Expr>, Option<&Expr>)> {
    let StmtKind::Assign(place, value) = &stmt.kind else { return None };
    let split = |expr: &'_ Expr, wanted: Binary| matches!(&expr.kind, ExprKind::Binary(op, ..) if *op == wanted);
    let (rest, added) =
        if split(value, Binary::Insert) { (value.children()[0], Some(value.children()[1])) } else { (value, None) };
    let (rest, taken) =
        if split(rest, Binary::Remove) { (rest.children()[0], Some(rest.children()[1])) } else { (rest, None) };
    let is_plain = [taken, added].into_iter().flatten().all(|cell| !usage::reads(cell, Place::Var(var)));
    (*place == Place::Var(var) && rest.kind == ExprKind::Var(var) && is_plain).then_some((taken, added))
}

/// The cell of `cell in pieces`.
fn tested(condition: &Expr, var: VarId) -> Option<&Expr> {
    match &condition.kind {
        ExprKind::Binary(Binary::In, cell, set)
            if set.kind == ExprKind::Var(var) && !usage::reads(cell, Place::Var(var)) =>
        {
            Some(cell)
        }
        _ => None,
    }
}

fn check(rules: &Rules, question: Question<'_>, var: VarId, goal: Expr) -> Result<Pieces, Obstacle> {
    sole_goal(rules, question)?;
    no_deadline(rules)?;
    refuse(rules.find(usage::is_write), "the board changes too")?;
    let mut alone = Rules { until: None, ending: Some(goal), ..rules.clone() };
    for rule in &mut alone.moves {
        // `require c in pieces` and what follows it is the same stretch of code, when the piece is another one.
        let demanded = rule
            .body
            .iter()
            .position(|stmt| matches!(&stmt.kind, StmtKind::Require(condition) if tested(condition, var).is_some()));
        if let Some(place) = demanded {
            let (rest, Stmt { kind: StmtKind::Require(condition), span }) =
                (rule.body.split_off(place + 1), rule.body.remove(place))
            else {
                unreachable!("it was just matched")
            };
            rule.body.push(Stmt { kind: StmtKind::If(condition, rest, Vec::new()), span });
        }
        check_rule(rule, var)?;
    }
    Ok(Pieces { var, alone: Rc::new(alone) })
}

fn check_rule(rule: &Rule, var: VarId) -> Result<(), Obstacle> {
    let outside = Rule { body: Vec::new(), clauses: Vec::new(), ..rule.clone() };
    refuse(outside.find(|node| touches(node, var)), OTHER_USE)?;
    rule.clauses.iter().try_for_each(|clause| match clause {
        Clause::If(condition) => check_guard(condition, var),
        Clause::For(_, list) => refuse(usage::reads(list, Place::Var(var)).then_some(Node::Expr(list)), OTHER_USE),
    })?;
    let mut has_stretch = false;
    for (place, stmt) in rule.body.iter().enumerate() {
        match &stmt.kind {
            StmtKind::Require(condition) => check_guard(condition, var)?,
            StmtKind::If(condition, stretch, otherwise)
                if let (Some(piece), []) = (tested(condition, var), &otherwise[..]) =>
            {
                refuse(has_stretch.then_some(Node::Expr(condition)), "this may move a piece twice in one move")?;
                has_stretch = true;
                let is_outer = |local: Place| {
                    let others = Rule { body: [&rule.body[..place], &rule.body[place + 1..]].concat(), ..rule.clone() };
                    usage::reads(piece, local) || others.find(|node| usage::is_read(node, local)).is_some()
                };
                check_stretch(stretch, piece, var, &is_outer)?;
            }
            _ => refuse(usage::find(std::slice::from_ref(stmt), |node| touches(node, var)), OTHER_USE)?,
        }
    }
    Ok(())
}

const OTHER_USE: &str = "here the pieces do more than block the way and get moved one at a time";

fn touches(node: Node<'_>, var: VarId) -> bool {
    usage::is_read(node, Place::Var(var)) || usage::assigns(node, Place::Var(var), None)
}

fn check_guard(condition: &Expr, var: VarId) -> Result<(), Obstacle> {
    let is_free_test =
        |part: &Expr| matches!(&part.kind, ExprKind::Unary(Unary::Not, inner) if tested(inner, var).is_some());
    let other =
        usage::conjuncts(condition).into_iter().find(|part| usage::reads(part, Place::Var(var)) && !is_free_test(part));
    refuse(other.map(Node::Expr), OTHER_USE)
}

/// The code that runs when `piece` is in the set: it takes that one out, puts one in, and changes nothing else.
fn check_stretch(stretch: &[Stmt], piece: &Expr, var: VarId, is_outer: &dyn Fn(Place) -> bool) -> Result<(), Obstacle> {
    let (mut taken, mut added) = (Vec::new(), 0);
    for stmt in stretch {
        match (&stmt.kind, update(stmt, var)) {
            (_, Some((out, into))) if added == 0 && (out.is_some() || !taken.is_empty()) => {
                taken.extend(out);
                added += usize::from(into.is_some());
            }
            (StmtKind::Require(condition), _) => check_guard(condition, var)?,
            (StmtKind::Cost(value), _) if !usage::reads(value, Place::Var(var)) => {}
            (StmtKind::Assign(local @ Place::Local(_), value), _)
                if !usage::reads(value, Place::Var(var)) && !is_outer(*local) => {}
            _ => refuse(Some(Node::Stmt(stmt)), OTHER_USE)?,
        }
    }
    refuse((taken != [piece] || added != 1).then_some(Node::Expr(piece)), "this piece is not simply moved")
}

impl Pieces {
    /// Each start once for each of its pieces, with that piece alone. `None` if the pieces have several starts.
    pub(crate) fn lone_starts(&self, starts: &Starts) -> Option<Starts> {
        let mut lone = starts.clone();
        for product in &mut lone.products {
            let Choice::One(pieces) = &product[self.var] else { return None };
            let alone = Value::list(pieces.items().map(|piece| Value::set([piece])));
            product[self.var] = Some(Choice::Any(alone)).filter(|_| pieces.count() > 1)?;
        }
        Some(lone)
    }

    /// The rules with a demand, before each piece is put down, that its cell be one of `live`.
    pub(crate) fn confine(&self, rules: &Rules, live: &Value) -> Rules {
        let mut rules = rules.clone();
        rules.moves.iter_mut().for_each(|rule| self.confine_block(&mut rule.body, live));
        rules
    }

    fn confine_block(&self, block: &mut Vec<Stmt>, live: &Value) {
        for mut stmt in std::mem::take(block) {
            if let Some((_, Some(cell))) = update(&stmt, self.var) {
                let live = made(ExprKind::Const(live.clone()), Type::Set(Type::Cell.into()), stmt.span);
                let is_live =
                    made(ExprKind::Binary(Binary::In, cell.clone().into(), live.into()), Type::Bool, stmt.span);
                block.push(Stmt { kind: StmtKind::Require(is_live), span: stmt.span });
            }
            if let StmtKind::If(_, stretch, _) = &mut stmt.kind {
                self.confine_block(stretch, live);
            }
            block.push(stmt);
        }
    }
}
