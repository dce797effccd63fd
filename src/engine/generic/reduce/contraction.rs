//! **Contraction.** Search between the *terminals*: the few cells where anything but the position matters.
//!
//! Suppose that each move is a *walk*, which reads and changes only `here`, followed by the same *effects*, which do
//! nothing unless `here` is on a terminal; and that the goal can first come to hold only on a terminal or at the start.
//! Then any path is a chain of routes, each from a terminal to the next one that a move ends on. A route is legal, and
//! costs the same, whatever the other variables are, so it can be the cheapest such route. Those are found once, by a
//! search of the walk alone from each terminal, and the real search has one move: take a route, then run the effects.
//!
//! A route from A to L is a *detour* if every route on from L is matched by one straight from A that costs no more than
//! the two together, and the goal does not ask where `here` is. If nothing changes at L, such a route is not taken.
//!
//! Effects may replace the tile under `here`, if no walk can tell the difference. That keeps the least cost.

use super::eating::{tells_apart, tile_left, tiles_under};
use super::{Question, Verdict, find_write, is_same_code, no_deadline, read_cell, refuse, sole_goal};
use crate::engine::generic::ir::{
    Action, Expr, Kind, Move, Op, Pattern, Place, Problem, Signature, Stmt, Usage, conjuncts, not, rewrite,
};
use crate::engine::generic::report::Missed;
use crate::model::{Binary, Type, VarId};
use crate::value::{TileSet, Value};

/// A cheapest way from one terminal to the next, which are given by their indices.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) cost: i64,
}

pub(crate) struct Contraction {
    /// The problem as given, with the effects taken out of the moves.
    walks: Problem,
    effects: Vec<Stmt>,
    pub(in crate::engine::generic) triggers: Triggers,
    pub(crate) here: VarId,
}

/// What makes a cell a terminal: its tile, or its being in the value of an expression that reads no state.
#[derive(Default)]
pub(in crate::engine::generic) struct Triggers {
    pub(crate) tiles: TileSet,
    pub(in crate::engine::generic) cells: Vec<Expr>,
}

pub(super) fn analyse(problem: &Problem, question: Question<'_>) -> Verdict<Contraction> {
    let here = problem.here?;
    problem.statements().find(|stmt| {
        Triggers::default().of_effect(stmt, here)
            && stmt.usage().writes.iter().any(|place| is_other_state(*place, here))
    })?;
    let proved = "only the position changes between a few kinds of cell, so a large search can go from one such \
                  cell to the next";
    Some(check(problem, question, here).map(|found| (found, proved.to_owned())))
}

fn is_other_state(place: Place, here: VarId) -> bool {
    place == Place::Board || matches!(place, Place::Var(var) if var != here)
}

fn check(problem: &Problem, question: Question<'_>, here: VarId) -> Result<Contraction, Missed> {
    let goal = sole_goal(problem, question)?;
    no_deadline(problem.statements())?;
    let (mut walks, mut triggers, mut shared) = (problem.clone(), Triggers::default(), None::<Vec<Stmt>>);
    for own in &mut walks.moves {
        let walk =
            own.body.iter().rposition(|stmt| !Triggers::default().of_effect(stmt, here)).map_or(0, |last| last + 1);
        let (effects, usage) = (own.body.split_off(walk), Usage::of_block(&own.body));
        let is_parameter = |place: &Place| own.signature.parameters.iter().any(|local| Place::Local(*local) == *place);
        let is_of_walk =
            |place: &Place| matches!(place, Place::Local(_)) && (usage.writes(*place) || is_parameter(place));
        let uses_walk = |stmt: &&Stmt| stmt.usage().reads.iter().chain(&stmt.usage().writes).any(is_of_walk);
        refuse(effects.iter().find(uses_walk).map(|stmt| stmt.span), "this depends on how the cell was come to")?;
        refuse(
            (!is_same_code(shared.get_or_insert_with(|| effects.clone()), &effects)).then_some(own.span),
            "this move does not end as the others do",
        )?;
    }
    let effects = shared.expect("a move has an effect");
    effects.iter().for_each(|stmt| _ = triggers.of_effect(stmt, here));
    let touches_state = |stmt: &&Stmt| {
        let usage = stmt.usage();
        usage
            .writes
            .iter()
            .chain(usage.reads.iter().filter(|place| **place != Place::Board))
            .any(|place| is_other_state(*place, here))
    };
    refuse(
        walks.statements().find(touches_state).map(|stmt| stmt.span),
        "this involves more than the position, on any cell",
    )?;
    let changing = check_effects(&effects, &triggers, here)?;
    let seeing = walks
        .statements()
        .find_map(|stmt| stmt.find_expr(&|node| tells_apart(node, &changing, &question.model.symbols)));
    refuse(seeing.map(|node| node.span), "this can tell whether a cell has been changed")?;
    let is_on_terminal = conjuncts(goal).into_iter().any(|part| triggers.of_condition(part, here));
    refuse(
        (goal.reads(Place::Var(here)) && !is_on_terminal).then_some(goal.span),
        "this may come to hold on any cell",
    )?;
    Ok(Contraction { walks, effects, triggers, here })
}

