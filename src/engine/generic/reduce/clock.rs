//! **Clocks.** Where all that changes beside the position is the same on every path, move a whole level at once.
//!
//! Suppose that every move costs 1, steps by a fixed direction or waits, and then runs the same *tick*; and that the
//! tick sets the other variables, the *clock*, without regard to `here` or to the direction. From one start clock, all
//! states at one distance then share their clock, and a level of the search is just a set of cells. The next level is
//! that set shifted by each direction, less the closed cells, those that fail the tick's `require`s, and those met before
//! with the same clock. The shifts work on 64 cells at a time, and each cell is tested once, however many moves end on it.

use std::rc::Rc;

use super::{Question, Verdict, no_deadline, refuse, sole_goal};
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Rule, Rules, Tick};
use crate::engine::generic::usage;
use crate::eval::{Choice, Evaluator, Starts, State};
use crate::model::{Clause, Expr, ExprKind, Node, Place, Stmt, StmtKind, Type, VarId};
use crate::value::{Point, Value};

pub(crate) struct Clock {
    /// The tick and the goal, with no move.
    pub(crate) rules: Rc<Rules>,
    /// For each move that steps, its direction or the list of them.
    steps: Vec<Expr>,
    /// Some move has no `go`.
    pub(crate) waits: bool,
    pub(crate) here: VarId,
}

pub(super) fn analyse(rules: &Rules, question: Question<'_>) -> Verdict<(Clock, String)> {
    let here = question.model.here?;
    let always_set = |var: &VarId| {
        let sets = |rule: &Rule| rule.body.iter().any(|stmt| usage::target(stmt, None) == Some(Place::Var(*var)));
        *var != here && question.model.state[*var].ty == Type::Int && rules.moves.iter().all(sets)
    };
    let clock = (0..question.model.state.len()).find(always_set).filter(|_| !rules.moves.is_empty())?;
    let name = &question.model.state[clock].name;
    let proved = format!("`{name}` runs alike on every path, so all the cells at one distance are moved at once");
    Some(check(rules, question, here).map(|found| (found, proved)))
}

fn check(rules: &Rules, question: Question<'_>, here: VarId) -> Result<Clock, Obstacle> {
    let goal = sole_goal(rules, question)?;
    no_deadline(rules)?;
    refuse(rules.find(usage::is_cost), "moves that cost differently do not keep in step")?;
    refuse(rules.find(usage::is_write), "the board changes too")?;
    let (mut steps, mut waits, mut tick) = (Vec::new(), false, None);
    for rule in &rules.moves {
        let span = question.model.moves[rule.mv].span;
        let (step, own) = split(rule, here).ok_or(Obstacle::at(span, "this move is more than a step and a tick"))?;
        if *tick.get_or_insert_with(|| own.clone()) != own {
            return Err(Obstacle::at(span, "this move does not end as the others do"));
        }
        waits |= step.is_none();
        steps.extend(step.cloned());
    }
    let whole = tick.expect("there is a move");
    let tick = Tick { clockwork: clockwork(&whole, here)?, whole };
    let rules = Rules { tick: Some(tick.into()), ..Rules::new(question.model, &[], Some(goal), None) };
    Ok(Clock { rules: Rc::new(rules), steps, waits, here })
}

/// A move's direction or list of them, if it has a `go`, and its other statements.
fn split(rule: &Rule, here: VarId) -> Option<(Option<&Expr>, Vec<Stmt>)> {
    let (mut tick, mut parameters) = (Vec::new(), Vec::new());
    for clause in &rule.clauses {
        match clause {
            Clause::For(local, list) => parameters.push((*local, list)),
            Clause::If(test) => tick.push(Stmt { kind: StmtKind::Require(test.clone()), span: test.span }),
        }
    }
    let go = rule.body.iter().position(|stmt| matches!(stmt.kind, StmtKind::Go(_)));
    let (before, rest) = rule.body.split_at(go.unwrap_or(0));
    tick.extend_from_slice(before);
    // What comes before the step may as well come after it, if it cannot tell.
    let looks_back = go.is_some() && usage::find(&tick, |node| usage::is_read(node, Place::Var(here))).is_some();
    tick.extend_from_slice(&rest[usize::from(go.is_some())..]);
    let step = match (go.map(|_| &rest[0].kind), &parameters[..]) {
        (None, []) => None,
        (Some(StmtKind::Go(dir)), []) => Some(dir),
        (Some(StmtKind::Go(dir)), [(local, list)]) if dir.kind == ExprKind::Local(*local) => Some(*list),
        _ => return None,
    };
    let is_of_step = |node: Node<'_>| {
        usage::assigns(node, Place::Var(here), Some(here))
            || parameters
                .iter()
                .map(|(local, _)| Place::Local(*local))
                .any(|parameter| usage::is_read(node, parameter) || usage::assigns(node, parameter, None))
    };
    let is_plain = rule.stride.is_none()
        && !looks_back
        && step.is_none_or(|step| usage::free_places(step).is_empty())
        && usage::find(&tick, is_of_step).is_none();
    is_plain.then_some((step, tick))
}

/// The statements of the tick that do not depend on `here`. Only they may set variables.
fn clockwork(tick: &[Stmt], here: VarId) -> Result<Vec<Stmt>, Obstacle> {
    let (mut positional, mut clockwork) = (vec![Place::Var(here)], Vec::new());
    for stmt in tick {
        let touches = |node: Node<'_>| {
            positional.iter().any(|own| usage::is_read(node, *own) || usage::assigns(node, *own, None))
        };
        if usage::find(std::slice::from_ref(stmt), touches).is_none() {
            clockwork.push(stmt.clone());
            continue;
        }
        let assigned = usage::assigned(std::slice::from_ref(stmt));
        let sets_variable = assigned.iter().any(|place| matches!(place, Place::Var(_)));
        refuse(sets_variable.then_some(Node::Stmt(stmt)), "this sets a variable by where the walker is")?;
        positional.extend(assigned);
    }
    Ok(clockwork)
}

impl Clock {
    pub(crate) fn goal(&self) -> &Expr {
        self.rules.until.as_ref().expect("there is one goal")
    }

    /// The directions that the moves step in. `None` if finding them is an error.
    pub(crate) fn directions(&self, evaluator: &mut Evaluator<'_>, starts: &Starts) -> Option<Vec<Point>> {
        let state = State { vars: Vec::new(), board: starts.board.clone() };
        let mut directions = Vec::new();
        for step in &self.steps {
            match evaluator.value(step, &state).ok()? {
                Value::Dir(dir) => directions.push(dir),
                dirs => directions.extend(dirs.items().map(|dir| dir.point())),
            }
        }
        directions.sort_unstable();
        directions.dedup();
        Some(directions)
    }

    /// The first of the starts, if they differ only in `here`.
    pub(crate) fn first_start(&self, starts: &Starts) -> Option<Starts> {
        let [product] = &starts.products[..] else { return None };
        let is_fixed = |(var, choice): (usize, &Choice)| var == self.here || matches!(choice, Choice::One(_));
        let first = starts.iter().next().filter(|_| product.iter().enumerate().all(is_fixed))?;
        Some(Starts { board: first.board, products: vec![first.vars.into_iter().map(Choice::One).collect()] })
    }
}
