//! **Landmarks.** Search between the few cells where anything but the position matters.
//!
//! Suppose that each move is a *walk*, which reads and changes only `here`, followed by the same *effects*, which do
//! nothing unless `here` is on a landmark; and that the goal can first come to hold only on a landmark or at the start.
//! Then any path is a chain of routes, each from a landmark to the next one that a move ends on. A route is legal, and
//! costs the same, whatever the other variables are, so it can be the cheapest such route. Those are found once, by a
//! search of the walk alone from each landmark, and the real search has one move: take a route, then run the effects.
//!
//! A route from A to L is a *detour* if every route on from L is matched by one straight from A that costs no more than
//! the two together, and the goal does not ask where `here` is. If nothing changes at L, such a route is not taken.
//!
//! Effects may replace the tile under `here`, if no walk can tell the difference. That keeps the least cost.

use std::cell::Cell;
use std::rc::Rc;

use super::eating::{tells_apart, tile_left, tiles_under};
use super::{Question, Verdict, made, no_deadline, refuse, sole_goal};
use crate::diagnostic::Result as Evaluated;
use crate::engine::generic::note::Obstacle;
use crate::engine::generic::rules::{Route, Rule, Rules};
use crate::engine::generic::usage;
use crate::eval::{Choice, Evaluator, Starts, State};
use crate::model::{Binary, Expr, ExprKind, Node, Pattern, Place, Stmt, StmtKind, Type, Unary, VarId};
use crate::value::{TileSet, Value};

/// With more than this, the routes cost more to find and to take than they save.
const MAX_LANDMARKS: usize = 200;

/// From one landmark: the place of each that a route leads to, and its cost.
pub(crate) type Routes = Vec<(usize, i64)>;

pub(crate) struct Landmarks {
    /// The rules as given, with the effects taken out of the moves.
    walks: Rules,
    effects: Vec<Stmt>,
    triggers: Triggers,
    pub(crate) here: VarId,
    /// Whether the last search went by routes, so that the next case need not try without.
    pub(crate) has_paid: Cell<bool>,
}

/// What makes a cell a landmark: its tile, or its being in the value of an expression that reads no state.
#[derive(Default)]
struct Triggers {
    tiles: TileSet,
    cells: Vec<Expr>,
}

pub(super) fn analyse(rules: &Rules, question: Question<'_>) -> Verdict<(Landmarks, String)> {
    let here = question.model.here?;
    let changes_mode = |node: Node<'_>| {
        usage::is_write(node)
            || matches!(node, Node::Stmt(stmt) if matches!(usage::target(stmt, None), Some(Place::Var(var)) if var != here))
    };
    let is_invited = |stmt: &Stmt| {
        Triggers::default().of_effect(stmt, here) && usage::find(std::slice::from_ref(stmt), changes_mode).is_some()
    };
    rules.moves.iter().flat_map(|rule| &rule.body).find(|stmt| is_invited(stmt))?;
    let proved = "only the position changes between a few kinds of cell, so a large search can go from one such cell to the next";
    Some(check(rules, question, here).map(|found| (found, proved.to_owned())))
}

fn check(rules: &Rules, question: Question<'_>, here: VarId) -> Result<Landmarks, Obstacle> {
    let goal = sole_goal(rules, question)?;
    no_deadline(rules)?;
    let (mut walks, mut triggers, mut all_effects) = (rules.clone(), Triggers::default(), Vec::new());
    for rule in &mut walks.moves {
        let walk =
            rule.body.iter().rposition(|stmt| !Triggers::default().of_effect(stmt, here)).map_or(0, |last| last + 1);
        let effects = rule.body.split_off(walk);
        if all_effects.first().is_some_and(|first| *first != effects) {
            return Err(Obstacle::at(question.model.moves[rule.mv].span, "this move does not end as the others do"));
        }
        all_effects.push(effects);
    }
    let effects = all_effects.swap_remove(0);
    effects.iter().for_each(|stmt| _ = triggers.of_effect(stmt, here));
    let is_other = |place: Option<Place>| matches!(place, Some(Place::Var(var)) if var != here);
    let touches_mode = |node: Node<'_>| match node {
        Node::Expr(expr) => is_other(usage::place(expr)),
        Node::Stmt(stmt) => usage::is_write(node) || is_other(usage::target(stmt, None)),
    };
    refuse(walks.find(touches_mode), "this involves more than the position, on any cell")?;
    let changing = check_effects(&effects, &walks, &triggers, here)?;
    refuse(
        walks.find(|node| tells_apart(node, &changing, &question.model.symbols)),
        "this can tell whether a cell has been changed",
    )?;
    let on_landmark = usage::conjuncts(goal).into_iter().any(|part| triggers.of_condition(part, here));
    refuse(
        (usage::reads(goal, Place::Var(here)) && !on_landmark).then_some(Node::Expr(goal)),
        "this may come to hold on any cell",
    )?;
    Ok(Landmarks { walks, effects, triggers, here, has_paid: Cell::new(false) })
}