/// The tiles that the effects can change into one another.
fn check_effects(effects: &[Stmt], triggers: &Triggers, here: VarId) -> Result<TileSet, Missed> {
    let find = |test: &dyn Fn(&Stmt) -> bool| effects.iter().find_map(|stmt| stmt.find(&test)).map(|stmt| stmt.span);
    refuse(
        find(&|stmt| stmt.action == Action::Cost).or(find_write(effects, Place::Var(here))),
        "this moves on, or costs something, on such a cell",
    )?;
    let is_other_write =
        |stmt: &Stmt| stmt.action == Action::Write && !(triggers.cells.is_empty() && tile_left(stmt, here).is_some());
    refuse(find(&is_other_write), "this write may change where the walker can go")?;
    fn written(block: &[Stmt], here: VarId) -> TileSet {
        let own = block.iter().filter_map(|stmt| tile_left(stmt, here)).map(TileSet::one);
        own.chain(block.iter().flat_map(|stmt| &stmt.blocks).map(|inner| written(inner, here)))
            .fold(TileSet::default(), |a, b| a.union(&b))
    }
    let written = written(effects, here);
    Ok(if written.is_empty() { written } else { written.union(&triggers.tiles) })
}

impl Triggers {
    /// Whether the statement does nothing off the terminals, which this extends to make it so.
    fn of_effect(&mut self, stmt: &Stmt, here: VarId) -> bool {
        match stmt.action {
            Action::If => {
                self.of_condition(conjuncts(&stmt.args[0])[0], here)
                    && stmt.blocks[1].iter().all(|inner| self.of_effect(inner, here))
            }
            Action::Require if stmt.args[0].kind == Kind::Or => {
                self.of_condition(conjuncts(&not(stmt.args[0].clone()))[0], here)
            }
            _ => false,
        }
    }

    /// Whether the condition is false off the terminals, which this extends to make it so.
    fn of_condition(&mut self, condition: &Expr, here: VarId) -> bool {
        let is_fixed = |expr: &Expr| Usage::of(expr).reads.iter().all(|place| matches!(place, Place::Global(_)));
        let sides = condition.operands(Binary::Equal).or(condition.operands(Binary::In));
        match (tiles_under(condition, here), sides) {
            (Some(tiles), _) => self.tiles = self.tiles.union(tiles),
            (_, Some((cell, cells))) if cell.place() == Some(Place::Var(here)) && is_fixed(cells) => {
                self.cells.push(cells.clone())
            }
            _ => return false,
        }
        true
    }
}

impl Contraction {
    /// The walk alone, up to the first terminal that it comes to; a start alone is none. A further variable, the last,
    /// says that it has set out.
    pub(in crate::engine::generic) fn walk(&self) -> Problem {
        let (mut walk, span) = (self.walks.clone(), self.effects[0].span);
        let (here, has_left) = (read_cell(self.here, span), Place::Var(walk.variables.len()));
        walk.variables.push(Type::Bool);
        walk.moves.iter_mut().for_each(|own| own.body.push(Stmt::assign(has_left, Expr::bool(true, span))));
        let on_tile = here.clone().with(
            Kind::Apply(Op::Is(Pattern { fixed: self.triggers.tiles.clone(), parts: Vec::new() })),
            [],
            Type::Bool,
        );
        let on_terminal = self.triggers.cells.iter().fold(on_tile, |others, cells| {
            let op = if cells.ty == Type::Cell { Binary::Equal } else { Binary::In };
            others.with(Kind::Or, [here.clone().binary(op, cells.clone(), Type::Bool)], Type::Bool)
        });
        Problem {
            until: Some(on_terminal.with(Kind::And, [Expr::read(has_left, Type::Bool, span)], Type::Bool)),
            ending: None,
            ..walk
        }
    }

