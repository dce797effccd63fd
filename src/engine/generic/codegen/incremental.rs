//! An `each` that is repeated looks again only around the cells that have been written since its last pass.
//!
//! Say that its block only gathers writes to the board, and reads and writes the board only at fixed steps from its
//! item. Say also that all else that it reads is as at the last pass. Then an item with no written cell at any of those
//! steps gathers what it gathered last time, which was nothing, or else its own target would be such a cell. So it can
//! be left out. If every write is an `=` on the item's own cell, a write that changed nothing does not count: making it
//! again would change nothing, and no other item writes there to conflict with it.

use super::each::{self, Body};
use super::{Codegen, Flow, Name, Term, expr, host, objects, stencil, term, tiles};
use crate::engine::generic::ir::{Action, Column, Expr, Kind, Op, Place, Stmt, Usage};
use crate::engine::generic::layout::{BoardForm, Form, Scalar};
use crate::engine::generic::runtime::{Matcher, Neighbourhood, Site};
use crate::model::{Binary, LocalId, Measure, Scan, Unary};
use crate::value::{Point, TileSet, Value};

const MAX_STEPS: usize = 64;
const MAX_REACH: u64 = 64;

/// Runs `body` on the items that need it: those near a write, or those that a stencil finds. False, with no code
/// written, if neither serves.
pub(super) fn each_needed<'g, 'a>(
    cg: &mut Codegen<'g, 'a>,
    (item, own_cell): (LocalId, &[(LocalId, Column)]),
    stmt: &Stmt,
    body: Body<'_, 'g, 'a>,
) -> Flow<bool> {
    let (items, usage) = (&stmt.args[0], Usage::of_block(&stmt.blocks[0]));
    if cg.layout.board != BoardForm::Mutable || usage.searches {
        return Ok(false);
    }
    let tiles = match items.op() {
        Some(Op::Measure(Measure::Cells)) => TileSet::range(cg.board.kind(), i64::MIN + 1, i64::MAX),
        Some(Op::Scan(Scan::Cells, pattern)) if items.args.iter().all(|operand| operand.args.is_empty()) => {
            let operands = items.args.iter().map(|operand| expr(cg, operand)).collect::<Flow<Vec<Term>>>()?;
            if operands.iter().any(|operand| operand.value().is_none()) {
                return Ok(false);
            }
            match super::flow::attempt(cg, |cg| tiles::wanted(cg, pattern, &operands))? {
                Some(wanted) if wanted.varying.is_empty() => wanted.fixed,
                _ => return Ok(false),
            }
        }
        _ => return Ok(false),
    };
    let is_repeated = !cg.context.is_search && !cg.flow.is_outside_loops();
    let mut steps =
        Steps { cg, stmt, usage: &usage, bound: vec![(item, Some(vec![Point::STILL]))], found: vec![Point::STILL] };
    let steps = if is_repeated { steps.block(&stmt.blocks[0]).map(|()| steps.found) } else { None };
    let stencils = stencil::of_each(cg, (item, own_cell), &tiles, &stmt.blocks[0])?;
    if steps.is_none() && stencils.is_none() {
        return Ok(false);
    }
    // A generation only says when to compute a value again, and what that reads is among the others.
    let others = usage.inputs().filter(|place| steps.is_some() && ![Place::Board, Place::Local(item)].contains(place));
    let inputs: Vec<Term> =
        others.map(|place| cg.get(place)).filter(|own| !matches!(own, Term::Scalar(Scalar::Word, _))).collect();
    let mut words = Vec::new();
    for own in &inputs {
        words.extend(term::registers(cg, own, &term::form(cg, own))?);
    }
    host::pass_words(cg, &words);
    let (tiles, is_own_cell) = (Matcher::new(tiles, cg.board.kind()), !own_cell.is_empty());
    let own = Neighbourhood { tiles, steps, stencils, is_own_cell, inputs: words.len() }.into();
    let site = Site::Revisit(own, cg.new_slot());
    let list = objects::call(cg, site, &[])?;
    // An object that is kept is copied before it is changed, so the same number means the same value.
    for own in &inputs {
        let slot = cg.new_slot();
        objects::keep(cg, slot, own);
    }
    each::each_of(cg, Term::Object(Form::List(Some(Form::ON_GRID.into())), list), usage.size, body).map(|()| true)
}

/// The values that an expression can have: directions as they are, and cells as steps from the item.
type Points = Option<Vec<Point>>;

/// Finds the steps from the item at which a block touches the board.
struct Steps<'s, 'g, 'a> {
    cg: &'s Codegen<'g, 'a>,
    stmt: &'s Stmt,
    usage: &'s Usage,
    bound: Vec<(LocalId, Points)>,
    found: Vec<Point>,
}