/// The tiles that the effects can change into one another.
fn check_effects(effects: &[Stmt], walks: &Rules, triggers: &Triggers, here: VarId) -> Result<TileSet, Obstacle> {
    let moves_or_costs = |node: Node<'_>| usage::is_cost(node) || usage::assigns(node, Place::Var(here), Some(here));
    refuse(usage::find(effects, moves_or_costs), "this moves on, or costs something, on a landmark")?;
    let is_of_walk = |place: Place| {
        let is_bound = |rule: &Rule| {
            rule.clauses
                .iter()
                .any(|clause| matches!(clause, crate::model::Clause::For(local, _) if Place::Local(*local) == place))
                || rule.stride.as_ref().is_some_and(|stride| Place::Local(stride.parameter) == place)
        };
        matches!(place, Place::Local(_))
            && (walks.moves.iter().any(is_bound) || walks.find(|node| usage::assigns(node, place, None)).is_some())
    };
    let uses_walk = |node: Node<'_>| match node {
        Node::Expr(expr) => usage::place(expr).is_some_and(is_of_walk),
        Node::Stmt(stmt) => usage::target(stmt, None).is_some_and(is_of_walk),
    };
    refuse(usage::find(effects, uses_walk), "this depends on how the landmark was come to")?;
    let is_other_write = |node: Node<'_>| {
        usage::is_write(node)
            && !(triggers.cells.is_empty() && matches!(node, Node::Stmt(stmt) if tile_left(stmt, here).is_some()))
    };
    refuse(usage::find(effects, is_other_write), "this write may change where the walker can go")?;
    let mut written = TileSet::default();
    let mut note = |node: Node<'_>| {
        if let Node::Stmt(stmt) = node {
            written = tile_left(stmt, here).map_or(written.clone(), |tile| written.union(&TileSet::one(tile)));
        }
    };
    effects.iter().for_each(|stmt| stmt.walk(&mut note));
    Ok(if written.is_empty() { written } else { written.union(&triggers.tiles) })
}

impl Triggers {
    /// Whether the statement does nothing off the landmarks, which this extends to make it so.
    fn of_effect(&mut self, stmt: &Stmt, here: VarId) -> bool {
        match &stmt.kind {
            StmtKind::If(condition, _, otherwise) => {
                self.of_condition(usage::conjuncts(condition)[0], here)
                    && otherwise.iter().all(|stmt| self.of_effect(stmt, here))
            }
            StmtKind::Require(Expr { kind: ExprKind::Or(first, _), .. }) => {
                matches!(&first.kind, ExprKind::Unary(Unary::Not, condition) if self.of_condition(condition, here))
            }
            _ => false,
        }
    }

    /// Whether the condition is false off the landmarks, which this extends to make it so.
    fn of_condition(&mut self, condition: &Expr, here: VarId) -> bool {
        let is_fixed = |expr: &Expr| !expr.any(&|part| usage::place(part).is_some() || usage::looks_at_board(part));
        match (&condition.kind, tiles_under(condition, here)) {
            (_, Some(tiles)) => self.tiles = self.tiles.union(tiles),
            (ExprKind::Binary(Binary::Equal | Binary::In, cell, cells), _)
                if cell.kind == ExprKind::Var(here) && is_fixed(cells) =>
            {
                self.cells.push(Expr::clone(cells));
            }
            _ => return false,
        }
        true
    }
}

/// For each product of the starts, the list or set of the cells that `here` may be on.
fn start_cells(starts: &Starts, here: VarId) -> impl Iterator<Item = Value> + '_ {
    starts.products.iter().map(move |product| match &product[here] {
        Choice::One(cell) => Value::list([cell.clone()]),
        Choice::Any(cells) => cells.clone(),
    })
}

impl Landmarks {
    /// The landmarks of this input, the starts among them, ascending. `None` if they are too many.
    pub(crate) fn cells(&self, evaluator: &mut Evaluator<'_>, starts: &Starts) -> Evaluated<Option<Rc<[Value]>>> {
        let (board, mut found) = (&starts.board, Vec::new());
        let state = State { vars: Vec::new(), board: board.clone() };
        for expr in &self.triggers.cells {
            let Ok(value) = evaluator.value(expr, &state) else { return Ok(None) };
            found.push(if expr.ty == Type::Cell { Value::list([value]) } else { value });
        }
        found.push(Value::Set(board.cells(&self.triggers.tiles).into()));
        found.extend(start_cells(starts, self.here).take(MAX_LANDMARKS + 1));
        if found.iter().map(Value::count).sum::<usize>() > MAX_LANDMARKS {
            return Ok(None);
        }
        let cells = Value::set(found.iter().flat_map(Value::items).filter(|cell| board.shape().contains(cell.point())));
        Ok(Some(cells.items().collect()))
    }