    /// The real search. `here` holds a terminal's index, and the one move's argument is a route's. The routes are in
    /// the order of their first terminals.
    pub(in crate::engine::generic) fn contracted(&self, terminals: &[Value], routes: &[Route]) -> Problem {
        let (mut problem, span, here) = (self.walks.clone(), self.effects[0].span, Place::Var(self.here));
        let [route, cell, has_changed] = [(); 3].map(|()| problem.locals.fresh());
        let read = |place: Place, ty: Type| Expr::read(place, ty, span);
        let item = |items: Vec<Value>, ty: Type, index: Expr| {
            Expr::constant(Value::list(items), Type::List(ty.clone().into()), span).binary(Binary::Index, index, ty)
        };
        let of_route = |value: &dyn Fn(&Route) -> Value, ty: Type| {
            item(routes.iter().map(value).collect(), ty, read(Place::Local(route), Type::Int))
        };
        let first_route = |skipped: usize| {
            let firsts = (0..terminals.len())
                .map(|from| Value::Int(routes.partition_point(|route| route.from < from + skipped) as i64));
            item(firsts.collect(), Type::Int, read(here, Type::Int))
        };
        let terminal = item(terminals.to_vec(), Type::Cell, read(here, Type::Int));
        let replace_here =
            |expr: &mut Expr, by: &Expr| rewrite(expr, &mut |node| (node.place() == Some(here)).then(|| by.clone()));
        let reads_here = problem.conditions().any(|goal| goal.reads(here));
        problem.until.iter_mut().chain(&mut problem.ending).for_each(|goal| replace_here(goal, &terminal));
        let mut effects = self.effects.clone();
        effects
            .iter_mut()
            .for_each(|stmt| stmt.for_each_arg(&mut |arg| replace_here(arg, &read(Place::Local(cell), Type::Cell))));
        note_changes(&mut effects, Place::Local(has_changed), &problem.variables);
        let detours = detours(terminals.len(), routes);
        let is_needed = of_route(&|route| Value::Bool(reads_here || !detours[route.from][route.to]), Type::Bool);
        let mut body = vec![
            Stmt::new(
                Action::Choose(route),
                [first_route(0).binary(Binary::Range, first_route(1), Type::List(Type::Int.into()))],
                span,
            ),
            Stmt::assign(here, of_route(&|route| Value::Int(route.to as i64), Type::Int)),
            Stmt::new(Action::Cost, [of_route(&|route| Value::Int(route.cost), Type::Int)], span),
            Stmt::assign(Place::Local(cell), terminal),
            Stmt::assign(Place::Local(has_changed), Expr::bool(false, span)),
        ];
        body.extend(effects);
        body.push(Stmt::require(read(Place::Local(has_changed), Type::Bool).with(Kind::Or, [is_needed], Type::Bool)));
        problem.variables[self.here] = Type::Int;
        problem.moves = vec![Move { signature: Signature { id: usize::MAX, parameters: vec![route] }, body, span }];
        problem.moves.truncate(routes.len());
        problem
    }
}

/// Sets the flag before each statement that may change the state.
fn note_changes(block: &mut Vec<Stmt>, flag: Place, variables: &[Type]) {
    for mut stmt in std::mem::take(block) {
        stmt.blocks.iter_mut().for_each(|inner| note_changes(inner, flag, variables));
        let set = Stmt::assign(flag, Expr::bool(true, stmt.span));
        match stmt.action {
            Action::Assign(place @ Place::Var(var)) => {
                let (old, new) = (Expr::read(place, variables[var].clone(), stmt.span), &stmt.args[0]);
                let differs = match new.operands(Binary::Insert) {
                    Some((set, item)) if *set == old => not(item.clone().binary(Binary::In, old, Type::Bool)),
                    _ if matches!(old.ty, Type::Int | Type::Bool) => {
                        new.clone().binary(Binary::NotEqual, old, Type::Bool)
                    }
                    _ => Expr::bool(true, stmt.span),
                };
                block.push(Stmt::new(Action::If, [differs], stmt.span).with_blocks([vec![set], Vec::new()]));
            }
            Action::AssignItem(Place::Var(_)) | Action::Write => block.push(set),
            _ => {}
        }
        block.push(stmt);
    }
}

/// For each pair of terminals, whether the route between them is a detour.
fn detours(terminals: usize, routes: &[Route]) -> Vec<Vec<bool>> {
    let mut costs = vec![vec![None; terminals]; terminals];
    routes.iter().for_each(|route| costs[route.from][route.to] = Some(route.cost));
    let is_detour = |from: &[Option<i64>], via: usize| {
        let is_matched = |(direct, onward): (&Option<i64>, &Option<i64>)| {
            onward.zip(from[via]).is_none_or(|(onward, first)| direct.is_some_and(|direct| direct - onward <= first))
        };
        from.iter().zip(&costs[via]).all(is_matched)
    };
    costs.iter().map(|from| (0..terminals).map(|via| from[via].is_some() && is_detour(from, via)).collect()).collect()
}