impl Steps<'_, '_, '_> {
    fn block(&mut self, block: &[Stmt]) -> Option<()> {
        for stmt in block {
            stmt.args.iter().try_for_each(|arg| self.expr(arg))?;
            match stmt.action {
                // It tests the cell of a write.
                Action::Check => self.touch(stmt.args[0].operand(Unary::Inside)?)?,
                Action::Assign(place @ Place::Local(local)) => {
                    let is_another = |own: &Stmt| own.action == Action::Assign(place) && !std::ptr::eq(own, stmt);
                    let is_loop = |own: &Stmt| own.action == Action::For(local);
                    let is_constant = self.stmt.find(&|own| is_another(own) || is_loop(own)).is_none();
                    self.bound.push((local, self.points(&stmt.args[0]).filter(|_| is_constant)));
                }
                Action::For(local) if !self.usage.writes(Place::Local(local)) => {
                    let items = self.items(&stmt.args[0]);
                    self.bound.push((local, items));
                }
                _ => {}
            }
            stmt.blocks.iter().try_for_each(|inner| self.block(inner))?;
        }
        Some(())
    }

    fn expr(&mut self, own: &Expr) -> Option<()> {
        match &own.kind {
            Kind::Let(local) => self.bound.push((*local, self.points(&own.args[0]))),
            Kind::For(local) => self.bound.push((*local, self.items(&own.args[0]))),
            Kind::Apply(op) if op.effects(&own.args).reads_board => {
                matches!(op, Op::Is(_) | Op::Unary(Unary::TileAt | Unary::Open)).then(|| self.touch(&own.args[0]))??
            }
            Kind::Call(routine) | Kind::Recursive(routine) if routine.usage.reads(Place::Board) => return None,
            Kind::Changed | Kind::Search(_) => return None,
            _ => {}
        }
        own.args.iter().try_for_each(|arg| self.expr(arg))
    }

    fn touch(&mut self, cell: &Expr) -> Option<()> {
        self.found.extend(self.points(cell)?);
        self.found.sort_unstable();
        self.found.dedup();
        (self.found.len() <= MAX_STEPS).then_some(())
    }

    /// The values that a constant, or a place from outside, can have.
    fn values(&self, own: &Expr) -> Option<Vec<Value>> {
        let Some(place) = own.place() else { return own.value().map(|value| vec![value.clone()]) };
        let is_bound = self.bound.iter().any(|(local, _)| Place::Local(*local) == place);
        let index = self.cg.find(Name::Place(place)).filter(|_| !is_bound && !self.usage.writes(place))?;
        match &self.cg.env[index].1 {
            Term::Known(value) => Some(vec![value.clone()]),
            Term::Choice(_, values) => Some(values.to_vec()),
            _ => None,
        }
    }

    /// Of the items of a list or a set.
    fn items(&self, list: &Expr) -> Points {
        if list.op() == Some(&Op::List) {
            return Some(list.args.iter().map(|item| self.points(item)).collect::<Option<Vec<_>>>()?.concat());
        }
        let lists = self.values(list).filter(|lists| lists.iter().all(|list| list.count() <= MAX_STEPS))?;
        lists.iter().flat_map(Value::items).map(|item| direction(&item)).collect()
    }

    fn points(&self, own: &Expr) -> Points {
        if let Some((_, points)) = self.bound.iter().rfind(|(local, _)| own.place() == Some(Place::Local(*local))) {
            return points.clone();
        }
        let each =
            |map: &dyn Fn(Point) -> Option<Point>| self.points(&own.args[0])?.into_iter().map(map).collect::<Points>();
        let points = match own.op() {
            None => self.values(own)?.iter().map(direction).collect::<Points>()?,
            Some(Op::Unary(Unary::Back)) => each(&|dir| dir.checked_mul(-1))?,
            Some(Op::Unary(Unary::Left)) => each(&|dir| Some(Point::new(dir.layer, -dir.col, dir.row)))?,
            Some(Op::Unary(Unary::Right)) => each(&|dir| Some(Point::new(dir.layer, dir.col, -dir.row)))?,
            Some(Op::Binary(Binary::Scale)) if let [Value::Int(factor)] = self.values(&own.args[1])?[..] => {
                each(&|dir| dir.checked_mul(factor))?
            }
            Some(Op::Binary(op @ (Binary::Shift | Binary::Unshift))) => {
                let add = if *op == Binary::Shift { Point::checked_add } else { Point::checked_sub };
                let sums = self.points(&own.args[1])?.into_iter().map(|by| each(&|from| add(from, by)));
                sums.collect::<Option<Vec<_>>>()?.concat()
            }
            Some(_) => return None,
        };
        Some(points).filter(|points| points.len() <= 4 * MAX_STEPS && points.iter().all(|point| is_near(*point)))
    }
}

fn is_near(step: Point) -> bool {
    step.parts().iter().all(|part| part.unsigned_abs() <= MAX_REACH)
}

fn direction(value: &Value) -> Option<Point> {
    if let Value::Dir(dir) = value { Some(*dir).filter(|dir| is_near(*dir)) } else { None }
}