    /// The walk alone, up to the first landmark that it comes to; a start alone is none. A further variable, the last,
    /// says that it has set out.
    pub(crate) fn route_rules(&self, variables: usize) -> Rules {
        let span = self.effects[0].span;
        let flag = |kind: ExprKind| made(kind, Type::Bool, span);
        let mut rules = self.walks.clone();
        let set_out =
            Stmt { kind: StmtKind::Assign(Place::Var(variables), flag(ExprKind::Const(Value::Bool(true)))), span };
        rules.moves.iter_mut().for_each(|rule| rule.body.push(set_out.clone()));
        let here = || Box::new(made(ExprKind::Var(self.here), Type::Cell, span));
        let on_tile = flag(ExprKind::Is(here(), Pattern { fixed: self.triggers.tiles.clone(), computed: Vec::new() }));
        let on_landmark = self.triggers.cells.iter().fold(on_tile, |others, cells| {
            let op = if cells.ty == Type::Cell { Binary::Equal } else { Binary::In };
            flag(ExprKind::Or(others.into(), flag(ExprKind::Binary(op, here(), cells.clone().into())).into()))
        });
        Rules {
            until: Some(flag(ExprKind::And(on_landmark.into(), flag(ExprKind::Var(variables)).into()))),
            ending: None,
            ..rules
        }
    }

    /// The start of a search under `route_rules`.
    pub(crate) fn route_start(&self, starts: &Starts, cell: &Value) -> Starts {
        let mut vars = starts.iter().next().expect("there is a start").vars;
        vars[self.here] = cell.clone();
        vars.push(Value::Bool(false));
        Starts { board: starts.board.clone(), products: vec![vars.into_iter().map(Choice::One).collect()] }
    }

    /// Only the landmarks that routes lead to from the starts, and their routes.
    pub(crate) fn reachable(&self, cells: &[Value], routes: &[Routes], starts: &Starts) -> (Rc<[Value]>, Vec<Routes>) {
        let mut waiting: Vec<usize> = start_cells(starts, self.here)
            .flat_map(|own| own.items().collect::<Vec<Value>>())
            .filter_map(|cell| cells.binary_search(&cell).ok())
            .collect();
        let mut is_reached = vec![false; cells.len()];
        while let Some(place) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[place], true) {
                waiting.extend(routes[place].iter().map(|(to, _)| *to));
            }
        }
        let kept: Vec<usize> = (0..cells.len()).filter(|place| is_reached[*place]).collect();
        let renumbered = |&(to, cost): &(usize, i64)| (kept.partition_point(|place| *place < to), cost);
        (
            kept.iter().map(|place| cells[*place].clone()).collect(),
            kept.iter().map(|place| routes[*place].iter().map(renumbered).collect()).collect(),
        )
    }

    pub(crate) fn goal(&self) -> &Expr {
        self.walks.conditions().next().expect("there is one goal")
    }

    /// Only what happens on coming to the landmark that `here` is on. It costs 0 if the goal then holds, and else 1.
    pub(crate) fn arrivals(&self, cells: Rc<[Value]>) -> Rules {
        let span = self.goal().span;
        let int = |int: i64| Box::new(made(ExprKind::Const(Value::Int(int)), Type::Int, span));
        let cost = made(ExprKind::If(self.goal().clone().into(), int(0), int(1)), Type::Int, span);
        let mut rules = self.rules(cells, Vec::new());
        rules.moves[0].routes = None;
        rules.moves[0].body.push(Stmt { kind: StmtKind::Cost(cost), span });
        // The goal stays as a condition that is never tested, for the locals that it reads.
        let never = made(ExprKind::Const(Value::Bool(false)), Type::Bool, span);
        let until = made(ExprKind::And(never.into(), self.goal().clone().into()), Type::Bool, span);
        Rules { until: Some(until), ending: None, counter: None, ..rules }
    }

    /// The real search, given for each landmark where its routes lead and what they cost.
    pub(crate) fn rules(&self, cells: Rc<[Value]>, routes: Vec<Routes>) -> Rules {
        let reads_here = self.walks.conditions().any(|goal| usage::reads(goal, Place::Var(self.here)));
        let mut direct = vec![i64::MAX; cells.len()];
        let with_detours = |own: &Routes| {
            direct.fill(i64::MAX);
            own.iter().for_each(|&(to, cost)| direct[to] = cost);
            let is_matched = |to: usize, cost: i64| {
                routes[to].iter().all(|&(next, more)| direct[next] < i64::MAX && direct[next] - more <= cost)
            };
            own.iter().map(|&(to, cost)| Route { to, cost, is_detour: !reads_here && is_matched(to, cost) }).collect()
        };
        let (routes, body) = (routes.iter().map(with_detours).collect::<Vec<Vec<Route>>>(), self.effects.clone());
        let rule = Rule {
            mv: self.walks.moves[0].mv,
            clauses: Vec::new(),
            stride: None,
            hub: None,
            routes: Some(routes.into()),
            body,
        };
        Rules { moves: vec![rule], landmarks: Some(cells), ..self.walks.clone() }
    }
}
